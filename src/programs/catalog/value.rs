//! Patterns for the words that an option or operand accepts.

use super::{Role, Rows};

/// The tests that a word must pass. `docs/adding-a-program.md` describes each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub after: Rows,
    pub split: Option<char>,
    pub words: Option<WordList>,
    pub except: WordList,
    /// Whether `words` and `except` match without regard to ASCII case.
    pub any_case: bool,
    /// The [`bit`] of each byte that may occur.
    pub chars: u128,
    /// Names of `values`.
    pub or: Rows,
    pub role: Role,
}

/// Two sorted lists of names.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WordList {
    pub exact: Rows,
    /// Those in which a `*` stands for any text.
    pub patterns: Rows,
    /// The [`bit`] of each one's first byte, which rules out most words at once.
    pub initials: u128,
}

/// A byte in a set of 128 bits, where the last also stands for all that are not ASCII.
pub(crate) fn bit(byte: u8) -> u128 {
    1 << byte.min(127)
}
