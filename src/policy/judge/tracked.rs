//! What a repository's index holds: the files that are published, and the submodules that git goes into.

use alloc::{borrow::ToOwned, string::String, vec::Vec};

use super::Judge;
use super::repository::Repository;
use crate::analysis::{Access, Clock, path};
use crate::policy::FileKind;
use crate::policy::fs::resolve::LastLink;
use crate::policy::git::index;

/// How deep submodules are followed into each other.
const MAX_SUBMODULE_DEPTH: u32 = 8;

#[derive(Default)]
pub(super) struct IndexSpace {
    /// The work tree whose index is in `contents`.
    loaded: String,
    contents: Vec<u8>,
    name: Vec<u8>,
    /// A work tree whose submodules are known to run nothing.
    cleared: String,
}

impl IndexSpace {
    pub fn reset(&mut self) {
        self.loaded.clear();
        self.cleared.clear();
    }
}

impl Judge<'_> {
    /// Whether git already tracks the file at the clean, absolute `file`.
    pub(super) fn is_tracked(&mut self, file: &str, clock: Clock) -> bool {
        if !file.starts_with('/') || self.space.changes.seen_at(clock, self.effects).touch(file) {
            return false;
        }
        self.with_buffer(|judge, top| {
            top.push_str(path::parent(file));
            if judge.find_work_tree(top, clock) != Repository::WorkTree {
                return false;
            }
            if judge.space.index.loaded != *top {
                if judge.load_index(top, "index").is_none() {
                    judge.space.index.contents.clear();
                }
                top.as_str().clone_into(&mut judge.space.index.loaded);
            }
            let affordable = judge.afford(judge.space.index.contents.len() >> 12);
            let IndexSpace { contents, name, .. } = &mut judge.space.index;
            affordable && path::below(file, top).is_some_and(|relative| index::tracks(contents, relative, name))
        })
    }

    /// Reads a file of the git directory of the work tree at `top`, and says whether it is there.
    fn load_index(&mut self, top: &str, name: &str) -> Option<bool> {
        self.space.index.loaded.clear();
        self.space.index.contents.clear();
        self.afford(1).then_some(())?;
        let is_there = self.with_buffer(|judge, file| {
            judge.git_directory(top, file)?;
            match judge.resolve_from(file, name, LastLink::Follow, Clock::START)?.kind {
                FileKind::Missing => Some(false),
                FileKind::File => judge.fs.read(file, &mut judge.space.index.contents).ok().map(|()| true),
                _ => None,
            }
        });
        is_there.filter(|_| self.afford(self.space.index.contents.len() >> 10))
    }

    /// To see whether a submodule has changed, git runs itself there, under that repository's configuration and hooks.
    pub(super) fn enter_submodules(&mut self, access: &Access, top: &str) {
        let changes = self.space.changes.seen_at(access.clock, self.effects);
        let is_cleared = self.space.index.cleared == top && !changes.replace_anything();
        if !is_cleared && self.submodules_run_nothing(access, top, MAX_SUBMODULE_DEPTH) {
            top.clone_into(&mut self.space.index.cleared);
        }
    }

    fn submodules_run_nothing(&mut self, access: &Access, top: &str, depth_left: u32) -> bool {
        self.with_buffer(|judge, paths| {
            if depth_left == 0 || judge.list_gitlinks(top, paths).is_none() {
                judge.mark_foreign(access, top);
                return false;
            }
            judge.with_buffer(|judge, inner| {
                paths.split_terminator('\0').all(|relative| {
                    top.clone_into(inner);
                    let found = judge.resolve_from(inner, relative, LastLink::Follow, access.clock);
                    match found.and_then(|_| judge.kind_in(inner, ".git")).filter(|_| judge.afford(1)) {
                        Some(FileKind::Missing) => true,
                        Some(_) => judge.embedded_runs_nothing(access, inner, depth_left - 1),
                        None => {
                            judge.mark_foreign(access, top);
                            false
                        }
                    }
                })
            })
        })
    }

    /// `git add` makes a submodule of each repository that it comes to.
    pub(super) fn stage_repository(&mut self, access: &Access, top: &str) {
        if !self.gate.workspace().is_some_and(|workspace| path::is_within(workspace, top)) {
            self.embedded_runs_nothing(access, top, MAX_SUBMODULE_DEPTH);
        }
    }

    fn embedded_runs_nothing(&mut self, access: &Access, top: &str, depth_left: u32) -> bool {
        if self.is_kept_by_own_repository(top, access.clock) || self.is_inert_repository(top, access.clock) {
            return self.submodules_run_nothing(access, top, depth_left);
        }
        self.mark_foreign(access, top);
        false
    }

    fn list_gitlinks(&mut self, top: &str, paths: &mut String) -> Option<()> {
        let mut add = |judge: &mut Self, file: &str, shared: &mut String| {
            if !judge.load_index(top, file)? {
                return Some(());
            }
            let IndexSpace { contents, name, .. } = &mut judge.space.index;
            index::gitlinks(contents, name, paths, shared)
        };
        self.with_buffer(|judge, shared| {
            add(judge, "index", shared)?;
            if shared.is_empty() { Some(()) } else { judge.with_buffer(|judge, unused| add(judge, shared, unused)) }
        })
    }
}
