//! The subcommands. Each one's options stand beside its code, in `commands`.

use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use super::commands::{check, explain, grant, init, log, manual, parse, policy, run, setup, trust};
use super::options::HookOptions;
use super::{hook, install, replay, status, style};

const EXAMPLES: &str = "\
Examples:
  shvet setup
  shvet check -- 'git status && ls src'
  shvet explain -- 'cargo test 2>&1 | tail'
  shvet policy add --preset standard";

/// Reads a shell command that a coding agent wants to run and answers allow, ask or deny
#[derive(Parser)]
#[command(name = "shvet", version, max_term_width = 110, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start here: see what shvet would save and stop, choose a policy, and install the hooks
    Setup(setup::SetupArgs),
    /// Judge a command: exit 0 for allow, 1 for ask, 3 for deny
    Check(check::CheckArgs),
    /// Show why a command gets its answer and what would allow it, or describe a reason code
    Explain(explain::ExplainArgs),
    /// Judge a command, ask on the terminal if need be, then run it with bash
    Run(run::RunArgs),
    /// Print a command's syntax tree
    Parse(parse::ParseArgs),
    /// Keep, review and take back approvals
    #[command(subcommand)]
    Grant(grant::GrantCommand),
    /// Show, test or add to the rules in force
    #[command(subcommand)]
    Policy(policy::PolicyCommand),
    /// Write a short, commented policy file
    Init(init::InitArgs),
    /// Let a project's .shvet.toml loosen the policy, as it reads now
    Trust(trust::TrustArgs),
    /// Show the latest decisions, if `log = true`
    Log(log::LogArgs),
    /// Put shvet in front of a coding agent's shell commands
    Install(install::InstallArgs),
    /// Take shvet out of an agent's settings
    Uninstall(install::InstallArgs),
    /// Try each installed hook on samples, and report what is wrong
    Doctor(install::DoctorArgs),
    /// Judge the commands in past transcripts, and show what would save prompts
    Replay(replay::ReplayArgs),
    /// Answer an agent's JSON on standard input, as the installed hook does
    Hook {
        /// The agent
        host: hook::Host,
        #[command(flatten)]
        flags: HookOptions,
    },
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the man page
    Man,
}

/// Prints help, the version or a usage error.
pub fn explain_usage(usage: &clap::Error) -> ExitCode {
    let is_help = !usage.use_stderr() || usage.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
    // An error quotes the arguments, which may hold anything.
    let _ =
        if is_help { usage.print() } else { write!(anstream::stderr(), "{}", style::escape_lines(&usage.to_string())) };
    if usage.use_stderr() { status::ERROR.into() } else { ExitCode::SUCCESS }
}
