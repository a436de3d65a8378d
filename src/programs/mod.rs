//! A program's words to what they read, write and run. This layer knows nothing of the syntax tree or of rules.

mod facts;
mod words;

pub(crate) use facts::*;
pub(crate) use words::*;
