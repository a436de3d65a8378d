//! `shvet log`

use std::collections::VecDeque;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use shvet::Decision;

use crate::cli::config::Config;
use crate::cli::dirs::{self, Dirs};
use crate::cli::files;
use crate::cli::lines::{Line, Lines};
use crate::cli::log::{self, Entry};
use crate::cli::report::quoted;
use crate::cli::style::{self, DIM, PLAIN, STRONG, escape};

/// The modes in which a host puts to a person, or refuses, what its own rules do not allow.
const WATCHED_MODES: [&str; 5] = ["default", "plan", "acceptEdits", "auto_edit", "dontAsk"];

#[derive(Args)]
pub struct LogArgs {
    /// How many of the latest decisions to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20)]
    lines: usize,
    /// Show them all
    #[arg(long, conflicts_with = "lines")]
    all: bool,
    /// Show only allow, ask or deny
    #[arg(long)]
    decision: Option<Decision>,
    /// Show only what shvet left to a host that may not have asked anybody
    #[arg(long)]
    unreviewed: bool,
    /// Start with this day (2027-01-31, in UTC), or this long ago (7d, 12h)
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    since: Option<String>,
    /// End with this day, or this long ago
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    until: Option<String>,
    /// Show only what ran in or under this directory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, num_args = 0..=1, default_missing_value = ".")]
    project: Option<PathBuf>,
    /// Show only this session of the host
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: LogArgs) -> Result<ExitCode> {
    let (dirs, mut out) = (Dirs::from_env(), style::stdout());
    let entries = latest(&dirs, &args)?;
    if args.json {
        entries.iter().try_for_each(|entry| style::write_json(&mut out, entry))?;
    } else if log::files(&dirs)?.is_empty() {
        // A fault in the policy may be why.
        Config::load(&dirs, None)?;
        writeln!(
            out,
            "nothing is logged; to start, set `log = true` in {}",
            escape(dirs.abbreviate(dirs.policy_file()?))
        )?;
    } else {
        write_entries(&mut out, &dirs, &entries)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// A day or a time as the start of an entry's `time`, so that the two compare as text.
fn moment(text: &str) -> Result<String> {
    let text = text.trim();
    if humantime::parse_rfc3339(&format!("{text}T00:00:00Z")).is_ok() {
        return Ok(text.into());
    }
    let ago = |span| SystemTime::now().checked_sub(span).unwrap_or(UNIX_EPOCH).max(UNIX_EPOCH);
    let time = humantime::parse_rfc3339_weak(text).ok().or_else(|| humantime::parse_duration(text).ok().map(ago));
    Ok(humantime::format_rfc3339_seconds(time.context("write a day like 2027-01-31, or a span like 7d")?).to_string())
}

impl LogArgs {
    fn wants(&self, entry: &Entry) -> bool {
        self.decision.is_none_or(|decision| decision.name() == entry.decision)
            && self.since.as_ref().is_none_or(|since| entry.time >= *since)
            && self.until.as_ref().is_none_or(|until| entry.time <= *until || entry.time.starts_with(until))
            && (self.session.is_none() || self.session == entry.session)
            && (!self.unreviewed || is_unreviewed(entry))
    }
}

/// A host that does not say its mode may not have asked either.
fn is_unreviewed(entry: &Entry) -> bool {
    entry.decision == "ask"
        && entry.hook.as_deref() == Some("none")
        && !entry.mode.as_deref().is_some_and(|mode| WATCHED_MODES.contains(&mode))
}

/// Who asked and what came of it, as in "claude, bypassPermissions mode, left to the host".
fn circumstances(entry: &Entry) -> String {
    let hook = entry.hook.as_deref().filter(|&hook| hook != entry.decision).map(|hook| match hook {
        "none" => "left to the host".into(),
        hook => format!("the hook said {hook}"),
    });
    let parts = [
        Some(entry.source.clone()),
        entry.file_use.as_ref().map(|how| format!("a file tool's {how}")),
        entry.mode.as_ref().map(|mode| format!("{mode} mode")),
        hook,
        entry.answer.as_ref().map(|answer| format!("answered {answer}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn latest(dirs: &Dirs, args: &LogArgs) -> Result<Vec<Entry>> {
    // The log has a directory as the host named it, which may be through a link.
    let names = |dir: &PathBuf| anyhow::Ok([std::path::absolute(dir)?, dirs::resolve_planned_dir(dir)?.into()]);
    let project = args.project.as_ref().map(names).transpose()?;
    let is_in_project =
        |cwd: &str| project.as_ref().is_none_or(|names| names.iter().any(|it| Path::new(cwd).starts_with(it)));
    let (mut entries, mut unreadable) = (VecDeque::new(), 0);
    for path in log::files(dirs)? {
        let Some(mut lines) = files::open(&path)?.map(Lines::new) else { continue };
        while let Some(Line::Whole(line) | Line::TooLong(line)) = lines.next(|| Ok(()))? {
            match serde_json::from_slice::<Entry>(line) {
                Ok(entry) if args.wants(&entry) && is_in_project(&entry.cwd) => entries.push_back(entry),
                Ok(_) => {}
                // A writer that finds another in mid-line ends that line too.
                Err(_) if line.is_empty() => {}
                Err(_) => unreadable += 1,
            }
            if !args.all && entries.len() > args.lines {
                entries.pop_front();
            }
        }
    }
    if unreadable > 0 {
        style::warn(format_args!("skipped {} of the log", style::count(unreadable, "damaged line")));
    }
    Ok(entries.into())
}

/// Entries stand under their day and directory, so that a line is left for the command.
fn write_entries(out: &mut impl Write, dirs: &Dirs, entries: &[Entry]) -> Result<()> {
    fn day_and_time(entry: &Entry) -> (&str, &str) {
        entry.time.trim_end_matches('Z').split_once('T').unwrap_or_default()
    }
    for group in entries.chunk_by(|a, b| a.cwd == b.cwd && day_and_time(a).0 == day_and_time(b).0) {
        let place =
            if group[0].cwd.is_empty() { "an unknown directory".into() } else { dirs.abbreviate(&group[0].cwd) };
        writeln!(out, "{STRONG}{}{STRONG:#} {DIM}{} (UTC){DIM:#}", escape(place), escape(day_and_time(&group[0]).0))?;
        for entry in group {
            let (time, colour) = (escape(day_and_time(entry).1), entry.decision.parse().map_or(PLAIN, style::of));
            let (decision, source) = (escape(&entry.decision), escape(circumstances(entry)));
            let command = quoted(&entry.command);
            writeln!(out, "  {DIM}{time}{DIM:#}  {colour}{decision:<5}{colour:#}  {command}  {DIM}({source}){DIM:#}")?;
            if let Some(reason) = entry.reason.as_ref().filter(|_| entry.decision != "allow") {
                writeln!(out, "{:19}{DIM}{}{DIM:#}", "", quoted(reason))?;
            }
        }
    }
    Ok(())
}
