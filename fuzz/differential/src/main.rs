//! The execution differential: runs what a gate allows under real shells, and checks the effects against its verdict.

mod bench;
mod campaign;
mod canary;
mod case;
mod catalog;
mod effects;
mod findings;
mod fixture;
mod gate;
mod generate;
mod grammar;
mod job;
mod judge;
mod layout;
mod licence;
mod losses;
mod mode;
mod mutate;
mod options;
mod peer;
mod policy;
mod probes;
mod releases;
mod restrictions;
mod sandbox;
mod scenario;
mod segments;
mod shrink;
mod snapshot;
mod spell;
mod survey;
mod tally;
mod trace;
mod work;
mod worker;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use campaign::Campaign;
use gate::Launch;
use generate::Generator;
use mode::Mode;
use options::Options;

/// The files of one type in a directory of the repository, in a fixed order.
fn files_in(directory: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(layout::REPOSITORY).join(directory)).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files
}

fn generators(options: &Options, seed: u64) -> Result<Vec<Generator>> {
    let corpus = if options.corpus.is_empty() { files_in("corpus", "jsonl") } else { options.corpus.clone() };
    let cases = corpus.iter().map(|file| case::read(file)).collect::<Result<Vec<_>>>()?.concat();
    let generator = |mode| {
        let needs_shvet = matches!(mode, Mode::Rules | Mode::Presets);
        ensure!(!needs_shvet || matches!(options.launch(), Launch::Shvet(..)), "only shvet can be given a policy");
        if mode != Mode::Catalog {
            return Generator::new(mode, seed, cases.clone(), Vec::new());
        }
        let entries = catalog::read(&files_in("src/programs/catalog", "toml"), &options.program)?;
        let seeds = if options.corpus.is_empty() { catalog::examples(&entries) } else { cases.clone() };
        Generator::new(mode, seed, seeds, entries)
    };
    options.modes().into_iter().map(generator).collect()
}

/// The processes here take turns, and waking one on another core costs more than its turn does.
fn stay_on_this_core() -> Result<()> {
    let mut core = CpuSet::new();
    core.set(sched_getcpu());
    Ok(sched_setaffinity(None, &core)?)
}

fn run(options: &Options) -> Result<ExitCode> {
    stay_on_this_core()?;
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..).into());
    eprintln!("seed {seed}");
    let mut campaign = Campaign::new(options, seed);
    let outcome = match &options.recheck {
        Some(file) => campaign.recheck(&case::read(file)?),
        None => campaign.explore(&mut generators(options, seed)?),
    };
    let (tally, findings) = (&campaign.tally, campaign.findings.count());
    if tally.total.asked > 0 {
        println!("{}", tally.table());
        println!("seed {seed}: {} different texts ran, with {findings} findings", tally.texts.len());
    }
    if findings > 0 {
        println!("the findings are in {}", options.findings.display());
    }
    outcome.map(|()| ExitCode::from(u8::from(findings > 0)))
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
