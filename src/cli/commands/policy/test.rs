//! `shvet policy test`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use shvet::{Gate, OsFileSystem, Scratch};

use crate::cli::dirs::{self, Dirs};
use crate::cli::options::{COMMAND_LINE, ScopeOptions};
use crate::cli::report::quoted;
use crate::cli::style::{self, ALLOW, ASK, DENY, DIM, escape};
use crate::cli::{status, warnings};

/// Judges each test as it would be judged on any machine: with the project's file as if trusted, and with no grants.
/// That loosens nothing, since no test is ever run.
pub fn run(out: &mut impl Write, dirs: &Dirs, scope: &ScopeOptions) -> Result<ExitCode> {
    let cwd = scope.location.cwd()?;
    let workspace = scope.location.workspace(dirs, &cwd)?;
    let mut config = scope.policy.config(dirs)?;
    config.grants.clear();
    config.assume_trust();
    let mut layers = config.take_layers(workspace.as_deref())?;
    let tests: Vec<_> = layers.in_force.iter_mut().flat_map(|policy| policy.tests.drain(..)).collect();
    let base = workspace.clone().unwrap_or(cwd);
    let settings = config.combine(layers, workspace).whole()?.settings;
    let gate = Gate::new(settings.clone(), &OsFileSystem)?;

    let (mut scratch, mut failed) = (Scratch::new(), 0);
    for test in &tests {
        let cwd = dirs::working_dir(&Path::new(&base).join(test.cwd.as_deref().unwrap_or_default()));
        let cwd = cwd.with_context(|| test.origin.clone())?;
        let verdict = gate.check(&test.command, &cwd, &OsFileSystem, &mut scratch);
        let (expected, command) = (test.expect.to_string(), quoted(&test.command));
        if verdict.decision() == test.expect {
            writeln!(out, "{ALLOW}ok{ALLOW:#}    {expected:<5}  {command}")?;
            continue;
        }
        failed += 1;
        let why = verdict.reasons().next().map(|reason| format!(": {}", quoted(reason))).unwrap_or_default();
        writeln!(out, "{DENY}FAIL{DENY:#}  {expected:<5}  {command}  {DIM}{}{DIM:#}", escape(&test.origin))?;
        writeln!(out, "      got {}{why}", verdict.decision())?;
    }

    let mut warned = 0;
    for rule in &settings.rules {
        for warning in warnings::about(rule, &gate) {
            warned += 1;
            writeln!(
                out,
                "{ASK}warning:{ASK:#} {}: {}",
                escape(rule.origin().unwrap_or(COMMAND_LINE)),
                escape(warning)
            )?;
        }
    }
    let results = match tests.len() {
        0 => "no [[test]] entries".into(),
        total => format!("{} passed, {failed} failed", total - failed),
    };
    writeln!(out, "{results}, {}", style::count(warned, "warning"))?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { status::FAILED.into() })
}
