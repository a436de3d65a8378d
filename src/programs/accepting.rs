//! Whether one of the catalog's values accepts a word.

use super::catalog::{Catalog, WordList, bit};
use crate::text::wildcard::matches_starred;

impl Catalog {
    /// Whether a row of `values` accepts a word.
    pub fn accepts(&self, value: u32, word: &str) -> bool {
        let value = &self.values[value as usize];
        let lists =
            |list, part: &str| if value.any_case { self.lists_any_case(list, part) } else { self.lists(list, part) };
        let passes = |part: &str| {
            value.words.is_none_or(|list| lists(list, part))
                && (value.chars == u128::MAX || part.bytes().all(|byte| value.chars & bit(byte) != 0))
                && !lists(value.except, part)
                || self.words(value.or).any(|(_, other)| self.accepts(other, part))
        };
        let rest = if value.after.is_empty() { Some(word) } else { word.strip_prefix(self.text(value.after)) };
        rest.is_some_and(|rest| value.split.map_or_else(|| passes(rest), |mark| rest.split(mark).all(passes)))
    }

    fn lists_any_case(&self, list: WordList, word: &str) -> bool {
        let mut patterns = self.words(list.exact).chain(self.words(list.patterns));
        patterns.any(|(pattern, _)| matches_starred(pattern.as_bytes(), word, u8::eq_ignore_ascii_case))
    }

    fn lists(&self, list: WordList, word: &str) -> bool {
        let (first, has_initial) = (word.bytes().next().unwrap_or(0), |byte| list.initials & bit(byte) != 0);
        let has_pattern = |initial: u8| {
            self.starting_with(list.patterns, &[initial]).any(|(it, _)| matches_starred(it.as_bytes(), word, u8::eq))
        };
        has_initial(first) && (self.find(list.exact, word.as_bytes()).is_some() || has_pattern(first))
            || has_initial(b'*') && has_pattern(b'*')
    }
}
