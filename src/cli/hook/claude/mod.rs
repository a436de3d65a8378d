//! Claude Code.

mod rules;
mod settings;
mod spelling;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::call::{Answer, Call, ClaudeTool, Mode, quoted};
use super::payload::{Payload, is_set};
pub use rules::Rules;

#[derive(Deserialize)]
struct Input<'a> {
    command: Option<String>,
    #[serde(rename = "dangerouslyDisableSandbox", borrow)]
    disable_sandbox: Option<&'a RawValue>,
    allowed_domains: Option<&'a RawValue>,
}

pub fn read(payload: &Payload) -> Result<Option<Call>> {
    let event = payload.event()?;
    if !matches!(event, "PreToolUse" | "PermissionRequest") {
        return Ok(None);
    }
    let tool @ ("Bash" | "Monitor" | "PowerShell") = payload.tool()? else { return Ok(None) };
    let input: Input = payload.input()?;
    if tool == "Monitor" && input.command.is_none() {
        return Ok(None);
    }
    let mode = payload.permission_mode.as_deref().unwrap_or("default");
    let widens_sandbox = is_set(input.disable_sandbox) || is_set(input.allowed_domains);
    Ok(Some(Call {
        command: input.command.context("the tool's input has no `command`")?,
        cwd: payload.cwd.clone(),
        project: std::env::var_os("CLAUDE_PROJECT_DIR").map(|dir| dir.to_string_lossy().into_owned()),
        session: payload.session_id.clone(),
        mode: match mode {
            "acceptEdits" | "auto" | "bypassPermissions" => Mode::AcceptEdits,
            "default" | "dontAsk" => Mode::AskToEdit,
            _ => Mode::ReadOnly,
        },
        // At `PermissionRequest` an allow could dismiss a prompt that another hook has forced.
        may_approve: event == "PreToolUse" && tool != "PowerShell" && !widens_sandbox,
        claude: Some(ClaudeTool {
            name: tool.into(),
            input: payload.tool_input.map_or("", RawValue::get).into(),
            heeds_allow_rules: mode != "auto",
        }),
        ..Call::default()
    }))
}

pub fn reply(answer: &Answer) -> Option<String> {
    let (decision, reason) = answer.parts()?;
    Some(format!(
        r#"{{"hookSpecificOutput":{{"hookEventName":"PreToolUse","permissionDecision":"{decision}","permissionDecisionReason":{}}}}}"#,
        quoted(reason)
    ))
}

/// The reply to `PermissionRequest`, where silence leaves the prompt to appear.
pub fn reply_to_prompt(answer: &Answer) -> Option<String> {
    let decision = match answer {
        Answer::Allow => r#"{"behavior":"allow"}"#.into(),
        Answer::Deny(reason) => format!(r#"{{"behavior":"deny","message":{}}}"#, quoted(reason)),
        Answer::Prompt(_) | Answer::NoOpinion => return None,
    };
    Some(format!(r#"{{"hookSpecificOutput":{{"hookEventName":"PermissionRequest","decision":{decision}}}}}"#))
}
