use serde_json::json;

use crate::sandbox::{PROJECT_POLICY, Sandbox, USER_POLICY, finish};

#[test]
fn show_lists_every_rule_with_its_origin() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "allow = ['bash(a)']\nwrites = 'ask'");
    sandbox.write(PROJECT_POLICY, "allow = ['bash(b)']\nask = ['bash(c)']");
    sandbox.shvet(&["grant", "add", "bash(d)"]).exits(0);
    let listing = sandbox.shvet(&["policy", "show", "--json", "--deny", "bash(e)"]).json();
    let expected = [
        ("rules", "allow", "bash(a)", "~/.config/shvet/policy.toml:1"),
        ("ignored", "allow", "bash(b)", "~/project/.shvet.toml:1"),
        ("rules", "ask", "bash(c)", "~/project/.shvet.toml:2"),
        ("rules", "grant", "bash(d)", "in ~/project"),
        ("rules", "deny", "bash(e)", "the command line"),
        ("settings", "writes", "ask", "~/.config/shvet/policy.toml"),
        ("settings", "analysis", "conservative", "default"),
    ];
    let plain = sandbox.shvet(&["policy", "show", "--deny", "bash(e)"]).stdout;
    for (list, key, value, origin) in expected {
        assert!(
            listing[list].as_array().unwrap().contains(&json!({"key": key, "value": value, "origin": origin})),
            "{listing}"
        );
        assert!(plain.lines().any(|line| [key, value, origin].iter().all(|cell| line.contains(cell))), "{plain}");
    }
}

#[test]
fn tests_hold_on_any_machine_and_run_nothing() {
    let sandbox = Sandbox::new();
    let policy = "allow = ['bash(touch:*)']
        [[test]]
        command = 'touch marker'
        expect = 'allow'
        [[test]]
        command = 'deploy'
        decision = 'ask'
        [[test]]
        command = 'cat ../README.md'
        cwd = 'src'
        expect = 'allow'";
    sandbox.write(PROJECT_POLICY, policy);
    sandbox.shvet(&["grant", "add", "bash(deploy)"]).exits(0);
    sandbox.shvet(&["policy", "test"]).exits(0).says("3 passed, 0 failed");
    assert!(!sandbox.exists("project/marker"));
    sandbox.expect(&[], "touch marker", "ask");
}

#[test]
fn a_failing_test_is_named_and_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("team.toml", "deny = ['bash(ls:*)']\n\n[[test]]\ncommand = 'ls -l'\nexpect = 'allow'\n");
    let output = sandbox.shvet(&["policy", "test", "--policy", "../team.toml"]);
    output
        .exits(1)
        .says("FAIL  allow  ls -l  ~/team.toml:3")
        .says("got deny")
        .says("bash(ls:*)")
        .says("0 passed, 1 failed");
}

#[test]
fn shadowed_and_unbounded_allow_rules_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write(
        USER_POLICY,
        "deny = ['bash(git push:*)']\nallow = [\n'bash(git push origin)',\n'bash(python3:*)',\n'bash(make lint)']",
    );
    let output = sandbox.shvet(&["policy", "test"]);
    output
        .exits(0)
        .says("policy.toml:3: `bash(git push origin)` is shadowed")
        .says("policy.toml:4: `bash(python3:*)` allows any code");
    output.says("2 warnings").omits("make lint");
}

#[test]
fn add_keeps_the_file_as_it_was_written() {
    const TEST: &str = "[[test]]\ncommand = 'ls'\nexpect = 'allow'\n";
    let cases = [
        ("", "allow = [\n    \"bash(new)\",\n]\n".to_owned()),
        ("# mine", "# mine\nallow = [\n    \"bash(new)\",\n]\n".into()),
        ("allow = ['bash(a)'] # why\n", "allow = ['bash(a)', \"bash(new)\"] # why\n".into()),
        ("allow = [\n  'bash(a)', # why\n]\n", "allow = [\n  'bash(a)', # why\n  \"bash(new)\",\n]\n".into()),
        ("allow = [\n\t'bash(a)' # why\n]\n", "allow = [\n\t'bash(a)', # why\n\t\"bash(new)\",\n]\n".into()),
        ("\u{feff}# x\r\nallow = []\r\n", "\u{feff}# x\r\nallow = [\r\n    \"bash(new)\",\r\n]\r\n".into()),
        ("allow = ['bash(new)']\n", "allow = ['bash(new)']\n".into()),
        (TEST, format!("allow = [\n    \"bash(new)\",\n]\n{TEST}")),
    ];
    for (before, after) in cases {
        let sandbox = Sandbox::new();
        sandbox.write("dotfiles/policy.toml", before);
        sandbox.link(USER_POLICY, "../../dotfiles/policy.toml");
        let mode = sandbox.mode(USER_POLICY);
        sandbox.shvet(&["policy", "add", "--allow", "bash(new)"]).exits(0);
        assert_eq!(sandbox.read("dotfiles/policy.toml"), after);
        assert_eq!(sandbox.mode(USER_POLICY), mode);
        sandbox.expect(&[], "new", "allow");
    }
}

#[test]
fn add_takes_settings_and_refuses_what_is_broken() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["policy", "add"]).fails("something to add");
    sandbox.shvet(&["policy", "add", "--deny", "bash("]).fails("bash(");
    sandbox.shvet(&["policy", "add", "--preset", "edit,dev", "--analysis", "deep", "--trusted", "../notes"]).exits(0);
    assert_eq!(
        sandbox.read(USER_POLICY),
        "presets = [\"edit\", \"dev\"]\ntrusted = [\n    \"~/notes\",\n]\nanalysis = \"deep\"\n"
    );
    sandbox.write(USER_POLICY, "alow = []");
    sandbox.shvet(&["policy", "add", "--preset", "dev"]).fails("policy.toml:1");
    assert_eq!(sandbox.read(USER_POLICY), "alow = []");
}

#[test]
fn init_racing_add_loses_no_rule() {
    let sandbox = Sandbox::new();
    for _ in 0..30 {
        let race = "rm -rf ~/.config; shvet init & shvet policy add --deny 'bash(git push:*)' && wait";
        let has_template = sandbox.bash(race).exits(0).stdout.contains("wrote");
        let text = sandbox.read(USER_POLICY);
        assert!(text.contains("\"bash(git push:*)\",") && text.contains("# Your shvet") == has_template, "{text}");
    }
}

#[test]
fn a_slip_of_typing_is_pointed_out_wherever_a_person_meets_the_rule() {
    const SLIP: &str = "bash(git push: *)";
    let sandbox = Sandbox::new();
    sandbox.shvet(&["check", "--deny", SLIP, "git push origin"]).exits(3).warns(SLIP);
    sandbox.shvet(&["grant", "add", "bash(make: *)"]).exits(0).warns("bash(make: *)");
    sandbox.shvet(&["grant", "revoke", "--all"]).exits(0);

    sandbox.write(PROJECT_POLICY, format!("\ndeny = ['{SLIP}']"));
    for args in [
        &["check", "ls"][..],
        &["check", "--json", "ls"],
        &["check", "--batch"],
        &["explain", "--", "ls"],
        &["policy", "show"],
        &["trust", "--dry-run"],
    ] {
        sandbox.shvet(args).exits(0).warns("warning: ~/project/.shvet.toml:2: ").warns(SLIP);
    }
    sandbox.shvet(&["policy", "test"]).exits(0).says(".shvet.toml:2: ").says(SLIP).says("1 warning");
    sandbox.shvet(&["doctor"]).says(".shvet.toml:2: ").says(SLIP);
    sandbox.shvet(&["policy", "add", "--deny", SLIP]).exits(0).warns(SLIP);

    let payload = json!({"cwd": sandbox.path("project"), "hook_event_name": "PreToolUse", "tool_name": "Bash",
                         "tool_input": {"command": "ls"}});
    finish(&mut sandbox.command(&["hook", "claude"]), payload.to_string().as_bytes()).says("allow").omits(SLIP);
}
