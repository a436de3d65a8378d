//! `hook`, `install` and `replay` through the real binary, each test in a throwaway home with an empty environment.

mod bad_input;
mod claude_rules;
mod codex;
mod doctor;
mod failing_closed;
mod file_tools;
mod hook;
mod install;
mod opened;
mod payloads;
#[expect(dead_code, reason = "shared with the command line's tests, which use the rest")]
#[path = "../cli/pty.rs"]
mod pty;
mod replay;
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod unattended;
