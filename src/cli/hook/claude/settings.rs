//! Finding and reading Claude Code's settings files.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::cli::dirs::Dirs;
use crate::cli::files;
use crate::cli::hook::host::{CLAUDE_LOCAL_FILE, CLAUDE_REMOTE_FILE, Host, dir_from_env};
use crate::cli::hook::location::Location;

const MANAGED_DIR: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Managed,
    User,
    /// Either file of a project, since a repository can bring `settings.local.json` too.
    Project,
}

/// One settings file.
pub struct Source {
    pub scope: Scope,
    /// The file, as shown to people.
    pub name: String,
    /// Where a path rule with one leading `/` starts: `Read(/src/**)` means `ROOT/src/**`.
    pub root: String,
    pub permissions: Permissions,
    /// Whether it says that only managed files may allow.
    pub excludes_others: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Permissions {
    pub allow: Vec<String>,
    pub ask: Vec<String>,
    pub deny: Vec<String>,
    pub additional_directories: Vec<String>,
}

impl Permissions {
    pub fn can_loosen(&self) -> bool {
        !self.allow.is_empty() || !self.additional_directories.is_empty()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    permissions: Permissions,
    allow_managed_permission_rules_only: bool,
}

/// Every settings file that bears on `location`.
pub fn sources(location: &Location, dirs: &Dirs) -> Vec<Result<Source>> {
    let mut sources = Vec::new();
    let mut add = |scope, path: &Path, root: &Path| sources.extend(read(scope, path, root, dirs).transpose());
    for path in managed_claude_files(dirs) {
        add(Scope::Managed, &path, Path::new(&location.project));
    }
    let user_dir = Host::Claude.user_dir(dirs);
    if let Some(dir) = &user_dir {
        add(Scope::User, &dir.join(Host::Claude.hook_file()), dir);
    }
    if !location.project.is_empty() {
        let (dir, root) = (Host::Claude.project_dir(&location.project), Path::new(&location.project));
        if user_dir.as_ref() != Some(&dir) {
            add(Scope::Project, &dir.join(Host::Claude.hook_file()), root);
        }
        add(Scope::Project, &dir.join(CLAUDE_LOCAL_FILE), root);
        // Started in a subdirectory, Claude Code keeps its local file at the top of the work tree.
        if let Some(top) = location.workspace.as_deref().filter(|top| *top != location.project) {
            add(Scope::Project, &Host::Claude.project_dir(top).join(CLAUDE_LOCAL_FILE), root);
        }
    }
    sources
}

/// Where an organisation's settings may be: on the machine, or cached from the server.
pub fn managed_claude_files(dirs: &Dirs) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(Host::Claude.user_dir(dirs).map(|dir| dir.join(CLAUDE_REMOTE_FILE)));
    let managed = Path::new(MANAGED_DIR);
    if fs::metadata(managed).map_or_else(|error| error.kind() != ErrorKind::NotFound, |_| true) {
        let parts = fs::read_dir(managed.join("managed-settings.d")).into_iter().flatten().flatten();
        let parts = parts.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|end| end == "json"));
        paths.extend([managed.join("managed-settings.json")].into_iter().chain(parts));
    }
    paths
}

fn read(scope: Scope, path: &Path, root: &Path, dirs: &Dirs) -> Result<Option<Source>> {
    let Some(text) = files::read_text(path)? else { return Ok(None) };
    let file: Option<File> = jsonc_parser::parse_to_serde_value(&text, &Default::default())
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(file.map(|file| Source {
        scope,
        name: dirs.abbreviate(path),
        root: root.to_string_lossy().into_owned(),
        permissions: file.permissions,
        excludes_others: scope == Scope::Managed && file.allow_managed_permission_rules_only,
    }))
}

/// Whether the user accepted Claude Code's trust dialog for exactly this repository or directory.
pub fn is_trusted(project: &str, dirs: &Dirs) -> bool {
    #[derive(Deserialize)]
    struct State {
        projects: HashMap<String, Project>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Project {
        has_trust_dialog_accepted: Option<bool>,
    }
    let look_up = || {
        let dir = dir_from_env("CLAUDE_CONFIG_DIR").or_else(|| dirs.home.as_ref().map(PathBuf::from))?;
        let state: State = serde_json::from_str(&files::read_text(&dir.join(".claude.json")).ok()??).ok()?;
        state.projects.get(project)?.has_trust_dialog_accepted
    };
    look_up().unwrap_or(false)
}
