//! GitHub Copilot CLI. Its allow beats its own deny rules, so shvet gives none where one might apply.

use std::os::unix::process::parent_id;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use shvet::Verdict;

use super::call::{Action, Call};
use super::file_input;
use super::payload::{Payload, Protocol, is_set, parse_input};
use super::programs::{CONSOLES, SHELLS, is_among, program_name};
use super::tools::{self, Tool};
use crate::cli::dirs::Dirs;

/// How many shells may stand between Copilot and the hook.
const MAX_SHELLS: usize = 3;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Input<'a> {
    command: String,
    /// Names an earlier shell to use again, whose directory need not be the payload's `cwd`.
    shell_id: Option<&'a RawValue>,
    #[serde(borrow)]
    request_sandbox_bypass: Option<&'a RawValue>,
}

pub fn read(payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    // Under Claude Code's event name the fields are Claude Code's too, and `Bash` also stands for PowerShell.
    let (name, input) = match &payload.copilot_tool {
        Some(name) => (name.as_str(), payload.copilot_input),
        None if payload.event()? == "PreToolUse" => (payload.tool()?, payload.tool_input),
        None => return Ok(None),
    };
    let Some(tool) = tools::find(Protocol::Copilot, name).or_else(|| tools::find(Protocol::Claude, name)) else {
        return Ok(None);
    };
    let input = input.context("the host's payload has no `toolArgs`")?.get();
    // Some versions send the object inside a string.
    let unwrapped = serde_json::from_str::<String>(input).ok().filter(|text| text.trim_start().starts_with('{'));
    let input = unwrapped.as_deref().unwrap_or(input);
    if tool != Tool::Shell {
        return Ok(Some(payload.call(file_input::read(name, tool, input, dirs.home.as_deref())?)));
    }
    let input: Input = parse_input(input)?;
    Ok(Some(Call {
        may_approve: name == "bash" && input.shell_id.is_none() && !is_set(input.request_sandbox_bypass),
        host_objects: Some(may_object),
        ..payload.call(Action::Command(input.command))
    }))
}

fn may_object(command: &str, verdict: &Verdict) -> bool {
    let mut programs = verdict.segments().filter_map(|segment| segment.words().next()).map(program_name);
    // Copilot's settings can deny URLs, and some of its versions can type into a console unseen.
    let is_risky =
        command.contains("://") || programs.any(|name| is_among(name, &["curl", "wget"]) || is_among(name, CONSOLES));
    (is_risky && !verdict.is_read_only()) || may_have_deny_flags()
}

/// Copilot's deny rules are flags that no payload mentions, so they are looked for on its command line.
fn may_have_deny_flags() -> bool {
    let mut process = parent_id();
    for _ in 0..=MAX_SHELLS {
        let Some((parent, line)) = parent_and_command_line(process) else { return true };
        let mut words = line.split([' ', '\0']);
        if !words.next().is_some_and(|program| SHELLS.contains(&program_name(program))) {
            return words.any(|word| word.starts_with("--deny-"));
        }
        process = parent;
    }
    true
}

#[cfg(target_os = "linux")]
fn parent_and_command_line(process: u32) -> Option<(u32, String)> {
    let read =
        |name| Some(String::from_utf8_lossy(&std::fs::read(format!("/proc/{process}/{name}")).ok()?).into_owned());
    let parent = read("status")?.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok())?;
    Some((parent, read("cmdline")?))
}

#[cfg(not(target_os = "linux"))]
fn parent_and_command_line(process: u32) -> Option<(u32, String)> {
    let mut ps = std::process::Command::new("/bin/ps");
    let output = ps.args(["-ww", "-o", "ppid=", "-o", "args=", "-p", &process.to_string()]).output().ok()?;
    let line = String::from_utf8_lossy(&output.stdout);
    let (parent, command_line) = line.trim().split_once(' ')?;
    Some((parent.parse().ok()?, command_line.trim_start().into()))
}
