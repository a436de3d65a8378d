//! `shvet run`

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use clap::Args;
use shvet::{Decision, Scratch};

use crate::cli::checker::{Checker, Invocation};
use crate::cli::options::{self, GateOptions};
use crate::cli::{prompt, report, status};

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
    let (command, cwd) = (options::command_text(&args.command)?, args.gate.location.cwd()?);
    let invocation = Invocation::new(&command, &cwd)?;
    let checker = Checker::open(&args.gate, invocation.cwd)?;
    let mut scratch = Scratch::new();
    let ruling = prompt::consult(&checker, invocation, &mut scratch)?;
    checker.record("run", invocation, &ruling);
    if ruling.decision() != Decision::Allow {
        checker.warn_if_untrusted();
        write!(anstream::stderr(), "{}", report::ruling(&checker, invocation, &ruling)?)?;
        return Ok(status::NOT_RUN.into());
    }
    // Bash takes this process's place, so its status and signals need no passing on.
    let mut bash = Command::new("bash");
    Err(bash.args(["-c", "--", invocation.command]).current_dir(invocation.cwd).env("PWD", invocation.cwd).exec())
        .context("cannot start bash")
}
