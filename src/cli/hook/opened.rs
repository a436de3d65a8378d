//! The part of a repository that the host has opened to the agent. To the gate it is all one workspace.

use std::fs;
use std::path::{Path, PathBuf};

use shvet::Verdict;

use super::location::Location;
use crate::cli::dirs::Dirs;
use crate::cli::{config, files};

pub struct Opened<'a> {
    workspace: Option<&'a str>,
    /// The real name of the directory where the session began, or of the worktree that it has entered.
    root: PathBuf,
    dirs: &'a Dirs,
}

impl<'a> Opened<'a> {
    /// `enters_worktrees` is whether the host moves a session to a linked worktree, and shows that only by its `cwd`.
    pub fn of(location: &'a Location, enters_worktrees: bool, dirs: &'a Dirs) -> Self {
        let workspace = location.workspace.as_deref();
        let has_moved = enters_worktrees && location.cwd != location.project;
        let entered = has_moved.then(|| other_worktree(workspace?, &location.cwd, dirs)).flatten();
        let root = match entered {
            Some(worktree) => worktree.into(),
            None if workspace == Some(&location.project) => PathBuf::from(&location.project),
            None => real(Path::new(&location.project)),
        };
        Self { workspace, root, dirs }
    }

    /// Whether the command stays in what is open, `trusted` directories included. A path outside the repository is
    /// allowed only by the user's own word, so it passes.
    pub fn holds(&self, verdict: &Verdict, cwd: &str, trusted: &[String]) -> bool {
        let Some(workspace) = self.workspace else { return true };
        let is_closed = |path: &Path| {
            !path.starts_with(&self.root)
                && (path.starts_with(workspace)
                    || path.to_str().and_then(|path| other_worktree(workspace, path, self.dirs)).is_some())
                && !trusted.iter().any(|dir| path.starts_with(self.trusted_dir(dir)))
        };
        (Path::new(cwd) == self.root || !is_closed(&real(Path::new(cwd))))
            && !verdict.reads().chain(verdict.writes()).any(|path| is_closed(Path::new(path)))
    }

    fn trusted_dir(&self, dir: &str) -> PathBuf {
        match (dir.strip_prefix('~'), &self.dirs.home) {
            (Some(rest), Some(home)) => real(Path::new(&[home, rest].concat())),
            _ => real(Path::new(dir)),
        }
    }
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The work tree around `path`, if it is another of the workspace's repository.
fn other_worktree(workspace: &str, path: &str, dirs: &Dirs) -> Option<String> {
    let top = config::default_workspace(dirs, path).filter(|top| top != workspace)?;
    (common_dir(&top)? == common_dir(workspace)?).then_some(top)
}

/// The git directory that all the worktrees of a repository share.
fn common_dir(work_tree: &str) -> Option<PathBuf> {
    let text = |path: &Path| files::read_text(path).ok().flatten();
    let mut dir = Path::new(work_tree).join(".git");
    if let Some(link) = text(&dir) {
        dir = Path::new(work_tree).join(link.strip_prefix("gitdir:")?.trim());
    }
    let common = text(&dir.join("commondir")).unwrap_or_default();
    fs::canonicalize(dir.join(common.trim())).ok()
}
