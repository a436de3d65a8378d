//! `shvet doctor`: runs each installed hook as its host would, on samples that are judged and never executed.

use std::io::{IsTerminal, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::program::{self, HookLine};
use super::target::{Format, Target, may_hold_hook};
use super::{advice, json_hooks, plugin, switches};
use crate::cli::dirs::{self, Dirs};
use crate::cli::hook::{Host, SAMPLE_SESSION, dead_claude_rules, unread_claude_settings};
use crate::cli::style::{self, ALLOW, ASK, DENY, DIM};
use crate::cli::{config, files, status, warnings};

/// A little more than a hook may take.
const PATIENCE: Duration = Duration::from_secs(6);
const HARMLESS: &str = "pwd";
/// Denied under every policy, by a shipped rule.
const FORBIDDEN: &str = "echo sample > .git/config";

#[derive(clap::Args)]
pub struct DoctorArgs {
    /// The agent [default: all that are found]
    #[arg(ignore_case = true)]
    host: Option<Host>,
}

enum Finding {
    Good(String),
    Note(String),
    Fault(String),
}

pub fn doctor(args: DoctorArgs) -> Result<ExitCode> {
    run_doctor(args.host)
}

/// Prints what `shvet doctor` finds of one host, or of all, and gives its exit status.
pub fn run_doctor(only: Option<Host>) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let cwd = dirs::current_dir()?;
    let project = config::default_workspace(&dirs, &cwd);
    let mut findings: Vec<_> = examine_policy(&dirs, &cwd).into_iter().map(|finding| ("Policy", finding)).collect();
    let mut is_installed_anywhere = false;
    for host in Host::ALL.into_iter().filter(|host| only.is_none_or(|named| named == *host)) {
        let user = Target::of_user(host, &dirs)?;
        let in_project = project.as_deref().and_then(|project| Target::of_project(host, project));
        let mut found = Vec::new();
        for target in [&user].into_iter().chain(&in_project) {
            found.extend(
                examine(target, &cwd, &dirs).unwrap_or_else(|error| vec![Finding::Fault(format!("{error:#}"))]),
            );
        }
        if !found.is_empty() {
            is_installed_anywhere = true;
            found.extend(switches::switched_off(host, project.as_deref(), &dirs).into_iter().map(Finding::Fault));
            if host == Host::Claude {
                let start = project.as_deref().unwrap_or(&cwd);
                found.extend(unread_claude_settings(start, &dirs).into_iter().map(Finding::Fault));
                found.extend(dead_claude_rules(start, &dirs).into_iter().map(Finding::Note));
            }
        } else if only.is_some() || user.is_host_present(&dirs) {
            found.push(Finding::Note(format!("not installed: run `shvet install {}`", host.name())));
        }
        findings.extend(found.into_iter().map(|finding| (host.title(), finding)));
    }
    if !is_installed_anywhere {
        findings.push(("Hooks", Finding::Fault("none is installed: run `shvet install`".into())));
    }

    let mut out = style::stdout();
    let room = if std::io::stdout().is_terminal() { style::width() - 19 } else { usize::MAX };
    for (subject, finding) in &findings {
        let (word, colour, text) = match finding {
            Finding::Good(text) => ("ok", ALLOW, text),
            Finding::Note(text) => ("note", ASK, text),
            Finding::Fault(text) => ("fault", DENY, text),
        };
        let text = style::escape(text);
        let text = textwrap::wrap(&text, textwrap::Options::new(room).break_words(false)).join(&format!("\n{:19}", ""));
        writeln!(out, "{colour}{word:6}{colour:#}{DIM}{subject:13}{DIM:#}{text}")?;
    }
    out.flush()?;
    let has_fault = findings.iter().any(|(_, finding)| matches!(finding, Finding::Fault(_)));
    Ok(if has_fault { status::FAILED.into() } else { ExitCode::SUCCESS })
}

fn examine_policy(dirs: &Dirs, cwd: &str) -> Vec<Finding> {
    match config::load(dirs, cwd, None, None) {
        Ok(resolved) => {
            let (rules, grants) = (resolved.settings.rules.len(), resolved.settings.grants.len());
            let loaded = format!("loads, with {} and {}", style::count(rules, "rule"), style::count(grants, "grant"));
            let untrusted = resolved.untrusted.map(|path| {
                Finding::Note(format!("{} only tightens until you run `shvet trust`", dirs.abbreviate(path)))
            });
            let slips = resolved.settings.rules.iter().filter_map(warnings::slip).map(Finding::Note);
            let others = resolved.warnings.into_iter().map(Finding::Note);
            [Finding::Good(loaded)].into_iter().chain(slips).chain(others).chain(untrusted).collect()
        }
        Err(error) => vec![Finding::Fault(format!("{error:#}"))],
    }
}

/// Nothing is found in a file that does not hold the hook.
fn examine(target: &Target, cwd: &str, dirs: &Dirs) -> Result<Vec<Finding>> {
    let Some(text) = files::read_text(&target.path)?.filter(|text| may_hold_hook(text)) else {
        return Ok(Vec::new());
    };
    let mut lines = target.installed(&text)?;
    lines.dedup();
    let Some(installed) = lines.last() else { return Ok(Vec::new()) };
    let (host, file) = (target.host, dirs.abbreviate(&target.path));
    let repair =
        format!("run `shvet install {}{}`", host.name(), if target.project.is_some() { " --project" } else { "" });
    let mut findings = examine_coverage(target, &text, &installed.program, &file, &repair)?;
    findings.extend(advice::dialect_warning(host, &text).map(Finding::Note));
    for HookLine { text: line, program, is_plain, .. } in lines {
        // A cloned project's line could be `./tools/shvet hook claude`, and trying it would run the project's code.
        let path = Path::new(&program);
        let is_copy = dirs.program_file().is_ok_and(|copy| copy == path);
        let is_own = is_plain && (program == "shvet" || is_copy || path.is_absolute() && program::is_this_binary(path));
        findings.push(if target.project.is_some() && !is_own {
            Finding::Fault(format!("{file} runs `{line}`, which is not this shvet, so it was not tried: {repair}"))
        } else {
            match try_samples(host, &line, cwd) {
                Ok(()) => Finding::Good(format!("{file} answers the samples rightly")),
                Err(error) => Finding::Fault(format!("`{line}` in {file} {error:#}")),
            }
        });
    }
    if matches!(host, Host::Codex | Host::Opencode) {
        findings.push(Finding::Note(format!("not checked: {}", advice::step_left(target))));
    }
    Ok(findings)
}

/// What the installed hook leaves out that this version's would not.
fn examine_coverage(target: &Target, text: &str, program: &str, file: &str, repair: &str) -> Result<Vec<Finding>> {
    let out_of_date = format!("{file} is out of date: {repair}");
    if target.format() == Format::Plugin {
        if plugin::ensure_unedited(text).is_err() {
            return Ok(vec![Finding::Note(format!("{file} has been edited by hand, so `install` will not update it"))]);
        }
        // OpenCode 2 skips, without a word, the plugin that was written for OpenCode 1 alone.
        let fresh = target.with_hook(None, program)?;
        let is_current = text.trim_end().lines().last() == fresh.lines().last();
        return Ok(Vec::from_iter((!is_current).then_some(Finding::Fault(out_of_date))));
    }
    let (events, tools) =
        if target.format() == Format::Json { json_hooks::gaps(target, text)? } else { Default::default() };
    Ok(if !events.is_empty() {
        events.iter().map(|event| Finding::Fault(format!("{file} has no `{event}` hook: {repair}"))).collect()
    } else if target.with_hook(Some(text), program)? != text {
        vec![Finding::Note(out_of_date)]
    } else if !tools.is_empty() {
        vec![Finding::Note(format!("the hook's matcher in {file} leaves out {}", tools.join(", ")))]
    } else {
        Vec::new()
    })
}

fn try_samples(host: Host, line: &str, cwd: &str) -> Result<()> {
    ensure!(run(line, &sample(host, FORBIDDEN, cwd))?.contains(r#""deny""#), "did not deny `{FORBIDDEN}`");
    let reply = run(line, &sample(host, HARMLESS, cwd))?;
    ensure!(!reply.contains(r#""deny""#) && !reply.contains(r#""ask""#), "stops even `{HARMLESS}`: {}", reply.trim());
    Ok(())
}

fn sample(host: Host, command: &str, cwd: &str) -> Value {
    let tool = |event: &str, name: &str| {
        json!({ "session_id": SAMPLE_SESSION, "cwd": cwd, "hook_event_name": event, "tool_name": name,
                "tool_input": { "command": command } })
    };
    match host {
        Host::Claude | Host::Codex | Host::Kimi => tool("PreToolUse", "Bash"),
        Host::Qwen => tool("PreToolUse", "run_shell_command"),
        Host::Droid => tool("PreToolUse", "Execute"),
        Host::Gemini => tool("BeforeTool", "run_shell_command"),
        Host::Opencode | Host::Pi => {
            json!({ "session_id": SAMPLE_SESSION, "cwd": cwd, "tool_input": { "command": command } })
        }
        Host::Cursor => json!({ "conversation_id": SAMPLE_SESSION, "cwd": cwd,
                                "hook_event_name": "beforeShellExecution", "command": command }),
        Host::Copilot => json!({ "sessionId": SAMPLE_SESSION, "cwd": cwd, "toolName": "bash",
                                 "toolArgs": { "command": command } }),
    }
}

/// Files stand in for pipes, so that a hook that neither reads nor ends cannot hang this.
fn run(line: &str, payload: &Value) -> Result<String> {
    let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    serde_json::to_writer(&input, payload)?;
    input.rewind()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]).stdin(input).stdout(output.try_clone()?).stderr(Stdio::null());
    let mut child = shell.spawn().context("cannot be started")?;
    let start = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if start.elapsed() < PATIENCE => sleep(Duration::from_millis(2)),
            None => {
                child.kill()?;
                bail!("gave no answer in {PATIENCE:?}");
            }
        }
    };
    ensure!(status.code() != Some(127), "names a program that is not there: install again");
    ensure!(status.success(), "failed with {status}");
    let mut reply = String::new();
    output.rewind()?;
    output.take(1 << 16).read_to_string(&mut reply)?;
    Ok(reply)
}
