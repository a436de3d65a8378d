//! `[[ … ]]`. The tree keeps it flat, but its grammar is checked, since bash refuses a malformed one.

use super::cursor::Cursor;
use super::words::{WordMode, is_quoted};
use crate::syntax::arena::{Chain, Id};
use crate::syntax::lexer::Token;
use crate::syntax::{Divergence, Kind};

fn is_unary(operator: &[u8]) -> bool {
    matches!(operator, [b'-', letter] if b"abcdefghknoprstuvwxzGLNORS".contains(letter))
}

/// How the word after a binary operator is read.
fn right_side(operator: &[u8]) -> Option<WordMode> {
    match operator {
        b"=" | b"==" | b"!=" => Some(WordMode::Pattern),
        b"=~" => Some(WordMode::Regex),
        b"-eq" | b"-ne" | b"-lt" | b"-le" | b"-gt" | b"-ge" | b"-nt" | b"-ot" | b"-ef" => Some(WordMode::Ordinary),
        _ => None,
    }
}

impl Cursor<'_> {
    pub fn test_clause(&mut self, start: usize) -> Id {
        let mut children = Chain::EMPTY;
        self.bump();
        if self.condition(&mut children).is_none() {
            self.unexpected();
            while self.at_operand() {
                self.child(&mut children, Self::word);
            }
        }
        self.expect(Token::CloseTest, start);
        self.node(Kind::Test, start, children)
    }

    /// Terms joined by `&&` and `||`, in any parentheses. `None` if it stops at a token that does not fit.
    fn condition(&mut self, children: &mut Chain) -> Option<()> {
        let outside = self.depth;
        loop {
            self.test_newlines();
            match self.token {
                Token::Bang => self.child(children, Self::word),
                Token::OpenParen => {
                    self.child(children, Self::test_operator);
                    self.descend();
                }
                _ => {
                    self.term(children)?;
                    while self.token == Token::CloseParen && self.depth > outside {
                        self.child(children, Self::test_operator);
                        self.depth -= 1;
                        self.test_newlines();
                    }
                    if !matches!(self.token, Token::And | Token::Or) {
                        return (self.depth == outside).then_some(());
                    }
                    self.child(children, Self::test_operator);
                    self.newlines();
                }
            }
        }
    }

    /// Newlines anywhere but after `&&` or `||`. The tree does not show that they end a command in dash.
    fn test_newlines(&mut self) {
        if self.token == Token::Newline {
            self.diverge(Divergence::DashTest, self.start..self.at);
        }
        self.newlines();
    }

    /// `a`, `-f a` or `a == b`.
    fn term(&mut self, children: &mut Chain) -> Option<()> {
        let first = self.operand(children, WordMode::Ordinary)?;
        let mode = if is_unary(self.unquoted_text(first)) {
            WordMode::Ordinary
        } else if matches!(self.token, Token::Less | Token::Great) {
            self.child(children, Self::test_operator);
            WordMode::Ordinary
        } else if self.at_operand() {
            let operator = self.operand(children, WordMode::Ordinary)?;
            right_side(self.unquoted_text(operator))?
        } else {
            return Some(());
        };
        self.operand(children, mode)?;
        self.test_newlines();
        Some(())
    }

    fn at_operand(&self) -> bool {
        self.token.is_word() && self.token != Token::CloseTest
    }

    fn operand(&mut self, children: &mut Chain, mode: WordMode) -> Option<Id> {
        let starts_regex = mode == WordMode::Regex && matches!(self.byte(self.start), Some(b'(' | b'|'));
        if !self.at_operand() && !starts_regex {
            return None;
        }
        let word = self.word_from(self.start, mode);
        self.arena.link(children, word);
        self.bump();
        self.refuse_array_descriptor(self.arena[word].span.start as usize);
        Some(word)
    }

    /// The text of a word that has no quotes, and nothing for any other.
    fn unquoted_text(&self, word: Id) -> &[u8] {
        let written = &self.source[self.arena[word].span.range()];
        if is_quoted(written) {
            b""
        } else if written.contains('\\') {
            self.text(word).as_bytes()
        } else {
            written.as_bytes()
        }
    }

    fn test_operator(&mut self) -> Id {
        let (start, text) = (self.start, self.joined_text(self.start..self.at));
        self.bump();
        self.named_node(Kind::TestOperator, start, text, Chain::EMPTY)
    }
}
