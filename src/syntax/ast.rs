//! The read-only view of a parsed command.

use core::fmt;

use super::arena::{Counts, Id, Slot};
use super::{Kind, Span};

/// A parsed command. It borrows the command's text and the [`Parser`](super::Parser) that read it.
///
/// `Display` prints the tree, one node a line.
#[derive(Clone, Copy)]
pub struct Ast<'a> {
    pub(super) source: &'a str,
    pub(super) buffer: &'a str,
    pub(super) slots: &'a [Slot],
    pub(super) root: Id,
    pub(super) counts: Counts,
    pub(super) exceeds_limit: bool,
}

impl<'a> Ast<'a> {
    /// The [`Kind::List`] that holds everything else.
    #[inline]
    pub fn root(&self) -> Node<'_> {
        Node { ast: self, slot: &self.slots[self.root as usize] }
    }

    /// The text that was parsed.
    #[inline]
    pub fn source(&self) -> &'a str {
        self.source
    }

    /// How many [`Kind::Opaque`] nodes the tree has.
    #[inline]
    pub fn opaque_count(&self) -> usize {
        self.counts.opaque as usize
    }

    /// How many simple commands have at least one word.
    #[inline]
    pub fn command_count(&self) -> usize {
        self.counts.commands as usize
    }

    /// Whether the command was too long or too deeply nested to read. The tree is then a single `Opaque` node.
    #[inline]
    pub fn exceeds_limit(&self) -> bool {
        self.exceeds_limit
    }

    #[inline]
    fn node(&self, id: Id) -> Option<Node<'_>> {
        self.slots.get(id as usize).map(|slot| Node { ast: self, slot })
    }
}

impl fmt::Debug for Ast<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One node of an [`Ast`]. Its [`Kind`] says what its text and children are.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    ast: &'a Ast<'a>,
    slot: &'a Slot,
}

impl<'a> Node<'a> {
    /// The construct that this node stands for.
    #[inline]
    pub fn kind(self) -> Kind {
        self.slot.kind
    }

    /// Where it stands in the command. It lies within its parent's span, unless it is the body of a heredoc.
    #[inline]
    pub fn span(self) -> Span {
        self.slot.span
    }

    /// Its value or name, with quoting removed; empty for kinds that have none.
    #[inline]
    pub fn text(self) -> &'a str {
        &(if self.slot.buffered { self.ast.buffer } else { self.ast.source })[self.slot.text.range()]
    }

    /// The first of its children.
    #[inline]
    pub fn first_child(self) -> Option<Node<'a>> {
        self.ast.node(self.slot.first_child)
    }

    /// Its children, in order.
    #[inline]
    pub fn children(self) -> Children<'a> {
        Children { ast: self.ast, next: self.slot.first_child }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?} {:?}", self.kind(), self.span().range(), self.text())
    }
}

/// The children of a [`Node`].
#[derive(Clone, Debug)]
pub struct Children<'a> {
    ast: &'a Ast<'a>,
    next: Id,
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let node = self.ast.node(self.next)?;
        self.next = node.slot.next_sibling;
        Some(node)
    }
}
