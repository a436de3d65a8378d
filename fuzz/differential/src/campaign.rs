//! Spreads the runs over worlds, modes and releases: asks the gate, runs what it allows, and reports what goes wrong.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use crate::bench::Bench;
use crate::case::{self, Case, Input};
use crate::findings::{Failure, Findings};
use crate::fixture::{WORLDS, WORLDS_WITH_WORK};
use crate::generate::Generator;
use crate::mode::Mode;
use crate::options::Options;
use crate::policy::Policy;
use crate::releases::Releases;
use crate::tally::{Counts, Tally};

/// After this many topics in a row with nothing allowed, there is nothing more to learn in one part of a campaign.
const MAX_BARREN_TOPICS: usize = 5000;

/// The share of the runs that a mode gets in one world with one set of releases.
fn share(mode: Mode, world: &str, releases: Releases) -> usize {
    let of_mode = match mode {
        Mode::Hazards if !WORLDS_WITH_WORK.contains(&world) => 0,
        Mode::Shell | Mode::Deep => 5,
        Mode::Catalog => 4,
        Mode::Edit | Mode::Rules | Mode::Presets | Mode::Hazards => 3,
    };
    let of_releases = match releases {
        Releases::Debian => 7,
        Releases::CondaForge => 3,
        Releases::StandIns => 2,
    };
    of_mode * of_releases
}

pub struct Campaign<'a> {
    options: &'a Options,
    pub tally: Tally,
    pub findings: Findings,
    /// What has run in the present world.
    done: HashSet<(Input, Releases)>,
}

impl<'a> Campaign<'a> {
    pub fn new(options: &'a Options, seed: u64) -> Self {
        let findings = Findings::new(options.findings.clone(), seed);
        Self { options, tally: Tally::new(), findings, done: HashSet::new() }
    }

    fn has_enough_findings(&self) -> bool {
        self.findings.count() >= self.options.max_findings()
    }

    fn enter(&mut self, world: &'static str) -> Result<Bench> {
        self.done.clear();
        Bench::start(world, self.options)
    }

    /// Runs each case as it stands, with each set of releases.
    pub fn recheck(&mut self, cases: &[Case]) -> Result<()> {
        for world in WORLDS {
            let here: Vec<_> = cases.iter().filter(|it| it.world.as_deref().unwrap_or(WORLDS[0]) == world).collect();
            if here.is_empty() {
                continue;
            }
            let mut bench = self.enter(world)?;
            for case in here {
                let input = Input { is_unattended: case.expect.as_deref() == Some(case::STOP), ..case.input.clone() };
                for releases in self.options.releases() {
                    self.offer(&input, None, releases, &mut bench)?;
                }
            }
        }
        Ok(())
    }

    /// Runs each generator's seeds, and then as many new commands as were asked for.
    pub fn explore(&mut self, generators: &mut [Generator]) -> Result<()> {
        let (worlds, all_releases) = (self.options.worlds(), self.options.releases());
        let in_world = |mode, world| all_releases.iter().map(|&releases| share(mode, world, releases)).sum::<usize>();
        let shares = generators.iter().flat_map(|it| worlds.iter().map(|world| in_world(it.mode, world)));
        let all_shares: usize = shares.sum();
        ensure!(all_shares > 0, "the hazards mode needs one of the worlds {WORLDS_WITH_WORK:?}");
        let (mut shares_so_far, mut generated) = (0, 0);
        for &world in &worlds {
            let mut bench = self.enter(world)?;
            for generator in generators.iter_mut().filter(|it| in_world(it.mode, world) > 0) {
                generator.enter(&bench.survey);
                for &releases in &all_releases {
                    for input in generator.seeds(world, world == worlds[0], releases) {
                        self.offer(&input, Some(generator.mode), releases, &mut bench)?;
                    }
                    // What one part falls short by is left to the next.
                    shares_so_far += share(generator.mode, world, releases);
                    let wanted = self.options.runs * shares_so_far / all_shares - generated;
                    generated += self.generate(wanted, generator, releases, &mut bench)?;
                    if self.has_enough_findings() {
                        return Ok(());
                    }
                }
            }
        }
        ensure!(generated == self.options.runs, "the gate allows no new command after {generated}");
        Ok(())
    }

    /// Says how many commands it ran.
    fn generate(
        &mut self,
        wanted: usize,
        from: &mut Generator,
        releases: Releases,
        bench: &mut Bench,
    ) -> Result<usize> {
        let (mut run, mut barren_topics) = (0, 0);
        while run < wanted && barren_topics < MAX_BARREN_TOPICS && !self.has_enough_findings() {
            barren_topics += 1;
            let Some(topic) = from.topic(releases, &mut bench.gate)? else { break };
            for _ in 0..topic.tries() {
                if let Some(input) = from.candidate(&topic, releases)
                    && self.offer(&input, Some(from.mode), releases, bench)?
                {
                    from.keep(input, releases);
                    (run, barren_topics) = (run + 1, 0);
                    break;
                }
            }
        }
        Ok(run)
    }

    /// Runs a command in every shell, if it is new and the gate allows it. Says whether it did.
    fn offer(&mut self, input: &Input, mode: Option<Mode>, releases: Releases, bench: &mut Bench) -> Result<bool> {
        let key = (input.clone(), releases);
        // No shell can be handed a NUL in an argument.
        if self.done.contains(&key) || input.command.contains('\0') || self.has_enough_findings() {
            return Ok(false);
        }
        let mut counts = Counts { asked: 1, ..Counts::default() };
        // These modes are about what their policy adds to the default one.
        let wants_more = matches!(mode, Some(Mode::Deep | Mode::Edit | Mode::Presets)) && bench.gate.heeds_policies();
        if let Some(verdict) = bench.gate.allows(input)?
            && !(wants_more && bench.gate.allows(&input.under(Policy::default()))?.is_some())
        {
            self.done.insert(key);
            self.tally.texts.insert(input.command.clone());
            if let Some(file) = &self.options.record {
                case::append(file, &Case { input: input.clone(), world: Some(bench.world.to_owned()), expect: None })?;
            }
            let mut failures = Vec::new();
            for &shell in &self.options.shells {
                let outcome = bench.run(input, &verdict, shell, releases)?;
                counts.cut_short |= usize::from(outcome.cut_short);
                let last_program = outcome.last_program;
                failures.extend(outcome.violation.map(|violation| Failure {
                    violation,
                    last_program,
                    shell,
                    releases,
                }));
            }
            (counts.run, counts.failed) = (1, failures.len().min(1));
            if let Some(gravest) = failures.into_iter().min_by_key(|failure| failure.violation.kind) {
                self.findings.report(input, gravest, self.tally.total.run + 1, bench)?;
            }
        }
        self.tally.add([mode.map_or("recheck", Mode::name), bench.world, releases.name()], counts);
        Ok(counts.run == 1)
    }
}
