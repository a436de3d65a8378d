//! Exit statuses. Only an allow, or a job done, exits 0.

use std::process::ExitCode;

use shvet::Decision;

/// A test failed, or the person said no to a change.
pub const FAILED: u8 = 1;
/// A bad argument, policy file or store.
pub const ERROR: u8 = 2;
/// `run` did not start the command. Shells use this status for "found, but not permitted".
pub const NOT_RUN: u8 = 126;
/// The reader went away. A shell reports a program that SIGPIPE ends in the same way.
pub const CLOSED_PIPE: u8 = 141;

pub fn of(decision: Decision) -> ExitCode {
    ExitCode::from(match decision {
        Decision::Allow => 0,
        Decision::Ask => 1,
        Decision::Deny => 3,
    })
}
