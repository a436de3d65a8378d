//! What hosts send, and how to tell which of them sent it.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::host::Host;

/// The top-level fields of every host. They overlap so much that one pass reads them all.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct Payload<'a> {
    pub hook_event_name: Option<String>,
    pub cwd: Option<String>,
    pub session_id: Option<String>,
    pub transcript_path: Option<String>,
    pub permission_mode: Option<String>,
    pub tool_name: Option<String>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    timestamp: Option<IgnoredAny>,
    // Codex
    turn_id: Option<IgnoredAny>,
    // Cursor
    cursor_version: Option<IgnoredAny>,
    pub conversation_id: Option<String>,
    pub workspace_roots: Option<Vec<String>>,
    pub command: Option<String>,
    // Copilot
    #[serde(rename = "sessionId")]
    pub copilot_session: Option<String>,
    #[serde(rename = "toolName")]
    pub copilot_tool: Option<String>,
    #[serde(rename = "toolArgs", borrow)]
    pub copilot_input: Option<&'a RawValue>,
}

/// A host and one of its events. It fixes the shape of the reply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Claude,
    /// `PermissionRequest`: a prompt is about to appear.
    ClaudePrompt,
    Codex,
    CodexPrompt,
    Gemini,
    Cursor,
    /// `preToolUse`, by which Cursor runs Claude Code's hooks.
    CursorTool,
    Copilot,
    Opencode,
}

impl<'a> Payload<'a> {
    pub fn parse(input: &'a str) -> Result<Self> {
        // PowerShell puts a byte-order mark before what it pipes.
        serde_json::from_str(input.trim_start_matches('\u{feff}')).context("the host's payload cannot be read")
    }

    /// Cursor and Copilot also run the hooks in Claude Code's settings, so the name on the hook line is only a hint.
    pub fn protocol(&self, named: Host) -> Protocol {
        let is_codex = named == Host::Codex || self.turn_id.is_some();
        match self.hook_event_name.as_deref() {
            Some("beforeShellExecution") => Protocol::Cursor,
            _ if self.cursor_version.is_some() => Protocol::CursorTool,
            Some("BeforeTool") => Protocol::Gemini,
            _ if self.copilot_tool.is_some() => Protocol::Copilot,
            Some("preToolUse") if named != Host::Copilot => Protocol::CursorTool,
            Some("PreToolUse") if self.timestamp.is_some() && self.permission_mode.is_none() => Protocol::Copilot,
            Some("PreToolUse") if is_codex => Protocol::Codex,
            Some("PreToolUse") if named != Host::Copilot || self.permission_mode.is_some() => Protocol::Claude,
            Some("PermissionRequest") if is_codex => Protocol::CodexPrompt,
            Some("PermissionRequest") => Protocol::ClaudePrompt,
            _ => Protocol::usual(named),
        }
    }

    pub fn event(&self) -> Result<&str> {
        self.hook_event_name.as_deref().context("the host's payload has no `hook_event_name`")
    }

    pub fn tool(&self) -> Result<&str> {
        self.tool_name.as_deref().context("the host's payload has no `tool_name`")
    }

    pub fn input<T: Deserialize<'a>>(&self) -> Result<T> {
        parse_input(self.tool_input.context("the host's payload has no `tool_input`")?.get())
    }
}

/// The payload with U+FFFD in place of each byte that is not UTF-8, and of each escaped half of a surrogate pair that
/// stands alone, such as `\ud800`. That goes for JSON inside a string too, as Copilot sends it.
pub fn mend(input: &[u8]) -> String {
    const ESCAPE_LENGTH: usize = r"\u0000".len();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok();
    let text = String::from_utf8_lossy(input);
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text.as_ref());
    while let Some(start) = rest.find(r"\u") {
        let (before, escape) = rest.split_at(start);
        let (length, stand_in) = match (unit(escape), escape.get(ESCAPE_LENGTH..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (2 * ESCAPE_LENGTH, None),
            (Some(0xd800..=0xdfff), _) => (ESCAPE_LENGTH, Some(r"\ufffd")),
            _ => (r"\u".len(), None),
        };
        mended.extend([before, stand_in.unwrap_or(&escape[..length])]);
        rest = &escape[length..];
    }
    mended + rest
}

pub fn parse_input<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    // serde would also read a struct from a list of its fields.
    anyhow::ensure!(json.trim_start().starts_with('{'), "the tool's input is not an object");
    serde_json::from_str(json).context("the tool's input cannot be read")
}

/// Whether an option of a tool is on. A value that is not understood counts as on.
pub fn is_set(option: Option<&RawValue>) -> bool {
    option.is_some_and(|value| !matches!(value.get(), "false" | "[]" | "{}"))
}

impl Protocol {
    pub fn usual(host: Host) -> Self {
        match host {
            Host::Claude | Host::Qwen | Host::Kimi | Host::Droid => Self::Claude,
            Host::Codex => Self::Codex,
            Host::Gemini => Self::Gemini,
            Host::Cursor => Self::Cursor,
            Host::Copilot => Self::Copilot,
            Host::Opencode | Host::Pi => Self::Opencode,
        }
    }

    pub fn host(self) -> Host {
        match self {
            Self::Claude | Self::ClaudePrompt => Host::Claude,
            Self::Codex | Self::CodexPrompt => Host::Codex,
            Self::Gemini => Host::Gemini,
            Self::Cursor | Self::CursorTool => Host::Cursor,
            Self::Copilot => Host::Copilot,
            Self::Opencode => Host::Opencode,
        }
    }

    /// Whether asking puts the question to a person. Elsewhere it runs the command, hangs, or undoes a deny rule.
    pub fn can_prompt(self) -> bool {
        matches!(self, Self::Claude | Self::ClaudePrompt | Self::Cursor | Self::Copilot)
    }
}
