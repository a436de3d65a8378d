//! What each level of a git directory may hold, if someone else made it.

use crate::text::wildcard::{Matching, matches_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    GitDir,
    /// Those of submodules or worktrees, and the directories on the way to them.
    GitDirs,
    Hooks,
    Info,
    Objects,
    ObjectsInfo,
    Packs,
    Rebase,
    Sequencer,
    /// Files that are named after a ref or a hash.
    Named,
}

impl Level {
    pub fn has_file(self, name: &str) -> bool {
        let files = match self {
            Self::GitDir => {
                "HEAD config config.worktree description packed-refs index shallow commondir gitdir locked gc.log gc.pid \
                AUTO_MERGE MERGE_MODE MERGE_AUTOSTASH MERGE_RR gitk.cache *_HEAD *MSG BISECT_* sharedindex.*"
            }
            Self::GitDirs | Self::Objects => "",
            Self::Hooks => "*.sample",
            Self::Info => "exclude attributes refs sparse-checkout",
            Self::ObjectsInfo => "packs commit-graph",
            Self::Packs => "pack-* loose-* multi-pack-index multi-pack-index-* tmp_* .tmp-*",
            // Left out: `gpg_sign_opt` runs gpg, and `update-refs` and `refs-to-delete` change any ref.
            Self::Rebase => {
                "head-name onto orig-head interactive git-rebase-todo* done msgnum end message* author-script amend patch \
                stopped-sha *reschedule-failed-exec *_redundant_commits quiet verbose signoff strategy strategy_opts \
                autostash rewritten-* current-fixups allow_rerere_autoupdate"
            }
            Self::Sequencer => "head todo opts abort-safety",
            Self::Named => return true,
        };
        files.split(' ').chain(["*.lock", ".DS_Store"]).any(|glob| matches_name(glob, name, Matching::Exact))
    }

    /// The level of its directory of this name, if it may have one.
    pub fn below(self, name: &str) -> Option<Self> {
        Some(match (self, name) {
            (Self::GitDir, "modules" | "worktrees") => Self::GitDirs,
            (Self::GitDir, "hooks") => Self::Hooks,
            (Self::GitDir, "info") => Self::Info,
            (Self::GitDir, "objects") => Self::Objects,
            (Self::GitDir, "rebase-merge") => Self::Rebase,
            (Self::GitDir, "sequencer") => Self::Sequencer,
            (Self::GitDir, "refs" | "logs" | "branches" | "lfs" | "rr-cache") => Self::Named,
            (Self::Objects, "info") => Self::ObjectsInfo,
            (Self::Objects, "pack") => Self::Packs,
            (Self::Objects, _) if name.len() == 2 => Self::Named,
            (Self::ObjectsInfo, "commit-graphs") => Self::Named,
            (Self::GitDirs | Self::Named, _) => self,
            _ => return None,
        })
    }
}
