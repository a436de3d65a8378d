//! Arguments, settings files, the prompt, host hooks and reports. It knows nothing of shell grammar.

mod args;
mod batch;
mod checker;
mod commands;
mod config;
mod dirs;
mod files;
mod hook;
mod install;
mod lines;
mod log;
mod mask;
mod options;
mod policy_file;
mod project;
mod prompt;
mod remedy;
mod replay;
mod report;
mod ruling;
mod sources;
mod status;
mod store;
mod style;
mod terminal;
mod upgrade;
mod warnings;
mod workspaces;
mod worktrees;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use args::{Cli, Command};
pub use sources::{Loaded, Sources};

/// Runs the subcommand that the process's arguments name.
pub fn main() -> ExitCode {
    // A host waits for the hook before every command, and clap takes longer to start than the hook does to answer.
    let mut words = std::env::args_os().skip(1);
    if words.next().is_some_and(|word| word == "hook")
        && let Some(host) = words.next().filter(|host| !matches!(host.to_str(), Some("-h" | "--help")))
    {
        return hook::run(&host);
    }
    let outcome = match Cli::try_parse() {
        Ok(cli) => dispatch(cli.command),
        Err(usage) => Ok(args::explain_usage(&usage)),
    };
    outcome.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) {
            return status::CLOSED_PIPE.into();
        }
        style::error(format_args!("{error:#}"));
        status::ERROR.into()
    })
}

fn dispatch(command: Command) -> Result<ExitCode> {
    match command {
        Command::Setup(args) => commands::setup::run(args),
        Command::Check(args) => commands::check::run(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Run(args) => commands::run::run(args),
        Command::Parse(args) => commands::parse::run(args),
        Command::Grant(command) => commands::grant::run(command),
        Command::Policy(command) => commands::policy::run(command),
        Command::Init(args) => commands::init::run(args),
        Command::Trust(args) => commands::trust::run(args),
        Command::Log(args) => commands::log::run(args),
        Command::Install(args) => install::install(args),
        Command::Uninstall(args) => install::uninstall(args),
        Command::Doctor(args) => install::doctor(args),
        Command::Replay(args) => replay::run(args),
        Command::Hook { host, .. } => Ok(hook::run(host.name().as_ref())),
        Command::Completions(args) => commands::manual::completions(args, Cli::command()),
        Command::Man => commands::manual::man(Cli::command()),
    }
}
