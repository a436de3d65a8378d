//! Bad input gets a clear answer or error: never a panic, a hang or an allow.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::sandbox::{GRANTS, LOG, PROJECT_POLICY, Sandbox, TRUST, USER_POLICY, finish};

const JUDGING: [&str; 3] = ["check", "explain", "run"];

#[test]
fn invalid_utf8_is_refused_wherever_it_comes() {
    let (sandbox, bad) = (Sandbox::new(), OsStr::from_bytes(b"ls \xff"));
    for subcommand in JUDGING.into_iter().chain(["parse"]) {
        finish(sandbox.command(&[subcommand, "--"]).arg(bad), b"").fails("UTF-8");
        finish(&mut sandbox.command(&[subcommand, "--", "-"]), bad.as_bytes()).fails("UTF-8");
    }
    finish(sandbox.command(&["grant", "add"]).arg(bad), b"").fails("UTF-8");
    for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
        finish(sandbox.command(&["check", "ls"]).env(variable, OsStr::from_bytes(b"/\xff")), b"").fails(variable);
    }
    // Some file systems refuse such a name themselves.
    if fs::create_dir(sandbox.home.join(bad)).is_ok() {
        finish(sandbox.command(&["check", "ls"]).current_dir(sandbox.home.join(bad)), b"").fails("UTF-8");
    }
}

#[test]
fn nul_and_empty_commands_are_not_allowed() {
    let sandbox = Sandbox::new();
    for subcommand in JUDGING {
        for command in ["", " \n", "ls\0; deploy", "echo 'a\0b'", "\0"] {
            let output = finish(&mut sandbox.command(&[subcommand, "--", "-"]), command.as_bytes());
            assert!(
                !output.status.success() && output.stdout.len() + output.stderr.len() > 0,
                "{command:?}: {output:?}"
            );
            output.omits("\0");
        }
    }
    finish(&mut sandbox.command(&["check", "--batch"]), br#"{"command": "ls", "cwd": "src\u0000"}"#).says("error");
    sandbox.shvet(&["check", "--cwd", "", "ls"]).exits(2);
    sandbox.shvet(&["grant", "add", ""]).exits(2);
    sandbox.shvet(&[]).fails("Usage");
}

#[test]
fn a_closed_pipe_is_quiet_and_is_no_allow() {
    let sandbox = Sandbox::new();
    let commands =
        ["check ls", "check --json ls", "check --batch", "parse ls", "parse --batch", "explain -- ls", "explain"];
    for args in
        commands.into_iter().chain(["policy show", "policy test", "grant list", "log", "completions zsh", "man"])
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        // Until it execs, a child of another test holds the reading end too.
        while std::io::Write::write_all(&mut &writer, b"x").is_ok() {}
        let mut command = sandbox.command(&args.split(' ').collect::<Vec<_>>());
        assert_eq!(finish(command.stdout(writer), b"{\"command\": \"ls\"}\n").exits(141).stderr, "", "{args}");
    }
}

#[test]
fn closed_standard_streams_change_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.bash("shvet check deploy <&- >&- 2>&-").exits(1);
    sandbox.bash("shvet check --batch <&- >&-").exits(0);
    sandbox.bash("shvet grant add 'bash(deploy)' <&- >&- 2>&- && shvet check deploy").exits(0);
}

#[test]
fn a_missing_or_looping_directory_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.link("project/loop", "loop");
    for dir in ["missing", "loop", "README.md"] {
        for subcommand in JUDGING {
            sandbox.shvet(&[subcommand, "--cwd", dir, "--", "ls"]).fails(dir);
            sandbox.shvet(&[subcommand, "--workspace", dir, "--", "ls"]).fails(dir);
        }
        // A grant is on offer for a directory that is not there yet, so that is only a warning.
        sandbox
            .shvet(&["grant", "add", "bash(ls)", "--dir", dir])
            .exits(if dir == "missing" { 0 } else { 2 })
            .warns(dir);
        sandbox.shvet(&["trust", dir]).fails(dir);
    }
    sandbox.bash("mkdir gone && cd gone && rmdir ../gone && shvet check ls").fails("directory");
    sandbox.expect(&[], "cat loop", "ask");
}

#[test]
fn a_fifo_loop_device_or_directory_in_place_of_a_file_is_an_error() {
    let readers: [(&str, &[&str]); 6] = [
        (USER_POLICY, &["check ls", "policy show", "policy test", "policy add --preset dev"]),
        (PROJECT_POLICY, &["check ls", "check --batch", "trust"]),
        ("team.toml", &["check --policy ../team.toml ls"]),
        (GRANTS, &["check ls", "grant list", "grant add bash(a)"]),
        (TRUST, &["trust --revoke"]),
        (LOG, &["log"]),
    ];
    for (file, commands) in readers {
        for make in ["mkfifo $f", "ln -s $f $f", "ln -s /dev/zero $f", "mkdir $f"] {
            let sandbox = Sandbox::new();
            sandbox.bash(&format!("f=~/{file}; mkdir -p $(dirname $f) && {make}")).exits(0);
            for args in commands {
                sandbox.shvet(&args.split(' ').collect::<Vec<_>>()).fails(file.rsplit('/').next().unwrap());
            }
        }
    }
}

#[test]
fn a_fifo_as_the_log_or_the_lock_does_not_hang() {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true");
    sandbox
        .bash("cd ~; mkdir -p .local/{state,share}/shvet; mkfifo .local/{state/shvet/log.jsonl,share/shvet/store.lock}")
        .exits(0);
    sandbox.shvet(&["check", "deploy"]).exits(1).warns("log.jsonl");
    sandbox.shvet(&["grant", "add", "bash(a)"]).fails("store.lock");
}

#[test]
fn an_enormous_policy_file_is_refused_at_once() {
    let sandbox = Sandbox::new();
    fs::File::create(sandbox.path(PROJECT_POLICY)).unwrap().set_len(1 << 30).unwrap();
    sandbox.shvet(&["check", "ls"]).fails("larger than");
    sandbox.write(PROJECT_POLICY, format!("deny = [{}]", "'bash(*a*b)',".repeat(100_000)));
    sandbox.shvet(&["check", "ls"]).fails("larger than 256 KiB");
}

#[test]
fn what_cannot_be_read_is_an_error() {
    for (hidden, args) in [(USER_POLICY, "ls"), (".config", "ls"), ("notes", "--cwd ../notes ls")] {
        let sandbox = Sandbox::new();
        sandbox.write(USER_POLICY, "");
        // Permissions do not bind root, unless it gives that power up.
        let is_root = rustix::process::geteuid().is_root();
        let as_user = if is_root { "setpriv --bounding-set=-dac_override,-dac_read_search" } else { "" };
        let script =
            format!("chmod 0 ~/{hidden}; {as_user} shvet check {args}; status=$?; chmod 700 ~/{hidden}; exit $status");
        sandbox.bash(&script).fails("Permission denied");
    }
}

#[test]
fn without_home_the_users_rules_are_not_silently_dropped() {
    let sandbox = Sandbox::new();
    for args in
        ["check ls", "check --batch", "run ls", "explain -- ls", "grant add bash(a)", "grant list", "init", "log"]
    {
        let args: Vec<_> = args.split(' ').collect();
        finish(sandbox.command(&args).env_remove("HOME"), b"").fails("HOME");
        finish(sandbox.command(&args).env("HOME", ""), b"").fails("HOME");
    }
    finish(sandbox.command(&["parse", "ls"]).env_remove("HOME"), b"").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_directory_that_is_not_utf8_is_refused_behind_a_link_too() {
    let sandbox = Sandbox::new();
    let odd = sandbox.home.join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&odd).unwrap();
    std::os::unix::fs::symlink(&odd, sandbox.path("project/link")).unwrap();
    for flag in ["--cwd", "--workspace"] {
        finish(sandbox.command(&["check", "ls", flag]).arg(&odd), b"").fails("UTF-8");
        sandbox.shvet(&["check", "ls", flag, &sandbox.path("project/link")]).fails("UTF-8");
    }
    let mut check = sandbox.command(&["check", "ls"]);
    check.env("HOME", &odd).env("XDG_CONFIG_HOME", &sandbox.home).env("XDG_DATA_HOME", &sandbox.home);
    finish(&mut check, b"").fails("HOME is not UTF-8");
}
