//! `shvet replay`: judges the commands that agents ran in the past, and shows what would have saved prompts.

mod accept;
mod disk;
mod inputs;
mod report;
mod suggestions;
mod summary;
mod tally;
mod transcript;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueHint;

use super::dirs::Dirs;
use super::options::{LocationOptions, PolicyOptions};
use super::style;
use inputs::Inputs;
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
    #[arg(long, conflicts_with = "json")]
    list: bool,
    #[command(flatten)]
    location: LocationOptions,
    #[command(flatten)]
    policy: PolicyOptions,
}

pub fn run(args: ReplayArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let mut tally = Tally::new(args.policy.config(&dirs)?, &args.location, &dirs)?;
    let inputs = if args.files.is_empty() { Inputs::find(&dirs)? } else { Inputs::named(&args.files)? };
    let mut out = style::stdout();
    let width = style::width();
    let counts = inputs.read(!args.list, |call| {
        let stopped = tally.add(call)?;
        match stopped.filter(|_| args.list) {
            Some(stopped) => Ok(report::write_stopped(&mut out, call.command, &stopped, width)?),
            None => Ok(()),
        }
    })?;
    let summary = tally.finish(counts);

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
        accept::offer(&mut out, &summary.rules, &dirs)?;
    } else if !args.json {
        report::write_how_to_keep(&mut out, &summary.rules, &dirs)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
