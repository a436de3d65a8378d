//! A command with its parts underlined, as rustc shows source code.

use std::ops::Range;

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
/// The columns that the gutter and a label take beside the command.
const MARGIN: usize = 26;

/// Of marks that overlap, only the first is drawn, and of a mark that spans lines, only its first line.
pub fn render(command: &str, marks: &[Mark]) -> String {
    if command.len() > MAX_SHOWN_BYTES {
        return String::new();
    }
    // Escapes are longer than what they stand for, so spans move.
    let moved = |offset: u32| command.get(..offset as usize).map(|before| style::escape_lines(before).len());
    let mut drawn: Vec<(Range<usize>, &Mark)> = Vec::new();
    for mark in marks {
        let (Some(start), Some(end)) = (moved(mark.span.start), moved(mark.span.end)) else { continue };
        if start < end && !drawn.iter().any(|(other, _)| other.start < end && start < other.end) {
            drawn.push((start..end, mark));
        }
    }
    if drawn.is_empty() {
        return String::new();
    }

    let escaped = style::escape_lines(command);
    let is_marked = |offset| drawn.iter().any(|(range, _)| range.contains(&offset));
    let shown = fold(&escaped, style::width() - MARGIN, is_marked);
    let annotations = drawn.iter().map(|(range, mark)| {
        let kind = if mark.decision == Decision::Allow { AnnotationKind::Context } else { AnnotationKind::Primary };
        let first_line = shown[range.clone()].lines().next().unwrap_or_default();
        kind.span(range.start..range.start + first_line.len()).label(mark.label)
    });
    // Once a line is folded, numbers would mislead.
    let snippet = Snippet::source(&shown).line_numbering(shown == escaped).annotations(annotations);

    let objection = marks.iter().map(|mark| mark.decision).find(|&decision| decision != Decision::Allow);
    let renderer = Renderer::styled().error(style::of(objection.unwrap_or(Decision::Ask))).context(style::ALLOW);
    let renderer = renderer.line_num(style::DIM).term_width(style::width());
    renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n"
}

/// Breaks long lines at spaces, outside a mark where it can. No offset changes.
fn fold(text: &str, columns: usize, is_marked: impl Fn(usize) -> bool) -> String {
    let mut folded = text.to_owned();
    let (mut line_start, mut last_space, mut last_free_space) = (0, None, None);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' => line_start = offset + 1,
            b' ' if is_marked(offset) => last_space = Some(offset),
            b' ' => last_free_space = Some(offset),
            _ if offset - line_start < columns => {}
            _ => {
                if let Some(space) = [last_free_space, last_space].into_iter().flatten().find(|&at| at > line_start) {
                    folded.replace_range(space..=space, "\n");
                    line_start = space + 1;
                }
            }
        }
    }
    folded
}
