use crate::pty::Pty;
use crate::sandbox::{GRANTS, Sandbox, finish};

fn prompt(sandbox: &Sandbox, flags: &[&str], command: &str) -> Pty {
    Pty::running(sandbox.command(&[&["check", "--prompt"], flags, &["--", command]].concat()))
}

#[test]
fn each_answer_keeps_what_it_says() {
    // After the answer: the same command in the session, outside it, and with other arguments.
    let cases = [
        ("o\n", 0, ["ask", "ask", "ask"]),
        ("y\n", 0, ["ask", "ask", "ask"]),
        ("s\n", 0, ["allow", "ask", "ask"]),
        (" Always \n", 0, ["allow", "allow", "ask"]),
        ("w\n", 0, ["allow", "allow", "allow"]),
        ("n\n", 3, ["ask", "ask", "ask"]),
    ];
    for (keys, status, [in_session, outside, wider]) in cases {
        let (sandbox, command) = (Sandbox::new(), "cargo test && cargo build");
        prompt(&sandbox, &["--session", "s1"], command).wait_for("bash(cargo test:*)").answer(keys).exits(status);
        sandbox.expect(&["--session", "s1"], command, in_session);
        sandbox.expect(&[], command, outside);
        sandbox.expect(&[], "cargo build --release", wider);
    }
}

#[test]
fn allow_and_deny_need_no_question() {
    let sandbox = Sandbox::new();
    assert!(!prompt(&sandbox, &[], "ls").exits(0).contains("Allow it?"));
    assert!(!prompt(&sandbox, &[], "rm -rf /").exits(3).contains("Allow it?"));
    assert!(!prompt(&sandbox, &["--headless"], "deploy").exits(3).contains("Allow it?"));
}

#[test]
fn a_one_shot_command_offers_once_or_no_and_says_why() {
    let sandbox = Sandbox::new();
    for (command, why) in [("eval deploy", "cannot see all"), ("cat .env", "needs a person")] {
        let mut pty = prompt(&sandbox, &["--session", "s1"], command);
        pty.wait_for(why).wait_for("Allow it? [o/n]").press("a\n").answer("s\n").answer("o\n").exits(0);
    }
    assert!(!sandbox.exists(GRANTS));
}

#[test]
fn an_unknown_answer_asks_again() {
    let sandbox = Sandbox::new();
    let mut pty = prompt(&sandbox, &[], "deploy");
    pty.answer("\n")
        .answer("ok no\n")
        .answer("session\n")
        .answer(&format!("o{}x\n", " ".repeat(99)))
        .answer("n\n")
        .exits(3);
}

#[test]
fn a_line_typed_ahead_is_no_answer() {
    let sandbox = Sandbox::new();
    for ahead in ["a\n", "o"] {
        let mut pty = Pty::new();
        pty.press(ahead).wait_for(&ahead[..1]);
        pty.start(sandbox.command(&["check", "--prompt", "deploy"])).answer("\n").answer("n\n").exits(3);
    }
    assert!(!sandbox.exists(GRANTS));
}

#[test]
fn end_of_input_or_ctrl_c_means_no() {
    let sandbox = Sandbox::new();
    for keys in ["\x04", "\x03", "o\x03", "o\x04\x04"] {
        assert!(prompt(&sandbox, &[], "deploy").answer(keys).exits(3).contains("not approved"));
    }
}

#[test]
fn a_raw_terminal_works_too() {
    let sandbox = Sandbox::new();
    for (keys, status) in [("o\r", 0), ("\x03", 3), ("\x04", 3)] {
        Pty::new().raw().start(sandbox.command(&["check", "--prompt", "deploy"])).answer(keys).exits(status);
    }
}

#[test]
fn no_terminal_means_no_whatever_standard_input_says() {
    let sandbox = Sandbox::new();
    finish(&mut sandbox.command(&["check", "--prompt", "deploy"]), b"o\n").exits(3).says("no terminal");
    assert_eq!(sandbox.answer(&["--prompt"], "deploy")["decision"], "deny");
}

#[test]
fn the_json_answer_is_the_persons() {
    let sandbox = Sandbox::new();
    let mut pty = prompt(&sandbox, &["--json"], "deploy");
    let screen = pty.answer("o\n").exits(0);
    assert!(screen.contains(r#""decision":"allow""#) && screen.contains(r#""answer":"once""#), "{screen}");
}

#[test]
fn a_batch_asks_once_for_the_same_command() {
    let sandbox = Sandbox::new();
    sandbox.write("requests", "{\"command\": \"deploy\"}\n".repeat(3));
    let mut pty = Pty::running(sandbox.script("shvet check --batch --prompt --session s1 < ../requests > ../answers"));
    assert_eq!(pty.answer("s\n").exits(0).matches("Allow it?").count(), 1);
    assert_eq!(sandbox.read("answers").matches(r#""decision":"allow""#).count(), 3);
}

#[test]
fn questions_from_commands_run_side_by_side_take_turns() {
    let sandbox = Sandbox::new();
    let script = "shvet run 'touch one' & shvet run 'touch two' & sleep 1; echo both started; wait";
    let mut pty = Pty::running(sandbox.script(script));
    while !(pty.screen.contains("Allow it?") && pty.screen.contains("both started")) {
        assert!(pty.read_more());
    }
    assert_eq!(pty.screen.matches("Allow it?").count(), 1, "{}", pty.screen);
    let one_is_first = pty.screen.contains("touch one");
    pty.answer("o\n").answer("n\n").exits(0);
    assert_eq!((sandbox.exists("project/one"), sandbox.exists("project/two")), (one_is_first, !one_is_first));
}

#[test]
fn the_command_cannot_redraw_the_screen() {
    let sandbox = Sandbox::new();
    let mut pty = prompt(&sandbox, &[], "deploy '\x1b[2K\rls \u{202e}txt.\u{9b}'");
    let screen = pty.answer("n\n").exits(3);
    assert!(screen.contains(r"deploy '\u{1b}[2K\rls \u{202e}txt.\u{9b}'"), "{screen}");
    assert!(!screen.contains("\x1b[2K") && !screen.contains(['\u{202e}', '\u{9b}']), "{screen:?}");
}
