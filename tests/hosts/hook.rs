//! The mapping from verdicts to answers, on every host.

use serde_json::json;

use crate::payloads::SENDERS;
use crate::payloads::Sender::*;
use crate::sandbox::{GRANTS, LOG, PROJECT_POLICY, SHVET, Sandbox, USER_POLICY, finish};

#[test]
fn an_allowed_command_gets_the_allow_of_hosts_that_have_one() {
    let sandbox = Sandbox::new();
    for sender in SENDERS {
        sandbox.hook(sender, "git status && cat README.md").is(sender.allow());
    }
}

#[test]
fn an_ordinary_ask_is_left_to_the_host() {
    let sandbox = Sandbox::new();
    for sender in SENDERS {
        for command in ["cargo test", "cat ../notes/todo.txt", "eval \"$(make env)\"", "bash", ""] {
            sandbox.hook(sender, command).is("none");
        }
    }
}

#[test]
fn a_deny_names_its_rule_and_tells_the_model_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "deny = ['bash(git push:*)']");
    for sender in SENDERS {
        sandbox.hook(sender, "ls; git -C . push").is("deny").names("bash(git push:*)").names("ask the user");
        sandbox.hook(sender, "rm -rf ~").is("deny");
    }
}

#[test]
fn what_needs_a_person_prompts_or_is_denied() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "ask = ['bash(git log:*)']\ndeny = ['read(src/**)']");
    let commands = [
        "git log",
        "cat src/main.rs",
        "cargo build; cat .env",
        "echo x >> ~/.bashrc",
        "shvet trust",
        "cat .env $(make)",
    ];
    for sender in SENDERS {
        for command in commands {
            sandbox.hook(sender, command).is(sender.forced());
        }
    }
}

#[test]
fn a_deny_in_place_of_a_prompt_names_the_rule_that_lifts_it() {
    let sandbox = Sandbox::new();
    let reason = sandbox.hook(Gemini, "cat .env").reason;
    let rule = reason.split('`').find(|part| part.starts_with("read(")).unwrap();
    sandbox.write(USER_POLICY, format!("allow = ['{rule}']\nask = ['bash(git log:*)']"));
    sandbox.hook(Gemini, "cat .env").is("none");
    sandbox.hook(Gemini, "git log").names("take the rule `bash(git log:*)` out of ~/.config/shvet/policy.toml");
}

#[test]
fn a_broken_file_stops_the_command_and_is_named() {
    for (file, content) in [(USER_POLICY, "deny = ["), (PROJECT_POLICY, "denny = []"), (GRANTS, "{")] {
        let sandbox = Sandbox::new();
        sandbox.write(file, content);
        for sender in SENDERS {
            // Grants are read only for a command that asks.
            sandbox.hook(sender, if file == GRANTS { "make" } else { "ls" }).is(sender.forced()).names(file);
            sandbox.hook(sender, "rm -rf ~").is("deny");
        }
    }
}

#[test]
fn writes_follow_the_hosts_mode() {
    let sandbox = Sandbox::new();
    let in_mode = |mode: &str| sandbox.hook_with(Claude, "echo x > out.txt", json!({"permission_mode": mode}));
    for (policy, by_default, when_accepting) in [
        ("", "none", "allow"),
        ("writes = 'workspace'", "allow", "allow"),
        ("presets = ['edit']", "allow", "allow"),
        ("writes = 'ask'", "none", "none"),
        ("writes = 'deny'", "deny", "deny"),
    ] {
        sandbox.write(USER_POLICY, policy);
        in_mode("default").is(by_default);
        in_mode("acceptEdits").is(when_accepting);
        sandbox.hook(Copilot, "echo x > out.txt").is(by_default);
        sandbox.hook_with(Opencode, "echo x > out.txt", json!({"permission_mode": "allow"})).is(when_accepting);
        for mode in ["plan", "a mode from the future"] {
            assert_ne!(in_mode(mode).decision, "allow");
        }
    }
}

#[test]
fn a_repository_cannot_choose_to_have_writes_approved() {
    let sandbox = Sandbox::new();
    for policy in ["writes = 'workspace'", "presets = ['edit']"] {
        sandbox.write(PROJECT_POLICY, policy);
        sandbox.hook(Claude, "echo x > out.txt").is("none");
    }
}

#[test]
fn plan_mode_approves_only_what_is_read_only() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "allow = ['bash(make:*)']");
    for (sender, plan) in [(Claude, "plan"), (Opencode, "deny")] {
        sandbox.hook(sender, "make").is("allow");
        sandbox.hook_with(sender, "make", json!({"permission_mode": plan})).is("none");
        sandbox.hook_with(sender, "ls", json!({"permission_mode": plan})).is("allow");
    }
}

#[test]
fn a_wider_sandbox_or_powershell_is_never_approved_but_still_judged() {
    let sandbox = Sandbox::new();
    for (sender, more) in [
        (Claude, json!({"tool_input": {"dangerouslyDisableSandbox": true}})),
        (Claude, json!({"tool_input": {"dangerouslyDisableSandbox": "true"}})),
        (Claude, json!({"tool_input": {"allowed_domains": ["example.invalid"]}})),
        (Claude, json!({"tool_name": "PowerShell"})),
        (Copilot, json!({"toolArgs": {"requestSandboxBypass": true}})),
        (Copilot, json!({"toolArgs": {"shellId": "1"}})),
        (Copilot, json!({"toolName": "powershell"})),
        (Opencode, json!({"tool_input": {"shell": "/usr/bin/pwsh"}})),
    ] {
        sandbox.hook_with(sender, "ls", more.clone()).is("none");
        sandbox.hook_with(sender, "rm -rf ~", more).is("deny");
    }
    let narrow = json!({"tool_input": {"dangerouslyDisableSandbox": false, "allowed_domains": []}});
    sandbox.hook_with(Claude, "ls", narrow).is("allow");
}

#[test]
fn an_unknown_directory_is_never_approved_but_still_judged() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "deny = ['bash(make deploy)']");
    for cwd in [
        json!(""),
        json!(null),
        json!("project"),
        json!("."),
        json!("C:\\project"),
        json!(sandbox.path("notes/../project")),
    ] {
        for sender in SENDERS {
            sandbox.hook_with(sender, "echo hello", json!({"cwd": cwd})).is("none");
        }
        for sender in [Claude, Cursor] {
            sandbox.hook_with(sender, "make deploy", json!({"cwd": cwd})).is("deny");
            sandbox.hook_with(sender, "cat .env", json!({"cwd": cwd})).is("ask");
        }
    }
}

#[test]
fn the_models_choice_of_directory_does_not_move_the_workspace() {
    let sandbox = Sandbox::new();
    sandbox.repository("notes");
    sandbox.write(PROJECT_POLICY, "deny = ['bash(make deploy)']");
    let notes = sandbox.path("notes");
    for (sender, more) in [
        (Claude, json!({"cwd": notes})),
        (Opencode, json!({"tool_input": {"workdir": notes}})),
        (Gemini, json!({"tool_input": {"dir_path": "../notes"}})),
        (Qwen, json!({"tool_input": {"directory": notes}})),
        (Kimi, json!({"tool_input": {"cwd": notes}})),
    ] {
        sandbox.hook_with(sender, "cat todo.txt", more.clone()).is("none");
        sandbox.hook_with(sender, "make deploy", more).is("deny");
    }
    sandbox.hook_with(Opencode, "cat main.rs", json!({"tool_input": {"workdir": "src"}})).is("allow");
    for (sender, argument) in [(Gemini, "dir_path"), (Qwen, "directory"), (Kimi, "cwd")] {
        sandbox.hook_with(sender, "echo x > config", json!({"tool_input": {argument: ".git"}})).is("deny");
    }
}

#[test]
fn a_program_that_waits_for_code_is_never_approved() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "allow = ['bash(python3:*)', 'bash(node:*)', 'bash(sqlite3:*)']");
    for command in ["python3", "python3 -u", "python3 -i README.md", "ls && node", "sqlite3 data.db"] {
        sandbox.hook(Copilot, command).is("none");
    }
    for command in ["python3 README.md -i", "node -v && python3 README.md"] {
        sandbox.hook(Copilot, command).is("allow");
    }
}

#[test]
fn copilots_own_deny_rules_are_not_overridden() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "allow = ['bash(git clone:*)']");
    sandbox.hook(Copilot, "git clone https://example.invalid/x").is("none");
    // `timeout` stands for Copilot: a program that is no shell, and that starts the hook through one.
    let payload = Copilot.payload("ls", &sandbox.path("project")).to_string();
    for (flag, decision) in [("--model", "allow"), ("--deny-tool=shell", "none")] {
        let mut host = sandbox.script(&format!("timeout 60 sh -c '\"$0\" hook copilot; :' '{SHVET}' {flag}"));
        Copilot.read(&finish(&mut host, payload.as_bytes()).exits(0).stdout).is(decision);
    }
}

#[test]
fn copilot_may_send_its_arguments_as_a_string() {
    let sandbox = Sandbox::new();
    sandbox.hook_with(Copilot, "", json!({"toolArgs": r#"{"command":"ls"}"#})).is("allow");
    sandbox.hook_with(Copilot, "", json!({"toolArgs": r#"{"command":"rm -rf ~"}"#})).is("deny");
}

#[test]
fn vs_code_may_name_its_event_in_camel_case() {
    let more = json!({"hook_event_name": null, "hookEventName": "PreToolUse"});
    Sandbox::new().hook_with(VsCode, "rm -rf ~", more).is("deny");
}

#[test]
fn other_tools_and_events_get_no_opinion() {
    let sandbox = Sandbox::new();
    sandbox.hook_with(Claude, "rm -rf ~", json!({"tool_name": "mcp__notes__add"})).is("none");
    sandbox.hook_with(Claude, "rm -rf ~", json!({"hook_event_name": "PostToolUse"})).is("none");
    sandbox.hook_with(Claude, "", json!({"tool_name": "Monitor", "tool_input": {"command": null}})).is("none");
    sandbox.hook_with(Claude, "rm -rf ~", json!({"tool_name": "Monitor"})).is("deny");
    sandbox.hook_with(Copilot, "rm -rf ~", json!({"toolName": "web_fetch"})).is("none");
}

#[test]
fn claude_codes_prompt_event_is_denied_but_never_approved() {
    let sandbox = Sandbox::new();
    for (command, decision) in [("ls", "none"), ("cat .env", "none"), ("rm -rf ~", "deny")] {
        sandbox.hook(ClaudePrompt, command).is(decision);
    }
}

#[test]
fn the_reply_is_for_the_sender_whatever_the_hook_line_says() {
    let sandbox = Sandbox::new();
    for sender in [Claude, Codex, Gemini, Cursor, Copilot, VsCode, Qwen, Kimi, Droid] {
        for name in ["claude", "gemini", "cursor", "copilot", "misspelt"] {
            let payload = sender.payload("cat .env", &sandbox.path("project")).to_string();
            sender
                .read(&finish(&mut sandbox.command(&["hook", name]), payload.as_bytes()).exits(0).stdout)
                .is(sender.forced());
        }
    }
}

#[test]
fn a_sessions_grants_hold_in_that_session_only() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["grant", "add", "bash(make:*)", "--dir", ".", "--session", "s1"]).exits(0);
    for (sender, field) in [(Claude, "session_id"), (Copilot, "sessionId"), (Opencode, "session_id")] {
        sandbox.hook(sender, "make test").is("allow");
        sandbox.hook_with(sender, "make test", json!({field: "s2"})).is("none");
    }
}

#[test]
fn a_moved_hook_file_is_guarded_under_any_rule() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "allow = ['edit(**)', 'edit(agent/settings.json)']\nwrites = 'workspace'");
    let payload = Claude.payload("echo {} > agent/settings.json", &sandbox.path("project")).to_string();
    sandbox.write("project/agent/settings.json", "{}");
    sandbox.send(Claude, payload.as_bytes(), &[]).is("allow");
    sandbox.send(Claude, payload.as_bytes(), &[("CLAUDE_CONFIG_DIR", &sandbox.path("project/agent"))]).is("ask");
}

#[test]
fn reasons_are_safe_to_print_and_short() {
    let sandbox = Sandbox::new();
    let reason = sandbox
        .hook(Claude, &format!("echo x > '.git/\u{1b}[2J\u{202e}{}'", "a/".repeat(1500)))
        .is("deny")
        .reason
        .clone();
    assert!(!reason.contains(['\u{1b}', '\u{202e}']) && reason.len() < 2000, "{reason}");
}

#[test]
fn decisions_are_logged_and_a_log_that_fails_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true");
    sandbox.hook(Gemini, "ls");
    let entry: serde_json::Value = serde_json::from_str(&sandbox.read(LOG)).unwrap();
    assert_eq!((&entry["source"], &entry["command"]), (&json!("gemini"), &json!("ls")));
    std::fs::remove_file(sandbox.path(LOG)).unwrap();
    std::fs::create_dir(sandbox.path(LOG)).unwrap();
    sandbox.hook(Claude, "ls").is("allow");
}
