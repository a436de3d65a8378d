//! Codex. It replies in Claude Code's shapes, but takes only a deny before the call, and an allow only at its prompt.

mod rules;
mod transcript;

use anyhow::Result;
use serde::Deserialize;

use super::call::{Call, Mode};
use super::host::Host;
use super::payload::Payload;
use crate::cli::dirs::Dirs;
use transcript::Transcript;

#[derive(Deserialize)]
struct Input {
    command: String,
    /// The model's reason to leave the sandbox, or the domain that the command wants to reach.
    description: Option<String>,
}

pub fn read(payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    let event = payload.event()?;
    if !matches!(event, "PreToolUse" | "PermissionRequest") || payload.tool()? != "Bash" {
        return Ok(None);
    }
    let Input { command, description } = payload.input()?;
    let user_dir = Host::Codex.user_dir(dirs);
    Ok(Some(Call {
        command,
        cwd: payload.cwd.clone(),
        codex_transcript: payload.transcript_path.clone(),
        session: payload.session_id.clone(),
        // Without a transcript nothing shows that an allow would not let the command out of the sandbox.
        mode: Mode::ReadOnly,
        may_approve: event == "PermissionRequest" && description.is_none(),
        host_objects: Some(Box::new(move |call, verdict| rules::may_object(call, verdict, user_dir.as_deref()))),
        ..Call::default()
    }))
}

/// Adds what only the transcript shows: where the session began, and whether the call asks for more than usual.
pub fn consult_transcript(call: &mut Call) {
    match call.codex_transcript.as_deref().map_or(Ok(None), Transcript::open) {
        Ok(None) => {}
        Ok(Some(transcript)) => {
            call.project = transcript.session_dir();
            call.may_approve = call.may_approve && transcript.shows_plain_call(&call.command);
        }
        Err(_) => call.may_approve = false,
    }
}
