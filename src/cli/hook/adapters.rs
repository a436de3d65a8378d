//! Choosing the adapter of the host that sent a payload, to read the call and to word the reply.

use anyhow::{Context, Result};
use shvet::limits::MAX_COMMAND_BYTES;

use super::call::{Answer, Call};
use super::host::Host;
use super::payload::{self, Payload, Protocol};
use super::{claude, codex, copilot, cursor, gemini, opencode};
use crate::cli::dirs::Dirs;

/// Room for the longest command with every byte written as `\u00XX`, and for the fields around it.
pub const MAX_PAYLOAD_BYTES: usize = 8 * MAX_COMMAND_BYTES;

/// What a host wants to know. Reading it touches no file.
pub struct Request {
    pub protocol: Protocol,
    pub content: Result<Content>,
}

pub enum Content {
    Call(Box<Call>),
    /// The payload runs no shell command, or is too large.
    Settled(Answer),
}

impl Request {
    /// `named` is the host on the hook line.
    pub fn read(input: &[u8], named: Host, dirs: &Dirs) -> Self {
        let mut protocol = Protocol::usual(named);
        if input.len() > MAX_PAYLOAD_BYTES {
            let answer = Answer::deny(format_args!("its payload is over the limit of {} MiB", MAX_PAYLOAD_BYTES >> 20));
            return Self { protocol, content: Ok(Content::Settled(answer)) };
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
        let content = call.map(|call| call.map_or(Content::Settled(Answer::NoOpinion), |it| Content::Call(it.into())));
        Self { protocol, content }
    }
}

/// `None` is a payload that runs no shell command.
fn read_call(protocol: Protocol, payload: &Payload, dirs: &Dirs) -> Result<Option<Call>> {
    match protocol {
        Protocol::Claude | Protocol::ClaudePrompt => claude::read(payload),
        Protocol::Codex | Protocol::CodexPrompt => codex::read(payload, dirs),
        Protocol::Gemini => gemini::read(payload),
        Protocol::Cursor | Protocol::CursorTool => cursor::read(payload),
        Protocol::Copilot => copilot::read(payload),
        Protocol::Opencode => opencode::read(payload),
    }
}

/// The JSON object for the host. `None` means that it expects silence.
pub fn reply(protocol: Protocol, answer: &Answer) -> Option<String> {
    match protocol {
        Protocol::Claude | Protocol::Codex => claude::reply(answer),
        Protocol::ClaudePrompt | Protocol::CodexPrompt => claude::reply_to_prompt(answer),
        Protocol::Gemini => gemini::reply(answer),
        Protocol::Cursor | Protocol::CursorTool => Some(cursor::reply(answer)),
        Protocol::Copilot => copilot::reply(answer),
        Protocol::Opencode => Some(opencode::reply(answer)),
    }
}
