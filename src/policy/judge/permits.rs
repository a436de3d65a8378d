//! Which of a gate's rules and grants match a segment or a path.

use alloc::vec::Vec;

use super::Finding;
use crate::analysis::{Access, Effects, Origin, Place, PlaceId, Segment, SegmentId};
use crate::policy::guards::Guards;
use crate::policy::rules::{Certainty, CommandPattern, PathUse, RuleId};
use crate::policy::{Code, Decision, Gate};
use crate::programs::Token;
use crate::syntax::Span;
use crate::text::path;
use crate::text::wildcard::Matching;
use crate::world::{File, Moment, Route, Zones};

/// How many segments back a launcher is looked for.
const MAX_LAUNCHERS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Permits<'a> {
    pub gate: &'a Gate,
    pub effects: &'a Effects,
}

impl<'a> Permits<'a> {
    /// Fills `found` with the `bash` deny and ask rules that match. They need no look at the disk.
    pub fn restrictions(self, tokens: &mut Vec<Token>, found: &mut Vec<Finding>) {
        let Self { gate, effects } = self;
        let code_of = |rule| if self.denies(rule) { Code::DenyRule } else { Code::AskRule };
        found.clear();
        for (id, segment) in effects.each_segment().filter(|_| !gate.restricting.is_empty()) {
            gate.restricting.each_match(&gate.rules, &effects.words_of(segment), tokens, &mut |rule, certainty| {
                let code = match certainty {
                    Certainty::Certain => code_of(rule),
                    Certainty::Possible => Code::PossibleMatch,
                    Certainty::PastLimit => Code::Limit,
                };
                found.push(Finding { segment: Some(id), rule: Some(rule), ..Finding::new(code, segment.span) });
            });
        }
        gate.restricting.each_outline_match(&gate.rules, &effects.outline, |rule| {
            let spans = effects.segments.iter().map(|segment| segment.span);
            let whole = spans.reduce(|all, span| Span { start: all.start.min(span.start), end: all.end.max(span.end) });
            found.push(Finding { rule: Some(rule), ..Finding::new(code_of(rule), whole.unwrap_or_default()) });
        });
    }

    pub fn denies(self, rule: RuleId) -> bool {
        self.gate.rules[rule as usize].decision() == Decision::Deny
    }

    /// A deny rule that matches the path, or its twin in the workspace, or, failing that, an ask rule.
    pub fn restriction_in(self, now: Moment<'_, '_>, class: PathUse, path: &str) -> Option<RuleId> {
        if self.gate.path_rules(class).1.is_empty() {
            return None;
        }
        let in_twin = now.twin(path).and_then(|twin| self.path_restriction(class, &twin));
        [in_twin, self.path_restriction(class, path)].into_iter().flatten().max_by_key(|&rule| self.denies(rule))
    }

    pub fn path_restriction(self, class: PathUse, path: &str) -> Option<RuleId> {
        let mut strictest = None;
        self.gate.path_rules(class).1.find(path, Matching::AnyCase, |rule, _| {
            strictest = Some(rule);
            self.denies(rule)
        });
        strictest
    }

    /// An allow rule of the settings that matches a segment.
    pub fn rule(self, segment: Option<SegmentId>, accept: impl Fn(&CommandPattern) -> bool) -> Option<RuleId> {
        self.find(segment?, |directory, pattern| directory.is_none() && accept(pattern))
    }

    /// A grant that matches a segment, and whose directory and rule `accept` agrees to.
    pub fn grant(self, segment: Option<SegmentId>, accept: impl Fn(&str, &CommandPattern) -> bool) -> Option<RuleId> {
        self.find(segment?, |directory, pattern| directory.is_some_and(|directory| accept(directory, pattern)))
    }

    fn find(self, segment: SegmentId, accept: impl Fn(Option<&str>, &CommandPattern) -> bool) -> Option<RuleId> {
        let (gate, words) = (self.gate, self.effects.words_of(&self.effects.segments[segment]));
        gate.allowing.find(&gate.rules, &words, &|rule, pattern| accept(gate.grant_dir(rule), pattern))
    }

    /// Whether a grant that names so many of a segment's `words` covers only read-only uses. One that is `held` above
    /// the workspace may have been given for a mere read there, as `bash(find:*)` is for `find ~`.
    pub fn only_reads_with(self, segment: &Segment, words: usize, held: &str) -> bool {
        self.gate.workspace().is_some_and(|workspace| workspace != held && path::is_within(workspace, held))
            && segment.past_reading.is_none_or(|needed| words < needed.into())
    }

    /// A rule or a grant that covers a file which the zones do not.
    pub fn cover(self, access: &Access, file: &File<'_>, class: PathUse, now: Moment<'_, '_>) -> Option<RuleId> {
        let holds = |rule, _| self.gate.grant_dir(rule).is_none_or(|held| now.grant_holds(held, project(now.zones)));
        let by_path = self.gate.path_rules(class).0.find(file.target, Matching::Exact, holds);
        let is_read_there = |directory: &str, _: &_| class == PathUse::Read && path::is_within(file.target, directory);
        let is_spelt_out = |_: &SegmentId| self.spells_out(access, file, now);
        by_path
            .or_else(|| self.rule(access.segment.filter(is_spelt_out), CommandPattern::is_exact))
            .or_else(|| self.grant(access.segment, is_read_there))
    }

    /// An allow rule of the user's that names the guard, and matches the file. None does for the match of a glob.
    pub fn lift(self, guard: Guards, file: &File<'_>, class: PathUse) -> Option<RuleId> {
        let is_named = !matches!(file.route, Route::Matched | Route::Listed);
        let names_guard = |rule: RuleId, lifts: Guards| is_named && lifts.has(guard) && self.lifts_guards(rule);
        self.gate.path_rules(class).0.find(file.target, Matching::Exact, names_guard)
    }

    /// A segment, and those of the same command that launch it.
    pub fn with_launchers(self, id: SegmentId) -> impl Iterator<Item = SegmentId> {
        let (effects, own) = (self.effects, &self.effects.segments[id]);
        let earlier = (id.index().saturating_sub(MAX_LAUNCHERS)..=id.index()).map(SegmentId::new);
        earlier.filter(move |&other| {
            let other = &effects.segments[other];
            other.span == own.span && effects.joined(other.words).ends_with(effects.joined(own.arguments()))
        })
    }

    /// Whether an allow rule of the user's is exact, or spells out so many of a segment's arguments that it `is_enough`.
    pub fn name_hazard(self, id: SegmentId, is_enough: &dyn Fn(usize) -> bool) -> bool {
        self.with_launchers(id).any(|outer| {
            let (gate, segment) = (self.gate, &self.effects.segments[outer]);
            let before = segment.words.len().saturating_sub(self.effects.segments[id].arguments().len());
            let names_it = |rule, pattern: &CommandPattern| {
                self.lifts_guards(rule)
                    && (pattern.is_exact() || is_enough(pattern.literal_prefix().1.saturating_sub(before)))
            };
            gate.allowing.find(&gate.rules, &self.effects.words_of(segment), &names_it).is_some()
        })
    }

    /// Whether an `edit` allow rule of the user's has the file's very path, which lifts a guard that goes by place.
    pub fn names_exactly(self, file: &File<'_>) -> bool {
        let rules = self.gate.path_rules(PathUse::Edit).0;
        !matches!(file.route, Route::Matched | Route::Listed)
            && rules.naming(file.target).any(|rule| self.lifts_guards(rule))
    }

    fn lifts_guards(self, rule: RuleId) -> bool {
        self.gate.grant_dir(rule).is_none() && self.gate.rules[rule as usize].lifts_guards
    }

    /// Whether the segment's own words say where the file is, with no `cd` and no link out of the project in between.
    pub fn spells_out(self, access: &Access, file: &File<'_>, now: Moment<'_, '_>) -> bool {
        matches!(access.origin, Origin::Argument | Origin::Glob)
            && !matches!(file.route, Route::Found | Route::MaybeFound)
            && self.is_as_written(access)
            && !(file.resolved.through_link && now.trust(file.aliases[0]))
    }

    /// Whether an allow rule has the file among its own words, as `bash(python3 ~/tools/report.py:*)` does.
    pub fn rule_names(self, access: &Access, file: &File<'_>, now: Moment<'_, '_>) -> bool {
        let position = |segment: &Segment| access.word.index().wrapping_sub(segment.words.start.index());
        let has_word = |pattern: &CommandPattern| {
            self.effects.segment_of(access).is_some_and(|segment| position(segment) < pattern.literal_prefix().1)
        };
        self.spells_out(access, file, now) && self.rule(access.segment, has_word).is_some()
    }

    /// Whether no `cd` changes what the access's path means.
    pub fn is_as_written(self, access: &Access) -> bool {
        self.effects.str(access.path).starts_with('/') || self.is_from_start(access)
    }

    /// Whether the access is relative to the first directory, or to one that the segment's own options enter from there.
    fn is_from_start(self, access: &Access) -> bool {
        self.effects.segment_of(access).is_some_and(|segment| self.started_in(segment, access.place) == PlaceId::START)
    }

    /// Where a segment's program starts, before its own options take it to `place`.
    pub fn started_in(self, segment: &Segment, mut place: PlaceId) -> PlaceId {
        let own_words = self.effects.word_run(segment.words.start).start;
        loop {
            place = match self.effects.places[place] {
                Place::Entered { from, logical: false, to, .. } if to.start >= own_words => from,
                Place::WorkTree { around, .. } => around,
                _ => return place,
            }
        }
    }
}

/// Whether a deny or ask rule may match something under `directory`, or that thing's twin in the workspace.
pub(super) fn may_restrict_below(gate: &Gate, now: Moment<'_, '_>, class: PathUse, directory: &str) -> bool {
    let rules = gate.path_rules(class).1;
    let may_match_twin = |directory| now.twin(directory).is_some_and(|twin| rules.may_match_below(&twin));
    let held_worktrees = || now.worktrees().iter().filter(|top| path::is_within(top, directory));
    !rules.is_empty()
        && (rules.may_match_below(directory) || may_match_twin(directory) || held_worktrees().any(may_match_twin))
}

/// The directory that `read` and `edit` grants are held in.
pub(super) fn project<'a>(zones: &Zones<'a>) -> &'a str {
    zones.workspace.or(zones.cwd).unwrap_or("/")
}
