//! Where bash 3.2, which macOS has, ends a substitution. It pairs quotes and parentheses, even those in a heredoc's
//! body, and only some of its passes skip comments.

use memchr::memchr;

use super::state::State;
use super::walker::Escapes;
use super::{Code, Doubt, Walker};
use crate::syntax::Node;

enum Pairing {
    Ends,
    /// This quote is still open where the substitution should end.
    Open(u8),
    Differs,
}

impl Walker<'_> {
    /// Doubts a `$(…)` or `<(…)` that bash 3.2 may end at another place, on a host that may have it.
    pub(super) fn require_pairing(&mut self, part: Node<'_>, state: State) {
        if !self.context.host.bsd_tools {
            return;
        }
        let [b'$' | b'<' | b'>', b'(', inside @ ..] = self.written(part).as_bytes() else { return };
        let is_unpaired_text = |pair: &[u8]| pair == b"<<" || (pair[1] == b'#' && b" \t\n;&|()".contains(&pair[0]));
        if !(inside.starts_with(b"#") || inside.windows(2).any(is_unpaired_text)) {
            return;
        }
        let after = &self.scope.source.as_bytes()[part.span().end as usize..];
        for skips_comments in [false, true] {
            match pair(inside, skips_comments) {
                Pairing::Ends => {}
                // A lone apostrophe in a commit message is only an error.
                Pairing::Open(quote) if memchr(quote, after).is_none() => {
                    self.escape(Escapes { dropped: Some(state), ..Escapes::default() });
                }
                _ => {
                    let detail = Some("macOS's bash pairs the quotes and parentheses even in a heredoc or comment.");
                    return self.out.doubts.push(Doubt { code: Code::ShellDifference, span: self.span(part), detail });
                }
            }
        }
    }
}

/// Reads a substitution from after its `(`.
fn pair(text: &[u8], skips_comments: bool) -> Pairing {
    // The bytes that end the open quotes or comment. Only backticks nest, and only in double quotes.
    let (mut inner, mut outer) = (None, None);
    let (mut depth, mut previous) = (1usize, b' ');
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match (inner, previous, byte) {
            (Some(closer), ..) if byte == closer => inner = outer.take(),
            (Some(b'\'' | b'\n'), ..) => {}
            // An escaped blank is still a blank before a `#`.
            (.., b'\\') => {
                previous = if matches!(bytes.next(), Some(b' ' | b'\t' | b'\n')) { b' ' } else { byte };
                continue;
            }
            (Some(b'"'), _, b'`') => outer = inner.replace(byte),
            (Some(b'"'), b'$', b'(' | b'{' | b'[') | (None, b'$', b'\'' | b'"') => return Pairing::Differs,
            (Some(_), ..) => {}
            (None, _, b'\'' | b'"' | b'`') => inner = Some(byte),
            (None, b' ' | b'\t' | b'\n', b'#') if skips_comments => inner = Some(b'\n'),
            (None, _, b'(') => depth += 1,
            (None, _, b')') if depth > 1 => depth -= 1,
            (None, _, b')') => return if bytes.next().is_none() { Pairing::Ends } else { Pairing::Differs },
            (None, ..) => {}
        }
        previous = byte;
    }
    inner.filter(|&closer| closer != b'\n').map_or(Pairing::Differs, Pairing::Open)
}
