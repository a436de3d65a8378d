//! `doctor`.

use crate::install::FILES;
use crate::sandbox::{LOG, SHVET, Sandbox, USER_POLICY};

const CLAUDE: &str = FILES[0].1;

fn hook_line(line: &str) -> String {
    serde_json::json!({"hooks": {"PreToolUse": [{"hooks": [{"command": line}]}]}}).to_string()
}

#[test]
fn every_installed_hook_is_tried_and_nothing_is_logged() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true");
    sandbox.shvet(&["doctor"]).exits(1).says("run `shvet install`");
    for (host, user_file, project_file) in FILES {
        sandbox.shvet(&["install", host]).exits(0);
        sandbox.shvet(&["install", host, "--project"]).exits(0);
        sandbox.shvet(&["doctor", host]).exits(0).says(&format!("~/{user_file} answers")).says(project_file);
    }
    assert!(!sandbox.exists(LOG));
}

#[test]
fn each_fault_is_named() {
    let sandbox = Sandbox::new();
    sandbox.link("silent/shvet", "/usr/bin/true");
    for (settings, fault) in [
        (hook_line("/gone/shvet hook claude"), "not there"),
        (hook_line("~/silent/shvet hook claude"), "did not deny"),
        (hook_line("shvet hook claude").replace("PreToolUse", "PostToolUse"), "no `PreToolUse` hook"),
        (hook_line("shvet hook claude").replacen('{', r#"{"disableAllHooks":true,"#, 1), "switches hooks off"),
        (hook_line("shvet hook claude") + "}", "cannot use"),
    ] {
        sandbox.write(CLAUDE, settings);
        sandbox.shvet(&["doctor", "claude"]).exits(1).says(fault);
    }
    sandbox.write(CLAUDE, hook_line("shvet hook claude"));
    sandbox.write(USER_POLICY, "deny = [");
    sandbox.shvet(&["doctor", "claude"]).exits(1).says("policy.toml");
}

#[test]
fn a_repositorys_own_program_is_not_run() {
    let sandbox = Sandbox::new();
    sandbox.write("project/shvet", "#!/bin/sh\ntouch ran\n");
    sandbox.bash("chmod +x shvet").exits(0);
    for line in
        ["./shvet hook claude".into(), "PATH=. shvet hook claude".into(), format!("'{SHVET}' hook claude > ran")]
    {
        sandbox.write(FILES[0].2, hook_line(&line));
        sandbox.shvet(&["doctor", "claude"]).exits(1);
        assert!(!sandbox.exists("project/ran"), "{line}");
    }
}

#[test]
fn each_hosts_switch_is_found() {
    const ALL_OFF: &str = r#"{"disableAllHooks": true}"#;
    for (host, file, text) in [
        ("claude", ".claude/remote-settings.json", r#"{"allowManagedHooksOnly": true}"#),
        ("codex", ".codex/config.toml", "\u{feff}[features]\r\nhooks = false\r\n"),
        ("gemini", "project/.gemini/settings.json", r#"{"hooksConfig": {"disabled": ["other", "shvet"]}}"#),
        ("copilot", "project/.github/copilot/settings.local.json", ALL_OFF),
        ("copilot", "project/.claude/settings.json", ALL_OFF),
        ("qwen", "project/.qwen/settings.json", ALL_OFF),
        ("droid", "project/.factory/hooks.json", r#"{"hooksDisabled": true}"#),
    ] {
        let sandbox = Sandbox::new();
        sandbox.shvet(&["install", host]).exits(0);
        sandbox.write(file, text);
        sandbox.shvet(&["doctor", host]).exits(1).says(&format!("{file} switches hooks off"));
    }
}

#[test]
fn a_line_with_flags_is_the_hook() {
    let sandbox = Sandbox::new();
    for file in [CLAUDE, FILES[0].2] {
        sandbox.write(file, hook_line("shvet hook claude --preset dev --deny \"bash(make:*)\""));
        sandbox.shvet(&["doctor", "claude"]).exits(0).says(&format!("{file} answers"));
    }
    sandbox.write(CLAUDE, hook_line("shvet hook claude --presett dev"));
    sandbox.shvet(&["doctor", "claude"]).exits(1).says("flags are wrong");
}

#[test]
fn rules_of_the_host_that_match_nothing_are_named() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["install", "claude"]).exits(0);
    let dead = ["Write(.env)", "bash(rm:*)", "Bash(git:* push)", "Bash(rm -rf"];
    let permissions = serde_json::json!({"deny": dead, "allow": ["Bash(ls:*)", "Write", "mcp__notes__add"]});
    sandbox.write(FILES[0].2, serde_json::json!({"permissions": permissions}).to_string());
    let output = sandbox.shvet(&["doctor", "claude"]);
    assert_eq!(output.stdout.matches("matches nothing").count(), dead.len(), "{}", output.stdout);
}
