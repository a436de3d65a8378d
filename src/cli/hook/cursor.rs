//! Cursor. Its allow does nothing, so shvet only denies or prompts.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::call::{Answer, Call, quoted};
use super::payload::Payload;

#[derive(Deserialize)]
struct Input {
    command: String,
    cwd: Option<String>,
    working_directory: Option<String>,
}

pub fn read(payload: &Payload) -> Result<Option<Call>> {
    let (command, cwd) = match payload.event()? {
        "beforeShellExecution" => (payload.command.clone().context("the host's payload has no `command`")?, None),
        "preToolUse" | "PreToolUse" if matches!(payload.tool()?, "Shell" | "Bash") => {
            let input: Input = payload.input()?;
            (input.command, input.cwd.or(input.working_directory))
        }
        _ => return Ok(None),
    };
    let cwd = cwd.filter(|dir| !dir.is_empty()).or_else(|| payload.cwd.clone());
    let roots = payload.workspace_roots.as_deref().unwrap_or_default();
    let enclosing =
        roots.iter().find(|root| cwd.as_ref().is_some_and(|cwd| std::path::Path::new(cwd).starts_with(root)));
    let project = enclosing.or(roots.first()).cloned();
    Ok(Some(Call { command, cwd, project, session: payload.conversation_id.clone(), ..Call::default() }))
}

/// Cursor counts an empty reply as a failure.
pub fn reply(answer: &Answer) -> String {
    let Some((permission, reason)) = answer.parts() else { return "{}".into() };
    format!(r#"{{"permission":"{permission}","user_message":{0},"agent_message":{0}}}"#, quoted(reason))
}
