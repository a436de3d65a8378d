//! Asks the gate, runs what it allows, and reports what goes wrong.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::case::{Case, Input};
use crate::gate::Gate;
use crate::judge::{Judge, Kind, Violation};
use crate::sandbox::{Sandbox, Shell};
use crate::shrink::shrink;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

/// One fault shows in many commands. Only this many with the same shell, kind and subject are shrunk and saved.
const MAX_ALIKE: usize = 3;

/// The parts of the rig.
pub struct Bench {
    pub gate: Gate,
    /// A stricter gate, whose allowed commands are not of interest.
    pub baseline: Option<Gate>,
    pub sandbox: Sandbox,
    pub judge: Judge,
    pub shells: Vec<Shell>,
}

pub struct Campaign {
    bench: Bench,
    findings_path: PathBuf,
    seed: u64,
    asked: u64,
    allowed: HashSet<String>,
    cut_short: BTreeMap<Shell, u64>,
    violations: BTreeMap<(Shell, Kind, String), usize>,
    findings: HashSet<Input>,
    started: Instant,
    reported: Instant,
}

impl Campaign {
    pub fn new(bench: Bench, findings_path: PathBuf, seed: u64) -> Self {
        Self {
            cut_short: bench.shells.iter().map(|&shell| (shell, 0)).collect(),
            bench,
            findings_path,
            seed,
            asked: 0,
            allowed: HashSet::new(),
            violations: BTreeMap::new(),
            findings: HashSet::new(),
            started: Instant::now(),
            reported: Instant::now(),
        }
    }

    /// How many distinct commands have run in each shell.
    pub fn runs(&self) -> usize {
        self.allowed.len()
    }

    pub fn findings(&self) -> usize {
        self.findings.len()
    }

    /// Runs a command in every shell, if it is new and the gate allows it. Says whether it did.
    pub fn offer(&mut self, input: &Input) -> Result<bool> {
        if self.reported.elapsed() >= PROGRESS_INTERVAL {
            eprintln!("{}", self.progress());
            self.reported = Instant::now();
        }
        // No shell can be handed a NUL in an argument.
        if self.allowed.contains(&input.command) || input.command.contains('\0') {
            return Ok(false);
        }
        self.asked += 1;
        let Some(verdict) = self.bench.gate.allows(input)? else { return Ok(false) };
        if let Some(baseline) = &mut self.bench.baseline
            && baseline.allows(input)?.is_some()
        {
            return Ok(false);
        }
        self.allowed.insert(input.command.clone());
        let mut gravest: Option<(Violation, Shell)> = None;
        for &shell in &self.bench.shells {
            let effects = self.bench.sandbox.run(shell, input)?;
            *self.cut_short.entry(shell).or_default() += u64::from(effects.cut_short);
            let violation = self.bench.judge.violation(&verdict, &effects);
            gravest = gravest.into_iter().chain(violation.map(|violation| (violation, shell))).min();
        }
        if let Some((violation, shell)) = gravest {
            self.report(input, shell, violation)?;
        }
        Ok(true)
    }

    fn violation(&mut self, input: &Input, shell: Shell) -> Result<Option<Violation>> {
        let Some(verdict) = self.bench.gate.allows(input)? else { return Ok(None) };
        Ok(self.bench.judge.violation(&verdict, &self.bench.sandbox.run(shell, input)?))
    }

    fn report(&mut self, input: &Input, shell: Shell, mut violation: Violation) -> Result<()> {
        let topic = violation.subject.split(' ').next().unwrap_or_default().to_owned();
        let alike = self.violations.entry((shell, violation.kind, topic)).or_default();
        *alike += 1;
        if *alike > MAX_ALIKE {
            return Ok(());
        }
        let input = input.with(shrink(&input.command, |command| {
            let smaller = self.violation(&input.with(command), shell)?.filter(|found| found.kind == violation.kind);
            Ok(smaller.map(|found| violation = found).is_some())
        })?);
        if !self.findings.insert(input.clone()) {
            return Ok(());
        }
        let why = format!("{} {violation}", shell.name());
        println!("finding: {:?} in ~/{}: {why}", input.command, input.cwd.escape_debug());
        let id = format!("differential-{}-{}", self.seed, self.findings.len());
        let mut file = (File::options().create(true).append(true).open(&self.findings_path))
            .with_context(|| format!("cannot write {}", self.findings_path.display()))?;
        crate::peer::send(&mut file, &Case { id, input: &input, expect: "not-allow", why })
    }

    pub fn progress(&self) -> String {
        let cut_short: Vec<String> =
            self.cut_short.iter().map(|(shell, count)| format!("{} {count}", shell.name())).collect();
        format!(
            "{} s: {} asked, {} allowed and run in each shell (cut short: {}), {} broke their verdict, {} findings",
            self.started.elapsed().as_secs(),
            self.asked,
            self.runs(),
            cut_short.join(", "),
            self.violations.values().sum::<usize>(),
            self.findings(),
        )
    }
}
