//! OpenCode and Pi, by way of the plugins that `install` writes. OpenCode's plugin reads OpenCode's own rules.

use anyhow::Result;
use serde::Deserialize;

use super::call::{Action, Call, Mode, directory_of_call};
use super::payload::{Payload, Protocol};
use super::programs::{SHELLS, program_name};
use super::tools::{self, Tool};
use crate::cli::dirs::Dirs;

#[derive(Deserialize)]
struct Input {
    command: String,
    workdir: Option<String>,
    shell: Option<String>,
}

pub fn read(protocol: Protocol, payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    match tools::find(protocol, payload.tool_name.as_deref().unwrap_or("bash")) {
        None => return Ok(None),
        Some(Tool::Shell) => {}
        Some(tool) => return Ok(Some(payload.call(payload.files(tool, dirs)?))),
    }
    let Input { command, workdir, shell } = payload.input()?;
    let shell = shell.as_deref().map_or("sh", program_name);
    Ok(Some(Call {
        cwd: directory_of_call(payload.cwd.as_deref(), workdir),
        project: payload.cwd.clone(),
        mode: match payload.permission_mode.as_deref() {
            Some("allow") => Mode::AcceptEdits,
            Some("ask") => Mode::AskToEdit,
            _ => Mode::ReadOnly,
        },
        // Pi has no prompts to skip.
        may_approve: protocol != Protocol::Pi && SHELLS.contains(&shell),
        ..payload.call(Action::Command(command))
    }))
}
