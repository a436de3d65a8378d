//! Each host's payload, and a strict reading of the reply that it expects.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, finish};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sender {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    VsCode,
    Opencode,
    Opencode2,
    Pi,
    Qwen,
    Kimi,
    Droid,
    /// Running the hook in Claude Code's settings.
    CursorAsClaude,
    CopilotAsClaude,
    /// Claude Code, when it is about to prompt.
    ClaudePrompt,
}

use Sender::*;

pub const SENDERS: [Sender; 14] = [
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    VsCode,
    Opencode,
    Opencode2,
    Pi,
    Qwen,
    Kimi,
    Droid,
    CursorAsClaude,
    CopilotAsClaude,
];

#[derive(Debug)]
pub struct Reply {
    /// `allow`, `ask`, `deny` or `none`.
    pub decision: String,
    pub reason: String,
}

impl Sender {
    pub fn hook_name(self) -> &'static str {
        match self {
            Claude | ClaudePrompt | CursorAsClaude | CopilotAsClaude => "claude",
            Codex => "codex",
            Gemini => "gemini",
            Cursor => "cursor",
            Copilot | VsCode => "copilot",
            Opencode | Opencode2 => "opencode",
            Pi => "pi",
            Qwen => "qwen",
            Kimi => "kimi",
            Droid => "droid",
        }
    }

    /// What an allowed command gets.
    pub fn allow(self) -> &'static str {
        if matches!(self, Claude | Copilot | Opencode | Opencode2) { "allow" } else { "none" }
    }

    /// What a command that needs a person gets.
    pub fn forced(self) -> &'static str {
        if matches!(self, Claude | Cursor | Copilot | CopilotAsClaude | VsCode | Opencode2 | Pi | Qwen) {
            "ask"
        } else {
            "deny"
        }
    }

    pub fn payload(self, command: &str, cwd: &str) -> Value {
        let call = |event: &str, tool: &str, more: Value| {
            let common = json!({"session_id": "s1", "cwd": cwd, "hook_event_name": event, "tool_name": tool,
                                "tool_input": {"command": command}, "transcript_path": null});
            merged(common, more)
        };
        let codex = json!({"turn_id": "u1", "model": "m", "permission_mode": "default"});
        let dated = json!({"timestamp": "2027-01-02T10:00:00.000Z"});
        let cursor = json!({"conversation_id": "s1", "cursor_version": "3.5.0", "workspace_roots": [cwd]});
        match self {
            Claude => call("PreToolUse", "Bash", json!({"permission_mode": "default", "tool_use_id": "t1"})),
            Codex => call("PreToolUse", "Bash", codex),
            ClaudePrompt => call("PermissionRequest", "Bash", json!({"permission_mode": "default"})),
            VsCode => call("PreToolUse", "run_in_terminal", dated),
            Qwen => call("PreToolUse", "run_shell_command", merged(dated, json!({"permission_mode": "yolo"}))),
            Kimi => call("PreToolUse", "Bash", json!({"client_type": "kimi_code_cli"})),
            Droid => call("PreToolUse", "Execute", json!({"permission_mode": "auto-low"})),
            Pi => json!({"session_id": "s1", "cwd": cwd, "tool_name": "bash", "tool_input": {"command": command}}),
            Opencode2 => merged(Opencode.payload(command, cwd), json!({"tool_name": "shell", "can_ask": true})),
            Gemini => call("BeforeTool", "run_shell_command", dated),
            CopilotAsClaude => call("PreToolUse", "Bash", dated),
            CursorAsClaude => call("preToolUse", "Shell", cursor),
            Cursor => {
                merged(cursor, json!({"hook_event_name": "beforeShellExecution", "command": command, "cwd": cwd}))
            }
            Copilot => json!({"sessionId": "s1", "timestamp": 1798884000000_u64, "cwd": cwd, "toolName": "bash",
                              "toolArgs": {"command": command, "description": "test"}}),
            Opencode => json!({"session_id": "s1", "cwd": cwd, "permission_mode": "ask",
                               "tool_input": {"command": command, "shell": "/bin/bash"}}),
        }
    }

    /// Fails on any key that the host does not expect: Codex runs the command if it meets one.
    #[track_caller]
    pub fn read(self, stdout: &str) -> Reply {
        let silence = if matches!(self, Cursor | CursorAsClaude | Opencode | Opencode2 | Pi) { "{}\n" } else { "" };
        if stdout == silence {
            return Reply { decision: "none".into(), reason: String::new() };
        }
        let reply: Value = serde_json::from_str(stdout).unwrap_or_else(|_| panic!("{self:?} got {stdout:?}"));
        let (decision, reason) = match self {
            Claude | Codex | VsCode | Qwen | Kimi | Droid => {
                ("/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/permissionDecisionReason")
            }
            ClaudePrompt => ("/hookSpecificOutput/decision/behavior", "/hookSpecificOutput/decision/message"),
            Gemini | Opencode | Opencode2 | Pi => ("/decision", "/reason"),
            Cursor | CursorAsClaude => ("/permission", "/user_message"),
            Copilot | CopilotAsClaude => ("/permissionDecision", "/permissionDecisionReason"),
        };
        let [decision, reason] = [decision, reason].map(|at| reply.pointer(at).and_then(Value::as_str).unwrap_or(""));
        let at_prompt =
            |answer| json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": answer}});
        let expected = match self {
            Claude | Codex | VsCode | Qwen | Kimi | Droid => {
                json!({"hookSpecificOutput": {"hookEventName": "PreToolUse",
                                     "permissionDecision": decision, "permissionDecisionReason": reason}})
            }
            ClaudePrompt => at_prompt(json!({"behavior": decision, "message": reason})),
            Gemini | Opencode | Opencode2 | Pi => json!({"decision": decision, "reason": reason}),
            Cursor | CursorAsClaude => json!({"permission": decision, "user_message": reason, "agent_message": reason}),
            Copilot | CopilotAsClaude => json!({"permissionDecision": decision, "permissionDecisionReason": reason}),
        };
        assert_eq!(reply, expected, "{self:?}");
        assert!(decision == "allow" || !reason.is_empty(), "{self:?} got no reason");
        Reply { decision: decision.into(), reason: reason.into() }
    }
}

/// `base` with the fields of `more`, at any depth.
pub fn merged(mut base: Value, more: Value) -> Value {
    let (Some(fields), Value::Object(added)) = (base.as_object_mut(), &more) else { return more };
    for (name, value) in added {
        let old = fields.remove(name).unwrap_or_default();
        fields.insert(name.clone(), merged(old, value.clone()));
    }
    base
}

impl Sandbox {
    /// The hook is started in home, since only the payload says where a command runs.
    #[track_caller]
    pub fn send(&self, sender: Sender, input: &[u8], env: &[(&str, &str)]) -> Reply {
        let mut hook = self.command(&["hook", sender.hook_name()]);
        sender.read(&finish(hook.current_dir(&self.home).envs(env.iter().copied()), input).exits(0).stdout)
    }

    #[track_caller]
    pub fn hook_with(&self, sender: Sender, command: &str, more: Value) -> Reply {
        let payload = merged(sender.payload(command, &self.path("project")), more);
        self.send(sender, payload.to_string().as_bytes(), &[("CLAUDE_PROJECT_DIR", &self.path("project"))])
    }

    #[track_caller]
    pub fn hook(&self, sender: Sender, command: &str) -> Reply {
        self.hook_with(sender, command, json!({}))
    }
}

impl Reply {
    #[track_caller]
    pub fn is(&self, decision: &str) -> &Self {
        assert_eq!(self.decision, decision, "{}", self.reason);
        self
    }

    #[track_caller]
    pub fn names(&self, text: &str) -> &Self {
        assert!(self.reason.contains(text), "no {text:?} in {self:?}");
        self
    }
}
