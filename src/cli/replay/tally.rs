//! Judging each command under the policy in force, and under those that the user could choose.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use shvet::{Code, Decision, Scratch};

use super::disk::Disk;
use super::gates::{Gates, Judged};
use super::groups::{self, Groups};
use super::inputs::{InputCounts, PastCall};
use super::suggestions::{Kept, Needs, Wanted};
use super::summary::{Best, Listed, Summary};
use crate::cli::config::Config;
use crate::cli::dirs::Dirs;
use crate::cli::hook::{Host, apply_host_rules};
use crate::cli::options::LocationOptions;
use crate::cli::upgrade::Upgrade;

/// Past this many workspaces their gates are dropped, and made again when needed.
const MAX_WORKSPACES: usize = 64;

pub struct Tally<'a> {
    config: Config,
    location: &'a LocationOptions,
    host: Option<Host>,
    dirs: &'a Dirs,
    /// For a line that records no directory.
    default_cwd: String,
    workspace_of: HashMap<String, Option<String>>,
    gates: HashMap<Option<String>, Gates>,
    /// What is off in some workspace.
    available: Upgrade,
    faults: BTreeSet<String>,
    disk: Disk,
    scratch: Scratch,
    /// Under the policy in force, and with every upgrade.
    now: Asks,
    upgraded: Asks,
    stopped: Groups,
    still_asking: Groups,
    summary: Summary,
}

/// What grants would do for the asks under one policy.
#[derive(Default)]
struct Asks {
    needs: Needs,
    kept: Kept,
    left: usize,
}

impl Asks {
    fn add(&mut self, offered: Vec<Wanted>) {
        self.left += usize::from(self.kept.prompts(&offered));
        self.needs.add(offered);
    }
}

impl<'a> Tally<'a> {
    pub fn new(config: Config, location: &'a LocationOptions, host: Option<Host>, dirs: &'a Dirs) -> Result<Self> {
        Ok(Self {
            config,
            location,
            host,
            dirs,
            default_cwd: location.cwd()?,
            workspace_of: HashMap::new(),
            gates: HashMap::new(),
            available: Upgrade::default(),
            faults: BTreeSet::new(),
            disk: Disk::default(),
            scratch: Scratch::new(),
            now: Asks::default(),
            upgraded: Asks::default(),
            stopped: Groups::default(),
            still_asking: Groups::default(),
            summary: Summary::default(),
        })
    }

    /// Counts a call, and describes it unless it is allowed.
    pub fn add(&mut self, call: PastCall) -> Result<Option<Listed>> {
        // The log has an empty directory for one that was not known.
        let cwd = match call.cwd {
            None => self.default_cwd.clone(),
            Some("") => String::new(),
            Some(cwd) => Path::new(&self.default_cwd).join(cwd).to_string_lossy().into_owned(),
        };
        let (command, cwd) = (call.command, cwd.as_str());
        let workspace = self.enter(call.project.unwrap_or(cwd))?;
        let Self { gates, disk, scratch, summary, .. } = self;
        let gates = gates.get_mut(&workspace).expect("made on entering");
        summary.commands += 1;
        summary.in_missing_directories += usize::from(call.cwd.is_some() && !Path::new(cwd).is_dir());

        let rest = gates.rest();
        let judged = gates.judge(Upgrade::default(), [command, cwd], disk, scratch);
        if judged.decision == Decision::Allow {
            summary.allowed += 1;
            return Ok(None);
        }
        let (offers, mut listed) = (Wanted::by(&judged.verdict), describe(command, cwd, &judged));
        let is_stopped = listed.decision == Decision::Deny || listed.needs_person;
        if is_stopped {
            self.stopped.add(listed.code.into(), listed.code, || listed.part.clone());
        }
        if listed.decision == Decision::Deny {
            summary.denied += 1;
            return Ok(Some(listed));
        }
        summary.asked += 1;
        summary.one_shot += usize::from(offers.is_empty());
        *summary.reasons.entry(listed.code).or_default() += 1;
        self.now.add(offers);

        let judged = gates.judge(rest, [command, cwd], disk, scratch);
        if judged.decision == Decision::Allow {
            let needed =
                rest.least(|less| gates.judge(less, [command, cwd], disk, scratch).decision == Decision::Allow);
            *summary.lifted.entry(needed).or_default() += 1;
            listed.allowed_by = needed.names();
        } else {
            self.upgraded.add(Wanted::by(&judged.verdict));
            if let Some(reason) = judged.verdict.reasons().next().filter(|_| !is_stopped) {
                let part = || groups::part_of(command, Some(&reason));
                self.still_asking.add(groups::name_of(&reason, self.dirs), reason.code().name(), part);
            }
        }
        Ok(Some(listed))
    }

    /// The workspace of a session that began in `project`, with its gates made. A broken project file is noted, and
    /// counts for as much as can be read of it.
    fn enter(&mut self, project: &str) -> Result<Option<String>> {
        if !self.workspace_of.contains_key(project) {
            self.workspace_of.insert(project.into(), self.location.workspace(self.dirs, project)?);
        }
        let workspace = self.workspace_of[project].clone();
        if !self.gates.contains_key(&workspace) {
            if self.gates.len() >= MAX_WORKSPACES {
                self.gates.clear();
            }
            let mut resolved = self.config.clone().resolve_partly(workspace.clone());
            self.faults.extend(resolved.fault);
            let start = workspace.as_deref().unwrap_or(project);
            let host_rules = self.host.map(|host| apply_host_rules(host, &mut resolved.settings, start, self.dirs));
            let gates = Gates::new(resolved.settings, host_rules)?;
            self.available = self.available.with(gates.rest());
            self.gates.insert(workspace.clone(), gates);
        }
        Ok(workspace)
    }

    pub fn finish(self, mut counts: InputCounts) -> Summary {
        counts.faults.extend(self.faults);
        let summary = self.summary;
        let best = summary.lifted.keys().fold(Upgrade::default(), |best, &needed| best.with(needed));
        let saved_by = |preset: shvet::Preset| (preset.to_string(), summary.saved_by(Upgrade::of(&[preset])));
        Summary {
            best: (!best.is_empty()).then(|| Best::new(best, summary.saved_by(best))),
            presets: self.available.presets().map(saved_by).collect(),
            deep: summary.saved_by(Upgrade::DEEP),
            left_with_grants: self.now.left,
            left_with_everything: self.upgraded.left,
            stopped: self.stopped.sorted(),
            still_asking: self.still_asking.sorted(),
            rules: self.now.needs.best(),
            rules_after_best: self.upgraded.needs.best(),
            counts,
            ..summary
        }
    }
}

fn describe(command: &str, cwd: &str, judged: &Judged) -> Listed {
    let Judged { verdict, decision } = judged;
    let reason = verdict.reasons().find(|reason| reason.needs_person()).or_else(|| verdict.reasons().next());
    let reason = reason.filter(|_| !judged.is_overruled());
    let hosts_rule = if *decision == Decision::Deny { Code::DenyRule } else { Code::AskRule };
    Listed {
        command: command.into(),
        cwd: cwd.into(),
        decision: *decision,
        needs_person: *decision == Decision::Ask && (verdict.needs_person() || judged.is_overruled()),
        code: reason.map_or(hosts_rule, |reason| reason.code()).name(),
        part: groups::part_of(command, reason.as_ref()),
        allowed_by: Vec::new(),
        can_grant: !judged.is_overruled() && verdict.grants().next().is_some(),
    }
}
