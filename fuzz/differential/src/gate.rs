//! A gate that speaks the batch protocol.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;

use crate::case::Input;
use crate::layout::WORKSPACE;
use crate::peer::Peer;
use crate::policy::{Grant, Policy};

/// Each policy needs a process of its own. Past this many, all are ended.
const MAX_PROCESSES: usize = 32;

/// One simple command that the gate expects to run.
#[derive(Debug, Deserialize)]
pub struct Segment {
    pub words: Vec<String>,
    /// Whether some words stand for values that the gate could not spell out.
    #[serde(default)]
    pub inexact: bool,
}

/// A gate's answer. What it leaves out is not compared.
#[derive(Debug, Deserialize)]
pub struct Verdict {
    /// An answer that only reports an error has none.
    decision: Option<String>,
    #[serde(default)]
    needs_person: bool,
    pub segments: Option<Vec<Segment>>,
    /// Segments as other shells read them, or with other values of their variables.
    #[serde(default)]
    pub readings: Vec<Segment>,
    #[serde(default)]
    pub reads: Vec<PathBuf>,
    pub writes: Option<Vec<PathBuf>>,
    #[serde(default)]
    grants: Vec<Offer>,
}

#[derive(Debug, Deserialize)]
struct Offer {
    exact: String,
    prefix: Option<String>,
    dir: PathBuf,
}

/// How a gate is started.
#[derive(Clone)]
pub enum Launch {
    /// A shvet binary, and flags to add to those of each policy.
    Shvet(String, Vec<String>),
    /// A program that knows nothing of policies, and its arguments.
    Other(String, Vec<String>),
}

struct Process {
    peer: Peer,
    /// Holds its grants.
    _data: TempDir,
}

pub struct Gate {
    launch: Launch,
    home: PathBuf,
    processes: HashMap<Policy, Process>,
}

impl Gate {
    pub fn new(launch: Launch, home: &Path) -> Self {
        Self { launch, home: home.to_owned(), processes: HashMap::new() }
    }

    pub fn heeds_policies(&self) -> bool {
        matches!(self.launch, Launch::Shvet(..))
    }

    /// The verdict, if it lets the command run.
    pub fn allows(&mut self, input: &Input) -> Result<Option<Verdict>> {
        Ok(Some(self.ask(input)?).filter(|verdict| match verdict.decision.as_deref() {
            Some("allow") => true,
            Some("ask") => input.is_unattended && !verdict.needs_person,
            _ => false,
        }))
    }

    /// Fails, with the gate's own words, if it will not start under a policy.
    pub fn try_policy(&mut self, policy: &Policy) -> Result<()> {
        self.ask(&Input::new(String::from("true")).under(policy.clone())).map(drop)
    }

    /// The grants on offer for a command, as far as they lie in home.
    pub fn offers(&mut self, input: &Input, takes_wider: bool) -> Result<Vec<Grant>> {
        let offers = self.ask(input)?.grants;
        let grant = |offer: Offer| {
            let dir = offer.dir.strip_prefix(&self.home).ok()?.to_str()?;
            let rule = offer.prefix.filter(|_| takes_wider).unwrap_or(offer.exact);
            Some(Grant { rule, dir: if dir.is_empty() { "." } else { dir }.to_owned() })
        };
        Ok(offers.into_iter().filter_map(grant).collect())
    }

    fn ask(&mut self, input: &Input) -> Result<Verdict> {
        let policy = if self.heeds_policies() { &input.policy } else { &Policy::default() };
        if !self.processes.contains_key(policy) {
            if self.processes.len() == MAX_PROCESSES {
                self.processes.clear();
            }
            self.processes.insert(policy.clone(), self.start(policy)?);
        }
        let process = self.processes.get_mut(policy).context("the gate has no process")?;
        let question = json!({ "command": input.command, "cwd": self.home.join(&input.cwd) });
        process.peer.ask(&question).with_context(|| format!("the gate failed on {}", json!(input)))
    }

    /// Starts the gate in the fixture's workspace, where it finds none of the user's settings.
    fn start(&self, policy: &Policy) -> Result<Process> {
        let (Launch::Shvet(program, arguments) | Launch::Other(program, arguments)) = &self.launch;
        let program = if program.contains('/') { std::path::absolute(program)? } else { program.into() };
        let (workspace, data) = (self.home.join(WORKSPACE), tempfile::tempdir()?);
        let command = || {
            let mut command = Command::new(&program);
            command.current_dir(&workspace).env_clear().env("HOME", &self.home).env("XDG_DATA_HOME", data.path());
            command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
            command
        };
        for Grant { rule, dir } in &policy.grants {
            let mut add = command();
            add.args(["grant", "add", rule, "--dir"]).arg(self.home.join(dir)).stdout(Stdio::null());
            let output = add.output()?;
            ensure!(output.status.success(), "cannot keep {rule}: {}", String::from_utf8_lossy(&output.stderr));
        }
        let mut gate = command();
        if self.heeds_policies() {
            gate.args(["check", "--batch", "--workspace"]).arg(&workspace).args(policy.flags());
        }
        Ok(Process { peer: Peer::start(gate.args(arguments))?, _data: data })
    }
}
