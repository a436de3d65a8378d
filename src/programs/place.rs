//! What a rule sees past: options that only choose where a program works, and the aliases of a user's own subcommands.

use alloc::vec::Vec;

use super::arguments::{Argument, GivenOption, OptionReader};
use super::catalog::{Marker, Role};
use super::{Catalog, Words};
use crate::text::path;

/// Whether every program takes the text for the directory that the kernel does. npm trims it, expands `~` and `${NAME}`, and
/// drops `link/..`; to gradle, `@a` is a file of options.
fn is_plain_directory(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '/' | '_');
    text.starts_with(is_plain)
        && text.ends_with(is_plain)
        && text.chars().all(|c| is_plain(c) || matches!(c, '-' | '+' | '@' | ' '))
        && !path::steps_back(text)
}

impl Catalog {
    /// The first word after those that directly follow the program and only name its directory: `push` in `git -C . push`.
    /// `None` if there are none, or nothing follows them.
    pub fn past_place(&self, words: Words) -> Option<usize> {
        // A project's own `./go` need not take the options of the real one.
        let name = words.text(0);
        let entry = self.look_up(name).filter(|entry| !name.contains('/') || entry.has(Marker::InProject))?;
        // To pnpm, `-Cg` is two options. `bun --cwd src test` runs a script named `test`, and not bun's own subcommand.
        let is_plain = |given: &GivenOption| {
            let is_long = words.text(given.word).starts_with("--") || entry.has(Marker::SingleDash);
            !given.ambiguous
                && (given.taken == 0 || !entry.has(Marker::FirstWord))
                && given.value.is_some_and(|value| is_plain_directory(words.piece(value)))
                && (given.taken == 1 || is_long || entry.has(Marker::Gnu) || entry.has(Marker::Getopt))
        };
        let mut reader = OptionReader::new(self, words, Some(entry), false);
        let next = loop {
            match reader.next()? {
                Argument::Option(given) if given.known.slot.role == Role::Enter && is_plain(&given) => {}
                Argument::Option(given) => break given.word,
                Argument::Operand(operand) => break operand.word,
                Argument::Unknown { word, .. } | Argument::Count { word, .. } => break word,
                Argument::Subcommand { word, .. } => break word,
                Argument::Dashes => return None,
            }
        };
        (next > 1).then_some(next)
    }

    /// Each word that names a subcommand which has aliases, with all the names that could stand there.
    pub fn aliases_in(&self, words: Words) -> Vec<(usize, Vec<&str>)> {
        let aliased = OptionReader::new(self, words, self.look_up(words.text(0)), false).filter_map(|argument| {
            let Argument::Subcommand { word, entry, .. } = argument else { return None };
            let names: Vec<_> =
                self.words(entry.aliases).map(|(alias, _)| alias).chain([self.text(entry.name)]).collect();
            (names.len() > 1).then_some((word, names))
        });
        aliased.collect()
    }
}
