//! `shvet explain`

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Args;
use shvet::{Code, Scratch};

use crate::cli::checker::{Checker, Invocation};
use crate::cli::options::{self, GateOptions};
use crate::cli::policy_file::code_named;
use crate::cli::style::{CODE, PLAIN, STRONG};
use crate::cli::{report, status, style};

const LIFTING_A_HAZARD: &str = "This is a hazard: it needs a person even where the agent's prompts are off, and no preset, \
grant or wide rule lifts it. An allow rule that spells out the harmful words does, and `shvet explain -- COMMAND` shows \
that rule. To make the whole kind an ordinary ask:";

#[derive(Args)]
#[command(after_help = "With neither a code nor a command, it lists every reason code.")]
pub struct ExplainArgs {
    /// A reason code to describe
    code: Option<String>,
    /// The shell command, as one argument, or - to read it from standard input
    #[arg(last = true, conflicts_with = "code")]
    command: Vec<String>,
    #[command(flatten)]
    gate: GateOptions,
}

pub fn run(args: ExplainArgs) -> Result<ExitCode> {
    let mut out = style::stdout();
    let status = match (&args.code, args.command.as_slice()) {
        (None, []) => list_codes(&mut out)?,
        (None, words) => explain_command(&mut out, &options::command_text(words)?, &args.gate)?,
        // No code has a space, so this is a command without its `--`.
        (Some(command), _) if command.trim().contains(' ') => explain_command(&mut out, command, &args.gate)?,
        (Some(name), _) => describe_code(&mut out, name)?,
    };
    out.flush()?;
    Ok(status)
}

fn explain_command(out: &mut impl Write, command: &str, options: &GateOptions) -> Result<ExitCode> {
    let cwd = options.location.cwd()?;
    let invocation = Invocation::new(command, &cwd)?;
    let checker = Checker::open(options, invocation.cwd)?;
    checker.warn_if_untrusted();
    let mut scratch = Scratch::new();
    let ruling = checker.rule(invocation, &mut scratch);
    out.write_all(report::full(&checker, invocation, &ruling)?.as_bytes())?;
    Ok(status::of(ruling.decision()))
}

fn describe_code(out: &mut impl Write, name: &str) -> Result<ExitCode> {
    let code: Code = code_named(name).ok_or_else(|| {
        let nearest = style::nearest(name, Code::ALL.iter().map(|code| code.name()));
        let fix = nearest.map_or("`shvet explain` lists them".into(), |nearest| format!("did you mean `{nearest}`?"));
        anyhow!(
            "`{name}` is not a reason code ({fix}); for a command, run: shvet explain -- {}",
            style::shell_word(name)
        )
    })?;
    let help = textwrap::fill(code.help(), style::width().min(100));
    writeln!(out, "{CODE}{}{CODE:#}: {STRONG}{}{STRONG:#}\n\n{help}", code.name(), code.summary())?;
    if code.is_hazard() {
        writeln!(out, "\n{}", textwrap::fill(LIFTING_A_HAZARD, style::width().min(100)))?;
        writeln!(out, "    {CODE}shvet policy add --ignore-hazard {code}{CODE:#}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn list_codes(out: &mut impl Write) -> Result<ExitCode> {
    let rows: Vec<_> =
        Code::ALL.iter().map(|code| [(CODE, code.name().into()), (PLAIN, code.summary().into())]).collect();
    style::write_table(out, &rows)?;
    Ok(ExitCode::SUCCESS)
}
