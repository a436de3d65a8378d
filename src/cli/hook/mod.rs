//! `shvet hook HOST`: one payload in, at most one JSON object out, and always exit 0.
//!
//! An adapter turns its host's payload into a [`call::Call`], [`decide`] finds the [`answer::Answer`], [`reply`] words
//! it for the host, and the [`Watchdog`] answers in its place if it fails or takes too long.

mod adapters;
mod answer;
mod call;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod decide;
mod fallback;
mod file_input;
mod file_tools;
mod host;
mod host_rules;
mod location;
mod objecting;
mod opened;
mod payload;
mod plugin;
mod programs;
mod reply;
mod tools;
mod watchdog;

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;

use super::dirs::Dirs;
use super::style;
use adapters::{Content, Request};
pub use call::directory_of_call;
pub use claude::{dead_claude_rules, managed_claude_files, unread_claude_settings};
pub use decide::SAMPLE_SESSION;
pub use host::Host;
pub use host_rules::{HostRules, apply_host_rules};
pub use programs::{CODEX_SHELLS, program_name};
pub use tools::hooked_tools;
use watchdog::Watchdog;

/// Answers the payload on standard input.
pub fn run(name: &OsStr) -> ExitCode {
    let named = name.to_str().and_then(Host::named);
    if named.is_none() {
        let hosts = Host::ALL.map(Host::name).join(", ");
        style::error(format_args!("`{}` is not a host, so nothing is approved; use one of {hosts}", name.display()));
    }
    if io::stdin().is_terminal() {
        style::error(format_args!("the hook reads a host's JSON on standard input; see `shvet install --help`"));
        return ExitCode::SUCCESS;
    }
    let watchdog = Watchdog::start(named.unwrap_or(Host::Claude));
    match respond(watchdog, named.is_some()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => watchdog.give_up(format_args!("{error:#}")),
    }
}

fn respond(watchdog: &Watchdog, may_approve: bool) -> Result<()> {
    watchdog.receive(io::stdin().lock())?;
    let dirs = Dirs::from_env();
    let Request { mut audience, content } = watchdog.request(&dirs);
    let (answer, entry) = match content? {
        Content::Settled(answer) => (answer, None),
        Content::Call(mut call) => {
            call.may_approve &= may_approve;
            call.project = call.codex_transcript.as_deref().and_then(codex::session_dir).or(call.project);
            decide::decide(&call, &mut audience, &dirs, watchdog)?
        }
    };
    watchdog.reply(audience, &answer);
    // The log comes last, so that a full disk or a held lock cannot change the answer or hold it back.
    if let Some(entry) = entry {
        entry.append(&dirs).unwrap_or_else(|error| style::warn(format_args!("{error:#}")));
    }
    Ok(())
}
