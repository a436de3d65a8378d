//! The command line's way from policy files to a gate, for programs that embed the library.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shvet::{Analysis, Code, Gate, Grant, OsFileSystem, Preset, Rule, Settings, Writes};

use super::config::{self, Config, Resolved};
use super::dirs::{self, Dirs};
use super::policy_file::{Document, Policy, PresetName};
use super::warnings;
use crate::policy_text::{PolicyError, TEXT_NAME, explained};

/// What a program adds to a policy, as the command line's flags do. The default adds nothing.
///
/// ```
/// use shvet::{Decision, OsFileSystem, Scratch, Sources};
///
/// let text = Some(r#"deny = ["bash(git push:*)"]"#.into());
/// let gate = Sources { text, ..Sources::default() }.load_alone()?.gate;
/// assert_eq!(gate.check("git push", "/", &OsFileSystem, &mut Scratch::new()).decision(), Decision::Deny);
/// # Ok::<(), shvet::PolicyError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The tree that may be read and written.
    pub workspace: Option<PathBuf>,
    /// What `~` stands for, in place of `$HOME`. It does not move the user's policy.
    pub home: Option<PathBuf>,
    /// The content of a policy file, which needs no trust. Its relative paths start at the workspace.
    pub text: Option<String>,
    /// Allow, ask and deny rules.
    pub rules: Vec<Rule>,
    /// Answers that the program has kept.
    pub grants: Vec<Grant>,
    /// The families of commands that are allowed as a whole.
    pub presets: Vec<Preset>,
    /// The kinds of hazard that need no person.
    pub ignore_hazards: Vec<Code>,
    /// Further directories that are treated like the workspace.
    pub trusted: Vec<PathBuf>,
    /// How much to prove, in place of what the files say.
    pub analysis: Option<Analysis>,
    /// What happens to a write inside the workspace, in place of what the files say.
    pub writes: Option<Writes>,
    /// Whether nobody can answer, so that ask becomes deny.
    pub headless: bool,
}

/// A gate, made from the files as they were when it was loaded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// Use it with [`OsFileSystem`].
    pub gate: Gate,
    /// What a person should be told, such as that the project's file is not trusted. None of it changes an answer.
    pub warnings: Vec<String>,
}

impl Gate {
    /// The gate that `shvet check` uses in `dir`: the machine's, the user's and the project's policy, as far as that is
    /// trusted, and the stored grants. [`Sources`] adds to it, and gives its warnings.
    pub fn for_directory(dir: impl AsRef<Path>) -> Result<Self, PolicyError> {
        Ok(Sources::default().load_for(dir, None)?.gate)
    }
}

impl Sources {
    /// Adds these to what `shvet check` uses in `dir`, with the grants of a host's `session` too. The workspace defaults
    /// to the one around `dir`.
    pub fn load_for(self, dir: impl AsRef<Path>, session: Option<&str>) -> Result<Loaded, PolicyError> {
        let load = || {
            let dirs = self.dirs()?;
            let around = config::default_workspace(&dirs, &dirs::working_dir(dir.as_ref())?);
            let workspace = self.named_workspace()?.or(around);
            let mut config = Config::load(&dirs, session)?;
            self.add_to(&mut config, &dirs, workspace.as_deref())?;
            Loaded::new(config.resolve(workspace)?, &dirs)
        };
        load().map_err(explained)
    }

    /// Makes a gate of these alone. No policy file is read but those that the text includes, not even the machine's.
    pub fn load_alone(self) -> Result<Loaded, PolicyError> {
        let load = || {
            let (dirs, workspace) = (self.dirs()?, self.named_workspace()?);
            let mut config = Config::empty(&dirs);
            self.add_to(&mut config, &dirs, workspace.as_deref())?;
            let layers = config.take_layers(None)?;
            Loaded::new(config.combine(layers, workspace).whole()?, &dirs)
        };
        load().map_err(explained)
    }

    fn named_workspace(&self) -> Result<Option<String>> {
        self.workspace.as_deref().map(dirs::resolve_dir).transpose().context("workspace")
    }

    fn dirs(&self) -> Result<Dirs> {
        let mut dirs = Dirs::from_env();
        dirs.ensure_utf8()?;
        if let Some(home) = &self.home {
            dirs.home = Some(dirs::working_dir(home).context("home")?);
        }
        Ok(dirs)
    }

    fn add_to(self, config: &mut Config, dirs: &Dirs, workspace: Option<&str>) -> Result<()> {
        if let Some(text) = self.text {
            let base = workspace.map(str::to_owned).map_or_else(dirs::current_dir, Ok)?;
            for document in Document::of_text(&Path::new(&base).join(TEXT_NAME), text, dirs) {
                config.add_policy(document.policy);
            }
        }
        for code in &self.ignore_hazards {
            ensure!(code.is_hazard(), "`{}` is not a hazard", code.name());
        }
        config.add_policy(Policy {
            origin: "the program".into(),
            rules: self.rules,
            presets: self.presets.into_iter().map(PresetName::of).collect(),
            ignore_hazards: self.ignore_hazards,
            trusted: self.trusted.iter().map(|dir| dirs::resolve_dir(dir)).collect::<Result<_>>().context("trusted")?,
            analysis: self.analysis,
            writes: self.writes,
            headless: self.headless.then_some(true),
            ..Policy::default()
        });
        config.grants.extend(self.grants);
        Ok(())
    }
}

impl Loaded {
    fn new(resolved: Resolved, dirs: &Dirs) -> Result<Self> {
        let (settings, warnings) = resolved.for_embedding(dirs);
        Ok(Self { gate: Gate::new(settings, &OsFileSystem)?, warnings })
    }
}

impl Resolved {
    /// The settings of a gate in another program, and all that a person should be told about them.
    pub fn for_embedding(mut self, dirs: &Dirs) -> (Settings, Vec<String>) {
        let mut warnings = Vec::from_iter(self.settings.rules.iter().filter_map(warnings::slip));
        warnings.append(&mut self.warnings);
        let untrusted = || self.untrusted.as_deref().map(|file| warnings::untrusted(file, dirs));
        warnings.extend(self.lapsed_trust().or_else(untrusted));
        (Settings { headless: self.headless, ..self.settings }, warnings)
    }
}
