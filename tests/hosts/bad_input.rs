//! Input that no host should send, and files that are not what they should be.

use serde_json::json;

use crate::install::FILES;
use crate::payloads::Sender::{self, *};
use crate::sandbox::{Sandbox, USER_POLICY, finish};

const USUAL: [Sender; 6] = [Claude, Codex, Gemini, Cursor, Copilot, Opencode];

#[test]
fn a_payload_that_cannot_be_read_stops_the_command() {
    let sandbox = Sandbox::new();
    for sender in USUAL {
        let valid = sender.payload("ls MARK", &sandbox.path("project")).to_string();
        let (head, tail) = valid.split_once("MARK").unwrap();
        let with = |bytes: &[u8]| [head.as_bytes(), bytes, tail.as_bytes()].concat();
        for input in [
            b"".to_vec(),
            b"not json".into(),
            b"null".into(),
            b"[]".into(),
            b"{}".into(),
            b"[".repeat(100_000),
            head.into(),
            valid.repeat(2).into(),
            valid.replace(r#""ls MARK""#, r#"["ls"]"#).into(),
            valid.replace(r#""ls MARK""#, r#""ls","command":"ls""#).into(),
            with(b"\xff"),
            with(b"\0"),
            with(br"\ud800"),
        ] {
            sandbox.send(sender, &input, &[]).is(sender.forced());
        }
        assert_ne!(sandbox.send(sender, &with(br"\u0000"), &[]).decision, "allow");
        for mebibytes in [2, 9] {
            sandbox.send(sender, &with(&vec![b'a'; mebibytes << 20]), &[]).is("deny");
        }
        sandbox.send(sender, format!("\u{feff}{head}src{tail}\r\n").as_bytes(), &[]).is(sender.allow());
    }
}

#[test]
fn without_a_home_nothing_is_approved() {
    let sandbox = Sandbox::new();
    for sender in USUAL {
        let payload = sender.payload("ls", &sandbox.path("project")).to_string();
        let output = finish(sandbox.command(&["hook", sender.hook_name()]).env_remove("HOME"), payload.as_bytes());
        sender.read(&output.exits(0).stdout).is(sender.forced()).names("HOME");
    }
    for args in [&["install", "claude"][..], &["uninstall"], &["doctor"], &["replay"]] {
        finish(sandbox.command(args).env_remove("HOME"), b"").fails("HOME");
    }
}

#[test]
fn an_unknown_host_is_named_and_approves_nothing() {
    let sandbox = Sandbox::new();
    let payload = Claude.payload("ls", &sandbox.path("project")).to_string();
    let output = finish(&mut sandbox.command(&["hook", "clod"]), payload.as_bytes());
    Claude.read(&output.exits(0).warns("`clod` is not a host").stdout).is("none");
}

#[test]
fn a_directory_that_cannot_be_entered_is_not_approved() {
    let sandbox = Sandbox::new();
    sandbox.link("project/loop", "loop");
    for cwd in ["project/loop", "project/missing", "project/README.md", "project/a\0b"] {
        sandbox.hook_with(Claude, "ls", json!({"cwd": sandbox.path(cwd)})).is("none");
    }
}

#[test]
fn a_fifo_a_loop_or_a_directory_in_place_of_a_file_is_an_error() {
    for make in ["mkfifo \"$FILE\"", "ln -s \"$FILE\" \"$FILE\"", "mkdir \"$FILE\""] {
        let with_odd = |file: &str| {
            let sandbox = Sandbox::new();
            let mut script = sandbox.script(&format!("mkdir -p \"$(dirname \"$FILE\")\" && {make}"));
            finish(script.env("FILE", sandbox.path(file)), b"").exits(0);
            sandbox
        };
        with_odd(USER_POLICY).hook(Claude, "ls").is("ask").names("policy.toml");
        let sandbox = with_odd("rollout.jsonl");
        sandbox.hook_with(Codex, "ls", json!({"transcript_path": sandbox.path("rollout.jsonl")})).is("none");
        sandbox.shvet(&["replay", "../rollout.jsonl"]).fails("rollout.jsonl");

        let sandbox = with_odd(FILES[0].1);
        sandbox.hook(Claude, "ls").is("none");
        sandbox.shvet(&["install", "claude"]).fails("settings.json");
        sandbox.shvet(&["uninstall", "claude"]).fails("settings.json");
        sandbox.shvet(&["doctor", "claude"]).exits(1).says("settings.json");

        let sandbox = with_odd(".claude/projects/app/odd.jsonl");
        sandbox.write(".claude/projects/app/good.jsonl", r#"{"command":"ls"}"#);
        assert_eq!(sandbox.shvet(&["replay", "--json"]).exits(0).json()["allowed"], 1);
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_the_work_is_done() {
    let sandbox = Sandbox::new();
    let payload = Claude.payload("rm -rf ~", &sandbox.path("project")).to_string();
    for (args, input, status) in [
        (&["hook", "claude"][..], payload.as_str(), 0),
        (&["install", "claude"], "", 141),
        (&["doctor", "claude"], "", 141),
        (&["replay", "-"], r#"{"command":"ls"}"#, 141),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = finish(sandbox.command(args).stdout(writer), input.as_bytes());
        // A test that forks at this moment holds the pipe open a little longer.
        assert!(
            output.stderr.is_empty() && matches!(output.status.code(), Some(code) if code == status || code == 0),
            "{output:?}"
        );
    }
    assert!(sandbox.exists(FILES[0].1));
}
