//! Judging a glob: its covering directory, and each match as if it were spelt out.

use super::access::AccessJudge;
use super::findings::Outcome;
use crate::analysis::{Access, Act, Origin};
use crate::limits::MAX_PATTERN_BYTES;
use crate::policy::Code;
use crate::policy::guards::{may_be_guarded, may_hold_secrets};
use crate::policy::rules::PathUse;
use crate::programs::Use;
use crate::text::glob::{LeafGlob, is_wildcard, leaf_glob};
use crate::text::path;
use crate::world::{Directory, File, LastLink, Matches, Route};

/// Whether splitting and globbing, or `xargs`, would leave a name as it is.
pub(super) fn is_plain_name(name: &str) -> bool {
    !name.bytes().any(|byte| byte <= b' ' || is_wildcard(byte) || matches!(byte, b'\'' | b'"'))
}

/// `tail +1` and `find !` take these for options as well.
fn starts_like_option(directory: &str, name: &str) -> bool {
    let word = if directory.is_empty() { name } else { directory };
    word.starts_with('-')
        || (directory.is_empty() && (name.starts_with('+') || matches!(name, "!" | "(" | ")" | "," | ";")))
}

impl AccessJudge<'_, '_> {
    pub fn glob(&mut self, start: Directory<'_>, written: &str) -> Outcome {
        let (access, pattern) = (self.access, self.effects.pattern(self.access.word));
        let Some(leaf) = leaf_glob(pattern, written).filter(|leaf| leaf.name.len() <= MAX_PATTERN_BYTES) else {
            return self.object(Code::DeepGlob, "") & self.guard_by_name(start, written);
        };
        let as_written = Access { origin: Origin::Argument, ..access };
        let (mut has_match, mut inspecting) = (false, self.also(Access { act: Act::PlainMatches, ..as_written }));
        let matched = inspecting.with_file(start, leaf.directory, LastLink::Follow, |inspecting, covering| {
            let matches = Matches::of(&leaf, covering, inspecting.now());
            has_match = matches.has_sure_match;
            let scanned = inspecting.also(access).scanned(&matches, covering);
            if let Act::Use { how: Use::RemoveTree, filtered_by } = access.act
                && leaf.name.bytes().all(|byte| byte == b'*')
                && inspecting.wipes(covering, filtered_by)
            {
                return inspecting.also(access).object(Code::Wipe, covering.target);
            }
            // A word that only looks like a glob, such as an address with a `?`, names no directory.
            let is_word = matches.is_empty()
                && !covering.is_directory()
                && matches!(access.act, Act::MatchNothing | Act::Use { how: Use::Mention | Use::Text, .. });
            let listed = if is_word { Outcome::Proven } else { inspecting.read_zone(covering) };
            scanned & listed & inspecting.also(access).each_match(start, &leaf, covering, &matches)
        });
        // With no match the program gets the word itself, and a program of unknown ways may glob it.
        match access.act {
            Act::MatchNothing | Act::PlainMatches | Act::Use { how: Use::Text, .. } => matched,
            Act::Use { how: Use::Mention, .. } => matched & self.also(as_written).mentions(written),
            _ if has_match => matched,
            _ => matched & self.named(start, written),
        }
    }

    /// Whether the scan saw every match, and no link that one could lead through.
    fn scanned(&mut self, matches: &Matches<'_>, covering: &File<'_>) -> Outcome {
        let complete =
            matches.complete.map_or_else(|obstacle| self.blocked(obstacle, covering.target), |()| Outcome::Proven);
        let is_word = self.access.act == Act::MatchNothing
            || (matches.is_empty() && matches!(self.access.act, Act::Use { how: Use::Text, .. }));
        match &matches.link {
            Some(link) if !is_word => complete & self.object(Code::GlobSymlink, link),
            _ => complete,
        }
    }

    fn each_match(
        &mut self,
        start: Directory<'_>,
        leaf: &LeafGlob<'_>,
        covering: &File<'_>,
        matches: &Matches<'_>,
    ) -> Outcome {
        let (access, act) = (self.access, self.access.act);
        let how = if let Act::Use { how, .. } = act { Some(how) } else { None };
        let only_looks =
            act == Act::PlainMatches || matches!(how, Some(Use::Read | Use::Inspect | Use::Text | Use::Tracked));
        let needs_every_match = covering.names().flat_map(path::components).any(may_hold_secrets)
            || !self.gate.path_rules(PathUse::Read).1.is_empty()
            || self.now().earlier.switch_anything();
        let mut outcome = Outcome::Proven;
        for (name, is_file) in matches.iter() {
            let changes_meaning = match act {
                Act::MatchNothing => true,
                Act::PlainMatches => !(is_plain_name(name) && is_plain_name(leaf.directory)),
                _ => how != Some(Use::Text) && starts_like_option(leaf.directory, name),
            };
            // The covering directory stands for an ordinary match that is only read.
            let is_covered = only_looks || is_file && matches!(how, Some(Use::Search(_)));
            if is_covered && !(changes_meaning || needs_every_match || may_be_guarded(name)) {
                continue;
            }
            let spelt = self.world.tree.text(&[leaf.directory, name, if leaf.directories_only { "/" } else { "" }]);
            if changes_meaning {
                return self.object(Code::GlobMatch, &spelt);
            }
            if let Err(obstacle) = self.world.tree.budget.spend(4 * (covering.target.len() + spelt.len())) {
                return self.blocked(obstacle, covering.target);
            }
            // `..` leaves the covering directory, so it is judged as a path of its own.
            let mut judge =
                self.also(Access { origin: if name == ".." { Origin::Argument } else { Origin::Glob }, ..access });
            outcome &= judge.named(start, &spelt);
            if matches!(how, Some(Use::Inspect | Use::Text | Use::Find(_))) {
                outcome &= judge.with_file(start, &spelt, LastLink::Keep, |judge, file| {
                    judge.guard_contents(&file.by(Route::Listed))
                });
            }
        }
        outcome
    }
}
