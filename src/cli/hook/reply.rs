//! An answer as the JSON that each host reads. Codex runs the command if it meets a key that it does not know.

use serde_json::json;
use shvet::Decision;

use super::answer::Answer;
use super::payload::Protocol;

/// What decides the form of a reply.
#[derive(Clone, Copy)]
pub struct Audience {
    pub protocol: Protocol,
    pub is_file_tool: bool,
    /// Whether the policy says that nobody is there.
    pub is_headless: bool,
}

impl Audience {
    pub fn of(protocol: Protocol) -> Self {
        Self { protocol, is_file_tool: false, is_headless: false }
    }

    pub fn can_prompt(self) -> bool {
        self.protocol.can_prompt() && !self.is_headless
    }

    /// `None` means that the host expects silence.
    pub fn reply(self, answer: &Answer) -> Option<String> {
        use Protocol::*;
        if let (Claude, Answer::Remark(_)) = (self.protocol, answer) {
            return Some(json!({"systemMessage": answer.text(true, self.is_file_tool)}).to_string());
        }
        let Some(decision) = answer.decision(self.can_prompt()) else {
            // Cursor counts an empty reply as a failure, and so do shvet's plugins.
            return matches!(self.protocol, Cursor | CursorTool | Opencode | OpencodeAsking | Pi).then(|| "{}".into());
        };
        let (word, reason) = (decision.name(), answer.text(self.can_prompt(), self.is_file_tool));
        let object = match self.protocol {
            Claude | Codex | VsCode | Qwen | Kimi | Droid => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": word, "permissionDecisionReason": reason,
            }}),
            // Silence leaves the prompt to appear.
            ClaudePrompt if decision != Decision::Deny => return None,
            ClaudePrompt => json!({"hookSpecificOutput": {
                "hookEventName": "PermissionRequest", "decision": {"behavior": word, "message": reason},
            }}),
            Gemini | Opencode | OpencodeAsking | Pi => json!({"decision": word, "reason": reason}),
            Cursor | CursorTool => json!({"permission": word, "user_message": reason, "agent_message": reason}),
            Copilot => json!({"permissionDecision": word, "permissionDecisionReason": reason}),
        };
        Some(object.to_string())
    }
}
