//! Compound commands and function definitions.

use super::cursor::Cursor;
use super::operands::is_in_name;
use super::words::WordMode;
use crate::syntax::arena::{Chain, Id, Text};
use crate::syntax::lexer::Token;
use crate::syntax::{Divergence, Kind, OpaqueReason, Span};

impl Cursor<'_> {
    /// A compound command and the redirects after it.
    pub fn redirected_compound(&mut self) -> Id {
        let start = self.start;
        let mut children = Chain::of(self.nested(Self::compound));
        while self.token.starts_redirect() {
            self.child(&mut children, Self::redirect);
        }
        if children.first == children.last {
            // With no separator, the `then` of `fi then` is a program to zsh, and that of `]] then` an argument to dash.
            if self.token.is_reserved() {
                self.diverge(Divergence::ReservedWord, self.start..self.at);
            }
            return children.first;
        }
        // `{ { a; } >f }`: a reserved word is not one after a redirect.
        if self.token.is_reserved() {
            self.unexpected();
        }
        self.node(Kind::Redirected, start, children)
    }

    fn compound(&mut self) -> Id {
        let start = self.start;
        match self.token {
            Token::OpenParen => self.subshell_or_arithmetic(start),
            Token::OpenBrace => {
                let body = self.bracketed(Token::OpenBrace, Token::CloseBrace, start);
                self.node(Kind::Group, start, Chain::of(body))
            }
            Token::If => self.if_clause(start),
            Token::While => self.while_clause(Kind::While, start),
            Token::Until => self.while_clause(Kind::Until, start),
            Token::For => self.for_clause(Kind::For, start),
            Token::Select => self.for_clause(Kind::Select, start),
            Token::Case => self.case_clause(start),
            Token::OpenTest => self.test_clause(start),
            _ => self.missing(),
        }
    }

    fn bracketed(&mut self, open: Token, close: Token, start: usize) -> Id {
        self.expect(open, start);
        let body = self.body(&[close]);
        self.expect(close, start);
        body
    }

    fn subshell_or_arithmetic(&mut self, start: usize) -> Id {
        let checkpoint = self.checkpoint();
        if self.take(b'(') {
            if let Ok(parts) = self.nested(|this| this.arithmetic(start)) {
                self.bump();
                return self.node(Kind::ArithmeticCommand, start, parts);
            }
            // `((a) | b)`. bash reads it again from a copy, in which `$'…'` and continuations are already dealt with, and
            // trips over a heredoc in it or a newline after it.
            let (end, failed) = (self.at, self.rejected_since(&checkpoint));
            self.rewind(&checkpoint);
            let has = |text: &str| self.source[start..end].contains(text);
            if failed || self.byte(end) == Some(b'\n') || has("$'") || has("\\\n") {
                self.reject(OpaqueReason::InvalidArithmetic, start..start + 1);
            } else if has("<<") {
                self.diverge(Divergence::HeredocEnd, start..start + 1);
            }
            // zsh pairs no quotes as it looks for `))`, so it may still find arithmetic.
            self.diverge(Divergence::DoubleParenthesis, start..start + 1);
            self.token = Token::OpenParen;
        }
        // Only a blank or an operator surely ends the word before it. To zsh, `!(a)` and `if(a)` are patterns.
        if self.source[..start].trim_end_matches("\\\n").ends_with(|c| !" \t\n;&|(`".contains(c)) {
            self.diverge(Divergence::ZshOperator, start..start + 1);
        }
        let body = self.bracketed(Token::OpenParen, Token::CloseParen, start);
        self.node(Kind::Subshell, start, Chain::of(body))
    }

    fn if_clause(&mut self, start: usize) -> Id {
        let mut lists = Chain::EMPTY;
        while self.token == Token::Elif || lists.is_empty() {
            self.bump();
            self.child(&mut lists, |this| this.body(&[Token::Then, Token::Fi]));
            self.expect(Token::Then, start);
            self.child(&mut lists, |this| this.body(&[Token::Elif, Token::Else, Token::Fi]));
        }
        if self.eat(Token::Else) {
            self.child(&mut lists, |this| this.body(&[Token::Fi]));
        }
        self.expect(Token::Fi, start);
        self.node(Kind::If, start, lists)
    }

    fn while_clause(&mut self, kind: Kind, start: usize) -> Id {
        self.bump();
        let mut lists = Chain::of(self.body(&[Token::Do, Token::Done]));
        self.child(&mut lists, |this| this.bracketed(Token::Do, Token::Done, start));
        self.node(kind, start, lists)
    }

    fn for_clause(&mut self, kind: Kind, start: usize) -> Id {
        self.bump();
        if kind == Kind::For && self.token == Token::OpenParen && self.take(b'(') {
            return self.arithmetic_for(start);
        }
        let (mut name, mut children) = (Text::default(), Chain::EMPTY);
        if self.token.is_reserved() {
            self.diverge(Divergence::ReservedWord, self.start..self.at);
        }
        if self.token.is_word() {
            let word = self.unexpanded_word();
            self.bump();
            name = self.arena[word].text();
            if self.arena[word].kind != Kind::Literal {
                self.reject(OpaqueReason::InvalidName, self.arena[word].span.range());
            }
        } else {
            self.unexpected();
        }
        // `for x { a; }` needs a separator before the brace.
        if self.token == Token::OpenBrace {
            self.unexpected();
        }
        if !self.eat(Token::Semicolon) {
            self.newlines();
            if self.token == Token::In {
                self.child(&mut children, Self::items);
            }
        }
        self.child(&mut children, |this| this.loop_body(start));
        self.named_node(kind, start, name, children)
    }

    /// `in a b;`
    fn items(&mut self) -> Id {
        let (start, mut words) = (self.start, Chain::EMPTY);
        self.bump();
        while self.token.is_word() {
            self.child(&mut words, Self::word);
        }
        let items = self.node(Kind::Items, start, words);
        self.eat(Token::Semicolon);
        items
    }

    /// `for ((a; b; c)) do d; done`, from after its `((`.
    fn arithmetic_for(&mut self, start: usize) -> Id {
        let open = self.start;
        let parts = self.arithmetic(open);
        let semicolons = |parts| {
            let bare = self.arena.siblings(parts).filter(|part| part.kind == Kind::Text { quoted: false });
            bare.map(|part| self.arena.read(part.text(), self.source).matches(';').count()).sum::<usize>()
        };
        if parts.map(semicolons).ok() != Some(2) {
            self.reject(OpaqueReason::InvalidArithmetic, open..self.at);
        }
        self.bump();
        let mut children = Chain::of(self.node(Kind::ArithmeticCommand, open, parts.unwrap_or_else(|parts| parts)));
        self.eat(Token::Semicolon);
        self.child(&mut children, |this| this.loop_body(start));
        self.node(Kind::ArithmeticFor, start, children)
    }

    fn loop_body(&mut self, start: usize) -> Id {
        self.newlines();
        match self.token {
            Token::OpenBrace => {
                self.diverge(Divergence::ReservedWord, self.start..self.at);
                self.bracketed(Token::OpenBrace, Token::CloseBrace, start)
            }
            _ => self.bracketed(Token::Do, Token::Done, start),
        }
    }

    fn case_clause(&mut self, start: usize) -> Id {
        self.bump();
        let mut children = Chain::of(self.required_word());
        self.newlines();
        self.expect(Token::In, start);
        self.newlines();
        while self.token == Token::OpenParen || (self.token.is_word() && self.token != Token::Esac) {
            self.child(&mut children, |this| this.case_arm(start));
            self.newlines();
        }
        self.expect(Token::Esac, start);
        self.node(Kind::Case, start, children)
    }

    /// `(a | b) c ;;`
    fn case_arm(&mut self, case: usize) -> Id {
        let start = self.start;
        let is_opened = self.eat(Token::OpenParen);
        let mut children = Chain::of(self.case_pattern());
        while self.eat(Token::Pipe) {
            self.child(&mut children, Self::case_pattern);
        }
        // To zsh, `(a)` is only the start of a pattern that runs to the end of the word.
        if is_opened
            && self.token == Token::CloseParen
            && self.joined_byte(self.at).is_some_and(|next| !b" \t\n;".contains(&next))
        {
            self.diverge(Divergence::ZshOperator, start..self.at);
        }
        self.expect(Token::CloseParen, case);
        self.child(&mut children, |this| this.list(&[Token::EndArm, Token::FallThrough, Token::Esac]));
        let falls_through = self.eat(Token::FallThrough);
        if !falls_through {
            self.eat(Token::EndArm);
        }
        self.node(Kind::CaseArm { falls_through }, start, children)
    }

    /// A pattern goes unmarked if it is no reserved word but `done`, and has only the usual characters outside quotes.
    /// zsh ends a `case` at `}`.
    fn case_pattern(&mut self) -> Id {
        if !self.token.is_word() {
            return self.required_word();
        }
        let (start, mut parts) = (self.start, Chain::EMPTY);
        self.at = start;
        self.word_parts(&mut parts, WordMode::Ordinary);
        let bare = self.arena.siblings(parts).filter(|part| part.kind == Kind::Text { quoted: false });
        let is_usual = bare
            .flat_map(|part| self.arena.read(part.text(), self.source).bytes())
            .all(|byte| is_in_name(byte) || b"*?[]!^-+=.,:/@%#~".contains(&byte));
        if !is_usual || (self.token.is_reserved() && self.token != Token::Done) {
            self.diverge(Divergence::ReservedWord, start..self.at);
        }
        let pattern = self.finish_word(Span::new(start, self.at), parts, true);
        self.bump();
        pattern
    }

    /// `function f { a; }`
    #[cold]
    pub fn function_keyword(&mut self) -> Id {
        let (start, commands_before) = (self.start, self.arena.counts.commands);
        self.bump();
        let name = self.required_word();
        self.function(start, name, commands_before)
    }

    /// What follows the name of a function.
    #[cold]
    pub fn function(&mut self, start: usize, name: Id, commands_before: u32) -> Id {
        // zsh expands the name, so commands inside it must stay in the tree.
        let is_plain = self.arena.counts.commands == commands_before
            && self
                .arena
                .siblings(Chain::of(self.arena[name].first_child))
                .all(|part| matches!(part.kind, Kind::Text { .. }));
        if self.token == Token::OpenParen && self.peek() == Token::CloseParen {
            self.bump();
            self.bump();
        }
        self.newlines();
        let body = if self.token.starts_compound() { self.redirected_compound() } else { self.missing() };
        if !is_plain {
            let mut children = Chain::of(name);
            self.arena.link(&mut children, body);
            return self.node(Kind::Opaque(OpaqueReason::InvalidName), start, children);
        }
        let name = self.arena[name];
        let text = if name.kind == Kind::Literal { name.text() } else { Text::source(name.span.range()) };
        self.named_node(Kind::Function, start, text, Chain::of(body))
    }

    /// `coproc a`, `coproc { a; }` or `coproc NAME { a; }`.
    #[cold]
    pub fn coproc(&mut self) -> Id {
        let start = self.start;
        self.bump();
        if matches!(self.token, Token::Plain | Token::Time) {
            let (may_be_name, next) = (!self.token_bytes().contains(&b'='), self.peek());
            if may_be_name && next.starts_compound() {
                self.bump();
            } else if next.is_reserved() && next != Token::Time {
                self.unexpected();
            }
        } else if self.token == Token::Word {
            self.reject(OpaqueReason::InvalidName, start..self.taken);
        }
        let command =
            if matches!(self.token, Token::Coproc | Token::Function) { self.missing() } else { self.command() };
        // Here bash looks for reserved words in an array, and reads `x[` after the first word as a subscript.
        let text = &self.source[start..self.taken];
        if self.arena[command].kind == Kind::Simple && (text.contains("=(") || text.contains('[')) {
            self.reject(OpaqueReason::UnexpectedToken, start..self.taken);
        }
        self.node(Kind::Coproc, start, Chain::of(command))
    }
}
