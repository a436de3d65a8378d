//! `replay`.

use serde_json::{Value, json};

use crate::payloads::Sender::Claude;
use crate::pty::Pty;
use crate::sandbox::{GRANTS, Sandbox, USER_POLICY, finish};

fn lines(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| format!("{value}\n")).collect()
}

fn with_commands(commands: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("project/past.jsonl", lines(commands.iter().map(|command| json!({"command": command}))));
    sandbox
}

fn summary(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.shvet(&[&["replay", "--json"], args].concat()).exits(0).json()
}

const MIXED: [&str; 10] = [
    "ls",
    "rm -rf ~",
    "touch ran",
    "cargo test",
    "cargo test --lib",
    "cargo test --doc && deploy web",
    "deploy web",
    "f=README.md; echo \"$(wc -l \"$f\")\"",
    "cat .env",
    "gh pr view 1",
];

#[test]
fn it_counts_what_each_change_would_save_and_executes_nothing() {
    let sandbox = with_commands(&MIXED);
    let summary = summary(&sandbox, &["past.jsonl"]);
    let expected = json!({
        "commands": 10, "allowed": 1, "asked": 8, "denied": 1, "one_shot": 2, "skipped": 0,
        "presets": {"edit": 1, "dev": 2, "remote": 1}, "deep": 1, "left_with_grants": 6, "left_with_everything": 2,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&summary[key], value, "{key} in {summary}");
    }
    let saves = |index: usize| {
        (summary["rules"][index]["rule"].as_str().unwrap(), summary["rules"][index]["saves"].as_u64().unwrap())
    };
    assert_eq!([saves(0), saves(1)], [("bash(cargo test:*)", 2), ("bash(deploy web:*)", 2)]);
    assert!(!sandbox.exists("project/ran"));
}

#[test]
fn what_it_promises_comes_true() {
    let sandbox = with_commands(&MIXED);
    let before = summary(&sandbox, &["past.jsonl"]);
    let asked = |flags: &[&str]| summary(&sandbox, &[&["past.jsonl"], flags].concat())["asked"].as_u64().unwrap();
    let mut left = asked(&[]);
    assert_eq!(left - asked(&["--analysis=deep"]), before["deep"]);
    assert_eq!(left - asked(&["--preset=dev"]), before["presets"]["dev"]);
    for rule in before["rules"].as_array().unwrap() {
        sandbox
            .shvet(&["grant", "add", rule["rule"].as_str().unwrap(), "--dir", rule["dir"].as_str().unwrap()])
            .exits(0);
        left -= rule["saves"].as_u64().unwrap();
    }
    assert_eq!(asked(&[]), left);
    assert_eq!(left, before["one_shot"]);
}

#[test]
fn the_page_has_the_chart_the_savings_and_the_rules() {
    let sandbox = with_commands(&MIXED);
    let page = sandbox.shvet(&["replay", "past.jsonl"]);
    page.exits(0).says("Replayed 10 commands").says("█").says("80%").says(r#"analysis = "deep""#).omits("\u{1b}");
    page.says("shvet grant add 'bash(cargo test:*)' --dir ~/project");
    let list = sandbox.shvet(&["replay", "past.jsonl", "--list"]).stdout;
    assert!(list.lines().any(|line| line.contains(" deep ") && line.contains("f=README.md")), "{list}");
}

#[test]
fn on_a_terminal_the_chosen_rules_become_grants() {
    let sandbox = with_commands(&MIXED);
    let start = || {
        let mut terminal = Pty::running(sandbox.command(&["replay", "past.jsonl"]));
        terminal.wait_for("keep some? [").press("y\n");
        terminal
    };
    start().answer("y\n").answer("\x03").wait_for("Nothing was kept").exits(0);
    assert!(!sandbox.exists(GRANTS));
    start().answer("n\n").answer("y\n").answer("d\n").wait_for("Kept 1 grant").exits(0);
    sandbox.expect(&[], "deploy web --now", "allow");
    sandbox.expect(&[], "cargo test", "ask");
}

#[test]
fn a_commands_text_cannot_drive_the_terminal() {
    let sandbox = with_commands(&["'\u{1b}[2Jtool\u{202e}' run", "make\nmake \u{7}"]);
    sandbox.shvet(&["replay", "past.jsonl", "--list"]).exits(0).omits("\u{1b}").omits("\u{202e}").omits("\u{7}");
}

#[test]
fn every_hosts_transcripts_are_found_and_judged_where_they_ran() {
    let sandbox = Sandbox::new();
    let (project, src) = (sandbox.path("project"), sandbox.path("project/src"));
    // It is allowed only in `src`, and only if the workspace is the project.
    let command = "cat ../README.md";
    let claude = json!({"type": "assistant", "sessionId": "s", "cwd": src, "message": {"content": [
        {"type": "text", "text": "tool_use"},
        {"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": command}},
        {"type": "tool_use", "id": "t2", "name": "Read", "input": {"command": "no"}}]}});
    let chatter = json!({"type": "system", "sessionId": "s", "command": "not the model's", "message": "text"});
    sandbox.write(".claude/projects/app/first.jsonl", lines([chatter, claude.clone()]));
    sandbox.write(".claude/projects/app/resumed.jsonl", lines([claude]));
    let codex = |id, name, arguments: Value| json!({"type": "response_item", "payload": {"type": "function_call", "name": name, "call_id": id, "arguments": arguments.to_string()}});
    sandbox.write(
        ".codex/sessions/2027/01/02/rollout-1.jsonl",
        lines([
            json!({"type": "session_meta", "payload": {"cwd": project}}),
            codex("c1", "exec_command", json!({"cmd": command, "workdir": "src"})),
            codex("c2", "shell", json!({"command": ["bash", "-lc", command], "workdir": src})),
            codex("c3", "shell", json!({"command": ["echo", "a; rm -rf ~"]})),
            codex("c4", "view_image", json!({"path": "a.png"})),
        ]),
    );
    let gemini = |status| json!({"type": "gemini", "toolCalls": [{"id": "g1", "name": "run_shell_command", "status": status, "args": {"command": command, "dir_path": "src"}}]});
    sandbox.write(".gemini/projects.json", json!({"projects": {project: "app"}}).to_string());
    sandbox.write(
        ".gemini/tmp/app/chats/session-1.jsonl",
        lines([json!({"sessionId": "s"}), gemini("scheduled"), json!({"$set": {}}), gemini("success")]),
    );
    sandbox.write(".copilot/session-state/s/events.jsonl", lines([
        json!({"type": "session.start", "data": {"context": {"cwd": src}}}),
        json!({"type": "tool.execution_start", "data": {"toolCallId": "p1", "toolName": "bash", "arguments": {"command": command}}}),
    ]));
    let summary = finish(sandbox.command(&["replay", "--json"]).current_dir(sandbox.path("notes")), b"").json();
    assert_eq!(summary["sources"], json!({"claude": 1, "codex": 3, "gemini": 1, "copilot": 1}));
    assert_eq!((&summary["allowed"], &summary["skipped"], &summary["files"]), (&json!(6), &json!(0), &json!(5)));
}

#[test]
fn with_no_transcript_it_reads_the_log_or_says_where_it_looked() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["replay"]).fails("~/.claude/projects");
    sandbox.write(USER_POLICY, "log = true");
    sandbox.hook(Claude, "ls");
    assert_eq!(summary(&sandbox, &[])["allowed"], 1);
}

#[test]
fn lines_that_cannot_be_read_are_counted() {
    let sandbox = Sandbox::new();
    let long = format!(r#"{{"command":"{}"}}"#, "a".repeat(7 << 20));
    let text: [&[u8]; 10] = [
        "\u{feff}{\"command\":\"ls\"}".as_bytes(),
        b"",
        b"{\"command\":",
        b"{\"command\":\"\xff\"}",
        b"{\"command\":7}",
        b"{\"cmd\":\"ls\"}",
        b"\0\0",
        b"{\"command\":\"ls\",\"truncated\":true}",
        long.as_bytes(),
        b"  {\"command\":\"pwd\",\"source\":\"x\"}",
    ];
    let summary = finish(&mut sandbox.command(&["replay", "--json", "-"]), &text.join(&b"\r\n"[..])).exits(0).json();
    assert_eq!(
        (&summary["allowed"], &summary["skipped"], &summary["first_skipped"]),
        (&json!(2), &json!(7), &json!("-:3"))
    );
    sandbox.shvet(&["replay", "-"]).exits(0).says("Replayed 0 commands");
    sandbox.shvet(&["replay", "missing.jsonl"]).fails("missing.jsonl");
}
