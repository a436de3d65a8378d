//! The answer to one check.

use alloc::collections::BTreeSet;
use core::fmt::{Display, Formatter};

use super::text::{Shown, write_words};
use super::{Code, Offer, Reason, Tier};
use crate::analysis::{self, Effects, Listing, Need, SegmentId};
use crate::policy::judge::{Basis, Finding, Findings, PathRecord};
use crate::policy::{Decision, Gate};
use crate::syntax::Span;

/// The gate's answer, with all that it rests on. It borrows the [`Scratch`](crate::Scratch) until the next check.
#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    pub(super) gate: &'a Gate,
    pub(super) effects: &'a Effects,
    pub(super) findings: &'a Findings,
}

impl<'a> Verdict<'a> {
    pub(crate) fn new(gate: &'a Gate, effects: &'a Effects, findings: &'a Findings) -> Self {
        Self { gate, effects, findings }
    }

    /// Allow, ask or deny.
    pub fn decision(&self) -> Decision {
        match self.findings.worst {
            _ if self.findings.is_proven => Decision::Allow,
            Tier::Deny => Decision::Deny,
            _ if self.gate.headless => Decision::Deny,
            _ => Decision::Ask,
        }
    }

    /// Whether the analysis could not see all that the command runs or writes.
    pub fn is_opaque(&self) -> bool {
        self.findings.opaque
    }

    /// Whether it is an ask that no host may wave through: one of its reasons [needs a person](Reason::needs_person).
    pub fn needs_person(&self) -> bool {
        self.decision() == Decision::Ask && self.reasons().any(|reason| reason.needs_person())
    }

    /// Whether it asks with no grant on offer.
    pub fn is_one_shot(&self) -> bool {
        self.decision() == Decision::Ask && self.findings.worst != Tier::Grantable
    }

    /// Whether the command is wholly understood, runs only known-safe programs and writes nothing.
    pub fn is_read_only(&self) -> bool {
        let is_safe = |basis: &Basis| matches!(basis, Basis::KnownSafe | Basis::Delegated);
        self.findings.worst <= Tier::Grantable
            && self.findings.bases.iter().all(is_safe)
            && self.findings.writes.is_empty()
    }

    /// The reasons for the decision, the weightiest first. For an allow, what allows each segment, and each path that needs a rule.
    pub fn reasons(&self) -> impl Iterator<Item = Reason<'a>> + use<'a> {
        let verdict = *self;
        let tiers: &[Tier] = match self.findings.worst {
            Tier::Deny => &[Tier::Deny],
            _ => &[Tier::Hazard, Tier::Opaque, Tier::OneShot, Tier::Grantable],
        };
        let of_tier = move |&tier| verdict.findings.list.iter().filter(move |finding| finding.code.tier() == tier);
        let turned = self.findings.worst != Tier::Deny && self.decision() == Decision::Deny;
        let headless = turned.then(|| Finding::new(Code::Headless, Span::default()));
        let found =
            tiers.iter().flat_map(of_tier).copied().chain(headless).map(move |finding| Reason { verdict, finding });
        let allowed = self.segments().take(if self.findings.worst == Tier::Allow { usize::MAX } else { 0 });
        let for_paths = of_tier(&Tier::Allow).filter(move |_| verdict.findings.worst == Tier::Allow);
        found
            .chain(allowed.filter_map(|segment| segment.basis()))
            .chain(for_paths.map(move |&finding| Reason { verdict, finding }))
    }

    /// The simple commands, in source order, as bash reads them.
    pub fn segments(&self) -> impl Iterator<Item = Segment<'a>> + use<'a> {
        let verdict = *self;
        self.findings.order.iter().map(move |&(_, index)| Segment { verdict, index })
    }

    /// Further commands that may run: a segment as dash or zsh reads it or with other values of its variables, and the
    /// commands that a segment launches.
    pub fn readings(&self) -> impl Iterator<Item = Segment<'a>> + use<'a> {
        let verdict = *self;
        let all = self.effects.each_segment().map(move |(index, _)| Segment { verdict, index });
        all.filter(|segment| segment.entry().listing == Listing::Reading)
    }

    /// The absolute paths that the command reads or lists. A directory may stand for what a glob or search finds in it.
    pub fn reads(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.paths(&self.findings.reads, None)
    }

    /// The absolute paths that the command creates, changes or removes.
    pub fn writes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.paths(&self.findings.writes, None)
    }

    /// The paths of one segment or of all, each once.
    fn paths(&self, records: &'a [PathRecord], segment: Option<SegmentId>) -> impl Iterator<Item = &'a str> + use<'a> {
        let (findings, mut seen) = (self.findings, BTreeSet::new());
        let own = records.iter().filter(move |record| segment.is_none() || record.segment == segment);
        let paths = own.map(move |record| findings.path(record.path));
        let earlier = paths.clone();
        let is_new = move |&(index, path): &(usize, &'a str)| match records.len() {
            ..=FEW_PATHS => !earlier.clone().take(index).any(|earlier| earlier == path),
            _ => seen.insert(path),
        };
        paths.enumerate().filter(is_new).map(|(_, path)| path)
    }

    /// The grants that, all kept, would allow the command. There are none unless it asks and is not one-shot.
    pub fn grants(&self) -> impl Iterator<Item = Offer<'a>> + use<'a> {
        let verdict = *self;
        let offered = self.decision() == Decision::Ask && !self.is_one_shot();
        self.findings.offers.iter().filter(move |_| offered).map(move |&offer| Offer { verdict, offer })
    }
}

/// Up to this many paths are compared with each other, which takes no allocation.
const FEW_PATHS: usize = 16;

/// One simple command.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub(super) verdict: Verdict<'a>,
    pub(super) index: SegmentId,
}

impl PartialEq for Segment<'_> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.entry(), other.entry())
    }
}

impl<'a> Segment<'a> {
    pub(super) fn entry(&self) -> &'a analysis::Segment {
        &self.verdict.effects.segments[self.index]
    }

    /// What a rule must name: the kept assignments and the words, single-quoted only where needed.
    pub fn text(&self) -> impl Display + use<'a> {
        let (effects, entry) = (self.verdict.effects, self.entry());
        Shown(move |f: &mut Formatter<'_>| write_words(f, effects, entry.words, entry.assignments))
    }

    /// The program and its arguments, unquoted and without wrappers or assignments.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let (effects, words) = (self.verdict.effects, self.entry().arguments());
        words.iter().map(|word| effects.word(word))
    }

    /// Whether the program gets exactly [`words`](Self::words). If not, some word is a glob, stands for a number, a
    /// hash or a found name, is shown as written, or is added by the program that launches it.
    pub fn is_exact(&self) -> bool {
        self.entry().literal && !self.entry().fed
    }

    /// Whether the program runs code in a language other than the shell's, as `python3.13` and `node` do.
    pub fn is_interpreter(&self) -> bool {
        self.words().next().is_some_and(|program| crate::programs::BUILT_IN.is_interpreter(program))
    }

    /// Where it stands in the command. For a command of an inner script, that is where the script stands.
    pub fn span(&self) -> Span {
        self.entry().span
    }

    /// The absolute paths that it reads.
    pub fn reads(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.verdict.paths(&self.verdict.findings.reads, Some(self.index))
    }

    /// The absolute paths that it writes.
    pub fn writes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.verdict.paths(&self.verdict.findings.writes, Some(self.index))
    }

    /// What vouches for the program, if anything does. Its paths are judged apart.
    pub fn basis(&self) -> Option<Reason<'a>> {
        let (code, rule) = match *self.verdict.findings.bases.get(self.index.index())? {
            Basis::KnownSafe => (Code::KnownSafe, None),
            Basis::Preset => (Code::Preset, None),
            Basis::Rule(id) if self.verdict.gate.grant_dir(id).is_some() => (Code::Grant, Some(id)),
            Basis::Rule(id) => (Code::AllowRule, Some(id)),
            Basis::Delegated
            | Basis::Outside
            | Basis::Withheld(_)
            | Basis::Foreign(_)
            | Basis::NotInstalled
            | Basis::Missing => {
                return None;
            }
        };
        Some(Reason {
            verdict: self.verdict,
            finding: Finding { segment: Some(self.index), rule, ..Finding::new(code, self.span()) },
        })
    }

    pub(super) fn need(&self) -> Need {
        self.entry().need
    }
}
