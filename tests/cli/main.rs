//! The command line, tested through the real binary.
#![cfg(feature = "cli")]

mod bad_input;
mod batch;
mod check;
mod claude;
mod docs;
mod explain;
mod formats;
mod grants;
mod log;
#[cfg(target_os = "linux")]
mod machine_policy;
mod own_settings;
mod policy_commands;
mod policy_files;
mod prompt;
mod pty;
mod run;
mod sandbox;
mod setup;
mod teams;
mod trust;
