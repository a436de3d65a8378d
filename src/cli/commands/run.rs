//! `shvet run`

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Args;
use shvet::{Decision, Scratch};

use crate::cli::judge::{Call, Judge};
use crate::cli::options::{self, GateOptions};
use crate::cli::{report, status};

#[derive(Args)]
#[command(after_help = "The status is the command's own, or 126 if it was not approved.")]
pub struct RunArgs {
    /// The shell command, as one argument
    #[arg(required = true)]
    command: Vec<String>,
    #[command(flatten)]
    gate: GateOptions,
}

pub fn run(args: RunArgs) -> Result<ExitCode> {
    let (command, cwd) = (options::command_text(&args.command)?, args.gate.place.cwd()?);
    let call = Call::new(&command, &cwd)?;
    let judge = Judge::open(&args.gate, call.cwd)?;
    let mut scratch = Scratch::new();
    let ruling = judge.consult(call, &mut scratch)?;
    judge.record("run", call, &ruling);
    if ruling.decision() != Decision::Allow {
        judge.warn_if_untrusted();
        write!(anstream::stderr(), "{}", report::ruling(&judge, call, &ruling)?)?;
        return Ok(status::NOT_RUN.into());
    }
    // Bash takes this process's place, so its status and signals need no passing on.
    let mut bash = Command::new("bash");
    Err(bash.args(["-c", "--", call.command]).current_dir(call.cwd).env("PWD", call.cwd).exec())
        .context("cannot start bash")
}
