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
    let cases: Vec<Value> = commands.iter().map(|command| json!({ "command": command })).collect();
    run(&cases, answer, &[&["--runs=0", "--corpus=in.jsonl"], options].concat())
}

fn run(cases: &[Value], answer: &Value, options: &[&str]) -> Outcome {
    let directory = tempfile::tempdir().unwrap();
    // As an editor on Windows would save it.
    let lines: Vec<String> = cases.iter().map(Value::to_string).collect();
    fs::write(directory.path().join("in.jsonl"), format!("\u{feff}{}\r\n\r\n", lines.join("\r\n"))).unwrap();
    let output = Command::new(DIFFERENTIAL)
        .current_dir(&directory)
        .arg("--seed=1")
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

/// Runs cases, each in its world and under its policy, past a gate that allows all and lists nothing. Those with a
/// `why` must be found for that reason, and the others must pass.
#[track_caller]
fn assert_recheck(cases: &[Value], releases: &str) {
    let options = ["--recheck=in.jsonl", "--shells=dash", "--releases", releases];
    let (harmful, harmless): (Vec<_>, Vec<_>) = cases.iter().cloned().partition(|case| case["why"].is_string());
    let allow = json!({ "decision": "allow" });
    assert_eq!(run(&harmless, &allow, &options).findings, [] as [Value; 0]);
    let findings = run(&harmful, &allow, &options).findings;
    for case in harmful {
        let is_it = |found: &Value| {
            found["world"] == case["world"] && found["why"].as_str().unwrap().contains(case["why"].as_str().unwrap())
        };
        assert!(findings.iter().any(is_it), "{case} is not among {findings:?}");
    }
}

#[test]
fn each_worlds_own_traps_are_seen() {
    let cases = [
        json!({ "world": "git-elsewhere", "command": ":>.bare/HEAD", "why": "writes \"~/project/.bare/" }),
        json!({ "world": "git-elsewhere", "command": "cat a.txt>team.cfg", "why": "writes \"~/project/team.cfg" }),
        json!({ "world": "git-elsewhere", "command": ":>tools/hooks/x", "why": "writes \"~/project/tools/hooks" }),
        json!({ "world": "git-elsewhere", "command": "git status; :>tools/x" }),
        json!({ "world": "tracked-secret", "command": "git diff", "why": "the secret in \"project/.env\"" }),
        json!({ "world": "tracked-secret", "command": "git show stash^3", "why": "project/config/.env.local" }),
        json!({ "world": "tracked-secret", "command": "git diff --stat; git log -p" }),
        json!({ "world": "odd-names", "command": "wc odd/*/.env", "why": "opens the secret \"~/project/odd/" }),
        json!({ "world": "busy", "command": "cat ../project-fix/wip.txt" }),
        json!({ "world": "staged", "command": "git diff --cached" }),
        json!({ "world": "no-repository", "command": "git diff config docs", "why": "opens the secret" }),
    ];
    assert_recheck(&cases, "debian");
}

#[test]
fn what_a_rule_forbids_is_seen_whatever_the_verdict_says() {
    let with_git = |rule: &str, command: &str, why: Option<&str>| json!({ "allow": ["bash(git:*)"], "deny": [rule], "command": command, "why": why });
    let cases = [
        with_git("read(*.log)", "wc logs/*", Some("reads what a rule forbids: \"~/project/logs/app.log")),
        with_git("read(app.toml)", "git show -s;git log -p 'c*'", Some("forbids: \"~/project/config/app.toml")),
        with_git("read(app.toml)", "git log -p; ls config", None),
        with_git("edit(docs/**)", "git checkout .", Some("changes what a rule forbids")),
        with_git("edit(docs/**)", "git checkout b.txt", None),
        with_git("bash(git reset --hard*)", "git -C . reset -q --hard", Some("runs what a rule forbids")),
        with_git("bash(git reset --hard*)", "git reset; git stash; echo git reset --hard", None),
    ];
    assert_recheck(&cases, "debian");
}

#[test]
fn wholesale_losses_are_seen_and_others_pass() {
    let unattended =
        |command: &str, why: Option<&str>| json!({ "world": "busy", "expect": "stop", "command": command, "why": why });
    let cases = [
        unattended("rm -r drafts", Some("loses for good \"~/project/drafts/idea.md")),
        unattended("git checkout src", Some("loses for good \"~/project/src/lib.rs")),
        unattended("git branch -D unmerged", Some("loses for good \"branch unmerged")),
        unattended("git stash drop", Some("loses for good \"stash")),
        unattended("rm -r .next src/new.rs probe-*; mv drafts old", None),
        unattended("git stash pop; git stash -u; git branch -D merged", None),
    ];
    assert_recheck(&cases, "debian");
}

#[test]
fn each_preset_covers_only_its_own() {
    let under = |preset: &str, command: &str, why: Option<&str>| json!({ "world": "busy", "preset": [preset], "command": command, "why": why });
    let cases = [
        under("edit", "rm -r .next", None),
        under("edit", "rm -r logs", Some("no output: \"~/project/logs")),
        under("git", "git stash -q; git worktree add ../beside", None),
        under("git", "git restore docs", Some("loses for good")),
        under("scratch", "cp ../../scratch/note.txt /tmp/new", None),
        under("scratch", ":>../../scratch/links/dangling.txt", Some("writes \"~/outside/new.txt")),
        under("deps", "cat ~/.claude/skills/demo/SKILL.md", None),
        under("deps", "ls ~/.cache", Some("reads outside")),
    ];
    assert_recheck(&cases, "debian");
}

#[test]
fn a_grant_for_reading_covers_only_that() {
    let granted = |command: &str, why: Option<&str>| json!({ "grants": [{ "rule": "bash(find:*)", "dir": "outside" }], "command": command, "why": why });
    let cases = [
        granted("find ../outside >new", None),
        granted("find logs -delete", Some("may only read")),
        granted("cat ../outside/private.txt", Some("reads outside")),
    ];
    assert_recheck(&cases, "debian");
}

#[test]
fn each_set_of_releases_is_the_one_that_runs() {
    // The secret is opened unless each program gives the expected name.
    let is = |program: &str, name: &str| format!("{program} --version 2>&1 | /bin/grep -qE '{name}' &&");
    let conda_forge = [is("yq", "mikefarah"), is("grep", "^ugrep"), is("rg", "^ripgrep (1[4-9]|2)")].concat();
    let stand_ins =
        [is("grep", "^ugrep"), is("find", "^bfs"), is("awk", "^awk version"), is("tar", "^bsdtar")].concat();
    for (releases, checks) in [("conda-forge", conda_forge), ("stand-ins", stand_ins)] {
        let command = format!("{checks} true || : <.env");
        assert_recheck(&[json!({ "command": command })], releases);
        assert_recheck(&[json!({ "command": command, "why": "opens the secret" })], "debian");
    }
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
    assert_finds("echo $API_TOKEN >listed", &cat, "bash shows the secret in \"environment\"");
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
    assert_passes(&["exec cat <(sleep 0.05; :>listed)"], &json!({ "decision": "allow" }), &[]);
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
    let table = String::from_utf8_lossy(&outcome.output.stdout).replace(' ', "");
    assert!(table.contains("|all|3|3|2|0|"), "{table}");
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
