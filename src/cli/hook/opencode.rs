//! OpenCode, by way of the plugin that `install` writes. The plugin reads OpenCode's own rules.

use anyhow::Result;
use serde::Deserialize;

use super::call::{Answer, Call, Mode, directory_of_call, quoted};
use super::payload::Payload;
use super::programs::{SHELLS, program_name};

#[derive(Deserialize)]
struct Input {
    command: String,
    workdir: Option<String>,
    shell: Option<String>,
}

pub fn read(payload: &Payload) -> Result<Option<Call>> {
    let Input { command, workdir, shell } = payload.input()?;
    let shell = shell.as_deref().map_or("sh", program_name);
    Ok(Some(Call {
        command,
        cwd: directory_of_call(payload.cwd.as_deref(), workdir),
        project: payload.cwd.clone(),
        session: payload.session_id.clone(),
        mode: match payload.permission_mode.as_deref() {
            Some("allow") => Mode::AcceptEdits,
            Some("ask") => Mode::AskToEdit,
            _ => Mode::ReadOnly,
        },
        may_approve: SHELLS.contains(&shell),
        ..Call::default()
    }))
}

pub fn reply(answer: &Answer) -> String {
    let Some((decision, reason)) = answer.parts() else { return "{}".into() };
    format!(r#"{{"decision":"{decision}","reason":{}}}"#, quoted(reason))
}
