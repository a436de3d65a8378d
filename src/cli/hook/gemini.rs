//! Gemini CLI. Its allow does nothing, and its ask hangs a headless run, so shvet only ever denies.

use anyhow::Result;
use serde::Deserialize;

use super::call::{Answer, Call, directory_of_call, quoted};
use super::payload::Payload;

#[derive(Deserialize)]
struct Input {
    command: String,
    dir_path: Option<String>,
}

pub fn read(payload: &Payload) -> Result<Option<Call>> {
    if payload.event()? != "BeforeTool" || payload.tool()? != "run_shell_command" {
        return Ok(None);
    }
    let Input { command, dir_path } = payload.input()?;
    Ok(Some(Call {
        command,
        cwd: directory_of_call(payload.cwd.as_deref(), dir_path),
        project: payload.cwd.clone(),
        session: payload.session_id.clone(),
        ..Call::default()
    }))
}

pub fn reply(answer: &Answer) -> Option<String> {
    let Answer::Deny(reason) = answer else { return None };
    Some(format!(r#"{{"decision":"deny","reason":{}}}"#, quoted(reason)))
}
