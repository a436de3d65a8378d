//! Policy files: the machine's, the user's, a project's `.shvet.toml`, those that `--policy` names, and what they include.

mod difference;
pub mod edit;
mod entries;
mod include;
mod names;
mod policy;
mod programs;
mod read;
pub mod template;

pub use difference::Difference;
pub use entries::Entry;
pub use include::Document;
pub use names::{PresetName, code_named, hazard_named};
pub use policy::{Policy, Test};
pub use read::PROJECT_FILE;
