//! What hosts send, and how to tell which of them sent it.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::{Action, Call, Mode};
use super::file_input;
use super::host::Host;
use super::tools::{self, Tool};
use crate::cli::dirs::Dirs;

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
    // Kimi Code
    client_type: Option<String>,
    // VS Code
    #[serde(rename = "hookEventName")]
    vs_code_event: Option<String>,
    // OpenCode's plugin
    can_ask: Option<bool>,
    // Cursor
    cursor_version: Option<IgnoredAny>,
    pub conversation_id: Option<String>,
    pub workspace_roots: Option<Vec<String>>,
    pub command: Option<String>,
    pub file_path: Option<String>,
    // Copilot
    #[serde(rename = "sessionId")]
    camel_case_session: Option<String>,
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
    Gemini,
    Cursor,
    /// `preToolUse`, by which Cursor runs Claude Code's hooks.
    CursorTool,
    Copilot,
    VsCode,
    Opencode,
    /// Its plugin says that it can put a question to a person.
    OpencodeAsking,
    Pi,
    Qwen,
    Kimi,
    Droid,
}

impl<'a> Payload<'a> {
    pub fn parse(input: &'a str) -> Result<Self> {
        // PowerShell puts a byte-order mark before what it pipes.
        serde_json::from_str(input.trim_start_matches('\u{feff}')).context("the host's payload cannot be read")
    }

    /// Other hosts also run the hooks in Claude Code's settings, so the name on the hook line is only a hint.
    pub fn protocol(&self, named: Host) -> Protocol {
        let is_codex = named == Host::Codex || self.turn_id.is_some();
        match self.hook_event_name.as_deref() {
            Some("beforeShellExecution") => Protocol::Cursor,
            _ if self.cursor_version.is_some() => Protocol::CursorTool,
            Some("BeforeTool") => Protocol::Gemini,
            _ if self.copilot_tool.is_some() => Protocol::Copilot,
            Some("preToolUse" | "beforeReadFile") if named != Host::Copilot => Protocol::CursorTool,
            Some("PreToolUse") if matches!(named, Host::Qwen | Host::Kimi | Host::Droid) => Protocol::usual(named),
            Some("PreToolUse") => self.sender_in_claudes_shape(named, is_codex),
            Some("PermissionRequest") if is_codex => Protocol::Codex,
            Some("PermissionRequest") => Protocol::ClaudePrompt,
            None if self.vs_code_event.is_some() => Protocol::VsCode,
            None if named == Host::Opencode && self.can_ask == Some(true) => Protocol::OpencodeAsking,
            _ => Protocol::usual(named),
        }
    }

    fn sender_in_claudes_shape(&self, named: Host, is_codex: bool) -> Protocol {
        let (tool, mode) = (self.tool_name.as_deref().unwrap_or(""), self.permission_mode.as_deref());
        let has_tool = |protocol| tools::find(protocol, tool).is_some();
        match (self.timestamp.is_some(), mode) {
            _ if self.client_type.as_deref().is_some_and(|client| client.starts_with("kimi")) => Protocol::Kimi,
            _ if tool == "Execute" || mode.is_some_and(|mode| mode.starts_with("auto-")) => Protocol::Droid,
            (true, None) if has_tool(Protocol::VsCode) => Protocol::VsCode,
            (true, None) => Protocol::Copilot,
            _ if is_codex => Protocol::Codex,
            (true, Some(_)) if has_tool(Protocol::Qwen) => Protocol::Qwen,
            _ if tool == "run_in_terminal" => Protocol::VsCode,
            (false, None) if named == Host::Copilot => Protocol::Copilot,
            _ => Protocol::Claude,
        }
    }

    /// A call with what every host says of it, which is not to be approved.
    pub fn call(&self, action: Action) -> Call {
        Call {
            action,
            cwd: self.cwd.clone(),
            project: None,
            session: self.session_id.as_ref().or(self.camel_case_session.as_ref()).cloned(),
            mode: Mode::default(),
            mode_name: self.permission_mode.clone(),
            may_approve: false,
            host_objects: None,
            claude: None,
            codex_transcript: None,
            fault: None,
        }
    }

    pub fn event(&self) -> Result<&str> {
        let event = self.hook_event_name.as_deref().or(self.vs_code_event.as_deref());
        event.context("the host's payload has no `hook_event_name`")
    }

    /// What the payload's tool, a file tool of this kind, is about to do.
    pub fn files(&self, tool: Tool, dirs: &Dirs) -> Result<Action> {
        let input = self.tool_input.context("the host's payload has no `tool_input`")?;
        file_input::read(self.tool()?, tool, input.get(), dirs.home.as_deref())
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
            Host::Claude => Self::Claude,
            Host::Codex => Self::Codex,
            Host::Gemini => Self::Gemini,
            Host::Cursor => Self::Cursor,
            Host::Copilot => Self::Copilot,
            Host::Opencode => Self::Opencode,
            Host::Pi => Self::Pi,
            Host::Qwen => Self::Qwen,
            Host::Kimi => Self::Kimi,
            Host::Droid => Self::Droid,
        }
    }

    /// The host whose settings hold the hook.
    pub fn host(self) -> Host {
        match self {
            Self::Claude | Self::ClaudePrompt => Host::Claude,
            Self::Codex => Host::Codex,
            Self::Gemini => Host::Gemini,
            Self::Cursor | Self::CursorTool => Host::Cursor,
            Self::Copilot | Self::VsCode => Host::Copilot,
            Self::Opencode | Self::OpencodeAsking => Host::Opencode,
            Self::Pi => Host::Pi,
            Self::Qwen => Host::Qwen,
            Self::Kimi => Host::Kimi,
            Self::Droid => Host::Droid,
        }
    }

    /// The sender, as the log names it.
    pub fn name(self) -> &'static str {
        if self == Self::VsCode { "vscode" } else { self.host().name() }
    }

    /// Whether asking puts the question to a person. Elsewhere it runs the command, hangs, or undoes a deny rule.
    pub fn can_prompt(self) -> bool {
        !matches!(self, Self::Codex | Self::Gemini | Self::CursorTool | Self::Opencode | Self::Kimi | Self::Droid)
    }
}
