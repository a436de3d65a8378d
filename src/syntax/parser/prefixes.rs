//! The `!` and `time` before a pipeline.

use core::ops::Range;

use super::cursor::Cursor;
use crate::syntax::arena::{Chain, Id, Slot, Text};
use crate::syntax::lexer::Token;
use crate::syntax::{Divergence, Kind, OpaqueReason};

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
        let prefixes = &self.source[start..self.taken];
        let alone = matches!(self.token, Token::Semicolon | Token::Newline | Token::End);
        let mut inner = if alone { Chain::EMPTY } else { Chain::of(self.stages()) };
        if times_first && !alone && self.misreads_time(start, inner.first) {
            self.reject(OpaqueReason::UnexpectedToken, start..self.taken);
        }
        if let Some(time) = time.clone().filter(|_| !alone && !self.is_timed_alike(prefixes, inner.first)) {
            self.diverge(Divergence::DashTime, time);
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

    fn first_stage(&self, pipeline: Id) -> &Slot {
        let slot = &self.arena[pipeline];
        if slot.kind == Kind::Pipeline { &self.arena[slot.first_child] } else { slot }
    }

    /// Whether `prefixes` are plain, and dash, where `time` is a program, runs the same command or none. It refuses
    /// `time (a)`, and finds no program in `time a=b c`; but `time a=/b` names a file, and the lines after `time {` are
    /// commands of their own.
    fn is_timed_alike(&self, prefixes: &str, timed: Id) -> bool {
        let stage = self.first_stage(timed);
        let stage = if stage.kind == Kind::Redirected { &self.arena[stage.first_child] } else { stage };
        let children = self.arena.siblings(Chain::of(stage.first_child));
        let mut assignments = children.filter(|child| matches!(child.kind, Kind::Assignment { .. })).enumerate();
        match stage.kind {
            Kind::Simple if matches!(prefixes, "time" | "time -p") => assignments.all(|(index, assignment)| {
                self.arena.slots.get(assignment.first_child as usize).is_some_and(|value| value.kind == Kind::Literal)
                    && (index > 0 || !self.text(assignment.first_child).contains('/'))
            }),
            // zsh's keyword takes no option and does not nest. After any other `time`, `(a # $(b)⏎)` is a word, and runs `b`.
            Kind::Subshell => prefixes == "time" && self.depth == 0,
            _ => false,
        }
    }

    /// bash 5.2 parses the first word of a substitution as a program, and so refuses `$(time { a; })`.
    fn misreads_time(&self, time: usize, timed: Id) -> bool {
        let stage = self.first_stage(timed);
        self.scope.in_substitution
            && self.source[..time].trim_end_matches([' ', '\t', '\\', '\n']).ends_with('(')
            && (stage.kind != Kind::Simple || self.source[stage.span.range()].contains(['(', '[']))
    }
}
