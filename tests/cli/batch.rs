use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::sandbox::{PATIENCE, PROJECT_POLICY, Sandbox, USER_POLICY, finish};

/// Each answer's decision, or "error".
fn decisions(sandbox: &Sandbox, flags: &[&str], input: &[u8]) -> Vec<String> {
    let output = finish(&mut sandbox.command(&[&["check", "--batch"], flags].concat()), input);
    output.exits(0).json_lines().iter().map(decision).collect()
}

fn decision(answer: &Value) -> String {
    assert_ne!(answer["decision"].is_string(), answer["error"].is_string(), "{answer}");
    answer["decision"].as_str().unwrap_or("error").into()
}

#[test]
fn a_bad_line_gets_an_error_and_the_batch_goes_on() {
    let sandbox = Sandbox::new();
    let bad: [&[u8]; 11] = [
        b"",
        b"ls",
        b"{",
        b"{}",
        br#"["ls", null]"#,
        br#"{"command": 1}"#,
        br#"{"command": "deploy", "command": "ls"}"#,
        br#"{"command": "ls \ud800"}"#,
        b"{\"command\": \"ls \xff\"}",
        br#"{"command": "ls", "cwd": "missing"}"#,
        br#"{"command": "ls", "cwd": ""}"#,
    ];
    for line in bad {
        let input = [br#"{"command": "deploy"}"#, line, br#"{"command": "ls"}"#].join(&b'\n');
        assert_eq!(decisions(&sandbox, &[], &input), ["ask", "error", "allow"], "{}", line.escape_ascii());
    }
    let answers = finish(&mut sandbox.command(&["parse", "--batch"]), b"{\n{\"command\": \"a | b\"}\n").json_lines();
    assert_eq!((&answers[0]["line"], &answers[1]["commands"]), (&json!(1), &json!(2)));
}

#[test]
fn a_bom_crlf_and_an_id_change_nothing() {
    let input = "\u{feff}{\"command\": \"ls\", \"id\": 1}\r\n {\"cwd\": null, \"command\": \"deploy\"}\r\n";
    assert_eq!(decisions(&Sandbox::new(), &[], input.as_bytes()), ["allow", "ask"]);
    assert!(decisions(&Sandbox::new(), &[], b"").is_empty());
}

#[test]
fn an_enormous_line_is_denied_in_bounded_memory() {
    let line = r#"printf '{"command": "ls '; head -c 300000000 /dev/zero; printf '"}\n{"command": "ls"}\n'"#;
    let cap = if cfg!(target_os = "linux") { "ulimit -v 200000;" } else { "" };
    let answers = Sandbox::new().bash(&format!("{{ {line}; }} | ({cap} shvet check --batch)")).exits(0).json_lines();
    assert_eq!(answers.iter().map(decision).collect::<Vec<_>>(), ["deny", "allow"]);
    assert_eq!(answers[0]["reasons"][0]["code"], "limit");
}

#[test]
fn the_workspace_and_its_policy_follow_each_line() {
    let sandbox = Sandbox::new();
    sandbox.repository("other");
    sandbox.write("other/.shvet.toml", "deny = ['bash(pwd)']");
    let other = sandbox.path("other");
    let lines = [
        json!({"command": "pwd"}),
        json!({"command": "pwd", "cwd": other}),
        json!({"command": "ls", "cwd": other}),
        json!({"command": "cat main.rs ../README.md", "cwd": "src"}),
    ];
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    assert_eq!(decisions(&sandbox, &[], input.as_bytes()), ["allow", "deny", "allow", "allow"]);
    assert_eq!(decisions(&sandbox, &["--workspace", "."], input.as_bytes()), ["allow", "allow", "ask", "allow"]);
}

#[test]
fn many_workspaces_do_not_get_mixed_up() {
    let sandbox = Sandbox::new();
    let mut input = String::new();
    for number in (0..100).chain(0..100) {
        sandbox.write(&format!("w{number}/.shvet.toml"), format!("deny = ['bash(echo {number})']"));
        input += &format!("{}\n", json!({"command": format!("echo {number}"), "cwd": format!("../w{number}")}));
    }
    assert_eq!(decisions(&sandbox, &[], input.as_bytes()), ["deny"; 200]);
}

#[test]
fn an_open_batch_answers_at_once_and_sees_changes() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&["check", "--batch"]).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    let mut send = |text: &str| {
        input.write_all(text.as_bytes()).unwrap();
        decision(&serde_json::from_str(&answers.recv_timeout(PATIENCE).unwrap()).unwrap())
    };
    const DEPLOY: &str = "{\"command\": \"deploy\"}\n";

    // Half of the next request must not hold this one's answer back.
    assert_eq!(send("{\"command\": \"ls\"}\n{\"comm"), "allow");
    assert_eq!(send("and\": \"deploy\"}\n"), "ask");
    sandbox.shvet(&["grant", "add", "bash(deploy)"]).exits(0);
    assert_eq!(send(DEPLOY), "allow");
    sandbox.shvet(&["grant", "revoke", "bash(deploy)"]).exits(0);
    assert_eq!(send(DEPLOY), "ask");
    sandbox.write(USER_POLICY, "allow = [");
    assert_eq!([send(DEPLOY), send(DEPLOY)], ["error", "error"]);
    sandbox.write(USER_POLICY, "allow = ['bash(deploy)']");
    assert_eq!(send(DEPLOY), "allow");
    sandbox.write(PROJECT_POLICY, "deny = ['bash(deploy)']");
    assert_eq!(send(DEPLOY), "deny");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_bad_policy_stops_the_batch_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "deny = 1");
    finish(&mut sandbox.command(&["check", "--batch"]), b"{\"command\": \"ls\"}\n").fails(".shvet.toml:1");
}
