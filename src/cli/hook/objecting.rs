//! Hosts that send Claude Code's shape of payload, and to which shvet only objects.
//!
//! An allow does nothing in Gemini CLI, Qwen Code and Kimi Code. It would let a command out of Codex's sandbox and
//! override Droid's level of autonomy, and VS Code does not say where its lasting terminal has got to.

use anyhow::Result;
use serde::Deserialize;

use super::call::{Action, Call, directory_of_call};
use super::payload::{Payload, Protocol};
use super::tools::{self, Tool};
use crate::cli::dirs::Dirs;

#[derive(Deserialize)]
struct Input {
    command: String,
    cwd: Option<String>,
    dir_path: Option<String>,
    directory: Option<String>,
}

pub struct Dialect {
    event: &'static str,
    /// The shell tool's own argument for a directory, which the payload's `cwd` leaves out.
    directory_argument: fn(&Input) -> Option<&str>,
    /// The variable that holds the directory where the session began. Otherwise the payload's `cwd` is that.
    project_variable: Option<&'static str>,
}

const PLAIN: Dialect = Dialect { event: "PreToolUse", directory_argument: |_| None, project_variable: None };
pub const CODEX: Dialect = PLAIN;
pub const VS_CODE: Dialect = PLAIN;
pub const GEMINI: Dialect =
    Dialect { event: "BeforeTool", directory_argument: |input| input.dir_path.as_deref(), ..PLAIN };
pub const KIMI: Dialect = Dialect { directory_argument: |input| input.cwd.as_deref(), ..PLAIN };
pub const DROID: Dialect = Dialect { project_variable: Some("FACTORY_PROJECT_DIR"), ..PLAIN };
pub const QWEN: Dialect = Dialect {
    directory_argument: |input| input.directory.as_deref(),
    project_variable: Some("QWEN_PROJECT_DIR"),
    ..PLAIN
};

pub fn read(dialect: &Dialect, protocol: Protocol, payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    if payload.event()? != dialect.event {
        return Ok(None);
    }
    let (action, directory) = match tools::find(protocol, payload.tool()?) {
        None => return Ok(None),
        Some(Tool::Shell) => {
            let input: Input = payload.input()?;
            let directory = (dialect.directory_argument)(&input).map(str::to_owned);
            (Action::Command(input.command), directory)
        }
        Some(tool) => (payload.files(tool, dirs)?, None),
    };
    Ok(Some(Call {
        cwd: directory_of_call(payload.cwd.as_deref(), directory),
        project: dialect.project_variable.and_then(|name| std::env::var(name).ok()).or_else(|| payload.cwd.clone()),
        codex_transcript: payload.transcript_path.clone().filter(|_| protocol == Protocol::Codex),
        ..payload.call(action)
    }))
}
