//! `shvet trust`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use shvet::Writes;

use super::policy::entries::{Entry, entries};
use crate::cli::config::Config;
use crate::cli::dirs::{self, Dirs};
use crate::cli::options::LocationOptions;
use crate::cli::policy_file::{PROJECT_FILE, Policy};
use crate::cli::store::trust;
use crate::cli::style::{self, ASK, escape};
use crate::cli::terminal::Terminal;
use crate::cli::{files, status, warnings};

#[derive(Args)]
pub struct TrustArgs {
    /// The directory that holds .shvet.toml, or the file itself [default: the workspace]
    #[arg(value_hint = ValueHint::AnyPath)]
    dir: Option<PathBuf>,
    /// Do not ask first, even on a terminal
    #[arg(long, short)]
    yes: bool,
    /// Only show what the file would loosen
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
    /// Take the trust back
    #[arg(long, conflicts_with = "dry_run")]
    revoke: bool,
}

pub fn run(args: TrustArgs) -> Result<ExitCode> {
    let (dirs, mut out) = (Dirs::from_env(), style::stdout());
    let workspace = match args.dir {
        Some(file) if file.ends_with(PROJECT_FILE) => dirs::resolve_dir(&file.with_file_name("."))?,
        Some(dir) => dirs::resolve_dir(&dir)?,
        None => LocationOptions::default().project(&dirs)?,
    };
    let path = Path::new(&workspace).join(PROJECT_FILE);
    let name = escape(dirs.abbreviate(&path));
    let mut finish =
        |message: String, status: u8| writeln!(out, "{message}").and_then(|()| out.flush()).map(|()| status.into());
    if args.revoke {
        trust::set(&dirs, &workspace, None)?;
        return Ok(finish(format!("{name} is not trusted, and can only tighten the policy"), 0)?);
    }

    // The file is read once, so what is recorded is what was shown.
    let text =
        files::read_text(&path)?.with_context(|| format!("there is no {name}; `shvet init --project` writes one"))?;
    warnings::print_slips(&Policy::parse_partly(&text, &path, &dirs).rules);
    let earlier = trust::content(&dirs, &workspace)?;
    if earlier.as_ref() == Some(&text) {
        return Ok(finish(format!("{name} is already trusted"), 0)?);
    }
    finish(preview(&dirs, &path, &text, earlier.as_deref())?, 0)?;
    if args.dry_run {
        return Ok(ExitCode::SUCCESS);
    }
    let is_watched = io::stdin().is_terminal() || io::stdout().is_terminal();
    if is_watched && !args.yes && !Terminal::open().is_some_and(|mut terminal| terminal.confirm("", "Trust it?")) {
        return Ok(finish("not trusted".into(), status::FAILED)?);
    }
    trust::set(&dirs, &workspace, Some(&text))?;
    Ok(finish(format!("trusted {name}, until it next changes"), 0)?)
}

/// What the file would loosen, marking what its `earlier` trusted text did not.
fn preview(dirs: &Dirs, path: &Path, text: &str, earlier: Option<&str>) -> Result<String> {
    let writes: Writes = Config::load(dirs, None)?.take_layers(None)?.writes();
    let loosening = |text| Policy::parse(text, path, dirs).map(|mut policy| policy.take_loosening(writes));
    let (now, before) = (loosening(text)?, earlier.and_then(|text| loosening(text).ok()));
    let name = escape(&now.origin);
    if now.is_empty() {
        return Ok(format!("{name} loosens nothing.\n"));
    }
    let known: Option<Vec<Entry>> = before.map(|before| entries(&before).collect());
    let row = |(index, entry): (usize, Entry)| {
        let is_new = known
            .as_ref()
            .is_some_and(|known| !known.iter().any(|old| (&old.key, &old.value) == (&entry.key, &entry.value)));
        let runs_anything = now.rules.get(index).is_some_and(|rule| rule.allows_any_code());
        let notes = [is_new.then_some("new"), runs_anything.then_some("allows any code"), consequence(&entry)];
        let [key, mut value, _] = entry.row();
        // `vendor` may be a link to `~/.ssh`, so the real name is shown.
        if let ("trusted", Ok(real)) = (entry.key.as_str(), dirs::resolve_dir(Path::new(&entry.value))) {
            value.1 = dirs.abbreviate(real);
        }
        [key, value, (ASK, notes.into_iter().flatten().collect::<Vec<_>>().join("; "))]
    };
    let mut text = format!("{name} would loosen your policy in this workspace:\n").into_bytes();
    style::write_table(&mut text, &entries(&now).enumerate().map(row).collect::<Vec<_>>())?;
    Ok(String::from_utf8(text)?)
}

fn consequence(entry: &Entry) -> Option<&'static str> {
    Some(match (entry.key.as_str(), entry.value.as_str()) {
        ("preset", "edit") => "changes files in the workspace",
        ("preset", "dev") => "runs this project's builds, tests and scripts",
        ("preset", "remote") => "calls the project's forge and registries",
        ("trusted", _) => "reads and writes there",
        ("analysis", "conservative") => "deny rules see less than under `deep`",
        ("writes", "workspace") => "writes in the workspace without asking",
        ("log", "true") => "writes each command to disk",
        ("log", _) => "stops the log",
        _ => return None,
    })
}
