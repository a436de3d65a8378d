//! Paths, globs and wildcards as mere text. Every layer above the syntax uses these, and they use none.

pub(crate) mod glob;
pub(crate) mod hashing;
pub(crate) mod path;
pub(crate) mod wildcard;
