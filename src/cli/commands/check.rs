//! `shvet check`

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use shvet::Scratch;

use crate::cli::checker::{Checker, Invocation};
use crate::cli::options::{self, GateOptions};
use crate::cli::ruling::{Choice, Ruling};
use crate::cli::workspaces::Workspaces;
use crate::cli::{batch, prompt, report, status, style};

#[derive(Args)]
pub struct CheckArgs {
    /// The shell command, as one argument, or - to read it from standard input
    #[arg(required_unless_present = "batch")]
    command: Vec<String>,
    /// Print the answer as one JSON object
    #[arg(long)]
    json: bool,
    /// Read one {"command", "cwd"?} a line, and print one JSON answer a line
    #[arg(long, conflicts_with = "command")]
    batch: bool,
    /// Put an ask to the person at the terminal, which turns it into allow or deny
    #[arg(long)]
    prompt: bool,
    #[command(flatten)]
    gate: GateOptions,
}

pub fn run(args: CheckArgs) -> Result<ExitCode> {
    if args.batch {
        return serve(&args).map(|()| ExitCode::SUCCESS);
    }
    let (command, cwd) = (options::command_text(&args.command)?, args.gate.location.cwd()?);
    let invocation = Invocation::new(&command, &cwd)?;
    let checker = Checker::open(&args.gate, invocation.cwd)?;
    let mut scratch = Scratch::new();
    let ruling = args.rule(&checker, invocation, &mut scratch)?;

    let mut out = style::stdout();
    if args.json {
        style::write_json(&mut out, &ruling)?;
    } else {
        checker.warn_if_untrusted();
        out.write_all(report::ruling(&checker, invocation, &ruling)?.as_bytes())?;
    }
    out.flush()?;
    Ok(status::of(ruling.decision()))
}

fn serve(args: &CheckArgs) -> Result<()> {
    let mut workspaces = Workspaces::new(&args.gate)?;
    let mut scratch = Scratch::new();
    batch::serve(|request, json| {
        if request.follows_wait {
            workspaces.refresh();
        }
        let (checker, cwd) = workspaces.get(request.cwd.as_deref())?;
        let ruling = args.rule(checker, Invocation::new(&request.command, cwd)?, &mut scratch)?;
        style::write_json(json, &ruling)?;
        if matches!(ruling.choice, Some(Choice::Session | Choice::Always | Choice::Wider)) {
            workspaces.refresh();
        }
        Ok(())
    })
}

impl CheckArgs {
    fn rule<'a>(
        &self,
        checker: &'a Checker,
        invocation: Invocation<'a>,
        scratch: &'a mut Scratch,
    ) -> Result<Ruling<'a>> {
        let ruling = if self.prompt {
            prompt::consult(checker, invocation, scratch)?
        } else {
            Ruling { verdict: checker.verdict(invocation, scratch), choice: None }
        };
        checker.record("check", invocation, &ruling);
        Ok(ruling)
    }
}
