//! Codex approves a sandbox escape and a `prompt` rule by the same event as any other prompt.

use serde_json::{Value, json};

use crate::payloads::Sender::{Codex, CodexPrompt};
use crate::sandbox::{PROJECT_POLICY, Sandbox, USER_POLICY};

#[test]
fn only_what_is_wholly_read_only_is_approved() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "allow = ['bash(make:*)']\nwrites = 'workspace'");
    sandbox.hook(CodexPrompt, "ls | wc -l").is("allow");
    sandbox.hook(CodexPrompt, "ls && make").is("none");
    sandbox.hook(CodexPrompt, "ls > list.txt").is("none");
}

#[test]
fn its_own_prompt_rules_are_not_satisfied() {
    let sandbox = Sandbox::new();
    for (rules, decision) in [
        (r#"prefix_rule(pattern=["git", "log"], decision="allow")"#, "allow"),
        (r#"prefix_rule(pattern=["git", "log"])"#, "allow"),
        (r#"prefix_rule(pattern=["git", "log"], justification="fine")"#, "allow"),
        (r#"prefix_rule(pattern=["git", "push"], decision="prompt")"#, "allow"),
        (r#"# prefix_rule(pattern=["git"], decision="prompt")"#, "allow"),
        (r#"prefix_rule(pattern=["git"], decision="prompt")"#, "none"),
        (r#"prefix_rule(decision="prompt", pattern=["timeout"])"#, "none"),
        (r#"prefix_rule(["bash", "-lc"], "prompt")"#, "none"),
        ("prefix_rule(\r\n  pattern = ['git', ['show', 'log',],],\r\n  decision = 'prompt',\r\n)", "none"),
        ("ASK = 'prompt'\nprefix_rule(pattern=['git'], decision=ASK)", "none"),
        ("for name in ['git']:\n  prefix_rule(pattern=[name], decision='prompt')", "none"),
        ("add = prefix_rule\nadd(pattern=['git'], decision='prompt')", "none"),
    ] {
        for file in [".codex/rules/own.rules", "project/.codex/rules/team.rules"] {
            sandbox.write(file, rules);
            assert_eq!(sandbox.hook(CodexPrompt, "ls && timeout 5 git log").decision, decision, "{rules}");
            sandbox.write(file, "");
        }
    }
}

fn transcript(sandbox: &Sandbox, items: &[Value]) -> String {
    let start = json!({"type": "session_meta", "payload": {"cwd": sandbox.path("project")}});
    let lines = items.iter().map(|item| json!({"type": "response_item", "payload": item}));
    sandbox
        .write("rollout.jsonl", [start].into_iter().chain(lines).map(|line| format!("{line}\n")).collect::<String>());
    sandbox.path("rollout.jsonl")
}

fn call(id: &str, arguments: Value) -> Value {
    json!({"type": "function_call", "name": "exec_command", "call_id": id, "arguments": arguments.to_string()})
}

#[test]
fn the_transcript_shows_what_the_payload_hides() {
    let sandbox = Sandbox::new();
    let plain = call("a", json!({"cmd": "ls", "yield_time_ms": 500}));
    let escalated = call("b", json!({"cmd": "ls", "sandbox_permissions": "require_escalated"}));
    let ended = |id| json!({"type": "function_call_output", "call_id": id, "output": "text"});
    for (items, decision) in [
        (vec![plain.clone()], "allow"),
        (vec![escalated.clone(), ended("b"), plain.clone()], "allow"),
        (vec![escalated.clone()], "none"),
        (vec![escalated, plain.clone()], "none"),
        (vec![call("c", json!({"cmd": "ls", "shell": "pwsh"}))], "none"),
        (vec![plain, ended("a")], "none"),
    ] {
        let more = json!({"transcript_path": transcript(&sandbox, &items)});
        assert_eq!(sandbox.hook_with(CodexPrompt, "ls", more).decision, decision, "{items:?}");
    }
}

#[test]
fn the_workspace_is_the_sessions_and_not_the_calls() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "deny = ['bash(make deploy)']");
    let path = transcript(&sandbox, &[call("a", json!({"cmd": "cat todo.txt", "workdir": "../notes"}))]);
    let more = json!({"transcript_path": path, "cwd": sandbox.path("notes")});
    sandbox.hook_with(CodexPrompt, "cat todo.txt", more.clone()).is("none");
    sandbox.hook_with(Codex, "make deploy", more).is("deny");
}
