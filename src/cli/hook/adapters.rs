//! Choosing the adapter of the host that sent a payload, to read the call.

use anyhow::{Context, Result};
use shvet::limits::MAX_COMMAND_BYTES;

use super::answer::Answer;
use super::call::{Action, Call};
use super::host::Host;
use super::payload::{self, Payload, Protocol};
use super::reply::Audience;
use super::{claude, copilot, cursor, objecting, plugin};
use crate::cli::dirs::Dirs;

/// Room for the longest command with every byte written as `\u00XX`, and for the fields around it.
pub const MAX_PAYLOAD_BYTES: usize = 8 * MAX_COMMAND_BYTES;

/// What a host wants to know. Reading it touches no file.
pub struct Request {
    pub audience: Audience,
    pub content: Result<Content>,
}

pub enum Content {
    Call(Box<Call>),
    /// The payload is none that shvet judges, or it is too large.
    Settled(Answer),
}

impl Request {
    /// `named` is the host on the hook line.
    pub fn read(input: &[u8], named: Host, dirs: &Dirs) -> Self {
        let mut protocol = Protocol::usual(named);
        if input.len() > MAX_PAYLOAD_BYTES {
            let answer = Answer::Deny(format!("its payload is over the limit of {} MiB", MAX_PAYLOAD_BYTES >> 20));
            return Self { audience: Audience::of(protocol), content: Ok(Content::Settled(answer)) };
        }
        let mut read = |text: &str| {
            let payload = Payload::parse(text)?;
            protocol = payload.protocol(named);
            read_call(protocol, &payload, dirs)
        };
        // The model chooses the command's characters, so a bad one must not take it past a deny rule.
        let call =
            str::from_utf8(input).context("the host's payload is not UTF-8").and_then(&mut read).or_else(|fault| {
                match read(&payload::mend(input)) {
                    Ok(Some(call)) => Ok(Some(Call { fault: Some(format!("{fault:#}")), ..call })),
                    _ => Err(fault),
                }
            });
        let is_file_tool = matches!(call, Ok(Some(Call { action: Action::Files { .. }, .. })));
        let content = call.map(|call| call.map_or(Content::Settled(Answer::NoOpinion), |it| Content::Call(it.into())));
        Self { audience: Audience { is_file_tool, ..Audience::of(protocol) }, content }
    }
}

/// `None` is a tool or an event that shvet does not judge.
fn read_call(protocol: Protocol, payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    let dialect = match protocol {
        Protocol::Claude | Protocol::ClaudePrompt => return claude::read(payload, dirs),
        Protocol::Cursor | Protocol::CursorTool => return cursor::read(payload, dirs),
        Protocol::Copilot => return copilot::read(payload, dirs),
        Protocol::Opencode | Protocol::OpencodeAsking | Protocol::Pi => return plugin::read(protocol, payload, dirs),
        Protocol::Codex => objecting::CODEX,
        Protocol::Gemini => objecting::GEMINI,
        Protocol::VsCode => objecting::VS_CODE,
        Protocol::Qwen => objecting::QWEN,
        Protocol::Kimi => objecting::KIMI,
        Protocol::Droid => objecting::DROID,
    };
    objecting::read(&dialect, protocol, payload, dirs)
}
