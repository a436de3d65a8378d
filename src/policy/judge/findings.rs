//! What judging a command turns up.

use alloc::{string::String, vec::Vec};
use core::ops::{BitAnd, BitAndAssign};

use hashbrown::HashTable;

use crate::analysis::{Effects, Run, Segment, SegmentId};
use crate::limits::MAX_REASONS;
use crate::policy::Code;
use crate::policy::report::Tier;
use crate::policy::rules::{PathUse, RuleId};
use crate::programs::Preset;
use crate::syntax::Span;
use crate::text::hashing::{HASHER, hash};
use crate::world::Route;

/// What judging one part of a command comes to. Every way out of a judge has to say which, so silence allows nothing.
/// `&` judges both sides, so that an answer has all its reasons.
#[must_use]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Proven,
    Objected(Objection),
}

/// Only [`Findings::object`] makes one, so every objection has its reason.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Objection(());

impl BitAnd for Outcome {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        if self == Self::Proven { other } else { self }
    }
}

impl BitAndAssign for Outcome {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl FromIterator<Self> for Outcome {
    fn from_iter<I: IntoIterator<Item = Self>>(outcomes: I) -> Self {
        outcomes.into_iter().fold(Self::Proven, BitAnd::bitand)
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    /// Whether every part of the command is proven.
    pub is_proven: bool,
    pub worst: Tier,
    pub opaque: bool,
    pub list: Vec<Finding>,
    /// One for each segment of the effects.
    pub bases: Vec<Basis>,
    /// Where each listed segment starts, and its index, in source order.
    pub order: Vec<(u32, SegmentId)>,
    pub reads: Vec<PathRecord>,
    pub writes: Vec<PathRecord>,
    pub offers: Vec<Offered>,
    /// Each of `offers` and its hash, by what it would grant.
    offered: HashTable<(u64, Offered)>,
    /// The text of every path above.
    paths: String,
    /// The length of every path that has been resolved.
    resolved_bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Finding {
    pub code: Code,
    pub span: Span,
    pub segment: Option<SegmentId>,
    /// The path that it is about or, for a hazard, the whole message.
    pub path: Run,
    /// The name with a link in it by which the command reaches `path`, if there is one.
    pub link: Run,
    /// The preset that would cover the path.
    pub preset: Option<Preset>,
    pub class: PathUse,
    pub route: Route,
    pub rule: Option<RuleId>,
    /// A sentence that says more than the code's summary.
    pub detail: Option<&'static str>,
}

impl Finding {
    pub fn new(code: Code, span: Span) -> Self {
        let (segment, path) = (None, Run::default());
        Self {
            code,
            span,
            segment,
            path,
            link: path,
            preset: None,
            class: PathUse::Read,
            route: Route::Named,
            rule: None,
            detail: None,
        }
    }
}

/// What vouches for a segment's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Missing,
    /// Nothing yet, and no preset can: it would work, or run code, outside the workspace.
    Outside,
    /// Nothing yet, but this grant lets git use a foreign repository.
    Foreign(RuleId),
    /// Nothing yet, and no preset can: it would first download the tool that it runs.
    NotInstalled,
    /// Nothing yet, and no preset can, because the program does this.
    Withheld(&'static str),
    Delegated,
    KnownSafe,
    Preset,
    /// An allow rule or a grant.
    Rule(RuleId),
}

#[derive(Clone, Copy)]
pub(crate) struct PathRecord {
    pub path: Run,
    pub segment: Option<SegmentId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Offered {
    pub subject: Subject,
    pub dir: Run,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Segment(SegmentId),
    Path(PathUse, Run),
}

impl Findings {
    pub(super) fn reset(&mut self, segments: usize) {
        (self.is_proven, self.worst, self.opaque, self.resolved_bytes) = (false, Tier::Allow, false, 0);
        self.list.clear();
        self.bases.clear();
        self.bases.resize(segments, Basis::Missing);
        self.order.clear();
        self.reads.clear();
        self.writes.clear();
        self.offers.clear();
        self.offered.clear();
        self.paths.clear();
    }

    pub fn path(&self, run: Run) -> &str {
        &self.paths[run.range()]
    }

    pub(super) fn keep_path(&mut self, path: &str) -> Run {
        Run::append(&mut self.paths, path)
    }

    pub(super) fn count_resolved(&mut self, bytes: usize) {
        self.resolved_bytes += bytes;
    }

    pub(super) fn resolved_bytes(&self) -> usize {
        self.resolved_bytes.max(self.paths.len())
    }

    /// Lists a path among those that the command reads or writes.
    pub(super) fn record(&mut self, class: PathUse, path: &str, segment: Option<SegmentId>) {
        let record = PathRecord { path: self.keep_path(path), segment };
        if class == PathUse::Read { self.reads.push(record) } else { self.writes.push(record) }
    }

    pub(super) fn has_hazard(&self, segment: Option<SegmentId>) -> bool {
        self.worst >= Tier::Hazard && self.list.iter().any(|held| held.code.is_hazard() && held.segment == segment)
    }

    pub(super) fn conclude(&mut self, outcome: Outcome) {
        self.is_proven = outcome == Outcome::Proven && self.worst == Tier::Allow;
    }

    /// Objects, with a finding about `path`, which may be empty.
    pub(super) fn object(&mut self, finding: Finding, path: &str) -> Outcome {
        self.add(finding, path);
        Outcome::Objected(Objection(()))
    }

    /// Past the cap a finding still weighs on the decision.
    pub(super) fn add(&mut self, finding: Finding, path: &str) {
        let tier = finding.code.tier();
        let is_heaviest = tier > self.worst;
        self.worst = self.worst.max(tier);
        self.opaque |= tier == Tier::Opaque;
        // Hosts act on the kinds of reason, so none may be crowded out, or merged into another.
        let is_same_kind = |held: &Finding| held.code == finding.code && held.route == finding.route;
        if self.list.len() >= MAX_REASONS && !is_heaviest && self.list.iter().rev().any(is_same_kind) {
            return;
        }
        let is_same = |held: &Finding| is_same_kind(held) && held.span == finding.span && held.rule == finding.rule;
        if !self.list.iter().any(|held| is_same(held) && self.path(held.path) == path) {
            let path = self.keep_path(path);
            self.list.push(Finding { path, ..finding });
        }
    }

    pub(super) fn offer_segment(&mut self, effects: &Effects, id: SegmentId, directory: &str) {
        // `rm *` and `rm '*'` have the same words, but not the same rule.
        let rule = |id: SegmentId| {
            let Segment { words, assignments, .. } = effects.segments[id];
            (effects.joined(words), assignments, words.iter().map(|word| effects.kind(word)))
        };
        let (text, assignments, kinds) = rule(id);
        let is_same = |(_, held): &(u64, Offered)| match held.subject {
            Subject::Segment(other) if self.path(held.dir) == directory => {
                let other = rule(other);
                (other.0, other.1) == (text, assignments) && other.2.eq(kinds.clone())
            }
            _ => false,
        };
        let seed = kinds.clone().fold(0, |seed: u64, kind| HASHER.hash_one((seed, kind)));
        let hash = hash(hash(seed, text.as_bytes()), directory.as_bytes());
        if self.offered.find(hash, is_same).is_none() {
            self.offer(hash, Subject::Segment(id), directory);
        }
    }

    pub(super) fn offer_path(&mut self, class: PathUse, path: &str, directory: &str) {
        let is_same = |(_, held): &(u64, Offered)| matches!(held.subject, Subject::Path(other, file) if other == class && self.path(file) == path);
        let hash = hash(class as u64, path.as_bytes());
        if self.offered.find(hash, is_same).is_none() {
            let file = self.keep_path(path);
            self.offer(hash, Subject::Path(class, file), directory);
        }
    }

    fn offer(&mut self, hash: u64, subject: Subject, directory: &str) {
        let offer = Offered { subject, dir: self.keep_path(directory) };
        self.offered.insert_unique(hash, (hash, offer), |held| held.0);
        self.offers.push(offer);
    }
}
