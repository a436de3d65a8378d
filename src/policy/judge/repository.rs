//! The repository that git would use: whose it is, and whether its configuration holds a credential.

use alloc::{borrow::ToOwned, string::String, vec::Vec};

use super::access::File;
use super::places::Directory;
use super::{Basis, Judge, Route};
use crate::analysis::{Access, Act, Clock, path};
use crate::policy::fs::resolve::LastLink;
use crate::policy::git::config;
use crate::policy::guards::Guards;
use crate::policy::rules::PathUse;
use crate::policy::{Code, FileKind};

/// How deep git's `include` directives are followed.
const MAX_INCLUDES: u32 = 4;

#[derive(Default)]
pub(super) struct GitSpace {
    /// A directory from which git is known to find the workspace's own repository.
    known_own: String,
    /// The contents of a small file, for each level of `include`.
    contents: Vec<Vec<u8>>,
}

impl GitSpace {
    pub fn reset(&mut self) {
        self.known_own.clear();
    }
}

/// What git finds from a directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repository {
    Nothing,
    WorkTree,
    /// A directory that git may take for a bare repository, or one that cannot be seen.
    Doubtful,
}

impl Judge<'_> {
    pub(super) fn repository(&mut self, access: &Access, start: Directory, _: &str) {
        self.with_file(access, start, "", LastLink::Follow, &mut |judge, directory| {
            let enters_submodules = access.act == Act::Repository { submodules: true };
            if matches!(access.act, Act::Repository { .. }) {
                judge.inspect(access, directory);
                if judge.space.git.known_own == directory.target && judge.space.changes.len() == 0 && !enters_submodules
                {
                    return;
                }
            }
            judge.with_buffer(|judge, top| {
                top.push_str(directory.target);
                let found = judge.find_work_tree(top, access.clock);
                let is_own = judge.gate.workspace().is_some_and(|workspace| {
                    path::is_within(workspace, top) && judge.is_in_workspace(directory.target)
                });
                match (access.act, found) {
                    (Act::WorkTree, Repository::WorkTree) if judge.gate.workspace() == Some(top) => {}
                    (Act::WorkTree, _) => judge.report(Code::UnknownWord, access, ""),
                    (Act::GitConfig, found) => judge.guard_configuration(access, top, found),
                    (_, Repository::Nothing) => {}
                    (_, Repository::WorkTree) if is_own => directory.target.clone_into(&mut judge.space.git.known_own),
                    (_, Repository::WorkTree) if judge.is_inert_repository(top, access.clock) => {}
                    _ => return judge.mark_foreign(access, top),
                }
                if enters_submodules && found == Repository::WorkTree {
                    judge.enter_submodules(access, top);
                }
            });
        });
    }

    pub(super) fn mark_foreign(&mut self, access: &Access, repository: &str) {
        let repository = self.out.keep_path(repository);
        self.withhold_catalog(access, Basis::Foreign(repository));
    }

    /// Moves `directory` up to where git's search for a repository ends.
    pub(super) fn find_work_tree(&mut self, directory: &mut String, clock: Clock) -> Repository {
        loop {
            let has_repository = match self.kind_in(directory, ".git/HEAD") {
                // A worktree's `.git` is a file.
                Some(FileKind::Missing) => {
                    self.kind_in(directory, ".git").map(|kind| !matches!(kind, FileKind::Missing | FileKind::Directory))
                }
                head => head.map(|_| true),
            };
            if has_repository == Some(true) && self.gate.workspace() == Some(directory) {
                return Repository::WorkTree;
            }
            let length = directory.len();
            path::push(directory, "HEAD");
            let has_head = self.fs.kind(directory) != Ok(FileKind::Missing)
                || self.space.changes.seen_at(clock, self.effects).touch(directory);
            directory.truncate(length);
            match has_repository {
                // git passes over a `.git` that is damaged, and then tries the directory itself.
                Some(true) if !has_head => return Repository::WorkTree,
                Some(_) if !has_head && length == 1 => return Repository::Nothing,
                Some(_) if !has_head => path::pop(directory),
                _ => return Repository::Doubtful,
            }
        }
    }

    pub(super) fn kind_in(&self, directory: &mut String, name: &str) -> Option<FileKind> {
        let length = directory.len();
        path::push(directory, name);
        let kind = self.fs.kind(directory).ok();
        directory.truncate(length);
        kind
    }

    /// Calls `read` with the text of the regular file at `name` from `directory`. A missing file is empty.
    fn with_text(
        &mut self,
        directory: &str,
        name: &str,
        read: &mut dyn FnMut(&mut Self, &str) -> Option<()>,
    ) -> Option<()> {
        let mut contents = self.space.git.contents.pop().unwrap_or_default();
        contents.clear();
        let loaded = self.with_buffer(|judge, file| {
            file.push_str(directory);
            match judge.resolve_from(file, name, LastLink::Follow, Clock::START)?.kind {
                FileKind::Missing => Some(()),
                FileKind::File => judge.fs.read(file, &mut contents).ok(),
                _ => None,
            }
        });
        let affordable = self.afford(contents.len() >> 6);
        let result = loaded.filter(|()| affordable).and_then(|()| read(self, str::from_utf8(&contents).ok()?));
        self.space.git.contents.push(contents);
        result
    }

    /// Puts in `directory` the git directory of the work tree at `top`.
    pub(super) fn git_directory(&mut self, top: &str, directory: &mut String) -> Option<()> {
        directory.push_str(top);
        if self.resolve_from(directory, ".git", LastLink::Follow, Clock::START)?.kind == FileKind::Directory {
            return Some(());
        }
        self.with_text(top, ".git", &mut |judge, text| {
            top.clone_into(directory);
            judge
                .resolve_from(
                    directory,
                    text.strip_prefix("gitdir: ")?.trim_end_matches(['\r', '\n']),
                    LastLink::Follow,
                    Clock::START,
                )
                .map(drop)
        })
    }

    /// Puts in `common` the directory that holds the configuration and hooks for a git directory.
    fn common_directory(&mut self, git_directory: &str, common: &mut String) -> Option<()> {
        common.push_str(git_directory);
        self.with_text(git_directory, "commondir", &mut |judge, text| {
            judge.resolve_from(common, text.trim_end_matches(['\r', '\n']), LastLink::Follow, Clock::START).map(drop)
        })
    }

    /// Calls `inspect` with the git directory and the common directory of the work tree at `top`.
    fn with_git_directories<T>(
        &mut self,
        top: &str,
        inspect: &mut dyn FnMut(&mut Self, &str, &str) -> Option<T>,
    ) -> Option<T> {
        self.with_buffer(|judge, own| {
            judge.git_directory(top, own)?;
            judge.with_buffer(|judge, common| {
                judge.common_directory(own, common)?;
                inspect(judge, own, common)
            })
        })
    }

    /// Whether the git directory of the work tree at `top` lies inside that of the workspace's repository, as with
    /// `git submodule`. Only git and the user write there.
    pub(super) fn is_kept_by_own_repository(&mut self, top: &str, clock: Clock) -> bool {
        self.with_buffer(|judge, own_top| {
            own_top.push_str(judge.gate.workspace()?);
            (judge.find_work_tree(own_top, clock) == Repository::WorkTree).then_some(())?;
            judge.with_git_directories(own_top, &mut |judge, _, main| {
                judge.with_git_directories(top, &mut |_, own, common| {
                    (path::is_within(own, main) && path::is_within(common, main)).then_some(())
                })
            })
        })
        .is_some()
    }

    /// Whether a repository other than the workspace's names no program to run and no files elsewhere to read.
    pub(super) fn is_inert_repository(&mut self, top: &str, clock: Clock) -> bool {
        let Some(workspace) = self.gate.workspace().filter(|_| self.is_trusted(top)) else { return false };
        let inert = self.with_git_directories(top, &mut |judge, own, common| {
            // Outside a `.git`, the command itself could rewrite them.
            let is_guarded = |directory: &str| path::components(directory).any(|name| name == ".git");
            let changes = judge.space.changes.seen_at(clock, judge.effects);
            if !is_guarded(own)
                || !is_guarded(common)
                || changes.replace_any_above(own)
                || changes.replace_any_above(common)
            {
                return None;
            }
            let relation =
                judge.with_git_directories(workspace, &mut |_, _, main| path::below(common, main).map(str::is_empty));
            if relation == Some(true) && path::is_within(own, common) {
                return Some(());
            }
            (relation.is_some() || judge.is_trusted(common)).then_some(())?;
            for (directory, name) in [(common, "config"), (own, "config.worktree")] {
                judge.with_text(directory, name, &mut |judge, text| {
                    let stays_here = |work_tree: &str| {
                        judge.with_buffer(|judge, at| {
                            at.push_str(own);
                            judge.resolve_from(at, work_tree, LastLink::Follow, Clock::START).is_some() && at == top
                        })
                    };
                    config::is_inert(text, stays_here).then_some(())
                })?;
            }
            judge.has_no_hooks(common).then_some(())
        });
        inert.is_some()
    }

    fn has_no_hooks(&mut self, common: &str) -> bool {
        self.with_buffer(|judge, hooks| {
            hooks.extend([common, "/hooks"]);
            let mut only_samples = true;
            match judge.fs.kind(hooks) {
                Ok(FileKind::Missing) => true,
                Ok(FileKind::Directory) => {
                    judge.fs.list(hooks, &mut |name, _| only_samples &= name.ends_with(".sample")).is_ok()
                        && only_samples
                }
                _ => false,
            }
        })
    }

    fn guard_configuration(&mut self, access: &Access, top: &str, found: Repository) {
        let guard = |judge: &mut Self, directory: &str, name: &str| {
            judge.with_buffer(|judge, file| {
                file.push_str(directory);
                path::push(file, name);
                let entry = File::entry(file, FileKind::File, Route::MaybeFound);
                if judge.holds_credential(file, 0) && !judge.lifts(Guards::SECRET, &entry, PathUse::Read) {
                    judge.report(Code::SecretFile, access, file);
                }
            });
        };
        if let Some(home) = self.gate.home.as_deref() {
            [".gitconfig", ".config/git/config"].into_iter().for_each(|name| guard(self, home, name));
        }
        guard(self, "/", "etc/gitconfig");
        let seen = match found {
            Repository::Nothing => Some(()),
            Repository::Doubtful => {
                guard(self, top, "config");
                Some(())
            }
            Repository::WorkTree => self.with_git_directories(top, &mut |judge, own, common| {
                guard(judge, common, "config");
                guard(judge, own, "config.worktree");
                Some(())
            }),
        };
        if seen.is_none() {
            self.report(Code::UnprovenPath, access, top);
        }
    }

    /// Whether the git configuration at the absolute path `file`, or one that it includes, may hold a credential.
    pub(super) fn holds_credential(&mut self, file: &str, depth: u32) -> bool {
        let clean = self.with_text("", file, &mut |judge, text| {
            let includes_credential = |included: &str| {
                judge.with_buffer(|judge, next| {
                    match (included.strip_prefix("~/"), judge.gate.home.as_deref()) {
                        (Some(rest), Some(home)) => next.extend([home, "/", rest]),
                        _ if included.starts_with('/') => next.push_str(included),
                        _ => next.extend([path::parent(file), "/", included]),
                    }
                    depth == MAX_INCLUDES || judge.holds_credential(next, depth + 1)
                })
            };
            (!config::has_credential(text) && !config::includes(text).any(includes_credential)).then_some(())
        });
        clean.is_none()
    }
}
