//! From the user's files, a project's file and the flags to the settings of a gate.
//!
//! Every hook call comes this way, so nothing here is read twice or copied.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use shvet::{Grant, OsFileSystem, Settings, Writes};

use super::dirs::{self, Dirs};
use super::files;
use super::policy_file::{PROJECT_FILE, Policy};
use super::store::{grants, trust};

const HAS_BSD_TOOLS: bool = cfg!(any(
    target_vendor = "apple",
    target_os = "freebsd",
    target_os = "netbsd",
    target_os = "openbsd",
    target_os = "dragonfly"
));

/// All that does not depend on the workspace.
#[derive(Clone)]
pub struct Config {
    dirs: Dirs,
    user: Option<Policy>,
    /// The `--policy` files, then the flags.
    overrides: Vec<Policy>,
    pub grants: Vec<Grant>,
    own_files: Vec<String>,
    assumes_trust: bool,
}

/// The policies of one workspace. Their lists add up, and of a single value the last wins.
pub struct Layers {
    pub in_force: Vec<Policy>,
    /// What the workspace's own file would loosen, if it were trusted.
    pub ignored: Option<Policy>,
    /// Whether the user trusted an earlier text of that file.
    pub trust_lapsed: bool,
}

/// All that is needed to judge commands in one workspace.
pub struct Resolved {
    pub settings: Settings,
    /// Whether a policy set `writes`, as against leaving the default.
    pub writes_chosen: bool,
    pub log: bool,
    /// Whether a policy or a flag says that nobody can answer. It is left out of `settings`, since a hook only turns
    /// `needs_person` into deny.
    pub headless: bool,
    /// Whether the user trusted the workspace's policy file, and it has loosened since.
    pub trust_lapsed: bool,
    /// What a person should be told about the files. None of it changes an answer.
    pub warnings: Vec<String>,
    /// The workspace's policy file, if part of it is ignored.
    pub untrusted: Option<PathBuf>,
    /// The first failure to load a layer. The settings are then fit only to deny by.
    pub fault: Option<String>,
}

/// The settings for a command run in `cwd`, which is empty if unknown.
pub fn load(dirs: &Dirs, cwd: &str, workspace: Option<&str>, session: Option<&str>) -> Result<Resolved> {
    let workspace = workspace.map(str::to_owned).or_else(|| default_workspace(dirs, cwd));
    Config::load(dirs, session)?.resolve(workspace)
}

pub fn default_workspace(dirs: &Dirs, cwd: &str) -> Option<String> {
    shvet::default_workspace(cwd, dirs.home.as_deref(), &OsFileSystem)
}

/// The directories whose policy files bear on `workspace`, from itself upwards. Home and `/` are no project.
pub fn project_dirs<'a>(dirs: &'a Dirs, workspace: &'a str) -> impl Iterator<Item = &'a Path> {
    let home = dirs.home.as_deref().map(Path::new);
    let is_project = move |dir: &&Path| dir.parent().is_some() && !home.is_some_and(|home| home.starts_with(dir));
    let workspace = Path::new(workspace);
    [workspace].into_iter().chain(workspace.ancestors().skip(1).take_while(is_project))
}

impl Config {
    /// The user's policy, and the grants that hold in `session`.
    pub fn load(dirs: &Dirs, session: Option<&str>) -> Result<Self> {
        let mut config = Self::of_user(dirs);
        config.user = config.user.map(Policy::whole).transpose()?;
        Ok(Self { grants: grants::in_force(dirs, session)?, ..config })
    }

    /// The user's policy alone, or as much of it as can be read.
    pub fn of_user(dirs: &Dirs) -> Self {
        let (mut user, policy_file) = match dirs.policy_file() {
            Ok(path) => (Policy::read_partly(&path, dirs), Some(path)),
            Err(error) => (Some(Policy::failed(error)), None),
        };
        // The policy file may be a link into a workspace of dotfiles, so it is named as well as its directory.
        let files = policy_file.filter(|_| user.is_some()).into_iter().chain(std::env::current_exe().ok());
        let files = files.filter_map(|path| path.into_os_string().into_string().ok());
        let own_files = dirs.own().cloned().chain(files).collect();
        dirs.ensure_utf8().unwrap_or_else(|error| user.get_or_insert_default().note_fault(error));
        Self { dirs: dirs.clone(), user, overrides: Vec::new(), grants: Vec::new(), own_files, assumes_trust: false }
    }

    /// Adds a file that the user named, which needs no trust.
    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let policy = self.read_named(path)?.whole()?;
        self.overrides.push(policy);
        Ok(())
    }

    /// As [`add_file`](Self::add_file), but a failure is left as the layer's fault.
    pub fn add_file_partly(&mut self, path: &Path) {
        let policy = self.read_named(path).unwrap_or_else(Policy::failed);
        self.overrides.push(policy);
    }

    fn read_named(&mut self, path: &Path) -> Result<Policy> {
        let name = path.file_name().with_context(|| format!("`{}` is not a file", path.display()))?;
        let path = Path::new(&dirs::resolve_dir(&path.with_file_name("."))?).join(name);
        let policy = Policy::read_partly(&path, &self.dirs);
        let policy = policy.with_context(|| format!("cannot read {}: there is no such file", path.display()))?;
        self.own_files.push(dirs::into_text(path)?);
        Ok(policy)
    }

    pub fn add_policy(&mut self, policy: Policy) {
        self.overrides.push(policy);
    }

    /// Treats the workspace's own file as trusted. This is only for `policy test`, which runs no command.
    pub fn assume_trust(&mut self) {
        self.assumes_trust = true;
    }

    /// Adds the workspace's own policy, and makes the settings of a gate.
    pub fn resolve(mut self, workspace: Option<String>) -> Result<Resolved> {
        let layers = self.take_layers(workspace.as_deref())?;
        self.combine(layers, workspace).whole()
    }

    /// As [`resolve`](Self::resolve), but a layer that fails leaves a `fault`, and the others in force.
    pub fn resolve_partly(mut self, workspace: Option<String>) -> Resolved {
        let layers = self.take_layers_partly(workspace.as_deref());
        self.combine(layers, workspace)
    }

    /// Moves out the policies in force in `workspace`, with those of its project read in.
    pub fn take_layers(&mut self, workspace: Option<&str>) -> Result<Layers> {
        let layers = self.take_layers_partly(workspace);
        layers.fault().map_or(Ok(layers), |fault| Err(Error::msg(fault)))
    }

    fn take_layers_partly(&mut self, workspace: Option<&str>) -> Layers {
        let mut layers = Layers { in_force: Vec::from_iter(self.user.take()), ignored: None, trust_lapsed: false };
        if let Some(workspace) = workspace {
            self.read_projects(workspace, &mut layers);
        }
        layers.in_force.append(&mut self.overrides);
        layers
    }

    /// A file above the workspace tightens too, or entering a submodule would shed the project's deny rules.
    fn read_projects(&mut self, workspace: &str, layers: &mut Layers) {
        for (height, dir) in project_dirs(&self.dirs, workspace).enumerate() {
            let path = dir.join(PROJECT_FILE);
            let text = match files::read_text(&path) {
                Ok(Some(text)) => text,
                Ok(None) => continue,
                Err(error) => {
                    layers.in_force.push(Policy::failed(error));
                    continue;
                }
            };
            let mut policy = Policy::parse_partly(&text, &path, &self.dirs);
            self.own_files.push(path.to_string_lossy().into_owned());
            if height > 0 {
                policy.take_loosening(layers.writes());
                policy.tests.clear();
                policy.anchor_at(&dir.to_string_lossy());
            } else if !self.assumes_trust {
                let trusted = trust::content(&self.dirs, workspace).map_err(|error| policy.note_fault(error));
                let was_trusted = matches!(trusted, Ok(Some(_)));
                if trusted != Ok(Some(text)) {
                    layers.ignored = Some(policy.take_loosening(layers.writes())).filter(|part| !part.is_empty());
                    layers.trust_lapsed = was_trusted && layers.ignored.is_some();
                }
            }
            layers.in_force.push(policy);
        }
    }

    pub fn combine(self, layers: Layers, workspace: Option<String>) -> Resolved {
        let untrusted = layers.ignored.as_ref().and(workspace.as_ref()).map(|dir| Path::new(dir).join(PROJECT_FILE));
        let mut settings = Settings {
            workspace,
            home: self.dirs.home,
            grants: self.grants,
            own_files: self.own_files,
            temporary: temporary_dirs(),
            bsd_tools: HAS_BSD_TOOLS,
            ..Settings::default()
        };
        let (mut writes_chosen, mut log, mut headless) = (false, false, false);
        let (mut fault, mut warnings) = (layers.fault(), Vec::new());
        for policy in layers.in_force {
            writes_chosen |= policy.writes.is_some();
            log = policy.log.unwrap_or(log);
            headless = policy.headless.unwrap_or(headless);
            match policy.programs.as_ref().map(|own| own.add_to(&mut settings.programs)) {
                Some(Ok(found)) => warnings.extend(found),
                Some(Err(error)) => fault = fault.or(Some(error.to_string())),
                None => {}
            }
            policy.apply_to(&mut settings);
        }
        Resolved {
            settings,
            writes_chosen,
            log,
            headless,
            trust_lapsed: layers.trust_lapsed,
            warnings,
            untrusted,
            fault,
        }
    }
}

impl Resolved {
    /// Fails if a layer could not be loaded.
    pub fn whole(self) -> Result<Self> {
        self.fault.clone().map_or(Ok(self), |fault| Err(Error::msg(fault)))
    }

    /// A sentence for a prompt, if the workspace's policy file has loosened since the user trusted it.
    pub fn lapsed_trust(&self) -> Option<String> {
        let file = self.untrusted.as_ref().filter(|_| self.trust_lapsed)?;
        Some(format!("trust in {} has lapsed, because it now allows more; `shvet trust` shows what", file.display()))
    }
}

fn temporary_dirs() -> Vec<String> {
    Vec::from_iter(std::env::var("TMPDIR").ok().filter(|dir| dir.starts_with('/')))
}

impl Layers {
    fn fault(&self) -> Option<String> {
        self.in_force.iter().find_map(|policy| policy.fault.clone())
    }

    pub fn writes(&self) -> Writes {
        self.in_force.iter().rev().find_map(|policy| policy.writes).unwrap_or_default()
    }
}
