//! Cursor. Its allow does nothing, so shvet only denies or prompts.

use anyhow::{Context, Result};
use serde::Deserialize;
use shvet::FileUse;

use super::call::{Action, Call};
use super::payload::{Payload, Protocol};
use super::tools::{self, Tool};
use crate::cli::dirs::Dirs;

#[derive(Deserialize)]
struct Input {
    command: String,
    cwd: Option<String>,
    working_directory: Option<String>,
}

pub fn read(payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    let (action, cwd) = match payload.event()? {
        "beforeShellExecution" => {
            (Action::Command(payload.command.clone().context("the host's payload has no `command`")?), None)
        }
        "beforeReadFile" => {
            let path = payload.file_path.clone().context("the host's payload has no `file_path`")?;
            (Action::Files { tool: "Read".into(), uses: vec![(FileUse::Read, path)] }, None)
        }
        "preToolUse" | "PreToolUse" => match tools::find(Protocol::CursorTool, payload.tool()?) {
            Some(Tool::Shell) => {
                let input: Input = payload.input()?;
                (Action::Command(input.command), input.cwd.or(input.working_directory))
            }
            Some(tool) => (payload.files(tool, dirs)?, None),
            None => return Ok(None),
        },
        _ => return Ok(None),
    };
    let cwd = cwd.filter(|dir| !dir.is_empty()).or_else(|| payload.cwd.clone());
    let roots = payload.workspace_roots.as_deref().unwrap_or_default();
    let enclosing =
        roots.iter().find(|root| cwd.as_ref().is_some_and(|cwd| std::path::Path::new(cwd).starts_with(root)));
    let project = enclosing.or(roots.first()).cloned();
    Ok(Some(Call { cwd, project, session: payload.conversation_id.clone(), ..payload.call(action) }))
}
