//! Text that a shell reads twice: once to find its end, and again for its meaning.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use super::cursor::{Cursor, Scope};
use crate::syntax::arena::{Chain, Counts, Text};
use crate::syntax::{Kind, OpaqueReason, Span};

/// A copy of some text with bytes left out, and the way back to the original offsets.
#[derive(Debug, Default)]
pub(super) struct Rewrite {
    text: String,
    /// For each gap, its offset in the copy and how many bytes have been left out up to its end.
    gaps: Vec<(u32, u32)>,
}

/// What to do with the next bytes of a text that is being copied. Only ASCII may be dropped.
pub(super) enum Step {
    Keep(usize),
    Drop(usize),
    /// Drops a backslash and keeps the byte after it.
    Unescape,
}

impl Rewrite {
    fn fill(&mut self, original: &str, mut step: impl FnMut(&[u8]) -> Step) {
        self.text.clear();
        self.gaps.clear();
        let (mut at, mut copied) = (0, 0);
        while at < original.len() {
            let (dropped, kept) = match step(&original.as_bytes()[at..]) {
                Step::Keep(length) => (0, length),
                Step::Drop(length) => (length, 0),
                Step::Unescape => (1, 1),
            };
            if dropped > 0 {
                self.text.push_str(&original[copied..at]);
                copied = at + dropped;
                self.gaps.push((self.text.len() as u32, (copied - self.text.len()) as u32));
            }
            at += dropped + kept;
        }
        self.text.push_str(&original[copied..]);
    }

    /// A gap belongs to the text after it, so a span takes in the backslash of its first character.
    fn original_span(&self, span: Span, origin: usize) -> Span {
        let original = |offset: u32| {
            let earlier = &self.gaps[..self.gaps.partition_point(|&(gap, _)| gap < offset)];
            origin as u32 + offset + earlier.last().map_or(0, |&(_, dropped)| dropped)
        };
        Span { start: original(span.start), end: original(span.end) }
    }
}

/// The sizes of everything that parsing adds to.
pub(super) struct Checkpoint {
    at: usize,
    slots: usize,
    buffer: usize,
    notes: usize,
    heredocs: usize,
    counts: Counts,
}

impl Cursor<'_> {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            at: self.at,
            slots: self.arena.slots.len(),
            buffer: self.arena.buffer.len(),
            notes: self.work.notes.len(),
            heredocs: self.work.heredocs.len(),
            counts: self.arena.counts,
        }
    }

    /// Whether anything since `checkpoint` was not recognised.
    pub fn rejected_since(&self, checkpoint: &Checkpoint) -> bool {
        self.arena.counts.opaque > checkpoint.counts.opaque
            || self.work.notes[checkpoint.notes..].iter().any(|(kind, _)| matches!(kind, Kind::Opaque(_)))
    }

    /// Forgets all that was parsed since `checkpoint`, so that it can be read in another way.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.arena.slots.truncate(checkpoint.slots);
        self.arena.buffer.truncate(checkpoint.buffer);
        self.arena.counts = checkpoint.counts;
        self.work.notes.truncate(checkpoint.notes);
        self.work.heredocs.truncate(checkpoint.heredocs);
        match self.work.reread_budget.checked_sub(self.at - checkpoint.at) {
            Some(left) => (self.work.reread_budget, self.at) = (left, checkpoint.at),
            None => self.stop(OpaqueReason::TooAmbiguous),
        }
    }

    /// Parses `range` where it stands, as if the text ended with it, and moves to its end.
    pub fn region<T>(&mut self, range: Range<usize>, parse: impl FnOnce(&mut Self) -> T) -> T {
        let (source, scope) = (self.source, self.scope);
        (self.source, self.at) = (&source[..range.end], range.start);
        self.scope = Scope { first_heredoc: self.work.heredocs.len(), ..Scope::default() };
        let parsed = parse(self);
        self.drop_heredocs();
        (self.source, self.at, self.scope) = (source, range.end, scope);
        parsed
    }

    /// Like [`region`](Self::region), for a copy of `range` that `step` has thinned out. The new nodes get their spans
    /// in the original.
    #[inline(never)]
    pub fn rewritten_region(
        &mut self,
        range: Range<usize>,
        step: impl FnMut(&[u8]) -> Step,
        parse: fn(&mut Cursor<'_>) -> Chain,
    ) -> Chain {
        let mut rewrite = self.work.spare_rewrites.pop().unwrap_or_default();
        rewrite.fill(&self.source[range.clone()], step);
        self.parse_rewrite(rewrite, range, parse)
    }

    #[inline(never)]
    fn parse_rewrite(&mut self, rewrite: Rewrite, range: Range<usize>, parse: fn(&mut Cursor<'_>) -> Chain) -> Chain {
        let before = self.checkpoint();
        let parsed = Cursor::new(&rewrite.text, self.depth, self.arena, self.work).region(0..rewrite.text.len(), parse);

        let copy = self.arena.buffer.len();
        self.arena.buffer.push_str(&rewrite.text);
        for slot in &mut self.arena.slots[before.slots..] {
            slot.span = rewrite.original_span(slot.span, range.start);
            if !slot.buffered {
                let Range { start, end } = slot.text.range();
                slot.set_text(Text { span: Span::new(copy + start, copy + end), buffered: true });
            }
        }
        for (_, span) in &mut self.work.notes[before.notes..] {
            *span = rewrite.original_span(*span, range.start);
        }
        self.work.spare_rewrites.push(rewrite);
        self.at = range.end;
        parsed
    }
}
