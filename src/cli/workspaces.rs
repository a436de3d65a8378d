//! A checker for each workspace that a batch visits, made anew when a policy file or a grant changes.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::checker::Checker;
use super::config::{self, Config};
use super::dirs::{self, Dirs};
use super::options::GateOptions;
use super::policy_file::PROJECT_FILE;
use super::warnings;

/// Past either of these the batch starts afresh, so that its memory stays flat.
const MAX_WORKSPACES: usize = 64;
const MAX_DIRECTORIES: usize = 4096;

pub struct Workspaces<'a> {
    options: &'a GateOptions,
    dirs: Dirs,
    /// The directory of a line that names none.
    base: String,
    config: Option<Config>,
    checkers: Vec<(Option<String>, Checker)>,
    /// From a directory as a line names it, to its absolute name and the index of its checker.
    directories: HashMap<String, (String, usize)>,
    /// Each file that the checkers were made from, as it was just before it was read.
    sources: Vec<(PathBuf, Option<Stamp>)>,
}

/// Inode, size and time of last change.
type Stamp = (u64, u64, i64, i64);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|found| (found.ino(), found.size(), found.ctime(), found.ctime_nsec()))
}

impl<'a> Workspaces<'a> {
    /// Fails at once if the options or the policy are bad.
    pub fn new(options: &'a GateOptions) -> Result<Self> {
        let (dirs, base) = (Dirs::from_env(), options.location.cwd()?);
        let mut workspaces =
            Self { options, dirs, base, config: None, checkers: vec![], directories: HashMap::new(), sources: vec![] };
        // Only now, since a caller that never reads standard error would block a long batch that kept writing there.
        warnings::print_slips(workspaces.get(None)?.0.gate.rules());
        Ok(workspaces)
    }

    /// The checker for a line's directory, and that directory's absolute name.
    pub fn get(&mut self, cwd: Option<&str>) -> Result<(&Checker, &str)> {
        ensure!(cwd != Some(""), "`cwd` is empty");
        let name = cwd.unwrap_or_default();
        if !self.directories.contains_key(name) {
            if self.checkers.len() >= MAX_WORKSPACES || self.directories.len() >= MAX_DIRECTORIES {
                self.forget();
            }
            let cwd = dirs::working_dir(&Path::new(&self.base).join(name))?;
            let index = self.checker_of(self.options.location.workspace(&self.dirs, &cwd)?)?;
            self.directories.insert(name.into(), (cwd, index));
        }
        let (cwd, index) = &self.directories[name];
        Ok((&self.checkers[*index].1, cwd))
    }

    /// Takes note of what has changed on disk, such as a revoked grant or a new deny rule.
    pub fn refresh(&mut self) {
        self.directories.clear();
        if self.sources.iter().any(|(path, then)| stamp(path) != *then) {
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.config = None;
        self.checkers.clear();
        self.directories.clear();
        self.sources.clear();
    }

    fn checker_of(&mut self, workspace: Option<String>) -> Result<usize> {
        if let Some(index) = self.checkers.iter().position(|(known, _)| *known == workspace) {
            return Ok(index);
        }
        let stamped = |path: PathBuf| {
            let then = stamp(&path);
            (path, then)
        };
        let config = match &self.config {
            Some(config) => config.clone(),
            None => {
                let own = [self.dirs.policy_file()?, self.dirs.grants_file()?, self.dirs.trust_file()?];
                self.sources = own.into_iter().chain(self.options.policy.policy.clone()).map(stamped).collect();
                self.config.insert(self.options.policy.config(&self.dirs)?).clone()
            }
        };
        let project_dirs = workspace.iter().flat_map(|workspace| config::project_dirs(&self.dirs, workspace));
        let project_files: Vec<_> = project_dirs.map(|dir| stamped(dir.join(PROJECT_FILE))).collect();
        let checker = Checker::new(self.dirs.clone(), config.resolve(workspace.clone())?, self.options)?;
        self.sources.extend(project_files);
        self.checkers.push((workspace, checker));
        Ok(self.checkers.len() - 1)
    }
}
