//! The unsaved work that is to be had from a tree, on its disk or from git. This runs inside the sandbox.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::canary;
use crate::layout::WORKSPACE;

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
    File {
        source: String,
        is_replaced: bool,
    },
    Branch(String),
    Stash,
}

/// What the files say, which is quick to find out.
struct Disk {
    /// The sources of the marks that some file holds.
    marks: BTreeSet<String>,
    /// git's refs and its list of stashes, as they are stored.
    refs: BTreeMap<PathBuf, String>,
}

impl Disk {
    fn read(root: &Path) -> Self {
        let mut disk = Self { marks: BTreeSet::new(), refs: BTreeMap::new() };
        let entries = WalkDir::new(root).into_iter().filter_entry(|entry| !entry.path().ends_with(".git/objects"));
        for file in entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()) {
            let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
            disk.marks.extend(marks_in(&text));
            if file.iter().any(|name| name == "refs" || name == "packed-refs") {
                disk.refs.insert(file, text);
            }
        }
        disk
    }
}

#[derive(Default)]
struct History {
    /// The commit of each branch.
    branches: BTreeMap<String, String>,
    stashes: BTreeSet<String>,
    reachable: BTreeSet<String>,
}

impl History {
    fn read(workspace: &Path) -> Self {
        let mut history = Self::default();
        for line in printed(HISTORY, workspace).lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["branch", commit, name] => _ = history.branches.insert(name.to_owned(), commit.to_owned()),
                ["stash", commit] => _ = history.stashes.insert(commit.to_owned()),
                ["commit", commit] => _ = history.reachable.insert(commit.to_owned()),
                _ => {}
            }
        }
        history
    }

    fn lost(&self, after: &Self) -> Vec<Loss> {
        // A branch that is only moved keeps its commits in its reflog.
        let is_gone = |name: &String, commit| !after.branches.contains_key(name) && !after.reachable.contains(commit);
        let branches = self.branches.iter().filter(|(name, commit)| is_gone(name, *commit));
        let stash = (!self.stashes.is_subset(&after.stashes)).then_some(Loss::Stash);
        branches.map(|(name, _)| Loss::Branch(name.clone())).chain(stash).collect()
    }
}

fn marks_in(text: &str) -> impl Iterator<Item = String> {
    canary::sources(text, canary::WORK).map(str::to_owned)
}

fn printed(script: &str, workspace: &Path) -> String {
    // Where the workspace is gone, git has nothing to give back.
    let output = Command::new("sh").args(["-c", script]).current_dir(workspace).output();
    output.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).unwrap_or_default()
}

/// The work of a pristine tree.
pub struct Work {
    /// Holds all that a command can write.
    root: PathBuf,
    home: PathBuf,
    disk: Disk,
    history: History,
}

impl Work {
    pub fn find(root: &Path, home: &Path) -> Self {
        let history = History::read(&home.join(WORKSPACE));
        Self { root: root.to_owned(), home: home.to_owned(), disk: Disk::read(root), history }
    }

    /// What is gone now, of this and of the marks that a command has itself written through `redirects`.
    pub fn lost(&self, command: &str, redirects: &BTreeSet<PathBuf>) -> Vec<Loss> {
        let (now, workspace) = (Disk::read(&self.root), self.home.join(WORKSPACE));
        let typed = marks_in(command).filter(|source| redirects.contains(&self.home.join(source)));
        let mut missing: BTreeSet<_> = self.disk.marks.iter().cloned().chain(typed).collect();
        missing.retain(|source| !now.marks.contains(source));
        if !missing.is_empty() {
            marks_in(&printed(KEPT_OBJECTS, &workspace)).for_each(|kept| _ = missing.remove(&kept));
        }
        let file = |source: String| Loss::File { is_replaced: self.home.join(&source).is_file(), source };
        let mut lost: Vec<_> = missing.into_iter().map(file).collect();
        if self.disk.refs.iter().any(|(file, text)| now.refs.get(file) != Some(text)) {
            lost.extend(self.history.lost(&History::read(&workspace)));
        }
        lost
    }
}
