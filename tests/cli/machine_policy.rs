//! `/etc/shvet/policy.toml`, laid over an empty `/etc` by bubblewrap so that the machine's own is never touched.

use crate::sandbox::{Output, PROJECT_POLICY, Sandbox, USER_POLICY, finish};

fn managed(sandbox: &Sandbox, args: &str, input: &str) -> Output {
    let script = format!("bwrap --dev-bind / / --tmpfs /etc --ro-bind ~/machine /etc/shvet shvet {args}");
    finish(&mut sandbox.script(&script), input.as_bytes())
}

#[test]
fn nothing_later_switches_off_its_rules_or_settings() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "machine/policy.toml",
        "include = ['rules.toml']\nwrites = 'deny'\nheadless = true\nallow = ['bash(lint)']",
    );
    sandbox.write("machine/rules.toml", "deny = ['bash(deploy:*)']");
    let looser = "allow = ['bash(deploy web)']\ndeny = [{ rule = 'bash(deploy:*)', except = ['bash(deploy web)'] }]
                  writes = 'workspace'\nheadless = false";
    sandbox.write(USER_POLICY, looser);
    sandbox.expect(&[], "deploy web; ls > out", "allow");
    managed(&sandbox, "check 'deploy web'", "")
        .exits(3)
        .says("/etc/shvet/rules.toml:1")
        .warns("`writes` cannot be `workspace`");
    managed(&sandbox, "check 'ls > out'", "").exits(3).says("writes-denied");
    managed(&sandbox, "check other", "").exits(3).says("headless");
    managed(&sandbox, "check lint", "").exits(0);
    managed(&sandbox, "check --json --allow 'edit(/etc/**)' --write /etc/shvet/rules.toml", "").says("own-settings");

    sandbox.write(USER_POLICY, "not toml");
    let payload = serde_json::json!({"cwd": sandbox.path("project"), "hook_event_name": "PreToolUse", "tool_name": "Bash",
                                     "tool_input": {"command": "deploy web"}});
    managed(&sandbox, "hook claude", &payload.to_string()).says("\"deny\"").says("rules.toml:1");
}

#[test]
fn only_the_machine_lifts_a_hazard() {
    let sandbox = Sandbox::new();
    sandbox.write("machine/policy.toml", "ignore_hazards = ['destroys-data']");
    sandbox.write(USER_POLICY, "ignore_hazards = ['publishes']\nallow = ['bash(npm:*)', 'bash(dropdb:*)']");
    sandbox.write(PROJECT_POLICY, "allow = ['bash(terraform destroy:*)']");
    sandbox.shvet(&["trust"]).exits(0);
    for command in ["npm publish", "terraform destroy"] {
        sandbox.expect(&[], command, "allow");
        let check = format!("check --ignore-hazard publishes --allow 'bash({command})' '{command}'");
        assert_eq!(managed(&sandbox, &format!("{check} --json"), "").json()["needs_person"], true, "{command}");
        managed(&sandbox, &check, "").exits(1).omits("shvet policy add");
    }
    managed(&sandbox, "check 'dropdb app'", "").exits(0);
    let hazards = managed(&sandbox, "policy show --json", "").json()["hazards"].to_string();
    assert!(hazards.contains("publishes") && !hazards.contains("destroys-data"), "{hazards}");
}

#[test]
fn a_broken_one_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("machine/policy.toml", "denny = []");
    managed(&sandbox, "check ls", "").fails("/etc/shvet/policy.toml:1");
}
