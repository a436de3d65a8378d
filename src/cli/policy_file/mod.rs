//! Policy files: the machine's, the user's, a project's `.shvet.toml`, those that `--policy` names, and what they include.

mod difference;
pub mod edit;
mod entries;
mod include;
mod layering;
pub mod template;

pub use difference::Difference;
pub use entries::Entry;
pub use include::{Document, PROJECT_FILE};

pub use crate::policy_text::{Policy, PresetName, Test, code_named, hazard_named};
