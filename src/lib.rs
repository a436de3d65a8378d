//! Reads a shell command that a coding agent wants to run and answers allow, ask or deny.
//!
//! Make a [`Gate`] from [`Settings`] once, keep a [`Scratch`] for each thread, and call [`Gate::check`]. The [`Verdict`]
//! gives the decision, its reasons, what the command reads and writes, and the grants that would allow it.
//!
//! ```
//! use shvet::{Decision, Gate, MemoryFileSystem, Rule, Scratch, Settings};
//!
//! let files = MemoryFileSystem::new();
//! let rules = vec![Rule::new(Decision::Deny, "bash(git push:*)")?];
//! let gate = Gate::new(Settings { workspace: Some("/app".into()), rules, ..Settings::default() }, &files)?;
//! let mut scratch = Scratch::new();
//!
//! let verdict = gate.check("cargo test && git -C . push", "/app", &files, &mut scratch);
//! assert_eq!(verdict.decision(), Decision::Deny);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library is `no_std` with `alloc`, and sees files only through a [`FileSystem`]. The feature `std` adds a view of
//! the real disk, `serde` the JSON answer, `policy-text` the reading of a policy file's text, and the default `cli` the
//! `shvet` command and `Sources`, which makes a gate from the user's policy files.
#![cfg_attr(not(feature = "policy-text"), no_std)]
#![forbid(unsafe_code)]

extern crate alloc;
// The command line names the gate as any other host does.
#[cfg(feature = "cli")]
extern crate self as shvet;
#[cfg(all(feature = "std", not(feature = "policy-text")))]
extern crate std;

mod analysis;
#[cfg(feature = "cli")]
mod cli;
mod code;
pub mod limits;
mod policy;
#[cfg(feature = "policy-text")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "part of it is for the command line"))]
mod policy_text;
mod programs;
pub mod syntax;
mod text;
mod world;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
#[cfg(feature = "cli")]
pub use cli::{Loaded, Sources};
pub use policy::*;
#[cfg(feature = "policy-text")]
pub use policy_text::PolicyError;
pub use programs::{Preset, UnknownPreset};
#[cfg(feature = "std")]
pub use world::fs::OsFileSystem;
pub use world::fs::{Comparison, FileKind, FileSystem, FsError, GitDirs, MemoryFileSystem, NoFileSystem};
