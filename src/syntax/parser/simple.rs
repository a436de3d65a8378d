//! Simple commands.

use super::cursor::Cursor;
use crate::syntax::arena::{Chain, Id};
use crate::syntax::lexer::{Token, lex};
use crate::syntax::{Divergence, Kind};

/// The builtins whose arguments bash lets be arrays.
fn declares(name: &[u8]) -> bool {
    matches!(name, b"alias" | b"declare" | b"eval" | b"export" | b"let" | b"local" | b"readonly" | b"typeset")
}

impl Cursor<'_> {
    /// `A=1 >out ls -l`, or a function definition, which starts in the same way.
    pub fn simple(&mut self) -> Id {
        let (start, commands_before) = (self.start, self.arena.counts.commands);
        let mut children = Chain::EMPTY;
        // After a redirect, bash either refuses arrays and subscripts or reads them by other rules.
        let mut arrays = true;
        let name = loop {
            if self.token.starts_redirect() {
                if !arrays && self.token_bytes() == b"&>>" {
                    self.refuse_assignment_as_target();
                }
                self.child(&mut children, Self::redirect);
                arrays = false;
            } else if self.token.is_word() {
                let (token, text) = (self.token, self.token_bytes());
                let word = self.assignment_or_word(arrays);
                self.arena.link(&mut children, word);
                if !matches!(self.arena[word].kind, Kind::Assignment { .. }) {
                    arrays &= token == Token::Plain && declares(text);
                    if text[0] == b'{' || (token.is_reserved() && token != Token::Time) {
                        self.zsh_compound(word);
                    } else if token == Token::Time {
                        self.time_program(word);
                    }
                    break word;
                }
            } else {
                return self.node(Kind::Simple, start, children);
            }
        };
        if self.token == Token::OpenParen && children.first == name && self.peek() == Token::CloseParen {
            return self.function(start, name, commands_before);
        }
        self.arguments(&mut children, arrays);
        if self.scope.zsh_group {
            self.close_zsh_group(children.last);
        }
        self.arena.counts.commands += 1;
        self.node(Kind::Simple, start, children)
    }

    fn arguments(&mut self, children: &mut Chain, mut arrays: bool) {
        loop {
            let argument = match self.token {
                Token::Word if arrays && self.at_array_assignment() => self.assignment_or_word(true),
                token if token.is_word() => self.word(),
                token if token.starts_redirect() => {
                    arrays = false;
                    self.redirect()
                }
                _ => return,
            };
            self.arena.link(children, argument);
        }
    }

    /// After a pipe or a redirect, `time` is still zsh's keyword, which takes the next word for a command. That must be
    /// the program's command too, or an option that names no file: `a | time -f/b c` runs `-f/b`.
    #[cold]
    fn time_program(&mut self, name: Id) {
        let (name, next) = (self.arena[name].span.range(), self.token_bytes());
        if self.token != Token::Plain || (next.starts_with(b"-") && next.contains(&b'/')) {
            self.diverge(Divergence::ReservedWord, name);
        }
    }

    /// `>f &>> a=b`: after a leading redirect, bash reads the word after `&>>` as it would an assignment.
    #[cold]
    fn refuse_assignment_as_target(&mut self) {
        let start = lex(self.bytes(), self.at).1;
        if self.assignable_name_end(start).is_some() {
            self.unexpected();
        }
    }

    /// `{rm x}` or `>f ! rm x`: zsh reads syntax where bash reads the name of a program. A brace joined to a literal
    /// name is dropped, since that reading is the one that runs something.
    #[cold]
    fn zsh_compound(&mut self, name: Id) {
        self.diverge(Divergence::ZshGroup, self.arena[name].span.range());
        let braces = self.text(name).len() - self.text(name).trim_start_matches('{').len();
        if braces > 0 && braces < self.text(name).len() {
            self.arena[name].text.start += braces as u32;
        }
        self.scope.zsh_group |= braces > 0;
    }

    #[cold]
    fn close_zsh_group(&mut self, last: Id) {
        let kept = self.text(last).trim_end_matches('}').len() as u32;
        let slot = &mut self.arena[last];
        if slot.kind == Kind::Literal && kept > 0 && self.source[slot.span.range()].ends_with('}') {
            slot.text.end = slot.text.start + kept;
        }
    }
}
