//! The directories against which a call is judged.

use std::path::Path;

use super::call::Call;
use crate::cli::config;
use crate::cli::dirs::Dirs;

#[derive(Clone)]
pub struct Location {
    /// Where the command runs. If the host does not say, the project's directory stands in.
    pub cwd: String,
    /// Whether `cwd` is certain. A guess is enough to deny `make deploy`, but not to approve `cat notes.txt`.
    pub is_known: bool,
    /// Where the session began.
    pub project: String,
    pub workspace: Option<String>,
}

impl Location {
    pub fn of(call: &Call, dirs: &Dirs) -> Self {
        let (cwd, project) = (call.working_dir().unwrap_or(""), call.project_dir().unwrap_or(""));
        // Hosts differ on whether `link/..` is the parent of the link or of its target.
        let is_plain = cwd.split('/').all(|name| name != "..") && !is_garbled(cwd);
        let is_known = call.cwd.as_deref() == Some(cwd) && is_plain && Path::new(cwd).is_dir();
        // A session begun at home has no workspace until it enters a directory below.
        let below = || config::default_workspace(dirs, cwd).filter(|dir| Path::new(dir).starts_with(project));
        let workspace = config::default_workspace(dirs, project).or_else(below);
        Self { cwd: cwd.into(), is_known, project: project.into(), workspace }
    }

    /// The location of a session that began in `cwd` and is still there.
    pub fn at(cwd: &str, dirs: &Dirs) -> Self {
        Self { cwd: cwd.into(), is_known: true, project: cwd.into(), workspace: config::default_workspace(dirs, cwd) }
    }

    /// Why the project's policy file cannot be looked for, if it cannot.
    pub fn fault(&self) -> Option<String> {
        let dir =
            [Some(&*self.project), self.workspace.as_deref()].into_iter().flatten().find(|dir| is_garbled(dir))?;
        Some(format!("the name of the project's directory, `{dir}`, is not UTF-8"))
    }
}

/// Hosts put U+FFFD in place of bytes that are not UTF-8, so such a path may stand for some other one.
fn is_garbled(path: &str) -> bool {
    path.contains(char::REPLACEMENT_CHARACTER)
}
