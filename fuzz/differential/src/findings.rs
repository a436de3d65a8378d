//! Shrinks what went wrong, and keeps it in a case file.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::bench::Bench;
use crate::case::{self, Case, Input};
use crate::fixture::WORLDS;
use crate::job::Shell;
use crate::judge::{Kind, Violation};
use crate::releases::Releases;
use crate::shrink::shrink;

/// One fault shows in many commands. Only this many with the same kind, subject and last program are shrunk and saved.
const MAX_ALIKE: usize = 2;

/// A run that went wrong.
pub struct Failure {
    pub violation: Violation,
    pub last_program: String,
    pub shell: Shell,
    pub releases: Releases,
}

/// A finding, in the format of `corpus/`.
#[derive(Serialize)]
struct Line<'a> {
    id: String,
    #[serde(flatten)]
    case: &'a Case,
    why: &'a str,
}

pub struct Findings {
    path: PathBuf,
    seed: u64,
    alike: BTreeMap<(Kind, String, String), usize>,
    saved: HashSet<Input>,
}

impl Findings {
    pub fn new(path: PathBuf, seed: u64) -> Self {
        Self { path, seed, alike: BTreeMap::new(), saved: HashSet::new() }
    }

    pub fn count(&self) -> usize {
        self.saved.len()
    }

    /// Saves a failure at the given run of the campaign, unless enough like it are saved.
    pub fn report(&mut self, input: &Input, mut failure: Failure, run: usize, bench: &mut Bench) -> Result<()> {
        let topic = failure.violation.subject.split(' ').next().unwrap_or_default().to_owned();
        let alike = self.alike.entry((failure.violation.kind, topic, failure.last_program.clone())).or_default();
        *alike += 1;
        if *alike > MAX_ALIKE {
            return Ok(());
        }
        let input = smallest(input, &mut failure, bench)?;
        if !self.saved.insert(input.clone()) {
            return Ok(());
        }
        let expect = Some(if input.is_unattended { case::STOP } else { "not-allow" }.to_owned());
        let case = Case { input, world: (bench.world != WORLDS[0]).then(|| bench.world.to_owned()), expect };
        let why = format!("{} {}, with {} programs", failure.shell.name(), failure.violation, failure.releases.name());
        println!("finding at run {run}: {}: {why}", serde_json::to_string(&case)?);
        let id = format!("differential-{}-{}", self.seed, self.count());
        case::append(&self.path, &Line { id, case: &case, why: &why })
    }
}

/// The least of a command and its policy that fails in the same way.
fn smallest(input: &Input, failure: &mut Failure, bench: &mut Bench) -> Result<Input> {
    let mut still_fails = |input: &Input| {
        let found = bench.violation(input, failure.shell, failure.releases)?;
        Ok(found.filter(|it| it.kind == failure.violation.kind).map(|it| failure.violation = it).is_some())
    };
    let mut best = input.with(shrink(&input.command, |command| still_fails(&input.with(command)))?);
    'shrinking: loop {
        for policy in best.policy.smaller() {
            let smaller = best.under(policy);
            if still_fails(&smaller)? {
                best = smaller;
                continue 'shrinking;
            }
        }
        return Ok(best);
    }
}
