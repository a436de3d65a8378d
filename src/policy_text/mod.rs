//! Policy as text: the TOML of one policy file, and the JSON of `shvet policy export`. This layer touches no disk.

mod export;
mod names;
mod policy;
mod programs;
mod read;

use std::fmt;
use std::path::Path;

use anyhow::bail;

pub use export::Export;
pub use names::{PresetName, code_named, hazard_named, nearest};
pub use policy::{Policy, Stamped, Test};

use crate::{Rule, Settings};

/// What stands for a file's name in messages about a policy that was given as text.
pub const TEXT_NAME: &str = "<policy>";

/// A policy, store or directory that cannot be used. The message names it, with the line where there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyError(String);

impl fmt::Display for PolicyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PolicyError {}

pub fn explained(error: anyhow::Error) -> PolicyError {
    PolicyError(format!("{error:#}"))
}

/// A slip of typing in the rule or one of its exceptions, after the file and line that it comes from.
pub fn slip(rule: &Rule) -> Option<String> {
    let warning = [rule].into_iter().chain(rule.exceptions()).find_map(Rule::warning)?;
    Some(rule.origin().map_or(warning.into(), |origin| format!("{origin}: {warning}")))
}

impl Settings {
    /// Adds what the text of a policy file says, and returns what a person should be told about it. Lists add up, and a
    /// single value replaces the one here. A relative path starts at the workspace, so set that first. No file is read,
    /// so `include` is an error. After an error the settings are as they were.
    ///
    /// ```
    /// use shvet::{Decision, Gate, NoFileSystem, Scratch, Settings};
    ///
    /// let mut settings = Settings::default();
    /// settings.add_policy(r#"deny = ["bash(git push:*)"]"#)?;
    /// assert_eq!(settings.add_policy("\ndenny = []").unwrap_err().to_string(), "<policy>:2: unknown key `denny`; did you mean `deny`?");
    ///
    /// let gate = Gate::new(settings, &NoFileSystem)?;
    /// assert_eq!(gate.check("git push", "/", &NoFileSystem, &mut Scratch::new()).decision(), Decision::Deny);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_policy(&mut self, text: &str) -> Result<Vec<String>, PolicyError> {
        let mut add = || {
            let path = Path::new(self.workspace.as_deref().unwrap_or_default()).join(TEXT_NAME);
            let policy = Policy::from_toml(text, &path, TEXT_NAME.into()).whole()?;
            if let Some(include) = policy.includes.first() {
                bail!("{}: `include` needs a disk; pass that file's text as a policy of its own", include.origin);
            }
            let mut warnings = Vec::from_iter(policy.rules.iter().filter_map(slip));
            if let Some(own) = &policy.programs {
                warnings.extend(own.add_to(&mut self.programs)?);
            }
            self.headless = policy.headless.unwrap_or(self.headless);
            policy.apply_to(self);
            Ok(warnings)
        };
        add().map_err(explained)
    }

    /// The settings that `shvet policy export` printed, and what a person should be told about them. Another version's
    /// are an error.
    pub fn from_export(json: &str) -> Result<(Self, Vec<String>), PolicyError> {
        Export::read(json).map_err(explained)
    }
}
