//! The two file formats of git's that the policy reads.

pub(super) mod config;
pub(super) mod index;
