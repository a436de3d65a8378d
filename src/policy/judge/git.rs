//! Judging what git does, from what the world knows of its repository.

use super::access::AccessJudge;
use super::findings::Outcome;
use super::trees::{EVERYTHING, Guarded, Purpose};
use super::{Basis, Finding};
use crate::analysis::{Access, Act, Clock, Need, SegmentId};
use crate::policy::Code;
use crate::policy::guards::{Guards, OwnNames, guards, is_published_directory};
use crate::policy::rules::PathUse;
use crate::programs::{Filter, GitUse, Ignore, Preset, Use, Walk};
use crate::text::glob::has_wildcard;
use crate::text::path;
use crate::world::fs::FileKind;
use crate::world::git::{self, Foreign, Listable, Nested, Remotes, Selection, Wanted, WorkTree};
use crate::world::{
    Change, Directory, File, Interest, LastLink, Moment, Note, Obstacle, Paths, Plan, Route, Seen, Step, Visits, Walker,
};

/// What shows a nested repository. Installed packages are too many to search, unless the command stages from there.
struct Repositories {
    are_staged: bool,
}

impl Interest for Repositories {
    fn in_name(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("HEAD") || name.eq_ignore_ascii_case(".git")
    }

    fn in_all_under(&self, _: &str) -> bool {
        false
    }

    fn in_nothing_under(&self, directory: &str, now: Moment<'_, '_>) -> bool {
        let is_near = |root: &str| path::is_within(directory, root) || path::is_within(root, directory);
        let is_staged = || self.are_staged || stages_and_unstages(now) && now.earlier.noted(Note::Staged).any(is_near);
        path::parent(directory).ends_with("/.git") || is_published_directory(path::file_name(directory)) && !is_staged()
    }
}

fn stages_and_unstages(now: Moment<'_, '_>) -> bool {
    now.earlier.has_noted(Note::Unstaged) && now.earlier.has_noted(Note::Staged)
}

/// Whether `chmod` may have opened a directory.
fn may_open(now: Moment<'_, '_>) -> bool {
    now.earlier.all().any(|it| it.1 == Change::File)
}

impl<'w> AccessJudge<'_, 'w> {
    /// git consults the repository around `directory`, and so runs what that names.
    pub fn repository(&mut self, directory: &File<'_>, enters_submodules: bool) -> Outcome {
        if !self.gate.presets.has(Preset::Remote) && git::is_partial_clone(self.now(), directory.target) {
            self.withhold_catalog(Basis::Withheld("may fetch what this partial clone lacks, which `remote` covers"));
        }
        let foreign = git::foreign_repositories(self.now(), directory.target, enters_submodules);
        let earlier = self.now().earlier;
        let may_have_new_submodules = earlier.has_noted(Note::Unstaged) || earlier.switch_anything();
        self.inspect(directory)
            & self.use_each_foreign(&foreign, Some(directory.target))
            & self.stays_in_its_repository(directory)
            // git runs `git status` in a submodule.
            & if foreign.accepted.is_empty() { Outcome::Proven } else { self.untracked_repositories(directory.target, false) }
            & if enters_submodules && may_have_new_submodules {
                self.future_submodules(directory.target, false)
            } else {
                Outcome::Proven
            }
    }

    /// What git first puts in the work tree may make a link or a bare repository of `directory`, or of one above it.
    fn stays_in_its_repository(&mut self, directory: &File<'_>) -> Outcome {
        let (now, target) = (self.now(), directory.target);
        if !now.earlier.switch_anything() {
            return Outcome::Proven;
        }
        // `dev` takes the code of the project's branches on trust already.
        let is_at_risk = now.earlier.switch_any_above(path::parent(target)) && !self.gate.presets.has(Preset::Dev)
            || directory.resolved.through_link && directory.resolved.through_switch;
        let is_on_the_way = |file: &str| path::is_within(target, file.strip_suffix("/HEAD").unwrap_or(file));
        let stays = !(is_at_risk && self.follows_other_commit())
            && WorkTree::around(now, target).filter(|tree| *tree.top != *target).is_none_or(|tree| {
                !(is_at_risk && tree.may_have_other_head())
                    && tree.changed(Wanted::by(&is_on_the_way)).is_ok_and(|put_back| put_back.is_empty())
            });
        if stays { Outcome::Proven } else { self.blocked(Obstacle::Unseen, target) }
    }

    /// Whether another commit's files may have been brought in by now. Those of a stash can be looked at, and do not count.
    fn follows_other_commit(&self) -> bool {
        let (accesses, clock) = (&self.effects.accesses, self.access.clock);
        let when = self.effects.when(clock);
        let count = |wanted| {
            let earlier = accesses.iter().filter(|it| it.clock <= when.last && (it.clock != clock || when.repeats));
            earlier.filter(|it| matches!(it.act, Act::Use { how: Use::Git(how), .. } if how == wanted)).count()
        };
        self.world.tree.budget.spend(2 * accesses.len()).is_err() || count(GitUse::Switches) > count(GitUse::Unstashes)
    }

    /// Once the index takes other entries, any repository in the work tree around `directory` may be a submodule.
    /// A command that `fetches` goes on to the submodules of the commits that it gets, with no change to the index.
    fn future_submodules(&mut self, directory: &str, fetches: bool) -> Outcome {
        let Some(top) = git::discover(self.now(), directory).work_tree() else { return Outcome::Proven };
        if fetches && Remotes::open(self.now(), &top).and_then(|it| it.may_fetch_submodules()) == Ok(false) {
            return Outcome::Proven;
        }
        // The walk looks at the disk, so it finds the same again unless it has to go into installed packages, or `chmod` may
        // have opened a directory.
        let is_usual = !stages_and_unstages(self.now());
        let known = git::nested(self.now())
            .take_if(|it| is_usual && *it.top == *top && !(it.has_passed_shut && may_open(self.now())));
        let nested = match known.map_or_else(|| self.nested_in(&top, None, self.access.clock), Ok) {
            Ok(nested) => nested,
            Err(outcome) => return outcome,
        };
        let outcome = nested.repositories.iter().map(|inner| self.stage_repository(inner)).collect();
        if fetches && !nested.repositories.iter().all(|inner| Remotes::stay_on_course(self.now(), inner)) {
            self.withhold_catalog(Basis::Withheld(
                "may fetch from a nested repository's remote, which no preset covers",
            ));
        }
        if is_usual {
            *git::nested(self.now()) = Some(nested);
        }
        outcome
    }

    /// To make a submodule of a repository, git reads its refs, and quotes them in an error.
    fn staged_repositories(&mut self, start: Directory<'_>, ignore: Ignore) -> Outcome {
        let Some(top) = git::discover(self.now(), start.real).work_tree() else { return Outcome::Proven };
        let (selection, _) = self.selection(start, &top, GitUse::ReadsChanged, "", self.access.segment);
        let mut outcome = Outcome::Proven;
        for base in selection.bases().filter(|base| path::is_within(base, &top)) {
            if self.world.tree.kind(base) == Ok(FileKind::Directory) {
                outcome &= match self.nested_in(&top, Some((base, ignore)), self.access.clock) {
                    Ok(nested) => nested.repositories.iter().map(|inner| self.stage_repository(inner)).collect(),
                    Err(blocked) => blocked,
                };
            }
        }
        outcome
    }

    /// To list untracked files, and perhaps the `ignored` ones, git asks of each directory whether it is a repository.
    fn untracked_repositories(&mut self, directory: &str, ignored: bool) -> Outcome {
        let now = self.now();
        let Some(top) = git::discover(now, directory).work_tree().filter(|_| !self.pass.is_aside()) else {
            return Outcome::Proven;
        };
        let ignored = ignored
            || now.tree.budget.spend(now.earlier.steps()).is_err()
            || now.earlier.all().any(|it| path::file_name(it.0).eq_ignore_ascii_case(".gitignore"));
        // That search covers what another commit's ignore files may show, so this one goes by those on the disk.
        let mut outcome =
            if now.earlier.switch_anything() { self.future_submodules(&top, false) } else { Outcome::Proven };
        let is_workspace = self.world.zones.workspace == Some(&top);
        let holds = |it: Listable| it.ignored >= ignored && !(it.has_passed_shut && may_open(self.now()));
        if is_workspace && git::listable(self.now()).get().is_some_and(holds) {
            return outcome;
        }
        let ignore = if ignored { Ignore::None } else { Ignore::Git };
        let (mut met, mut is_listable, mut has_passed_shut) = (self.world.tree.paths(), true, false);
        // git also lists those of a submodule in an ignored directory.
        let submodules = git::foreign_repositories(self.now(), &top, true).accepted;
        for root in [top.as_str()].into_iter().chain(submodules.iter()) {
            if self.world.tree.budget.spend(met.steps()).is_ok() && met.iter().any(|it| it == root) {
                continue;
            }
            let nested = match self.nested_in(root, Some((root, ignore)), Clock::START) {
                Ok(nested) => nested,
                Err(blocked) => return blocked,
            };
            has_passed_shut |= nested.has_passed_shut;
            for inner in nested.repositories.iter() {
                met.push(inner);
                if git::may_quote_file(&self.world.tree, inner) != Ok(false) {
                    is_listable = false;
                    outcome &= self.stage_repository(inner);
                }
            }
        }
        if is_workspace && is_listable {
            git::listable(self.now()).set(Some(Listable { ignored, has_passed_shut }));
        }
        outcome
    }

    /// git looks at each tracked file by its path, through any link on the way.
    fn tracked_on_disk(&mut self, directory: &str) -> Outcome {
        match WorkTree::around(self.now(), directory).map(|tree| tree.has_linked_directory(Wanted::by(&|_| true))) {
            None | Some(Ok(false)) => Outcome::Proven,
            Some(seen) => self.blocked(seen.err().unwrap_or(Obstacle::Unseen), directory),
        }
    }

    /// Searches the work tree at `top`, or only a directory that is `staged` from it, with the ignore files of that `clock`.
    fn nested_in(&mut self, top: &str, staged: Option<(&str, Ignore)>, clock: Clock) -> Result<Nested<'w>, Outcome> {
        let (root, ignore) = staged.unwrap_or((top, EVERYTHING.ignore));
        let (root, walk) = (File::plain(root, FileKind::Directory, Route::Named), Walk { ignore, ..EVERYTHING });
        let interest = &Repositories { are_staged: staged.is_some() };
        let (host, is_spoilt_by) = (self.gate.host, &|_: &str, _| false);
        let (mut repositories, mut has_passed_shut) = (self.world.tree.paths(), false);
        // Only a walk of all entries names the directories that it may not list.
        for visits in [Visits::Files, Visits::All] {
            let plan = Plan { root, written: ".", walk, visits, filters: &[], host, interest, is_spoilt_by };
            let mut walker = Walker::new(self.world, plan).map_err(|obstacle| self.blocked(obstacle, top))?;
            while let Some(step) = walker.next(self.world.at(clock)) {
                let (now, at) = (self.now(), walker.path());
                // A walk of files does not stop at a directory, so a git directory shows by its `HEAD`.
                let entry = if path::file_name(at).eq_ignore_ascii_case("HEAD") { path::parent(at) } else { at };
                match step {
                    // git goes to a submodule by its path, which takes only the right to search.
                    Step::Blocked(why) if now.is_shut(why, at) && now.tree.kind_in(at, ".git") == Err(why) => {}
                    Step::Blocked(obstacle) => return Err(self.blocked(obstacle, at)),
                    _ if has_passed_shut || path::parent(entry) == top => {}
                    _ if path::file_name(entry).eq_ignore_ascii_case(".git") => repositories.push(path::parent(entry)),
                    _ => {}
                }
            }
            has_passed_shut |= walker.has_passed_shut();
            if !has_passed_shut {
                break;
            }
        }
        Ok(Nested { top: self.world.tree.text(&[top]), repositories, has_passed_shut })
    }

    /// Staging makes a submodule of a repository in place of a tracked file, ignored or not.
    fn changed_to_submodules(
        &mut self,
        start: Directory<'_>,
        otherwise: &str,
        filtered_by: Option<SegmentId>,
    ) -> Outcome {
        let Some(tree) = WorkTree::around(self.now(), start.real) else { return Outcome::Proven };
        let (selection, _) = self.selection(start, &tree.top, GitUse::ReadsChanged, otherwise, filtered_by);
        let is_file =
            |base| self.world.tree.kind(base) == Ok(FileKind::File) && !self.now().earlier.replace_any_above(base);
        // Where each pathspec is a file, no repository is staged, and the rest of the disk need not be compared.
        let has_magic = self.filters_of(filtered_by).iter().any(|filter| self.effects.str(filter.1).starts_with(':'));
        if !has_magic && selection.bases().next().is_some() && selection.bases().all(is_file) {
            return Outcome::Proven;
        }
        let changed = tree.changed(Wanted::by(&|_| true));
        self.each_file(changed, start.real, Self::may_be_submodule)
    }

    /// A submodule of `HEAD` that the index has lost is among the staged changes, which spares a search of the work tree.
    fn submodules_of_head(&mut self, directory: &str) -> Outcome {
        let Some(tree) = WorkTree::around(self.now(), directory) else { return Outcome::Proven };
        let (staged, earlier) = (tree.staged(), self.now().earlier);
        let has_moved = earlier.switch_anything() || earlier.has_noted(Note::Rewound);
        if has_moved || git::assumes_changes(self.now()) || tree.may_have_other_head() {
            return self.future_submodules(directory, false);
        }
        self.each_file(staged, directory, |judge, file| match judge.now().earlier.replace_any_above(file.target) {
            true => judge.future_submodules(directory, false),
            false => judge.may_be_submodule(file),
        })
    }

    fn may_be_submodule(&mut self, file: &File<'_>) -> Outcome {
        if matches!(self.world.tree.kind(file.target), Ok(FileKind::File | FileKind::Missing)) {
            return Outcome::Proven;
        }
        self.with_file(Directory::default(), file.target, LastLink::Follow, |judge, inner| {
            let is_repository =
                inner.is_directory() && judge.world.tree.kind_in(inner.target, ".git") != Ok(FileKind::Missing);
            if is_repository { judge.stage_repository(inner.target) } else { Outcome::Proven }
        })
    }

    /// git starts in `directory`, or else at the top of each.
    fn use_each_foreign(&mut self, foreign: &Foreign<'_>, directory: Option<&str>) -> Outcome {
        let unlisted: Outcome = foreign.unlisted.iter().map(|place| self.blocked(Obstacle::Unseen, place)).collect();
        unlisted & foreign.tops.iter().map(|top| self.use_foreign(top, directory.unwrap_or(top))).collect()
    }

    /// git is told to use the repository at `directory`.
    pub fn git_directory(&mut self, directory: &File<'_>) -> Outcome {
        let is_own = git::Repository::of_workspace(self.now()).is_some_and(|own| *own.git_dir == *directory.target);
        if is_own { Outcome::Proven } else { self.use_foreign(directory.target, directory.target) }
    }

    /// `git add` makes a submodule of each repository that it comes to.
    pub fn stage_repository(&mut self, top: &str) -> Outcome {
        self.use_each_foreign(&git::foreign_embedded(self.now(), top), None)
    }

    /// Only a grant in the foreign repository at `top` lets git, started in `directory`, use it. No rule does, and no grant
    /// for a directory around it, since whoever wrote those had not seen it.
    fn use_foreign(&mut self, top: &str, directory: &str) -> Outcome {
        let is_for_it =
            |held: &str, _: &_| held == top || path::is_within(held, top) && path::is_within(directory, held);
        let (Some(id), Ok(())) = (self.access.segment, self.pay_for_rules()) else {
            return self.object(Code::LargeWalk, top);
        };
        if let Some(grant) = self.permits.grant(Some(id), is_for_it) {
            self.withhold_catalog(Basis::Foreign(grant));
            return Outcome::Proven;
        }
        let (zones, segment) = (self.world.zones, &self.effects.segments[id]);
        let usual = zones.workspace.filter(|_| zones.in_workspace(directory)).unwrap_or(directory);
        self.out.offer_segment(self.effects, id, if path::is_within(usual, top) { usual } else { top });
        let finding = Finding { span: segment.span, ..self.finding(Code::ForeignRepository) };
        self.require(self.effects.can_be_named(segment), Code::UnknownWord, "") & self.out.object(finding, top)
    }

    /// git prints its configuration.
    pub fn configuration(&mut self, directory: &File<'_>) -> Outcome {
        let (files, permits) = (git::files_with_credentials(self.now(), directory.target), self.permits);
        self.each_file(files, directory.target, |judge, file| {
            judge.require(permits.lift(Guards::SECRET, file, PathUse::Read).is_some(), Code::SecretFile, file.target)
        })
    }

    /// The analysis took the top of the work tree around `directory` for the workspace.
    pub fn work_tree(&mut self, directory: &File<'_>) -> Outcome {
        // Where git fails it prints nothing, and `$(…)/x` is `/x`.
        let tree = WorkTree::around(self.now(), directory.target);
        let is_workspace = tree
            .is_some_and(|tree| self.world.zones.workspace == Some(&tree.top) && tree.is_usable_from(directory.target));
        self.require(is_workspace, Code::UnknownWord, "")
    }

    /// `git diff A B` searches its operands where git finds no repository, and otherwise takes them for pathspecs.
    pub fn compared(&mut self, start: Directory<'_>, written: &str) -> Outcome {
        if WorkTree::around(self.now(), start.real).is_some_and(|tree| tree.is_usable_from(start.real)) {
            return Outcome::Proven;
        }
        let act = Act::Use { how: Use::Search(EVERYTHING), filtered_by: None };
        self.also(Access { act, ..self.access }).judge_in(start, written)
    }

    /// git prints what its history has under a name or a pathspec, which need not be on the disk.
    pub fn tracked(&mut self, start: Directory<'_>, written: &str) -> Outcome {
        let name = self.now().spell(start.real, written);
        // `HEAD:a` and `:/a` start from the top of the work tree.
        let top = self.world.zones.workspace.filter(|&workspace| workspace != start.real || written.starts_with(":/"));
        let from_top = top.map(|top| self.now().spell(top, written.trim_start_matches([':', '/'])));
        let aliases = [from_top.as_ref().map_or("", |name| name), ""];
        // `git blame` reads the file on the disk, through any link on the way to it.
        let on_disk = self.now().locate(start, written, LastLink::Keep);
        let is_file = on_disk.as_ref().is_ok_and(|file| file.resolved.kind == FileKind::File);
        let kind = if is_file { FileKind::File } else { FileKind::Missing };
        let file = File { aliases, ..File::plain(&name, kind, Route::Named) };
        let named = self.path_rules(&file, PathUse::Read)
            & self.on_disk_from_top(start)
            & self.guard_contents(&file)
            & match on_disk {
                Ok(file) if file.resolved.through_link => self.read(&file.by(Route::MaybeFound)),
                Ok(_) => Outcome::Proven,
                Err(obstacle) if self.now().is_shut(obstacle, &name) => Outcome::Proven,
                Err(obstacle) => self.blocked(obstacle, &name),
            };
        if named == Outcome::Proven { self.covered_in_history(start, written) } else { named }
    }

    /// `git diff BLOB :/FILE` reads the file on the disk, wherever its path leads from the top of the work tree.
    fn on_disk_from_top(&mut self, start: Directory<'_>) -> Outcome {
        let Some(written) = git::unchecked_path(self.effects.word(self.access.word)) else { return Outcome::Proven };
        let Some(top) = git::discover(self.now(), start.real).work_tree() else { return Outcome::Proven };
        self.with_file(
            Directory { name: &top, real: &top, is_missing: false },
            written,
            LastLink::Keep,
            |judge, file| {
                let is_read = file.resolved.kind == FileKind::File || !path::is_within(file.target, &top);
                if is_read { judge.read(&file.by(Route::MaybeFound)) } else { Outcome::Proven }
            },
        )
    }

    /// History is published, so only a `read` rule can object to a file that a pathspec covers without naming it.
    pub fn covered_in_history(&mut self, start: Directory<'_>, written: &str) -> Outcome {
        let (rules, now) = (self.gate.path_rules(PathUse::Read).1, self.now());
        let directory = Some(start.real).filter(|real| !real.is_empty()).or(now.zones.workspace);
        let Some(tree) = directory.filter(|_| !rules.is_empty()).and_then(|directory| WorkTree::around(now, directory))
        else {
            return Outcome::Proven;
        };
        let mut selection = Selection::new(now);
        selection.add(now, written, start.real, &tree.top);
        // A part of a word, as in `HEAD:docs`, is from the top.
        if written != self.effects.word(self.access.word) {
            selection.add(now, written, &tree.top, &tree.top);
        }
        let mut covered = tree.tracked(Wanted::by(&self.wanted(&selection, PathUse::Read, |_| false)));
        // What a rule names may be in the history alone.
        let is_covered = |base: &&str| path::is_within(base, &tree.top) && selection.selects(base);
        rules.bases().filter(is_covered).for_each(|base| covered.iter_mut().for_each(|files| files.push(base)));
        self.each_file(covered, start.real, |judge, file| judge.path_rules(file, PathUse::Read))
    }

    /// Which of the selected files a rule or `is_guarded` has something to say about. Past the budget, all.
    fn wanted<'s>(
        &'s self,
        selection: &'s Selection<'_>,
        class: PathUse,
        is_guarded: fn(&str) -> bool,
    ) -> impl Fn(&str) -> bool + 's {
        move |file| {
            (is_guarded(file) || self.restriction(class, file).is_some())
                && (self.world.tree.budget.spend(selection.steps() * file.len()).is_err() || selection.selects(file))
        }
    }

    /// Judges files that git comes to in `directory`.
    fn each_file(
        &mut self,
        files: Seen<Paths<'_>>,
        directory: &str,
        judge: impl Fn(&mut Self, &File<'_>) -> Outcome,
    ) -> Outcome {
        match files.and_then(|files| self.world.tree.budget.spend(16 * files.steps()).map(|()| files)) {
            Ok(files) => {
                files.iter().map(|file| judge(self, &File::plain(file, FileKind::File, Route::MaybeFound))).collect()
            }
            Err(obstacle) => self.blocked(obstacle, directory),
        }
    }

    /// git, run in `start`, does `how` to what its pathspecs select, or else `otherwise` does.
    pub fn git(
        &mut self,
        start: Directory<'_>,
        how: GitUse,
        otherwise: &str,
        filtered_by: Option<SegmentId>,
    ) -> Outcome {
        let need = self.effects.segment_of(&self.access).map(|segment| segment.need);
        let is_known_safe = need == Some(Need::Presets(Default::default()));
        let submodules = match how {
            GitUse::Switches if otherwise.is_empty() => return self.stashes(start.real, &|_| true),
            GitUse::ReadsChanged if !is_known_safe => self.changed_to_submodules(start, otherwise, filtered_by),
            // With no pathspec, these only list the files.
            GitUse::ReadsTracked if otherwise.is_empty() => return self.tracked_on_disk(start.real),
            GitUse::Cleans { ignored } if otherwise.is_empty() => {
                return self.untracked_repositories(start.real, ignored);
            }
            // A stash of some untracked files runs `git add` on them.
            GitUse::Cleans { .. } if otherwise != "." => self.staged_repositories(start, Ignore::Git),
            // With no pathspec, it is a forced add.
            GitUse::Unstages if otherwise.is_empty() => self.staged_repositories(start, Ignore::None),
            GitUse::EntersSubmodules { of_head: true } => return self.submodules_of_head(start.real),
            // With no pathspec, it is a fetch.
            GitUse::EntersSubmodules { of_head: false } => {
                return self.future_submodules(start.real, otherwise.is_empty());
            }
            _ => Outcome::Proven,
        };
        submodules & self.selected_files(start, how, otherwise, filtered_by)
    }

    fn selected_files(
        &mut self,
        start: Directory<'_>,
        how: GitUse,
        otherwise: &str,
        filtered_by: Option<SegmentId>,
    ) -> Outcome {
        // Elsewhere git fails, or `repository` has objected.
        let Some(tree) = WorkTree::around(self.now(), start.real) else { return Outcome::Proven };
        let (selection, revisions) = self.selection(start, &tree.top, how, otherwise, filtered_by);
        let has_pathspec = self.filters_of(filtered_by).iter().any(|&(filter, _)| filter != Filter::Revision);
        let is_own = |file: &str| guards(file).has(Guards::OWN);
        let may_be_secret = |file: &str| guards(file).has(Guards::SECRET | Guards::CONVENTIONAL | Guards::GIT_CONFIG);
        let (is_read, is_edited) =
            (self.wanted(&selection, PathUse::Read, may_be_secret), self.wanted(&selection, PathUse::Edit, is_own));
        let secrets = Guarded::new(self.gate, self.now(), EVERYTHING, Purpose::Read);
        let has_rules = |class| !self.gate.path_rules(class).1.is_empty();
        let read = Wanted { test: &is_read, interest: Some(&secrets) };
        let edited = Wanted { test: &is_edited, interest: (!has_rules(PathUse::Edit)).then_some(&OwnNames) };
        let changed = |wanted, class| match tree.index_may_lack_files() {
            true => tree.changed_beyond_index(wanted),
            // Without a rule, a reader minds only tracked files with guarded names, and most repositories have none.
            false if class == PathUse::Read && !has_rules(class) && tree.tracked(wanted)?.is_empty() => {
                Ok(self.world.tree.paths())
            }
            false => tree.changed(wanted),
        };
        let tracked_or_changed = |wanted, class| {
            let mut files = tree.tracked(wanted)?;
            changed(wanted, class)?.iter().for_each(|file| files.push(file));
            Ok(files)
        };
        let without_links = || match tree.has_linked_directory(Wanted::by(&|file| selection.selects(file)))? {
            true => Err(Obstacle::Unseen),
            false => Ok(()),
        };
        let files = match how {
            GitUse::ReadsChanged if revisions >= 2 => return Outcome::Proven,
            GitUse::ReadsChanged if tree.has_unsettled_entries() => {
                without_links().and_then(|()| changed(read, PathUse::Read))
            }
            GitUse::ReadsChanged => changed(read, PathUse::Read),
            GitUse::ReadsTracked if tree.index_may_lack_files() => {
                without_links().and_then(|()| tracked_or_changed(read, PathUse::Read))
            }
            GitUse::ReadsTracked => without_links().and_then(|()| tree.tracked(read)),
            // `git stash && git show stash^3` reads a stash that is not there yet. With no `otherwise`, a hash names it.
            GitUse::ReadsStashes if !otherwise.is_empty() && self.now().earlier.switch_anything() => {
                Err(Obstacle::Unseen)
            }
            GitUse::ReadsStashes => tree.stashed(read),
            GitUse::Reverts if self.now().earlier.has_noted(Note::Rewound) => Err(Obstacle::Unseen),
            // A rule holds for what a pathspec selects, changed or not.
            GitUse::Reverts if !has_pathspec || !has_rules(PathUse::Edit) => changed(edited, PathUse::Edit),
            GitUse::Reverts => tracked_or_changed(edited, PathUse::Edit),
            GitUse::Rewrites | GitUse::Cleans { .. } => tree.tracked(edited),
            GitUse::Switches
            | GitUse::EntersSubmodules { .. }
            | GitUse::Unstashes
            | GitUse::Unstages
            | GitUse::Rewinds => Ok(self.world.tree.paths()),
        };
        drop((is_read, is_edited));
        let top = tree.top;
        match how {
            GitUse::ReadsTracked => self.each_file(files, &top, |judge, file| {
                judge.path_rules(file, PathUse::Read) & judge.guard_contents(file)
            }),
            GitUse::ReadsChanged | GitUse::ReadsStashes => self.each_file(files, &top, |judge, file| {
                judge.path_rules(file, PathUse::Read) & judge.guard_unpublished(file)
            }),
            GitUse::Cleans { ignored } => match files {
                Ok(tracked) => {
                    let walk = Walk { ignore: if ignored { Ignore::None } else { Ignore::Git }, ..EVERYTHING };
                    let (permits, budget) = (self.permits, self.world.tree.budget);
                    // In a linked worktree a rule goes by each file's twin, which `written_by_git` looks at.
                    let has_twins = self.now().twin(&top).is_some() && has_rules(PathUse::Edit);
                    let is_removed = &|file: &str| {
                        (has_twins || is_own(file) || permits.path_restriction(PathUse::Edit, file).is_some())
                            && (budget.spend(tracked.steps() + selection.steps() * file.len()).is_err()
                                || selection.selects(file) && !tracked.iter().any(|kept| kept == file))
                    };
                    self.walk(
                        &File::plain(&top, FileKind::Directory, Route::Named),
                        ".",
                        walk,
                        None,
                        Purpose::Clean(is_removed),
                    )
                }
                Err(obstacle) => self.blocked(obstacle, &top),
            },
            GitUse::EntersSubmodules { .. } => Outcome::Proven,
            GitUse::Unstashes => self.note(Note::Unstashed, ""),
            GitUse::Unstages => self.note(Note::Unstaged, ""),
            GitUse::Rewinds => self.note(Note::Rewound, ""),
            GitUse::Reverts | GitUse::Rewrites | GitUse::Switches => {
                // Only `git` takes on trust what a switch brings into the files that git's configuration includes or runs.
                let is_in_tree = |place: &str| path::is_within(place, &top) && !guards(place).has(Guards::GIT);
                let may_change_them = || {
                    let places = git::own_places(self.now(), None);
                    places.named.iter().any(|place| is_in_tree(place) && !places.is_in_directory(self.now(), place))
                };
                if how == GitUse::Switches
                    && !self.gate.presets.has(Preset::Git)
                    && self.gate.presets.has(Preset::Edit)
                    && may_change_them()
                {
                    self.withhold_catalog(Basis::Withheld(
                        "may change files that git's configuration includes or runs, which only `git` covers",
                    ));
                }
                let budget = self.world.tree.budget;
                let is_selected = &|file: &str| budget.spend(selection.steps()).is_err() || selection.selects(file);
                if how == GitUse::Rewrites
                    && !WorkTree::submodules(self.now(), &top).is_ok_and(|all| !all.iter().any(is_selected))
                {
                    self.withhold_catalog(Basis::Withheld(
                        "removes a submodule with its ignored files, which no preset covers",
                    ));
                }
                let stashed = match how {
                    GitUse::Reverts if !otherwise.is_empty() => self.stashes(&top, is_selected),
                    _ => Outcome::Proven,
                };
                if how == GitUse::Reverts {
                    self.world.note(Note::Stashed, "", &self.access);
                }
                selection.bases().for_each(|base| self.world.note(Note::Pruned, base, &self.access));
                // What git puts back may be a link.
                if how != GitUse::Rewrites {
                    selection.bases().for_each(|base| self.world.change(base, Change::Switched, &self.access));
                }
                stashed & self.each_file(files, &top, Self::written_by_git)
            }
        }
    }

    /// git stashes the selected files of the work tree around `directory`, which the `git` preset takes to lose nothing.
    fn stashes(&mut self, directory: &str, is_selected: &dyn Fn(&str) -> bool) -> Outcome {
        let tree = WorkTree::around(self.now(), directory).filter(|_| self.gate.presets.has(Preset::Git));
        if tree.is_some_and(|tree| tree.has_unstashable(Wanted::by(is_selected)) != Ok(false)) {
            self.withhold_catalog(Basis::Withheld(
                "may overwrite files that a stash does not save, which no preset covers",
            ));
        }
        Outcome::Proven
    }

    /// For an access that only bears on later parts of the command.
    pub fn note(&mut self, note: Note, text: &str) -> Outcome {
        self.world.note(note, text, &self.access);
        Outcome::Proven
    }

    /// What git writes is in its history, so the guards on names let it pass. The user's rules and the gate's files do not.
    pub fn written_by_git(&mut self, file: &File<'_>) -> Outcome {
        self.path_rules(file, PathUse::Edit) & self.guard_own_files(file)
    }

    /// What a use's pathspecs select, and how many revisions it names. A range counts as two.
    pub fn selection(
        &self,
        start: Directory<'_>,
        top: &str,
        how: GitUse,
        otherwise: &str,
        filtered_by: Option<SegmentId>,
    ) -> (Selection<'w>, usize) {
        let now = self.now();
        let (mut selection, mut revisions, mut is_narrowed) = (Selection::new(now), 0, false);
        let filters = if how.takes_pathspecs() { self.filters_of(filtered_by) } else { &[] };
        for (filter, text) in filters.iter().map(|&(filter, text)| (filter, self.effects.str(text))) {
            let may_be_path = || {
                let found = now.locate(start, text, LastLink::Keep).map(|file| file.resolved);
                !found.is_ok_and(|it| it.kind == FileKind::Missing || it.broken)
                    || text.starts_with(':')
                    || has_wildcard(text)
            };
            match filter {
                Filter::Pathspec => is_narrowed |= selection.add(now, text, start.real, top),
                // `:lib` and `:(glob)lib` are also the commit or tree that the index has under that name.
                Filter::Revision | Filter::RevisionOrPathspec
                    if how == GitUse::ReadsChanged && text.starts_with(':') && !is_narrowed =>
                {
                    selection.add(now, ":/", start.real, top);
                }
                // A glob may yield any revision, and the `--` may be an option's value, as in `git grep -e -- ..`.
                Filter::Revision if matches!(how, GitUse::ReadsChanged | GitUse::ReadsTracked) && may_be_path() => {
                    selection.add(now, text, start.real, top);
                }
                // `main^{/fix*}`, `:/fix` and `HEAD:app/[id]` look like pathspecs. git takes `^main` and `main^@` for
                // revisions even if a file has that name.
                Filter::RevisionOrPathspec if may_be_path() => {
                    is_narrowed |= selection.add(now, text, start.real, top)
                        && !text.contains(['{', '^'])
                        && !text.starts_with(":/")
                        && !text.trim_start_matches(':').contains(':')
                        && !is_described(text);
                }
                Filter::Revision | Filter::RevisionOrPathspec => {
                    revisions += commits_named(text);
                    // git also takes a tracked file that is gone from the disk, or is made first.
                    if filter == Filter::RevisionOrPathspec {
                        selection.add(now, text, start.real, top);
                    }
                }
                _ => {}
            }
        }
        // Pathspecs that only exclude select all the rest.
        let only_excludes = selection.has_exclusions()
            || selection.bases().next().is_none() && filters.iter().any(|filter| filter.0 != Filter::Revision);
        if !is_narrowed && (!otherwise.is_empty() || only_excludes || how == GitUse::ReadsStashes) {
            selection.add(now, if otherwise.is_empty() { ":/" } else { otherwise }, start.real, top);
        }
        (selection, if now.earlier.most() == 0 { revisions } else { 0 })
    }
}

/// git takes any word that ends as `git describe` would, in `-g` and a hash, for that commit.
fn is_described(word: &str) -> bool {
    let hash = word.rsplit_once("-g").and_then(|(_, rest)| rest.split(['~', '^']).next());
    hash.is_some_and(|hash| hash.len() >= 4 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// How many commits a revision is sure to name: one for `main~2`, two for `a..b`, and none for `HEAD^@`.
fn commits_named(revision: &str) -> usize {
    let is_plain = !revision.contains([':', '!']) && !["^{", "^@", "^-"].iter().any(|form| revision.contains(form));
    let is_range = revision.contains("..") && !revision.contains('{') && !is_described(revision);
    usize::from(is_plain) * (1 + usize::from(is_range))
}
