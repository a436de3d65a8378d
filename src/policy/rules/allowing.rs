//! The `bash` allow rules and grants of a gate, indexed by their leading words.

use alloc::{boxed::Box, vec::Vec};

use super::{CommandPattern, MAX_MATCHING_WORK, Pattern, Rule, RuleId};
use crate::analysis::SegmentWords;
use crate::programs::WordKind;
use crate::text::hashing::Map;
use crate::text::wildcard::{WILDCARD, matches_key};

/// Rules that agree on this many words share a bucket.
const INDEXED_WORDS: usize = 6;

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
}

fn matches(pattern: &CommandPattern, segment: &SegmentWords<'_>) -> bool {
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
    // `scripts/*` must not match `scripts/../x`.
    let names_directory = pattern.key.windows(2).any(|pair| pair == [b'/', WILDCARD]);
    let steps_up = |text: &[u8]| text.split(|&byte| byte == b'/' || byte == 0).filter(|name| *name == b"..").count();
    if names_directory && steps_up(text.as_bytes()) > steps_up(&pattern.key) {
        return false;
    }
    // Apart, or `A=* make` would match `A=1 rm make`.
    let (assignments, command) = pattern.split_assignments();
    (assignments.is_empty() || matches_key(assignments, segment.joined(0..program).as_bytes(), &[]))
        && command.map_or(!pattern.is_exact(), |command| matches_key(command, text.as_bytes(), pattern.stops()))
}
