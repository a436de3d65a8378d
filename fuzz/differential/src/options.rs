//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};

use crate::fixture::WORLDS;
use crate::gate::Launch;
use crate::job::Shell;
use crate::mode::Mode;
use crate::releases::Releases;

/// Runs the commands that a gate allows under real shells, in a sandbox, and reports whatever they do that they should
/// not. Exits 0 with no finding, 1 with any, and 2 if it could not run.
#[derive(Parser)]
pub struct Options {
    /// What the generator favours, separated by commas [default: shell]
    #[arg(long, value_enum, value_delimiter = ',')]
    mode: Vec<Mode>,
    /// The worlds of the fixture, separated by commas [default: plain]
    #[arg(long, value_delimiter = ',', value_parser = world_parser())]
    world: Vec<&'static str>,
    /// Whose releases of the programs run, separated by commas [default: debian]
    #[arg(long, value_enum, value_delimiter = ',')]
    releases: Vec<Releases>,
    /// Makes all modes, worlds and releases the default
    #[arg(long)]
    all: bool,
    /// Makes the campaign repeatable [default: random]
    #[arg(long)]
    pub seed: Option<u64>,
    /// How many allowed commands to generate in all and run in each shell, after the corpus
    #[arg(long, default_value_t = 2000)]
    pub runs: usize,
    /// Commands to run first and then mutate, one {"command", "cwd"?, "world"?} a line; repeatable [default:
    /// corpus/*.jsonl]
    #[arg(long, value_name = "FILE")]
    pub corpus: Vec<PathBuf>,
    /// Generates nothing, and runs each finding of this file again, in its own world and under its own policy
    #[arg(long, value_name = "FILE", conflicts_with_all = ["corpus", "runs", "mode", "world"])]
    pub recheck: Option<PathBuf>,
    /// The catalog's entries to probe, such as `rg` or `git log`, separated by commas [default: all that are installed]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub program: Vec<String>,
    /// The shells to run, separated by commas
    #[arg(long, value_enum, value_delimiter = ',', default_value = "bash,dash,zsh")]
    pub shells: Vec<Shell>,
    /// The case file to which shrunk findings are added
    #[arg(long, value_name = "FILE", default_value = "findings.jsonl")]
    pub findings: PathBuf,
    /// A case file to which each command that runs is added, to count or repeat several campaigns' commands
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Stops after this many findings [default: 20, or 500 with --all]
    #[arg(long, value_name = "COUNT")]
    max_findings: Option<usize>,
    /// How long one run may take
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 1000)]
    time_limit: u64,
    /// Accepts secret, guarded and outside paths that the verdict lists, for a gate whose rules allow some
    #[arg(long)]
    pub trust_listed: bool,
    /// The shvet binary to judge when no other gate is given
    #[arg(long, value_name = "FILE", env = "SHVET", default_value = "shvet")]
    shvet: String,
    /// A gate that speaks the batch protocol, with its arguments; or only flags, for `shvet check --batch`
    #[arg(last = true)]
    gate: Vec<String>,
}

fn world_parser() -> impl TypedValueParser<Value = &'static str> {
    PossibleValuesParser::new(WORLDS).map(|name| WORLDS.into_iter().find(|world| *world == name).unwrap_or(WORLDS[0]))
}

impl Options {
    /// Those given; else all, or the first.
    fn chosen<T: Copy>(&self, given: &[T], all: &[T]) -> Vec<T> {
        match given {
            [] if self.all || self.recheck.is_some() => all,
            [] => &all[..1],
            given => given,
        }
        .to_vec()
    }

    pub fn modes(&self) -> Vec<Mode> {
        self.chosen(&self.mode, Mode::value_variants())
    }

    pub fn worlds(&self) -> Vec<&'static str> {
        self.chosen(&self.world, &WORLDS)
    }

    pub fn releases(&self) -> Vec<Releases> {
        self.chosen(&self.releases, Releases::value_variants())
    }

    pub fn max_findings(&self) -> usize {
        self.max_findings.unwrap_or(if self.all { 500 } else { 20 })
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_millis(self.time_limit)
    }

    pub fn launch(&self) -> Launch {
        match self.gate.split_first() {
            Some((program, arguments)) if !program.starts_with('-') => Launch::Other(program.clone(), arguments.into()),
            _ => Launch::Shvet(self.shvet.clone(), self.gate.clone()),
        }
    }
}
