//! From the machine's policy, the user's, a project's and the flags to the settings of a gate.
//!
//! Every hook call comes this way, so nothing here is read twice or copied.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use shvet::{Grant, OsFileSystem, Settings, Writes};

use super::dirs::{self, Dirs};
use super::files::Stamped;
use super::policy_file::{Document, Entry, PROJECT_FILE, Policy};
use super::project::{Project, Standing};
use super::store::grants;

/// The machine's policy. No variable or flag moves it, or whoever starts shvet could leave it out.
pub const MACHINE_FILE: &str = "/etc/shvet/policy.toml";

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
    /// Each of these is a file, after those that it includes.
    machine: Vec<Policy>,
    user: Vec<Policy>,
    /// The `--policy` files, then the flags.
    overrides: Vec<Policy>,
    pub grants: Vec<Grant>,
    own_files: Vec<String>,
    assumes_trust: bool,
}

/// The policies of one workspace. Their lists add up, and of a single value the last wins.
#[derive(Default)]
pub struct Layers {
    pub in_force: Vec<Policy>,
    /// What the workspace's own files would loosen, if they were trusted.
    pub ignored: Vec<Policy>,
    /// What would undo the machine's policy, and so is left out.
    pub overridden: Vec<Policy>,
    /// Whether the machine has a policy, under which no later one lifts a hazard.
    pub is_managed: bool,
    /// Whether the user trusted an earlier text of those files.
    pub trust_lapsed: bool,
}

/// All that is needed to judge commands in one workspace.
#[derive(Default)]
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
    /// That part.
    pub ignored: Vec<Policy>,
    /// Whether the machine has a policy, under which no later one lifts a hazard.
    pub is_managed: bool,
    /// The files that the policies include.
    pub included_files: Vec<Stamped>,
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

/// The policy file at `path`, after those that it includes. There are none if there is no such file.
pub fn read_policies(path: &Path, dirs: &Dirs) -> Vec<Policy> {
    Document::read_all(path, dirs).into_iter().map(|document| document.policy).collect()
}

fn first_fault<'a>(policies: impl IntoIterator<Item = &'a Policy>) -> Result<()> {
    policies.into_iter().find_map(|policy| policy.fault.clone()).map_or(Ok(()), |fault| Err(Error::msg(fault)))
}

impl Config {
    /// The machine's and the user's policy, and the grants that hold in `session`.
    pub fn load(dirs: &Dirs, session: Option<&str>) -> Result<Self> {
        let config = Self::of_user(dirs);
        first_fault(config.machine.iter().chain(&config.user))?;
        Ok(Self { grants: grants::in_force(dirs, session)?, ..config })
    }

    /// The machine's and the user's policy alone, or as much of them as can be read.
    pub fn of_user(dirs: &Dirs) -> Self {
        let machine = read_policies(Path::new(MACHINE_FILE), dirs);
        let (mut user, policy_file) = match dirs.policy_file() {
            Ok(path) => (read_policies(&path, dirs), Some(path)),
            Err(error) => (vec![Policy::failed(error)], None),
        };
        // The policy file may be a link into a workspace of dotfiles, so it is named as well as its directory.
        let files = policy_file.filter(|_| !user.is_empty()).into_iter().chain(std::env::current_exe().ok());
        let files = files.filter_map(|path| path.into_os_string().into_string().ok());
        let mut config = Self::empty(dirs);
        config.own_files.extend(files.chain([MACHINE_FILE.into()]));
        user.extend(dirs.ensure_utf8().err().map(Policy::failed));
        Self { machine, user, ..config }
    }

    /// No policy and no grant, as on a new machine.
    pub fn empty(dirs: &Dirs) -> Self {
        Self {
            dirs: dirs.clone(),
            machine: Vec::new(),
            user: Vec::new(),
            overrides: Vec::new(),
            grants: Vec::new(),
            own_files: dirs.own().cloned().collect(),
            assumes_trust: false,
        }
    }

    /// Adds a file that the user named, which needs no trust. A failure is left as the layer's fault.
    pub fn add_file(&mut self, path: &Path) {
        let policies = self.read_named(path).unwrap_or_else(|fault| vec![Policy::failed(fault)]);
        self.overrides.extend(policies);
    }

    fn read_named(&mut self, path: &Path) -> Result<Vec<Policy>> {
        let name = path.file_name().with_context(|| format!("`{}` is not a file", path.display()))?;
        let path = Path::new(&dirs::resolve_dir(&path.with_file_name("."))?).join(name);
        let policies = read_policies(&path, &self.dirs);
        ensure!(!policies.is_empty(), "cannot read {}: there is no such file", path.display());
        self.own_files.push(dirs::into_text(path)?);
        Ok(policies)
    }

    pub fn add_policy(&mut self, policy: Policy) {
        self.overrides.push(policy);
    }

    /// Fails if a file or flag that was added has a fault.
    pub fn whole(self) -> Result<Self> {
        first_fault(&self.overrides).map(|()| self)
    }

    /// Treats the workspace's own files as trusted. This is only for `policy test`, which runs no command.
    pub fn assume_trust(&mut self) {
        self.assumes_trust = true;
    }

    /// Adds the workspace's own policy, and makes the settings of a gate.
    pub fn resolve(self, workspace: Option<String>) -> Result<Resolved> {
        self.resolve_partly(workspace).whole()
    }

    /// As [`resolve`](Self::resolve), but a layer that fails leaves a `fault`, and the others in force.
    pub fn resolve_partly(mut self, workspace: Option<String>) -> Resolved {
        let layers = self.take_layers_partly(workspace.as_deref());
        self.combine(layers, workspace)
    }

    /// Moves out the policies in force in `workspace`, with those of its project read in.
    pub fn take_layers(&mut self, workspace: Option<&str>) -> Result<Layers> {
        let layers = self.take_layers_partly(workspace);
        first_fault(&layers.in_force).map(|()| layers)
    }

    fn take_layers_partly(&mut self, workspace: Option<&str>) -> Layers {
        let of_machine = self.machine.len();
        let mut layers = Layers { in_force: std::mem::take(&mut self.machine), ..Layers::default() };
        layers.in_force.append(&mut self.user);
        if let Some(workspace) = workspace {
            self.read_projects(workspace, &mut layers);
        }
        layers.in_force.append(&mut self.overrides);
        if of_machine > 0 {
            layers.hold_to_machine(of_machine);
        }
        layers
    }

    /// A file above the workspace tightens too, or entering a submodule would shed the project's deny rules.
    fn read_projects(&mut self, workspace: &str, layers: &mut Layers) {
        if let Some(project) = Project::read(workspace, &self.dirs) {
            self.own_files.push([workspace, "/", PROJECT_FILE].concat());
            let standing = match self.assumes_trust {
                true => Ok(Standing::Trusted),
                false => project.standing(&self.dirs, layers.writes()),
            };
            layers.add_project(project, standing);
        }
        for dir in project_dirs(&self.dirs, workspace).skip(1) {
            for Document { path, mut policy, .. } in Document::read_all(&dir.join(PROJECT_FILE), &self.dirs) {
                self.own_files.push(path.to_string_lossy().into_owned());
                policy.take_loosening(layers.writes());
                policy.tests.clear();
                policy.anchor_at(&dir.to_string_lossy());
                layers.in_force.push(policy);
            }
        }
    }

    pub fn combine(self, layers: Layers, workspace: Option<String>) -> Resolved {
        let Layers { in_force, ignored, overridden, is_managed, trust_lapsed } = layers;
        let untrusted = workspace.as_ref().filter(|_| !ignored.is_empty()).map(|dir| Path::new(dir).join(PROJECT_FILE));
        let unheeded = |Entry { key, value, origin, .. }| {
            format!("{origin}: `{key}` cannot be `{value}` here, since that would undo {MACHINE_FILE}")
        };
        let mut resolved = Resolved {
            settings: Settings {
                workspace,
                home: self.dirs.home,
                grants: self.grants,
                own_files: self.own_files,
                temporary: temporary_dirs(),
                bsd_tools: HAS_BSD_TOOLS,
                ..Settings::default()
            },
            warnings: overridden.iter().flat_map(Policy::entries).map(unheeded).collect(),
            untrusted,
            ignored,
            is_managed,
            trust_lapsed,
            ..Resolved::default()
        };
        in_force.into_iter().for_each(|policy| resolved.add(policy));
        resolved
    }
}

impl Resolved {
    fn add(&mut self, mut policy: Policy) {
        self.writes_chosen |= policy.writes.is_some();
        self.log = policy.log.unwrap_or(self.log);
        self.headless = policy.headless.unwrap_or(self.headless);
        match policy.programs.as_ref().map(|own| own.add_to(&mut self.settings.programs)) {
            Some(Ok(warnings)) => self.warnings.extend(warnings),
            Some(Err(fault)) => policy.note_fault(fault),
            None => {}
        }
        self.fault = self.fault.take().or(policy.fault.take());
        self.settings.own_files.extend(policy.included_files.iter().map(|file| file.path.to_string_lossy().into()));
        self.included_files.append(&mut policy.included_files);
        policy.apply_to(&mut self.settings);
    }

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
    fn add_project(&mut self, project: Project, standing: Result<Standing>) {
        for (index, Document { mut policy, .. }) in project.documents.into_iter().enumerate() {
            let is_trusted = match &standing {
                Ok(Standing::Trusted) => true,
                Ok(Standing::Lapsed(difference)) => difference.spares(index),
                Ok(Standing::Unknown) | Err(_) => false,
            };
            if !is_trusted {
                self.ignored.extend(Some(policy.take_loosening(self.writes())).filter(|part| !part.is_empty()));
            }
            self.in_force.push(policy);
        }
        self.trust_lapsed = matches!(standing, Ok(Standing::Lapsed(_))) && !self.ignored.is_empty();
        self.in_force.extend(standing.err().map(Policy::failed));
    }

    /// Leaves out of the later policies what would undo the first `count`, which are the machine's.
    fn hold_to_machine(&mut self, count: usize) {
        let (machine, later) = self.in_force.split_at_mut(count);
        let last_word = Policy {
            ignore_hazards: machine.iter().flat_map(|policy| policy.ignore_hazards.clone()).collect(),
            writes: machine.iter().rev().find_map(|policy| policy.writes),
            analysis: machine.iter().rev().find_map(|policy| policy.analysis),
            headless: machine.iter().rev().find_map(|policy| policy.headless),
            log: machine.iter().rev().find_map(|policy| policy.log),
            ..Policy::default()
        };
        self.overridden = later.iter_mut().map(|policy| policy.take_overriding(&last_word)).collect();
        self.is_managed = true;
    }

    pub fn writes(&self) -> Writes {
        self.in_force.iter().rev().find_map(|policy| policy.writes).unwrap_or_default()
    }
}
