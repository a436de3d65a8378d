//! A campaign's counts.

use std::collections::HashSet;
use std::fmt::Write;
use std::time::{Duration, Instant};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub asked: usize,
    /// Commands that were allowed, and run in each shell.
    pub run: usize,
    /// Those of them that a limit ended in some shell.
    pub cut_short: usize,
    /// Those of them that did what they should not.
    pub failed: usize,
    pub time: Duration,
}

impl Counts {
    fn add(&mut self, other: Self) {
        self.asked += other.asked;
        self.run += other.run;
        self.cut_short += other.cut_short;
        self.failed += other.failed;
        self.time += other.time;
    }
}

pub struct Tally {
    /// For modes, worlds and releases, the counts under each name.
    groups: [Vec<(&'static str, Counts)>; 3],
    pub total: Counts,
    /// The texts that ran. One text may run in several worlds and releases, and under several policies.
    pub texts: HashSet<String>,
    counted: Instant,
    reported: Instant,
}

impl Tally {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            groups: Default::default(),
            total: Counts::default(),
            texts: HashSet::new(),
            counted: now,
            reported: now,
        }
    }

    /// Adds counts, and the time since the last were added, under a mode, a world and a set of releases.
    pub fn add(&mut self, names: [&'static str; 3], counts: Counts) {
        let now = Instant::now();
        let counts = Counts { time: now - std::mem::replace(&mut self.counted, now), ..counts };
        self.total.add(counts);
        for (group, name) in self.groups.iter_mut().zip(names) {
            match group.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => sum.add(counts),
                None => group.push((name, counts)),
            }
        }
        if now - self.reported >= PROGRESS_INTERVAL {
            let Counts { run, failed, time, .. } = self.total;
            eprintln!("{} s: {run} run, {failed} failed; now {}", time.as_secs(), names.join(", "));
            self.reported = now;
        }
    }

    /// A Markdown table, with a row for each mode, world and set of releases.
    pub fn table(&self) -> String {
        let mut table = String::new();
        let mut row = |name: &str, cells: [String; 5]| {
            let _ = writeln!(table, "| {name:<20} | {} |", cells.map(|cell| format!("{cell:>9}")).join(" | "));
        };
        row("", ["asked", "run", "cut short", "failed", "seconds"].map(String::from));
        row("---", ["---:"; 5].map(String::from));
        let groups = ["mode", "world", "releases"].into_iter().zip(&self.groups);
        let rows = groups.flat_map(|(kind, group)| group.iter().map(move |(name, it)| (format!("{kind} {name}"), *it)));
        for (name, it) in rows.chain([("all".to_owned(), self.total)]) {
            row(&name, [it.asked, it.run, it.cut_short, it.failed, it.time.as_secs() as usize].map(|n| n.to_string()));
        }
        table
    }
}
