//! A gate that speaks the batch protocol.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;

use crate::case::Input;
use crate::fixture::{self, Fixture};
use crate::peer::Peer;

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
    pub segments: Option<Vec<Segment>>,
    /// Segments as other shells read them, or with other values of their variables.
    #[serde(default)]
    pub readings: Vec<Segment>,
    #[serde(default)]
    pub reads: Vec<PathBuf>,
    pub writes: Option<Vec<PathBuf>>,
}

pub struct Gate {
    peer: Peer,
    home: PathBuf,
}

impl Gate {
    /// Starts the gate in the fixture's workspace, where it finds none of the user's settings.
    pub fn start(words: &[String], fixture: &Fixture) -> Result<Self> {
        let (program, arguments) = words.split_first().context("the gate has no program")?;
        let program = if program.contains('/') { std::path::absolute(program)? } else { program.into() };
        let home = fixture.home();
        let mut command = Command::new(program);
        command.args(arguments).current_dir(home.join(fixture::WORKSPACE));
        command.env_clear().env("HOME", &home).env("PATH", std::env::var_os("PATH").unwrap_or_default());
        Ok(Self { peer: Peer::start(&mut command)?, home })
    }

    /// The verdict, if it is to allow the command.
    pub fn allows(&mut self, input: &Input) -> Result<Option<Verdict>> {
        let question = json!({ "command": input.command, "cwd": self.home.join(&input.cwd) });
        let verdict: Verdict = self.peer.ask(&question).with_context(|| format!("the gate failed on {question}"))?;
        Ok((verdict.decision.as_deref() == Some("allow")).then_some(verdict))
    }
}
