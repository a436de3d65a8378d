//! The hazards that follow from a command's text. Nothing here proves anything, so it may go by what is likely.

mod harms;
mod streams;

use alloc::vec::Vec;

use super::invoke::Call;
use super::{Code, Effects, SegmentId, Walker};
use crate::programs::{Fact, Token};
use crate::syntax::Span;
use streams::Streams;

/// The buffers of the search for hazards.
#[derive(Default)]
pub(super) struct HazardSpace {
    pub streams: Streams,
    tokens: Vec<Token>,
    harm: alloc::string::String,
}

/// One program that is about to run, as the search for hazards sees it.
struct Watched<'a> {
    out: &'a mut Effects,
    space: &'a mut HazardSpace,
    call: &'a Call<'a>,
    segment: SegmentId,
    span: Span,
    /// Whether its standard input is its own to read, and not left to a command that it runs.
    reads_input: bool,
}

/// Records the hazards of a call, whose facts start at `first_fact`.
pub(super) fn watch(walker: &mut Walker<'_>, call: &Call<'_>, segment: SegmentId, first_fact: usize) {
    let (span, work) = (walker.span(call.node), &mut *walker.work);
    let reads_input = !work.facts[first_fact..].iter().any(|fact| matches!(fact, Fact::Runs { .. }));
    let mut watched = Watched { out: walker.out, space: &mut work.hazards, call, segment, span, reads_input };
    if reads_input && !watched.space.streams.afford_input() {
        watched.out.doubt(Code::Limit, span);
    }
    harms::record(&mut watched);
    watched.space.streams.note_printed(watched.out.view(call.words));
}
