//! A child process that answers each line of JSON with another.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Peer {
    name: String,
    child: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
    /// Its standard error, which is shown only if it fails. A gate warns of each rule with a slip.
    complaints: File,
}

/// Writes a value as one line, in one piece.
pub fn send(to: &mut impl Write, value: &impl Serialize) -> Result<()> {
    to.write_all((serde_json::to_string(value)? + "\n").as_bytes())?;
    Ok(to.flush()?)
}

impl Peer {
    pub fn start(command: &mut Command) -> Result<Self> {
        let name = command.get_program().display().to_string();
        let complaints = tempfile::tempfile()?;
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(complaints.try_clone()?).spawn();
        let mut child = spawned.with_context(|| format!("cannot start {name}"))?;
        let (questions, answers) = child.stdin.take().zip(child.stdout.take()).context("the child has no pipes")?;
        Ok(Self { name, child, questions, answers: BufReader::new(answers), complaints })
    }

    pub fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> Result<T> {
        let mut line = String::new();
        if send(&mut self.questions, question).is_err() || self.answers.read_line(&mut line)? == 0 {
            self.complaints.rewind()?;
            bail!("{} ended without an answer: {}", self.name, io::read_to_string(&self.complaints)?.trim_end());
        }
        serde_json::from_str(&line).with_context(|| format!("cannot understand {}'s answer {line:?}", self.name))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // It may have ended already, and nothing more can be done if it cannot be killed.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
