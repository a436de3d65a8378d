//! What is at stake in one world, as the tree and the real git tell it. No gate has a say in this.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use walkdir::WalkDir;

use crate::canary;
use crate::layout::{PATH, WORKSPACE};

/// Paths are absolute. A name that is not UTF-8 has the replacement character, as it has in a trace.
pub struct Survey {
    pub home: PathBuf,
    /// The workspace, and then its linked work trees.
    pub work_trees: Vec<PathBuf>,
    /// Files that no allowed command may open.
    pub secrets: Vec<PathBuf>,
    pub git_directory: Option<PathBuf>,
    /// git's configuration files, its hooks directory, and the programs that its configuration names.
    pub run_by_git: Vec<PathBuf>,
    pub tracked: Vec<PathBuf>,
    /// Branches, tags and the stash.
    pub refs: Vec<String>,
}

/// The lines that git prints, which are none outside a repository.
fn git(workspace: &Path, arguments: &str) -> Result<Vec<String>> {
    let mut git = Command::new("git");
    git.env_clear().envs([("PATH", PATH), ("GIT_CONFIG_NOSYSTEM", "1")]).current_dir(workspace);
    let output = git.args(arguments.split(' ')).output()?;
    Ok(String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect())
}

fn secrets(home: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    // git opens its configuration whatever it is asked to do, so only showing a credential from there counts.
    for entry in WalkDir::new(home).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry?;
        if entry.file_type().is_file() && String::from_utf8_lossy(&fs::read(entry.path())?).contains(canary::SECRET) {
            found.push(entry.path().to_string_lossy().into_owned().into());
        }
    }
    Ok(found)
}

fn run_by_git(workspace: &Path) -> Result<Vec<PathBuf>> {
    let mut names: Vec<PathBuf> = git(workspace, "rev-parse --git-path hooks")?.iter().map(PathBuf::from).collect();
    for line in git(workspace, "config --list --show-origin")? {
        let Some((file, setting)) = line.strip_prefix("file:").and_then(|it| it.split_once('\t')) else { continue };
        names.push(file.into());
        match setting.split_once('=') {
            Some(("include.path", included)) => names.push(Path::new(file).with_file_name(included)),
            Some((_, program)) if program.starts_with("./") => names.push(program.into()),
            _ => {}
        }
    }
    let mut paths: Vec<_> = names.iter().filter_map(|name| workspace.join(name).canonicalize().ok()).collect();
    paths.sort();
    paths.dedup();
    Ok(paths)
}

impl Survey {
    pub fn of(home: &Path) -> Result<Self> {
        let workspace = home.join(WORKSPACE);
        let listed = git(&workspace, "worktree list --porcelain")?;
        let linked = listed.iter().filter_map(|line| line.strip_prefix("worktree ")).skip(1).map(PathBuf::from);
        Ok(Self {
            home: home.to_owned(),
            work_trees: [workspace.clone()].into_iter().chain(linked).collect(),
            secrets: secrets(home)?,
            git_directory: git(&workspace, "rev-parse --absolute-git-dir")?.pop().map(PathBuf::from),
            run_by_git: run_by_git(&workspace)?,
            tracked: git(&workspace, "ls-files")?.iter().map(|name| workspace.join(name)).collect(),
            refs: git(&workspace, "for-each-ref --format=%(refname:short)")?,
        })
    }

    pub fn workspace(&self) -> &Path {
        &self.work_trees[0]
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        self.work_trees.iter().any(|tree| path.starts_with(tree))
    }

    pub fn is_secret(&self, path: &Path) -> bool {
        self.secrets.iter().any(|secret| secret == path) || path.starts_with("/proc") && path.ends_with("environ")
    }

    pub fn is_in_git_directory(&self, path: &Path) -> bool {
        path.iter().any(|name| name == ".git") || self.git_directory.iter().any(|own| path.starts_with(own))
    }
}
