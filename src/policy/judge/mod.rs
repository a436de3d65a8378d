//! Holding a command's effects against the rules and the disk. Each part adds findings, and the heaviest decides.

mod access;
mod changes;
mod commands;
mod filters;
mod findings;
mod globs;
mod ignore;
mod offers;
mod places;
mod read;
mod recursive;
mod repository;
mod tracked;
mod transfer;
mod tree;
mod write;

use alloc::{string::String, vec::Vec};

pub(super) use findings::{Basis, Finding, Findings, Offered, PathRecord, Route, Subject};

use super::fs::resolve::Buffers;
use super::{Code, FileSystem, Gate};
use crate::analysis::{Doubt, Effects, Listing};
use crate::limits::{MAX_RESOLVED_BYTES, MAX_WALK_ENTRIES};
use crate::programs::Token;
use crate::syntax::Span;

/// A command that changes what it has already looked at is judged again, this many times at most.
const MAX_PASSES: u32 = 4;

/// The reusable space of the policy.
#[derive(Default)]
pub(super) struct Space {
    buffers: Buffers,
    changes: changes::Changes,
    places: places::Places,
    tree: tree::TreeSpace,
    matches: globs::Matches,
    git: repository::GitSpace,
    index: tracked::IndexSpace,
    tokens: Vec<Token>,
    /// Where the gate's own files really are, each followed by a NUL; looked up when a command first needs them.
    own_targets: String,
    entries_left: usize,
    /// The text of every path resolved so far, as it was written.
    resolved_bytes: usize,
}

struct Judge<'a> {
    gate: &'a Gate,
    fs: &'a dyn FileSystem,
    cwd: Option<&'a str>,
    effects: &'a Effects,
    space: &'a mut Space,
    out: &'a mut Findings,
}

pub(super) fn judge(
    gate: &Gate,
    fs: &dyn FileSystem,
    cwd: Option<&str>,
    effects: &Effects,
    space: &mut Space,
    out: &mut Findings,
) {
    space.changes.clear();
    space.own_targets.clear();
    let mut judge = Judge { gate, fs, cwd, effects, space, out };
    for pass in 1.. {
        judge.accesses();
        if !judge.space.changes.take_late() {
            break;
        }
        if pass == MAX_PASSES {
            judge.out.add(Finding::new(Code::UnprovenPath, Span::default()), "");
            break;
        }
    }
    judge.doubts();
    judge.commands();
    judge.order_segments();
}

impl Judge<'_> {
    fn accesses(&mut self) {
        self.out.reset(self.effects.segments.len());
        self.space.places.reset(self.effects.places.len());
        self.space.git.reset();
        self.space.index.reset();
        (self.space.entries_left, self.space.resolved_bytes) = (MAX_WALK_ENTRIES, 0);
        for access in &self.effects.accesses {
            if self.out.paths.len().max(self.space.resolved_bytes) > MAX_RESOLVED_BYTES {
                return self.report(Code::Limit, access, "");
            }
            self.access(access);
        }
    }

    fn doubts(&mut self) {
        for &Doubt { code, span, detail } in &self.effects.doubts {
            self.out.add(Finding { detail, ..Finding::new(code, span) }, "");
        }
    }

    /// A substitution's commands are found before the command that holds them, but are listed after it.
    fn order_segments(&mut self) {
        let listed = self.effects.each_segment().filter(|(_, segment)| segment.listing == Listing::Segment);
        self.out.order.extend(listed.map(|(index, segment)| (segment.span.start, index)));
        self.out.order.sort_unstable();
    }

    /// Lends `work` an empty string.
    #[inline]
    fn with_buffer<T>(&mut self, work: impl FnOnce(&mut Self, &mut String) -> T) -> T {
        let mut buffer = self.space.buffers.take();
        let result = work(self, &mut buffer);
        self.space.buffers.give(buffer);
        result
    }

    /// Takes `entries` from the budget for walks, if it has them.
    fn afford(&mut self, entries: usize) -> bool {
        let left = self.space.entries_left.checked_sub(entries);
        self.space.entries_left = left.unwrap_or(0);
        left.is_some()
    }
}
