//! The parser's entry point.

use super::arena::{Arena, Chain, Text};
use super::{Ast, Kind, OpaqueReason, Span};

/// Reusable space for parsing.
#[derive(Debug, Default)]
pub struct Parser {
    arena: Arena,
}

impl Parser {
    /// A parser that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parses a command. No construct is recognised yet, so all of it is opaque.
    pub fn parse<'a>(&'a mut self, source: &'a str) -> Ast<'a> {
        self.parse_nested(source, 0)
    }

    pub(crate) fn parse_nested<'a>(&'a mut self, source: &'a str, _depth: u32) -> Ast<'a> {
        let (arena, span) = (&mut self.arena, Span::new(0, source.len()));
        arena.clear();
        let opaque = arena.add(Kind::Opaque(OpaqueReason::UnexpectedToken), span, Text::default(), Chain::EMPTY);
        let root = arena.add(Kind::List, span, Text::default(), Chain::of(opaque));
        Ast { source, buffer: &arena.buffer, slots: &arena.slots, root, counts: arena.counts, exceeds_limit: false }
    }
}
