//! `shvet check`

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use shvet::Scratch;

use crate::cli::judge::{Call, Judge, Ruling};
use crate::cli::judges::Judges;
use crate::cli::options::{self, GateOptions};
use crate::cli::prompt::Answer;
use crate::cli::{batch, report, status, style};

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
    let (command, cwd) = (options::command_text(&args.command)?, args.gate.place.cwd()?);
    let call = Call::new(&command, &cwd)?;
    let judge = Judge::open(&args.gate, call.cwd)?;
    let mut scratch = Scratch::new();
    let ruling = args.rule(&judge, call, &mut scratch)?;

    let mut out = style::stdout();
    if args.json {
        style::write_json(&mut out, &ruling)?;
    } else {
        judge.warn_if_untrusted();
        out.write_all(report::ruling(&judge, call, &ruling)?.as_bytes())?;
    }
    out.flush()?;
    Ok(status::of(ruling.decision()))
}

fn serve(args: &CheckArgs) -> Result<()> {
    let mut judges = Judges::new(&args.gate)?;
    let mut scratch = Scratch::new();
    batch::serve(|request, json| {
        if request.follows_wait {
            judges.refresh();
        }
        let (judge, cwd) = judges.get(request.cwd.as_deref())?;
        let ruling = args.rule(judge, Call::new(&request.command, cwd)?, &mut scratch)?;
        style::write_json(json, &ruling)?;
        if matches!(ruling.answer, Some(Answer::Session | Answer::Always | Answer::Wider)) {
            judges.refresh();
        }
        Ok(())
    })
}

impl CheckArgs {
    fn rule<'a>(&self, judge: &'a Judge, call: Call<'a>, scratch: &'a mut Scratch) -> Result<Ruling<'a>> {
        let ruling = if self.prompt { judge.consult(call, scratch)? } else { judge.rule(call, scratch) };
        judge.record("check", call, &ruling);
        Ok(ruling)
    }
}
