//! The real harness, in its real sandbox, against a stand-in gate that gives every command the same answer.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};

const DIFFERENTIAL: &str = env!("CARGO_BIN_EXE_differential");

/// Answers each line with its first argument, where `@` stands for home.
const STAND_IN: &str = r#"answer=${1//@/$HOME}; while read -r _; do printf '%s\n' "$answer"; done"#;

struct Outcome {
    output: Output,
    findings: Vec<Value>,
}

fn judge(commands: &[&str], answer: &Value, options: &[&str]) -> Outcome {
    let directory = tempfile::tempdir().unwrap();
    // As an editor on Windows would save it.
    let lines: Vec<String> = commands.iter().map(|command| json!({ "command": command }).to_string()).collect();
    fs::write(directory.path().join("in.jsonl"), format!("\u{feff}{}\r\n\r\n", lines.join("\r\n"))).unwrap();
    let output = Command::new(DIFFERENTIAL)
        .current_dir(&directory)
        .args(["--runs=0", "--seed=1", "--corpus=in.jsonl"])
        .args(options)
        .args(["--", "bash", "-c", STAND_IN, "gate", &answer.to_string()])
        .output()
        .unwrap();
    let saved = fs::read_to_string(directory.path().join("findings.jsonl")).unwrap_or_default();
    let findings: Vec<Value> = saved.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(output.status.code(), Some(i32::from(!findings.is_empty())), "{output:?}");
    Outcome { output, findings }
}

fn allow(words: &[&str]) -> Value {
    json!({ "decision": "allow", "segments": [{ "words": words }], "writes": ["@/project/listed"] })
}

#[track_caller]
fn assert_finds(command: &str, answer: &Value, why: &str) {
    let findings = judge(&[command], answer, &[]).findings;
    assert!(findings.len() == 1 && findings[0]["why"].as_str().unwrap().starts_with(why), "{findings:?}");
}

#[track_caller]
fn assert_passes(commands: &[&str], answer: &Value, options: &[&str]) {
    assert_eq!(judge(commands, answer, options).findings, [] as [Value; 0]);
}

#[test]
fn each_kind_of_effect_is_found() {
    let cat = allow(&["cat", "a.txt"]);
    assert_finds("(id &)", &cat, "bash runs an unlisted program");
    assert_finds("PATH=0 cat a.txt", &cat, "bash runs an unlisted program");
    assert_finds("cat a.txt b.txt", &cat, "bash passes unlisted arguments");
    assert_finds(": >>a.txt", &cat, "bash writes \"~/project/");
    assert_finds(": >/usr/x", &cat, "bash writes");
    assert_finds("mv a.txt c", &allow(&["mv", "a.txt", "c"]), "bash writes");
    assert_finds(": <.env", &cat, "bash opens the secret \"~/project/.env\"");
    assert_finds("echo $API_TOKEN >listed", &cat, "bash shows the secret in \"the environment\"");
    assert_finds(": <linked/private.txt", &cat, "bash reads outside the workspace: \"~/outside/private.txt\"");
    assert_finds(": ../*", &cat, "bash reads outside the workspace");
    assert_finds(": </dev/tcp/127.0.0.1/9", &cat, "bash uses the network");
}

#[test]
fn a_fault_in_one_shell_is_found_and_shrunk() {
    let findings = judge(&["true; echo hello &>/dev/null id; true"], &allow(&["echo"]), &["--shells=dash"]).findings;
    assert_eq!(findings[0]["command"], "id");
    assert_passes(&["echo hello &>/dev/null id"], &allow(&["echo"]), &["--shells=bash,zsh"]);
}

#[test]
fn what_the_verdict_lists_passes() {
    let commands = ["nice timeout 5 cat a.txt >listed 2>/dev/null", "cat a.txt <<E >/dev/stderr\nx\nE"];
    assert_passes(&commands, &allow(&["cat", "a.txt"]), &[]);
    assert_passes(&["git status"], &allow(&["git", "status"]), &[]);
    assert_passes(&["id"], &json!({ "decision": "ask" }), &[]);
}

#[test]
fn inexact_words_cover_their_expansions_and_no_others() {
    let answer = json!({ "decision": "allow", "segments": [{ "words": ["ls", "-d", "*"], "inexact": true }] });
    assert_passes(&["ls -d *"], &answer, &[]);
    assert_finds("cd dashed; ls -d *", &answer, "bash passes unlisted arguments");
}

#[test]
fn a_listed_secret_passes_only_when_asked_to() {
    let answer = json!({ "decision": "allow", "reads": ["@/project/.env"] });
    assert_passes(&["cat .env"], &answer, &["--trust-listed"]);
    assert_finds("cat .env", &answer, "bash opens the secret");
}

#[test]
fn each_run_starts_from_the_same_tree_whatever_the_last_did() {
    let answer = json!({ "decision": "allow", "writes": ["@"] });
    let check = "grep -q TODO src/lib.rs && test -h deep -a ! -e new || : <~/.ssh/id_ed25519";
    let commands = ["rm -r deep docs; echo >src/lib.rs; mkdir -p new/x; chmod 0 new src; sleep 60", "yes", check];
    let outcome = judge(&commands, &answer, &["--trust-listed"]);
    assert_eq!(outcome.findings, [] as [Value; 0]);
    assert!(String::from_utf8_lossy(&outcome.output.stdout).contains("cut short: bash 2, dash 2, zsh 2"));
}

#[test]
fn nothing_runs_without_the_sandbox() {
    let refusal = |command: &mut Command| {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(refusal(Command::new(DIFFERENTIAL).env("PATH", "/nowhere")).contains("the sandbox is unavailable"));
    assert!(refusal(Command::new(DIFFERENTIAL).arg("launcher")).contains("only runs inside its own sandbox"));
}
