//! `shvet check`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use shvet::{FileUse, Scratch};

use crate::cli::checker::{Checker, Invocation};
use crate::cli::options::{self, GateOptions};
use crate::cli::ruling::{Choice, Ruling};
use crate::cli::workspaces::Workspaces;
use crate::cli::{batch, prompt, report, status, style};

#[derive(Args)]
pub struct CheckArgs {
    /// The shell command, as one argument, or - to read it from standard input
    #[arg(required_unless_present_any = ["batch", "read", "write"])]
    command: Vec<String>,
    /// Print the answer as one JSON object
    #[arg(long)]
    json: bool,
    /// Read one {"command", "cwd"?, "id"?, "session"?, "workspace"?} a line, and print one JSON answer a line
    #[arg(long, conflicts_with = "command")]
    batch: bool,
    /// Judge a file tool's read of PATH, or its search if that is a directory
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new(), value_hint = ValueHint::AnyPath)]
    #[arg(conflicts_with_all = ["command", "batch", "prompt"])]
    read: Option<String>,
    /// Judge a file tool's write to PATH
    #[arg(long, value_name = "PATH", value_parser = NonEmptyStringValueParser::new(), value_hint = ValueHint::AnyPath)]
    #[arg(conflicts_with_all = ["command", "batch", "prompt", "read"])]
    write: Option<String>,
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
    let of_path = |path, how| Invocation { command: path, cwd: &cwd, file_use: Some(how) };
    let invocation = match (args.read.as_deref(), args.write.as_deref()) {
        (Some(path), _) if Path::new(&cwd).join(path).is_dir() => of_path(path, FileUse::Search),
        (Some(path), _) => of_path(path, FileUse::Read),
        (_, Some(path)) => of_path(path, FileUse::Write),
        _ => Invocation::new(&command, &cwd)?,
    };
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
        let (checker, cwd) = workspaces.get(&request)?;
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
            checker.rule(invocation, scratch)
        };
        checker.record("check", invocation, &ruling);
        Ok(ruling)
    }
}
