use serde_json::json;

use crate::sandbox::{Sandbox, finish};

#[test]
fn the_status_and_first_word_are_the_decision() {
    let sandbox = Sandbox::new();
    for (command, code, word) in [("ls src", 0, "allow"), ("deploy now", 1, "ask"), ("rm -rf /", 3, "deny")] {
        assert!(sandbox.shvet(&["check", "--", command]).exits(code).stdout.starts_with(word));
        assert_eq!(sandbox.shvet(&["check", "--json", "--", command]).exits(code).json()["decision"], word);
    }
    sandbox.shvet(&["check", "--headless", "--", "deploy now"]).exits(3);
}

#[test]
fn the_json_answer_has_the_fixed_shape() {
    let sandbox = Sandbox::new();
    let mut answer = sandbox.answer(&[], "cat README.md > out.txt && RUST_LOG=debug cargo test 2>&1");
    let reasons = answer.as_object_mut().unwrap().remove("reasons").unwrap();
    assert!(reasons[0]["code"].is_string() && reasons[0]["message"].is_string() && reasons[0]["span"][1].is_u64());
    let expected = json!({
        "decision": "ask",
        "opaque": false,
        "needs_person": false,
        "segments": [
            {"text": "cat README.md", "words": ["cat", "README.md"]},
            {"text": "cargo test", "words": ["cargo", "test"]},
        ],
        "reads": [sandbox.path("project/README.md")],
        "writes": [sandbox.path("project/out.txt")],
        "grants": [{"exact": "bash(cargo test)", "prefix": "bash(cargo test:*)", "dir": sandbox.path("project")}],
    });
    assert_eq!(answer, expected);
}

#[test]
fn plain_output_marks_the_part_and_gives_what_would_allow_it() {
    let output = Sandbox::new().shvet(&["check", "--", "ls && cargo test"]);
    output
        .says("1 | ls && cargo test\n  |       ^^^^^^^^^^")
        .says("shvet grant add 'bash(cargo test)' --dir ~/project");
}

#[test]
fn rule_flags_repeat() {
    let sandbox = Sandbox::new();
    sandbox.expect(&["--allow", "bash(one)", "--allow=bash(two:*)"], "one && two 2", "allow");
    sandbox.expect(&["--ask", "bash(ls:*)"], "ls", "ask");
    sandbox.expect(&["--preset", "edit", "--preset", "dev"], "mkdir out && cargo test", "allow");
    sandbox.shvet(&["check", "--deny", "bash(ls:*)", "--", "ls"]).exits(3).says("bash(ls:*)");
}

#[test]
fn a_bad_flag_or_rule_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["check", "--allow", "bash(ls", "--", "ls"]).fails("bash(ls");
    sandbox.shvet(&["check", "--deny", "shell(ls)", "--", "ls"]).fails("shell");
    sandbox.shvet(&["check", "--preset", "all", "--", "ls"]).fails("remote");
    sandbox.shvet(&["check", "--analysis", "deeper", "--", "ls"]).fails("conservative");
    sandbox.shvet(&["check", "--jsno", "--", "ls"]).fails("--json");
    sandbox.shvet(&["check"]).fails("COMMAND");
    sandbox.shvet(&["check", "--batch", "--", "ls"]).fails("--batch");
}

#[test]
fn several_words_are_joined_only_where_quoting_cannot_matter() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.shvet(&["check", "--json", "--", "ls", "-l", "src"]).json()["segments"][0]["text"], "ls -l src");
    sandbox.shvet(&["check", "--", "ls", ";", "deploy"]).fails("one argument");
    sandbox.shvet(&["check", "--", "cat", "README.md #", "/etc/passwd"]).fails("one argument");
}

#[test]
fn the_workspace_is_the_work_tree_and_never_home() {
    let sandbox = Sandbox::new();
    sandbox.expect(&["--cwd", "src"], "cat ../README.md", "allow");
    sandbox.expect(&["--cwd", "src", "--workspace", "src"], "cat ../README.md", "ask");
    sandbox.expect(&["--cwd", "../notes"], "cat todo.txt", "allow");
    sandbox.expect(&["--cwd", ".."], "cat notes/todo.txt", "ask");
    sandbox.expect(&["--cwd", "/"], "cat etc/passwd", "ask");
}

#[test]
fn a_workspace_may_be_reached_through_a_link_and_have_any_name() {
    let sandbox = Sandbox::new();
    sandbox.repository("mes données/projet");
    sandbox.write("mes données/projet/a.txt", "text");
    sandbox.link("shortcut", "mes données/projet");
    sandbox.bash("cd ~/shortcut && shvet check -- 'cat a.txt > b.txt'").exits(0);
    sandbox.bash("cd ~/shortcut && shvet grant add 'bash(deploy)' && shvet check -- deploy").exits(0);
    sandbox.expect(&["--cwd", &sandbox.path("mes données/projet")], "deploy", "allow");
}

#[test]
fn a_command_may_come_from_standard_input_and_the_limits_hold() {
    let sandbox = Sandbox::new();
    let check = |input: &[u8]| finish(&mut sandbox.command(&["check", "--json", "-"]), input);
    check(b"ls src\n").exits(0);
    for huge in
        ["é".repeat(1 << 20), "(".repeat(100) + "ls" + &" )".repeat(100), "echo ".to_owned() + &"$(echo ".repeat(99)]
    {
        assert_eq!(check(huge.as_bytes()).exits(3).json()["reasons"][0]["code"], "limit");
    }
}

#[test]
fn parse_prints_a_tree_or_counts() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["parse", "--", "ls | wc"]).exits(0).says("pipeline").says("\"wc\"");
    let answer = finish(&mut sandbox.command(&["parse", "--json"]), b"ls | wc; fi").exits(0).json();
    assert_eq!((&answer["commands"], &answer["opaque"]), (&json!(2), &json!(1)));
    assert!(answer["ast"].is_object());
}

#[test]
fn completions_and_the_man_page_cover_the_subcommands() {
    let sandbox = Sandbox::new();
    let script = "source <(shvet completions bash); COMP_WORDS=(shvet grant re); COMP_CWORD=2; _shvet shvet re grant";
    assert_eq!(sandbox.bash(&format!("{script}; echo $COMPREPLY")).stdout, "revoke\n");
    sandbox.shvet(&["completions", "zsh"]).exits(0).says("#compdef shvet");
    sandbox.shvet(&["completions", "fish"]).exits(0).says("headless");
    sandbox
        .shvet(&["man"])
        .exits(0)
        .says(".TH shvet 1")
        .says(".SS shvet grant revoke")
        .says("headless")
        .says("EXIT STATUS");
}
