use crate::sandbox::{PROJECT_POLICY, Sandbox, USER_POLICY, finish};

#[test]
fn every_key_takes_effect() {
    let cases = [
        ("allow = ['bash(deploy:*)']", "deploy now", "ask", "allow"),
        ("ask = ['bash(ls:*)']", "ls", "allow", "ask"),
        ("deny = ['bash(ls:*)']", "ls", "allow", "deny"),
        ("presets = ['Edit']", "mkdir out", "ask", "allow"),
        ("trusted = ['~/notes']", "cat ../notes/todo.txt", "ask", "allow"),
        ("analysis = 'deep'", "f=README.md; cat \"$f\"", "ask", "allow"),
        ("writes = 'deny'", "echo hi > out.txt", "allow", "deny"),
    ];
    for (policy, command, before, after) in cases {
        let sandbox = Sandbox::new();
        sandbox.expect(&[], command, before);
        sandbox.write("team.toml", policy);
        sandbox.expect(&["--policy", "../team.toml"], command, after);
        sandbox.write(USER_POLICY, policy);
        sandbox.expect(&[], command, after);
    }
}

#[test]
fn lists_add_up_and_the_last_single_value_wins() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "deny = ['bash(one)']\nwrites = 'ask'");
    sandbox.write("team.toml", "allow = ['bash(one)', 'bash(two)']\nwrites = 'workspace'\ntrusted = ['notes']");
    let flags = ["--policy", "../team.toml"];
    sandbox.expect(&flags, "one", "deny");
    sandbox.expect(&flags, "two > out.txt < ../notes/todo.txt", "allow");
}

#[test]
fn xdg_directories_move_the_files_unless_relative() {
    let sandbox = Sandbox::new();
    sandbox.write("xdg/shvet/policy.toml", "deny = ['bash(ls)']");
    sandbox.write(USER_POLICY, "ask = ['bash(ls)']");
    finish(sandbox.command(&["check", "ls"]).env("XDG_CONFIG_HOME", sandbox.path("xdg")), b"").exits(3);
    finish(sandbox.command(&["check", "ls"]).env("XDG_CONFIG_HOME", "../xdg"), b"").exits(1);
    finish(sandbox.command(&["grant", "add", "bash(x)"]).env("XDG_DATA_HOME", sandbox.path("xdg")), b"").exits(0);
    assert!(sandbox.exists("xdg/shvet/grants.json"));
}

#[test]
fn a_fault_names_its_file_line_and_fix() {
    let faults = [
        ("\nalow = []", 2, "did you mean `allow`?"),
        ("Deny = []", 1, "did you mean `deny`?"),
        ("[rules]\ndeny = []", 1, "the keys are allow, ask, deny"),
        ("deny = [\n  'bash(ok)',\n  'bash(rm',\n]", 3, "bash(rm"),
        ("deny = ['rm -rf']", 1, "bash("),
        ("deny = 'bash(rm)'", 1, "write it like `deny = ["),
        ("deny = [1]", 1, "integer"),
        ("presets = ['devel']", 1, "remote"),
        ("analysis = 'depp'", 1, "conservative"),
        ("writes = 'allow'", 1, "workspace"),
        ("log = 'yes'", 1, "`log = true`"),
        ("trusted = ['$HOME/src']", 1, "~/src"),
        ("trusted = ['']", 1, "~/src"),
        ("deny = []\ndeny = []", 2, "join the two"),
        ("deny = [\n  'bash(a)'\n  'bash(b)',\n]", 3, "comma"),
        ("deny =\u{a0}[]", 1, "no-break space"),
        ("deny = [“bash(rm)”]", 1, "straight quotes"),
        (r#"deny = ["bash(ls \*)"]"#, 1, "'single quotes'"),
        ("[[test]]\ncommand = 'ls'", 1, "has no `expect`"),
        ("[[test]]\ncommand = 'ls'\nexpect = 'allow'\ndeny = []", 4, "move it above"),
    ];
    for (text, line, fix) in faults {
        for (file, name) in [(USER_POLICY, "~/.config/shvet/policy.toml"), (PROJECT_POLICY, "~/project/.shvet.toml")] {
            let sandbox = Sandbox::new();
            sandbox.write(file, text);
            sandbox.shvet(&["check", "--", "ls"]).fails(&format!("{name}:{line}: ")).fails(fix);
        }
    }
}

#[test]
fn crlf_and_a_bom_change_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "\u{feff}# mine\r\n\r\ndeny = [\r\n  \"Bash(ls:*)\",\r\n]\r\n");
    sandbox.shvet(&["check", "--", "ls"]).exits(3).says("policy.toml:4");
    sandbox.write(USER_POLICY, b"\xff\xfed\0e\0n\0y\0");
    sandbox.shvet(&["check", "--", "ls"]).fails("save the file as UTF-8");
}

#[test]
fn a_file_that_is_named_or_linked_must_exist() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["check", "--policy", "none.toml", "--", "ls"]).fails("none.toml");
    sandbox.link(USER_POLICY, "../../dotfiles/moved.toml");
    sandbox.shvet(&["check", "--", "ls"]).fails("policy.toml");
}

#[test]
fn a_fault_does_not_quote_a_secret_that_the_project_file_links_to() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.env", "TOKEN=hunter2\n");
    sandbox.link(PROJECT_POLICY, ".env");
    sandbox.shvet(&["check", "--", "ls"]).fails(".shvet.toml:1").omits("hunter2");
}

#[test]
fn init_writes_a_policy_that_changes_nothing_and_never_overwrites() {
    for (args, file) in [(&["init"][..], USER_POLICY), (&["init", "--project"], PROJECT_POLICY)] {
        let sandbox = Sandbox::new();
        let before = sandbox.shvet(&["policy", "show"]).stdout;
        sandbox.shvet(args).exits(0);
        assert_eq!(sandbox.shvet(&["policy", "show"]).exits(0).stdout, before);

        // The settings that it shows as comments must be valid too.
        let is_setting = |line: &&str| line.contains(" = ") || line.starts_with("[[");
        let text = sandbox.read(file);
        let live: Vec<_> =
            text.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line)).collect();
        sandbox.write(file, live.join("\n"));
        sandbox.write("team/shvet.toml", "");
        sandbox.shvet(&["policy", "test"]).exits(0).says("1 passed");

        sandbox.shvet(args).fails("exists already");
        assert_eq!(sandbox.read(file), live.join("\n"));
    }
}
