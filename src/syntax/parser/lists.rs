//! Lists, and-or chains and pipelines. Each is a loop, so their length costs no stack.

use super::cursor::Cursor;
use super::reread::Step;
use crate::limits::MAX_DEPTH;
use crate::syntax::arena::{Chain, Id, NONE, Text};
use crate::syntax::lexer::{BASH_MARKS, Token};
use crate::syntax::{Divergence, Kind, OpaqueReason, Span};

impl Cursor<'_> {
    /// The whole command.
    pub fn root(&mut self) -> Id {
        if self.depth > MAX_DEPTH {
            self.stop(OpaqueReason::TooDeep);
        }
        let root = match memchr::memchr3(0, BASH_MARKS[0], BASH_MARKS[1], self.bytes()) {
            Some(first) => self.script_with_control_byte(first),
            None => self.script(),
        };
        self.drop_heredocs();
        self.arena[root].span = Span::new(0, self.source.len());
        root
    }

    /// bash drops NUL bytes from a script on its standard input, so deny rules get to see that reading.
    #[cold]
    fn script_with_control_byte(&mut self, first: usize) -> Id {
        let step = |rest: &[u8]| if rest[0] == 0 { Step::Drop(1) } else { Step::Keep(1) };
        let root = self.rewritten_region(0..self.source.len(), step, |cursor| Chain::of(cursor.script())).first;
        let reason = if self.bytes()[first] == 0 { OpaqueReason::NulByte } else { OpaqueReason::ControlByte };
        let opaque = self.arena.add(Kind::Opaque(reason), Span::new(first, first + 1), Text::default(), Chain::EMPTY);
        self.arena[opaque].next_sibling = core::mem::replace(&mut self.arena[root].first_child, opaque);
        root
    }

    /// A list from `at` to the end of the text, or to a token that the scope awaits.
    pub fn script(&mut self) -> Id {
        let notes = self.work.notes.len();
        self.bump();
        self.list_adopting(notes)
    }

    /// A list that ends before one of `closers`. It also ends before a token that an enclosing list awaits, which
    /// keeps an error from spreading past its own construct.
    pub fn list(&mut self, closers: &[Token]) -> Id {
        let outer = self.scope.awaited;
        self.scope.awaited = outer.with(closers);
        let list = self.list_adopting(self.work.notes.len());
        self.scope.awaited = outer;
        list
    }

    /// A list with at least one command.
    pub fn body(&mut self, closers: &[Token]) -> Id {
        let list = self.list(closers);
        if self.arena[list].first_child == NONE {
            self.unexpected();
        }
        list
    }

    fn list_adopting(&mut self, first_note: usize) -> Id {
        let (start, mut commands) = (self.start, Chain::EMPTY);
        self.taken = self.taken.max(start);
        loop {
            if self.token.starts_command() {
                self.child(&mut commands, Self::terminated);
            }
            if self.work.notes.len() > first_note {
                self.adopt_notes(first_note, &mut commands);
            }
            match self.token {
                token if token.starts_command() => {}
                Token::Newline => self.newline(),
                token if token == Token::End || self.scope.awaited.contains(token) => break,
                _ => {
                    self.unexpected();
                    self.bump();
                }
            }
        }
        self.node(Kind::List, start, commands)
    }

    #[cold]
    fn adopt_notes(&mut self, first: usize, commands: &mut Chain) {
        for (kind, span) in self.work.notes.drain(first..) {
            let note = self.arena.add(kind, span, Text::default(), Chain::EMPTY);
            self.arena.link(commands, note);
            // A note may be about the token ahead.
            self.taken = self.taken.max(span.end as usize);
        }
    }

    /// Takes a newline, and the bodies of the heredocs that wait for it.
    pub fn newline(&mut self) {
        if self.scope.outer_heredocs {
            self.diverge(Divergence::HeredocEnd, self.start..self.at);
        }
        if self.work.heredocs.len() > self.scope.first_heredoc {
            self.heredoc_bodies();
        }
        self.bump();
    }

    /// Newlines before a command, where every shell takes the bodies of heredocs.
    fn line_breaks(&mut self) {
        while self.token == Token::Newline {
            self.newline();
        }
    }

    /// Any other newlines. After that of `for x in a⏎`, dash goes on to read a waiting body as commands.
    pub fn newlines(&mut self) {
        if self.token == Token::Newline && self.work.heredocs.len() > self.scope.first_heredoc {
            self.diverge(Divergence::HeredocEnd, self.start..self.at);
        }
        self.line_breaks();
    }

    /// An and-or chain, and the `;` or `&` after it.
    fn terminated(&mut self) -> Id {
        let start = self.start;
        self.mark_after_heredoc(start..self.at);
        let command = self.and_or();
        match self.token {
            Token::Semicolon => self.bump(),
            Token::Ampersand => {
                if self.joined_byte(self.at) == Some(b'!') {
                    self.diverge(Divergence::ZshOperator, self.start..self.at);
                }
                self.bump();
                return self.node(Kind::Background, start, Chain::of(command));
            }
            token if token.starts_command() => {
                self.unexpected();
                // `{ a; } always { b; }` runs both blocks in zsh.
                if self.token_bytes() == b"always" {
                    self.bump();
                }
            }
            _ => {}
        }
        command
    }

    fn and_or(&mut self) -> Id {
        let start = self.start;
        let mut links = Chain::of(self.pipeline());
        while let Token::And | Token::Or = self.token {
            let (kind, operator) = (if self.token == Token::And { Kind::And } else { Kind::Or }, self.start);
            self.mark_after_heredoc(operator..self.at);
            self.bump();
            self.line_breaks();
            let command = self.pipeline();
            self.child(&mut links, |this| this.node(kind, operator, Chain::of(command)));
        }
        if links.first == links.last { links.first } else { self.node(Kind::AndOr, start, links) }
    }

    fn pipeline(&mut self) -> Id {
        if matches!(self.token, Token::Bang | Token::Time) { self.prefixed_pipeline() } else { self.stages() }
    }

    pub fn stages(&mut self) -> Id {
        let start = self.start;
        let mut stages = Chain::of(self.command());
        while let Token::Pipe | Token::PipeBoth = self.token {
            self.bump();
            if self.token == Token::Newline {
                self.line_breaks();
                // On a later line bash may take `time` for the keyword, which cannot follow a pipe.
                if self.token == Token::Time {
                    self.child(&mut stages, Self::missing);
                }
            }
            self.child(&mut stages, Self::command);
        }
        if stages.first == stages.last { stages.first } else { self.node(Kind::Pipeline, start, stages) }
    }

    pub fn command(&mut self) -> Id {
        match self.token {
            // After a pipe, `time` is a program.
            Token::Plain | Token::Word | Token::Time => self.simple(),
            token if token.starts_redirect() => self.simple(),
            token if token.starts_compound() => self.redirected_compound(),
            Token::Function => self.function_keyword(),
            Token::Coproc => self.coproc(),
            _ => self.missing(),
        }
    }
}
