//! `shvet log`

use std::collections::VecDeque;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use shvet::Decision;

use crate::cli::dirs::Dirs;
use crate::cli::files;
use crate::cli::lines::{Line, Lines};
use crate::cli::log::{self, Entry};
use crate::cli::report::quoted;
use crate::cli::style::{self, DIM, PLAIN, STRONG, escape};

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

fn latest(dirs: &Dirs, args: &LogArgs) -> Result<Vec<Entry>> {
    let wanted = args.decision.map(|decision| decision.to_string());
    let (mut entries, mut unreadable) = (VecDeque::new(), 0);
    for path in log::files(dirs)? {
        let Some(mut lines) = files::open(&path)?.map(Lines::new) else { continue };
        while let Some(Line::Whole(line) | Line::TooLong(line)) = lines.next(|| Ok(()))? {
            match serde_json::from_slice::<Entry>(line) {
                Ok(entry) if wanted.as_ref().is_none_or(|wanted| *wanted == entry.decision) => entries.push_back(entry),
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
            let answer = entry.answer.as_ref().map(|answer| format!(", answered {answer}")).unwrap_or_default();
            let (decision, source) = (escape(&entry.decision), escape(format_args!("{}{answer}", entry.source)));
            let command = quoted(&entry.command);
            writeln!(out, "  {DIM}{time}{DIM:#}  {colour}{decision:<5}{colour:#}  {command}  {DIM}({source}){DIM:#}")?;
            if let Some(reason) = entry.reason.as_ref().filter(|_| entry.decision != "allow") {
                writeln!(out, "{:19}{DIM}{}{DIM:#}", "", quoted(reason))?;
            }
        }
    }
    Ok(())
}
