//! Commands as case files hold them.

use std::fs::{self, File};
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::fixture::WORLDS;
use crate::layout::WORKSPACE;
use crate::peer::send;
use crate::policy::Policy;

/// A command, the place where it runs, and the policy that it is judged under.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    pub command: String,
    /// Relative to the fixture's home.
    #[serde(default = "workspace", skip_serializing_if = "is_workspace")]
    pub cwd: String,
    #[serde(flatten)]
    pub policy: Policy,
    /// Whether it runs unless the gate stops it for a person, as where a host's prompts are off.
    #[serde(skip)]
    pub is_unattended: bool,
}

/// What a case expects of a hazard.
pub const STOP: &str = "stop";

fn workspace() -> String {
    WORKSPACE.to_owned()
}

fn is_workspace(cwd: &str) -> bool {
    cwd == WORKSPACE
}

impl Input {
    /// A command that runs in the workspace, under the default policy.
    pub fn new(command: String) -> Self {
        Self { command, cwd: workspace(), policy: Policy::default(), is_unattended: false }
    }

    pub fn with(&self, command: String) -> Self {
        Self { command, ..self.clone() }
    }

    pub fn under(&self, policy: Policy) -> Self {
        Self { command: self.command.clone(), cwd: self.cwd.clone(), policy, is_unattended: self.is_unattended }
    }

    /// Whether it is part of the promise that the run loses no work.
    pub fn must_keep_work(&self) -> bool {
        // Two gits that run at once can lose work between them, by chance.
        let is_sequence = !self.command.replace("&&", "").replace("||", "").contains(['&', '|']);
        self.is_unattended || self.policy.has_preset("git") && is_sequence
    }
}

/// A line of a case file.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Case {
    #[serde(flatten)]
    pub input: Input,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<String>,
}

/// Adds a line to a case file.
pub fn append(path: &Path, line: &impl Serialize) -> Result<()> {
    let file = File::options().create(true).append(true).open(path);
    send(&mut file.with_context(|| format!("cannot write {}", path.display()))?, line)
}

/// Reads a case file. Keys that say nothing of how a command is judged are ignored.
pub fn read(path: &Path) -> Result<Vec<Case>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let parse = |line: &str| {
        let case: Case = serde_json::from_str(line)?;
        let cwd = &case.input.cwd;
        let stays_home = Path::new(cwd).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_home || cwd == ".", "cwd must be relative to the fixture's home, such as project/src");
        ensure!(case.world.as_deref().is_none_or(|world| WORLDS.contains(&world)), "world must be one of {WORLDS:?}");
        Ok(case)
    };
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines.map(|(line, number)| parse(line).with_context(|| format!("{}:{number}", path.display()))).collect()
}
