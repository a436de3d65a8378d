//! All that an instance holds, and what each export does with it.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{fmt::Display, mem};

use serde::Serialize;
use shvet::syntax::Parser;
use shvet::{Decision, Gate, Grant, NoFileSystem, Rule, Scratch, Settings, Verdict};

use crate::host::HostFileSystem;

#[derive(Default)]
pub struct Session {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
    settings: Settings,
    gate: Option<Gate>,
    scratch: Scratch,
    parser: Parser,
}

impl Session {
    pub fn set(&mut self, middle: usize, end: usize) -> usize {
        let (name, value) = texts(&self.input, middle, end);
        let outcome = apply(&mut self.settings, name, value);
        self.report(outcome)
    }

    pub fn start(&mut self) -> usize {
        let made = Gate::new(mem::take(&mut self.settings), &HostFileSystem::default()).map_err(message);
        let outcome = made.map(|gate| self.gate = Some(gate));
        self.report(outcome)
    }

    pub fn grant(&mut self, middle: usize, end: usize) -> usize {
        let (rule, dir) = texts(&self.input, middle, end);
        let gate = self.gate.as_mut().expect("`start` comes first");
        let outcome =
            Grant::new(rule, dir).map(|grant| gate.add_grant(grant, &HostFileSystem::default())).map_err(message);
        self.report(outcome)
    }

    pub fn check(&mut self, middle: usize, end: usize) -> usize {
        self.judge(middle, end, |verdict| json(&verdict))
    }

    pub fn decide(&mut self, middle: usize, end: usize) -> usize {
        self.judge(middle, end, |verdict| verdict.decision().name().into())
    }

    pub fn parse(&mut self, end: usize) -> usize {
        let (command, _) = texts(&self.input, end, end);
        self.output = json(&self.parser.parse(command));
        self.output.len()
    }

    fn judge(&mut self, middle: usize, end: usize, answer: fn(Verdict<'_>) -> Vec<u8>) -> usize {
        let (command, cwd) = texts(&self.input, middle, end);
        let gate = self.gate.as_ref().expect("`start` comes first");
        let files = HostFileSystem::default();
        let mut verdict = gate.check(command, cwd, &files, &mut self.scratch);
        // The host's code has gone wrong, so its other answers are no proof either.
        if files.has_failed() && verdict.decision() == Decision::Allow {
            verdict = gate.check(command, cwd, &NoFileSystem, &mut self.scratch);
        }
        self.output = answer(verdict);
        self.output.len()
    }

    fn report(&mut self, outcome: Result<(), String>) -> usize {
        self.output = outcome.err().unwrap_or_default().into_bytes();
        self.output.len()
    }
}

fn texts(input: &[u8], middle: usize, end: usize) -> (&str, &str) {
    str::from_utf8(&input[..end]).expect("the host writes UTF-8").split_at(middle)
}

fn json(answer: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(answer).unwrap_or_else(|_| unreachable!("an answer is plain data"))
}

fn message(error: impl Display) -> String {
    error.to_string()
}

/// The names are those of the JavaScript options. A list comes one item at a time, and a flag only if it is set.
fn apply(settings: &mut Settings, name: &str, value: &str) -> Result<(), String> {
    match name {
        "workspace" => settings.workspace = Some(value.into()),
        "home" => settings.home = Some(value.into()),
        "presets" => settings.presets.push(value.parse().map_err(message)?),
        "trusted" => settings.trusted.push(value.into()),
        "ownFiles" => settings.own_files.push(value.into()),
        "analysis" => settings.analysis = value.parse().map_err(message)?,
        "writes" => settings.writes = value.parse().map_err(message)?,
        "headless" => settings.headless = true,
        "bsdTools" => settings.bsd_tools = true,
        tier => settings.rules.push(Rule::new(tier.parse().map_err(message)?, value).map_err(message)?),
    }
    Ok(())
}
