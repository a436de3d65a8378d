//! Repositories that are foreign: not the workspace's own, and able to make git run a program.

use super::super::{Moment, Obstacle, Paths, Seen};
use super::repository::read_text;
use super::{Found, Repository, WorkTree, config, discover};
use crate::text::path;
use crate::world::fs::FileKind;

/// How deep submodules are followed into each other.
const MAX_SUBMODULE_DEPTH: u32 = 8;

/// How deep a git directory is searched for links. Each part of a ref's name is a level.
const MAX_GIT_DIR_DEPTH: u32 = 12;

/// The foreign repositories that git would use if it ran in `directory`. To see whether a submodule has changed, a
/// command that `enters_submodules` runs git there too.
pub(crate) fn foreign_repositories<'a>(now: Moment<'_, 'a>, directory: &str, enters_submodules: bool) -> Paths<'a> {
    let mut search = Search { now, foreign: now.tree.paths() };
    let is_own = |top: &str| {
        holds_workspace(now, top) && now.zones.in_workspace(directory)
            || now.worktree_of(top).is_some_and(|linked| linked == top)
    };
    match discover(now, directory) {
        Found::Nothing => {}
        Found::WorkTree(top) if holds_workspace(now, &top) && gives_way(now, &top) => search.foreign.push(&top),
        Found::WorkTree(top) if is_own(&top) || search.is_inert(&top) => {
            if enters_submodules {
                search.submodules(&top, MAX_SUBMODULE_DEPTH);
            }
        }
        Found::WorkTree(top) | Found::Doubtful(top) => search.foreign.push(&top),
    }
    search.foreign
}

/// The same for a repository that `git add` comes to, and makes a submodule of.
pub(crate) fn foreign_embedded<'a>(now: Moment<'_, 'a>, top: &str) -> Paths<'a> {
    let mut search = Search { now, foreign: now.tree.paths() };
    if !holds_workspace(now, top) {
        search.embedded(top, MAX_SUBMODULE_DEPTH);
    }
    search.foreign
}

fn holds_workspace(now: Moment<'_, '_>, top: &str) -> bool {
    now.zones.workspace.is_some_and(|workspace| path::is_within(workspace, top))
}

/// Whether git would pass over the damaged repository at `top` for another: `top` itself as a bare one, or one above it.
fn gives_way(now: Moment<'_, '_>, top: &str) -> bool {
    let head = now.tree.child(top, "HEAD");
    !Repository::open(now.tree, top).is_ok_and(|repository| repository.has_its_parts(now.tree))
        && (now.may_exist(&head) || !matches!(discover(now, path::parent(top)), Found::Nothing))
}

struct Search<'m, 'a> {
    now: Moment<'m, 'a>,
    foreign: Paths<'a>,
}

impl<'a> Search<'_, 'a> {
    fn submodules(&mut self, top: &str, depth_left: u32) {
        let searched = self.gitlinks(top).and_then(|gitlinks| {
            gitlinks.iter().try_for_each(|relative| {
                let inner = self.now.locate_in(top, relative)?;
                if self.now.tree.kind_in(&inner.target, ".git")? != FileKind::Missing {
                    self.embedded(&inner.target, depth_left.checked_sub(1).ok_or(Obstacle::Unseen)?);
                }
                Ok(())
            })
        });
        if searched.is_err() {
            self.foreign.push(top);
        }
    }

    fn gitlinks(&self, top: &str) -> Seen<Paths<'a>> {
        let (index, mut paths) = (WorkTree::index(self.now, top)?, self.now.tree.paths());
        index.survey.gitlinks.iter().for_each(|name| paths.push(name));
        if paths.iter().any(str::is_empty) { Err(Obstacle::Unseen) } else { Ok(paths) }
    }

    fn embedded(&mut self, top: &str, depth_left: u32) {
        if self.is_kept_by_own_repository(top) || self.is_inert(top) {
            self.submodules(top, depth_left);
        } else {
            self.foreign.push(top);
        }
    }

    /// Whether its git directory lies inside that of the workspace's repository, as with `git submodule`. Only git and the
    /// user write there.
    fn is_kept_by_own_repository(&self, top: &str) -> bool {
        let (Some(own), Ok(inner)) = (Repository::of_workspace(self.now), Repository::open(self.now.tree, top)) else {
            return false;
        };
        path::is_within(&inner.git_dir, &own.common_dir) && path::is_within(&inner.common_dir, &own.common_dir)
    }

    /// Whether a repository other than the workspace's names no program to run and no files elsewhere to read.
    fn is_inert(&self, top: &str) -> bool {
        let Moment { tree, zones, earlier, .. } = self.now;
        let Some(workspace) = zones.workspace.filter(|_| self.now.trust(top)) else { return false };
        let Ok(repository) = Repository::open(tree, top) else { return false };
        let (git_dir, common_dir) = (repository.git_dir.as_str(), repository.common_dir.as_str());
        // Outside a `.git`, the command itself could rewrite them.
        let is_safe =
            |directory| path::components(directory).any(|name| name == ".git") && !earlier.replace_any_above(directory);
        if !is_safe(git_dir) || !is_safe(common_dir) {
            return false;
        }
        let own = Repository::open(tree, workspace).ok();
        let within_own = own.as_ref().and_then(|own| path::below(common_dir, &own.common_dir));
        // Another worktree of the workspace's repository.
        if within_own == Some("") && path::is_within(git_dir, common_dir) {
            return true;
        }
        // Releases of git differ on a tab in a value.
        let stays_here = |work_tree: &str| {
            !work_tree.contains(char::is_control) && tree.real(git_dir, work_tree).is_ok_and(|(real, _)| *real == top)
        };
        let is_inert = |(directory, name)| {
            let (Ok(text), mut is_inert) = (read_text(tree, directory, name), true) else { return false };
            config::each_setting(&text, &mut tree.text(&[]), &mut |setting| {
                is_inert &= setting.is_inert() || setting.is("core", "worktree") && stays_here(setting.value);
            });
            is_inert
        };
        (within_own.is_some() || self.now.trust(common_dir))
            && repository.config_files().into_iter().all(is_inert)
            && WorkTree::index(self.now, top)
                .is_ok_and(|it| it.survey.sparse_directories.is_empty() && !it.survey.has_offsets)
            && self.has_no_hooks(common_dir)
            && tree.kind_in(common_dir, "objects/info/alternates") == Ok(FileKind::Missing)
            && self.has_no_links(common_dir, MAX_GIT_DIR_DEPTH)
            && (git_dir == common_dir || self.has_no_links(git_dir, MAX_GIT_DIR_DEPTH))
    }

    /// Through a link git would read, and quote in an error, a file that lies elsewhere or that a command can write.
    fn has_no_links(&self, directory: &str, depth_left: u32) -> bool {
        let (tree, mut is_plain) = (self.now.tree, depth_left > 0);
        let mut below = tree.paths();
        let listed = tree.list(directory, |name, kind| match kind {
            FileKind::Directory => below.push(name),
            _ => is_plain &= kind != FileKind::Symlink,
        });
        listed.is_ok()
            && is_plain
            && below.iter().all(|name| self.has_no_links(&tree.child(directory, name), depth_left - 1))
    }

    fn has_no_hooks(&self, common_dir: &str) -> bool {
        let (hooks, mut only_samples) = (self.now.tree.child(common_dir, "hooks"), true);
        match self.now.tree.kind(&hooks) {
            Ok(FileKind::Directory) => {
                self.now.tree.list(&hooks, |name, _| only_samples &= name.ends_with(".sample")).is_ok() && only_samples
            }
            kind => kind == Ok(FileKind::Missing),
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::super::super::testing::{files, with_world};
    use super::*;
    use crate::analysis::Clock;

    #[test]
    fn a_nested_repository_is_foreign_if_it_has_a_hook_or_names_a_program() {
        let mut files = files(&["/app/.git/HEAD"]);
        for nested in ["/app/a", "/app/b", "/app/c"] {
            files.add_file(&[nested, "/.git/HEAD"].concat(), "ref: refs/heads/main\n");
            files.add_dir(&[nested, "/.git/objects"].concat()).add_dir(&[nested, "/.git/refs"].concat());
        }
        files.add_file("/app/a/.git/config", "[core]\n\tbare = false\n").add_file("/app/a/.git/hooks/x.sample", "");
        files.add_file("/app/b/.git/config", "[core] fsmonitor = ./x\n").add_file("/app/c/.git/hooks/post-commit", "");
        with_world(&files, "", |world| {
            for (directory, expected) in [("/app", ""), ("/app/a", ""), ("/app/b", "/app/b"), ("/app/c", "/app/c")] {
                let foreign = foreign_repositories(world.at(Clock::START), directory, true);
                assert_eq!(Vec::from_iter(foreign.iter()).concat(), expected);
            }
        });
    }
}
