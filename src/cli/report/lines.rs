//! Reasons and lists as lines of bounded length and number.

use std::collections::HashSet;

use shvet::Reason;

use crate::cli::style::{self, DIM, escape};

/// How many reasons, segments, paths or lines of one list are shown.
pub const MAX_LISTED: usize = 12;
/// How many characters of a message or a segment are shown.
const MAX_QUOTED: usize = 400;

/// Each different message once, with its code.
pub fn distinct<'a>(reasons: impl Iterator<Item = Reason<'a>>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    reasons.map(|reason| coded(&reason)).filter(move |line| seen.insert(line.clone()))
}

/// A reason's message and its code.
fn coded(reason: &Reason) -> String {
    format!("{} {DIM}[{}]{DIM:#}", quoted(reason), reason.code().name())
}

/// The text escaped, and cut short if it is very long.
pub fn quoted(text: impl std::fmt::Display) -> String {
    escape(style::shorten(&text.to_string(), MAX_QUOTED))
}

/// The first few items as `show` writes them, then how many more there are.
pub fn capped<T>(mut items: impl Iterator<Item = T>, show: impl FnMut(T) -> String) -> Vec<String> {
    let mut shown: Vec<_> = items.by_ref().take(MAX_LISTED).map(show).collect();
    shown.extend(Some(items.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
    shown
}
