//! `shvet policy`

mod show;
mod test;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use shvet::{Gate, OsFileSystem};

use crate::cli::config::{Config, Resolved};
use crate::cli::dirs::Dirs;
use crate::cli::options::{LocationOptions, RuleOptions, ScopeOptions};
use crate::cli::policy_file::{Entry, PROJECT_FILE, Policy, edit};
use crate::cli::style::{self, CODE, escape};
use crate::cli::warnings;
use crate::policy_text::Export;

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
    /// Print the settings in force as JSON, from which the library makes the same gate
    Export(ScopeOptions),
    /// Run the [[test]] entries of the policy files, and point out doubtful rules
    Test {
        /// Also use your own policy and the machine's, which are left out so that a test holds for everyone
        #[arg(long)]
        personal: bool,
        #[command(flatten)]
        scope: ScopeOptions,
    },
    /// Add rules or settings to your own policy file, or the project's
    Add(AddArgs),
}

#[derive(Args)]
pub struct AddArgs {
    /// Change the workspace's .shvet.toml, not your own policy file
    #[arg(long)]
    project: bool,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(command: PolicyCommand) -> Result<ExitCode> {
    let (dirs, mut out) = (Dirs::from_env(), style::stdout());
    let mut status = ExitCode::SUCCESS;
    match command {
        PolicyCommand::Show { json: true, scope } => show::Listing::of(&dirs, &scope)?.write_json(&mut out)?,
        PolicyCommand::Show { json: false, scope } => show::Listing::of(&dirs, &scope)?.write(&mut out, &dirs)?,
        PolicyCommand::Export(scope) => style::write_json(&mut out, &export(&dirs, &scope)?)?,
        PolicyCommand::Test { personal, scope } => status = test::run(&mut out, &dirs, &scope, personal)?,
        PolicyCommand::Add(args) => add(&mut out, &dirs, &args)?,
    }
    out.flush()?;
    Ok(status)
}

fn export(dirs: &Dirs, scope: &ScopeOptions) -> Result<Export> {
    let workspace = scope.location.workspace(dirs, &scope.location.cwd()?)?;
    let mut config = scope.policy.config(dirs)?;
    let layers = config.take_layers(workspace.as_deref())?;
    let policies = layers.in_force.clone();
    let (settings, warnings) = config.combine(layers, workspace).whole()?.for_embedding(dirs);
    Ok(Export::new(settings, &policies, warnings))
}

fn add(out: &mut impl Write, dirs: &Dirs, args: &AddArgs) -> Result<()> {
    let flags = args.rules.policy()?;
    let additions = Policy { trusted: flags.trusted.iter().map(|dir| dirs.abbreviate(dir)).collect(), ..flags };
    ensure!(!additions.is_empty(), "give something to add, such as --preset standard or --deny 'bash(git push:*)'");
    let workspace = args.project.then(|| LocationOptions::default().project(dirs)).transpose()?;
    let (path, mode) = match &workspace {
        Some(workspace) => (Path::new(workspace).join(PROJECT_FILE), 0o644),
        None => (dirs.policy_file()?, 0o600),
    };
    let leads_out = |workspace: &String| path.canonicalize().is_ok_and(|real| !real.starts_with(workspace));
    ensure!(!workspace.as_ref().is_some_and(leads_out), "{} is a link out of the workspace", dirs.abbreviate(&path));
    edit::add(&path, mode, dirs, &additions)?;
    writeln!(out, "{} now has:", escape(dirs.abbreviate(path)))?;
    let rows: Vec<_> = additions.entries().map(|entry| Entry { origin: String::new(), ..entry }.row()).collect();
    style::write_table(out, &rows)?;

    let Resolved { mut settings, ignored, warnings: unheeded, .. } = Config::load(dirs, None)?.resolve(workspace)?;
    if !ignored.is_empty() {
        writeln!(out, "What loosens holds for each person once they have run {CODE}shvet trust{CODE:#}.")?;
    }
    out.flush()?;
    ignored.into_iter().for_each(|policy| policy.apply_to(&mut settings));
    let gate = Gate::new(settings, &OsFileSystem)?;
    let doubts = additions.rules.iter().flat_map(|rule| warnings::about(rule, &gate));
    unheeded.into_iter().chain(doubts).for_each(style::warn);
    Ok(())
}
