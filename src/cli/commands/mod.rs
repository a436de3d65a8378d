//! One module for each subcommand: its options, and what it does.

pub mod check;
pub mod explain;
pub mod grant;
pub mod init;
pub mod log;
pub mod manual;
pub mod parse;
pub mod policy;
pub mod run;
pub mod setup;
pub mod trust;
