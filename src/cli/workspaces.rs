//! A checker for each workspace and session that a batch visits, made anew when a policy file or a grant changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::batch::Request;
use super::checker::Checker;
use super::config::{self, Config, MACHINE_FILE};
use super::dirs::{self, Dirs};
use super::files::Stamped;
use super::options::GateOptions;
use super::policy_file::PROJECT_FILE;
use super::warnings;

/// Past either of these the batch starts afresh, so that its memory stays flat.
const MAX_CHECKERS: usize = 64;
const MAX_PLACES: usize = 4096;

pub struct Workspaces<'a> {
    options: &'a GateOptions,
    dirs: Dirs,
    /// The directory of a line that names none.
    base: String,
    /// For each session.
    configs: HashMap<Option<String>, Config>,
    checkers: Vec<Checker>,
    /// From what a line names, to the absolute name of its directory and the index of its checker.
    places: HashMap<Place, (String, usize)>,
    /// Each file that the checkers were made from, as it was just before it was read.
    sources: Vec<Stamped>,
    /// Only the first policy gets its warnings: a caller that never reads standard error would block a long batch that
    /// kept writing there.
    has_warned: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Place {
    cwd: Option<String>,
    workspace: Option<String>,
    session: Option<String>,
}

impl<'a> Workspaces<'a> {
    /// Fails at once if the options or the policy are bad.
    pub fn new(options: &'a GateOptions) -> Result<Self> {
        let (dirs, base) = (Dirs::from_env(), options.location.cwd()?);
        let (configs, checkers, places, sources) = Default::default();
        let mut workspaces = Self { options, dirs, base, configs, checkers, places, sources, has_warned: false };
        workspaces.get(&Request::default())?;
        Ok(workspaces)
    }

    /// The checker for a line, and the absolute name of its directory.
    pub fn get(&mut self, request: &Request) -> Result<(&Checker, &str)> {
        let Request { cwd, workspace, session, .. } = request;
        let place = Place { cwd: cwd.clone(), workspace: workspace.clone(), session: session.clone() };
        if !self.places.contains_key(&place) {
            if self.checkers.len().max(self.configs.len()) >= MAX_CHECKERS || self.places.len() >= MAX_PLACES {
                self.forget();
            }
            let found = self.visit(&place)?;
            self.places.insert(place.clone(), found);
        }
        let (cwd, index) = &self.places[&place];
        Ok((&self.checkers[*index], cwd))
    }

    /// Takes note of what has changed on disk, such as a revoked grant or a new deny rule.
    pub fn refresh(&mut self) {
        self.places.clear();
        if self.sources.iter().any(Stamped::has_changed) {
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.configs.clear();
        self.checkers.clear();
        self.places.clear();
        self.sources.clear();
    }

    fn visit(&mut self, place: &Place) -> Result<(String, usize)> {
        for (key, value) in [("cwd", &place.cwd), ("workspace", &place.workspace), ("session", &place.session)] {
            ensure!(value.as_deref() != Some(""), "`{key}` is empty");
        }
        let base = Path::new(&self.base);
        let cwd = dirs::working_dir(&base.join(place.cwd.as_deref().unwrap_or_default()))?;
        let workspace = match &place.workspace {
            Some(dir) => Some(dirs::resolve_dir(&base.join(dir))?),
            None => self.options.location.workspace(&self.dirs, &cwd)?,
        };
        let session = place.session.as_deref().or(self.options.policy.session());
        let is_same = |known: &Checker| known.settings.workspace == workspace && known.session.as_deref() == session;
        if let Some(index) = self.checkers.iter().position(is_same) {
            return Ok((cwd, index));
        }

        let config = self.config_of(session)?;
        let project_dirs = workspace.iter().flat_map(|workspace| config::project_dirs(&self.dirs, workspace));
        let project_files: Vec<_> = project_dirs.map(|dir| Stamped::now(dir.join(PROJECT_FILE))).collect();
        let mut resolved = config.resolve(workspace.clone())?;
        if !std::mem::replace(&mut self.has_warned, true) {
            warnings::print_all(&resolved);
        }
        let included_files = std::mem::take(&mut resolved.included_files);
        let start = workspace.as_deref().unwrap_or(&cwd);
        self.checkers.push(Checker::new(self.dirs.clone(), resolved, self.options, session, start)?);
        self.sources.extend(project_files.into_iter().chain(included_files));
        Ok((cwd, self.checkers.len() - 1))
    }

    fn config_of(&mut self, session: Option<&str>) -> Result<Config> {
        let key = session.map(str::to_owned);
        if let Some(config) = self.configs.get(&key) {
            return Ok(config.clone());
        }
        let (dirs, named) = (&self.dirs, self.options.policy.policy.iter().cloned());
        let own = [PathBuf::from(MACHINE_FILE), dirs.policy_file()?, dirs.grants_file()?, dirs.trust_file()?];
        let sources: Vec<_> = own.into_iter().chain(named).map(Stamped::now).collect();
        let config = self.options.policy.added_to(Config::load(dirs, session)?)?;
        self.sources.extend(sources);
        self.configs.insert(key, config.clone());
        Ok(config)
    }
}
