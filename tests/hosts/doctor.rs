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
