//! What the benchmarks share: the clock, and the policy that shvet is timed with.

use std::time::{Duration, Instant};

use anyhow::Result;
use shvet::{Analysis, Decision, FileSystem, Gate, Grant, Preset, Rule, Settings};

/// The home directory that commands are judged in.
pub const HOME: &str = "/home/dev";
/// The workspace under it.
pub const WORKSPACE: &str = "/home/dev/project";

/// How long one call takes.
pub fn time<T>(run: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(run());
    start.elapsed()
}

/// The best time of each contestant. They take turns, so that a busy spell on the machine hits them all.
pub fn race<const N: usize>(rounds: usize, mut contestants: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..rounds {
        for (best, run) in best.iter_mut().zip(&mut contestants) {
            *best = time(run).min(*best);
        }
    }
    best
}

/// The middle value.
pub fn median(mut times: Vec<Duration>) -> Duration {
    let middle = times.len() / 2;
    *times.select_nth_unstable(middle).1
}

/// Settings with the `standard` presets, for a workspace named `project` in `home`.
pub fn settings(home: &str, analysis: Analysis) -> Settings {
    Settings {
        workspace: Some(format!("{home}/project")),
        home: Some(home.into()),
        presets: Preset::STANDARD.to_vec(),
        analysis,
        ..Settings::default()
    }
}

/// Distinct rules of every form, many of them for programs that real commands use.
pub fn rules(count: usize) -> impl Iterator<Item = (Decision, String)> {
    const PROGRAMS: [&str; 7] = ["git", "npm", "cargo", "docker", "gh", "make", "python"];
    (0..count).map(|n| {
        let program = PROGRAMS[n % PROGRAMS.len()];
        match n % 10 {
            0 => (Decision::Deny, format!("bash({program} wipe{n}:*)")),
            1 => (Decision::Ask, format!("bash({program} publish{n}:*)")),
            2 => (Decision::Deny, format!("read(vault{n}/**)")),
            3 => (Decision::Allow, format!("edit(~/notes{n}/**)")),
            4 => (Decision::Allow, format!("bash({program} build{n} * --quiet)")),
            5 | 6 => (Decision::Allow, format!("bash(tool{n}:*)")),
            _ => (Decision::Allow, format!("bash({program} run task{n})")),
        }
    })
}

/// The rules of distinct grants.
pub fn grants(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|n| if n % 2 == 0 { format!("bash(npm run job{n})") } else { format!("bash(script{n}:*)") })
}

/// A gate for [`WORKSPACE`] with `count` rules and as many grants.
pub fn gate_with_policy(count: usize, fs: &impl FileSystem) -> Result<Gate> {
    let mut settings = settings(HOME, Analysis::default());
    settings.rules = rules(count).map(|(decision, rule)| Rule::new(decision, &rule)).collect::<Result<_, _>>()?;
    settings.grants = grants(count).map(|rule| Grant::new(&rule, WORKSPACE)).collect::<Result<_, _>>()?;
    Ok(Gate::new(settings, fs)?)
}
