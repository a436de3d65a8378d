//! The options that only choose where a program works, which an allow rule sees past.

use super::arguments::{Argument, OptionReader};
use super::catalog::Role;
use super::{Catalog, Words};

impl Catalog {
    /// The first word after those that directly follow the program and only name its directory: `push` in `git -C . push`.
    /// `None` if there are none, or nothing follows them.
    pub fn past_place(&self, words: Words) -> Option<usize> {
        let mut reader = OptionReader::new(self, words, Some(self.look_up(words.text(0))?), false);
        let next = loop {
            match reader.next()? {
                Argument::Option(given) if given.known.slot.role == Role::Enter && !given.ambiguous => {}
                Argument::Option(given) => break given.word,
                Argument::Operand(operand) => break operand.word,
                Argument::Unknown { word, .. } | Argument::Count { word, .. } => break word,
                Argument::Subcommand { word, .. } => break word,
                Argument::Dashes => return None,
            }
        };
        (next > 1).then_some(next)
    }
}
