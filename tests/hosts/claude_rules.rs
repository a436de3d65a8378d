//! Claude Code's own rules, read with its meaning.

use serde_json::{Value, json};

use crate::payloads::Sender::{Claude, Copilot};
use crate::sandbox::{Sandbox, USER_POLICY};

const USER: &str = ".claude/settings.json";
const PROJECT: [&str; 2] = ["project/.claude/settings.json", "project/.claude/settings.local.json"];

fn with_rules(file: &str, permissions: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(file, json!({"model": "m", "permissions": permissions}).to_string());
    sandbox
}

fn trust(sandbox: &Sandbox, dir: &str, accepted: bool) {
    sandbox.write(".claude.json", json!({"projects": {dir: {"hasTrustDialogAccepted": accepted}}}).to_string());
}

#[track_caller]
fn expect(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    for (command, decision) in cases {
        let reply = sandbox.hook_with(Claude, command, json!({"permission_mode": "acceptEdits"}));
        assert_eq!(reply.decision, *decision, "{command}: {}", reply.reason);
    }
}

#[test]
fn a_chain_of_allowed_parts_is_approved() {
    let rules =
        ["Bash(cargo test:*)", "Bash(npm run *)", "Bash(make)", "Bash(tool*)", "WebFetch(domain:x)", "Bash(a && b)"];
    let sandbox = with_rules(USER, json!({"allow": rules}));
    expect(
        &sandbox,
        &[
            ("RUST_LOG=debug timeout 9 cargo test --all 2>&1 | tail -5 && make", "allow"),
            ("npm run lint; npm run", "allow"),
            ("toolbox x", "allow"),
            ("make install", "none"),
            ("cargo testify", "none"),
            ("cargo test && cargo run", "none"),
            ("cargo test $(make)", "none"),
        ],
    );
    sandbox.hook(Copilot, "make").is("none");
    sandbox.hook_with(Claude, "make", json!({"permission_mode": "auto"})).is("none");
    sandbox.hook_with(Claude, "make", json!({"permission_mode": "plan"})).is("none");
}

#[test]
fn an_allow_rule_is_no_wider_than_in_claude_code() {
    let rules = [
        "Bash(find:*)",
        "Bash(watch:*)",
        "Bash(flock *)",
        "Bash(deploy * staging *)",
        "Bash(cat:*)",
        "Write(//**)",
        "Read",
    ];
    let sandbox = with_rules(USER, json!({"allow": rules}));
    expect(
        &sandbox,
        &[
            ("find src -name x -delete", "none"),
            ("watch make", "none"),
            ("flock lock make", "none"),
            ("deploy web staging now", "allow"),
            ("deploy web staging", "none"),
            ("cat ../notes/todo.txt", "none"),
            ("echo x > ../notes/todo.txt", "none"),
            ("cat .env", "ask"),
        ],
    );
}

#[test]
fn shvets_own_objections_beat_an_allow_rule() {
    let sandbox = with_rules(USER, json!({"allow": ["Bash", "Edit(~/.bashrc)"], "ask": ["Bash(git log:*)"]}));
    sandbox.write(USER_POLICY, "deny = ['bash(git push:*)']\nask = ['bash(git log:*)']");
    expect(
        &sandbox,
        &[("git push", "deny"), ("git -C . log", "ask"), ("echo x >> ~/.bashrc", "ask"), ("shvet init", "ask")],
    );
}

#[test]
fn a_repositorys_rules_only_tighten_until_it_is_trusted() {
    for file in PROJECT {
        let permissions =
            json!({"allow": ["Bash(make)"], "additionalDirectories": ["../notes"], "deny": ["Bash(ls:*)"]});
        let sandbox = with_rules(file, permissions);
        let check =
            |loosened| expect(&sandbox, &[("make", loosened), ("cat ../notes/todo.txt", loosened), ("ls", "deny")]);
        check("none");
        trust(&sandbox, &sandbox.path("project"), false);
        check("none");
        trust(&sandbox, sandbox.home.to_str().unwrap(), true);
        check("none");
        trust(&sandbox, &sandbox.path("project"), true);
        check("allow");
    }
}

#[test]
fn another_spelling_of_a_denied_command_needs_a_person() {
    let sandbox =
        with_rules(USER, json!({"deny": ["Bash(git log:*)", "Bash(echo * | wc*)"], "ask": ["Bash(git diff *)"]}));
    expect(
        &sandbox,
        &[
            ("ls && git log -3", "deny"),
            ("timeout 5 git log", "deny"),
            ("git -C . log", "ask"),
            ("echo a | wc -l", "deny"),
            ("git diff", "ask"),
            ("git --no-pager diff", "none"),
            ("git status", "allow"),
        ],
    );
    sandbox.hook(Claude, "git log").names("`Bash(git log:*)` in ~/.claude/settings.json");
}

#[test]
fn managed_settings_cached_from_the_server_count() {
    let sandbox = with_rules(USER, json!({"allow": ["Bash(make)"]}));
    let managed = json!({"allowManagedPermissionRulesOnly": true, "permissions": {"deny": ["Bash(rm -rf:*)"]}});
    sandbox.write(".claude/remote-settings.json", managed.to_string());
    expect(&sandbox, &[("make", "none"), ("rm -rf missing", "deny"), ("rm -r -f missing", "ask")]);
}

#[test]
fn a_rule_on_the_whole_tool_or_an_argument_stops_approval() {
    for (rule, decision) in [
        ("Bash", "deny"),
        ("*", "none"),
        ("Bash(run_in_background:true)", "none"),
        ("Read", "none"),
        ("WebFetch", "allow"),
    ] {
        let sandbox = with_rules(USER, json!({"deny": [rule]}));
        let reply = sandbox.hook_with(Claude, "cat README.md", json!({"tool_input": {"run_in_background": true}}));
        assert_eq!(reply.decision, decision, "{rule}");
    }
    with_rules(USER, json!({"deny": ["Bash(run_in_background:true)"]})).hook(Claude, "cat README.md").is("allow");
}

#[test]
fn path_rules_are_anchored_as_claude_code_anchors_them() {
    for (file, pattern, guards_top, guards_nested) in [
        (PROJECT[0], "/src/**", true, false),
        (USER, "/src/**", false, false),
        (USER, "~/project/src/**", true, false),
        (USER, "/HOME/project/src/main.rs", true, false),
        (USER, "src/**", true, true),
        (USER, "main.rs", true, true),
        (USER, "./src/main.rs", true, false),
        (USER, "**/*.rs", true, true),
    ] {
        let sandbox = Sandbox::new();
        let rule = format!("Read({})", pattern.replace("HOME", sandbox.home.to_str().unwrap()));
        sandbox.write(file, json!({"permissions": {"deny": [rule]}}).to_string());
        sandbox.write("project/lib/src/main.rs", "text");
        let decision = |is_guarded| if is_guarded { "ask" } else { "allow" };
        println!("{rule} in {file}");
        expect(
            &sandbox,
            &[("sort src/main.rs", decision(guards_top)), ("cat lib/src/main.rs", decision(guards_nested))],
        );
        expect(&sandbox, &[("echo x > src/main.rs", if guards_top { "none" } else { "allow" })]);
    }
}

#[test]
fn a_relative_rule_still_holds_after_a_cd_and_under_an_odd_name() {
    let sandbox = with_rules(USER, json!({"deny": ["Read(./src/main.rs)"]}));
    sandbox.hook_with(Claude, "cat main.rs", json!({"cwd": sandbox.path("project/src")})).is("ask");
    sandbox.repository("[a] pro*ject");
    sandbox.write("[a] pro*ject/src/main.rs", "text");
    for (command, decision) in [("cat src/main.rs", "ask"), ("ls", "allow")] {
        let payload = Claude.payload(command, &sandbox.path("[a] pro*ject")).to_string();
        sandbox.send(Claude, payload.as_bytes(), &[]).is(decision);
    }
}

#[test]
fn read_and_edit_allow_rules_open_their_paths() {
    let sandbox =
        with_rules(USER, json!({"allow": ["Read(~/notes/**)", "Edit(src/**)"], "ask": ["Edit(src/main.rs)"]}));
    sandbox.hook(Claude, "cat ../notes/todo.txt > src/copy.txt").is("allow");
    sandbox.hook(Claude, "echo x > README.md").is("none");
    sandbox.hook(Claude, "echo x > src/main.rs").is("ask");
    with_rules(USER, json!({"deny": ["Edit(src/**)"]})).hook(Claude, "echo x > src/main.rs").is("deny");
}

#[test]
fn a_rule_with_exceptions_is_left_to_claude_code() {
    let sandbox = with_rules(USER, json!({"deny": ["Read(*.rs)", "Read(!main.rs)"]}));
    sandbox.write("project/src/lib.rs", "text");
    expect(&sandbox, &[("cat src/main.rs", "none"), ("cat src/lib.rs", "none"), ("cat README.md", "allow")]);
    let sandbox = with_rules(USER, json!({"deny": ["Edit(*.rs)", "Edit(!main.rs)"]}));
    expect(&sandbox, &[("echo x > src/main.rs", "none"), ("echo x > README.md", "allow")]);
}

#[test]
fn a_rule_that_is_left_to_claude_code_hides_none_of_the_users() {
    let sandbox = with_rules(USER, json!({"deny": ["Read(**)", "Read(!zzz)"], "ask": ["Bash(true:*)"]}));
    sandbox.write(".config/shvet/policy.toml", "deny = ['read(README.md)']\nask = ['bash(make deploy:*)']");
    expect(&sandbox, &[("cat README.md", "ask"), (&("/bin/true;".repeat(300) + "make deploy"), "ask")]);
}

#[test]
fn settings_that_cannot_be_read_stop_approval() {
    let sandbox = Sandbox::new();
    for (text, decision) in [
        (r#"{"permissions": {"deny": ["Bash(ls"#, "none"),
        (r#"{"permissions": {"deny": "Bash(ls)"}}"#, "none"),
        ("\u{feff}{\r\n\"permissions\": {\"deny\": [\"Bash(ls)\"]}}\r\n", "deny"),
        ("", "allow"),
    ] {
        sandbox.write(USER, text);
        expect(&sandbox, &[("ls", decision), ("rm -rf ~", "deny")]);
    }
}
