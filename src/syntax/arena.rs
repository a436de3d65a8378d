//! The flat storage behind a tree: one vector of nodes linked by index, and one buffer for unquoted text.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use super::{Kind, Span};

/// The index of a node.
pub(super) type Id = u32;

/// A link to no node. It lies past the end of any arena, so following it is an ordinary failed look-up.
pub(super) const NONE: Id = Id::MAX;

impl Span {
    /// Offsets fit, since longer commands are refused before they are parsed.
    pub(super) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }
}

/// Where the text of a node is kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Text {
    pub span: Span,
    /// Whether `span` indexes the arena's buffer and not the source.
    pub buffered: bool,
}

impl Text {
    pub fn source(range: Range<usize>) -> Self {
        Self { span: Span::new(range.start, range.end), buffered: false }
    }
}

/// A stored node. The fields of its [`Text`] are spread out so that the flag packs beside the kind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub kind: Kind,
    pub buffered: bool,
    pub text: Span,
    pub span: Span,
    pub first_child: Id,
    pub next_sibling: Id,
}

const _: () = assert!(size_of::<Slot>() == 28, "a megabyte of short commands makes over a million of these");

impl Slot {
    pub fn text(&self) -> Text {
        Text { span: self.text, buffered: self.buffered }
    }

    pub fn set_text(&mut self, text: Text) {
        (self.text, self.buffered) = (text.span, text.buffered);
    }
}

/// Siblings that wait for their parent.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    pub first: Id,
    pub last: Id,
}

impl Chain {
    pub const EMPTY: Self = Self { first: NONE, last: NONE };

    pub fn of(id: Id) -> Self {
        Self { first: id, last: id }
    }

    pub fn is_empty(self) -> bool {
        self.first == NONE
    }
}

/// Totals that are kept while parsing, so that asking for them costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    pub opaque: u32,
    pub commands: u32,
}

#[derive(Debug, Default)]
pub(super) struct Arena {
    pub slots: Vec<Slot>,
    pub buffer: String,
    pub counts: Counts,
}

impl Arena {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.buffer.clear();
        self.counts = Counts::default();
    }

    pub fn add(&mut self, kind: Kind, span: Span, text: Text, children: Chain) -> Id {
        let id = self.slots.len() as Id;
        self.counts.opaque += u32::from(matches!(kind, Kind::Opaque(_)));
        let (first_child, next_sibling) = (children.first, NONE);
        self.slots.push(Slot { kind, buffered: text.buffered, text: text.span, span, first_child, next_sibling });
        id
    }

    pub fn link(&mut self, chain: &mut Chain, id: Id) {
        match self.slots.get_mut(chain.last as usize) {
            Some(last) => last.next_sibling = id,
            None => chain.first = id,
        }
        chain.last = id;
    }

    /// Moves all of `tail` to the end of `chain`.
    pub fn join(&mut self, chain: &mut Chain, tail: Chain) {
        if !tail.is_empty() {
            self.link(chain, tail.first);
            chain.last = tail.last;
        }
    }

    pub fn siblings(&self, chain: Chain) -> impl Iterator<Item = &Slot> {
        core::iter::successors(self.slots.get(chain.first as usize), |slot| self.slots.get(slot.next_sibling as usize))
    }

    pub fn read<'a>(&'a self, text: Text, source: &'a str) -> &'a str {
        &(if text.buffered { &self.buffer } else { source })[text.span.range()]
    }

    /// Appends a copy of `text` to the buffer.
    #[inline(never)]
    pub fn copy(&mut self, text: Text, source: &str) {
        if text.buffered {
            self.buffer.extend_from_within(text.span.range());
        } else {
            self.buffer.push_str(&source[text.span.range()]);
        }
    }

    /// All that the buffer has gained since it was `start` bytes long.
    pub fn buffered_since(&self, start: usize) -> Text {
        Text { span: Span::new(start, self.buffer.len()), buffered: true }
    }
}

impl core::ops::Index<Id> for Arena {
    type Output = Slot;

    fn index(&self, id: Id) -> &Slot {
        &self.slots[id as usize]
    }
}

impl core::ops::IndexMut<Id> for Arena {
    fn index_mut(&mut self, id: Id) -> &mut Slot {
        &mut self.slots[id as usize]
    }
}
