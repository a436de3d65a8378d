use crate::pty::Pty;
use crate::sandbox::{LOG, PROJECT_POLICY, Sandbox, TRUST, USER_POLICY};

#[test]
fn an_untrusted_file_tightens() {
    let cases = [
        ("deny = ['bash(ls)']", "ls", "deny"),
        ("ask = ['bash(ls)']", "ls", "ask"),
        ("writes = 'ask'", "ls > out.txt", "ask"),
        ("writes = 'deny'", "ls > out.txt", "deny"),
    ];
    for (policy, command, decision) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(PROJECT_POLICY, policy);
        sandbox.expect(&["--cwd", "src"], command, decision);
        sandbox.shvet(&["check", "--", command]).omits("shvet trust");
    }
}

#[test]
fn no_key_loosens_until_trusted() {
    let deep_deny = "analysis = 'deep'\ndeny = ['bash(rm -rf:*)']";
    let cases = [
        ("", "allow = ['bash(deploy)']", "deploy", "ask", "allow"),
        ("", "allow = ['read(.env)']", "cat .env", "ask", "allow"),
        ("", "presets = ['dev']", "cargo test", "ask", "allow"),
        ("", "trusted = ['../notes']", "cat ../notes/todo.txt", "ask", "allow"),
        ("", "analysis = 'deep'", "f=README.md; cat $f", "ask", "allow"),
        (deep_deny, "analysis = 'conservative'", "x=rm; $x -rf src", "deny", "ask"),
        ("writes = 'ask'", "writes = 'workspace'", "ls > out.txt", "ask", "allow"),
        ("writes = 'deny'", "writes = 'ask'", "ls > out.txt", "deny", "ask"),
    ];
    for (user, project, command, untrusted, trusted) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(USER_POLICY, user);
        sandbox.write(PROJECT_POLICY, project);
        sandbox.expect(&[], command, untrusted);
        sandbox.shvet(&["check", "--", command]).warns("shvet trust");
        sandbox
            .shvet(&["trust"])
            .exits(0)
            .says("would loosen")
            .says(project.split('\'').nth(1).unwrap().trim_start_matches("../"));
        sandbox.expect(&[], command, trusted);
    }
}

#[test]
fn an_untrusted_file_neither_starts_nor_stops_the_log() {
    for (user, project) in [(true, false), (false, true)] {
        let sandbox = Sandbox::new();
        sandbox.write(USER_POLICY, format!("log = {user}"));
        sandbox.write(PROJECT_POLICY, format!("log = {project}"));
        sandbox.expect(&[], "ls", "allow");
        assert_eq!(sandbox.exists(LOG), user);
    }
}

#[test]
fn trust_is_for_that_file_in_that_workspace() {
    const POLICY: &str = "allow = ['bash(deploy)']\n";
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, POLICY);
    sandbox.write("notes/.shvet.toml", POLICY);
    sandbox.shvet(&["trust", ".shvet.toml"]).exits(0);
    assert_eq!(sandbox.mode(TRUST), 0o600);
    sandbox.expect(&[], "deploy", "allow");
    sandbox.expect(&["--cwd", "../notes"], "deploy", "ask");

    sandbox.write(PROJECT_POLICY, "allow = ['bash(deploy)', 'bash(ship)']");
    sandbox.expect(&[], "deploy", "ask");
    sandbox.write(PROJECT_POLICY, POLICY);
    sandbox.shvet(&["trust"]).says("already trusted");
    sandbox.shvet(&["trust", "--revoke"]).exits(0);
    sandbox.expect(&[], "deploy", "ask");
}

#[test]
fn the_preview_shows_only_what_is_new_and_marks_what_is_unbounded() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "allow = ['bash(deploy)']");
    sandbox.shvet(&["trust"]).exits(0);
    sandbox.write(PROJECT_POLICY, "allow = ['bash(deploy)', 'bash(python3:*)']\ntrusted = [\"/x\\u001b[2K\"]");
    let preview = sandbox.shvet(&["trust", "--dry-run"]);
    preview.exits(0).omits("bash(deploy)").says("allows any code").says(r"/x\u{1b}[2K");
    sandbox.expect(&[], "deploy", "ask");
}

#[test]
fn the_preview_shows_where_a_trusted_link_leads() {
    let sandbox = Sandbox::new();
    sandbox.link("project/vendor", "../notes");
    sandbox.write(PROJECT_POLICY, "trusted = ['vendor']");
    sandbox.shvet(&["trust", "--dry-run"]).says("trusted  ~/notes");
}

#[test]
fn on_a_terminal_it_asks_first() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "allow = ['bash(deploy)']");
    for (keys, status, decision) in [("n\n", 1, "ask"), ("\x03", 1, "ask"), ("y\n", 0, "allow")] {
        Pty::running(sandbox.command(&["trust"])).wait_for("bash(deploy)").answer(keys).exits(status);
        sandbox.expect(&[], "deploy", decision);
    }
}

#[test]
fn a_broken_or_missing_file_cannot_be_trusted() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["trust"]).fails("init --project");
    sandbox.write(PROJECT_POLICY, "alow = []");
    sandbox.shvet(&["trust"]).fails(".shvet.toml:1");
    assert!(!sandbox.exists(TRUST));
}

#[test]
fn a_nested_repository_keeps_the_outer_denies_and_gains_no_allows() {
    let sandbox = Sandbox::new();
    sandbox.repository("project/vendor/lib");
    let policy =
        "allow = ['bash(deploy)']\ndeny = ['bash(pwd)', 'edit(vendor/lib/gen/**)', 'edit(*.lock)', 'edit(src/**)']";
    sandbox.write(PROJECT_POLICY, policy);
    sandbox.write("project/vendor/lib/.shvet.toml", "");
    sandbox.shvet(&["trust"]).exits(0);
    let inside = ["--cwd", "vendor/lib"];
    for denied in ["pwd", "echo > gen/a", "echo > a.lock"] {
        sandbox.expect(&inside, denied, "deny");
    }
    sandbox.expect(&inside, "deploy", "ask");
    sandbox.expect(&inside, "echo > src/a", "allow");
}

#[test]
fn a_rule_with_a_slip_holds_from_a_file_above_the_workspace() {
    let sandbox = Sandbox::new();
    sandbox.repository("project/vendor");
    sandbox.write(PROJECT_POLICY, r#"deny = ['"bash(git push:*)"', '"edit(vendor/*.lock)"']"#);
    for command in ["git push", "echo x > a.lock"] {
        sandbox.expect(&["--cwd", "vendor"], command, "deny");
    }
}

#[test]
fn trust_lasts_while_the_file_loosens_nothing_more() {
    const PROGRAM: &str = "\n[programs.acme]\nclass = 'safe'\noperands = 'text*'\n[programs.'acme ship']\n";
    let trusted = format!(
        "allow = ['bash(deploy:*)', 'bash(b)']\nask = ['bash(deploy prod)']\npresets = ['standard']\nwrites = 'ask'{PROGRAM}"
    );
    let changes = [
        ("allow =", "# why\r\nallow   =", true),
        (", 'bash(b)'", "", true),
        ("ask =", "deny = ['bash(x)']\nask =", true),
        ("ask =", "deny =", true),
        ("'bash(deploy prod)'", "{ rule = 'bash(deploy prod)', message = 'Ask Sam.' }", true),
        ("'standard'", "'dev', 'git'", true),
        ("writes = 'ask'", "writes = 'deny'", true),
        ("class = 'safe'\noperands = 'text*'", "operands = \"text*\"\nclass = 'safe'", true),
        ("'bash(b)'", "'bash(c)'", false),
        ("'standard'", "'standard', 'share'", false),
        ("ask = ['bash(deploy prod)']", "", false),
        ("'bash(deploy prod)'", "{ rule = 'bash(deploy prod)', except = ['bash(deploy:*)'] }", false),
        ("writes = 'ask'", "", false),
        ("writes =", "ignore_hazards = ['publishes']\nwrites =", false),
        ("operands =", "options = '-x'\noperands =", false),
        ("[programs.'acme ship']", "", false),
    ];
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, &trusted);
    sandbox.shvet(&["trust"]).exits(0);
    for (old, new, lasts) in changes {
        sandbox.write(PROJECT_POLICY, trusted.replace(old, new));
        let output = sandbox.shvet(&["check", "deploy web"]);
        let seen = (output.status.success(), output.stderr.contains("has lapsed"));
        assert_eq!(seen, (lasts, !lasts), "{old} to {new}: {output:?}");
    }
    sandbox.claude_hook(&[], "default", "deploy prod").says("has lapsed");
}

#[test]
fn linked_worktrees_share_trust_only_where_the_repository_points_back() {
    let sandbox = Sandbox::new();
    for tree in ["project", "linked", "forged"] {
        sandbox.write(&format!("{tree}/.shvet.toml"), "allow = ['bash(deploy)']");
    }
    for tree in ["linked", "forged"] {
        sandbox.write(&format!("{tree}/.git"), format!("gitdir: {}\n", sandbox.path("project/.git/worktrees/linked")));
    }
    sandbox.write("project/.git/worktrees/linked/gitdir", sandbox.path("linked/.git\n"));
    sandbox.shvet(&["trust"]).exits(0);
    sandbox.expect(&["--cwd", "../linked"], "deploy", "allow");
    sandbox.expect(&["--cwd", "../forged"], "deploy", "ask");
    sandbox.shvet(&["trust", "--revoke", "../linked"]).exits(0);
    sandbox.expect(&[], "deploy", "ask");
}

#[test]
fn trust_in_a_directory_lapses_when_a_link_leads_it_elsewhere() {
    let sandbox = Sandbox::new();
    for file in ["project/vendor/a.txt", "one/a.txt", "other/a.txt"] {
        sandbox.write(file, "");
    }
    sandbox.write(PROJECT_POLICY, "trusted = ['vendor']");
    for name in ["one", "other"] {
        sandbox.shvet(&["trust", "--yes"]).exits(0);
        sandbox.bash(&format!("rm -r vendor && ln -s ../{name} vendor")).exits(0);
        sandbox.expect(&[], &format!("cat ~/{name}/a.txt"), "ask");
        sandbox.shvet(&["trust", "--yes"]).says(&format!("~/{name}"));
        sandbox.expect(&[], &format!("cat ~/{name}/a.txt"), "allow");
    }
    sandbox.expect(&["--trusted", "~/one"], "cat ~/one/a.txt", "allow");
}
