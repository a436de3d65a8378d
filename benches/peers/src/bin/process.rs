//! Times whole processes, from spawn to exit, as a host sees its hook.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use peers::{grants, median, rules, time};
use serde_json::json;
use shvet::Decision;

/// It reads git's index, and needs one of the grants.
const COMMAND: &str = "git diff --stat && script1 --check";

/// What the hook is asked in a large repository, what that is timed beside, and the most that the ratio should be.
const IN_LARGE_REPOSITORY: [(&str, &[&str], f64); 5] = [
    ("git status", &["git", "status"], 0.025),
    ("git diff", &["git", "diff"], 0.05),
    ("grep -r x .", &["find", "."], 0.4),
    ("rg x", &["find", "."], 0.4),
    ("git reset --hard", &["git", "status"], 1.0),
];

/// Time of `shvet hook claude` with 60 rules and 50 grants, beside empty programs and rust-bash-classify.
#[derive(Parser)]
struct Arguments {
    /// A release build of shvet
    shvet: PathBuf,
    /// Runs of each program, of which the median counts
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Time it in a repository of 60,000 files instead
    #[arg(long)]
    large: bool,
}

/// Its name, its file, its arguments and its input.
type Program<'a> = (&'a str, &'a Path, &'a [&'a str], &'a Path);

/// A throwaway home with a project in it. Nothing reads the real user's settings.
struct Home {
    root: PathBuf,
    project: String,
}

impl Home {
    fn new(root: &Path, shvet: &Path) -> Result<Self> {
        let root = root.canonicalize()?;
        let home = Self { project: format!("{}/project", root.display()), root };
        home.write("project/README.md", "TODO\n")?;
        for arguments in [["init", "-q"], ["add", "."]] {
            succeed(home.command(Path::new("git")).args(arguments))?;
        }
        let list = |wanted| json!(rules(60).filter(|rule| rule.0 == wanted).map(|rule| rule.1).collect::<Vec<_>>());
        let lists = [Decision::Allow, Decision::Ask, Decision::Deny]
            .map(|decision| format!("{decision} = {}\n", list(decision)));
        home.write(".config/shvet/policy.toml", &(lists.concat() + "presets = ['standard']\n"))?;
        for rule in grants(50) {
            succeed(home.command(shvet).args(["grant", "add", &rule, "--dir", &home.project]))?;
        }
        Ok(home)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        fs::write(&path, text)?;
        Ok(path)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", &self.root).env("CLAUDE_PROJECT_DIR", &self.project).current_dir(&self.project);
        command
    }

    fn payload(&self, command: &str) -> Result<PathBuf> {
        let payload = json!({
            "session_id": "s1", "cwd": self.project, "permission_mode": "default", "hook_event_name": "PreToolUse",
            "tool_name": "Bash", "tool_input": {"command": command, "description": "Look around"}, "tool_use_id": "t1",
        });
        self.write("payload.json", &payload.to_string())
    }

    /// The median milliseconds of each program, which take turns.
    fn race<const N: usize>(&self, runs: u32, programs: [Program<'_>; N]) -> Result<[f64; N]> {
        let mut times = programs.map(|_| Vec::new());
        for _ in 0..runs {
            for ((name, program, words, input), times) in programs.iter().zip(&mut times) {
                let (mut command, mut status) = (self.command(program), None);
                command.args(*words).stdin(File::open(input)?).stdout(Stdio::null());
                times.push(time(|| status = command.status().ok()));
                ensure!(status.is_some_and(|status| status.success()), "{name} failed");
            }
        }
        Ok(times.map(|times| median(times).as_secs_f64() * 1e3))
    }

    /// Compiles `fn main() {}` as shvet's release profile would, with these flags for linking.
    fn empty_program(&self, name: &str, linking: &[&str]) -> Result<PathBuf> {
        let (source, program) = (self.write("empty.rs", "fn main() {}\n")?, self.root.join(name));
        let flags = ["-O", "-Clto=fat", "-Cstrip=symbols", "-Cpanic=abort"];
        succeed(Command::new("rustc").args(flags).args(linking).arg(source).arg("-o").arg(&program))?;
        Ok(program)
    }
}

/// Runs a command that must succeed, and gives its output.
fn succeed(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn in_large_repository(home: &Home, shvet: &Path) -> Result<()> {
    for n in 0..60_000 {
        home.write(&format!("project/packages/p{}/module{}/file{n}.ts", n / 2000, n / 40), "export {};\n")?;
    }
    // git reads every file that is as new as its index, at each status.
    std::thread::sleep(Duration::from_secs(1));
    let identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"];
    for arguments in [&["add", "."][..], &["commit", "-qm", "all"], &["repack", "-adq"]] {
        succeed(home.command(Path::new("git")).args(identity).args(arguments))?;
    }
    println!("{:<18}{:>10}  {:<12}{:>10}{:>8}{:>8}", "hook for", "ms", "beside", "ms", "ratio", "target");
    for (command, peer, target) in IN_LARGE_REPOSITORY {
        let (payload, name) = (home.payload(command)?, peer.join(" "));
        let answer = succeed(home.command(shvet).args(["hook", "claude"]).stdin(File::open(&payload)?))?;
        ensure!(answer.is_empty() || answer.contains("\"allow\""), "the hook objected to `{command}`: {answer}");
        let [ours, theirs] = home.race(
            21,
            [(command, shvet, &["hook", "claude"], &payload), (&name, peer[0].as_ref(), &peer[1..], &payload)],
        )?;
        println!("{command:<18}{ours:>10.2}  {name:<12}{theirs:>10.1}{:>8.3}{target:>8.3}", ours / theirs);
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let shvet = arguments.shvet.canonicalize().with_context(|| format!("cannot find {}", arguments.shvet.display()))?;
    let classify = std::env::current_exe()?.with_file_name("classify");
    ensure!(classify.exists(), "{} is missing; run `cargo build --release` in benches/peers", classify.display());
    let directory = tempfile::tempdir()?;
    let home = Home::new(directory.path(), &shvet)?;

    if arguments.large {
        return in_large_repository(&home, &shvet);
    }

    let (payload, text) = (home.payload(COMMAND)?, home.write("command.txt", COMMAND)?);
    // A hook that gave up early would look fast.
    let answer = succeed(home.command(&shvet).args(["hook", "claude"]).stdin(File::open(&payload)?))?;
    ensure!(answer.contains("\"allow\""), "the hook did not allow the command: {answer}");

    let programs: [Program<'_>; 6] = [
        ("shvet hook claude", &shvet, &["hook", "claude"], &payload),
        ("shvet check", &shvet, &["check", "--", COMMAND], &text),
        ("shvet parse", &shvet, &["parse", "--", COMMAND], &text),
        (
            "empty, static",
            &home.empty_program("static", &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"])?,
            &[],
            &payload,
        ),
        ("empty, dynamic", &home.empty_program("dynamic", &[])?, &[], &payload),
        ("rust-bash-classify", &classify, &[], &text),
    ];
    let medians = home.race(arguments.runs, programs)?;
    println!("{:<20}{:>10}{:>14}", "whole process", "median ms", "hook / this");
    for ((name, ..), milliseconds) in programs.iter().zip(medians) {
        println!("{name:<20}{milliseconds:>10.3}{:>14.2}", medians[0] / milliseconds);
    }
    println!("\nThe target is at most 1.6 for the empty program that is linked like shvet.");
    Ok(())
}
