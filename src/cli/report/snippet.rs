//! A command with its parts underlined, as rustc shows source code.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use shvet::Decision;
use shvet::syntax::Span;

use crate::cli::style;

pub struct Underline {
    pub span: Span,
    pub label: &'static str,
    pub decision: Decision,
}

/// Past this many bytes, a picture of the command helps nobody.
const MAX_SHOWN_BYTES: usize = 64 << 10;
/// The columns that the gutter and a label take beside the command.
const MARGIN: usize = 26;

/// Of underlines that overlap, only the first is drawn, and of an underline that spans lines, only its first line.
pub fn render(command: &str, underlines: &[Underline]) -> String {
    if command.len() > MAX_SHOWN_BYTES {
        return String::new();
    }
    // Escapes are longer than what they stand for, so spans move.
    let moved = |offset: u32| command.get(..offset as usize).map(|before| style::escape_lines(before).len());
    let mut drawn: Vec<(Range<usize>, &Underline)> = Vec::new();
    for underline in underlines {
        let (Some(start), Some(end)) = (moved(underline.span.start), moved(underline.span.end)) else { continue };
        if start < end && !drawn.iter().any(|(other, _)| other.start < end && start < other.end) {
            drawn.push((start..end, underline));
        }
    }
    if drawn.is_empty() {
        return String::new();
    }

    let escaped = style::escape_lines(command);
    let is_underlined = |offset| drawn.iter().any(|(range, _)| range.contains(&offset));
    let shown = fold(&escaped, style::width() - MARGIN, is_underlined);
    let annotations = drawn.iter().map(|(range, underline)| {
        let kind =
            if underline.decision == Decision::Allow { AnnotationKind::Context } else { AnnotationKind::Primary };
        let first_line = shown[range.clone()].lines().next().unwrap_or_default();
        kind.span(range.start..range.start + first_line.len()).label(underline.label)
    });
    // Once a line is folded, numbers would mislead.
    let snippet = Snippet::source(&shown).line_numbering(shown == escaped).annotations(annotations);

    let objection = underlines.iter().map(|underline| underline.decision).find(|&decision| decision != Decision::Allow);
    let renderer = Renderer::styled().error(style::of(objection.unwrap_or(Decision::Ask))).context(style::ALLOW);
    let renderer = renderer.line_num(style::DIM).term_width(style::width());
    renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n"
}

/// Breaks long lines at spaces, outside an underline where it can. No offset changes.
fn fold(text: &str, columns: usize, is_underlined: impl Fn(usize) -> bool) -> String {
    let mut folded = text.to_owned();
    let (mut line_start, mut last_space, mut last_free_space) = (0, None, None);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' => line_start = offset + 1,
            b' ' if is_underlined(offset) => last_space = Some(offset),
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
