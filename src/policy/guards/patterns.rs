//! Lists of guarded names, each with an index that is derived from it when the crate is compiled.

use crate::text::path;
use crate::text::wildcard::{Matching, matches_name};

/// How many bytes of a name's start or end the index goes by.
const KEY_BYTES: usize = 3;

/// Patterns for a name, or for a path from some name on.
pub(super) struct Patterns {
    list: &'static [&'static str],
    /// A bit for each pattern, filed by its first bytes or, if it starts with a star, by its last.
    index: [u128; 256],
}

/// The row of the index for some bytes, whatever their case.
const fn row(key: &[u8; KEY_BYTES]) -> usize {
    ((u32::from_le_bytes([key[0], key[1], key[2], 0]) | 0x0020_2020).wrapping_mul(0x9e37_79b1) >> 24) as usize
}

impl Patterns {
    pub const fn new(list: &'static [&'static str]) -> Self {
        const fn is_key(key: &[u8; KEY_BYTES]) -> bool {
            !matches!(key, [b'*' | b'/', _, _] | [_, b'*' | b'/', _] | [_, _, b'*' | b'/'])
        }
        assert!(list.len() <= u128::BITS as usize, "a list of guarded names has room for 128; start another");
        let (mut index, mut at) = ([0; 256], 0);
        while at < list.len() {
            match (list[at].as_bytes().first_chunk::<KEY_BYTES>(), list[at].as_bytes().last_chunk()) {
                (Some(start), _) if is_key(start) => index[row(start)] |= 1 << at,
                (Some([b'*', ..]), Some(end)) if is_key(end) => index[row(end)] |= 1 << at,
                _ => panic!("a guarded name needs three plain bytes at its start, or a star and three at its end"),
            }
            at += 1;
        }
        Self { list, index }
    }

    /// Whether `test` holds for one of the few patterns that start or end as `name` does.
    fn any_like(&self, name: &str, test: impl Fn(&str) -> bool) -> bool {
        let Some((start, end)) = name.as_bytes().first_chunk().zip(name.as_bytes().last_chunk()) else { return false };
        let mut candidates = self.index[row(start)] | self.index[row(end)];
        while candidates != 0 && !test(self.list[candidates.trailing_zeros() as usize]) {
            candidates &= candidates - 1;
        }
        candidates != 0
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.any_like(name, |pattern| matches(pattern, name))
    }

    /// Whether a pattern matches `name` and as many of the names after it as it has parts.
    pub fn has_path(&self, name: &str, later: &path::Components<'_>) -> bool {
        self.any_like(name, |pattern| starts_path(pattern, [name].into_iter().chain(later.clone())))
    }

    /// Whether a pattern matches `name` and all the names after it, and has parts left.
    pub fn goes_on_from(&self, name: &str, later: &path::Components<'_>) -> bool {
        self.any_like(name, |pattern| {
            let (mut parts, mut names) = (path::components(pattern), [name].into_iter().chain(later.clone()));
            names.all(|name| parts.next().is_some_and(|part| matches(part, name))) && parts.next().is_some()
        })
    }

    /// Whether the first part of a pattern matches `name`.
    pub fn has_start(&self, name: &str) -> bool {
        self.any_like(name, |pattern| path::components(pattern).next().is_some_and(|first| matches(first, name)))
    }
}

/// Whether each part of a pattern matches the next of `names`.
fn starts_path<'a>(pattern: &str, mut names: impl Iterator<Item = &'a str>) -> bool {
    path::components(pattern).all(|part| names.next().is_some_and(|name| matches(part, name)))
}

/// Whether the two are the same, in any case, up to the pattern's first star.
pub(super) fn agree(pattern: impl Iterator<Item = u8>, text: impl Iterator<Item = u8>) -> bool {
    pattern.take_while(|&byte| byte != b'*').zip(text).all(|(wanted, given)| wanted.eq_ignore_ascii_case(&given))
}

pub(super) fn matches(pattern: &str, name: &str) -> bool {
    // Nearly every pair differs within a few bytes of one end.
    agree(pattern.bytes().rev(), name.bytes().rev())
        && agree(pattern.bytes(), name.bytes())
        && if pattern.contains('*') {
            matches_name(pattern, name, Matching::AnyCase)
        } else {
            pattern.len() == name.len()
        }
}
