//! Judging what a command runs: deny and ask rules on every segment, then what vouches for each.

use super::{Basis, Finding, Judge};
use crate::analysis::{Need, Segment, SegmentId};
use crate::policy::rules::{Certainty, CommandPattern, RuleId};
use crate::policy::{Code, Decision};
use crate::programs::Preset;
use crate::syntax::Span;

impl Judge<'_> {
    pub(super) fn commands(&mut self) {
        let (gate, effects) = (self.gate, self.effects);
        let code_of = |id: RuleId| {
            if gate.rules[id as usize].decision() == Decision::Deny { Code::DenyRule } else { Code::AskRule }
        };
        for (index, segment) in effects.each_segment() {
            if !gate.restricting.is_empty() {
                gate.restricting.each_match(
                    &gate.rules,
                    &effects.words_of(segment),
                    &mut self.space.tokens,
                    &mut |id, certainty| {
                        let code = if certainty == Certainty::Certain { code_of(id) } else { Code::PossibleMatch };
                        self.out.add(
                            Finding { segment: Some(index), rule: Some(id), ..Finding::new(code, segment.span) },
                            "",
                        );
                    },
                );
            }
            if let Some(basis) = self.vouch(index, segment) {
                self.out.bases[index.index()] = basis;
            }
        }
        gate.restricting.each_outline_match(&gate.rules, &effects.outline, |id| {
            let spans = effects.segments.iter().map(|segment| segment.span);
            let whole = spans.reduce(|all, span| Span { start: all.start.min(span.start), end: all.end.max(span.end) });
            self.out.add(Finding { rule: Some(id), ..Finding::new(code_of(id), whole.unwrap_or_default()) }, "");
        });
    }

    /// What allows a segment's program. Where nothing does, it adds the finding and the offers.
    #[inline]
    fn vouch(&mut self, index: SegmentId, segment: &Segment) -> Option<Basis> {
        let is_foreign = self.out.bases[index.index()] != Basis::Missing;
        match segment.need {
            Need::Delegated => Some(Basis::Delegated),
            Need::NOTHING if !is_foreign => Some(Basis::KnownSafe),
            Need::Presets(needed)
                if !is_foreign && self.gate.presets.includes(needed) && self.presets_hold(index, segment) =>
            {
                Some(Basis::Preset)
            }
            Need::Person => self.refuse(Code::OwnSettings, index, segment),
            Need::ExactRule => self
                .allow_rule(Some(index), &CommandPattern::is_exact)
                .map(Basis::Rule)
                .or_else(|| self.refuse(Code::Launcher, index, segment)),
            Need::RuleNaming(words) => {
                self.rule_or_grant(index, segment, &|pattern| pattern.literal_prefix().1 >= words.into())
            }
            Need::Presets(_) | Need::Rule => self.rule_or_grant(index, segment, &|_| true),
        }
    }

    /// `edit` is bounded by the paths that it writes; the other presets run the project's own tools, in the project.
    fn presets_hold(&mut self, index: SegmentId, segment: &Segment) -> bool {
        if !matches!(segment.need, Need::Presets(needed) if needed.has(Preset::Dev) || needed.has(Preset::Remote)) {
            return true;
        }
        let holds = self
            .directories(segment.place)
            .is_some_and(|mut members| members.all(|member| self.is_in_workspace(self.space.places.real(member))));
        if !holds {
            self.out.bases[index.index()] = Basis::Outside;
        }
        holds
    }

    fn rule_or_grant(
        &mut self,
        index: SegmentId,
        segment: &Segment,
        accept: &dyn Fn(&CommandPattern) -> bool,
    ) -> Option<Basis> {
        if let Some(id) = self.allow_rule(Some(index), accept) {
            return Some(Basis::Rule(id));
        }
        let Some(members) = self.directories(segment.place) else {
            self.refuse(Code::UnknownDirectory, index, segment);
            return self.refuse(Code::Unlisted, index, segment);
        };
        let (mut basis, mut is_covered) = (None, true);
        for member in members {
            let directory = self.space.places.real(member);
            basis = self.grant(Some(index), directory, accept).map(Basis::Rule);
            if basis.is_none() {
                is_covered = false;
                let workspace = self.gate.workspace().filter(|_| self.is_in_workspace(directory));
                self.out.offer_segment(self.effects, index, workspace.unwrap_or(directory));
            }
        }
        if is_covered {
            return basis;
        }
        if !self.effects.can_be_named(segment) {
            self.refuse(Code::UnknownWord, index, segment);
        }
        match self.out.bases[index.index()] {
            Basis::Foreign(repository) if matches!(segment.need, Need::Presets(_)) => {
                self.with_buffer(|judge, path| {
                    path.push_str(judge.out.path(repository));
                    judge.out.add(
                        Finding { segment: Some(index), ..Finding::new(Code::ForeignRepository, segment.span) },
                        path,
                    );
                    None
                })
            }
            _ => self.refuse(Code::Unlisted, index, segment),
        }
    }

    fn refuse(&mut self, code: Code, index: SegmentId, segment: &Segment) -> Option<Basis> {
        self.out.add(Finding { segment: Some(index), ..Finding::new(code, segment.span) }, "");
        None
    }
}
