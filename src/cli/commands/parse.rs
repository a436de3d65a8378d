//! `shvet parse`

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use shvet::syntax::Parser;

use crate::cli::{batch, options, style};

#[derive(Args)]
pub struct ParseArgs {
    /// The shell command, as one argument [default: standard input]
    command: Vec<String>,
    /// Print {"ast", "opaque", "commands"}
    #[arg(long)]
    json: bool,
    /// Read one {"command"} a line, and print one JSON answer a line
    #[arg(long, conflicts_with = "command")]
    batch: bool,
}

pub fn run(args: ParseArgs) -> Result<ExitCode> {
    let mut parser = Parser::new();
    if args.batch {
        batch::serve(|request, json| Ok(style::write_json(json, &parser.parse(&request.command))?))?;
        return Ok(ExitCode::SUCCESS);
    }
    let command = match args.command.as_slice() {
        [] if io::stdin().is_terminal() => bail!("give a command, as in: shvet parse -- 'ls | wc -l'"),
        [] => options::read_command()?,
        words => options::command_text(words)?,
    };
    let ast = parser.parse(&command);
    let mut out = style::stdout();
    if args.json {
        style::write_json(&mut out, &ast)?;
    } else {
        write!(out, "{ast}")?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
