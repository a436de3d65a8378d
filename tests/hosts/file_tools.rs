//! The hosts' own read, search, edit and patch tools, to which shvet only objects.

use serde_json::{Value, json};

use crate::payloads::Reply;
use crate::payloads::Sender::{self, *};
use crate::sandbox::{LOG, Sandbox, USER_POLICY};

/// Each sender's tools for reading and for writing, and their argument for the path.
const TOOLS: [(Sender, &str, &str, &str); 12] = [
    (Claude, "Read", "Write", "file_path"),
    (Gemini, "read_file", "replace", "file_path"),
    (CursorAsClaude, "Read", "Write", "file_path"),
    (Copilot, "view", "create", "path"),
    (CopilotAsClaude, "Read", "Edit", "path"),
    (VsCode, "read_file", "create_file", "filePath"),
    (Opencode, "read", "edit", "filePath"),
    (Opencode2, "read", "write", "path"),
    (Pi, "read", "write", "path"),
    (Qwen, "read_file", "edit", "file_path"),
    (Kimi, "Read", "Edit", "path"),
    (Droid, "Read", "Create", "file_path"),
];

#[track_caller]
fn use_tool(sandbox: &Sandbox, sender: Sender, tool: &str, input: Value) -> Reply {
    let mut payload = sender.payload("", &sandbox.path("project"));
    let [name, arguments] = if sender == Copilot { ["toolName", "toolArgs"] } else { ["tool_name", "tool_input"] };
    (payload[name], payload[arguments]) = (tool.into(), input);
    sandbox.send(sender, payload.to_string().as_bytes(), &[])
}

#[test]
fn secrets_rules_git_and_own_settings_are_guarded_and_nothing_is_approved() {
    let sandbox = Sandbox::new();
    sandbox
        .write(USER_POLICY, "deny = ['edit(vendor/**)', 'read(private/**)']\nask = ['edit(src/**)']\nwrites = 'deny'");
    for (sender, read, write, key) in TOOLS {
        for (tool, path, decision) in [
            (read, "project/README.md", "none"),
            (read, "notes/todo.txt", "none"),
            (read, "project/.env", sender.forced()),
            (read, "project/private/plan.md", sender.forced()),
            (write, "project/new.txt", "none"),
            (write, "project/.vscode/tasks.json", "none"),
            (write, "project/src/main.rs", sender.forced()),
            (write, "project/.claude/settings.json", sender.forced()),
            (write, USER_POLICY, sender.forced()),
            (write, "project/vendor/lib.c", "deny"),
            (write, "project/.git/config", "deny"),
        ] {
            let reply = use_tool(&sandbox, sender, tool, json!({key: sandbox.path(path)}));
            assert_eq!(reply.decision, decision, "{sender:?} {tool} {path}: {}", reply.reason);
        }
    }
}

#[test]
fn a_path_is_judged_however_a_host_may_read_it() {
    let sandbox = Sandbox::new();
    sandbox.link("project/innocent", ".env");
    let url = format!("file://{}", sandbox.path("project/.env"));
    for path in [".env", "./src/../.env", "missing/../.env", "innocent", "~/.ssh/config", " .env ", "@.env", &url] {
        assert_eq!(use_tool(&sandbox, Pi, "read", json!({"path": path})).decision, "ask", "{path}");
    }
}

#[test]
fn a_search_is_stopped_where_it_names_a_secret_or_meets_a_rule() {
    let sandbox = Sandbox::new();
    let search = |input: Value| use_tool(&sandbox, Claude, "Grep", input).decision;
    for input in
        [json!({}), json!({"path": "src", "glob": "*.{rs,toml}"}), json!({"glob": "!.env"}), json!({"glob": "*"})]
    {
        assert_eq!(search(input.clone()), "none", "{input}");
    }
    for input in [
        json!({"path": ".env"}),
        json!({"path": sandbox.path(".ssh")}),
        json!({"glob": "**/.env*"}),
        json!({"glob": "*.{rs,pem}"}),
    ] {
        assert_eq!(search(input.clone()), "ask", "{input}");
    }
    use_tool(&sandbox, Copilot, "grep", json!({"paths": ["src", ".env"]})).is("ask");
    sandbox.write(USER_POLICY, "deny = ['read(src/main.rs)']");
    assert_eq!(search(json!({"path": "src"})), "ask");
}

#[test]
fn every_file_of_a_patch_counts() {
    let sandbox = Sandbox::new();
    for (part, is_stopped) in [
        ("*** Update File: README.md\n@@\n-text\n+*** Add File: .env", false),
        ("*** Update File: .env\n@@\n-text\n+new", true),
        ("*** Update File: README.md\r\n*** Move to: .shvet.toml\r", true),
        ("*** Delete File: .git/HEAD", true),
    ] {
        let patch = format!("*** Begin Patch\n*** Add File: new.txt\n+text\n{part}\n*** End Patch\n");
        for (sender, tool, input) in [
            (Codex, "apply_patch", json!({"command": patch})),
            (Copilot, "apply_patch", json!(patch)),
            (Opencode, "apply_patch", json!({"patchText": patch})),
            (Droid, "ApplyPatch", json!({"input": patch})),
        ] {
            assert_eq!(use_tool(&sandbox, sender, tool, input).decision != "none", is_stopped, "{sender:?} {part}");
        }
    }
    let edits = json!({"replacements": [{"filePath": "README.md"}, {"filePath": ".git/config"}]});
    use_tool(&sandbox, VsCode, "multi_replace_string_in_file", edits).is("deny");
}

#[test]
fn a_rule_of_the_users_lifts_a_guard_and_only_objections_are_logged() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true\nallow = ['read(.env)']");
    use_tool(&sandbox, Claude, "Read", json!({"file_path": ".env"})).is("none");
    assert!(!sandbox.exists(LOG));
    use_tool(&sandbox, Claude, "Write", json!({"file_path": ".env"})).is("ask");
    assert!(sandbox.read(LOG).contains("Write(.env)"));
}
