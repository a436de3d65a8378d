//! The execution differential: runs what a gate allows under real shells, and checks the effects against its verdict.

mod campaign;
mod case;
mod catalog;
mod fixture;
mod gate;
mod generate;
mod grammar;
mod judge;
mod mutate;
mod peer;
mod sandbox;
mod shrink;
mod snapshot;
mod trace;
mod worker;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;

use campaign::{Bench, Campaign};
use catalog::Catalog;
use fixture::Fixture;
use gate::Gate;
use generate::{Generator, Mode};
use judge::Judge;
use sandbox::{Sandbox, Shell};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// How many members of a topic are offered to the gate before another topic gets its turn.
const TRIES_PER_TOPIC: usize = 40;

/// After this many topics in a row with nothing allowed, there is nothing more to learn about the gate.
const MAX_BARREN_TOPICS: usize = 2000;

/// Runs the commands that a gate allows under real shells, in a sandbox, and reports whatever they do that the verdict
/// did not list. Exits 0 with no finding, 1 with any, and 2 if it could not run.
#[derive(Parser)]
struct Options {
    /// What the generator favours
    #[arg(long, value_enum, default_value = "shell")]
    mode: Mode,
    /// Makes the campaign repeatable [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// How many distinct allowed commands to generate and run in each shell, after the corpus
    #[arg(long, default_value_t = 2000)]
    runs: usize,
    /// Commands to run first and then mutate, one {"command", "cwd"?} a line; repeatable [default: corpus/*.jsonl]
    #[arg(long, value_name = "FILE")]
    corpus: Vec<PathBuf>,
    /// The shells to run, separated by commas
    #[arg(long, value_enum, value_delimiter = ',', default_value = "bash,dash,zsh")]
    shells: Vec<Shell>,
    /// The case file to which shrunk findings are added
    #[arg(long, value_name = "FILE", default_value = "findings.jsonl")]
    findings: PathBuf,
    /// Stops after this many findings
    #[arg(long, value_name = "COUNT", default_value_t = 20)]
    max_findings: usize,
    /// How long one run may take
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 1000)]
    time_limit: u64,
    /// Accepts secret, guarded and outside paths that the verdict lists, for a gate whose rules allow some
    #[arg(long)]
    trust_listed: bool,
    /// The shvet binary to judge when no other gate is given
    #[arg(long, value_name = "FILE", env = "SHVET", default_value = "shvet")]
    shvet: String,
    /// A gate that speaks the batch protocol, with its arguments; or only flags, for `shvet check --batch`
    #[arg(last = true)]
    gate: Vec<String>,
}

impl Options {
    /// The gate's command line, and that of the stricter gate whose commands are left out.
    fn gates(&self, fixture: &Fixture) -> (Vec<String>, Option<Vec<String>>) {
        if self.gate.first().is_some_and(|word| !word.starts_with('-')) {
            return (self.gate.clone(), None);
        }
        let workspace = format!("--workspace={}", fixture.home().join(fixture::WORKSPACE).display());
        let plain = [&[self.shvet.clone(), "check".into(), "--batch".into(), workspace], &self.gate[..]].concat();
        let flag = match self.mode {
            Mode::Deep => "--analysis=deep",
            Mode::Edit => "--preset=edit",
            Mode::Shell | Mode::Catalog => return (plain, None),
        };
        ([&plain[..], &[flag.into()]].concat(), Some(plain))
    }

    fn seeds(&self, catalog: Option<&Catalog>) -> Result<Vec<case::Input>> {
        let files = match catalog {
            _ if !self.corpus.is_empty() => self.corpus.clone(),
            Some(catalog) => return Ok(catalog.examples().collect()),
            None => files_in(&Path::new(REPOSITORY).join("corpus"), "jsonl"),
        };
        Ok(files.iter().map(|file| case::read(file)).collect::<Result<Vec<_>>>()?.concat())
    }
}

/// The files of one type in a directory, in a fixed order.
fn files_in(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(directory).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files
}

fn start(options: &Options, fixture: &Fixture) -> Result<Bench> {
    let (gate, baseline) = options.gates(fixture);
    Ok(Bench {
        sandbox: Sandbox::start(fixture, &options.shells, Duration::from_millis(options.time_limit))?,
        gate: Gate::start(&gate, fixture)?,
        baseline: baseline.map(|words| Gate::start(&words, fixture)).transpose()?,
        judge: Judge {
            home: fixture.home(),
            trust_listed: options.trust_listed,
            git_may_commit: options.mode == Mode::Edit,
        },
        shells: options.shells.clone(),
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    let catalog_files = files_in(&Path::new(REPOSITORY).join("src/programs/catalog"), "toml");
    let catalog = (options.mode == Mode::Catalog).then(|| Catalog::read(&catalog_files)).transpose()?;
    let seeds = options.seeds(catalog.as_ref())?;
    let fixture = Fixture::build()?;
    for input in &seeds {
        ensure!(fixture.home().join(&input.cwd).is_dir(), "the fixture has no directory {:?}", input.cwd);
    }
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let mut campaign = Campaign::new(start(options, &fixture)?, options.findings.clone(), seed);
    let has_enough_findings = |campaign: &Campaign| campaign.findings() >= options.max_findings;

    for input in &seeds {
        if !has_enough_findings(&campaign) {
            campaign.offer(input)?;
        }
    }
    eprintln!("seed {seed}: ran {} of the {} given commands", campaign.runs(), seeds.len());

    let goal = campaign.runs() + options.runs;
    let mut generator = Generator::new(options.mode, seed, seeds, catalog)?;
    let mut barren_topics = 0;
    while campaign.runs() < goal && !has_enough_findings(&campaign) {
        ensure!(barren_topics < MAX_BARREN_TOPICS, "the gate allows no new command; {}", campaign.progress());
        barren_topics += 1;
        let topic = generator.topic();
        for _ in 0..TRIES_PER_TOPIC {
            if let Some(input) = generator.candidate(&topic)
                && campaign.offer(&input)?
            {
                generator.keep(input);
                barren_topics = 0;
                break;
            }
        }
    }
    println!("seed {seed}, {}", campaign.progress());
    if campaign.findings() > 0 {
        println!("the findings are in {}", options.findings.display());
    }
    Ok(ExitCode::from(u8::from(campaign.findings() > 0)))
}

fn main() -> ExitCode {
    // Inside the sandbox, this program is also the worker and the launcher.
    let mut arguments = std::env::args_os().skip(1);
    let outcome = match (arguments.next(), arguments.next()) {
        (Some(role), Some(place)) if role == "worker" => worker::work(Path::new(&place)).map(|()| ExitCode::SUCCESS),
        (Some(role), None) if role == "launcher" => worker::launch().map(|()| ExitCode::SUCCESS),
        _ => run(&Options::parse()),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
