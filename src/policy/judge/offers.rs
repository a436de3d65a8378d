//! What allows a path outside the trusted trees, and the grants to offer when nothing does.

use super::access::File;
use super::{Finding, Judge, Route};
use crate::analysis::{Access, Need, Origin, Place, PlaceId, SegmentId, path};
use crate::policy::Code;
use crate::policy::rules::{CommandPattern, PathUse, RuleId};
use crate::policy::wildcard::Matching;

impl<'a> Judge<'a> {
    /// An allow rule of the settings that matches a segment.
    pub(super) fn allow_rule(
        &self,
        segment: Option<SegmentId>,
        accept: &dyn Fn(&CommandPattern) -> bool,
    ) -> Option<RuleId> {
        let (gate, segment) = (self.gate, &self.effects.segments[segment?]);
        gate.allowing.find(&gate.rules, &self.effects.words_of(segment), &|id, pattern| {
            gate.grant_dir(id).is_none() && accept(pattern)
        })
    }

    /// A grant that matches a segment and holds at `path`.
    pub(super) fn grant(
        &self,
        segment: Option<SegmentId>,
        path: &str,
        accept: &dyn Fn(&CommandPattern) -> bool,
    ) -> Option<RuleId> {
        let (gate, segment) = (self.gate, &self.effects.segments[segment?]);
        let holds = |id| gate.grant_dir(id).is_some_and(|directory| path::is_within(path, directory));
        gate.allowing.find(&gate.rules, &self.effects.words_of(segment), &|id, pattern| holds(id) && accept(pattern))
    }

    /// The directory that `read` and `edit` grants are held in.
    fn project(&self) -> &'a str {
        self.gate.workspace().or(self.cwd).unwrap_or("/")
    }

    /// Matching a segment against rules, and offering it, takes time for each of its paths. Past the budget it asks.
    pub(super) fn afford_rules(&mut self, access: &Access) -> bool {
        let bytes = self.effects.segment_of(access).map_or(0, |segment| self.effects.joined(segment.words).len());
        let affordable = self.afford(bytes >> 3);
        if !affordable {
            self.report(Code::LargeWalk, access, "");
        }
        affordable
    }

    pub(super) fn is_allowed_path(&self, access: &Access, file: &File<'_>, class: PathUse) -> bool {
        let holds = |id, _| self.gate.grant_dir(id).is_none_or(|directory| path::is_within(self.project(), directory));
        self.gate.path_rules(class).0.find(file.target, Matching::Exact, holds).is_some()
            || (self.is_spelled_out(access, file)
                && self.allow_rule(access.segment, &CommandPattern::is_exact).is_some())
            || (class == PathUse::Read && self.grant(access.segment, file.target, &|_| true).is_some())
    }

    /// Whether the segment's own words say where the file is, with no `cd` and no link out of the workspace in between.
    pub(super) fn is_spelled_out(&self, access: &Access, file: &File<'_>) -> bool {
        let moved_by_shell = self.effects.segment_of(access).is_none_or(|_| !self.is_start_or_own(access));
        matches!(access.origin, Origin::Argument | Origin::Glob)
            && !matches!(file.route, Route::Found | Route::MaybeFound)
            && (self.effects.str(access.path).starts_with('/') || !moved_by_shell)
            && !(file.resolved.through_link && self.is_trusted(file.aliases[0]))
    }

    /// Whether the access is relative to the first directory, or to one that the segment's own options enter.
    fn is_start_or_own(&self, access: &Access) -> bool {
        let mut place = access.place;
        while let Place::Entered { from, logical: false, to, .. } = self.effects.places[place] {
            if self
                .effects
                .segment_of(access)
                .is_none_or(|segment| to.start < self.effects.word_run(segment.words.start).start)
            {
                return false;
            }
            place = from;
        }
        place == PlaceId::START
    }

    pub(super) fn ask_to_read(&mut self, access: &Access, file: &File<'_>) {
        self.out.add(Finding { class: PathUse::Read, ..self.finding(Code::ReadOutside, access) }, file.target);
        match access.segment.zip(self.effects.segment_of(access)) {
            Some((index, segment)) if self.effects.can_be_named(segment) && segment.need != Need::ExactRule => {
                self.out.offer_segment(
                    self.effects,
                    index,
                    if file.is_directory() { file.target } else { path::parent(file.target) },
                );
            }
            _ => self.offer_path(PathUse::Read, file.target),
        }
    }

    pub(super) fn offer_path(&mut self, class: PathUse, path: &str) {
        let project = self.project();
        self.out.offer_path(class, path, project);
    }
}
