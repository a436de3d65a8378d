//! Effects, rules, grants and a view of the file system to a verdict. This layer knows nothing of settings files or hosts.

mod gate;
mod guards;
mod judge;
mod own_programs;
mod report;
mod rules;
mod settings;

pub use gate::{FileUse, Gate, Scratch, default_workspace, linked_worktrees};
#[cfg(feature = "cli")]
pub(crate) use guards::own_files_in;
pub use own_programs::Programs;
#[cfg(feature = "serde")]
pub use own_programs::{ProgramFault, ProgramTables};
pub use report::{Code, Offer, Reason, Segment, Verdict, quote};
pub use rules::{Grant, Rule, RuleError};
pub use settings::{Analysis, Decision, Settings, SettingsError, UnknownName, Writes};
