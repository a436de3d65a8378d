//! The gates of one workspace: that of the policy in force, and one for each upgrade that is tried.

use std::collections::HashMap;

use anyhow::Result;
use shvet::{Decision, Gate, OsFileSystem, Scratch, Settings, Verdict};

use super::disk::Disk;
use crate::cli::hook::HostRules;
use crate::cli::upgrade::Upgrade;

pub struct Gates {
    settings: Settings,
    host_rules: Option<HostRules>,
    made: HashMap<Upgrade, Gate>,
}

/// A verdict, and what a host's own rules make of it.
pub struct Judged<'a> {
    pub verdict: Verdict<'a>,
    pub decision: Decision,
}

impl Gates {
    pub fn new(settings: Settings, host_rules: Option<HostRules>) -> Result<Self> {
        let current = Gate::new(settings.clone(), &OsFileSystem)?;
        Ok(Self { settings, host_rules, made: [(Upgrade::default(), current)].into() })
    }

    /// All that is not on yet.
    pub fn rest(&self) -> Upgrade {
        Upgrade::EVERYTHING.without(Upgrade::in_force(&self.settings))
    }

    pub fn judge<'a>(
        &'a mut self,
        upgrade: Upgrade,
        [command, cwd]: [&str; 2],
        disk: &Disk,
        scratch: &'a mut Scratch,
    ) -> Judged<'a> {
        let gate = self.made.entry(upgrade).or_insert_with(|| {
            let mut settings = self.settings.clone();
            upgrade.apply_to(&mut settings);
            Gate::new(settings, &OsFileSystem).expect("presets cannot break settings that made a gate")
        });
        let verdict = gate.check(command, cwd, disk, scratch);
        let overruled = self.host_rules.as_ref().and_then(|rules| rules.overrule(command, &verdict));
        Judged { verdict, decision: overruled.map_or(verdict.decision(), |(decision, _)| decision) }
    }
}

impl Judged<'_> {
    pub fn is_overruled(&self) -> bool {
        self.decision != self.verdict.decision()
    }
}
