//! The hook, called as Claude Code calls it.

use crate::sandbox::{Output, Sandbox, finish};

impl Sandbox {
    /// What the hook tells Claude Code about `command` in the permission mode `mode`.
    pub fn claude_hook(&self, flags: &[&str], mode: &str, command: &str) -> Output {
        let payload = serde_json::json!({
            "session_id": "s1", "cwd": self.path("project"), "permission_mode": mode, "hook_event_name": "PreToolUse",
            "tool_name": "Bash", "tool_input": {"command": command},
        });
        finish(&mut self.command(&[&["hook", "claude"], flags].concat()), payload.to_string().as_bytes())
    }
}
