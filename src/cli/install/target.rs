//! The file that holds a host's hook.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::program::{self, HookLine};
use super::{json_hooks, plugin, switches, toml_hooks};
use crate::cli::dirs::Dirs;
use crate::cli::hook::Host;
use crate::cli::style::{self, STRONG};

/// One host's settings file, for the user or for a project.
pub struct Target {
    pub host: Host,
    pub path: PathBuf,
    /// `None` is the user's own file.
    pub project: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Toml,
    /// The whole file is shvet's.
    Plugin,
}

impl Target {
    pub fn of_user(host: Host, dirs: &Dirs) -> Result<Self> {
        let dir = host.user_dir(dirs).context("cannot find your settings: set HOME to an absolute UTF-8 path")?;
        Ok(Self { host, path: hook_file(host, &dir), project: None })
    }

    /// `None` for a host that reads no hooks from a project.
    pub fn of_project(host: Host, project: &str) -> Option<Self> {
        let path = hook_file(host, &host.project_dir(project));
        (host != Host::Kimi).then(|| Self { host, path, project: Some(project.into()) })
    }

    pub fn is_host_present(&self, dirs: &Dirs) -> bool {
        // Copilot's directory is `.github`, which most projects have without using Copilot.
        let project = self.project.as_deref().filter(|_| self.host != Host::Copilot);
        let has_own_dir = project.is_some_and(|project| self.host.project_dir(project).is_dir());
        has_own_dir
            || self.host.user_dir(dirs).is_some_and(|dir| dir.is_dir())
            || program::on_path(self.host.name()).is_some()
    }

    /// A repository can bring a symlink to any file of the user's.
    pub fn ensure_inside_project(&self) -> Result<()> {
        let Some(project) = &self.project else { return Ok(()) };
        let real = self.path.ancestors().find_map(|path| path.canonicalize().ok()).unwrap_or_default();
        ensure!(real.starts_with(fs::canonicalize(project)?), "{} leads outside the project", self.path.display());
        Ok(())
    }

    pub fn format(&self) -> Format {
        match self.host {
            Host::Opencode | Host::Pi => Format::Plugin,
            Host::Kimi => Format::Toml,
            _ => Format::Json,
        }
    }

    /// The file's text with one up-to-date hook in it.
    pub fn with_hook(&self, text: Option<&str>, program: &str) -> Result<String> {
        self.naming_file(match self.format() {
            Format::Plugin => plugin::with_program(self.host, text, program),
            Format::Toml => toml_hooks::add(self.host, text.unwrap_or(""), program),
            Format::Json => json_hooks::add(self, text.unwrap_or(""), program),
        })
    }

    /// The file's text without the hook. `None` means that nothing else is in it.
    pub fn without_hook(&self, text: &str) -> Result<Option<String>> {
        self.naming_file(match self.format() {
            Format::Plugin => plugin::ensure_unedited(text).map(|()| None),
            Format::Toml => toml_hooks::remove(self.host, text),
            Format::Json => json_hooks::remove(self, text),
        })
    }

    /// Each of shvet's hooks in the file.
    pub fn installed(&self, text: &str) -> Result<Vec<HookLine>> {
        self.naming_file(match self.format() {
            Format::Plugin => Ok(Vec::from_iter(plugin::program(text).map(|it| HookLine::of_plugin(it, self.host)))),
            Format::Toml => toml_hooks::lines(self.host, text),
            Format::Json => json_hooks::lines(self, text),
        })
    }

    pub fn blank(&self) -> &'static str {
        if self.format() == Format::Json { "{}\n" } else { "" }
    }

    fn naming_file<T>(&self, result: Result<T>) -> Result<T> {
        result.with_context(|| format!("cannot use {}", self.path.display()))
    }

    pub fn heading(&self, out: &mut impl Write, action: &str, dirs: &Dirs) -> Result<()> {
        let path = style::escape(dirs.abbreviate(&self.path));
        Ok(writeln!(out, "{STRONG}{}{STRONG:#}: {action} {path}", self.host.title())?)
    }
}

/// Droid reads the hooks in `settings.json` only while it has no `hooks.json`, so making one would switch them off.
fn hook_file(host: Host, dir: &Path) -> PathBuf {
    let (usual, settings) = (dir.join(host.hook_file()), dir.join("settings.json"));
    let has_hooks = || switches::read(&settings).is_some_and(|settings| settings.get("hooks").is_some());
    if host == Host::Droid && !usual.exists() && has_hooks() { settings } else { usual }
}

/// A file that could not hold the hook is none of shvet's business, however broken.
pub fn may_hold_hook(text: &str) -> bool {
    text.contains("shvet") || text.contains(" hook ")
}
