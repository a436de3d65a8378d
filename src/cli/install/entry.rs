//! What each host's settings must say for it to run the hook.

use jsonc_parser::cst::CstInputValue;
use jsonc_parser::json;

use crate::cli::hook::{Host, hooked_tools};

/// On most hosts a timeout lets the command through, so it is far past the hook's own deadline.
pub const TIMEOUT_SECONDS: u32 = 60;
const CURSOR_SHELL_EVENT: &str = "beforeShellExecution";

pub fn events(host: Host) -> &'static [&'static str] {
    match host {
        Host::Gemini => &["BeforeTool"],
        Host::Cursor => &[CURSOR_SHELL_EVENT, "preToolUse"],
        Host::Copilot => &["preToolUse"],
        _ => &["PreToolUse"],
    }
}

pub fn matcher(host: Host) -> String {
    let names = Vec::from_iter(hooked_tools(host)).join("|");
    if matches!(host, Host::Codex | Host::Gemini | Host::Kimi) { format!("^({names})$") } else { names }
}

/// Whether `install` wrote this matcher, now or in version 0.1. Any other is the user's choice.
pub fn is_own_matcher(host: Host, text: &str) -> bool {
    text == matcher(host)
        || matches!(
            (host, text),
            (Host::Claude, "Bash|Monitor|PowerShell")
                | (Host::Codex, "^Bash$")
                | (Host::Gemini, "^run_shell_command$")
                | (Host::Copilot, "bash")
        )
}

/// The setting by which a host stops the call if the hook is missing or late.
pub fn failing_closed(host: Host) -> Option<(&'static str, CstInputValue)> {
    match host {
        Host::Claude => Some(("onFailure", "block".into())),
        Host::Cursor => Some(("failClosed", true.into())),
        _ => None,
    }
}

/// What goes in the list of `event`, less the setting above.
pub fn new(host: Host, event: &str, line: String) -> CstInputValue {
    let (matcher, seconds, milliseconds) = (matcher(host), TIMEOUT_SECONDS, TIMEOUT_SECONDS * 1000);
    match host {
        Host::Gemini => json!({
            "matcher": matcher,
            "hooks": [{ "type": "command", "name": "shvet", "command": line, "timeout": milliseconds }]
        }),
        Host::Copilot => json!({ "type": "command", "matcher": matcher, "bash": line, "timeoutSec": seconds }),
        Host::Cursor if event == CURSOR_SHELL_EVENT => json!({ "command": line, "timeout": seconds }),
        Host::Cursor => json!({ "matcher": matcher, "command": line, "timeout": seconds }),
        _ => json!({ "matcher": matcher, "hooks": [{ "type": "command", "command": line, "timeout": seconds }] }),
    }
}
