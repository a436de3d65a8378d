//! The `bash` deny and ask rules of a gate, indexed by their program and first operand.

use alloc::{boxed::Box, vec, vec::Vec};

use super::allowing;
use super::command::key_words;
use super::comparison::{bare_operand, operands};
use super::meaning::{Certainty, Meaning};
use super::{CommandPattern, MAX_MATCHING_WORK, Pattern, Rule, RuleId};
use crate::analysis::{SegmentWords, outline::EDGE};
use crate::policy::Programs;
use crate::programs::{Catalog, Token, Words, bare_name};
use crate::text::hashing::{AnyCaseMap, Map};
use crate::text::wildcard::matches_key;

/// In `tool --a x --b y push`, any of three operands may be the first. Past this many, each rule is tried instead.
const MAX_LEADING_VALUES: usize = 8;

/// How many ways of naming a rule's subcommands are tried.
const MAX_SPELLINGS: usize = 256;

pub(crate) struct Restricting {
    built_in: Reading,
    /// A user's own entries make rules match more, and never less.
    own: Option<Reading>,
    outlines: Vec<RuleId>,
}

/// The rules as one catalog reads them.
#[derive(Default)]
struct Reading {
    known: Programs,
    /// Each rule, which of its patterns this is, and what that means.
    entries: Vec<(RuleId, usize, Meaning)>,
    programs: AnyCaseMap<Program>,
    /// The entries that name no one program, such as `* --prod` or `LD_PRELOAD=*`.
    any_program: Vec<usize>,
}

/// The entries for one program.
#[derive(Default)]
struct Program {
    all: Vec<usize>,
    /// The same, by their first operand: `git push --force` under `push`, and `rm -rf` under the empty text.
    by_operand: Map<Box<str>, Vec<usize>>,
}

impl Restricting {
    pub fn new(programs: &Programs) -> Self {
        let own = programs.has_own().then(|| Reading { known: programs.clone(), ..Reading::default() });
        Self { built_in: Reading::default(), own, outlines: Vec::new() }
    }

    pub fn add(&mut self, id: RuleId, position: usize, pattern: &Pattern) {
        let Pattern::Command(pattern) = pattern else {
            return self.outlines.extend(Some(id).filter(|id| self.outlines.last() != Some(id)));
        };
        let key = pattern.split_assignments().1;
        self.built_in.add(id, position, key);
        if let Some(own) = &mut self.own {
            for key in with_each_alias(own.known.catalog(), pattern) {
                own.add(id, position, Some(&key));
            }
        }
    }

    pub fn needs_outline(&self) -> bool {
        !self.outlines.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.built_in.entries.is_empty()
    }

    /// Reports each rule that matches the segment. `tokens` is a buffer.
    pub fn each_match(
        &self,
        rules: &[Rule],
        segment: &SegmentWords<'_>,
        tokens: &mut Vec<Token>,
        report: &mut dyn FnMut(RuleId, Certainty),
    ) {
        for reading in [&self.built_in].into_iter().chain(&self.own) {
            reading.each_match(rules, segment, tokens, report);
        }
    }

    /// Reports each rule that matches somewhere in the outline of the command.
    pub fn each_outline_match(&self, rules: &[Rule], outline: &str, report: impl FnMut(RuleId)) {
        let matches = |pattern: &Pattern| matches!(pattern, Pattern::Outline(key) if matches_key(key, outline.as_bytes(), &[0, EDGE as u8]));
        self.outlines.iter().copied().filter(|&id| rules[id as usize].patterns.iter().any(matches)).for_each(report);
    }
}

/// The key of a rule's command, under each name of its subcommands.
fn with_each_alias(catalog: &Catalog, pattern: &CommandPattern) -> Vec<Vec<u8>> {
    let Some(key) = pattern.split_assignments().1 else { return Vec::new() };
    let ((text, list), mut keys) = (key_words(key), vec![key.to_vec()]);
    // From the last, so that the earlier words stay where they are.
    for (word, names) in catalog.aliases_in(Words { text: &text, list: &list }).into_iter().rev() {
        let (start, end) = (list[word].start as usize, list[word].end as usize);
        let renamed =
            keys.iter().flat_map(|key| names.iter().map(|name| [&key[..start], name.as_bytes(), &key[end..]].concat()));
        keys = renamed.take(MAX_SPELLINGS).collect();
    }
    keys
}

impl Reading {
    fn add(&mut self, id: RuleId, position: usize, key: Option<&[u8]>) {
        let (index, meaning) = (self.entries.len(), Meaning::new(self.known.catalog(), key));
        if let Some((name, operand)) = meaning.program_and_operand() {
            let program = self.programs.get_or_default(name);
            program.all.push(index);
            program.by_operand.entry(operand.into()).or_default().push(index);
        } else {
            self.any_program.push(index);
        }
        self.entries.push((id, position, meaning));
    }

    fn each_match(
        &self,
        rules: &[Rule],
        segment: &SegmentWords<'_>,
        tokens: &mut Vec<Token>,
        report: &mut dyn FnMut(RuleId, Certainty),
    ) {
        let (catalog, words) = (self.known.catalog(), segment.arguments());
        let program = self.programs.get(bare_name(words.text(0)));
        if program.is_none() && self.any_program.is_empty() {
            return;
        }
        tokens.clear();
        catalog.spell(words, tokens);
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
            if let Some(certainty) = meaning.matches(catalog, pattern, segment, tokens)
                && !is_excepted(rule, segment)
                && reported.replace((id, certainty)) != Some((id, certainty))
            {
                report(*id, certainty);
            }
        }
    }
}

/// A launcher's own words may follow or replace those that are seen, so what it feeds is never excepted.
fn is_excepted(rule: &Rule, segment: &SegmentWords<'_>) -> bool {
    let mut patterns = rule.exceptions.iter().flat_map(|exception| &exception.patterns);
    !segment.fed && patterns.any(|pattern| matches!(pattern, Pattern::Command(it) if allowing::matches(it, segment)))
}
