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
        "presets": {"edit": 1, "dev": 2, "remote": 1, "scratch": 0, "deps": 0, "git": 0, "services": 0, "cloud": 0, "share": 0},
        "deep": 1, "left_with_grants": 6, "left_with_everything": 2,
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
fn the_page_leads_with_a_line_that_saves_what_it_says() {
    let sandbox = with_commands(&MIXED);
    let page = sandbox.shvet(&["replay", "past.jsonl"]);
    page.exits(0).says("Replayed 10 commands").says("█").says("80%").omits("\u{1b}");
    page.says("shvet grant add 'bash(deploy web:*)' --dir ~/project");
    let order = ["Save 5 of 8 prompts", "Stopped", "rm -rf ~", "still ask", "2  deploy  deploy web\n"]
        .map(|text| page.stdout.find(text));
    assert!(order[0] == Some(0) && order.is_sorted(), "{order:?} in {}", page.stdout);
    let list = sandbox.shvet(&["replay", "past.jsonl", "--list"]).stdout;
    assert!(list.lines().any(|line| line.contains(" deep ") && line.contains("wc -l")), "{list}");
    let listed = &summary(&sandbox, &["past.jsonl", "--list"])["list"];
    assert_eq!((&listed[1]["command"], &listed[1]["allowed_by"]), (&json!("touch ran"), &json!(["edit"])));
    sandbox.bash(page.stdout.lines().nth(1).unwrap()).exits(0);
    assert_eq!(summary(&sandbox, &["past.jsonl"])["asked"], 3);
}

#[test]
fn on_a_terminal_the_chosen_rules_become_grants() {
    let sandbox = with_commands(&["lint all", "lint all", "deploy web", "ship it", "cargo test"]);
    let start = || {
        let mut terminal = Pty::running(sandbox.command(&["replay", "past.jsonl"]));
        terminal.wait_for("keep some? [").press("y\n");
        terminal
    };
    start().answer("y\n").answer("\x03").wait_for("Nothing was kept").exits(0);
    assert!(!sandbox.exists(GRANTS));
    start().answer("n\n").answer("y\n").answer("d\n").wait_for("Kept 1 grant").exits(0);
    sandbox.expect(&[], "deploy web --now", "allow");
    sandbox.expect(&[], "lint all", "ask");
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
    sandbox.shvet(&["check", "--read", ".env"]).exits(1);
    let summary = summary(&sandbox, &[]);
    assert_eq!((&summary["commands"], &summary["allowed"]), (&json!(1), &json!(1)));
}

#[test]
fn a_relative_directory_starts_from_the_current_one() {
    let sandbox = Sandbox::new();
    sandbox.write("project/past.jsonl", lines([json!({"command": "cat ../README.md", "cwd": "src"})]));
    assert_eq!(summary(&sandbox, &["past.jsonl"])["allowed"], 1);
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

#[test]
fn code_mode_and_the_other_hosts_are_read_too() {
    let sandbox = Sandbox::new();
    sandbox.write("project/a b/x", "");
    let (project, inner, command) = (sandbox.path("project"), sandbox.path("project/a b"), "cat ../README.md");
    let ran = |id| {
        json!({"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": "CommandExecution", "id": id,
        "command": ["/bin/bash", "-lc", command], "cwd": format!("file://{project}/a%20b")}}})
    };
    let asked = json!({"type": "response_item", "payload": {"type": "function_call", "name": "exec_command", "call_id": "c1",
        "arguments": json!({"cmd": command, "workdir": "a b"}).to_string()}});
    let start = |kind| json!({"type": kind, "cwd": inner});
    let message = |block| json!({"type": "message", "message": {"role": "assistant", "content": [block]}});
    let transcripts = [
        (
            ".codex/sessions/1.jsonl",
            vec![json!({"type": "session_meta", "payload": {"cwd": project}}), asked, ran("e1"), ran("e2"), ran("e3")],
        ),
        (
            ".pi/agent/sessions/app/1.jsonl",
            vec![
                start("session"),
                message(json!({"type": "toolCall", "id": "1", "name": "bash", "arguments": {"command": command}})),
            ],
        ),
        (
            ".factory/sessions/app/1.jsonl",
            vec![
                start("session_start"),
                message(json!({"type": "tool_use", "id": "1", "name": "Execute", "input": {"command": command}})),
            ],
        ),
        (
            ".qwen/projects/app/chats/1.jsonl",
            vec![json!({"type": "assistant", "sessionId": "s", "cwd": project, "message": {"parts": [
            {"text": "a"}, {"functionCall": {"id": "1", "name": "run_shell_command", "args": {"command": command, "directory": inner}}}]}})],
        ),
        (
            ".kimi-code/sessions/app/s/agents/main/wire.jsonl",
            vec![json!({"type": "context.append_loop_event", "event": {
            "type": "tool.call", "uuid": "1", "name": "Bash", "args": {"command": command, "cwd": "a b"}}})],
        ),
        (".kimi-code/sessions/app/s/state.json", vec![json!({"cwd": project})]),
    ];
    for (file, values) in transcripts {
        sandbox.write(file, lines(values));
    }
    let call = |name| json!({"type": "tool", "tool": name, "name": name, "state": {"input": {"command": command, "workdir": "a b"}}});
    let sql = format!(
        "CREATE TABLE session(id, directory); CREATE TABLE session_v2(id, directory); CREATE TABLE part(session_id, data);
         CREATE TABLE session_message(session_id, data);
         INSERT INTO session VALUES ('s', '{project}'); INSERT INTO session_v2 VALUES ('s', '{project}');
         INSERT INTO part VALUES ('s', '{}'), ('s', '{}'), ('s', 'torn');
         INSERT INTO session_message VALUES ('s', '{}'), ('s', '{{\"content\": \"text\"}}');",
        call("bash"), call("read"), json!({"content": [{"type": "text"}, call("shell")]}),
    );
    finish(
        &mut sandbox.script("mkdir -p ~/.local/share/opencode && sqlite3 ~/.local/share/opencode/opencode.db"),
        sql.as_bytes(),
    )
    .exits(0);

    let summary = finish(sandbox.command(&["replay", "--json"]).current_dir(sandbox.path("notes")), b"").json();
    assert_eq!(
        summary["sources"],
        json!({"codex": 3, "pi": 1, "droid": 1, "qwen": 1, "kimi": 1, "opencode": 2}),
        "{summary}"
    );
    assert_eq!((&summary["allowed"], &summary["skipped"], &summary["faults"]), (&json!(9), &json!(0), &json!([])));
}

#[test]
fn a_broken_project_file_or_transcript_is_named_and_the_run_goes_on() {
    let sandbox = with_commands(&["ls", "deploy"]);
    sandbox.write("project/.shvet.toml", "deny = ['bash(deploy)']\nalow = []");
    let wide: Vec<u8> = "\u{feff}{\"command\": \"ls\"}\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("project/wide.jsonl", wide);
    sandbox.write("project/other.db", "no database");
    let page = sandbox.shvet(&["replay", "wide.jsonl", "other.db", "past.jsonl"]);
    page.exits(0).says("Replayed 2 commands").says("deny-rule").says(".shvet.toml:2: ").says("other.db was not read");
    page.says("wide.jsonl was not read: it is UTF-16");
}

#[test]
fn a_hosts_own_rules_are_applied_when_it_is_named() {
    let sandbox = with_commands(&["lint src", "ls src"]);
    sandbox.write(
        ".claude/settings.json",
        json!({"permissions": {"allow": ["Bash(lint *)"], "deny": ["Bash(ls *)"]}}).to_string(),
    );
    let summary = summary(&sandbox, &["past.jsonl", "--host", "claude"]);
    assert_eq!(
        (&summary["allowed"], &summary["asked"], &summary["stopped"][0]["part"]),
        (&json!(1), &json!(0), &json!("ls src"))
    );
}
