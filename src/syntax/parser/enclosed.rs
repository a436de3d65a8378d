//! Text between brackets: the operand of `${…}`, arithmetic, subscripts, and groups in patterns.

use memchr::memchr2_iter;

use super::cursor::Cursor;
use super::words::Quoting;
use crate::syntax::arena::{Chain, Text};
use crate::syntax::lexer::ENCLOSED;
use crate::syntax::{Divergence, OpaqueReason, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Brackets {
    Round,
    Square,
    /// The braces of `${…}`. Unlike the others they do not nest: the first bare `}` closes.
    Curly,
}

impl Brackets {
    fn pair(self) -> (u8, u8) {
        match self {
            Self::Round => (b'(', b')'),
            Self::Square => (b'[', b']'),
            Self::Curly => (b'{', b'}'),
        }
    }

    fn balance_in(self, text: &[u8]) -> bool {
        let (open, close) = self.pair();
        let depth = memchr2_iter(open, close, text)
            .try_fold(0usize, |depth, at| depth.checked_add_signed(if text[at] == open { 1 } else { -1 }));
        depth == Some(0)
    }
}

impl Cursor<'_> {
    /// Reads parts up to the bracket that closes the construct at `opener`, and steps over it. False if there is none.
    pub fn enclosed(&mut self, parts: &mut Chain, opener: usize, brackets: Brackets, quoting: Quoting) -> bool {
        let ((open, close), outside) = (brackets.pair(), self.depth);
        while let Some(byte) = self.byte(self.at) {
            let start = self.at;
            match byte {
                b'\\' => self.escape(parts, quoting),
                b'`' => self.backticks(parts, quoting),
                b'\'' => self.enclosed_single_quotes(parts, quoting),
                b'"' => {
                    if quoting == Quoting::Evaluated {
                        self.diverge(Divergence::NestedQuote, start..start + 1);
                    }
                    self.double_quoted(parts, if quoting == Quoting::Bare { Quoting::Double } else { Quoting::Nested });
                }
                b'$' => self.enclosed_dollar(parts, brackets, quoting),
                b'<' | b'>' if brackets != Brackets::Round && self.at_process_substitution() => {
                    self.process_substitution(parts);
                    self.diverge(Divergence::ExpansionEnd, start..self.at);
                }
                _ if byte == close && self.depth == outside => {
                    self.at += 1;
                    return true;
                }
                _ => {
                    self.at = ENCLOSED.skip(self.bytes(), start + 1);
                    self.source_part(parts, start..self.at, quoting.is_quoted());
                    if byte == open && brackets != Brackets::Curly {
                        self.descend();
                    } else if byte == close {
                        self.depth -= 1;
                    }
                }
            }
        }
        self.depth = outside;
        self.reject(OpaqueReason::UnclosedExpansion, opener..self.at);
        false
    }

    /// bash always pairs single quotes to find the closing bracket, but may then expand what they hold.
    fn enclosed_single_quotes(&mut self, parts: &mut Chain, quoting: Quoting) {
        let start = self.at;
        let inside = self.single_quoted();
        let end = self.at;
        if quoting == Quoting::Bare {
            return self.text_part(parts, Text::source(inside), Span::new(start, end), true);
        }
        self.diverge(Divergence::NestedQuote, start..end);
        self.region(start..end, |this| this.expanding_text(parts, Quoting::Heredoc));
    }

    fn enclosed_dollar(&mut self, parts: &mut Chain, brackets: Brackets, quoting: Quoting) {
        let (start, next) = (self.at, self.joined_byte(self.at + 1));
        if next == Some(b'\'') || (next == Some(b'"') && quoting == Quoting::Bare) {
            // bash alone decodes it even in `"${a:-$'b'}"`. There and in `"$(c ${a:-$'b'})"` it expands the result too.
            self.dollar(parts, Quoting::Bare);
            return self.diverge(Divergence::NestedQuote, start..self.at);
        }
        self.dollar(parts, quoting);
        // `$((${a:-)}))`: bash counts parentheses here without regard to braces.
        let written = &self.bytes()[start..self.at];
        let is_unchecked = next == Some(b'{') || next == Some(b'[') || (next == Some(b'(') && quoting == Quoting::Bare);
        if brackets == Brackets::Round && is_unchecked && !brackets.balance_in(written) {
            self.reject(OpaqueReason::InvalidArithmetic, start..self.at);
        }
    }

    /// The inside of `((…))`, from after its opening parentheses. An error if the inner one closes on its own.
    pub fn arithmetic(&mut self, opener: usize) -> Result<Chain, Chain> {
        let mut parts = Chain::EMPTY;
        let closed = self.enclosed(&mut parts, opener, Brackets::Round, Quoting::Evaluated);
        if closed && self.byte(self.at) == Some(b'\\') {
            self.reject(OpaqueReason::InvalidArithmetic, opener..self.at);
        }
        // zsh runs `$((a ]))` as commands.
        if !Brackets::Square.balance_in(&self.bytes()[opener..self.at]) {
            self.diverge(Divergence::DoubleParenthesis, opener..self.at);
        }
        if !closed || self.take(b')') { Ok(parts) } else { Err(parts) }
    }
}
