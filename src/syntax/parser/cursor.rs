//! The parser's position, and the small vocabulary that the productions are written in.

use alloc::vec::Vec;
use core::ops::Range;

use super::heredocs::Heredoc;
use super::reread::Rewrite;
use crate::limits::MAX_DEPTH;
use crate::syntax::arena::{Arena, Chain, Id, Text};
use crate::syntax::lexer::{Token, Tokens, UNQUOTED, lex};
use crate::syntax::{Divergence, Kind, OpaqueReason, Span};

/// Text after `((` is read again when it is not arithmetic. All such text together may be this many times the
/// command's length plus [`SPARE_REREAD_BYTES`]; without a cap, nesting would double the work at each level.
const MAX_REREADS: usize = 4;
const SPARE_REREAD_BYTES: usize = 16 << 10;

/// What a parse needs beside the arena.
#[derive(Debug, Default)]
pub(super) struct Work {
    /// `Opaque` and `Divergent` leaves that wait for the innermost list to adopt them.
    pub notes: Vec<(Kind, Span)>,
    /// Heredocs whose bodies have not started yet.
    pub heredocs: Vec<Heredoc>,
    pub spare_rewrites: Vec<Rewrite>,
    pub bytes: Vec<u8>,
    pub reread_budget: usize,
    /// The limit that stopped the parse.
    pub limit: Option<OpaqueReason>,
}

impl Work {
    pub fn reset(&mut self, source_length: usize) {
        self.notes.clear();
        self.heredocs.clear();
        self.reread_budget = MAX_REREADS * source_length + SPARE_REREAD_BYTES;
        self.limit = None;
    }
}

/// What the enclosing constructs mean for the text at hand. Each substitution starts afresh.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    /// The tokens that end an enclosing list.
    pub awaited: Tokens,
    /// The first pending heredoc whose body starts after a newline here.
    pub first_heredoc: usize,
    /// Whether heredocs opened outside this substitution still wait for their bodies.
    pub outer_heredocs: bool,
    /// Whether bash finds the end of this text by parsing it, as for `$(…)` and unlike backticks.
    pub in_substitution: bool,
    /// Whether a heredoc has been opened in such a substitution.
    pub after_heredoc: bool,
    /// Whether a command has started with a `{` that only zsh takes as opening a group.
    pub zsh_group: bool,
}

/// Between words the cursor holds one token of lookahead, at `start..at`. Inside a word, `at` moves byte by byte.
pub(super) struct Cursor<'a> {
    /// The text, cut short while a region with a known end is read.
    pub source: &'a str,
    pub token: Token,
    pub start: usize,
    pub at: usize,
    /// The end of the last token taken, and so of any node that is finished now.
    pub taken: usize,
    pub depth: u32,
    pub scope: Scope,
    pub arena: &'a mut Arena,
    pub work: &'a mut Work,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, depth: u32, arena: &'a mut Arena, work: &'a mut Work) -> Self {
        let scope = Scope { first_heredoc: work.heredocs.len(), ..Scope::default() };
        Self { source, token: Token::End, start: 0, at: 0, taken: 0, depth, scope, arena, work }
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.source.as_bytes()
    }

    pub fn byte(&self, at: usize) -> Option<u8> {
        self.bytes().get(at).copied()
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes()[self.at..]
    }

    pub fn token_bytes(&self) -> &'a [u8] {
        &self.bytes()[self.start..self.at]
    }

    /// Takes everything before `at`, and looks at the token after it.
    #[inline(never)]
    pub fn bump(&mut self) {
        self.taken = self.at;
        (self.token, self.start, self.at) = lex(self.bytes(), self.at);
        if self.byte(self.at) == Some(b'\\') {
            self.join_split_token();
        }
    }

    /// The token after this one.
    #[inline(never)]
    pub fn peek(&self) -> Token {
        lex(self.bytes(), self.at).0
    }

    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.bump();
        }
        found
    }

    /// Takes a token that the compound command at `opener` cannot do without.
    pub fn expect(&mut self, token: Token, opener: usize) {
        if !self.eat(token) {
            self.reject(OpaqueReason::UnclosedCompound, opener..self.taken);
        }
    }

    /// `&\⏎&`, `i\⏎f`, `2\⏎>f`: lexes the token again without the continuations in and after it.
    #[cold]
    fn join_split_token(&mut self) {
        if self.token == Token::Newline || self.token_bytes() == b"\\" || self.past_continuations(self.at) == self.at {
            return;
        }
        let (text, start) = (self.bytes(), self.start);
        let offsets = core::iter::successors(Some(start), move |&at| Some(past_continuations(text, at + 1)));
        let joined = offsets.clone().map_while(|at| text.get(at).copied());
        // Only a descriptor can be longer than an operator and the bytes that settle what it is.
        let run = joined.clone().skip(1).take_while(|&byte| UNQUOTED.contains(byte)).count();
        self.work.bytes.clear();
        self.work.bytes.extend(joined.take(run + 4));
        let (token, _, length) = lex(&self.work.bytes, 0);
        let end = offsets.take(length).last().unwrap_or(start) + 1;
        if matches!(token, Token::Plain | Token::Word) {
            self.token = Token::Word;
            return;
        }
        if end > self.at || token == Token::Descriptor {
            self.diverge(Divergence::SplitToken, start..end);
        }
        (self.token, self.at) = (token, end);
    }

    pub fn past_continuations(&self, at: usize) -> usize {
        past_continuations(self.bytes(), at)
    }

    /// The byte that bash sees at `at`, having removed continuations.
    pub fn joined_byte(&self, at: usize) -> Option<u8> {
        self.byte(self.past_continuations(at))
    }

    /// Takes `byte` if it comes next, as the rest of a token such as `$(`.
    pub fn take(&mut self, byte: u8) -> bool {
        let at = self.past_continuations(self.at);
        let found = self.byte(at) == Some(byte);
        if found {
            if at > self.at {
                self.diverge(Divergence::SplitToken, self.at..at);
            }
            self.at = at + 1;
        }
        found
    }

    /// The text in `range` without its continuations. It must hold no other backslash.
    pub fn joined_text(&mut self, range: Range<usize>) -> Text {
        if !self.bytes()[range.clone()].contains(&b'\\') {
            return Text::source(range);
        }
        let start = self.arena.buffer.len();
        self.arena.buffer.extend(self.source[range].split("\\\n"));
        self.arena.buffered_since(start)
    }

    pub fn text(&self, id: Id) -> &str {
        self.arena.read(self.arena[id].text(), self.source)
    }

    /// Adds a node that runs from `start` to the last token taken.
    pub fn node(&mut self, kind: Kind, start: usize, children: Chain) -> Id {
        self.named_node(kind, start, Text::default(), children)
    }

    pub fn named_node(&mut self, kind: Kind, start: usize, text: Text, children: Chain) -> Id {
        self.arena.add(kind, Span::new(start, self.taken), text, children)
    }

    /// Adds a part of a word, running from `start` to `at`.
    #[inline(never)]
    pub fn part(&mut self, parts: &mut Chain, kind: Kind, start: usize, text: Text, children: Chain) {
        let part = self.arena.add(kind, Span::new(start, self.at), text, children);
        self.arena.link(parts, part);
    }

    /// Parses one more child.
    pub fn child(&mut self, children: &mut Chain, parse: impl FnOnce(&mut Self) -> Id) {
        let child = parse(self);
        self.arena.link(children, child);
    }

    /// Notes that other shells read `range` differently.
    #[cold]
    pub fn diverge(&mut self, divergence: Divergence, range: Range<usize>) {
        self.note(Kind::Divergent(divergence), range);
    }

    /// Notes that `range` is not recognised. Parsing carries on as if it were.
    #[cold]
    pub fn reject(&mut self, reason: OpaqueReason, range: Range<usize>) {
        self.note(Kind::Opaque(reason), range);
    }

    #[inline(never)]
    fn note(&mut self, kind: Kind, range: Range<usize>) {
        let note = (kind, Span::new(range.start, range.end));
        if self.work.notes.last() != Some(&note) {
            self.work.notes.push(note);
        }
    }

    /// Notes that the token does not belong here, without taking it.
    #[cold]
    pub fn unexpected(&mut self) {
        self.reject(self.unexpected_reason(), self.start..self.at);
    }

    /// Stands in for a command or word that should come next.
    #[cold]
    pub fn missing(&mut self) -> Id {
        self.taken = self.taken.max(self.start);
        self.node(Kind::Opaque(self.unexpected_reason()), self.start, Chain::EMPTY)
    }

    fn unexpected_reason(&self) -> OpaqueReason {
        if self.token == Token::End { OpaqueReason::UnexpectedEnd } else { OpaqueReason::UnexpectedToken }
    }

    /// Parses something one level deeper. Past the limit it sees only the end of the text, so it cannot recurse.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.depth;
        self.descend();
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    pub fn descend(&mut self) {
        self.depth += 1;
        if self.depth > MAX_DEPTH || self.work.limit.is_some() {
            self.stop(OpaqueReason::TooDeep);
        }
    }

    /// Gives up on the command by skipping to its end. The tree is thrown away.
    #[cold]
    pub fn stop(&mut self, limit: OpaqueReason) {
        self.work.limit.get_or_insert(limit);
        (self.token, self.start, self.at) = (Token::End, self.source.len(), self.source.len());
    }
}

fn past_continuations(text: &[u8], mut at: usize) -> usize {
    while text.get(at..at + 2) == Some(b"\\\n") {
        at += 2;
    }
    at
}
