//! Judging what a command runs: what vouches for each segment's program.

use super::findings::Outcome;
use super::permits::project;
use super::read::is_among_gits_files;
use super::{Basis, Finding, Findings, Permits, picked};
use crate::analysis::{Clock, Listing, Need, PresetSet, Segment, SegmentId};
use crate::policy::Code;
use crate::policy::guards::is_published_directory;
use crate::policy::rules::{CommandPattern, RuleId};
use crate::programs::Preset;
use crate::text::path;
use crate::world::{Moment, World};

pub(super) fn vouch_for_each(permits: Permits<'_>, world: &mut World<'_>, out: &mut Findings) -> Outcome {
    let segments = permits.effects.each_segment();
    segments.map(|(id, segment)| SegmentJudge { permits, world, out, id, segment }.judge()).collect()
}

struct SegmentJudge<'j, 'w> {
    permits: Permits<'j>,
    world: &'j mut World<'w>,
    out: &'j mut Findings,
    id: SegmentId,
    segment: &'j Segment,
}

impl SegmentJudge<'_, '_> {
    fn judge(&mut self) -> Outcome {
        if matches!(self.segment.need, Need::Presets(_) | Need::Delegated) && self.is_namesake() {
            self.out.bases[self.id.index()] = Basis::Withheld(
                "is described under `[programs]` as a path from the workspace's top, and starts elsewhere",
            );
            return self.rule_or_grant(|_| true);
        }
        let noted = self.out.bases[self.id.index()];
        let catalog_holds = matches!(noted, Basis::Missing | Basis::Foreign(_));
        if self.segment.or_dev
            && catalog_holds
            && self.permits.gate.presets.has(Preset::Dev)
            && self.works_in_workspace()
        {
            return self.vouch(Basis::Preset);
        }
        match self.segment.need {
            Need::Delegated => self.vouch(Basis::Delegated),
            Need::NOTHING if catalog_holds => {
                self.vouch(if let Basis::Foreign(grant) = noted { Basis::Rule(grant) } else { Basis::KnownSafe })
            }
            Need::Presets(needed) if catalog_holds && self.has_presets(needed) => {
                if needed.has(Preset::Scratch) && picked::restricts_temporary(self.permits, self.world.at(Clock::START))
                {
                    self.out.bases[self.id.index()] = picked::MAY_BE_RESTRICTED;
                    return self.rule_or_grant(|_| true);
                }
                // These are bounded by their paths and words; the others run the project's own tools, in the project.
                let anywhere = PresetSet::default().with(Preset::Edit).with(Preset::Scratch).with(Preset::Services);
                if anywhere.includes(needed) || self.works_in_workspace() {
                    return self.vouch(Basis::Preset);
                }
                self.out.bases[self.id.index()] = Basis::Outside;
                self.rule_or_grant(|_| true)
            }
            Need::Presets(_) | Need::Rule => self.rule_or_grant(|_| true),
            Need::RuleNaming(words) => self.rule_or_grant(|pattern| pattern.literal_prefix().1 >= words.into()),
            Need::ExactRule => match self.permits.rule(Some(self.id), CommandPattern::is_exact) {
                Some(rule) => self.vouch(Basis::Rule(rule)),
                None => self.object(Code::Launcher),
            },
            Need::Person => self.object(Code::OwnSettings),
        }
    }

    /// Whether the user's entry for a relative path, such as `./scripts/report`, would be applied to another file.
    fn is_namesake(&mut self) -> bool {
        let Permits { gate, effects } = self.permits;
        let name = self.segment.arguments().iter().next().map(|word| effects.word(word));
        if !name.is_some_and(|name| gate.programs.has_relative_path(name)) {
            return false;
        }
        let members = self.world.directories(self.permits.started_in(self.segment, self.segment.place));
        let now = self.world.at(Clock::START);
        let is_top = |directory| directory == project(now.zones) || now.worktree_of(directory) == Some(directory);
        !members.is_some_and(|mut members| members.all(|member| is_top(self.world.directory(member).real)))
    }

    fn has_presets(&self, needed: PresetSet) -> bool {
        let on = self.permits.gate.presets;
        on.includes(needed) || self.segment.other_preset.is_some_and(|other| on.has(other))
    }

    /// Whether the program works in the project, and so do those that it launches: not so in `uv run env -C /tmp make`.
    fn works_in_workspace(&mut self) -> bool {
        let later = self.permits.effects.segments[self.id.index() + 1..].iter();
        // Those of an inner script have spans of their own, and an implied `cat` or `echo` may stand among them.
        let is_implied = |it: &Segment| it.need == Need::NOTHING && it.listing == Listing::Reading;
        let is_launched = |it: &&Segment| it.need == Need::Delegated;
        let launched = later.take_while(|it| is_launched(it) || is_implied(it)).filter(is_launched);
        [self.segment].into_iter().chain(launched).all(|segment| {
            let (members, world) = (self.world.directories(segment.place), &self.world);
            members.is_some_and(|members| {
                members.map(|member| world.directory(member).real).all(|it| is_for_tools(world.at(Clock::START), it))
            })
        })
    }

    fn rule_or_grant(&mut self, accept: impl Fn(&CommandPattern) -> bool) -> Outcome {
        if let Some(rule) = self.permits.rule(Some(self.id), &accept) {
            return self.vouch(Basis::Rule(rule));
        }
        if let Some(rule) = self.rule_past_place(&accept).filter(|_| self.works_in_workspace()) {
            return self.vouch(Basis::Rule(rule));
        }
        let Some(members) = self.world.directories(self.segment.place) else {
            return self.object(Code::UnknownDirectory) & self.object(Code::Unlisted);
        };
        let (mut grant, mut is_covered, now) = (None, true, self.world.at(Clock::START));
        for directory in members.map(|member| self.world.directory(member).real) {
            let holds = |held: &str, pattern: &CommandPattern| {
                let words = pattern.literal_prefix().1.saturating_sub(self.segment.assignments as usize);
                now.grant_holds(held, directory)
                    && accept(pattern)
                    && (pattern.is_exact() && !now.in_project(directory)
                        || !self.permits.only_reads_with(self.segment, words, held))
            };
            grant = self.permits.grant(Some(self.id), holds);
            if grant.is_none() {
                is_covered = false;
                let workspace = now.zones.workspace.filter(|_| now.in_project(directory));
                self.out.offer_segment(self.permits.effects, self.id, workspace.unwrap_or(directory));
            }
        }
        if let Some(grant) = grant.filter(|_| is_covered) {
            return self.vouch(Basis::Rule(grant));
        }
        let can_be_named = self.permits.effects.can_be_named(self.segment);
        (if can_be_named { Outcome::Proven } else { self.object(Code::UnknownWord) }) & self.object(Code::Unlisted)
    }

    fn rule_past_place(&self, accept: impl Fn(&CommandPattern) -> bool) -> Option<RuleId> {
        let (gate, words) = (self.permits.gate, self.permits.effects.words_of(self.segment));
        gate.allowing
            .find_past_place(&gate.rules, &words, &|id, pattern| gate.grant_dir(id).is_none() && accept(pattern))
    }

    fn vouch(&mut self, basis: Basis) -> Outcome {
        self.out.bases[self.id.index()] = basis;
        Outcome::Proven
    }

    fn object(&mut self, code: Code) -> Outcome {
        self.out.object(Finding { segment: Some(self.id), ..Finding::new(code, self.segment.span) }, "")
    }
}

/// A tool writes where it works, which only git may do among git's files. An installed package may be an installer itself.
fn is_for_tools(now: Moment<'_, '_>, directory: &str) -> bool {
    now.zones.workspace == Some(directory)
        || now.in_project(directory)
            && !path::components(directory).any(is_published_directory)
            && !is_among_gits_files(now, directory)
}
