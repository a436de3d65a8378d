//! Claude Code.

mod dead_rules;
mod rules;
mod settings;
mod spelling;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::call::{Action, Call, ClaudeTool, Mode};
use super::payload::{Payload, Protocol, is_set};
use super::tools::{self, Tool};
use crate::cli::dirs::Dirs;
pub use dead_rules::{dead_claude_rules, unread_claude_settings};
pub use rules::Rules;
pub use settings::managed_claude_files;

#[derive(Deserialize)]
struct Input<'a> {
    command: Option<String>,
    #[serde(rename = "dangerouslyDisableSandbox", borrow)]
    disable_sandbox: Option<&'a RawValue>,
    allowed_domains: Option<&'a RawValue>,
}

pub fn read(payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    let event = payload.event()?;
    if !matches!(event, "PreToolUse" | "PermissionRequest") {
        return Ok(None);
    }
    let tool = payload.tool()?;
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").map(|dir| dir.to_string_lossy().into_owned());
    match tools::find(Protocol::Claude, tool) {
        None => return Ok(None),
        Some(Tool::Shell) => {}
        // Claude Code applies its own rules to these.
        Some(kind) => return Ok(Some(Call { project, ..payload.call(payload.files(kind, dirs)?) })),
    }
    let input: Input = payload.input()?;
    if tool == "Monitor" && input.command.is_none() {
        return Ok(None);
    }
    let mode = payload.permission_mode.as_deref().unwrap_or("default");
    let widens_sandbox = is_set(input.disable_sandbox) || is_set(input.allowed_domains);
    Ok(Some(Call {
        project,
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
        ..payload.call(Action::Command(input.command.context("the tool's input has no `command`")?))
    }))
}
