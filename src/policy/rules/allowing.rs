//! The `bash` allow rules and grants of a gate, indexed by their leading words.

use alloc::{boxed::Box, vec::Vec};

use smallvec::SmallVec;

use super::{CommandPattern, MAX_MATCHING_WORK, Pattern, Rule, RuleId};
use crate::analysis::SegmentWords;
use crate::programs::{BUILT_IN, WordKind};
use crate::text::hashing::Map;
use crate::text::wildcard::{WILDCARD, matches_key};

/// Rules that agree on this many words share a bucket.
const INDEXED_WORDS: usize = 6;
/// A rule whose leading words are longer does not see past a place, which spares an allocation.
const MAX_KEY_BYTES: usize = 256;

#[derive(Default)]
pub(crate) struct Allowing {
    /// Each rule, under its leading literal words.
    table: Map<Box<[u8]>, Vec<RuleId>>,
    /// A bit for each length of key in `table`, in words, so that no other is looked up.
    lengths: u8,
}

impl Allowing {
    pub fn add(&mut self, id: RuleId, pattern: &CommandPattern) {
        let (prefix, words) = pattern.literal_prefix();
        let end = memchr::memchr_iter(0, prefix).nth(INDEXED_WORDS - 1).unwrap_or(prefix.len());
        self.table.entry(prefix[..end].into()).or_default().push(id);
        self.lengths |= 1 << words.min(INDEXED_WORDS);
    }

    /// A rule that matches the segment and that `accept` agrees to; the longest is tried first.
    pub fn find(
        &self,
        rules: &[Rule],
        segment: &SegmentWords<'_>,
        accept: &dyn Fn(RuleId, &CommandPattern) -> bool,
    ) -> Option<RuleId> {
        let lengths = (0..=segment.all.len().min(INDEXED_WORDS)).rev().filter(|words| self.lengths & 1 << words != 0);
        let filed = lengths.filter_map(|words| self.table.get(segment.joined(0..words).as_bytes())).flatten();
        filed.copied().take(MAX_MATCHING_WORK / segment.all.text.len().max(1)).find(|&id| {
            matches!(&*rules[id as usize].patterns, [Pattern::Command(pattern)] if accept(id, pattern) && matches(pattern, segment))
        })
    }

    /// As [`find`](Self::find), leaving out the options after the program that only choose where it works: `git push:*`
    /// for `git -C . push`. The caller judges that place.
    pub fn find_past_place(
        &self,
        rules: &[Rule],
        segment: &SegmentWords<'_>,
        accept: &dyn Fn(RuleId, &CommandPattern) -> bool,
    ) -> Option<RuleId> {
        if self.table.is_empty() || !segment.literal || segment.fed || segment.assignments > 0 {
            return None;
        }
        let start = BUILT_IN.past_place(segment.all)?;
        let (program, rest) = (segment.joined(0..1).as_bytes(), segment.joined(start..segment.all.len()).as_bytes());
        let fits = |&id: &RuleId| {
            let [Pattern::Command(pattern)] = &*rules[id as usize].patterns else { return false };
            let key = pattern.key.strip_prefix(program).and_then(|key| key.strip_prefix(b"\0"));
            accept(id, pattern)
                && !steps_out(pattern, rest)
                && key.is_some_and(|key| matches_key(key, rest, pattern.stops()))
        };
        let mut key = SmallVec::<[u8; MAX_KEY_BYTES]>::new();
        let mut tries = MAX_MATCHING_WORK / segment.all.text.len().max(1);
        for word in [program].into_iter().chain(rest.split(|&byte| byte == 0)).take(INDEXED_WORDS) {
            if key.len() + word.len() >= MAX_KEY_BYTES {
                break;
            }
            key.extend_from_slice(word);
            let filed = self.table.get(&key[..]).map_or(&[][..], |filed| &filed[..filed.len().min(tries)]);
            if let Some(id) = filed.iter().copied().find(fits) {
                return Some(id);
            }
            tries -= filed.len();
            key.push(0);
        }
        None
    }
}

/// `scripts/t*` must not match `scripts/tests/../../x`.
fn steps_out(pattern: &CommandPattern, text: &[u8]) -> bool {
    let names_directory =
        pattern.key.split(|&byte| byte == 0).any(|word| word.contains(&b'/') && word.contains(&WILDCARD));
    let steps_up = |text: &[u8]| text.split(|&byte| byte == b'/' || byte == 0).filter(|name| *name == b"..").count();
    names_directory && steps_up(text) > steps_up(&pattern.key)
}

pub(super) fn matches(pattern: &CommandPattern, segment: &SegmentWords<'_>) -> bool {
    if pattern.key == [WILDCARD] {
        return true;
    }
    if pattern.assignments as usize != segment.assignments {
        return false;
    }
    let mut end = segment.all.len();
    if !segment.literal {
        for index in 0..segment.all.len() {
            match segment.all.kind(index) {
                WordKind::Literal => {}
                WordKind::Glob if pattern.quoted_globs & 1 << index.min(63) == 0 => {}
                WordKind::Glob => return false,
                // The text `$x` is not the word's value, so the rule must match what stands before it.
                _ if index > 0 && (pattern.open || pattern.key.last() == Some(&WILDCARD)) => {
                    end = index;
                    break;
                }
                _ => return false,
            }
        }
    }
    let program = segment.assignments;
    if end <= program {
        return false;
    }
    let text = segment.joined(program..end);
    if steps_out(pattern, text.as_bytes()) {
        return false;
    }
    // Apart, or `A=* make` would match `A=1 rm make`.
    let (assignments, command) = pattern.split_assignments();
    (assignments.is_empty() || matches_key(assignments, segment.joined(0..program).as_bytes(), &[]))
        && command.map_or(!pattern.is_exact(), |command| matches_key(command, text.as_bytes(), pattern.stops()))
}
