use std::io::Read;
use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::pty::Pty;
use crate::sandbox::{Sandbox, finish};

#[test]
fn an_allowed_command_gets_the_streams_directory_and_status() {
    let sandbox = Sandbox::new();
    let output = finish(&mut sandbox.command(&["run", "--cwd", "src", "--", "cat; echo {a,b}; pwd"]), b"input\n");
    assert_eq!(output.exits(0).stdout, format!("input\na b\n{}\n", sandbox.path("project/src")));
    assert_eq!(output.stderr, "");
    sandbox.shvet(&["run", "--allow", "bash(exit:*)", "--", "exit 42"]).exits(42);
}

#[test]
fn a_command_that_is_not_approved_does_not_run() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["run", "--deny", "bash(touch:*)", "--", "touch marker"]).exits(126).warns("bash(touch:*)");
    sandbox.shvet(&["run", "--", "touch marker"]).exits(126).warns("no terminal");
    Pty::running(sandbox.command(&["run", "--", "touch marker"])).answer("n\n").exits(126);
    assert!(!sandbox.exists("project/marker"));
    Pty::running(sandbox.command(&["run", "--", "touch marker"])).answer("o\n").exits(0);
    assert!(sandbox.exists("project/marker"));
}

#[test]
fn a_command_that_looks_like_an_option_is_not_one_for_bash() {
    Pty::running(Sandbox::new().command(&["run", "--", "--version"])).answer("o\n").exits(127);
}

#[test]
fn signals_reach_the_command_and_come_back() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&["run", "--", "echo; cat"]).spawn().unwrap();
    let _input = child.stdin.take();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));

    // The prompt's own handling of Ctrl-C, and Rust's of a closed pipe, must not be inherited.
    let command = "trap 'exit 7' INT; yes | head -1; echo status ${PIPESTATUS[0]}; while :; do sleep 0.1; done";
    Pty::running(sandbox.command(&["run", "--", command])).answer("o\n").wait_for("status 141").press("\x03").exits(7);
}
