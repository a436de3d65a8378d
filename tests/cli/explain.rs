use crate::pty::Pty;
use crate::sandbox::{Output, PROJECT_POLICY, Sandbox, USER_POLICY, finish};

fn explain(sandbox: &Sandbox, command: &str) -> Output {
    sandbox.shvet(&["explain", "--", command])
}

/// The lines to paste, for each remedy.
fn remedies(output: &Output) -> Vec<String> {
    let lines = |help: &str| help.lines().filter(|line| line.starts_with("    shvet ")).collect::<Vec<_>>().join("\n");
    output.stdout.split("\nhelp: ").skip(1).map(lines).filter(|lines| !lines.is_empty()).collect()
}

#[test]
fn each_segment_has_its_paths_and_deciding_rule() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "allow = ['bash(lint)']\nask = ['bash(deploy:*)']");
    let output = explain(&sandbox, "cat README.md > out.txt; lint; deploy now");
    output.exits(1).says("1 | cat README.md > out.txt; lint; deploy now").says("^^^^^^^^^^");
    output.says("reads  ~/project/README.md").says("writes ~/project/out.txt");
    output.says("bash(lint)").says("policy.toml:1").says("bash(deploy:*)").says("policy.toml:2");
}

#[test]
fn every_suggested_line_allows_the_command_when_pasted() {
    let cases = [
        ("cargo test && mkdir out", "--preset edit,dev"),
        ("cat ../notes/todo.txt > ../notes/copy", "--dir ~/notes"),
        ("deploy \"it's\" '$(touch pwned)' '\x1b[0m é\n!x'", "$'"),
        ("cat .env", "--allow"),
        ("for f in src/*.rs; do wc -l \"$f\"; done", "--analysis deep"),
        ("f=README.md; deploy $f", "with a grant"),
        ("release", "shvet trust"),
        ("cat ../notes/todo.txt", "read(~/notes/**)"),
        ("npm publish", "--allow 'bash(npm publish)'"),
        ("git push --force origin main", "--ignore-hazard rewrites-remote"),
    ];
    let fresh = || {
        let sandbox = Sandbox::new();
        sandbox.write(PROJECT_POLICY, "allow = ['bash(release)']");
        sandbox
    };
    for (command, expected) in cases {
        for index in 0..remedies(explain(&fresh(), command).exits(1).says(expected)).len() {
            let sandbox = fresh();
            sandbox.bash(&format!("set -e\n{}", remedies(&explain(&sandbox, command))[index])).exits(0);
            sandbox.expect(&[], command, "allow");
            assert!(!sandbox.exists("project/pwned"));
        }
    }
}

#[test]
fn under_a_deny_no_other_segment_passes_for_allowed() {
    explain(&Sandbox::new(), "cat .env; rm -rf /").exits(3).says("  cat .env\n    reads").omits("known-safe");
}

#[test]
fn a_headless_deny_says_what_would_have_allowed_it() {
    let output = Sandbox::new().shvet(&["explain", "--headless", "--", "deploy"]);
    output.exits(3).says("shvet grant add 'bash(deploy)'").omits("deep");
}

#[test]
fn an_objection_inside_an_inner_script_stands_under_its_own_segment() {
    let output = explain(&Sandbox::new(), "sh -c 'pwd; deploy; cat .env'");
    output.says("  pwd\n    allow").says("  deploy\n    ask    `deploy`").says("  cat .env\n    ask    `cat`");
}

#[test]
fn nothing_is_suggested_that_would_not_work() {
    let sandbox = Sandbox::new();
    for command in ["eval \"$(deploy)\"", "rm -rf /", "cargo test; shvet trust"] {
        assert_eq!(remedies(explain(&sandbox, command).says("note: ")), [""; 0], "{command}");
    }
    sandbox.shvet(&["explain", "--analysis", "deep", "--", "f=.env; cat $f"]).omits("--analysis deep");
}

#[test]
fn control_and_bidirectional_characters_are_escaped_and_marks_stay_aligned() {
    let sandbox = Sandbox::new();
    for subcommand in ["explain", "check"] {
        let output = sandbox.shvet(&[subcommand, "--", "echo '\u{202e}é\x1b[2J'; deploy '\x07' > '../\r\u{2066}'"]);
        assert!(!output.stdout.contains(['\u{202e}', '\u{2066}', '\x1b', '\x07', '\r']), "{output:?}");
        let lines: Vec<_> = output.stdout.lines().skip_while(|line| !line.starts_with("1 | ")).collect();
        let column = |line: &str, text| line[..line.find(text).unwrap()].chars().count();
        assert_eq!(column(lines[0], "'../"), column(lines[1], "^"), "{}", output.stdout);
    }
    sandbox.shvet(&["check", "--preset", "\u{202e}", "ls"]).exits(2).omits("\u{202e}");
}

#[test]
fn a_long_line_is_folded_between_its_parts() {
    let command = format!("echo {0} && deploy {0} && echo {0}", "word ".repeat(12));
    let output = explain(&Sandbox::new(), &command);
    assert!(output.stdout.lines().all(|line| line.len() <= 120), "{}", output.stdout);
    output.says(&format!("| {} unlisted", "^".repeat("deploy".len() + " word".len() * 12)));
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let sandbox = Sandbox::new();
    let command = |no_color: &str| {
        let mut command = sandbox.command(&["explain", "--", "deploy"]);
        command.env("TERM", "xterm").env("NO_COLOR", no_color);
        command
    };
    assert!(Pty::running(command("")).exits(1).contains("\x1b["));
    assert!(!Pty::running(command("1")).exits(1).contains('\x1b'));
    finish(&mut command(""), b"").omits("\x1b");
}

#[test]
fn a_huge_command_gets_a_short_explanation_that_finds_the_objection() {
    let sandbox = Sandbox::new();
    let command = "echo a;".repeat(20_000) + "deploy";
    let output = finish(&mut sandbox.command(&["explain", "--", "-"]), command.as_bytes());
    assert!(output.exits(1).says("\n  deploy\n").says("more segments").stdout.len() < 10_000);
}

#[test]
fn every_reason_code_is_described() {
    let sandbox = Sandbox::new();
    let listing = sandbox.shvet(&["explain"]);
    for code in shvet::Code::ALL {
        listing.says(code.name());
        sandbox
            .shvet(&["explain", code.name()])
            .exits(0)
            .says(code.summary())
            .says(code.help().split(' ').next().unwrap());
    }
    sandbox.shvet(&["explain", "limt"]).fails("did you mean `limit`?");
    sandbox.shvet(&["explain", "ls src"]).exits(0).says("reads");
}

#[test]
fn a_preset_or_a_read_rule_comes_before_a_grant() {
    let sandbox = Sandbox::new();
    sandbox.write(".cargo/registry/src/a/lib.rs", "");
    let best = [
        ("cargo test", "--preset dev"),
        ("ls ../notes", "read(~/notes/**)"),
        ("cat ~/.cargo/registry/src/a/lib.rs", "--preset deps"),
    ];
    for (command, remedy) in best {
        let found = remedies(&sandbox.shvet(&["check", "--", command]));
        assert!(found[0].contains(remedy) && found[1].contains("grant add"), "{found:?}");
    }
    sandbox.shvet(&["check", "ls ~"]).exits(1).omits("read(");
}

#[test]
fn an_uncatalogued_program_gets_an_entry_that_works_when_pasted() {
    let sandbox = Sandbox::new();
    let command = "acme status -vq --format=json README.md";
    let output = explain(&sandbox, command);
    sandbox.write(USER_POLICY, output.stdout.split_once("your policy file\n").unwrap().1);
    sandbox.expect(&[], command, "allow");
    sandbox.expect(&[], "acme destroy", "ask");
    explain(&sandbox, "cargo test").omits("[programs");
}

#[test]
fn each_hazard_says_how_it_is_lifted() {
    for code in shvet::Code::hazards() {
        Sandbox::new().shvet(&["explain", code.name()]).exits(0).says(&format!("--ignore-hazard {code}"));
    }
}
