//! `shvet setup`

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use shvet::{Analysis, Preset};

use crate::cli::config::Config;
use crate::cli::dirs::Dirs;
use crate::cli::hook::Host;
use crate::cli::policy_file::{Entry, Policy, PresetName, edit, template};
use crate::cli::replay::{self, Summary};
use crate::cli::style::{self, CODE, DIM, STRONG, escape};
use crate::cli::terminal::Terminal;
use crate::cli::upgrade::Upgrade;
use crate::cli::{files, install, status};

#[derive(Args)]
pub struct SetupArgs {
    /// Ask nothing: switch on `standard` and `deep`, and install for every agent that is found
    #[arg(long, short)]
    yes: bool,
    /// Show what --yes would do, and change nothing
    #[arg(long)]
    dry_run: bool,
}

struct Plan {
    additions: Policy,
    hosts: Vec<Host>,
}

pub fn run(args: SetupArgs) -> Result<ExitCode> {
    let (dirs, mut out) = (Dirs::from_env(), style::stdout());
    let no_terminal = "there is no terminal to ask on: use --yes for the recommended choices, or --dry-run to see them";
    let terminal = (!args.yes && !args.dry_run).then(|| Terminal::open().context(no_terminal)).transpose()?;
    let config = Config::load(&dirs, None)?;
    let in_force = config.clone().take_layers(None)?.in_force;

    let history = replay::of_history(config, &dirs)?;
    match &history {
        Some(summary) => replay::write_overview(&mut out, summary, style::width())?,
        None => {
            writeln!(out, "Found no past commands to replay. Later, {CODE}shvet replay{CODE:#} shows what still asks.")?
        }
    }
    out.flush()?;

    let found = install::present_hosts(&dirs);
    let Some(plan) = (Interview { terminal, history: history.as_ref() }).plan(&in_force, &found) else {
        writeln!(out, "Nothing was changed.")?;
        out.flush()?;
        return Ok(status::FAILED.into());
    };
    // A reader who has gone away must not leave the work half done, so the report is written last.
    let mut report = vec![b'\n'];
    write_policy(&mut report, &dirs, &plan.additions, args.dry_run)?;
    let mut faults = Vec::new();
    for &host in &plan.hosts {
        report.push(b'\n');
        let fault = install::install_for(host, args.dry_run, &mut report, &dirs).err();
        faults.extend(fault.map(|fault| format!("{}: {fault:#}. The file was left as it is", host.title())));
    }
    if found.is_empty() {
        writeln!(report, "\nFound no agent here. Once you have one, run {CODE}shvet install{CODE:#}.")?;
    }
    let is_checked = !args.dry_run && !plan.hosts.is_empty();
    if args.dry_run {
        writeln!(report, "\nNothing was changed.")?;
    } else if is_checked {
        writeln!(report)?;
    }
    out.write_all(&report).and_then(|()| out.flush())?;
    faults.iter().for_each(style::error);
    let checked = if is_checked { install::run_doctor(None)? } else { ExitCode::SUCCESS };
    Ok(if faults.is_empty() { checked } else { status::ERROR.into() })
}

struct Interview<'a> {
    /// With none, every question gets its usual answer.
    terminal: Option<Terminal>,
    history: Option<&'a Summary>,
}

impl Interview<'_> {
    /// Nothing is asked about what is on already. `None` if the person breaks off.
    fn plan(&mut self, in_force: &[Policy], hosts: &[Host]) -> Option<Plan> {
        let presets = in_force.iter().flat_map(|policy| &policy.presets);
        let mut on = presets.fold(Upgrade::default(), |on, name| on.with(Upgrade::of(name.0)));
        let mut additions = Policy::default();
        for name in [PresetName::STANDARD, PresetName::of(Preset::Share), PresetName::of(Preset::Cloud)] {
            let (upgrade, is_standard) = (Upgrade::of(name.0), name == PresetName::STANDARD);
            let caution = if is_standard {
                "\nThe project's code runs too, so this guards against slips, not intent."
            } else {
                ""
            };
            let intro =
                format!("The `{name}` preset {}, unasked.{caution}{}", name.summary(), self.savings(on, upgrade));
            if !on.includes(upgrade) && self.ask(is_standard, &intro, &format!("Switch on `{name}`?"))? {
                additions.presets.push(name);
                on = on.with(upgrade);
            }
        }
        // Someone who wrote `conservative` meant it.
        let analysis = in_force.iter().rev().find_map(|policy| policy.analysis);
        let intro = format!(
            "The `deep` analysis proves loops, variables and substitutions harmless.{}",
            self.savings(on, Upgrade::DEEP)
        );
        if analysis != Some(Analysis::Deep) && self.ask(analysis.is_none(), &intro, "Switch on `deep`?")? {
            additions.analysis = Some(Analysis::Deep);
        }
        let intro = "A log on this machine lets `shvet log` show what ran, with credentials masked.";
        if in_force.iter().all(|policy| policy.log.is_none()) && self.ask(false, intro, "Keep a log?")? {
            additions.log = Some(true);
        }
        let mut chosen = Vec::new();
        for &host in hosts {
            let intro = format!("{} is on this machine.", host.title());
            chosen.extend(self.ask(true, &intro, "Put shvet in front of it?")?.then_some(host));
        }
        Some(Plan { additions, hosts: chosen })
    }

    fn ask(&mut self, usual: bool, intro: &str, question: &str) -> Option<bool> {
        self.terminal
            .as_mut()
            .map_or(Some(usual), |terminal| terminal.confirm_or(usual, &format!("\n{intro}\n"), question))
    }

    fn savings(&self, on: Upgrade, more: Upgrade) -> String {
        let saved = self.history.map(|history| history.saved_by(on.with(more)) - history.saved_by(on));
        saved
            .map(|saved| format!("\n{DIM}It would have saved {}.{DIM:#}", style::count(saved, "prompt")))
            .unwrap_or_default()
    }
}

fn write_policy(out: &mut impl Write, dirs: &Dirs, additions: &Policy, dry_run: bool) -> Result<()> {
    let path = dirs.policy_file()?;
    let name = escape(dirs.abbreviate(&path));
    if additions.is_empty() {
        return Ok(writeln!(out, "{STRONG}Policy:{STRONG:#} nothing to add to {name}")?);
    }
    if !dry_run {
        let is_new = path.symlink_metadata().is_err()
            && edit::lock(dirs)
                .and_then(|_lock| files::create(&path, template::of_user(additions).as_bytes(), 0o600))?;
        if !is_new {
            edit::add(&path, 0o600, dirs, additions)?;
        }
    }
    writeln!(out, "{STRONG}Policy:{STRONG:#} {} to {name}", if dry_run { "would add" } else { "added" })?;
    let rows: Vec<_> = additions.entries().map(|entry| Entry { origin: String::new(), ..entry }.row()).collect();
    Ok(style::write_table(out, &rows)?)
}
