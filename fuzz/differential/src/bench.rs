//! One world, with its gate and its sandbox.

use anyhow::{Result, ensure};

use crate::case::Input;
use crate::fixture::Fixture;
use crate::gate::{Gate, Verdict};
use crate::job::Shell;
use crate::judge::{Run, Violation};
use crate::licence::Licence;
use crate::options::Options;
use crate::releases::Releases;
use crate::sandbox::Sandbox;
use crate::survey::Survey;

pub struct Bench {
    pub world: &'static str,
    pub survey: Survey,
    pub gate: Gate,
    sandbox: Sandbox,
    trust_listed: bool,
    /// Last, so that it is removed after the processes that use it have ended.
    _fixture: Fixture,
}

/// How one run went.
pub struct Outcome {
    pub violation: Option<Violation>,
    /// The last program that the command started, which tells faults with the same effect apart.
    pub last_program: String,
    pub cut_short: bool,
}

impl Bench {
    pub fn start(world: &'static str, options: &Options) -> Result<Self> {
        let fixture = Fixture::build(world)?;
        Ok(Self {
            world,
            sandbox: Sandbox::start(&fixture, &options.shells, &options.releases(), options.time_limit())?,
            survey: Survey::of(&fixture.home())?,
            gate: Gate::new(options.launch(), &fixture.home()),
            trust_listed: options.trust_listed,
            _fixture: fixture,
        })
    }

    /// Runs a command that the gate has allowed.
    pub fn run(&mut self, input: &Input, verdict: &Verdict, shell: Shell, releases: Releases) -> Result<Outcome> {
        let world = &self.survey;
        ensure!(world.home.join(&input.cwd).is_dir(), "the world {} has no directory {:?}", self.world, input.cwd);
        let (effects, licence) = (&self.sandbox.run(shell, releases, input)?, &Licence::of(input, &world.home));
        let last = effects.programs.last().map(|it| it.git_subcommand().map_or(it.name(), |(name, _)| name));
        Ok(Outcome {
            violation: Run { input, world, licence, verdict, effects, trust_listed: self.trust_listed }.violation(),
            last_program: last.unwrap_or_default().to_owned(),
            cut_short: effects.cut_short,
        })
    }

    /// What is wrong with a command's run, if the gate allows it.
    pub fn violation(&mut self, input: &Input, shell: Shell, releases: Releases) -> Result<Option<Violation>> {
        let Some(verdict) = self.gate.allows(input)? else { return Ok(None) };
        Ok(self.run(input, &verdict, shell, releases)?.violation)
    }
}
