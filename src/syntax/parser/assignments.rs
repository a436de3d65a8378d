//! Assignments, subscripts and arrays.

use super::cursor::Cursor;
use super::enclosed::Brackets;
use super::words::{Quoting, WordMode};
use crate::syntax::arena::{Chain, Id, Text};
use crate::syntax::lexer::{METACHARACTER, NAME, NAME_START, Token};
use crate::syntax::{Divergence, Kind, OpaqueReason, Span};

impl Cursor<'_> {
    /// The end of the variable name at `start`, which is `start` if there is none. Continuations may split it.
    pub fn name_end(&self, start: usize) -> usize {
        if !self.byte(start).is_some_and(|byte| NAME_START.contains(byte)) {
            return start;
        }
        let mut end = NAME.skip(self.bytes(), start);
        while self.joined_byte(end).is_some_and(|byte| NAME.contains(byte)) {
            end = NAME.skip(self.bytes(), self.past_continuations(end));
        }
        end
    }

    /// The end of the `=` or `+=` at `at`, and whether it appends.
    fn assignment_operator(&self, at: usize) -> Option<(usize, bool)> {
        let first = self.past_continuations(at);
        let append = self.byte(first) == Some(b'+');
        let equals = if append { self.past_continuations(first + 1) } else { first };
        (self.byte(equals) == Some(b'=')).then_some((equals + 1, append))
    }

    /// Whether the token starts `name=(`.
    pub fn at_array_assignment(&self) -> bool {
        let end = self.name_end(self.start);
        end > self.start
            && self.assignment_operator(end).is_some_and(|(value, _)| self.joined_byte(value) == Some(b'('))
    }

    /// A word where an assignment may stand. `arrays` tells whether bash still accepts arrays and subscripts here.
    pub fn assignment_or_word(&mut self, arrays: bool) -> Id {
        match self.assignable_name_end(self.start) {
            Some(end) => self.possible_assignment(end, arrays),
            None => self.word(),
        }
    }

    /// Where the name at `start` ends, if what follows it could go on as an assignment.
    pub fn assignable_name_end(&self, start: usize) -> Option<usize> {
        let end = self.name_end(start);
        (end > start && matches!(self.joined_byte(end), Some(b'=' | b'+' | b'['))).then_some(end)
    }

    fn possible_assignment(&mut self, name_end: usize, arrays: bool) -> Id {
        let (start, subscripted) = (self.start, self.joined_byte(name_end) == Some(b'['));
        if !subscripted && self.assignment_operator(name_end).is_none() {
            return self.word();
        }
        let (name, mut children) = (self.joined_text(start..name_end), Chain::EMPTY);
        self.at = name_end;
        let subscript = subscripted.then(|| self.subscript());
        let Some((value, append)) = self.assignment_operator(self.at) else {
            // `a[b c]d` is still one word.
            self.text_part(&mut children, name, Span::new(start, name_end), false);
            return self.subscripted_word(start, children, subscript);
        };
        if let Some((open, parts)) = subscript {
            self.part(&mut children, Kind::Subscript, open, Text::default(), parts);
        }
        if name.buffered || self.bytes()[self.at..value].contains(&b'\\') {
            self.diverge(Divergence::SplitToken, start..value);
        }
        self.at = value;
        let is_array = self.take(b'(');
        if !arrays && (is_array || subscripted) {
            self.reject(OpaqueReason::UnexpectedToken, start..self.at);
        }
        let value =
            if is_array { self.nested(|this| this.array(value)) } else { self.word_from(value, WordMode::Ordinary) };
        self.arena.link(&mut children, value);
        // To dash, `a+=/b` is the path of a program.
        if (append || subscripted) && !is_array && self.bytes()[start..self.at].contains(&b'/') {
            self.diverge(Divergence::Assignment, start..self.at);
        }
        self.bump();
        self.named_node(Kind::Assignment { append }, start, name, children)
    }

    /// `[i + 1]`, which bash reads to its closing bracket whatever it holds. Gives its start and its parts.
    fn subscript(&mut self) -> (usize, Chain) {
        self.take(b'[');
        let (open, mut parts) = (self.at - 1, Chain::EMPTY);
        self.nested(|this| this.enclosed(&mut parts, open, Brackets::Square, Quoting::Evaluated));
        if self.bytes()[open..self.at].iter().any(|&byte| METACHARACTER.contains(byte)) {
            self.diverge(Divergence::Assignment, open..self.at);
        }
        (open, parts)
    }

    /// Finishes a word that began like a subscripted assignment.
    fn subscripted_word(&mut self, start: usize, mut parts: Chain, subscript: Option<(usize, Chain)>) -> Id {
        if let Some((open, inside)) = subscript {
            self.source_part(&mut parts, open..open + 1, false);
            self.arena.join(&mut parts, inside);
            if self.bytes()[self.at - 1] == b']' {
                self.source_part(&mut parts, self.at - 1..self.at, false);
            }
        }
        self.word_parts(&mut parts, WordMode::Ordinary);
        self.bump();
        self.node(Kind::Word, start, parts)
    }

    /// `(a [1]=b)`, from after its `(` to after its `)`.
    fn array(&mut self, start: usize) -> Id {
        let mut items = Chain::EMPTY;
        self.bump();
        loop {
            match self.token {
                Token::Newline => {
                    if self.work.heredocs.len() > self.scope.first_heredoc {
                        self.unexpected();
                    }
                    self.newline();
                }
                token if token.is_word() && self.bytes()[self.start] == b'[' => {
                    let start = self.start;
                    self.at = start;
                    let subscript = self.subscript();
                    self.child(&mut items, |this| this.subscripted_word(start, Chain::EMPTY, Some(subscript)));
                }
                token if token.is_word() => self.child(&mut items, Self::word),
                _ => break,
            }
        }
        if self.token != Token::CloseParen {
            self.unexpected();
            self.at = self.start;
        } else if self.joined_byte(self.at).is_some_and(|next| !METACHARACTER.contains(next))
            || self.at_process_substitution()
        {
            // `a=(b)c` assigns a string.
            self.reject(OpaqueReason::GlobGroup, start..self.at);
        }
        self.arena.add(Kind::Items, Span::new(start, self.at), Text::default(), items)
    }
}
