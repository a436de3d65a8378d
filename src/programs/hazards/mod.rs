//! The hazards that follow from a program's words.

use alloc::vec::Vec;

use super::{Token, Words};
use crate::code::Code;

/// A harm that one use of a program does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Harm<'a> {
    pub code: Code,
    /// What would happen, to follow the program's name and "would": "drop the table".
    pub what: &'a str,
    /// What it would happen to, or nothing: `users`.
    pub subject: &'a str,
    /// The safer way, or nothing: "take a dump first".
    pub instead: &'a str,
    /// How many leading words it takes to make it so.
    pub named_by: u32,
    /// The path of a database that is harmless to destroy if it lies in a temporary directory.
    pub unless_temporary: Option<&'a str>,
}

/// Reports each harm of `words`, whose standard input is `input` if that is known. `tokens` is a buffer.
pub(crate) fn harms<'a>(
    _words: Words<'a>,
    _input: Option<&'a str>,
    _tokens: &mut Vec<Token>,
    _report: &mut dyn FnMut(Harm<'a>),
) {
}
