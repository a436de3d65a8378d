//! Codex, where an allow would let a command out of the sandbox, and the model chooses the payload's directory.

use serde_json::json;

use crate::payloads::Sender::Codex;
use crate::sandbox::{PROJECT_POLICY, Sandbox};

#[test]
fn its_prompt_is_never_answered() {
    let sandbox = Sandbox::new();
    for (command, cwd) in [("ls", sandbox.path("project")), ("cat passwd", "/etc".into())] {
        sandbox.hook_with(Codex, command, json!({"hook_event_name": "PermissionRequest", "cwd": cwd})).is("none");
    }
}

#[test]
fn the_workspace_is_the_sessions_and_not_the_calls() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "deny = ['bash(make deploy)']");
    let start = json!({"type": "session_meta", "payload": {"cwd": sandbox.path("project")}});
    sandbox.write("rollout.jsonl", format!("{start}\n"));
    let more = json!({"transcript_path": sandbox.path("rollout.jsonl"), "cwd": sandbox.path("notes")});
    sandbox.hook_with(Codex, "make deploy", more).is("deny");
}
