//! The `bash` deny and ask rules of a gate, indexed by their program and first operand.

use alloc::{boxed::Box, vec::Vec};

use super::allowing;
use super::comparison::{bare_operand, operands};
use super::meaning::{Certainty, Meaning};
use super::{MAX_MATCHING_WORK, Pattern, Rule, RuleId};
use crate::analysis::{SegmentWords, outline::EDGE};
use crate::programs::{Token, bare_name, spell};
use crate::text::hashing::{AnyCaseMap, Map};
use crate::text::wildcard::matches_key;

/// In `tool --a x --b y push`, any of three operands may be the first. Past this many, each rule is tried instead.
const MAX_LEADING_VALUES: usize = 8;

#[derive(Default)]
pub(crate) struct Restricting {
    /// Each rule, which of its patterns this is, and what that means.
    entries: Vec<(RuleId, usize, Meaning)>,
    programs: AnyCaseMap<Program>,
    /// The entries that name no one program, such as `* --prod` or `LD_PRELOAD=*`.
    any_program: Vec<usize>,
    outlines: Vec<RuleId>,
}

/// The entries for one program.
#[derive(Default)]
struct Program {
    all: Vec<usize>,
    /// The same, by their first operand: `git push --force` under `push`, and `rm -rf` under the empty text.
    by_operand: Map<Box<str>, Vec<usize>>,
}

impl Restricting {
    pub fn add(&mut self, id: RuleId, position: usize, pattern: &Pattern) {
        let Pattern::Command(pattern) = pattern else {
            return self.outlines.extend(Some(id).filter(|id| self.outlines.last() != Some(id)));
        };
        let (index, meaning) = (self.entries.len(), Meaning::new(pattern));
        if let Some((name, operand)) = meaning.program_and_operand() {
            let program = self.programs.get_or_default(name);
            program.all.push(index);
            program.by_operand.entry(operand.into()).or_default().push(index);
        } else {
            self.any_program.push(index);
        }
        self.entries.push((id, position, meaning));
    }

    pub fn needs_outline(&self) -> bool {
        !self.outlines.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Reports each rule that matches the segment. `tokens` is a buffer.
    pub fn each_match(
        &self,
        rules: &[Rule],
        segment: &SegmentWords<'_>,
        tokens: &mut Vec<Token>,
        report: &mut dyn FnMut(RuleId, Certainty),
    ) {
        let words = segment.arguments();
        let program = self.programs.get(bare_name(words.text(0)));
        if program.is_none() && self.any_program.is_empty() {
            return;
        }
        tokens.clear();
        spell(words, tokens);
        let mut lists: [&[usize]; MAX_LEADING_VALUES + 2] = Default::default();
        if let Some(program) = program {
            let filed = |operand| program.by_operand.get(operand).map_or(&[][..], Vec::as_slice);
            let first_sure = operands(tokens).position(|(_, maybe_value)| !maybe_value);
            let leading = first_sure.map_or_else(|| operands(tokens).count(), |position| position + 1);
            if segment.literal && leading <= MAX_LEADING_VALUES {
                let keys = operands(tokens).take(leading).map(|(piece, _)| bare_operand(words.piece(piece)));
                for (slot, list) in [""].into_iter().chain(keys).map(filed).enumerate() {
                    lists[slot] = if lists.contains(&list) { &[] } else { list };
                }
            } else {
                lists[0] = &program.all;
            }
        }
        lists[MAX_LEADING_VALUES + 1] = &self.any_program;
        let (mut work, mut reported) = (0, None);
        for (id, position, meaning) in lists.into_iter().flatten().map(|&index| &self.entries[index]) {
            let rule = &rules[*id as usize];
            let Pattern::Command(pattern) = &rule.patterns[*position] else { continue };
            work += (meaning.cost() + rule.exceptions.len()) * segment.all.text.len();
            if work > MAX_MATCHING_WORK {
                return report(*id, Certainty::PastLimit);
            }
            if let Some(certainty) = meaning.matches(pattern, segment, tokens)
                && !is_excepted(rule, segment)
                && reported.replace((id, certainty)) != Some((id, certainty))
            {
                report(*id, certainty);
            }
        }
    }

    /// Reports each rule that matches somewhere in the outline of the command.
    pub fn each_outline_match(&self, rules: &[Rule], outline: &str, report: impl FnMut(RuleId)) {
        let matches = |pattern: &Pattern| matches!(pattern, Pattern::Outline(key) if matches_key(key, outline.as_bytes(), &[0, EDGE as u8]));
        self.outlines.iter().copied().filter(|&id| rules[id as usize].patterns.iter().any(matches)).for_each(report);
    }
}

/// A launcher's own words may follow or replace those that are seen, so what it feeds is never excepted.
fn is_excepted(rule: &Rule, segment: &SegmentWords<'_>) -> bool {
    let mut patterns = rule.exceptions.iter().flat_map(|exception| &exception.patterns);
    !segment.fed && patterns.any(|pattern| matches!(pattern, Pattern::Command(it) if allowing::matches(it, segment)))
}
