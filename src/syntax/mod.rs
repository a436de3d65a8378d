//! Shell text to a syntax tree. This layer knows nothing of programs, files or rules.

mod node;

pub use node::*;
