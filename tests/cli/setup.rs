//! `setup` and `init`.

use serde_json::json;

use crate::pty::Pty;
use crate::sandbox::{Sandbox, USER_POLICY};

const CLAUDE_SETTINGS: &str = ".claude/settings.json";
const WORK: [&str; 8] = [
    "cargo test",
    "mkdir -p out",
    "git add README.md",
    "npm run lint",
    "gh pr view 1",
    "for f in src/*.rs; do wc -l \"$f\"; done",
    "deploy web",
    "npm publish",
];

fn with_history() -> Sandbox {
    let sandbox = Sandbox::new();
    let line = |(id, command)| {
        let call = json!({"type": "tool_use", "id": format!("t{id}"), "name": "Bash", "input": {"command": command}});
        format!("{}\n", json!({"type": "assistant", "cwd": sandbox.path("project"), "message": {"content": [call]}}))
    };
    sandbox.write(
        ".claude/projects/app/past.jsonl",
        WORK.iter().cycle().take(320).enumerate().map(line).collect::<String>(),
    );
    sandbox
}

#[test]
fn yes_alone_takes_the_hook_from_silence_to_the_standard_rate() {
    let sandbox = with_history();
    let approved = || WORK.map(|command| sandbox.claude_hook(&[], "default", command).stdout.contains("\"allow\""));
    assert_eq!(approved(), [false; 8]);
    let standard =
        WORK.map(|command| sandbox.answer(&["--preset=standard", "--analysis=deep"], command)["decision"] == "allow");
    assert_eq!(standard.iter().filter(|&&is_allowed| is_allowed).count(), 6);

    let output = sandbox.shvet(&["setup", "--yes"]);
    output.exits(0).says("Replayed 320 commands").says("with standard and deep").says(" 80  25%").says("publishes");
    assert!(sandbox.read(CLAUDE_SETTINGS).contains("hook claude"));
    assert_eq!(approved(), standard);

    let written = [USER_POLICY, CLAUDE_SETTINGS].map(|file| sandbox.read(file));
    sandbox.shvet(&["setup", "--yes"]).exits(0).says("nothing to add").says("already installed");
    assert_eq!([USER_POLICY, CLAUDE_SETTINGS].map(|file| sandbox.read(file)), written);
}

#[test]
fn a_dry_run_or_a_missing_terminal_changes_nothing() {
    let sandbox = with_history();
    sandbox.shvet(&["setup", "--dry-run"]).exits(0).says("would add").says("would install").says("Nothing was changed");
    sandbox.shvet(&["setup"]).fails("--yes");
    assert!([".config", ".local", CLAUDE_SETTINGS].iter().all(|path| !sandbox.exists(path)));
}

#[test]
fn it_needs_no_history_and_keeps_what_the_user_wrote() {
    let sandbox = Sandbox::new();
    const OWN: &str = "# mine\ndeny = ['bash(deploy)']\nanalysis = 'conservative'\n";
    sandbox.write(USER_POLICY, OWN);
    sandbox.shvet(&["setup", "--yes"]).exits(0).says("no past commands");
    assert_eq!(sandbox.read(USER_POLICY), format!("{OWN}presets = [\"standard\"]\n"));
    sandbox.write(USER_POLICY, "alow = []");
    sandbox.shvet(&["setup", "--yes"]).fails("policy.toml:1");
}

#[test]
fn on_a_terminal_each_choice_is_one_question() {
    let sandbox = with_history();
    let start = || Pty::running(sandbox.command(&["setup"]));
    start()
        .wait_for("`standard`? [")
        .press("y\n")
        .wait_for("`share`? [")
        .press("\x03")
        .wait_for("Nothing was changed")
        .exits(1);
    assert!(!sandbox.exists(USER_POLICY));

    let mut terminal = start();
    let answers = [
        ("`standard`? [", "\n"),
        ("`share`? [", "y\n"),
        ("`cloud`? [", "\n"),
        ("`deep`? [", "n\n"),
        ("log? [", "y\n"),
        ("of it? [", "n\n"),
    ];
    for (question, keys) in answers {
        terminal.wait_for(question).press(keys);
    }
    terminal.exits(0);
    let policy = sandbox.read(USER_POLICY);
    assert!(
        policy.contains("\npresets = [\"standard\", \"share\"]\n# analysis") && policy.contains("\nlog = true"),
        "{policy}"
    );
    assert!(!sandbox.exists(CLAUDE_SETTINGS));
}

#[test]
fn init_writes_the_policy_of_setup_as_comments() {
    let (by_hand, by_setup) = (Sandbox::new(), Sandbox::new());
    by_hand.shvet(&["init"]).exits(0);
    by_hand.expect(&[], "cargo test", "ask");
    by_setup.shvet(&["setup", "--yes"]).exits(0);
    let uncommented =
        by_hand.read(USER_POLICY).replace("# presets =", "presets =").replace("# analysis =", "analysis =");
    assert_eq!(uncommented, by_setup.read(USER_POLICY));
}
