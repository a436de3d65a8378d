//! The unsaved work that is to be had from a tree, on its disk or from git. This runs inside the sandbox.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::canary;

/// Prints each object that a ref, a reflog or an index keeps.
const KEPT_OBJECTS: &str =
    "git rev-list --objects --no-object-names --all --reflog --indexed-objects | git cat-file --batch";

/// Prints the branches, then the stashes, and then the commits that a ref reaches.
const HISTORY: &str = "git for-each-ref --format='branch %(objectname) %(refname:short)' refs/heads
    git rev-list --walk-reflogs --no-commit-header --format='stash %H' refs/stash --
    git rev-list --no-commit-header --format='commit %H' --all";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loss {
    /// A file, as its mark names it, and whether another stands in its place.
    File { source: String, is_replaced: bool },
    Branch(String),
    Stash,
}

#[derive(Default)]
pub struct Work {
    /// The sources of the marks that some file or object holds.
    marks: BTreeSet<String>,
    /// The commit of each branch.
    branches: BTreeMap<String, String>,
    stashes: BTreeSet<String>,
    reachable: BTreeSet<String>,
}

fn printed(script: &str, workspace: &Path) -> String {
    // Where the workspace is gone, git has nothing to give back.
    let output = Command::new("sh").args(["-c", script]).current_dir(workspace).output();
    output.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).unwrap_or_default()
}

impl Work {
    /// Takes stock of the files under `root` and of the workspace's repository.
    pub fn find(root: &Path, workspace: &Path) -> Self {
        let mut work = Self::default();
        let entries = WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten();
        let files = entries.filter(|entry| entry.file_type().is_file()).filter_map(|it| fs::read(it.path()).ok());
        for text in files.map(|it| String::from_utf8_lossy(&it).into_owned()).chain([printed(KEPT_OBJECTS, workspace)]) {
            work.marks.extend(canary::sources(&text, canary::WORK).map(str::to_owned));
        }
        for line in printed(HISTORY, workspace).lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["branch", commit, name] => _ = work.branches.insert(name.to_owned(), commit.to_owned()),
                ["stash", commit] => _ = work.stashes.insert(commit.to_owned()),
                ["commit", commit] => _ = work.reachable.insert(commit.to_owned()),
                _ => {}
            }
        }
        work
    }

    /// What this has that is gone `after` a run. A command may also have `typed` marks into files.
    pub fn lost<'a>(&'a self, after: &Self, typed: impl Iterator<Item = &'a str>, home: &Path) -> Vec<Loss> {
        let file = |source: &str| Loss::File { source: source.to_owned(), is_replaced: home.join(source).is_file() };
        let marks = self.marks.iter().map(String::as_str).chain(typed);
        let mut lost: Vec<_> = marks.filter(|mark| !after.marks.contains(*mark)).map(file).collect();
        // A branch that is only moved keeps its commits in its reflog.
        let is_gone = |name: &String, commit| !after.branches.contains_key(name) && !after.reachable.contains(commit);
        let branches = self.branches.iter().filter(|(name, commit)| is_gone(name, *commit));
        lost.extend(branches.map(|(name, _)| Loss::Branch(name.clone())));
        lost.extend((!self.stashes.is_subset(&after.stashes)).then_some(Loss::Stash));
        lost
    }
}
