//! Hazards, `headless`, and the hook's own flags.

use serde_json::{Value, json};

use crate::payloads::Sender::{Claude, Codex};
use crate::payloads::{Reply, SENDERS};
use crate::sandbox::{LOG, PROJECT_POLICY, Sandbox, USER_POLICY, finish};

#[test]
fn a_hazard_needs_a_person_on_every_host() {
    let sandbox = Sandbox::new();
    for sender in SENDERS {
        for command in ["git push --force", "dropdb shop", "npm publish"] {
            sandbox.hook(sender, command).is(sender.forced());
        }
    }
}

#[test]
fn no_rule_or_directory_of_the_hosts_lifts_a_hazard() {
    let sandbox = Sandbox::new();
    let allow = ["Bash(git push --force:*)", "Bash(npm publish)", "Bash(rm -rf ~/notes)"];
    sandbox.write(
        ".claude/settings.json",
        json!({"permissions": {"allow": allow, "additionalDirectories": ["~"]}}).to_string(),
    );
    for mode in ["default", "bypassPermissions"] {
        for command in ["git push --force", "npm publish", "rm -rf ~/notes"] {
            sandbox.hook_with(Claude, command, json!({"permission_mode": mode})).is("ask");
        }
    }
    sandbox.write(USER_POLICY, "allow = ['bash(npm publish)']");
    sandbox.hook(Claude, "npm publish").is("allow");
}

#[test]
fn headless_denies_what_needs_a_person_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "headless = true");
    for sender in SENDERS {
        sandbox.hook(sender, "git push --force").is("deny").names("needs a person");
        sandbox.hook(sender, "cargo build").is("none");
        sandbox.hook(sender, "ls").is(sender.allow());
    }
}

fn with_flags(sandbox: &Sandbox, flags: &[&str], command: &str) -> Reply {
    let payload = Claude.payload(command, &sandbox.path("project")).to_string();
    let mut hook = sandbox.command(&[&["hook", "claude"], flags].concat());
    Claude.read(&finish(&mut hook, payload.as_bytes()).exits(0).stdout)
}

#[test]
fn the_hook_takes_the_policy_flags_of_check() {
    let sandbox = Sandbox::new();
    sandbox.write("team.toml", "deny = ['bash(ls:*)']");
    with_flags(&sandbox, &["--policy", &sandbox.path("team.toml")], "ls").is("deny");
    with_flags(&sandbox, &["--allow", "bash(make)"], "make").is("allow");
    with_flags(&sandbox, &["--headless"], "cat .env").is("deny");
    with_flags(&sandbox, &["--no-such-flag"], "ls").is("ask").names("--no-such-flag");
}

#[test]
fn a_prompt_says_that_trust_has_lapsed() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "allow = ['bash(make)']");
    sandbox.shvet(&["trust", "--yes"]).exits(0);
    sandbox.hook(Claude, "make").is("allow");
    sandbox.write(PROJECT_POLICY, "allow = ['bash(make)', 'read(.env)']");
    sandbox.hook(Claude, "cat .env").is("ask").names("has lapsed");
    let payload = Claude.payload("make check", &sandbox.path("project")).to_string();
    let output = finish(&mut sandbox.command(&["hook", "claude"]), payload.as_bytes());
    output.says("systemMessage").says("has lapsed").omits("permissionDecision");
}

#[test]
fn the_log_has_the_mode_the_session_and_what_the_host_was_told() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true");
    sandbox.hook_with(Claude, "make", json!({"permission_mode": "bypassPermissions"}));
    sandbox.hook(Codex, "cat .env");
    let fields = |line: &str| {
        let entry: Value = serde_json::from_str(line).unwrap();
        ["decision", "mode", "session", "hook"].map(|key| entry[key].as_str().unwrap().to_owned())
    };
    let entries: Vec<_> = sandbox.read(LOG).lines().map(fields).collect();
    assert_eq!(entries, [["ask", "bypassPermissions", "s1", "none"], ["ask", "default", "s1", "deny"]]);
}
