//! Judging what a removal would destroy for good.

use super::access::AccessJudge;
use super::findings::Outcome;
use super::git_losses;
use super::hazards::{self, Stake};
use super::presets::{is_in_temporary, is_temporary_directory};
use crate::analysis::{Act, Clock, Origin, Run, SegmentId};
use crate::policy::Code;
use crate::policy::guards::{
    Guards, guards, is_published_directory, is_secret_name, may_be_guarded, may_hold_secrets, worth,
};
use crate::policy::rules::PathUse;
use crate::programs::flow::Machine;
use crate::programs::{Filter, Loss, Use};
use crate::text::glob::{first_wildcard, has_literal_part};
use crate::text::path;
use crate::text::wildcard::{Matching, matches_name};
use crate::world::fs::FileKind;
use crate::world::git;
use crate::world::unsaved::{NAMED_FILES, Standing, Sweep, Worth, is_enough};
use crate::world::{self, Directory, Expansion, File, Interest, LastLink, Moment, Note, Paths, Route, Seen, Text};

pub(super) const COPY_FIRST: &str = "copy them elsewhere first, since `git stash -u` skips ignored files";

/// The way to keep what a removal would take. Files that a message does not name may be ignored ones too.
fn way_to_keep(lost: &Seen<Paths<'_>>) -> &'static str {
    let may_be_ignored = |file| worth::is_precious(file, false) || path::file_name(file) == ".git";
    let is_stashable = lost.as_ref().is_ok_and(|lost| !is_enough(lost) && !lost.iter().any(may_be_ignored));
    if is_stashable { "commit or `git stash -u` first" } else { COPY_FIRST }
}

struct UsualWorth;

impl Interest for UsualWorth {
    fn in_name(&self, name: &str) -> bool {
        may_be_guarded(name) || worth::is_database(name)
    }

    fn in_all_under(&self, name: &str) -> bool {
        may_hold_secrets(name)
    }

    fn in_nothing_under(&self, directory: &str, _: Moment<'_, '_>) -> bool {
        is_published_directory(path::file_name(directory))
    }
}

impl Worth for UsualWorth {
    fn is_output(&self, name: &str) -> bool {
        worth::is_output_directory(name) || worth::is_output_file(name)
    }

    fn is_precious(&self, file: &str, in_output: bool) -> bool {
        worth::is_precious(file, in_output)
    }
}

/// All that is under a directory.
pub(super) fn whole(root: &str) -> Sweep<'_> {
    let (takes, enters) = (&|_: &str, _| true, &|_: &str, _| true);
    Sweep { root, written: root, filters: &[], takes, enters, takes_repositories: true, worth: &UsualWorth }
}

/// A path up to its last name, with the slash.
fn directory_of(path: &str) -> &str {
    path.trim_end_matches('/').rfind('/').map_or("", |slash| &path[..=slash])
}

impl<'w> AccessJudge<'_, 'w> {
    /// Whether this access, made in `start`, is a hazard.
    pub fn losses(&mut self, start: Directory<'_>, written: &str) -> Outcome {
        let (act, is_glob) = (self.access.act, self.access.origin == Origin::Glob);
        let filters = self.filters_of(self.doer());
        // `git rm` takes only tracked files, and has a loss of its own if it is forced.
        let is_harmless = filters.iter().any(|(filter, _)| matches!(filter, Filter::Empty | Filter::Pathspec));
        let act = match act {
            Act::Use { how: Use::Loss { of: Loss::IfEmpty { recursive }, .. }, filtered_by } => {
                Act::Use { how: if recursive { Use::RemoveTree } else { Use::Remove }, filtered_by }
            }
            act => act,
        };
        match act {
            // One reason is enough for a segment, which may have thousands of operands.
            _ if self.out.has_hazard(self.doer()) => Outcome::Proven,
            Act::Use { how: Use::Loss { of: Loss::Modes, .. }, .. } => {
                self.each_named(start, written, LastLink::Follow, |judge, root, _| {
                    match judge.is_outside(root, false) {
                        true => judge.stop_outside(root, "would change all that is in "),
                        false => Outcome::Proven,
                    }
                })
            }
            Act::Use { how: Use::Loss { of: Loss::Extra, .. }, .. } => {
                let (effects, sources) = (self.effects, filters.iter().filter(|filter| filter.0 == Filter::Source));
                sources.map(|source| self.delete_extra(start, effects.str(source.1), written, filters)).collect()
            }
            Act::Use { how: Use::Loss { of: Loss::Secrecy, .. }, .. } => self.prints_found(start, written, filters),
            Act::Use { how: Use::Loss { of, named_by }, .. } => {
                git_losses::judge_loss(self, start, written, of, named_by.into())
            }
            Act::Sends => self.sends(start, written),
            _ if is_harmless => Outcome::Proven,
            Act::Use { how: how @ (Use::Remove | Use::RemoveTree), .. } if is_glob && filters.is_empty() => {
                self.remove_matches(start, how == Use::RemoveTree)
            }
            Act::Use { how: Use::RemoveTree, .. } | Act::RemovesFound { .. } if self.finds_through_links() => {
                let harm = "would remove files wherever links lead; leave out `-L` and `-follow`";
                self.stop(Code::LosesWork, self.path_words(), &[harm])
            }
            Act::Use { how: Use::RemoveTree, .. } | Act::RemovesFound { .. } => {
                let trees = self.each_named(start, written, LastLink::Keep, |judge, root, written| {
                    judge.remove_root(root, written, filters)
                });
                // `find` also comes to the files that a glob gives it to start from.
                if is_glob && trees == Outcome::Proven { self.remove_matches(start, false) } else { trees }
            }
            _ => Outcome::Proven,
        }
    }

    /// What a removal comes to where this machine's disk says nothing about it. A relative path may be in a mounted workspace.
    pub fn on_another_machine(&mut self, written: &str) -> Option<Outcome> {
        let doer = self.doer()?;
        let is_tree = matches!(self.access.act, Act::Use { how: Use::RemoveTree, .. } | Act::RemovesFound { .. });
        match self.effects.segments[doer].machine {
            Machine::Throwaway if self.access.act != Act::Sends => Some(Outcome::Proven),
            Machine::Other if is_tree && written.starts_with('/') && self.filters_of(Some(doer)).is_empty() => {
                let is_spare = |name| matches!(name, "tmp" | "cache" | ".cache" | "apt") || UsualWorth.is_output(name);
                let is_narrow = first_wildcard(written).is_some() && has_literal_part(path::file_name(written));
                let own_part = self.now().zones.home.and_then(|home| path::below(written, home)).unwrap_or(written);
                if is_narrow || path::components(own_part).any(is_spare) {
                    return Some(Outcome::Proven);
                }
                let harm =
                    ["would delete `", written, "` on another machine or in a container; name the files one by one"];
                Some(self.stop(Code::DeletesOutside, self.path_words(), &harm))
            }
            _ => None,
        }
    }

    /// Whether the access is what a removal would do if a variable were empty.
    fn is_supposed(&self) -> bool {
        matches!(self.access.act, Act::Use { how: Use::Loss { of: Loss::IfEmpty { .. }, .. }, .. })
    }

    /// The segment whose own words make the access, which a launcher may answer for.
    pub fn doer(&self) -> Option<SegmentId> {
        match self.access.act {
            Act::Use { filtered_by, .. } | Act::RemovesFound { filtered_by } => filtered_by,
            _ => self.access.segment,
        }
    }

    /// Whether the program that comes to the files follows links, as no sweep does.
    fn finds_through_links(&self) -> bool {
        let (accesses, doer) = (&self.effects.accesses, self.doer());
        let follows = |act| matches!(act, Act::Use { how: Use::Find(walk), filtered_by } if walk.follow_links && filtered_by == doer);
        self.world.tree.budget.spend(accesses.len() / 16).is_err() || accesses.iter().any(|access| follows(access.act))
    }

    /// Calls `judge` with each directory that the word stands for on the disk as it is, or that the command moves files into.
    fn each_named(
        &mut self,
        start: Directory<'_>,
        written: &str,
        last: LastLink,
        judge: impl Fn(&mut Self, &str, &str) -> Outcome,
    ) -> Outcome {
        let paths = self.paths_of(start, written);
        let outcomes = paths.iter().map(|written| match self.world.at(Clock::START).locate(start, written, last) {
            Ok(root)
                if root.resolved.kind == FileKind::Directory || self.receiver(&root.target, |_| true).is_some() =>
            {
                judge(self, &root.target, written)
            }
            Ok(_) => Outcome::Proven,
            Err(_) => {
                self.stop(Code::LosesWork, self.path_words(), &["would remove `", written, "`, which cannot be seen"])
            }
        });
        outcomes.collect()
    }

    /// A path at or under `root` to which an earlier part of the command moves something, and that is `wanted`.
    fn receiver(&self, root: &str, wanted: impl Fn(&str) -> bool) -> Option<Text<'w>> {
        let now = self.now();
        let is_near = |path: &str| path::is_within(path, root) || path::is_within(root, path);
        let received = now.earlier.noted(Note::Received).find(|path| is_near(path) && wanted(path));
        received.filter(|_| now.tree.budget.spend(now.earlier.steps()).is_ok()).map(|path| now.tree.text(&[path]))
    }

    fn remove_root(&mut self, root: &str, written: &str, filters: &[(Filter, Run)]) -> Outcome {
        let effects = self.effects;
        let tests = || {
            let of_names = filters
                .iter()
                .filter(|filter| matches!(filter.0, Filter::Include | Filter::AnyCaseName | Filter::Path));
            of_names.map(|&(filter, glob)| (filter, effects.str(glob)))
        };
        let is_narrow =
            tests().next().is_some() && tests().all(|(_, glob)| has_literal_part(glob.trim_matches(['*', '/', '.'])));
        if self.is_outside(root, is_narrow) {
            return self.stop_outside(root, "would delete ");
        }
        if self.holds_workspace(root) && filters.is_empty() {
            let is_find =
                self.doer().is_some_and(|id| effects.word(effects.segments[id].arguments().start).ends_with("find"));
            let harm = match is_find {
                true => "could remove any file of the workspace and of its history; narrow it with `-name`",
                false => "would remove the workspace itself, with its history",
            };
            return self.stop(Code::LosesWork, self.path_words(), &[harm]);
        }
        let tree = &self.world.tree;
        let is_found = |file: &str| {
            tests().any(|(filter, glob)| match filter {
                Filter::Path => matches_name(
                    glob,
                    &tree.text(&[written.trim_end_matches('/'), &file[root.len()..]]),
                    Matching::AnyCase,
                ),
                Filter::AnyCaseName => matches_name(glob, path::file_name(file), Matching::AnyCase),
                _ => matches_name(glob, path::file_name(file), Matching::May),
            })
        };
        // A directory that `find` hands to `rm -r` goes with all that is in it, and so does one that a `-path` ends in.
        let takes_trees = matches!(self.access.act, Act::RemovesFound { .. });
        let takes_contents =
            tests().any(|(filter, glob)| filter == Filter::Path && !has_literal_part(path::file_name(glob)));
        let takes = &|file: &str, standing| {
            // `find` tests where it starts too, by the name that it is given.
            let is_tested = |above: &&str| {
                above.len() > root.len()
                    || *above == root && path::file_name(written.trim_end_matches('/')) == path::file_name(root)
            };
            let mut above = path::ancestors(path::parent(file)).take_while(is_tested);
            !is_narrow
                || takes_trees && above.any(is_found)
                || (standing != Standing::Untracked || takes_contents) && is_found(file)
        };
        let sweep =
            Sweep { written, filters: if is_narrow && takes_trees { &[] } else { filters }, takes, ..whole(root) };
        let lost = self.lost_under(&sweep, !is_narrow);
        self.stop_removal(lost, self.path_words())
    }

    fn remove_matches(&mut self, start: Directory<'_>, recursive: bool) -> Outcome {
        let pattern = self.effects.pattern(self.access.word);
        let is_leaf = first_wildcard(directory_of(pattern)).is_none();
        // A deeper glob may take what the command first moves into a directory that has no match now.
        let meets_arrivals = !is_leaf && self.now().earlier.has_noted(Note::Received);
        let moment = self.world.at(if meets_arrivals { self.access.clock } else { Clock::START });
        let Ok(Expansion { matches, listed }) = world::expand(moment, start, pattern) else {
            return self.stop(Code::LosesWork, None, &["would remove files that cannot all be seen; name them"]);
        };
        let (glob, mut last) = (&pattern[directory_of(pattern).len()..], None);
        // With no match now, a leaf glob may still take what the command first moves there.
        let unmatched = listed.iter().filter(|_| is_leaf);
        for (directory, has_match) in
            matches.iter().map(|path| (directory_of(path), true)).chain(unmatched.map(|it| (it, false)))
        {
            if last.replace(directory) != Some(directory) {
                let root = self.world.at(Clock::START).locate(start, directory, LastLink::Follow);
                let outcome =
                    root.map_or(Outcome::Proven, |root| self.remove_children(&root.target, glob, recursive, has_match));
                if outcome != Outcome::Proven {
                    return outcome;
                }
            }
        }
        // `rm -r link/` goes through the link, and a temporary directory may hold the project.
        self.each_named(start, "", LastLink::Keep, |judge, root, written| {
            let is_swept = judge
                .now()
                .locate(start, directory_of(written), LastLink::Follow)
                .is_ok_and(|above| *above.target == *path::parent(root) && judge.now().trust(&above.target));
            if is_swept || !recursive { Outcome::Proven } else { judge.remove_root(root, written, &[]) }
        })
    }

    /// The removal of what `glob` matches in the real directory `root`.
    fn remove_children(&mut self, root: &str, glob: &str, recursive: bool, has_match: bool) -> Outcome {
        let (name, is_temporary) = (glob.trim_end_matches('/'), is_temporary_directory(self.now(), root));
        let filters = self.filters_of(self.doer());
        let narrows = |&(filter, test): &(Filter, Run)| {
            matches!(filter, Filter::Include | Filter::AnyCaseName | Filter::Path)
                && has_literal_part(self.effects.str(test))
        };
        let is_narrow = has_literal_part(name) || filters.iter().any(narrows);
        if self.is_outside(root, is_narrow || !is_temporary) {
            return if has_match || is_temporary {
                self.stop_outside(root, "would delete files in ")
            } else {
                Outcome::Proven
            };
        }
        let is_reached = |path: &str| {
            let child = path::below(path, root).and_then(|below| path::components(below).next());
            child.is_some_and(|child| {
                (name.starts_with('.') || !child.starts_with('.')) && matches_name(name, child, Matching::May)
            })
        };
        let takes = &|file: &str, standing| match path::parent(file) == root {
            true => is_reached(file) && name == glob && (standing != Standing::Untracked || !is_narrow),
            false => is_reached(file) && recursive,
        };
        let enters = &|directory: &str, _| recursive && is_reached(directory);
        let lost = self.lost_under(&Sweep { filters, takes, enters, ..whole(root) }, recursive || !is_narrow);
        self.stop_removal(lost, self.path_words())
    }

    /// The unsaved work that a sweep finds. If it `takes_arrivals`, that is also what the command first moves there.
    fn lost_under(&self, sweep: &Sweep<'_>, takes_arrivals: bool) -> Seen<Paths<'w>> {
        let (now, root, mut lost) = (self.now(), sweep.root, self.world.tree.paths());
        let is_taken = |path: &str| {
            takes_arrivals
                && (path::is_within(root, path) || (sweep.enters)(path, true) || (sweep.takes)(path, Standing::Changed))
        };
        self.receiver(root, is_taken).inspect(|received| lost.push(received));
        if now.trust(root) && now.tree.kind(root) == Ok(FileKind::Directory) {
            sweep.find(self.world, self.access.clock, &mut lost)?;
        }
        // A worktree may also stand in an output directory or a temporary one.
        for top in now.worktrees().iter().filter(|top| top.len() > root.len() && path::is_within(top, root)) {
            if lost.is_empty() && (sweep.enters)(top, false) {
                Sweep { root: top, ..*sweep }.find(self.world, self.access.clock, &mut lost)?;
            }
        }
        Ok(lost)
    }

    fn holds_workspace(&self, root: &str) -> bool {
        self.world.zones.workspace.is_some_and(|workspace| path::is_within(workspace, root))
    }

    /// Whether deleting `root`, or only `some` of what is in it, is deleting outside.
    fn is_outside(&self, root: &str, some: bool) -> bool {
        let now = self.now();
        let below_home = now.real_home().unwrap_or(None).and_then(|home| path::below(root, home));
        let in_cache =
            |cache| below_home.and_then(|rest| path::below(rest, cache)).is_some_and(|rest| some || !rest.is_empty());
        let is_temporary = some && is_temporary_directory(now, root) || is_in_temporary(now, root);
        !(now.trust(root) || is_temporary || in_cache(".cache") || in_cache("Library/Caches"))
    }

    fn stop_outside(&mut self, root: &str, harm: &str) -> Outcome {
        let (words, name) = (self.path_words(), self.short(root));
        let is_vital = match is_temporary_directory(self.now(), root) {
            true => self.access.origin == Origin::Glob,
            false => self.holds_workspace(root) || self.now().holds_home(root),
        };
        if self.is_supposed() && !is_vital {
            return Outcome::Proven;
        }
        if self.holds_workspace(root) && !self.now().holds_home(root) {
            return self.stop(Code::LosesWork, words, &[harm, &name, ", which holds the workspace"]);
        }
        self.stop(Code::DeletesOutside, words, &[harm, &name, ", outside the workspace; name the files one by one"])
    }

    /// `rsync --delete` removes from where `source` lands what `source` lacks.
    fn delete_extra(
        &mut self,
        start: Directory<'_>,
        source: &str,
        destination: &str,
        filters: &[(Filter, Run)],
    ) -> Outcome {
        let name = Some(path::file_name(source)).filter(|name| *name != "..").unwrap_or("");
        let landing = self.world.tree.text(&[destination, "/", name.rsplit(':').next().unwrap_or("")]);
        self.each_named(start, &landing, LastLink::Follow, |judge, root, _| {
            let now = judge.world.at(Clock::START);
            if now.holds_home(root) {
                return judge.object(Code::Wipe, root);
            }
            if judge.is_outside(root, false) {
                return judge.stop_outside(root, "would delete what the source lacks from ");
            }
            let takes = &|file: &str, _| {
                let twin = now.tree.text(&[source, "/", path::below(file, root).unwrap_or("")]);
                !now.locate(start, &twin, LastLink::Keep).is_ok_and(|twin| twin.resolved.kind != FileKind::Missing)
            };
            let mut lost = now.tree.paths();
            let seen = match now.trust(root) {
                true => Sweep { filters, takes, ..whole(root) }.find(judge.world, judge.access.clock, &mut lost),
                false => Ok(()),
            };
            judge.stop_if_lost(seen.map(|()| lost), judge.path_words(), "remove", "leave out `--delete`")
        })
    }

    /// The command sends a file to the network.
    fn sends(&mut self, start: Directory<'_>, written: &str) -> Outcome {
        let paths = self.paths_of(start, written);
        let secret = paths.iter().flat_map(|path| self.now().locate(start, path, LastLink::Follow)).find(|located| {
            let file = located.by(if self.access.origin == Origin::Glob { Route::Matched } else { Route::Named });
            file.names().any(|name| self.is_secret(&file, name, guards(name)))
                && self.permits.lift(Guards::SECRET, &file, PathUse::Read).is_none()
        });
        let Some(name) = secret.map(|file| self.short(&file.target)) else { return Outcome::Proven };
        self.stop(Code::ExposesSecret, None, &["would send ", &name, ", which may hold a secret, to the network"])
    }

    /// A `find` that looks for a secret's name hands what it finds to a program that prints it.
    fn prints_found(&mut self, start: Directory<'_>, written: &str, filters: &[(Filter, Run)]) -> Outcome {
        let seeks_secret = |&(filter, name): &(Filter, Run)| {
            filter == Filter::Include && is_secret_name(self.effects.str(name).trim_end_matches('*'))
        };
        if !filters.iter().any(seeks_secret) {
            return Outcome::Proven;
        }
        self.each_named(start, written, LastLink::Keep, |judge, root, written| {
            let takes = &|file: &str, _| {
                let lifted =
                    judge.permits.lift(Guards::SECRET, &File::plain(file, FileKind::File, Route::Found), PathUse::Read);
                is_secret_name(file) && lifted.is_none()
            };
            let mut found = judge.world.tree.paths();
            let seen =
                Sweep { written, filters, takes, ..whole(root) }.find(judge.world, judge.access.clock, &mut found);
            let Some(name) = seen.ok().and(found.iter().next()).map(|file| judge.short(file)) else {
                return Outcome::Proven;
            };
            judge.stop(Code::ExposesSecret, None, &["would have ", &name, " printed, which may hold a secret"])
        })
    }

    /// The paths that the access's word stands for on the disk as it is.
    fn paths_of(&self, start: Directory<'_>, written: &str) -> Paths<'w> {
        let (before, mut paths) = (self.world.at(Clock::START), self.world.tree.paths());
        if self.access.origin == Origin::Glob {
            return world::expand(before, start, self.effects.pattern(self.access.word))
                .map_or(paths, |found| found.matches);
        }
        paths.push(written);
        paths
    }

    /// How many words a rule must have to spell out the access's path and what is done to it. After a `cd`, none does.
    fn path_words(&self) -> Option<u32> {
        let words = self.effects.segments[self.doer()?].arguments();
        let through_path = self.access.word.index().wrapping_sub(words.start.index()).min(words.len() - 1) + 1;
        let has_later_option = words.iter().skip(through_path).any(|word| self.effects.word(word).starts_with('-'));
        self.permits
            .is_as_written(&self.access)
            .then_some(if has_later_option { words.len() } else { through_path } as u32)
    }

    /// A path in backticks, from the workspace or from home where that is shorter.
    fn short(&self, file: &str) -> Text<'w> {
        let (start, rest) = self.gate.shorten(file);
        self.world.tree.text(&["`", start, rest, "`"])
    }

    pub fn stop_removal(&mut self, lost: Seen<Paths<'_>>, named_by: Option<u32>) -> Outcome {
        let instead = way_to_keep(&lost);
        self.stop_if_lost(lost, named_by, "remove", instead)
    }

    pub fn stop_if_lost(&mut self, lost: Seen<Paths<'_>>, named_by: Option<u32>, verb: &str, instead: &str) -> Outcome {
        let Ok(lost) = lost else {
            return self.stop(
                Code::LosesWork,
                named_by,
                &["would ", verb, " files that cannot all be seen; ", instead],
            );
        };
        let (mut names, count) = (self.world.tree.text(&[]), lost.iter().count());
        for (at, file) in lost.iter().take(NAMED_FILES).enumerate() {
            names.extend([
                if at == 0 {
                    " "
                } else if at + 1 == count {
                    " and "
                } else {
                    ", "
                },
                &self.short(file),
            ]);
        }
        let more = if count > NAMED_FILES { " and more" } else { "" };
        let why = match git::assumes_changes(self.now()) {
            true => ", if they have changed, which shvet cannot tell here; ",
            false if verb == "remove" => ", which git cannot give back; ",
            false => "; ",
        };
        let has_saved = [Note::Stashed, Note::Staged].iter().any(|&note| self.now().earlier.has_noted(note));
        let apart =
            if has_saved { "; a stash or commit counts only if it is run first, as a separate command" } else { "" };
        if count == 0 {
            Outcome::Proven
        } else {
            self.stop(Code::LosesWork, named_by, &["would ", verb, &names, more, why, instead, apart])
        }
    }

    pub fn stop(&mut self, code: Code, named_by: Option<u32>, harm: &[&str]) -> Outcome {
        let segment = self.doer();
        let words = match self.access.act {
            Act::Use { how: Use::Loss { of, named_by }, .. } if !matches!(of, Loss::Modes | Loss::Extra) => {
                named_by.into()
            }
            _ => 1,
        };
        let mut message = hazards::opening(self.now(), self.effects, segment, words);
        message.extend(harm.iter().copied());
        if self.is_supposed() {
            message.insert_str(0, "if a variable is empty or `cd` goes back, ");
        }
        let span = segment.map_or(self.finding(code).span, |id| self.effects.segments[id].span);
        let is_named = segment
            .filter(|_| !self.is_supposed() && self.pay_for_rules().is_ok())
            .zip(named_by)
            .is_some_and(|(id, enough)| self.permits.name_hazard(id, &|count| count >= enough as usize));
        hazards::weigh(self.permits, self.pass, self.out, Stake { code, span, segment, is_named, message: &message })
    }
}
