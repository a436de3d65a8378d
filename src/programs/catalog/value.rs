//! Patterns for the words that an option or operand accepts.

use super::{Catalog, Role, Rows};

/// The tests that a word must pass. `docs/adding-a-program.md` describes each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub after: Rows,
    pub split: Option<char>,
    pub words: Option<WordList>,
    pub except: WordList,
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

impl Catalog {
    /// Whether a row of `values` accepts a word.
    pub fn accepts(&self, value: u32, word: &str) -> bool {
        let value = &self.values[value as usize];
        let passes = |part: &str| {
            value.words.is_none_or(|list| self.lists(list, part))
                && (value.chars == u128::MAX || part.bytes().all(|byte| value.chars & bit(byte) != 0))
                && !self.lists(value.except, part)
                && !self.mentions_in_any_case(value.except, part)
                || self.words(value.or).any(|(_, other)| self.accepts(other, part))
        };
        let rest = if value.after.is_empty() { Some(word) } else { word.strip_prefix(self.text(value.after)) };
        rest.is_some_and(|rest| value.split.map_or_else(|| passes(rest), |mark| rest.split(mark).all(passes)))
    }

    /// Whether a word holds the text of some `*text*` in the list.
    fn mentions_in_any_case(&self, list: WordList, word: &str) -> bool {
        let holds = |text: &str| word.as_bytes().windows(text.len()).any(|it| it.eq_ignore_ascii_case(text.as_bytes()));
        let patterns = self.starting_with(list.patterns, b"*");
        patterns.filter_map(|(it, _)| it[1..].strip_suffix('*')).any(|text| !text.is_empty() && holds(text))
    }

    fn lists(&self, list: WordList, word: &str) -> bool {
        let (first, has_initial) = (word.bytes().next().unwrap_or(0), |byte| list.initials & bit(byte) != 0);
        let has_pattern = |initial: u8| self.starting_with(list.patterns, &[initial]).any(|(it, _)| matches(it, word));
        has_initial(first) && (self.find(list.exact, word.as_bytes()).is_some() || has_pattern(first))
            || has_initial(b'*') && has_pattern(b'*')
    }
}

/// Whether a word matches a pattern that holds a `*`.
fn matches(pattern: &str, word: &str) -> bool {
    let start = pattern.bytes().zip(word.bytes()).take_while(|&(one, other)| one == other && one != b'*').count();
    if pattern.as_bytes()[start] != b'*' {
        return false;
    }
    let mut parts = pattern[start + 1..].split('*');
    let rest = parts.next_back().and_then(|end| word[start..].strip_suffix(end));
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
