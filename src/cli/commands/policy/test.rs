//! `shvet policy test`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use shvet::{Gate, OsFileSystem, Scratch, Verdict};

use crate::cli::config::Config;
use crate::cli::dirs::{self, Dirs};
use crate::cli::options::{COMMAND_LINE, ScopeOptions};
use crate::cli::policy_file::{PROJECT_FILE, Test};
use crate::cli::report::quoted;
use crate::cli::style::{self, ALLOW, ASK, DENY, DIM, escape};
use crate::cli::{status, warnings};

/// Judges each test as it would be judged on any machine: with the project's files as if trusted, with no grants, and
/// without the user's policy unless it is asked for or is all there is. That loosens nothing, since no test is ever run.
pub fn run(out: &mut impl Write, dirs: &Dirs, scope: &ScopeOptions, personal: bool) -> Result<ExitCode> {
    let cwd = scope.location.cwd()?;
    let workspace = scope.location.workspace(dirs, &cwd)?;
    let has_project = workspace.iter().any(|dir| Path::new(dir).join(PROJECT_FILE).symlink_metadata().is_ok());
    let personal = personal || !has_project && scope.policy.policy.is_empty();
    let mut config = scope.policy.added_to(if personal { Config::of_user(dirs) } else { Config::empty(dirs) })?;
    config.assume_trust();
    let mut layers = config.take_layers(workspace.as_deref())?;
    let tests: Vec<_> = layers.in_force.iter_mut().flat_map(|policy| policy.tests.drain(..)).collect();
    let base = workspace.clone().unwrap_or(cwd);
    let resolved = config.combine(layers, workspace).whole()?;
    let gate = Gate::new(resolved.settings, &OsFileSystem)?;

    let (mut scratch, mut failed) = (Scratch::new(), 0);
    for test in &tests {
        let cwd = dirs::working_dir(&Path::new(&base).join(test.cwd.as_deref().unwrap_or_default()));
        let cwd = cwd.with_context(|| test.origin.clone())?;
        let verdict = gate.check(&test.command, &cwd, &OsFileSystem, &mut scratch);
        let (expected, command) = (test.expect, quoted(&test.command));
        let Some(got) = mismatch(test, &verdict) else {
            writeln!(out, "{ALLOW}ok{ALLOW:#}    {expected:<5}  {command}")?;
            continue;
        };
        failed += 1;
        let why = verdict.reasons().next().map(|reason| format!(": {}", quoted(reason))).unwrap_or_default();
        writeln!(out, "{DENY}FAIL{DENY:#}  {expected:<5}  {command}  {DIM}{}{DIM:#}", escape(&test.origin))?;
        writeln!(out, "      got {got}{why}")?;
    }

    let mut doubts = resolved.warnings;
    for (rule, shadow) in gate.rules().iter().zip(gate.shadowings()) {
        let origin = rule.origin().unwrap_or(COMMAND_LINE);
        doubts.extend(warnings::about_shadowed(rule, shadow).into_iter().map(|doubt| format!("{origin}: {doubt}")));
    }
    for doubt in &doubts {
        writeln!(out, "{ASK}warning:{ASK:#} {}", escape(doubt))?;
    }
    let results = match tests.len() {
        0 => "no [[test]] entries".into(),
        total => format!("{} passed, {failed} failed", total - failed),
    };
    writeln!(out, "{results}, {}", style::count(doubts.len(), "warning"))?;
    if !personal && dirs.policy_file().is_ok_and(|file| file.exists()) {
        writeln!(out, "{DIM}Your own policy was left out; --personal adds it.{DIM:#}")?;
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { status::FAILED.into() })
}

/// What the verdict is, if that is not what the test expects.
fn mismatch(test: &Test, verdict: &Verdict) -> Option<String> {
    let decision = verdict.decision();
    let missing = test.code.filter(|&code| !verdict.reasons().any(|reason| reason.code() == code));
    if decision != test.expect {
        Some(decision.to_string())
    } else if let Some(code) = missing {
        let first = verdict.reasons().next().map_or("none", |reason| reason.code().name());
        Some(format!("the code {first}, not {code}"))
    } else {
        let needs_person = verdict.needs_person();
        (test.needs_person == Some(!needs_person)).then(|| format!("needs_person = {needs_person}"))
    }
}
