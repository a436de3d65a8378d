//! Holding a command's effects against the rules and the world. Each access and each segment is proven or objected to. A
//! command is allowed if all are proven, and otherwise the heaviest objection decides.

mod access;
mod commands;
mod findings;
mod git;
mod globs;
mod permits;
mod read;
mod trees;
mod write;

use alloc::vec::Vec;

pub(super) use findings::{Basis, Finding, Findings, Offered, PathRecord, Subject};

use super::{Code, Decision, Gate};
use crate::analysis::{Doubt, Effects, Listing};
use crate::limits::MAX_RESOLVED_BYTES;
use crate::programs::Token;
use crate::syntax::Span;
use crate::world::fs::FileSystem;
use crate::world::{self, Budget, World, Zones};
use access::AccessJudge;
use findings::Outcome;
pub(super) use permits::Permits;

/// A command that changes what it has already looked at is judged again, this many times at most.
const MAX_PASSES: u32 = 4;

/// The reusable space of the policy.
#[derive(Default)]
pub(super) struct Space {
    world: world::Space,
    tokens: Vec<Token>,
    /// The deny and ask rules that match.
    restrictions: Vec<Finding>,
}

/// Where a command is judged.
#[derive(Clone, Copy)]
pub(super) struct Venue<'a> {
    pub view: &'a dyn FileSystem,
    pub cwd: Option<&'a str>,
    pub budget: &'a Budget,
}

pub(super) fn judge(gate: &Gate, venue: Venue<'_>, effects: &Effects, space: &mut Space, out: &mut Findings) {
    let permits = Permits { gate, effects };
    permits.restrictions(&mut space.tokens, &mut space.restrictions);
    let zones =
        Zones { workspace: gate.workspace(), trusted: &gate.trusted, home: gate.home.as_deref(), cwd: venue.cwd };
    let mut world = World::new(venue.view, zones, effects, venue.budget, &mut space.world);
    // The disk may be slow, and a hook that answers late lets the command run. Nothing there can undo a deny.
    let is_denied = space.restrictions.iter().any(|finding| finding.code.decision() == Decision::Deny);
    out.reset(effects.segments.len());
    let mut outcome = if is_denied { Outcome::Proven } else { accesses(permits, &mut world, out) };
    for &Doubt { code, span, detail } in &effects.doubts {
        outcome &= out.object(Finding { detail, ..Finding::new(code, span) }, "");
    }
    outcome &= space.restrictions.iter().map(|&finding| out.object(finding, "")).collect();
    if !is_denied {
        outcome &= commands::vouch_for_each(permits, &mut world, out);
    }
    out.conclude(outcome);

    // A substitution's commands are found before the command that holds them, but are listed after it.
    let listed = effects.each_segment().filter(|(_, segment)| segment.listing == Listing::Segment);
    out.order.extend(listed.map(|(id, segment)| (segment.span.start, id)));
    out.order.sort_unstable();
}

fn accesses(permits: Permits<'_>, world: &mut World<'_>, out: &mut Findings) -> Outcome {
    let mut outcome = Outcome::Proven;
    for _ in 0..MAX_PASSES {
        out.reset(permits.effects.segments.len());
        world.start_again();
        outcome = Outcome::Proven;
        for &access in &permits.effects.accesses {
            let mut judge = AccessJudge::new(permits, world, out, access);
            if judge.out.resolved_bytes() > MAX_RESOLVED_BYTES {
                return judge.object(Code::Limit, "");
            }
            outcome &= judge.judge();
        }
        if !world.take_late_change() {
            return outcome;
        }
    }
    outcome & out.object(Finding::new(Code::UnprovenPath, Span::default()), "")
}
