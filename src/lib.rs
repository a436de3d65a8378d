//! Reads a shell command that a coding agent wants to run and answers allow, ask or deny.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

pub mod limits;
mod programs;
pub mod syntax;
