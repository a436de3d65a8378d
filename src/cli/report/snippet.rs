//! A command with its parts underlined, as rustc shows source code.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use shvet::Decision;
use shvet::syntax::Span;

use crate::cli::style;

pub struct Mark {
    pub span: Span,
    pub label: &'static str,
    pub decision: Decision,
}

/// Past this many bytes, a picture of the command helps nobody.
const MAX_SHOWN_BYTES: usize = 64 << 10;

pub fn render(command: &str, mut marks: Vec<Mark>) -> String {
    marks.retain(|mark| command.get(mark.span.range()).is_some_and(|part| !part.is_empty()));
    marks.dedup_by_key(|mark| (mark.span, mark.label));
    if marks.is_empty() || command.len() > MAX_SHOWN_BYTES {
        return String::new();
    }
    // Escapes are longer than what they stand for, so spans move.
    let shown_offset = |offset: u32| style::escape_lines(&command[..offset as usize]).len();
    let annotations = marks.iter().map(|mark| {
        let kind = if mark.decision == Decision::Allow { AnnotationKind::Context } else { AnnotationKind::Primary };
        let length = command[mark.span.range()].trim_end_matches('\n').len() as u32;
        kind.span(shown_offset(mark.span.start)..shown_offset(mark.span.start + length)).label(mark.label)
    });
    let snippet = Snippet::source(style::escape_lines(command)).annotations(annotations);

    let objection = marks.iter().map(|mark| mark.decision).find(|&decision| decision != Decision::Allow);
    let renderer = Renderer::styled().error(style::of(objection.unwrap_or(Decision::Ask))).context(style::ALLOW);
    let renderer = renderer.line_num(style::DIM).term_width(style::width());
    renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n"
}
