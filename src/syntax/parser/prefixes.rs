//! The `!` and `time` before a pipeline.

use core::ops::Range;

use super::cursor::Cursor;
use crate::syntax::arena::{Chain, Id, Text};
use crate::syntax::lexer::Token;
use crate::syntax::{Kind, OpaqueReason};

impl Cursor<'_> {
    /// `! time -p ! a | b`. However long the run of prefixes, it gives at most one `Time` and two `Not`s.
    #[cold]
    pub fn prefixed_pipeline(&mut self) -> Id {
        let (start, times_first) = (self.start, self.token == Token::Time);
        let (mut negations, mut time) = (0, None::<Range<usize>>);
        while let Token::Bang | Token::Time = self.token {
            if self.eat(Token::Bang) {
                negations = if negations == 1 { 2 } else { 1 };
            } else {
                let first = time.map_or(self.start, |earlier| earlier.start);
                self.time_keyword();
                time = Some(first..self.taken);
            }
        }
        let alone = matches!(self.token, Token::Semicolon | Token::Newline | Token::End);
        let mut inner = if alone { Chain::EMPTY } else { Chain::of(self.stages()) };
        if times_first && !alone && self.misreads_time(start, inner.first) {
            self.reject(OpaqueReason::UnexpectedToken, start..self.taken);
        }

        let time = time.map(|text| (Kind::Time, Text::source(text)));
        let (inner_time, outer_time) = if times_first { (None, time) } else { (time, None) };
        let nots = core::iter::repeat_n((Kind::Not, Text::default()), negations);
        for (kind, text) in inner_time.into_iter().chain(nots).chain(outer_time) {
            inner = Chain::of(self.named_node(kind, start, text, inner));
        }
        inner.first
    }

    fn time_keyword(&mut self) {
        self.bump();
        for option in [b"-p", b"--"] {
            if self.token == Token::Plain && self.token_bytes() == option {
                self.bump();
            }
        }
    }

    /// bash 5.2 parses the first word of a substitution as a program, and so refuses `$(time { a; })`.
    fn misreads_time(&self, time: usize, timed: Id) -> bool {
        let timed = &self.arena[timed];
        let stage = if timed.kind == Kind::Pipeline { &self.arena[timed.first_child] } else { timed };
        self.scope.in_substitution
            && self.source[..time].trim_end_matches([' ', '\t', '\\', '\n']).ends_with('(')
            && (stage.kind != Kind::Simple || self.source[stage.span.range()].contains(['(', '[']))
    }
}
