//! The hazards that follow from a command's text, and what it hands on. Nothing here proves anything, so it may go by
//! what is likely.
//!
//! The walk keeps `streams` and `memory` up to date, and shows each program to [`watch`].

mod code;
mod directory;
mod emptied;
mod harms;
mod memory;
mod network;
mod output;
pub(super) mod reach;
mod removal;
mod shell;
mod streams;
mod system;

use alloc::{string::String, vec::Vec};

use super::invoke::{Call, Invocation};
use super::{Access, Act, Code, Context, Effects, Hazard, Origin, PlaceId, Run, SegmentId, WordId};
use crate::programs::flow::{Machine, Part};
use crate::programs::{Fact, Piece, Token, WordKind, Words};
use crate::syntax::Span;
use directory::Whereabouts;
use memory::Memory;
pub(super) use shell::{define_function, expansion_load, is_filled, note_conditional, watch_builtin};
use streams::Streams;
pub(super) use streams::{Load, Sink};

/// The buffers of the search for hazards.
#[derive(Default)]
pub(super) struct HazardSpace {
    pub streams: Streams,
    pub memory: Memory,
    /// Where the commands that are being walked run.
    pub machine: Machine,
    whereabouts: Whereabouts,
    tokens: Vec<Token>,
    /// Text on its way to the effects, which cannot grow while their words are being read.
    text: String,
}

impl HazardSpace {
    pub fn reset(&mut self, command: &str) {
        self.streams.reset(command);
        self.memory.clear();
        (self.machine, self.whereabouts) = Default::default();
    }
}

/// One program that is about to run, as the search for hazards sees it.
struct Watched<'a> {
    context: &'a Context<'a>,
    out: &'a mut Effects,
    space: &'a mut HazardSpace,
    call: &'a Call<'a>,
    facts: &'a [Fact],
    /// The assignments of the program, and of those that launch it.
    assignments: &'a [WordId],
    segment: SegmentId,
    span: Span,
    place: PlaceId,
    first_access: usize,
}

/// Records the hazards of a program whose facts, from `first_fact` on, have been applied.
pub(super) fn watch(invocation: &mut Invocation<'_, '_>, first_fact: usize) {
    let watched = &mut Watched::new(invocation, first_fact);
    let part = Part::of(watched.words().text(0));
    watched.out.segments[watched.segment].machine = watched.space.machine;
    harms::record(watched);
    code::watch(watched, part);
    removal::watch(watched, part);
    directory::watch(watched);
    system::watch(watched, part);
    if let Part::Client(client) | Part::Forge(_, client) = part {
        network::watch(watched, client);
    }
    output::watch(watched, part);
}

impl<'a> Watched<'a> {
    fn new(invocation: &'a mut Invocation<'_, '_>, first_fact: usize) -> Self {
        let Invocation { call, span, segment, place, first_access, .. } = *invocation;
        let walker = &mut *invocation.walker;
        let (space, facts) = (&mut walker.work.hazards, &walker.work.facts[first_fact..]);
        let (context, assignments) = (walker.context, &walker.work.kept[..]);
        Self { context, out: walker.out, space, call, facts, assignments, segment, span, place, first_access }
    }

    fn words(&self) -> Words<'_> {
        self.out.view(self.call.words)
    }

    fn run_of(&mut self, piece: Piece) -> Run {
        self.out.piece_run(self.call.word_of(piece), piece)
    }

    /// Whether it leaves its standard input and output to a command that it runs.
    fn launches(&self) -> bool {
        self.facts.iter().any(|fact| matches!(fact, Fact::Runs { .. }))
    }

    /// The commands that it runs, each past a `sudo`.
    fn launched(&self) -> impl Iterator<Item = Words<'_>> {
        let words = self.words();
        self.facts.iter().filter_map(move |fact| {
            let Fact::Runs { start, end, .. } = *fact else { return None };
            let name = (start as usize..end as usize).find(|&word| !matches!(words.text(word), "sudo" | "command"))?;
            Some(Words { list: &words.list[name..end as usize], ..words })
        })
    }

    /// Whether any command that it runs plays such a part.
    fn launches_a(&self, is_wanted: fn(Part) -> bool) -> bool {
        self.launched().any(|words| is_wanted(Part::of(words.text(0))))
    }

    /// Makes a word that the command does not have, which is a glob if it has a star.
    fn add_word(&mut self, text: &str) -> (WordId, Origin) {
        if !text.contains('*') {
            return (self.out.push_word(text, WordKind::Literal, self.span), Origin::Argument);
        }
        let word = self.out.push_word(text, WordKind::Glob, self.span);
        self.out.sources[word].pattern = Run::append(&mut self.out.patterns, text);
        (word, Origin::Glob)
    }

    /// What the expansions in a piece's word carry.
    fn load_of(&self, piece: Piece) -> Load {
        self.space.memory.word(self.call.word_of(piece))
    }

    /// What the command has put in the file that a piece names, or in the pipe of a `<(…)`.
    fn contents_of(&self, piece: Piece) -> Load {
        let word = self.call.word_of(piece);
        self.space.memory.contents(self.out, word, self.words().piece(piece), self.place)
    }

    fn hazard(&mut self, code: Code, named_by: Option<u32>, harm: &[&str]) {
        self.out.add_hazard(Hazard { named_by, segment: Some(self.segment), ..Hazard::new(code, self.span) }, harm);
    }

    /// Adds an access that is for hazards alone, if the piece is known.
    fn access(&mut self, act: Act, piece: Piece, place: PlaceId) {
        let word = self.call.word_of(piece);
        let origin = match (self.out.kind(word), piece) {
            (WordKind::Literal, _) => Origin::Argument,
            (WordKind::Glob, Piece::Word(_)) if act == Act::Sends => Origin::Glob,
            _ => return,
        };
        let path = self.run_of(piece);
        self.out.accesses.push(Access {
            path,
            segment: Some(self.segment),
            ..self.out.access(act, word, origin, place)
        });
    }
}
