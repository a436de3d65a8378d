//! Lists of words, and the searches in them.

use alloc::borrow::Cow;
use core::ops::Range;

use super::{Catalog, Rows};

/// A word, and the row that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Name {
    pub text: Rows,
    pub target: u32,
}

/// Every [`Name`], by columns: a search then stays in a cache line or two, and like numbers compress better side by
/// side. Lists that are searched are sorted by text.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameTable {
    /// The [`head`] of each text, so that a search seldom needs the text itself.
    pub heads: Cow<'static, [u16]>,
    pub texts: Cow<'static, [Rows]>,
    pub targets: Cow<'static, [u32]>,
}

/// A word's first two bytes, as a number that sorts as they do.
pub(crate) fn head(word: &[u8]) -> u16 {
    match *word {
        [] => 0,
        [first] => u16::from_be_bytes([first, 0]),
        [first, second, ..] => u16::from_be_bytes([first, second]),
    }
}

impl Catalog {
    /// The words of a list, each with the row that it names.
    pub fn words(&self, list: Rows) -> impl Iterator<Item = (&str, u32)> {
        self.words_in(list.range())
    }

    fn words_in(&self, rows: Range<usize>) -> impl Iterator<Item = (&str, u32)> {
        rows.map(|row| (self.text(self.names.texts[row]), self.names.targets[row]))
    }

    /// The rows of a sorted list, from the first with this head or a later one.
    fn seek(&self, list: Rows, head: u16) -> Range<usize> {
        let rows = list.range();
        rows.start + self.names.heads[list.range()].partition_point(|&other| other < head)..rows.end
    }

    pub fn find(&self, list: Rows, word: &[u8]) -> Option<Name> {
        let (NameTable { heads, texts, targets }, head) = (&self.names, head(word));
        let has_same_tail = |text: Rows| word.len() <= 2 || self.text.as_bytes()[text.range()] == *word;
        let mut candidates = self.seek(list, head).take_while(|&row| heads[row] == head);
        let row = candidates.find(|&row| texts[row].1 as usize == word.len() && has_same_tail(texts[row]))?;
        Some(Name { text: texts[row], target: targets[row] })
    }

    /// The [`words`](Self::words) of a sorted list that have this start.
    pub fn starting_with(&self, list: Rows, start: &[u8]) -> impl Iterator<Item = (&str, u32)> {
        let words = self.words_in(self.seek(list, head(start)));
        let words = words.skip_while(move |(word, _)| start.len() > 2 && word.as_bytes() < start);
        words.take_while(move |(word, _)| word.as_bytes().starts_with(start))
    }
}
