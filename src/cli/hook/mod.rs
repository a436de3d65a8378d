//! `shvet hook HOST`: one payload in, at most one JSON object out, and always exit 0.
//!
//! An adapter turns its host's payload into a [`Call`] and an [`Answer`] into its host's reply. [`judge`] decides.

mod call;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod host;
mod judge;
mod opencode;
mod payload;

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Read, Write};
use std::panic;
use std::process::{self, ExitCode};

use anyhow::{Context, Result};
use shvet::limits::MAX_COMMAND_BYTES;

use super::dirs::Dirs;
use super::style;
pub use call::directory_of_call;
use call::{Answer, Call};
pub use host::Host;
pub use judge::SAMPLE_SESSION;
use payload::{Payload, Protocol};

/// Room for the longest command with every byte written as `\u00XX`, and for the fields around it.
const MAX_PAYLOAD_BYTES: usize = 8 * MAX_COMMAND_BYTES;

/// Answers the payload on standard input.
pub fn run(name: &OsStr) -> ExitCode {
    let named = name.to_str().and_then(Host::named);
    if named.is_none() {
        let hosts = Host::ALL.map(Host::name).join(", ");
        style::error(format_args!("`{}` is not a host, so nothing is approved; use one of {hosts}", name.display()));
    }
    let host = named.unwrap_or(Host::Claude);
    if io::stdin().is_terminal() {
        style::error(format_args!("the hook reads a host's JSON on standard input; see `shvet install --help`"));
        return ExitCode::SUCCESS;
    }

    let mut protocol = Protocol::usual(host);
    refuse_on_panic(protocol);
    let answer = read_input().and_then(|input| {
        let Some(input) = input else {
            return Ok(Answer::deny(format_args!("its payload is over the limit of {} MiB", MAX_PAYLOAD_BYTES >> 20)));
        };
        let payload = Payload::parse(&input)?;
        protocol = payload.protocol(host);
        refuse_on_panic(protocol);
        let dirs = Dirs::from_env();
        let Some(mut call) = read_call(protocol, &payload, &dirs)? else { return Ok(Answer::NoOpinion) };
        call.may_approve &= named.is_some();
        judge::judge(&call, protocol, &dirs)
    });
    reply(protocol, answer.unwrap_or_else(|error| Answer::failure(format_args!("{error:#}"), protocol)));
    ExitCode::SUCCESS
}

/// `None` is a payload past the limit.
fn read_input() -> Result<Option<String>> {
    let mut input = Vec::with_capacity(1 << 10);
    let mut stdin = io::stdin().lock().take(MAX_PAYLOAD_BYTES as u64 + 1);
    stdin.read_to_end(&mut input).context("cannot read the host's payload")?;
    if input.len() > MAX_PAYLOAD_BYTES {
        // A host whose write fails may count the hook as crashed, and run the command.
        let _ = io::copy(&mut stdin.into_inner().take(1 << 30), &mut io::sink());
        return Ok(None);
    }
    String::from_utf8(input).map(Some).context("the host's payload is not UTF-8")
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

fn reply(protocol: Protocol, answer: Answer) {
    let object = match protocol {
        Protocol::Claude | Protocol::Codex => claude::reply(&answer),
        Protocol::ClaudePrompt | Protocol::CodexPrompt => claude::reply_to_prompt(&answer),
        Protocol::Gemini => gemini::reply(&answer),
        Protocol::Cursor | Protocol::CursorTool => Some(cursor::reply(&answer)),
        Protocol::Copilot => copilot::reply(&answer),
        Protocol::Opencode => Some(opencode::reply(&answer)),
    };
    if let Some(object) = object {
        // A host that has stopped listening needs no answer.
        let _ = io::stdout().write_all((object + "\n").as_bytes());
    }
}

/// Most hosts run the command when a hook crashes. Exiting from the panic hook works with or without unwinding.
fn refuse_on_panic(protocol: Protocol) {
    panic::set_hook(Box::new(move |panic| {
        reply(
            protocol,
            Answer::failure(format_args!("shvet has a bug, which it would help to report: {panic}"), protocol),
        );
        process::exit(0);
    }));
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    use super::*;

    /// No input is known to cause a panic, so this test runs itself as a child that does.
    #[test]
    fn a_panic_denies_and_exits_zero() {
        if env::var_os("SHVET_TEST_PANIC").is_some() {
            refuse_on_panic(Protocol::Gemini);
            panic!("planted");
        }
        let mut child = Command::new(env::current_exe().unwrap());
        let output = child.arg("a_panic_denies_and_exits_zero").env("SHVET_TEST_PANIC", "1").output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let reply: serde_json::Value = serde_json::from_str(&stdout[stdout.find('{').unwrap()..]).unwrap();
        assert_eq!((output.status.code(), reply["decision"].as_str()), (Some(0), Some("deny")));
        assert!(reply["reason"].as_str().unwrap().contains("planted"));
    }
}
