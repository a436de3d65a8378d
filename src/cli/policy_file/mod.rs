//! Policy files: the user's, a project's `.shvet.toml`, and the one that `--policy` names.

pub mod edit;
mod names;
mod policy;
mod programs;
mod read;

pub use names::{PresetName, code_named, hazard_named};
pub use policy::Policy;
pub use read::PROJECT_FILE;

/// A policy that changes nothing, with a comment on each key.
pub const TEMPLATE: &str = include_str!("template.toml");
