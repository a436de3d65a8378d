//! Times shvet and its peers on the same commands, in one process. The commands are never executed.

mod chart;
mod corpus;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use logos::Logos;
use peers::{HOME, WORKSPACE, gate_with_policy, median, settings, time};
use shvet::{Analysis, FileSystem, Gate, OsFileSystem, Scratch};

/// Time per command of shvet and of other shell parsers and gates.
#[derive(Parser)]
struct Arguments {
    /// One {"command": …} a line. Commands are judged as if run in /home/dev/project
    corpus: PathBuf,
    /// Print one object of mean nanoseconds per command
    #[arg(long)]
    json: bool,
    /// Also draw the parsers and the gates that touch no disk, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Passes over the corpus for each contestant; the best time of each batch of commands counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Run only these contestants, as for a profile
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Also list each contestant's slowest commands
    #[arg(long, value_name = "COUNT", default_value_t = 0, conflicts_with = "json")]
    slowest: usize,
}

/// The least that any parser must do: cut the text into words, strings and operators.
#[derive(Logos)]
#[logos(skip r"[ \t]+")]
enum Floor {
    #[regex(r#"[^ \t\n|&;()<>'"]+"#)]
    Word,
    #[regex(r#"'[^']*'|"([^"\\]|\\(.|\n))*""#)]
    Quoted,
    #[regex(r"[\n|&;()<>]")]
    Operator,
}

/// Commands timed together: enough to hide the cost of the clock, and few enough that other processes seldom
/// interrupt even the slowest contestant.
const BATCH: usize = 16;

/// Each comparison that has a target: what is timed, beside what, and the least ratio of their speeds.
const TARGETS: &[(&str, &str, Statistic, f64)] = &[
    ("shvet-parse", "logos-floor", Statistic::Mean, 1.0 / 3.0),
    ("shvet-parse", "rable", Statistic::Mean, 12.0),
    ("shvet-parse", "tree-sitter-bash", Statistic::Mean, 20.0),
    ("shvet-check", "rust-bash-classify", Statistic::Mean, 30.0),
    ("shvet-check-empty", "rust-bash-classify", Statistic::Mean, 40.0),
    ("shvet-check-fs", "rust-bash-classify", Statistic::Median, 5.0),
    ("shvet-check-1000-rules", "shvet-check-10-rules", Statistic::Mean, 0.5),
];

const CHARTED: [&str; 6] =
    ["shvet-parse", "rable", "tree-sitter-bash", "shvet-check", "shvet-check-empty", "rust-bash-classify"];

#[derive(Clone, Copy, Debug)]
enum Statistic {
    Mean,
    Median,
}

struct Contestant<'a> {
    name: &'static str,
    commands: &'a [String],
    run: Box<dyn FnMut(&str) + 'a>,
    /// The best time so far for each batch of commands.
    best: Vec<Duration>,
    /// The time of each command by itself.
    single: Vec<Duration>,
}

impl<'a> Contestant<'a> {
    fn new<T>(name: &'static str, commands: &'a [String], mut run: impl FnMut(&str) -> T + 'a) -> Self {
        let run = Box::new(move |command: &str| drop(black_box(run(command))));
        Self { name, commands, run, best: vec![Duration::MAX; commands.len().div_ceil(BATCH)], single: Vec::new() }
    }

    fn checking(name: &'static str, commands: &'a [String], gate: Gate, cwd: &'a str, fs: &'a impl FileSystem) -> Self {
        let mut scratch = Scratch::new();
        Self::new(name, commands, move |command| gate.check(command, cwd, fs, &mut scratch).decision())
    }

    /// Never inlined, so that a profiler can be told to count only this.
    #[inline(never)]
    fn pass(&mut self) {
        for (batch, best) in self.commands.chunks(BATCH).zip(&mut self.best) {
            *best = time(|| batch.iter().for_each(|command| (self.run)(command))).min(*best);
        }
    }

    /// A pass of its own, since reading the clock for each command would add to the mean.
    fn time_singly(&mut self) {
        self.single = self.commands.iter().map(|command| time(|| (self.run)(command))).collect();
    }

    fn print_slowest(&self, count: usize) {
        let mut timed: Vec<_> = self.single.iter().zip(self.commands).collect();
        timed.sort_unstable();
        for (duration, command) in timed.iter().rev().take(count) {
            let start: String = command.escape_default().take(160).collect();
            println!("{:<24}{duration:>10.1?}  {start}", self.name);
        }
    }

    fn nanoseconds(&self, statistic: Statistic) -> f64 {
        match statistic {
            Statistic::Mean => self.best.iter().sum::<Duration>().as_nanos() as f64 / self.commands.len() as f64,
            Statistic::Median => median(self.single.clone()).as_nanos() as f64,
        }
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let commands = &corpus::load(&arguments.corpus)?;
    let tree = corpus::Tree::read_by(commands)?;
    let (memory, empty) = (&tree.in_memory(), &corpus::Tree::empty().in_memory());
    let in_memory = |name, gate| Contestant::checking(name, commands, gate, WORKSPACE, memory);

    let directory = tempfile::tempdir()?;
    let home = directory.path().to_str().context("the temporary directory's name is not UTF-8")?;
    let workspace = format!("{home}/project");
    tree.write(workspace.as_ref())?;
    let moved: Vec<_> = commands.iter().map(|command| command.replace(HOME, home)).collect();
    let on_disk = Gate::new(settings(home, Analysis::default()), &OsFileSystem)?;

    let mut parser = shvet::syntax::Parser::new();
    let mut tree_sitter = tree_sitter::Parser::new();
    tree_sitter.set_language(&tree_sitter_bash::LANGUAGE.into())?;
    let database = bash_classify::load_database(None)?;

    let mut contestants = vec![
        Contestant::new("logos-floor", commands, |command| Floor::lexer(command).count()),
        Contestant::new("shvet-parse", commands, move |command| parser.parse(command).command_count()),
        Contestant::new("rable", commands, |command| rable::parse(command, false)),
        Contestant::new("tree-sitter-bash", commands, move |command| tree_sitter.parse(command, None)),
        in_memory("shvet-check", Gate::new(settings(HOME, Analysis::default()), memory)?),
        Contestant::checking(
            "shvet-check-empty",
            commands,
            Gate::new(settings(HOME, Analysis::default()), empty)?,
            WORKSPACE,
            empty,
        ),
        in_memory("shvet-check-deep", Gate::new(settings(HOME, Analysis::Deep), memory)?),
        in_memory("shvet-check-10-rules", gate_with_policy(10, memory)?),
        in_memory("shvet-check-1000-rules", gate_with_policy(1000, memory)?),
        Contestant::checking("shvet-check-fs", &moved, on_disk, &workspace, &OsFileSystem),
        Contestant::new("rust-bash-classify", commands, |command| {
            bash_classify::classify_expression(command, Some(&database))
        }),
    ];
    if let Some(unknown) = arguments.only.iter().find(|name| contestants.iter().all(|known| known.name != *name)) {
        let names: Vec<_> = contestants.iter().map(|contestant| contestant.name).collect();
        anyhow::bail!("no contestant is named {unknown:?}; choose from {}", names.join(", "));
    }
    contestants
        .retain(|contestant| arguments.only.is_empty() || arguments.only.iter().any(|name| name == contestant.name));

    // They take turns, so that a busy spell on the machine hits them all.
    for _ in 0..arguments.rounds {
        contestants.iter_mut().for_each(Contestant::pass);
    }
    if let Some(file) = &arguments.chart {
        let drawn = contestants.iter().filter(|one| CHARTED.contains(&one.name));
        let times: Vec<_> = drawn.map(|one| (one.name, one.nanoseconds(Statistic::Mean))).collect();
        std::fs::write(file, chart::svg(&times)).with_context(|| format!("cannot write {}", file.display()))?;
    }
    if arguments.json {
        let means = contestants.iter().map(|one| (one.name.into(), one.nanoseconds(Statistic::Mean).round().into()));
        println!("{}", serde_json::Value::Object(means.collect()));
    } else {
        contestants.iter_mut().for_each(Contestant::time_singly);
        print_table(&contestants);
        contestants.iter().for_each(|one| one.print_slowest(arguments.slowest));
    }
    Ok(())
}

fn print_table(contestants: &[Contestant<'_>]) {
    println!("{:<24}{:>10}{:>10}", "ns per command", "mean", "median");
    for one in contestants {
        println!(
            "{:<24}{:>10.0}{:>10.0}",
            one.name,
            one.nanoseconds(Statistic::Mean),
            one.nanoseconds(Statistic::Median)
        );
    }
    println!();
    for &(ours, theirs, statistic, target) in TARGETS {
        let find = |name| contestants.iter().find(|one| one.name == name).map(|one| one.nanoseconds(statistic));
        if let (Some(our_time), Some(their_time)) = (find(ours), find(theirs)) {
            let (ratio, statistic) = (their_time / our_time, format!("{statistic:?}").to_lowercase());
            println!("{ours} runs at {ratio:.2}x the speed of {theirs} ({statistic}; target {target:.2}x)");
        }
    }
}
