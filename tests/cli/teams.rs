//! What a team's policy needs: exceptions, messages, included files, its own programs and tests that hold for everyone.

use serde_json::json;

use crate::sandbox::{PROJECT_POLICY, Sandbox, USER_POLICY, finish};

#[test]
fn a_rule_may_be_a_table_with_exceptions_and_a_message() {
    let inline = "deny = [{ rule = 'bash(npm:*)', except = ['bash(npm view:*)'], message = 'Use bun.' }]";
    let apart = "[[deny]]\nrule = 'bash(npm:*)'\nexcept = ['bash(npm view:*)']\nmessage = 'Use bun.'\n";
    for policy in [inline, apart] {
        let sandbox = Sandbox::new();
        sandbox.write(PROJECT_POLICY, policy);
        sandbox.shvet(&["check", "npm ci"]).exits(3).says("Use bun.");
        sandbox.claude_hook(&[], "default", "npm ci").says("Use bun.");
        sandbox.expect(&[], "npm view left-pad", "ask");
        sandbox.shvet(&["policy", "show"]).says("bash(npm:*) except bash(npm view:*)");
        sandbox.shvet(&["policy", "add", "--project", "--deny", "bash(yarn:*)"]).exits(0);
        sandbox.expect(&[], "yarn", "deny");
    }
}

#[test]
fn a_fault_names_its_line_and_costs_the_hook_no_deny() {
    let faults = [
        ("ask = [{ rule = 'bash(a)', exept = [] }]", "did you mean `except`?"),
        ("ask = [{ message = 'x' }]", "has no `rule`"),
        ("ask = [{ rule = 'bash(a)', except = ['read(b)'] }]", "same class"),
        ("allow = [{ rule = 'bash(a)' }]", "cannot take this table"),
        ("include = ['missing.toml']", "no such file"),
        ("include = 'team.toml'", "cannot take this string"),
        ("ignore_hazards = ['publish']", "did you mean `publishes`?"),
        ("ignore_hazards = ['unlisted']", "is not a hazard"),
        ("headless = 'yes'", "`headless = true`"),
        ("programs.acme = { clas = 'safe' }", "clas"),
        ("programs.acme = { class = 'safe', options = '--out=wrte' }", "wrte"),
    ];
    for (line, cause) in faults {
        let sandbox = Sandbox::new();
        sandbox.write(USER_POLICY, format!("deny = [{{ rule = 'bash(deploy)' }}]\n{line}"));
        sandbox.shvet(&["check", "ls"]).fails("policy.toml:2: ").warns(cause);
        sandbox.claude_hook(&[], "default", "deploy").says("\"deny\"");
    }
}

#[test]
fn included_files_count_as_shvets_own_and_give_way_to_their_includer() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "include = ['~/project/team.toml']\nwrites = 'workspace'");
    sandbox.write("project/team.toml", "include = ['src/more.toml']\nallow = ['bash(lint)']\nwrites = 'deny'");
    sandbox.write(
        "project/src/more.toml",
        "include = ['../team.toml', '~/.config/shvet/policy.toml']\ndeny = ['bash(deploy)']",
    );
    sandbox.expect(&[], "lint > out", "allow");
    sandbox.shvet(&["check", "deploy"]).exits(3).says("more.toml:2");
    for file in ["team.toml", "src/more.toml"] {
        assert_eq!(
            sandbox.answer(&["--allow=edit(**)"], &format!("echo > {file}"))["reasons"][0]["code"],
            "own-settings"
        );
    }
}

#[test]
fn a_link_on_the_way_to_an_included_file_counts_as_shvets_own() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "include = ['~/project/conf/team.toml']");
    sandbox.write("project/src/team.toml", "deny = ['bash(deploy)']");
    sandbox.link("project/conf", "src");
    for command in ["rm conf", "echo > src/team.toml"] {
        assert_eq!(sandbox.answer(&["--preset=edit"], command)["reasons"][0]["code"], "own-settings", "{command}");
    }
}

#[test]
fn what_a_project_includes_only_tightens_until_its_own_content_is_trusted() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "include = ['../team.toml']\nallow = ['bash(own)']");
    sandbox.write("team.toml", "allow = ['bash(lint)']\ndeny = ['bash(deploy)']");
    sandbox.expect(&[], "deploy", "deny");
    sandbox.expect(&[], "lint", "ask");
    sandbox.shvet(&["trust"]).exits(0).says("bash(lint)").says("~/team.toml");
    sandbox.expect(&[], "lint; own", "allow");
    sandbox.write("team.toml", "allow = ['bash(lint)', 'bash(ship)']\ndeny = ['bash(deploy)']");
    sandbox.expect(&[], "ship", "ask");
    sandbox.expect(&[], "own", "allow");
    sandbox.shvet(&["trust"]).exits(0).says("bash(ship)").omits("bash(lint)");
    sandbox.expect(&[], "ship", "allow");
}

#[test]
fn a_projects_programs_hazards_and_headless_need_trust_to_loosen() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "headless = true\nallow = ['bash(npm:*)']");
    let programs = "[programs.acme]\n[programs.'acme status']\nclass = 'safe'\n[programs.ls]\n";
    sandbox.write(PROJECT_POLICY, format!("headless = false\nignore_hazards = ['publishes']\n{programs}"));
    let decisions =
        || ["acme status", "npm publish", "other"].map(|command| sandbox.answer(&[], command)["decision"].clone());
    assert_eq!(decisions(), ["deny", "deny", "deny"]);
    sandbox.shvet(&["trust"]).exits(0).says("acme status").says("publishes").says("headless");
    assert_eq!(decisions(), ["allow", "allow", "ask"]);
    sandbox.shvet(&["check", "ls"]).exits(0).warns(".shvet.toml:6: ");
}

#[test]
fn add_writes_a_projects_file_for_everyone_and_trusts_nothing() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["policy", "add", "--project", "--allow", "bash(lint)"]).exits(0).says("shvet trust");
    assert_eq!((sandbox.mode(PROJECT_POLICY), sandbox.exists(USER_POLICY)), (0o644, false));
    sandbox.expect(&[], "lint", "ask");

    let linked = Sandbox::new();
    linked.write(USER_POLICY, "");
    linked.link(PROJECT_POLICY, &linked.path(USER_POLICY));
    linked.shvet(&["policy", "add", "--project", "--allow", "bash(lint)"]).fails("link out of the workspace");
}

#[test]
fn tests_leave_out_the_personal_policy_and_can_expect_a_code_and_a_person() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "deny = ['bash(deploy)']");
    let test = |more: &str, flags: &[&str]| {
        sandbox.write(
            PROJECT_POLICY,
            format!("ask = ['bash(deploy)']\n[[test]]\ncommand = 'deploy'\nexpect = 'ask'\n{more}"),
        );
        sandbox.shvet(&[&["policy", "test"], flags].concat())
    };
    test("code = 'ask-rule'\nneeds_person = true", &[]).exits(0).says("--personal");
    test("", &["--personal"]).exits(1).says("got deny");
    test("code = 'publishes'", &[]).exits(1).says("got the code ask-rule, not publishes");
    test("needs_person = false", &[]).exits(1).says("got needs_person = true");
    test("code = 'nonsense'", &[]).fails(".shvet.toml:5: ");
}

#[test]
fn a_misspelt_program_and_a_rule_that_cannot_match_are_pointed_out() {
    let sandbox = Sandbox::new();
    let policy =
        "deny = ['bash(terrafrom destroy:*)', 'bash(acme:*)', { rule = 'bash(npm:*)', except = ['bash(bun x)'] }]
                  allow = ['bash(curl http://localhost:*)']";
    sandbox.write(PROJECT_POLICY, policy);
    let output = sandbox.shvet(&["policy", "test"]);
    output
        .exits(0)
        .says("did you mean `terraform`?")
        .says("can never match")
        .says("excepts nothing")
        .says("3 warnings");
}

#[test]
fn the_hook_takes_the_policy_flags_of_check() {
    let sandbox = Sandbox::new();
    sandbox.write("team.toml", "deny = ['bash(deploy)']");
    let hook = |flags: &[&str], command| sandbox.claude_hook(flags, "default", command);
    hook(&["--preset", "standard"], "cargo test").says("\"allow\"");
    hook(&["--policy", "../team.toml"], "deploy").says("\"deny\"");
    hook(&["--ask", "bash(ls)", "--headless"], "ls").says("\"deny\"");
    hook(&["--allow", "oops", "--deny", "bash(ls)"], "ls").says("\"deny\"");
    hook(&["--bogus"], "ls").exits(0).says("--bogus").omits("\"allow\"");
}

#[test]
fn check_takes_trusted_directories_paths_and_a_hosts_rules() {
    let sandbox = Sandbox::new();
    sandbox.expect(&["--trusted", "../notes"], "cat ../notes/todo.txt", "allow");
    let paths = [
        ("--read", "README.md", 0),
        ("--read", ".env", 1),
        ("--read", ".", 1),
        ("--read", "src", 0),
        ("--write", "new", 0),
        ("--write", ".git/config", 3),
        ("--write", ".shvet.toml", 1),
    ];
    for (flag, path, status) in paths {
        sandbox.shvet(&["check", flag, path]).exits(status);
    }
    sandbox.shvet(&["check", "--read", "../notes/todo.txt"]).exits(1).says("read(~/notes/**)");
    sandbox.shvet(&["check", "--read", "a", "--", "ls"]).exits(2);

    sandbox.write(
        ".claude/settings.json",
        json!({"permissions": {"allow": ["Bash(lint *)"], "deny": ["Bash(ls *)"]}}).to_string(),
    );
    for (command, alone, with_host) in [("lint src", "ask", "allow"), ("ls src", "allow", "deny")] {
        sandbox.expect(&[], command, alone);
        sandbox.expect(&["--host", "claude"], command, with_host);
    }
    sandbox.shvet(&["explain", "--host", "claude", "--", "ls src"]).exits(3).says("settings.json");
}

#[test]
fn a_batch_line_may_give_an_id_a_session_and_a_workspace_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["grant", "add", "bash(deploy)", "--session", "one"]).exits(0);
    let lines = [
        json!({"id": 1, "command": "deploy", "session": "one"}),
        json!({"id": "b", "command": "deploy", "session": "two"}),
        json!({"id": [3], "command": "cat README.md", "workspace": "src"}),
        json!({"id": 4, "command": "ls", "dir": "src"}),
        json!({"command": "cat README.md"}),
    ];
    let input = lines.map(|line| line.to_string()).join("\n");
    let answers = finish(&mut sandbox.command(&["check", "--batch"]), input.as_bytes()).exits(0).json_lines();
    let seen: Vec<_> = answers.iter().map(|answer| json!([answer["id"], answer["decision"]])).collect();
    assert_eq!(json!(seen), json!([[1, "allow"], ["b", "ask"], [[3], "ask"], [4, null], [null, "allow"]]));
    assert!(answers[3]["error"].as_str().unwrap().contains("unknown field `dir`"));
}
