//! `shvet policy`

pub mod entries;
mod show;
mod test;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use shvet::{Gate, OsFileSystem};

use crate::cli::config::Config;
use crate::cli::dirs::Dirs;
use crate::cli::options::{RuleOptions, ScopeOptions};
use crate::cli::policy_file::{Policy, edit};
use crate::cli::style::{self, escape};
use crate::cli::warnings;
use entries::{Entry, entries};

#[derive(Subcommand)]
pub enum PolicyCommand {
    /// List every rule and setting in force, with its origin
    Show {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        scope: ScopeOptions,
    },
    /// Run the [[test]] entries of the policy files, and point out doubtful rules
    Test(ScopeOptions),
    /// Add rules or settings to your own policy file
    Add(AddArgs),
}

#[derive(Args)]
pub struct AddArgs {
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(command: PolicyCommand) -> Result<ExitCode> {
    let (dirs, mut out) = (Dirs::from_env(), style::stdout());
    let mut status = ExitCode::SUCCESS;
    match command {
        PolicyCommand::Show { json: true, scope } => show::Listing::of(&dirs, &scope)?.write_json(&mut out)?,
        PolicyCommand::Show { json: false, scope } => show::Listing::of(&dirs, &scope)?.write(&mut out, &dirs)?,
        PolicyCommand::Test(scope) => status = test::run(&mut out, &dirs, &scope)?,
        PolicyCommand::Add(args) => add(&mut out, &dirs, &args)?,
    }
    out.flush()?;
    Ok(status)
}

fn add(out: &mut impl Write, dirs: &Dirs, args: &AddArgs) -> Result<()> {
    let flags = args.rules.policy()?;
    let additions = Policy { trusted: flags.trusted.iter().map(|dir| dirs.abbreviate(dir)).collect(), ..flags };
    ensure!(!additions.is_empty(), "give something to add, such as --preset dev or --deny 'bash(git push:*)'");
    let path = edit::add(dirs, &additions)?;
    writeln!(out, "{} now has:", escape(dirs.abbreviate(path)))?;
    let rows: Vec<_> = entries(&additions).map(|entry| Entry { origin: String::new(), ..entry }.row()).collect();
    style::write_table(out, &rows)?;
    out.flush()?;
    let gate = Gate::new(Config::load(dirs, None)?.resolve(None)?.settings, &OsFileSystem)?;
    additions.rules.iter().flat_map(|rule| warnings::about(rule, &gate)).for_each(style::warn);
    Ok(())
}
