//! What one layer of policy holds.

use std::path::PathBuf;

use anyhow::{Error, Result};
use serde::{Deserialize, Serialize};

use super::names::PresetName;
use super::programs::OwnPrograms;
use crate::{Analysis, Code, Decision, Rule, Settings, Writes};

/// What one file, or the command line, says.
#[derive(Clone, Default)]
pub struct Policy {
    /// The file's name as people write it.
    pub origin: String,
    pub rules: Vec<Rule>,
    pub scope: Scope,
    pub presets: Vec<PresetName>,
    pub ignore_hazards: Vec<Code>,
    pub programs: Option<OwnPrograms>,
    pub trusted: Vec<String>,
    pub analysis: Option<Analysis>,
    pub writes: Option<Writes>,
    pub headless: Option<bool>,
    pub log: Option<bool>,
    pub tests: Vec<Test>,
    pub includes: Vec<Include>,
    /// The files that `includes` were found to name.
    pub included_files: Vec<Stamped>,
    /// The first thing that is wrong with the file. The other fields then hold as much as could be read.
    pub fault: Option<String>,
}

/// How a layer's place among the others bears on its rules.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    /// The directory that relative globs start from, if it is not the workspace.
    pub start: Option<String>,
    pub lifts_no_hazard: bool,
}

/// An item of `include`.
#[derive(Clone)]
pub struct Include {
    /// Absolute, or from `~`.
    pub path: String,
    /// File and line.
    pub origin: String,
}

/// A file as it was at one moment, so that a change can be noticed.
#[derive(Clone)]
pub struct Stamped {
    pub path: PathBuf,
    /// Size, inode and time of last change.
    pub stamp: Option<(u64, u64, i64, i64)>,
}

/// A `[[test]]` entry.
#[derive(Clone)]
pub struct Test {
    pub command: String,
    pub expect: Decision,
    /// A code that one of the reasons must have.
    pub code: Option<Code>,
    pub needs_person: Option<bool>,
    /// Taken from the workspace, if relative.
    pub cwd: Option<String>,
    /// File and line.
    pub origin: String,
}

impl Policy {
    /// A file of which nothing could be read.
    pub fn failed(error: Error) -> Self {
        let mut policy = Self::default();
        policy.note_fault(error);
        policy
    }

    pub fn note_fault(&mut self, error: Error) {
        self.fault.get_or_insert_with(|| format!("{error:#}"));
    }

    /// Fails if the file has a fault.
    pub fn whole(self) -> Result<Self> {
        match self.fault {
            Some(fault) => Err(Error::msg(fault)),
            None => Ok(self),
        }
    }

    /// Adds its lists to those of `settings`, and replaces the single values that it sets. Its programs are added apart.
    pub fn apply_to(mut self, settings: &mut Settings) {
        if let Some(dir) = &self.scope.start {
            self.rules = self.rules.into_iter().map(|rule| rule.starting_at(dir)).collect();
        }
        if self.scope.lifts_no_hazard {
            self.rules = self.rules.into_iter().map(Rule::lifting_no_hazard).collect();
        }
        if settings.rules.is_empty() {
            settings.rules = self.rules;
        } else {
            settings.rules.append(&mut self.rules);
        }
        settings.presets.extend(self.presets.iter().flat_map(|name| name.0));
        settings.ignore_hazards.append(&mut self.ignore_hazards);
        settings.trusted.append(&mut self.trusted);
        settings.analysis = self.analysis.unwrap_or(settings.analysis);
        settings.writes = self.writes.unwrap_or(settings.writes);
    }
}
