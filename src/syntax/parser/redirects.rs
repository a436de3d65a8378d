//! Redirects.

use super::cursor::Cursor;
use crate::syntax::arena::{Chain, Id, Text};
use crate::syntax::lexer::{DIGIT, METACHARACTER, Token};
use crate::syntax::{Divergence, Kind, RedirectOp};

impl Cursor<'_> {
    /// `2>out`, `<<EOF`, `>&-`.
    pub fn redirect(&mut self) -> Id {
        let (start, mut descriptor) = (self.start, Text::default());
        if self.token == Token::Descriptor {
            descriptor = self.joined_text(start..self.at);
            self.bump();
        }
        let op = match self.token {
            Token::Less => RedirectOp::Read,
            Token::Append => RedirectOp::Append,
            Token::ReadWrite => RedirectOp::ReadWrite,
            Token::CopyInput => RedirectOp::CopyInput,
            Token::CopyOutput => RedirectOp::CopyOutput,
            Token::WriteBoth => RedirectOp::WriteBoth,
            Token::HereString => RedirectOp::HereString,
            Token::Heredoc | Token::IndentedHeredoc => return self.heredoc(start, descriptor),
            _ => RedirectOp::Write,
        };
        if self.continues_as_zsh_operator(op) {
            self.diverge(Divergence::ZshOperator, self.start..self.at);
        }
        self.bump();
        let copies = matches!(op, RedirectOp::CopyInput | RedirectOp::CopyOutput);
        let target = if copies && self.byte(self.start) == Some(b'-') {
            self.closing_dash()
        } else if copies && self.token == Token::Descriptor && DIGIT.contains(self.bytes()[self.start]) {
            // `>&2>f`
            self.diverge(Divergence::Descriptor, self.start..self.at);
            self.token = Token::Word;
            self.word()
        } else {
            self.required_word()
        };
        self.refuse_array_descriptor(self.arena[target].span.start as usize);
        self.named_node(Kind::Redirect(op), start, descriptor, Chain::of(target))
    }

    /// After a word from `start` that had to be one. To bash, the `{a[i]}` of `{a[i]}>f` is none.
    pub fn refuse_array_descriptor(&mut self, start: usize) {
        if self.token.starts_redirect() && self.start == self.taken {
            let word = self.bytes().get(start..self.taken).unwrap_or_default();
            if word.starts_with(b"{") && word.contains(&b'[') {
                self.unexpected();
            }
        }
    }

    /// `>!f` overrides `noclobber`, and `<1-9>` is a glob for numbers.
    fn continues_as_zsh_operator(&self, op: RedirectOp) -> bool {
        match op {
            RedirectOp::Read => {
                let skip_digits = |mut at| {
                    while self.joined_byte(at).is_some_and(|byte| DIGIT.contains(byte)) {
                        at = self.past_continuations(at) + 1;
                    }
                    self.past_continuations(at)
                };
                let dash = skip_digits(self.at);
                self.byte(dash) == Some(b'-') && self.byte(skip_digits(dash + 1)) == Some(b'>')
            }
            RedirectOp::Write | RedirectOp::Append | RedirectOp::CopyOutput | RedirectOp::WriteBoth => {
                self.joined_byte(self.at) == Some(b'!')
            }
            _ => false,
        }
    }

    /// The `-` of `>&-`. bash ends the token there, so in `>&-rm x` the program is `rm`.
    fn closing_dash(&mut self) -> Id {
        let start = self.start;
        self.at = start + 1;
        if self.joined_byte(self.at).is_some_and(|next| !METACHARACTER.contains(next)) {
            self.diverge(Divergence::Descriptor, start..self.at);
        }
        self.bump();
        self.named_node(Kind::Literal, start, Text::source(start..start + 1), Chain::EMPTY)
    }
}
