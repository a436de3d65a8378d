//! Recursive descent over bash's grammar, which `grammar-notes/` sets out. `cursor` holds the mechanics, and each other
//! module one area of the grammar. The few inlining hints here, in `lexer` and in `arena` save 6% of its instructions.

mod ansi_c;
mod assignments;
mod compounds;
mod conditions;
mod cursor;
mod enclosed;
mod heredocs;
mod lists;
mod operands;
mod parameters;
mod patterns;
mod prefixes;
mod redirects;
mod reread;
mod simple;
mod substituted;
mod substitutions;
mod words;

use self::cursor::{Cursor, Work};
use super::arena::{Arena, Chain, Id, Text};
use super::{Ast, Kind, OpaqueReason, Span};
use crate::limits::MAX_COMMAND_BYTES;

/// Reusable space for parsing. Once it has seen commands of a given size, parsing allocates nothing.
///
/// ```
/// use shvet::syntax::{Kind, Parser};
///
/// let mut parser = Parser::new();
/// let ast = parser.parse("ls 'my files' | wc -l");
/// let pipeline = ast.root().first_child().unwrap();
/// assert_eq!(pipeline.kind(), Kind::Pipeline);
///
/// let words: Vec<_> = pipeline.first_child().unwrap().children().map(|word| word.text()).collect();
/// assert_eq!(words, ["ls", "my files"]);
/// ```
#[derive(Debug, Default)]
pub struct Parser {
    arena: Arena,
    work: Work,
}

impl Parser {
    /// A parser that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Parses a command, in linear time. It never fails: what it cannot follow becomes a [`Kind::Opaque`] node.
    pub fn parse<'a>(&'a mut self, source: &'a str) -> Ast<'a> {
        self.parse_nested(source, 0)
    }

    /// Parses a script that already stands `depth` levels deep in another.
    pub(crate) fn parse_nested<'a>(&'a mut self, source: &'a str, depth: u32) -> Ast<'a> {
        let parsed = self.script(source, depth);
        let root = parsed.unwrap_or_else(|reason| self.refuse(source, reason));
        let Arena { slots, buffer, counts } = &self.arena;
        Ast { source, buffer, slots, root, counts: *counts, exceeds_limit: parsed.is_err() }
    }

    fn script(&mut self, source: &str, depth: u32) -> Result<Id, OpaqueReason> {
        if source.len() > MAX_COMMAND_BYTES {
            return Err(OpaqueReason::TooLong);
        }
        self.arena.clear();
        self.work.reset(source.len());
        let root = Cursor::new(source, depth, &mut self.arena, &mut self.work).root();
        self.work.limit.map_or(Ok(root), Err)
    }

    fn refuse(&mut self, source: &str, reason: OpaqueReason) -> Id {
        let span = Span { start: 0, end: source.len().try_into().unwrap_or(0) };
        self.arena.clear();
        let opaque = self.arena.add(Kind::Opaque(reason), span, Text::default(), Chain::EMPTY);
        self.arena.add(Kind::List, span, Text::default(), Chain::of(opaque))
    }
}
