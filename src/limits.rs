//! Every cap against hostile input.

/// The longest command, in bytes. A longer one is denied, so that size cannot carry it past deny rules.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;

/// The deepest nesting of compound commands, substitutions, inner scripts and wrappers. It bounds the stack.
pub const MAX_DEPTH: u32 = 64;
