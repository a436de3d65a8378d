//! `shvet init`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::dirs::Dirs;
use crate::cli::files;
use crate::cli::options::LocationOptions;
use crate::cli::policy_file::{PROJECT_FILE, Policy, edit, template};
use crate::cli::style::{self, CODE};

#[derive(Args)]
pub struct InitArgs {
    /// Write the workspace's .shvet.toml, not your own policy file
    #[arg(long)]
    project: bool,
}

pub fn run(args: InitArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let (path, text, mode) = if args.project {
        (Path::new(&LocationOptions::default().project(&dirs)?).join(PROJECT_FILE), template::of_project(), 0o644)
    } else {
        (dirs.policy_file()?, template::of_user(&Policy::default()), 0o600)
    };
    let name = dirs.abbreviate(&path);
    // The lock only keeps `policy add` from dropping these comments. No rule is lost without it.
    let _lock = (!args.project).then(|| edit::lock(&dirs));
    let is_new = files::create(&path, text.as_bytes(), mode)?;
    ensure!(is_new, "{name} exists already, and was left as it is");

    let mut out = style::stdout();
    let test = if args.project { "shvet policy test" } else { "shvet policy test --personal" };
    writeln!(out, "wrote {}\nUncomment what you want, then check it with {CODE}{test}{CODE:#}.", style::escape(name))?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
