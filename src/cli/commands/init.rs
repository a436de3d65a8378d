//! `shvet init`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::dirs::Dirs;
use crate::cli::files;
use crate::cli::options::LocationOptions;
use crate::cli::policy_file::{PROJECT_FILE, TEMPLATE, edit};
use crate::cli::style::{self, CODE};

const USER_HEADER: &str = "# Your shvet policy, for every project.\n";
const PROJECT_HEADER: &str = "\
# This project's shvet policy. Its deny and ask rules hold at once. Whatever
# loosens holds for each person once they have run `shvet trust` on this text.\n";

#[derive(Args)]
pub struct InitArgs {
    /// Write the workspace's .shvet.toml, not your own policy file
    #[arg(long)]
    project: bool,
}

pub fn run(args: InitArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let (path, header, mode) = if args.project {
        (Path::new(&LocationOptions::default().project(&dirs)?).join(PROJECT_FILE), PROJECT_HEADER, 0o644)
    } else {
        (dirs.policy_file()?, USER_HEADER, 0o600)
    };
    let name = dirs.abbreviate(&path);
    // The lock only keeps `policy add` from dropping these comments. No rule is lost without it.
    let _lock = (!args.project).then(|| edit::lock(&dirs));
    let is_new = files::create(&path, [header, TEMPLATE].concat().as_bytes(), mode)?;
    ensure!(is_new, "{name} exists already, and was left as it is");

    let mut out = style::stdout();
    writeln!(out, "wrote {}\nEdit it, then check it with {CODE}shvet policy test{CODE:#}.", style::escape(name))?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
