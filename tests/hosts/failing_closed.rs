//! Whatever goes wrong, the hook answers, a deny that can be found holds, and all else needs a person.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::thread;

use serde_json::json;

use crate::payloads::SENDERS;
use crate::payloads::Sender::{self, *};
use crate::sandbox::{GRANTS, LOG, PROJECT_POLICY, Sandbox, TRUST, USER_POLICY, finish};

const DENY_PUSH: &str = "deny = ['bash(git push:*)']\n";

fn payload(sandbox: &Sandbox, sender: Sender, command: &str) -> String {
    sender.payload(command, &sandbox.path("project")).to_string()
}

#[test]
fn a_broken_layer_takes_no_other_layers_deny() {
    let layers = [USER_POLICY, PROJECT_POLICY, "work/.shvet.toml", TRUST, GRANTS, "work/app/.claude/settings.json"];
    let [user, project, above, trust, grants, host] = layers.map(|file| file.replace("project/", "work/app/"));
    for good in [&user, &project, &above] {
        for broken in [&user, &project, &above, &trust, &grants, &host].into_iter().filter(|file| *file != good) {
            for make in ["printf 'deny = [' >", r"printf '\377' >", "mkfifo", "mkdir", "ln -s gone"] {
                let sandbox = Sandbox::new();
                sandbox.repository("work/app");
                sandbox.write(good, "deny = ['bash(git push:*)', 'edit(real/**)']");
                sandbox.write("work/app/real/file", "");
                sandbox.write("work/real/file", "");
                sandbox.link("work/app/link", if *good == above { "../real" } else { "real" });
                sandbox.bash(&format!("mkdir -p \"$(dirname ~/{broken})\" && {make} ~/{broken}")).exits(0);
                for command in ["git push", "echo x > link/file"] {
                    let input = Claude.payload(command, &sandbox.path("work/app")).to_string();
                    let reply = sandbox.send(Claude, input.as_bytes(), &[]);
                    assert_eq!(reply.decision, "deny", "{command} by {good} after {make} {broken}: {reply:?}");
                }
            }
        }
    }
}

#[test]
fn a_fault_in_a_file_leaves_its_other_deny_rules_in_force() {
    for text in [
        "deny = ['git status', 7, 'bash(git push:*)']",
        "allow = ['bash(']\nanalysis = 'x'\ndeny = ['bash(git push:*)']",
        "a_typo = true\ndeny = ['bash(git push:*)']",
        "deny = ['bash(git push:*)']\n<<<<<<< HEAD\nlog = true",
        "log = tru\ndeny = ['bash(git push:*)']",
    ] {
        for file in [USER_POLICY, PROJECT_POLICY] {
            let sandbox = Sandbox::new();
            sandbox.write(file, text);
            sandbox.hook(Claude, "git push").is("deny").names("bash(git push:*)");
            sandbox.hook(Claude, "ls").is("ask").names(file);
            sandbox.shvet(&["check", "git push"]).fails(file);
        }
    }
}

#[test]
fn a_hosts_deny_holds_beside_a_broken_policy() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "deny = [");
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Bash(git push:*)"], "allow": ["Bash"]}}"#);
    sandbox.hook(Claude, "git push").is("deny");
    sandbox.hook(Claude, "make").is("ask");
}

#[test]
fn a_deny_holds_when_a_variable_is_missing_or_not_utf8() {
    let (sandbox, odd) = (Sandbox::new(), OsStr::from_bytes(b"/caf\xe9"));
    sandbox.write(USER_POLICY, DENY_PUSH);
    sandbox.write(PROJECT_POLICY, "deny = ['bash(make:*)', 'read(~/notes/**)']");
    for (variable, value, denied) in [
        ("HOME", OsStr::new(""), "make"),
        ("HOME", odd, "make"),
        ("XDG_CONFIG_HOME", odd, "make"),
        ("XDG_DATA_HOME", odd, "git push"),
        ("XDG_STATE_HOME", odd, "git push"),
        ("CLAUDE_PROJECT_DIR", odd, "git push"),
    ] {
        for (command, decision) in [(denied, "deny"), ("echo hello", "ask")] {
            let mut hook = sandbox.command(&["hook", "claude"]);
            let output = finish(hook.env(variable, value), payload(&sandbox, Claude, command).as_bytes());
            assert_eq!(Claude.read(&output.exits(0).stdout).decision, decision, "{command} with {variable}");
        }
    }
}

#[test]
fn a_directory_whose_name_a_host_has_mended_is_not_approved() {
    let sandbox = Sandbox::new();
    sandbox.write("project/caf\u{fffd}/file", "");
    sandbox.hook_with(Claude, "echo hello", json!({"cwd": sandbox.path("project/caf\u{fffd}")})).is("none");
}

#[test]
fn a_bad_character_in_the_payload_does_not_lift_a_deny() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "deny = ['bash(git push:*)', 'bash(echo 😀:*)']");
    let spoil = |valid: &str, bad: &[u8]| valid.split("MARK").map(str::as_bytes).collect::<Vec<_>>().join(bad);
    for bad in [&b"\xff"[..], b"\xed\xa0\x80", br"\ud800", br"\uDFFF", br"\udc00\ud800", br"\ud800\n"] {
        for sender in SENDERS {
            let in_command = payload(&sandbox, sender, "git push # MARK");
            let in_session = payload(&sandbox, sender, "git push").replace(r#""s1""#, r#""MARK""#);
            let beside_a_pair = payload(&sandbox, sender, "echo 😀 MARK").replace('😀', r"\ud83d\ude00");
            for valid in [in_command, in_session, beside_a_pair] {
                sandbox.send(sender, &spoil(&valid, bad), &[]).is("deny").names("deny rule");
            }
        }
    }
    sandbox.hook_with(Copilot, "", json!({"toolArgs": r#"{"command":"git push \ud800"}"#})).is("deny");
}

#[test]
fn input_that_never_ends_is_answered_from_what_has_come() {
    let sandbox = &Sandbox::new();
    sandbox.write(USER_POLICY, "deny = ['bash(make:*)']");
    sandbox.write(PROJECT_POLICY, DENY_PUSH);
    let cases = [
        (Claude, payload(sandbox, Claude, "git -C . push"), "deny", "bash(git push:*)"),
        (CopilotAsClaude, payload(sandbox, CopilotAsClaude, "ls; make"), "deny", "bash(make:*)"),
        (Claude, payload(sandbox, Claude, "rm -rf ~"), "deny", "denied"),
        (Claude, payload(sandbox, Claude, "ls"), "ask", "waiting"),
        (Codex, payload(sandbox, Codex, "ls"), "deny", "waiting"),
        (Cursor, "{".into(), "ask", "waiting"),
    ];
    thread::scope(|scope| {
        for (sender, input, decision, reason) in cases {
            scope.spawn(move || {
                let (reader, mut writer) = io::pipe().unwrap();
                writer.write_all(input.as_bytes()).unwrap();
                let output = finish(sandbox.command(&["hook", sender.hook_name()]).stdin(reader), b"");
                sender.read(&output.exits(0).stdout).is(decision).names(reason);
            });
        }
        let output = finish(sandbox.command(&["hook", "claude"]).stdin(File::open("/dev/zero").unwrap()), b"");
        Claude.read(&output.exits(0).stdout).is("deny").names("limit");
    });
}

/// The warning about the settings blocks on a full standard error, as a read would on a stuck disk.
#[test]
fn a_deny_holds_when_the_work_is_stuck() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, DENY_PUSH);
    sandbox.write(".claude/settings.json", "{");
    let (_reader, mut full) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    while full.write(&[0; 4096]).is_ok() {}
    full.set_nonblocking(false).unwrap();
    for command in ["git push", "make"] {
        let mut hook = sandbox.command(&["hook", "claude", "--deny", "bash(make)"]);
        hook.stderr(std::os::fd::OwnedFd::from(full.try_clone().unwrap()));
        Claude.read(&finish(&mut hook, payload(&sandbox, Claude, command).as_bytes()).exits(0).stdout).is("deny");
    }
}

#[test]
fn a_held_lock_on_the_log_changes_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true");
    sandbox.write(LOG, vec![b'\n'; 4 << 20]);
    let lock = File::create(sandbox.home.join(LOG).with_extension("lock")).unwrap();
    lock.lock().unwrap();
    sandbox.hook(Claude, "ls").is("allow");
}

#[test]
fn a_huge_directory_does_not_push_the_log_out() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true");
    sandbox.hook(Gemini, "echo first");
    for _ in 0..3 {
        sandbox.hook_with(Gemini, "echo later", json!({"tool_input": {"dir_path": "x".repeat(5 << 20)}}));
    }
    let entries = sandbox.shvet(&["log", "--json"]).json_lines();
    assert_eq!(
        (entries.len(), &entries[0]["command"], &entries[3]["truncated"]),
        (4, &json!("echo first"), &json!(true))
    );
    assert!(fs::metadata(sandbox.path(LOG)).unwrap().len() < 64 << 10);
}
