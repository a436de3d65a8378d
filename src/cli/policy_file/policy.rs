//! What one layer of policy holds.

use anyhow::{Error, Result};
use shvet::{Analysis, Code, Decision, Rule, Settings, Writes};

use super::include::Include;
use super::names::PresetName;
use super::programs::OwnPrograms;
use crate::cli::files::Stamped;

/// What one file, or the command line, says.
#[derive(Clone, Default)]
pub struct Policy {
    /// The file's name as people write it.
    pub origin: String,
    pub rules: Vec<Rule>,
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

    /// Takes out, and returns, all that could loosen a policy whose `writes` is `in_force`.
    ///
    /// That includes either `analysis`, since `deep` both allows and denies more than `conservative`, and either
    /// `log`, since one hides decisions and the other writes commands to disk.
    pub fn take_loosening(&mut self, in_force: Writes) -> Self {
        let is_looser = |writes: &mut Writes| match writes {
            // It is the default, but once written out it lets a hook approve `echo x > a` where the host would ask.
            Writes::Workspace => true,
            Writes::Ask => in_force == Writes::Deny,
            Writes::Deny => false,
        };
        Self {
            origin: self.origin.clone(),
            rules: self.rules.extract_if(.., |rule| rule.decision() == Decision::Allow).collect(),
            presets: std::mem::take(&mut self.presets),
            ignore_hazards: std::mem::take(&mut self.ignore_hazards),
            programs: self.programs.take(),
            headless: self.headless.take_if(|headless| !*headless),
            trusted: std::mem::take(&mut self.trusted),
            analysis: self.analysis.take(),
            writes: self.writes.take_if(is_looser),
            log: self.log.take(),
            ..Self::default()
        }
    }

    /// Takes out, and returns, what would undo a choice of the machine's policy, whose last word on each is `machine`.
    pub fn take_overriding(&mut self, machine: &Self) -> Self {
        self.rules = std::mem::take(&mut self.rules).into_iter().map(Rule::lifting_no_hazard).collect();
        Self {
            origin: self.origin.clone(),
            ignore_hazards: self.ignore_hazards.extract_if(.., |code| !machine.ignore_hazards.contains(code)).collect(),
            writes: self.writes.take_if(|own| strictness(*own) < strictness(machine.writes.unwrap_or_default())),
            analysis: self.analysis.take_if(|own| *own != Analysis::Deep && machine.analysis == Some(Analysis::Deep)),
            headless: self.headless.take_if(|own| !*own && machine.headless == Some(true)),
            log: self.log.take_if(|own| !*own && machine.log == Some(true)),
            ..Self::default()
        }
    }

    /// Every entry but the rules and tests, as key and value.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let presets = self.presets.iter().map(|preset| ("preset", preset.to_string()));
        presets
            .chain(self.trusted.iter().map(|dir| ("trusted", dir.clone())))
            .chain(self.ignore_hazards.iter().map(|code| ("ignore_hazards", code.to_string())))
            .chain(self.programs.iter().flat_map(|own| own.entries.keys()).map(|name| ("program", name.clone())))
            .chain(self.headless.map(|headless| ("headless", headless.to_string())))
            .chain(self.analysis.map(|analysis| ("analysis", analysis.to_string())))
            .chain(self.writes.map(|writes| ("writes", writes.to_string())))
            .chain(self.log.map(|log| ("log", log.to_string())))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.settings().is_empty()
    }

    /// Makes relative `read` and `edit` globs start from `dir`, for a file that lies above the workspace:
    /// `edit(*.lock)` in `/work` then means `edit(/work/**/*.lock)`.
    pub fn anchor_at(&mut self, dir: &str) {
        self.rules = std::mem::take(&mut self.rules).into_iter().map(|rule| rule.starting_at(dir)).collect();
    }
}

pub fn strictness(writes: Writes) -> Decision {
    match writes {
        Writes::Workspace => Decision::Allow,
        Writes::Ask => Decision::Ask,
        Writes::Deny => Decision::Deny,
    }
}
