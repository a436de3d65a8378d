//! Whether the unquoted text of a word is more than text: a glob, braces, a tilde or zsh's `=name`.

use super::cursor::Cursor;
use super::operands::is_in_name;
use crate::syntax::arena::Chain;
use crate::syntax::lexer::Token;
use crate::syntax::{Divergence, Kind, Span};

/// What the characters of a word have shown so far.
#[derive(Default)]
struct Scan {
    expands: bool,
    /// The last character, and whether it was quoted.
    previous: Option<(u8, bool)>,
    leading_equals: bool,
    open_bracket: bool,
    seen_brace: bool,
    open_braces: u32,
    /// Whether the last character is a `}` that closes nothing in this word.
    stray_brace: bool,
    /// Whether an open brace holds `..` with a quoted dot.
    quoted_range: bool,
    /// Whether a `${…}` with double quotes in it follows a brace.
    nested_quote: bool,
}

impl Scan {
    fn step(&mut self, byte: u8, quoted: bool) {
        let previous = self.previous.replace((byte, quoted));
        self.stray_brace = false;
        self.expands |= (self.leading_equals && byte != b'=') || (self.open_bracket && byte == b']');
        match (byte, quoted, previous) {
            (b'.', false, Some((b'.', false))) | (b',', false, _) => self.expands |= self.seen_brace,
            (b'.', _, Some((b'.', _))) => self.quoted_range |= self.open_braces > 0,
            (b'*' | b'?', false, _) | (b'~', false, None | Some((b'=' | b':', _))) => self.expands = true,
            (b'=', false, None) => self.leading_equals = true,
            (b'[', false, _) => self.open_bracket = true,
            (b'{', false, _) => (self.seen_brace, self.open_braces) = (true, self.open_braces + 1),
            (b'}', false, _) => {
                self.stray_brace = self.open_braces == 0;
                self.open_braces = self.open_braces.saturating_sub(1);
            }
            _ => {}
        }
    }
}

impl Cursor<'_> {
    /// Whether a shell would do more with these parts' text than take it as it is. Notes what only zsh would do.
    pub fn unquoted_text_expands(&mut self, span: Span, parts: Chain) -> bool {
        let mut scan = Scan::default();
        for part in self.arena.siblings(parts) {
            match part.kind {
                Kind::Text { quoted } => {
                    self.arena.read(part.text(), self.source).bytes().for_each(|byte| scan.step(byte, quoted));
                }
                kind => {
                    scan.nested_quote |= scan.seen_brace
                        && matches!(kind, Kind::ParameterOperation { .. })
                        && self.source[part.span.range()].contains('"');
                    scan.step(b'$', true);
                }
            }
        }
        let written = &self.source[span.range()];
        if scan.quoted_range {
            self.diverge(Divergence::ZshRange, span.range());
        }
        // To bash's brace expansion, quotes do not nest, so the comma of `{"${a:-","}"}` is bare.
        if scan.nested_quote {
            self.diverge(Divergence::NestedQuote, span.range());
        }
        // `{ echo } always { a; }`
        if scan.stray_brace && (self.scope.awaited.contains(Token::CloseBrace) || written.ends_with("\\\n")) {
            self.diverge(Divergence::ZshGroup, span.range());
        }
        // `{a[i]}>f` stores a descriptor in an array, evaluating `i`.
        if scan.open_bracket && written.starts_with('{') && matches!(self.rest(), [b'<' | b'>', ..]) {
            self.diverge(Divergence::Descriptor, span.range());
        }
        // zsh stores a descriptor in the variable of `{a} >f`, even across the blank.
        if scan.seen_brace && self.is_braced_name(parts) && self.peek().starts_redirect() {
            self.diverge(Divergence::Descriptor, span.range());
        }
        scan.expands
    }

    fn is_braced_name(&self, parts: Chain) -> bool {
        let inside = self.text(parts.first).strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or("");
        parts.first == parts.last && !inside.is_empty() && inside.bytes().all(is_in_name)
    }
}
