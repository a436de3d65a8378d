//! Judging each command under the policy in force, and under those that the user could choose.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use shvet::{Analysis, Code, Decision, Gate, Grant, OsFileSystem, Preset, Scratch, Settings, Verdict};

use super::disk::Disk;
use super::inputs::{InputCounts, PastCall};
use super::suggestions::{Needs, Wanted};
use super::summary::Summary;
use crate::cli::config::Config;
use crate::cli::dirs::Dirs;
use crate::cli::options::LocationOptions;

pub struct Tally<'a> {
    config: Config,
    location: &'a LocationOptions,
    dirs: &'a Dirs,
    /// For a line that records no directory.
    default_cwd: String,
    workspace_of: HashMap<String, Option<String>>,
    gates: HashMap<Option<String>, Gates>,
    disk: Disk,
    scratch: Scratch,
    needs: Needs,
    summary: Summary,
}

/// A command that was not allowed.
pub struct Stopped {
    pub decision: Decision,
    pub code: Option<Code>,
    /// Each setting that would allow it by itself.
    pub lifted_by: Vec<Change>,
    pub can_grant: bool,
}

/// A setting that the user could change.
#[derive(Clone, Copy)]
pub enum Change {
    Preset(Preset),
    Deep,
}

/// The gates of one workspace.
struct Gates {
    current: Gate,
    changed: Vec<(Change, Gate)>,
    /// With every change at once. What it does not allow, no single change does.
    widest: Gate,
    /// These two keep each grant as it is offered.
    learning: Gate,
    widest_learning: Gate,
}

impl<'a> Tally<'a> {
    pub fn new(config: Config, location: &'a LocationOptions, dirs: &'a Dirs) -> Result<Self> {
        Ok(Self {
            config,
            location,
            dirs,
            default_cwd: location.cwd()?,
            workspace_of: HashMap::new(),
            gates: HashMap::new(),
            disk: Disk::default(),
            scratch: Scratch::new(),
            needs: Needs::default(),
            summary: Summary::default(),
        })
    }

    pub fn add(&mut self, call: PastCall) -> Result<Option<Stopped>> {
        let default_cwd = self.default_cwd.clone();
        let (command, cwd) = (call.command, call.cwd.unwrap_or(&default_cwd));
        let workspace = self.enter(call.project.unwrap_or(cwd))?;
        let Self { gates, disk, scratch, needs, summary, .. } = self;
        let gates = gates.get_mut(&workspace).expect("made on entering");
        summary.commands += 1;
        summary.in_missing_directories += usize::from(call.cwd.is_some_and(|cwd| !Path::new(cwd).is_dir()));

        let verdict = gates.current.check(command, cwd, disk, scratch);
        let (decision, code) = (verdict.decision(), verdict.reasons().next().map(|reason| reason.code()));
        let offers = wider_offers(&verdict);
        let mut stopped = Stopped { decision, code, lifted_by: Vec::new(), can_grant: !offers.is_empty() };
        match decision {
            Decision::Allow => summary.allowed += 1,
            Decision::Deny => summary.denied += 1,
            Decision::Ask => {
                summary.asked += 1;
                summary.one_shot += usize::from(offers.is_empty());
                *summary.reasons.entry(code.map_or("", Code::name)).or_default() += 1;
                needs.add(offers);

                let mut allows = |gate: &Gate| gate.check(command, cwd, disk, scratch).decision() == Decision::Allow;
                let is_lifted = allows(&gates.widest);
                for (change, _) in gates.changed.iter().filter(|(_, gate)| is_lifted && allows(gate)) {
                    stopped.lifted_by.push(*change);
                    *summary.saved_by(*change) += 1;
                }
                let mut prompts = |gate| prompts_and_learns(gate, command, cwd, disk, scratch);
                summary.left_with_grants += usize::from(!stopped.can_grant || prompts(&mut gates.learning));
                summary.left_with_everything += usize::from(!is_lifted && prompts(&mut gates.widest_learning));
            }
        }
        Ok((decision != Decision::Allow).then_some(stopped))
    }

    /// The workspace of a session that began in `project`, with its gates made.
    fn enter(&mut self, project: &str) -> Result<Option<String>> {
        if let Some(workspace) = self.workspace_of.get(project) {
            return Ok(workspace.clone());
        }
        let workspace = self.location.workspace(self.dirs, project)?;
        if !self.gates.contains_key(&workspace) {
            let gates = Gates::new(self.config.clone().resolve(workspace.clone())?.settings)?;
            // A preset that saves nothing is still shown.
            for (change, _) in &gates.changed {
                self.summary.saved_by(*change);
            }
            self.gates.insert(workspace.clone(), gates);
        }
        self.workspace_of.insert(project.into(), workspace.clone());
        Ok(workspace)
    }

    pub fn finish(self, counts: InputCounts) -> Summary {
        Summary { rules: self.needs.best(), counts, ..self.summary }
    }
}

impl Summary {
    fn saved_by(&mut self, change: Change) -> &mut usize {
        match change {
            Change::Preset(preset) => self.presets.entry(preset.to_string()).or_default(),
            Change::Deep => &mut self.deep,
        }
    }
}

impl Gates {
    fn new(settings: Settings) -> Result<Self> {
        let presets = Preset::ALL.into_iter().filter(|preset| !settings.presets.contains(preset)).map(Change::Preset);
        let changes: Vec<_> = presets.chain((settings.analysis != Analysis::Deep).then_some(Change::Deep)).collect();
        let with = |changes: &[Change]| {
            let mut settings = settings.clone();
            for change in changes {
                match *change {
                    Change::Preset(preset) => settings.presets.push(preset),
                    Change::Deep => settings.analysis = Analysis::Deep,
                }
            }
            Gate::new(settings, &OsFileSystem)
        };
        Ok(Self {
            current: with(&[])?,
            changed: changes.iter().map(|&change| Ok((change, with(&[change])?))).collect::<Result<_>>()?,
            widest: with(&changes)?,
            learning: with(&[])?,
            widest_learning: with(&changes)?,
        })
    }
}

fn wider_offers(verdict: &Verdict) -> Vec<Wanted> {
    let offers = verdict.grants().map(|offer| {
        let exact = offer.exact().to_string();
        let rule = offer.prefix().map_or_else(|| exact.clone(), |prefix| prefix.to_string());
        Wanted { rule, dir: offer.dir().into(), exact }
    });
    offers.collect()
}

fn prompts_and_learns(gate: &mut Gate, command: &str, cwd: &str, disk: &Disk, scratch: &mut Scratch) -> bool {
    let verdict = gate.check(command, cwd, disk, scratch);
    let prompts = verdict.decision() == Decision::Ask;
    for grant in wider_offers(&verdict).iter().filter_map(|wanted| Grant::new(&wanted.rule, &wanted.dir).ok()) {
        gate.add_grant(grant, disk);
    }
    prompts
}
