//! `shvet trust`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, ValueHint};

use crate::cli::config::Config;
use crate::cli::dirs::{self, Dirs};
use crate::cli::options::LocationOptions;
use crate::cli::policy_file::{Difference, Entry, PROJECT_FILE, PresetName};
use crate::cli::project::{Project, Standing};
use crate::cli::store::trust;
use crate::cli::style::{self, ASK, escape};
use crate::cli::terminal::Terminal;
use crate::cli::{status, warnings, worktrees};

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
        trust::replace(&dirs, &[worktrees::siblings(&workspace, &dirs), vec![workspace]].concat(), None)?;
        return Ok(finish(format!("{name} is not trusted, and can only tighten the policy"), 0)?);
    }

    // The files are read once, so what is recorded is what was shown.
    let project = Project::read(&workspace, &dirs)
        .with_context(|| format!("there is no {name}; `shvet init --project` writes one"))?;
    let policies = || project.documents.iter().map(|document| &document.policy);
    warnings::print_slips(policies().flat_map(|policy| &policy.rules));
    let mut config = Config::load(&dirs, None)?;
    let writes = config.clone().take_layers(None)?.writes();
    policies().for_each(|policy| config.add_policy(policy.clone()));
    config.resolve(None)?.warnings.iter().for_each(style::warn);

    let (difference, heading) = match project.standing(&dirs, writes)? {
        Standing::Trusted => return Ok(finish(format!("{name} is already trusted"), 0)?),
        Standing::Unknown => (project.difference(None, &dirs, writes), "would loosen your policy in this workspace:"),
        Standing::Lapsed(difference) => (*difference, "would loosen your policy beyond what you trusted:"),
    };
    match difference.is_empty() {
        true => finish(format!("{name} loosens nothing.\n"), 0)?,
        false => finish(format!("{name} {heading}\n{}", preview(&dirs, &project, &difference)?), 0)?,
    };
    if args.dry_run {
        return Ok(ExitCode::SUCCESS);
    }
    let is_watched = io::stdin().is_terminal() || io::stdout().is_terminal();
    if is_watched && !args.yes && !Terminal::open().is_some_and(|mut terminal| terminal.confirm("", "Trust it?")) {
        return Ok(finish("not trusted".into(), status::FAILED)?);
    }
    trust::replace(&dirs, std::slice::from_ref(&workspace), Some(project.record()))?;
    Ok(finish(format!("trusted {name}, until it loosens anything more"), 0)?)
}

fn preview(dirs: &Dirs, project: &Project, difference: &Difference) -> Result<String> {
    let mut rows = Vec::new();
    for (policy, document) in difference.gained.iter().zip(&project.documents) {
        let is_included = !document.path.ends_with(PROJECT_FILE);
        for (index, entry) in policy.entries().enumerate() {
            let runs_anything = policy.rules.get(index).is_some_and(|rule| rule.allows_any_code());
            let program = policy.programs.as_ref().filter(|_| entry.key == "program");
            let meaning = program.and_then(|own| Some(own.entries.get(&entry.value)?.meaning.to_string()));
            let notes = [
                runs_anything.then_some("allows any code"),
                consequence(&entry),
                meaning.as_deref(),
                is_included.then_some(&policy.origin),
            ];
            let [key, mut value, _] = entry.row();
            // `vendor` may be a link to `~/.ssh`, so the real name is shown.
            if let ("trusted", Ok(real)) = (entry.key.as_str(), dirs::resolve_dir(Path::new(&entry.value))) {
                value.1 = dirs.abbreviate(real);
            }
            rows.push([key, value, (ASK, notes.into_iter().flatten().collect::<Vec<_>>().join("; "))]);
        }
    }
    for [key, value, _] in difference.dropped.entries().map(|entry| entry.row()) {
        rows.push([key, value, (ASK, "removed or weakened".into())]);
    }
    let mut text = Vec::new();
    style::write_table(&mut text, &rows)?;
    Ok(String::from_utf8(text)?)
}

fn consequence(entry: &Entry) -> Option<&'static str> {
    Some(match (entry.key.as_str(), entry.value.as_str()) {
        ("preset", name) => return name.parse::<PresetName>().ok().map(PresetName::summary),
        ("ignore_hazards", _) => "this harm would need no person",
        ("headless", _) => "asks where your policy denies",
        ("trusted", _) => "reads and writes there",
        ("analysis", "conservative") => "deny rules see less than under `deep`",
        ("writes", "workspace") => "writes in the workspace without asking",
        ("log", "true") => "writes each command to disk",
        ("log", _) => "stops the log",
        _ => return None,
    })
}
