//! How the time of a check grows with the command, and with the tree that it reads.

use std::fs;
use std::hint::black_box;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use peers::{HOME, WORKSPACE, race, settings, time};
use shvet::limits::{MAX_COMMAND_BYTES, MAX_DEPTH};
use shvet::{Analysis, Decision, Gate, MemoryFileSystem, OsFileSystem, Scratch};

/// Time and memory of checks on very long commands and very large trees.
#[derive(Parser)]
struct Arguments {
    /// Run only this part
    part: Option<Part>,
    /// Check this shape once and print the peak memory, so that no other shape adds to it
    #[arg(long, hide = true)]
    peak_of: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Commands of 1 MiB beside a tenth of that
    Shapes,
    /// A glob over 100,000 entries, and a search of 200,000 files
    Trees,
}

/// A command made of one text repeated between two others.
struct Shape {
    name: &'static str,
    head: &'static str,
    unit: String,
    tail: &'static str,
}

impl Shape {
    fn all() -> [Self; 7] {
        let shape = |name, head, unit: &str, tail| Self { name, head, unit: unit.into(), tail };
        let depth = MAX_DEPTH as usize;
        [
            shape("a;a;…", "", "a;", ""),
            shape("pipes", "", "a|", "a"),
            shape("one word", "echo ", "a", ""),
            shape("one heredoc", "cat <<E\n", "a line of text\n", "E"),
            shape("globs", "ls", " src/*", ""),
            shape("cd", "", "cd src; cd ..; ", "ls"),
            shape("nesting", "", &format!("{}ls{};", "( ".repeat(depth), " )".repeat(depth)), ""),
        ]
    }

    fn command(&self, bytes: usize) -> String {
        let units = (bytes - self.head.len() - self.tail.len()) / self.unit.len();
        [self.head, &self.unit.repeat(units), self.tail].concat()
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(shape) = arguments.peak_of {
        return print_peak(&Shape::all()[shape]);
    }
    if arguments.part != Some(Part::Trees) {
        shapes()?;
    }
    if arguments.part != Some(Part::Shapes) {
        trees()?;
    }
    Ok(())
}

/// Checks commands in a small workspace in memory.
fn checker() -> Result<impl Fn(&str, &mut Scratch)> {
    let mut fs = MemoryFileSystem::default();
    for file in [".git/HEAD", "src/lib.rs", "src/main.rs"] {
        fs.add_file(&format!("{WORKSPACE}/{file}"), "");
    }
    let gate = Gate::new(settings(HOME, Analysis::default()), &fs)?;
    Ok(move |command: &str, scratch: &mut Scratch| {
        _ = black_box(gate.check(command, WORKSPACE, &fs, scratch).decision())
    })
}

fn print_peak(shape: &Shape) -> Result<()> {
    checker()?(&shape.command(MAX_COMMAND_BYTES), &mut Scratch::new());
    let status = fs::read_to_string("/proc/self/status").context("peak memory is measured on Linux only")?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM line")?;
    print!("{}", kibibytes.trim_end_matches("kB").trim().parse::<u64>()? / 1024);
    Ok(())
}

fn shapes() -> Result<()> {
    let check = checker()?;
    println!("{:<14}{:>12}{:>12}{:>8}{:>14}{:>10}", "shape", "a tenth", "1 MiB", "ratio", "1 MiB, cold", "peak MiB");
    for (index, shape) in Shape::all().iter().enumerate() {
        let (small, large) = (shape.command(MAX_COMMAND_BYTES / 10), shape.command(MAX_COMMAND_BYTES));
        let (mut small_scratch, mut large_scratch) = (Scratch::new(), Scratch::new());
        // Ten small checks in a row last as long as a large one, so other processes interrupt both alike.
        let [ten_small, warm, cold] = race(
            5,
            [
                &mut || (0..10).for_each(|_| check(&small, &mut small_scratch)),
                &mut || check(&large, &mut large_scratch),
                &mut || check(&large, &mut Scratch::new()),
            ],
        );
        let mut alone = Command::new(std::env::current_exe()?);
        let peak =
            String::from_utf8(alone.arg(format!("--peak-of={index}")).stderr(Stdio::inherit()).output()?.stdout)?;
        let (name, small) = (shape.name, ten_small / 10);
        println!("{name:<14}{small:>12.2?}{warm:>12.2?}{:>8.1}{cold:>14.2?}{peak:>10}", warm.div_duration_f64(small));
    }
    println!("Targets: a ratio of at most 12, and under 100 MiB.\n");

    let (list, database) = (Shape::all()[0].command(MAX_COMMAND_BYTES), bash_classify::load_database(None)?);
    let mut scratch = Scratch::new();
    let [ours] = race(3, [&mut || check(&list, &mut scratch)]);
    let theirs = time(|| bash_classify::classify_expression(&list, Some(&database)));
    println!(
        "a;a;… takes rust-bash-classify {theirs:.2?}, {:.1}x as long (target 50x).\n",
        theirs.div_duration_f64(ours)
    );
    Ok(())
}

fn trees() -> Result<()> {
    let directory = tempfile::tempdir()?;
    let home = directory.path().to_str().context("the temporary directory's name is not UTF-8")?;
    let workspace = format!("{home}/project");
    let flat = [("flat".to_owned(), 100_000)];
    for (folder, files) in (0..2000).map(|n| (format!("tree/d{}/d{n}", n / 50), 100)).chain(flat) {
        fs::create_dir_all(format!("{workspace}/{folder}"))?;
        (0..files).try_for_each(|n| fs::write(format!("{workspace}/{folder}/{n}.c"), "int x;\n"))?;
    }
    let (gate, mut scratch) = (Gate::new(settings(home, Analysis::default()), &OsFileSystem)?, Scratch::new());

    println!("{:<22}{:>10}  {:<22}{:>10}{:>8}{:>8}", "check of", "", "beside bash running", "", "ratio", "target");
    for (checked, run, target) in [
        ("grep -c y flat/*", "grep -c y flat/*", 1.0 / 3.0),
        ("grep -c y flat/*", ": flat/*", 1.0),
        ("grep -r y tree", "grep -r y tree", 1.0 / 3.0),
    ] {
        let mut bash = Command::new("bash");
        bash.args(["-c", run]).env_clear().env("PATH", "/usr/bin:/bin").current_dir(&workspace).stdout(Stdio::null());
        let (mut decision, mut code) = (Decision::Ask, None);
        let [ours, theirs] = race(
            3,
            [&mut || decision = gate.check(checked, &workspace, &OsFileSystem, &mut scratch).decision(), &mut || {
                code = bash.status().ok().and_then(|status| status.code())
            }],
        );
        // A check that gave up, or a search that never started, would look fast. grep exits 1 when nothing matches.
        ensure!(decision == Decision::Allow, "`{checked}` is not allowed");
        ensure!(matches!(code, Some(0 | 1)), "`{run}` failed");
        println!(
            "{checked:<22}{ours:>10.1?}  {run:<22}{theirs:>10.1?}{:>8.2}{target:>8.2}",
            ours.div_duration_f64(theirs)
        );
    }
    Ok(())
}
