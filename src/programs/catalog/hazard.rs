//! The records of `hazards/*.toml`. `docs/adding-a-hazard.md` describes each field.

use super::{Language, Rows, Subject};
use crate::code::Code;

/// How many terms of one pattern may stand for operands.
pub(crate) const MOST_STEPS: usize = 8;

/// A program with some use that cannot be undone. Lists of patterns are text, with one pattern on each line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hazardous {
    /// The row of `entries` that says how its options are read.
    pub syntax: Option<u32>,
    /// A use can only match if the [`signature`] of one of its words is among these bits.
    pub signatures: u64,
    pub harmless: Rows,
    /// Patterns whose last operand is another program.
    pub runs: Rows,
    /// Rows of `harms`.
    pub harms: Rows,
}

/// One harm, and the uses that do it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownHarm {
    pub code: Code,
    /// As for the program, but of this harm alone.
    pub signatures: u64,
    pub when: Rows,
    pub unless: Rows,
    pub reads: Option<Language>,
    pub subject: Option<Subject>,
    pub what: Rows,
    /// What to say in its place where no operand is the subject, if that differs.
    pub otherwise: Rows,
    pub instead: Rows,
}

/// One of 64 bits for a word, whatever the case of its letters.
pub(crate) fn signature(word: &str) -> u64 {
    let first = word.bytes().next().unwrap_or(0).to_ascii_lowercase();
    1 << ((usize::from(first) * 5 + word.len()) % 64)
}

/// One word of a pattern. Each text holds alternatives with `|` between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Term<'a> {
    /// `delete|rm`: the next operand.
    Operand(&'a str),
    /// `pod/*...`: any number of operands.
    Operands(&'a str),
    /// `$`: no operand is left.
    End,
    /// `-f|--force`, or `-X=DELETE`.
    Option(&'a str),
    /// `!--all`.
    NoOption(&'a str),
    /// `!local`.
    NoOperand(&'a str),
    /// `<`: text is piped in.
    Input,
}

/// The terms of a pattern. Unless the program `has_options`, a word with a dash is an operand like any other.
pub(crate) fn terms(pattern: &str, has_options: bool) -> impl Iterator<Item = Term<'_>> {
    let is_option = move |word: &str| has_options && word.starts_with('-');
    pattern.split_ascii_whitespace().map(move |word| match (word, word.strip_prefix('!')) {
        ("$", _) => Term::End,
        ("<", _) => Term::Input,
        ("...", _) => Term::Operands("*"),
        (_, Some(word)) if is_option(word) => Term::NoOption(word),
        (_, Some(word)) => Term::NoOperand(word),
        _ if is_option(word) => Term::Option(word),
        _ => word.strip_suffix("...").map_or(Term::Operand(word), Term::Operands),
    })
}

/// How an option is filed: `-n` as it is, and `--number` or `-number` as `number`.
pub(crate) fn option_key(spelling: &str) -> &str {
    if spelling.len() == 2 { spelling } else { spelling.trim_start_matches('-') }
}
