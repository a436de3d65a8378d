//! Policy files: the user's, a project's `.shvet.toml`, and the one that `--policy` names.

pub mod edit;
mod policy;
mod read;

pub use policy::Policy;
pub use read::PROJECT_FILE;

/// A policy that changes nothing, with a comment on each key.
pub const TEMPLATE: &str = include_str!("template.toml");
