//! What judging a command turns up.

use alloc::{string::String, vec::Vec};

use crate::analysis::{Effects, Run, SegmentId};
use crate::limits::MAX_REASONS;
use crate::policy::Code;
use crate::policy::hashing::{Filing, hash};
use crate::policy::report::Tier;
use crate::policy::rules::{PathUse, RuleId};
use crate::syntax::Span;

#[derive(Default)]
pub(crate) struct Findings {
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
    /// The hashes of `offers`.
    offered: Filing,
    /// The text of every path above.
    pub(super) paths: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Finding {
    pub code: Code,
    pub span: Span,
    pub segment: Option<SegmentId>,
    pub path: Run,
    pub class: PathUse,
    pub route: Route,
    pub rule: Option<RuleId>,
    /// A sentence that says more than the code's summary.
    pub detail: Option<&'static str>,
}

impl Finding {
    pub fn new(code: Code, span: Span) -> Self {
        let (segment, path) = (None, Run::default());
        Self { code, span, segment, path, class: PathUse::Read, route: Route::Named, rule: None, detail: None }
    }
}

/// How a command comes to a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Named,
    /// A word of unknown role names it.
    Mentioned,
    Matched,
    /// A glob matches it, for a program that sees only its name.
    Listed,
    /// A walk comes to it.
    Found,
    /// A walk comes to it, unless a filter that is not followed exactly keeps it out.
    MaybeFound,
}

/// What vouches for a segment's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Missing,
    /// Nothing yet, and no preset can: it would work, or run code, outside the workspace.
    Outside,
    /// Nothing yet, and the catalog cannot: git would use the repository at this path.
    Foreign(Run),
    /// Nothing yet, and no preset can: it would first download the tool that it runs.
    NotInstalled,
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
        (self.worst, self.opaque) = (Tier::Allow, false);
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

    /// Adds a finding about `path`, which may be empty. Past the cap it still weighs on the decision.
    pub(super) fn add(&mut self, finding: Finding, path: &str) {
        let tier = finding.code.tier();
        let is_heaviest = tier > self.worst;
        self.worst = self.worst.max(tier);
        self.opaque |= tier == Tier::Opaque;
        // Hosts act on the kinds of reason, so none may be crowded out.
        let is_same_kind = |held: &Finding| held.code == finding.code && held.route == finding.route;
        if self.list.len() >= MAX_REASONS && !is_heaviest && self.list.iter().rev().any(is_same_kind) {
            return;
        }
        let is_same =
            |held: &Finding| held.code == finding.code && held.span == finding.span && held.rule == finding.rule;
        if !self.list.iter().any(|held| is_same(held) && self.path(held.path) == path) {
            let path = self.keep_path(path);
            self.list.push(Finding { path, ..finding });
        }
    }

    pub(super) fn offer_segment(&mut self, effects: &Effects, index: SegmentId, directory: &str) {
        let segment = &effects.segments[index];
        // `rm *` and `rm '*'` have the same words, but not the same rule.
        let inexact = if segment.literal { &[] } else { effects.view(segment.words).list };
        let globs =
            inexact.iter().fold(u64::from(segment.assignments), |bits, word| bits.rotate_left(3) ^ word.kind as u64);
        if self.offered.add_new(hash(hash(globs, effects.joined(segment.words).as_bytes()), directory.as_bytes())) {
            let dir = self.keep_path(directory);
            self.offers.push(Offered { subject: Subject::Segment(index), dir });
        }
    }

    pub(super) fn offer_path(&mut self, class: PathUse, path: &str, directory: &str) {
        if self.offered.add_new(hash(class as u64, path.as_bytes())) {
            let (path, dir) = (self.keep_path(path), self.keep_path(directory));
            self.offers.push(Offered { subject: Subject::Path(class, path), dir });
        }
    }
}
