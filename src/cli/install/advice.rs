//! What a newcomer is told about each host.

use std::io::Write;

use anyhow::Result;

use super::target::Target;
use crate::cli::hook::Host;
use crate::cli::style::{ASK, DIM};

const WIDTH: usize = 78;

pub fn write(out: &mut impl Write, target: &Target, installed: &str) -> Result<()> {
    let (can, cannot) = abilities(target.host);
    let step = dialect_warning(target.host, installed).unwrap_or_else(|| step_left(target));
    for (label, colour, text) in [("can", DIM, can), ("cannot", DIM, cannot), ("to do", ASK, &step)] {
        for (index, line) in textwrap::wrap(text, WIDTH - 10).iter().enumerate() {
            writeln!(out, "  {colour}{:8}{colour:#}{line}", if index == 0 { label } else { "" })?;
        }
    }
    Ok(())
}

fn abilities(host: Host) -> (&'static str, &'static str) {
    match host {
        Host::Claude => (
            "Skip prompts, force a prompt and deny. Your Bash, Read and Edit rules there still count.",
            "Keep an answer given in Claude Code's dialog as a grant. Use `shvet grant add`.",
        ),
        Host::Codex => (
            "Deny.",
            "Skip a prompt, see what is typed into a running program, or force a prompt: what needs a person is denied.",
        ),
        Host::Gemini | Host::Kimi | Host::Droid => {
            ("Deny.", "Skip a prompt, or safely force one: what needs a person is denied.")
        }
        Host::Pi => {
            ("Deny, and ask you. With no terminal, what needs a person is denied.", "Skip a prompt, since Pi has none.")
        }
        Host::Qwen => ("Deny, and force a prompt.", "Skip a prompt."),
        Host::Cursor => ("Deny, and force a prompt.", "Skip a prompt. See what is typed into a running program."),
        Host::Copilot => (
            "Skip prompts, force a prompt and deny.",
            "Skip prompts in a session started with --deny-tool or --deny-url, since that would override them.",
        ),
        Host::Opencode => (
            "Deny, and answer the catch-all bash prompt. Your narrower rules there still count.",
            "Force a prompt in OpenCode 1: there, what needs a person is denied.",
        ),
    }
}

pub fn step_left(target: &Target) -> String {
    let step = match target.host {
        Host::Codex => "Start Codex and trust the hook with /hooks. Until then Codex skips it without a word.",
        Host::Opencode => {
            r#"OpenCode runs every command unasked by default. For prompts, put "permission": {"bash": {"*": "ask"}} in opencode.json. Then restart it."#
        }
        _ => "Restart it, if it is running.",
    };
    let trust =
        if target.project.is_some() { " It reads a project's hooks only in a folder that you trust." } else { "" };
    format!("{step}{trust}")
}

/// shvet keeps a file's comments, but few hosts read them.
pub fn dialect_warning(host: Host, text: &str) -> Option<String> {
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text.trim_start_matches('\u{feff}')).is_ok();
    (!is_json && matches!(host, Host::Claude | Host::Codex)).then(|| {
        format!(
            "Take the comments and trailing commas out of this file, or {} may ignore it, hook and all.",
            host.title()
        )
    })
}
