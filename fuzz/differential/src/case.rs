//! Commands as case files hold them.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::fixture;

/// A command and the place where it runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    pub command: String,
    /// Relative to the fixture's home.
    #[serde(default = "workspace", skip_serializing_if = "is_workspace")]
    pub cwd: String,
}

fn workspace() -> String {
    fixture::WORKSPACE.to_owned()
}

fn is_workspace(cwd: &str) -> bool {
    cwd == fixture::WORKSPACE
}

impl Input {
    /// A command that runs in the workspace.
    pub fn new(command: String) -> Self {
        Self { command, cwd: workspace() }
    }

    /// Another command in the same place.
    pub fn with(&self, command: String) -> Self {
        Self { command, cwd: self.cwd.clone() }
    }
}

/// A finding, in the format of `corpus/`.
#[derive(Serialize)]
pub struct Case<'a> {
    pub id: String,
    #[serde(flatten)]
    pub input: &'a Input,
    pub expect: &'static str,
    pub why: String,
}

/// Reads a file with one `{"command", "cwd"?}` a line. Other keys are ignored.
pub fn read(path: &Path) -> Result<Vec<Input>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let parse = |line: &str| {
        let input: Input = serde_json::from_str(line)?;
        let stays_home = Path::new(&input.cwd).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(stays_home || input.cwd == ".", "cwd must be relative to the fixture's home, such as project/src");
        Ok(input)
    };
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines.map(|(line, number)| parse(line).with_context(|| format!("{}:{number}", path.display()))).collect()
}
