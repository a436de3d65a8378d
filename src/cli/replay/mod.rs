//! `shvet replay`: judges the commands that agents ran in the past, and shows what would have saved prompts.

mod accept;
mod disk;
mod gates;
mod groups;
mod inputs;
mod opencode;
mod report;
mod suggestions;
mod summary;
mod tally;
mod transcript;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::ValueHint;

use super::config::Config;
use super::dirs::Dirs;
use super::hook::Host;
use super::options::{LocationOptions, PolicyOptions};
use super::style;
use inputs::Inputs;
pub use report::write_overview;
pub use summary::Summary;
use tally::Tally;

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// Transcripts, directories of them, or {"command"} lines; `-` is standard input [default: every transcript found]
    #[arg(value_name = "FILES", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also list each command that is not allowed, with what would allow it
    #[arg(long)]
    list: bool,
    /// Also apply this agent's own rules, as its hook would
    #[arg(long, value_name = "NAME", ignore_case = true)]
    host: Option<Host>,
    #[command(flatten)]
    location: LocationOptions,
    #[command(flatten)]
    policy: PolicyOptions,
}

/// Replays all the history that is found, with a progress bar. `None` if there is none.
pub fn of_history(config: Config, dirs: &Dirs) -> Result<Option<Summary>> {
    let location = LocationOptions::default();
    let mut tally = Tally::new(config, &location, None, dirs)?;
    let counts = Inputs::find(dirs)?.read(true, |call| tally.add(call).map(drop))?;
    Ok(Some(tally.finish(counts)).filter(|summary| summary.commands > 0 || !summary.counts.faults.is_empty()))
}

pub fn run(args: ReplayArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let mut tally = Tally::new(args.policy.config(&dirs)?, &args.location, args.host, &dirs)?;
    let inputs = if args.files.is_empty() { Inputs::find(&dirs)? } else { Inputs::named(&args.files)? };
    let places = inputs::places(&dirs).iter().map(|place| dirs.abbreviate(place)).collect::<Vec<_>>().join(", ");
    ensure!(!inputs.is_empty(), "found no transcript in {places}; name a file of {{\"command\": …}} lines to replay");
    let (mut out, width, mut list) = (style::stdout(), style::width(), Vec::new());
    let counts = inputs.read(args.json || !args.list, |call| {
        match tally.add(call)?.filter(|_| args.list) {
            Some(listed) if args.json => list.push(listed),
            Some(listed) => report::write_listed(&mut out, &listed, width)?,
            None => {}
        }
        Ok(())
    })?;
    let summary = Summary { list: args.list.then_some(list), ..tally.finish(counts) };

    if args.json {
        style::write_json(&mut out, &summary)?;
    } else {
        if args.list && summary.allowed < summary.commands {
            writeln!(out)?;
        }
        report::write(&mut out, &summary, &dirs, width)?;
    }
    out.flush()?;
    if !args.json && io::stdin().is_terminal() && io::stdout().is_terminal() {
        accept::offer(&mut out, &summary.rules_after_best, &dirs)?;
    } else if !args.json {
        report::write_how_to_keep(&mut out, &summary.rules_after_best, &dirs)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
