//! The conditions of presets that depend on the disk. Where one fails, the command needs a rule or a grant.

use super::access::AccessJudge;
use super::findings::Outcome;
use super::permits::may_restrict_below;
use super::trees::EVERYTHING;
use super::{Basis, Permits};
use crate::analysis::{Act, Need, Origin, SegmentId};
use crate::limits::MAX_DEPTH;
use crate::policy::guards::{Guards, is_above_protected, is_published_directory, worth, write_guards};
use crate::policy::rules::PathUse;
use crate::policy::{Gate, Writes};
use crate::programs::{Filter, GitName, Ignore, Preset, Use, Walk, bare_name, is_source_name};
use crate::text::glob::has_wildcard;
use crate::text::path;
use crate::world::fs::FileKind;
use crate::world::git::{self, Refs, Remotes, WorkTree};
use crate::world::{
    Change, Directory, File, Interest, LastLink, Moment, Note, Plan, Route, Seen, Step, Visits, Walker,
};

pub(super) const MAY_BE_RESTRICTED: Basis =
    Basis::Withheld("may make a file that an `edit` rule or `writes` restricts, which no preset covers");

pub(super) fn is_temporary_directory(now: Moment<'_, '_>, path: &str) -> bool {
    now.temporary_directories().any(|directory| directory == path) && !now.is_under_home(path)
}

/// The length of the temporary directory that `path` lies inside, unless it is under or above home or the workspace.
fn temporary_around(now: Moment<'_, '_>, path: &str) -> Option<usize> {
    // macOS gives each user one such as `/var/folders/ab/cdef/T`.
    let in_folders = path.trim_start_matches("/private").strip_prefix("/var/folders/");
    let users = in_folders.and_then(|rest| {
        let mut names = path::components(rest);
        (names.nth(2)? == "T" && !names.rest().is_empty()).then(|| path.len() - names.rest().len() - 1)
    });
    let around = now.temporary_directories().filter(|directory| path::is_within(path, directory));
    let length = around.map(|directory| directory.len()).chain(users).max().filter(|&length| length < path.len())?;
    // macOS takes a name in any case.
    let holds_workspace = now.zones.workspace.is_some_and(|workspace| path::is_within_any_case(workspace, path));
    let holds_path = |top| path::is_within_any_case(path, top);
    let in_project = || now.zones.workspace.is_some_and(holds_path) || now.worktrees().iter().any(holds_path);
    (!(now.is_under_home(path) || now.holds_home(path) || holds_workspace || in_project())).then_some(length)
}

pub(super) fn is_in_temporary(now: Moment<'_, '_>, path: &str) -> bool {
    temporary_around(now, path).is_some()
}

/// Whether the `scratch` preset takes the file, perhaps `with_contents`, for one of the workspace's.
fn is_scratch(gate: &Gate, now: Moment<'_, '_>, file: &File<'_>, with_contents: bool) -> bool {
    let is_own = |path: &str| now.tree.kind(path) == Ok(FileKind::Missing) || now.tree.is_owned(path);
    gate.presets.has(Preset::Scratch)
        && file.resolved.kind != FileKind::Other
        && temporary_around(now, file.target)
            .is_some_and(|length| path::ancestors(file.target).take_while(|above| above.len() > length).all(is_own))
        && (!with_contents || !file.is_directory() || now.tree.holds_only_own_files(file.target, MAX_DEPTH))
}

fn is_dependency(now: Moment<'_, '_>, path: &str, class: PathUse) -> bool {
    class == PathUse::Read && worth::is_dependency(path, now.real_home().unwrap_or(None))
}

/// A preset that is off, and that would let a file outside the workspace be used so.
pub(super) fn for_place(gate: &Gate, now: Moment<'_, '_>, path: &str, class: PathUse) -> Option<Preset> {
    let is_off = |preset| !gate.presets.has(preset);
    if is_off(Preset::Deps) && is_dependency(now, path, class) {
        return Some(Preset::Deps);
    }
    (is_off(Preset::Scratch) && is_in_temporary(now, path)).then_some(Preset::Scratch)
}

/// Whether a preset that is on lets a file outside the workspace be used so.
pub(super) fn opens(gate: &Gate, now: Moment<'_, '_>, file: &File<'_>, class: PathUse, act: Act) -> bool {
    let is_shallow = matches!(
        act,
        Act::Use { how: Use::Inspect | Use::CreateDirectory | Use::Write | Use::Mention, .. } | Act::Repository { .. }
    );
    is_scratch(gate, now, file, !is_shallow) || gate.presets.has(Preset::Deps) && is_dependency(now, file.target, class)
}

/// With no `-r`, `git rm` still removes all of a submodule, and the files that it ignores.
pub(super) fn removed_file(judge: &mut AccessJudge<'_, '_>, file: &File<'_>) {
    if file.is_directory() && judge.world.tree.kind_in(file.target, ".git") != Ok(FileKind::Missing) {
        judge.withhold_catalog(Basis::Withheld("may remove a whole repository, which no preset covers"));
    }
}

/// `edit` covers the removal of a tree only in an output directory where git tracks nothing, or in a scratch one.
pub(super) fn removed_tree(judge: &mut AccessJudge<'_, '_>, file: &File<'_>) {
    let now = judge.now();
    let tree = WorkTree::around(now, path::parent(file.target));
    // A stray `HEAD` on the way up hides what git tracks.
    let has_no_repository = || matches!(git::discover(now, path::parent(file.target)), git::Found::Nothing);
    let top = tree.as_ref().map_or(now.zones.workspace.unwrap_or("/"), |tree| &tree.top);
    let is_untracked = |directory: &str| {
        let tracked = tree
            .as_ref()
            .map(|tree| tree.tracked(git::Wanted::by(&|tracked| path::is_within_any_case(tracked, directory))));
        tracked.map_or_else(has_no_repository, |files| files.is_ok_and(|files| files.is_empty()))
            && !now.earlier.switch_anything()
    };
    // A workspace in `~/build` is no output, even if home is a repository.
    let is_inside = |above: &&str| {
        above.len() > top.len() && !now.zones.workspace.is_some_and(|workspace| path::is_within(workspace, above))
    };
    let mut above = path::ancestors(file.target).take_while(is_inside);
    let is_output = now.in_project(file.target)
        && !now.worktrees().iter().any(|top| path::is_within(top, file.target))
        && above.any(|it| worth::is_output_directory(path::file_name(it)) && is_untracked(it));
    if !is_output && !is_scratch(judge.gate, now, file, false) {
        judge.withhold_catalog(Basis::Withheld(
            "removes a tree that is not a usual output directory, which no preset covers",
        ));
    }
}

/// `mktemp` picks a name in the directory that it is given, or beside its template, so any `edit` rule on the files there may match.
/// A project's tool picks the names in a directory that it writes.
pub(super) fn picked_names(judge: &mut AccessJudge<'_, '_>) -> Outcome {
    let access = judge.access;
    let (Some(segment), Act::Use { how, .. }) = (judge.effects.segment_of(&access), access.act) else {
        return Outcome::Proven;
    };
    let needs =
        |preset| access.origin != Origin::Redirect && matches!(segment.need, Need::Presets(it) if it.has(preset));
    if needs(Preset::Dev) && !judge.pass.is_aside() && may_stray(judge, how) {
        judge.withhold_catalog(Basis::Withheld("may pick a file that is guarded or outside, which no preset covers"));
    }
    if judge.gate.path_rules(PathUse::Edit).1.is_empty() {
        return Outcome::Proven;
    }
    let judge_in = match how {
        Use::CreateDirectory if needs(Preset::Scratch) => picked_inside,
        Use::Write if needs(Preset::Scratch) => picked_beside,
        _ if !needs(Preset::Dev) => return Outcome::Proven,
        Use::CreateDirectory | Use::RemoveTree => picked_inside,
        Use::Write => picked_if_directory,
        Use::Reformat if matches!(bare_name(judge.effects.word(segment.arguments().start)), "cargo" | "hk") => {
            picked_from_top
        }
        _ => return Outcome::Proven,
    };
    judge.in_each_directory(judge.effects.str(access.path), judge_in)
}

/// Whether a tool that picks the files below a directory or pattern may come to one that is guarded, or not the project's.
fn may_stray(judge: &mut AccessJudge<'_, '_>, how: Use) -> bool {
    let written = judge.effects.str(judge.access.path);
    // In `a.py::case[1]`, the brackets are part of a test's name.
    let is_pattern = |&at: &usize| judge.access.origin != Origin::Glob && !written[..at].contains("::");
    let wildcard = written.find(['*', '?', '[', '{']).filter(is_pattern);
    let any_name = matches!(path::file_name(written), "*" | "**");
    let (directory, class) = match (how, wildcard) {
        (Use::Execute, Some(at)) => (written[..at].rfind('/').map_or(".", |slash| &written[..=slash]), PathUse::Read),
        (Use::Write | Use::CreateDirectory | Use::Reformat, _) => (written, PathUse::Edit),
        _ => return false,
    };
    judge.world.directories(judge.access.place).into_iter().flatten().any(|member| {
        judge.now().locate(judge.world.directory(member), directory, LastLink::Follow).is_ok_and(|root| {
            let root = root.by(Route::Named);
            match how {
                // `go build -o .cargo/ ./config` makes `.cargo/config`.
                Use::Write | Use::CreateDirectory if root.names().any(is_above_protected) => true,
                Use::Write => false,
                _ => has_stray_link(judge, root, class, &Picked { any_name }) != Ok(false),
            }
        })
    })
}

/// The files that a tool picks: the project's sources, or with a pattern whose last name is stars, all its files.
struct Picked {
    any_name: bool,
}

impl Interest for Picked {
    fn in_name(&self, name: &str) -> bool {
        self.any_name || is_source_name(name)
    }

    fn in_all_under(&self, _: &str) -> bool {
        false
    }

    fn in_nothing_under(&self, directory: &str, _: Moment<'_, '_>) -> bool {
        is_published_directory(path::file_name(directory))
    }
}

/// Most formatters follow links. What git ignores is passed over, since builds leave their own links there.
fn has_stray_link(judge: &AccessJudge<'_, '_>, root: File<'_>, class: PathUse, interest: &Picked) -> Seen<bool> {
    if !root.is_directory() {
        return Ok(false);
    }
    let (now, host) = (judge.now(), judge.gate.host);
    let (walk, visits) = (Walk { follow_links: true, ignore: Ignore::Git, ..EVERYTHING }, Visits::Files);
    let plan = Plan { root, written: ".", walk, visits, filters: &[], host, interest, is_spoilt_by: &|_, _| false };
    let mut walker = Walker::new(judge.world, plan)?;
    while let Some(step) = walker.next(now) {
        let name = walker.path();
        let own_guards = match step {
            Step::Blocked(obstacle) => return Err(obstacle),
            Step::Entry(FileKind::Symlink) => write_guards(name),
            Step::Entry(_) if !path::is_within(name, root.target) => Guards::NONE,
            _ => continue,
        };
        let Ok(located) = now.locate_in(path::parent(name), path::file_name(name)) else { continue };
        let file = located.by(Route::Found);
        if file.is_directory() {
            walker.follow(file.target, now)?;
        } else if interest.in_name(path::file_name(name))
            && (!judge.is_open(&file, class)
                || write_guards(file.target).without(own_guards) != Guards::NONE
                || judge.restriction(class, file.target).is_some())
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `go build -o` takes a file or a directory, and a rule on what lies below a path says which it will be.
fn picked_if_directory(judge: &mut AccessJudge<'_, '_>, start: Directory<'_>, written: &str) -> Outcome {
    judge.with_file(start, written, LastLink::Follow, |judge, file| {
        let is_below = |base: &str| path::is_within_any_case(base, file.target);
        let is_directory = file.is_directory() || judge.gate.path_rules(PathUse::Edit).1.bases().any(is_below);
        if is_directory { picked_in(judge, file.names()) } else { Outcome::Proven }
    })
}

/// Wherever they start, cargo and hk rewrite all that belongs to a manifest above.
fn picked_from_top(judge: &mut AccessJudge<'_, '_>, start: Directory<'_>, written: &str) -> Outcome {
    judge.with_file(start, written, LastLink::Follow, |judge, file| {
        let now = judge.now();
        let has_manifest = |above: &&str| {
            ["Cargo.toml", "hk.pkl"].iter().any(|it| now.tree.kind_in(above, it) != Ok(FileKind::Missing))
        };
        let top = path::ancestors(file.target).take_while(|above| now.in_project(above)).filter(has_manifest).last();
        picked_in(judge, top.into_iter())
    })
}

fn picked_inside(judge: &mut AccessJudge<'_, '_>, start: Directory<'_>, directory: &str) -> Outcome {
    judge.with_file(start, directory, LastLink::Follow, |judge, file| picked_in(judge, file.names()))
}

/// In a temporary directory the template stands for the name, as `tmp.X` does where there is none.
fn picked_beside(judge: &mut AccessJudge<'_, '_>, start: Directory<'_>, template: &str) -> Outcome {
    judge.with_file(start, template, LastLink::Keep, |judge, file| {
        if is_in_temporary(judge.now(), file.target) {
            return Outcome::Proven;
        }
        picked_in(judge, file.names().map(path::parent))
    })
}

fn picked_in<'n>(judge: &mut AccessJudge<'_, '_>, mut names: impl Iterator<Item = &'n str>) -> Outcome {
    if names.any(|name| may_restrict_below(judge.gate, judge.now(), PathUse::Edit, name)) {
        judge.withhold_catalog(MAY_BE_RESTRICTED);
    }
    Outcome::Proven
}

/// Whether `writes` or an `edit` rule restricts a name such as `mktemp` picks in a temporary directory.
pub(super) fn restricts_temporary(permits: Permits<'_>, now: Moment<'_, '_>) -> bool {
    let is_restricted =
        |directory| permits.path_restriction(PathUse::Edit, &now.tree.child(directory, "tmp.X")).is_some();
    permits.gate.writes != Writes::Workspace
        || !permits.gate.path_rules(PathUse::Edit).1.is_empty() && now.temporary_directories().any(is_restricted)
}

/// `share` covers only the repositories that are the project's remotes.
pub(super) fn forge_repository(judge: &mut AccessJudge<'_, '_>, start: Directory<'_>, name: &str) -> Outcome {
    let top = git::discover(judge.now(), start.real).work_tree();
    if top
        .is_none_or(|top| Remotes::open(judge.now(), &top).and_then(|remotes| remotes.has_repository(name)) != Ok(true))
    {
        judge.withhold_catalog(Basis::Withheld(
            "acts on a repository that is not one of the remotes, which no preset covers",
        ));
    }
    Outcome::Proven
}

pub(super) fn git_name(
    judge: &mut AccessJudge<'_, '_>,
    start: Directory<'_>,
    text: &str,
    name: GitName,
    remote: &str,
) -> Outcome {
    let now = judge.now();
    let top = git::discover(now, start.real).work_tree();
    let remotes = || top.as_ref().and_then(|top| Remotes::open(now, top).ok());
    let (holds, otherwise) = match name {
        GitName::Head => return judge.note(Note::Head, text),
        GitName::NewTag => return judge.note(Note::NewTag, text),
        GitName::NewBranch => return judge.note(Note::NewBranch, text),
        GitName::Directory => return judge.with_file(start, text, LastLink::Follow, AccessJudge::git_directory),
        GitName::NewWorkTree => return new_worktree(judge, start, text),
        GitName::NoPath => {
            let is_commit = top.as_ref().is_none_or(|top| is_no_path(now, start, top, text) == Ok(true));
            if is_commit && text != "HEAD" {
                judge.world.note(Note::Head, if text.contains('@') { "" } else { text }, &judge.access);
            }
            (is_commit, "may take back the changes to a file, which no preset covers")
        }
        GitName::Remote => (
            remotes().is_some_and(|it| it.has_remote(text) == Ok(true)),
            "names no remote that the repository has, or one whose token git may print, which no preset covers",
        ),
        GitName::OwnBranch => (
            remotes().is_some_and(|it| it.updates_own_branch(remote, text) == Ok(true)),
            "may update the default branch or a tag, which no preset covers",
        ),
    };
    if !holds {
        judge.withhold_catalog(Basis::Withheld(otherwise));
    }
    Outcome::Proven
}

/// The remote that a push names, or nothing.
pub(super) fn remote_of<'e>(judge: &AccessJudge<'e, '_>, segment: Option<SegmentId>) -> &'e str {
    judge
        .filters_of(segment)
        .iter()
        .find(|filter| filter.0 == Filter::Source)
        .map_or("", |filter| judge.effects.str(filter.1))
}

fn is_no_path(now: Moment<'_, '_>, start: Directory<'_>, top: &str, word: &str) -> Seen<bool> {
    let file = now.locate(start, word, LastLink::Keep);
    let is_plain = !has_wildcard(word) && !word.starts_with(':') && !path::steps_back(word);
    let is_absent = file.is_ok_and(|file| file.resolved.kind == FileKind::Missing && !now.earlier.touch(&file.target));
    // git takes a branch before a path.
    Ok(is_plain && is_absent
        || !Refs::open(now.tree, top)?.value(&["refs/heads/", word])?.is_empty() && now.earlier.most() == 0)
}

fn new_worktree(judge: &mut AccessJudge<'_, '_>, start: Directory<'_>, written: &str) -> Outcome {
    judge.with_file(start, written, LastLink::Follow, |judge, file| {
        let (now, name) = (judge.now(), path::file_name(file.target));
        // Beside a project in home lie the user's own programs and settings.
        let is_beside =
            now.zones.workspace.is_some_and(|workspace| path::parent(workspace) == path::parent(file.target))
                && !name.starts_with('.')
                && !["bin", "go", "lib", "node_modules"].iter().any(|own| name.eq_ignore_ascii_case(own));
        if file.resolved.kind != FileKind::Missing || !(is_beside || now.in_project(file.target)) {
            judge.withhold_catalog(Basis::Withheld(
                "makes a worktree that is neither in the workspace nor beside it, which no preset covers",
            ));
            return judge.write_tree(file, Change::Replaced);
        }
        // The commit's files land under it, so `config.toml` would become `.cargo/config.toml`.
        let is_below = |base: &str| path::is_within_any_case(base, file.target);
        if file.names().any(is_above_protected) || judge.gate.path_rules(PathUse::Edit).1.bases().any(is_below) {
            judge.withhold_catalog(Basis::Withheld("may check files out to a guarded place, which no preset covers"));
        }
        judge.out.record(PathUse::Edit, file.target, judge.access.segment);
        let is_open = is_beside && judge.gate.writes == Writes::Workspace;
        let outcome = judge.guard_write(file) & if is_open { Outcome::Proven } else { judge.zone(file, PathUse::Edit) };
        judge.world.change(file.target, Change::Replaced, &judge.access);
        judge.create_parents(file);
        outcome
    })
}
