//! The `bash` deny and ask rules of a gate. They match by meaning: through the program's directory, and through the
//! order and spelling of its options.

use alloc::{string::String, vec::Vec};

use super::command::{WILDCARD, key_words, matches_key};
use super::{CommandPattern, Pattern, Rule, RuleId};
use crate::analysis::SegmentWords;
use crate::policy::hashing::{Filing, hash, hash_any_case};
use crate::policy::wildcard::{Matching, matches_name};
use crate::programs::{OptionId, Piece, Token, Word, WordKind, Words, bare_name, spell};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    Certain,
    /// A glob or a number could turn out to be the word that the rule names.
    Possible,
}

#[derive(Default)]
pub(crate) struct Restricting {
    spelled: Vec<Spelled>,
    /// Each of `spelled`, under its program and its first operand if it has a literal one.
    table: Filing,
    programs: Filing,
    /// Rules that start with a wildcard or an assignment, which only match as text.
    textual: Vec<RuleId>,
    pub outlines: Vec<RuleId>,
}

/// A rule as the option parser reads it.
struct Spelled {
    id: RuleId,
    text: String,
    words: Vec<Word>,
    tokens: Vec<Token>,
}

/// `./build/` is `build`.
fn bare_operand(operand: &str) -> &str {
    Some(operand.trim_start_matches("./").trim_end_matches('/')).filter(|bare| !bare.is_empty()).unwrap_or(operand)
}

fn bucket(program: u64, operand: &str) -> u64 {
    hash(program, bare_operand(operand).as_bytes())
}

fn operands(tokens: &[Token]) -> impl Iterator<Item = (Piece, bool)> + Clone {
    tokens.iter().filter_map(|token| match *token {
        Token::Operand { text, maybe_value } => Some((text, maybe_value)),
        Token::Option { .. } | Token::Dashes => None,
    })
}

fn options(tokens: &[Token]) -> impl Iterator<Item = (OptionId, Option<Piece>, bool)> {
    tokens.iter().filter_map(|token| match *token {
        Token::Option { id: OptionId::Short('*'), .. } | Token::Operand { .. } | Token::Dashes => None,
        Token::Option { id, value, global } => Some((id, value, global)),
    })
}

impl Restricting {
    pub fn add(&mut self, id: RuleId, pattern: &CommandPattern) {
        if pattern.assignments > 0 || pattern.literal_prefix().1 == 0 {
            return self.textual.push(id);
        }
        let ((text, list), mut tokens) = (key_words(&pattern.key), Vec::new());
        let words = Words { text: &text, list: &list };
        spell(words, &mut tokens);
        let program = hash_any_case(bare_name(words.text(0)).as_bytes());
        let operand =
            operands(&tokens).next().filter(|&(_, maybe_value)| !maybe_value && !pattern.key.contains(&WILDCARD));
        let hash = bucket(program, operand.map_or("", |(piece, _)| words.piece(piece)));
        self.table.add(hash, self.spelled.len() as u32);
        self.programs.add_new(program);
        self.spelled.push(Spelled { id, text, words: list, tokens });
    }

    pub fn is_empty(&self) -> bool {
        self.spelled.is_empty() && self.textual.is_empty()
    }

    /// Reports each rule that matches the segment.
    pub fn each_match(
        &self,
        rules: &[Rule],
        segment: &SegmentWords<'_>,
        tokens: &mut Vec<Token>,
        report: &mut dyn FnMut(RuleId, Certainty),
    ) {
        let pattern_of = |id: RuleId| match &rules[id as usize].pattern {
            Pattern::Command(pattern) => Some(pattern),
            _ => None,
        };
        let words = segment.arguments();
        let (joined, name) = (segment.joined(segment.assignments..segment.all.len()), bare_name(words.text(0)));
        let after_name = &joined[words.text(0).len()..];
        for (id, pattern) in self.textual.iter().filter_map(|&id| Some((id, pattern_of(id)?))) {
            let (assignments, command) = pattern.split_assignments();
            let is_given = |wanted: &[u8]| {
                let mut given = (0..segment.assignments).map(|word| segment.all.text(word));
                wanted.is_empty() || given.any(|given| matches_key(wanted, given.as_bytes(), false))
            };
            let spellings = [segment.joined(0..segment.all.len()), joined, &joined[words.text(0).len() - name.len()..]];
            let is_spelt =
                |command: &[u8]| spellings.iter().any(|text| matches_key(command, text.as_bytes(), pattern.open));
            if assignments.split(|&byte| byte == 0).all(is_given) && command.is_none_or(is_spelt) {
                report(id, Certainty::Certain);
            }
        }
        let program = hash_any_case(name.as_bytes());
        if !self.programs.has(program) {
            return;
        }
        tokens.clear();
        spell(words, tokens);
        let has_stand_in = !segment.literal && words.list.iter().any(|word| word.kind == WordKind::Token);
        let mut consider = |rule: &Spelled| {
            let Some(pattern) = pattern_of(rule.id) else { return };
            let own = Words { text: &rule.text, list: &rule.words };
            let pair = Pair { pattern, own, wanted: &rule.tokens, words, given: tokens };
            if !bare_name(own.text(0)).eq_ignore_ascii_case(name) {
                return;
            }
            let matches_text = matches_key(&pattern.key[own.text(0).len()..], after_name.as_bytes(), pattern.open);
            if (matches_text && !has_stand_in) || pair.matches() {
                report(rule.id, Certainty::Certain);
            } else if matches_text || (!segment.literal && pair.could_match(segment)) {
                report(rule.id, Certainty::Possible);
            }
        };
        if !segment.literal {
            return self.spelled.iter().for_each(consider);
        }
        let mut look_in = |operand: &str| {
            self.table.find(bucket(program, operand), &mut |index| {
                consider(&self.spelled[index as usize]);
                false
            });
        };
        look_in("");
        let mut previous = "";
        for (piece, maybe_value) in operands(tokens).take(MAX_LEADING_VALUES) {
            if core::mem::replace(&mut previous, words.piece(piece)) != previous {
                look_in(previous);
            }
            if !maybe_value {
                return;
            }
        }
        if operands(tokens).nth(MAX_LEADING_VALUES).is_some() {
            self.spelled.iter().for_each(consider);
        }
    }

    /// Reports each rule that matches somewhere in the outline of the command.
    pub fn each_outline_match(&self, rules: &[Rule], outline: &str, mut report: impl FnMut(RuleId)) {
        for &id in &self.outlines {
            if matches!(&rules[id as usize].pattern, Pattern::Outline(key) if matches_key(key, outline.as_bytes(), true))
            {
                report(id);
            }
        }
    }
}

/// Past this many operands that may be the values of unknown options, trying each rule once is cheaper than the index.
const MAX_LEADING_VALUES: usize = 8;

/// A rule and a segment of the same program.
struct Pair<'a> {
    pattern: &'a CommandPattern,
    own: Words<'a>,
    wanted: &'a [Token],
    words: Words<'a>,
    given: &'a [Token],
}

impl Pair<'_> {
    /// The key of a piece of the rule, in which wildcards still differ from plain stars.
    fn key(&self, piece: Piece) -> &[u8] {
        match piece {
            Piece::Fixed(text) => text.as_bytes(),
            Piece::Word(word) => {
                self.key(Piece::Part { word, start: 0, end: self.own.text(word as usize).len() as u32 })
            }
            Piece::Part { word, start, end } => {
                let offset = self.own.list[word as usize].start;
                &self.pattern.key[(offset + start) as usize..(offset + end) as usize]
            }
        }
    }

    /// The key of [`bare_operand`].
    fn bare_key(&self, piece: Piece) -> &[u8] {
        let (text, key) = (self.own.piece(piece), self.key(piece));
        let bare = bare_operand(text);
        // Without its `./`, the glob `./*` would match every operand.
        if key.contains(&WILDCARD) { key } else { text.find(bare).map_or(key, |start| &key[start..start + bare.len()]) }
    }

    fn same_text(&self, wanted: Piece, given: Piece) -> bool {
        let is_stand_in = matches!(given, Piece::Word(word) | Piece::Part { word, .. } if self.words.kind(word as usize) == WordKind::Token);
        let text = self.words.piece(given);

        (!is_stand_in || self.key(wanted).contains(&WILDCARD))
            && (matches_key(self.key(wanted), text.as_bytes(), false)
                || matches_key(self.bare_key(wanted), bare_operand(text).as_bytes(), false))
    }

    fn same_option(&self, wanted: (OptionId, Option<Piece>, bool), given: (OptionId, Option<Piece>, bool)) -> bool {
        let same_name = match (wanted.0, given.0) {
            (OptionId::Known(wanted), OptionId::Known(given)) => wanted == given,
            (OptionId::Short(wanted), OptionId::Short(given)) => wanted == given,
            (OptionId::Long(wanted), OptionId::Long(given)) => {
                let name = self.words.piece(given);
                self.same_text(wanted, given) || (name.len() > 1 && self.key(wanted).starts_with(name.as_bytes()))
            }
            _ => false,
        };
        // An option that is not in the catalog may have its value in the next word.
        let loose = || operands(self.given).filter(|&(_, maybe_value)| maybe_value).map(|(piece, _)| piece);
        let has_value = |wanted| {
            given.1.map_or_else(
                || loose().any(|given| self.same_text(wanted, given)),
                |given| self.same_text(wanted, given),
            )
        };
        same_name && wanted.1.is_none_or(has_value)
    }

    fn has_options(&self) -> bool {
        options(self.wanted).all(|wanted| options(self.given).any(|given| self.same_option(wanted, given)))
    }

    fn matches(&self) -> bool {
        let mut given = operands(self.given);
        let mut floating = false;
        for (wanted, _) in operands(self.wanted) {
            if self.key(wanted) == [WILDCARD] {
                floating = true;
                continue;
            }
            loop {
                match given.next() {
                    Some((piece, _)) if self.same_text(wanted, piece) => break,
                    Some((_, maybe_value)) if maybe_value || floating => {}
                    _ => return false,
                }
            }
            floating = false;
        }
        let open = self.pattern.open || floating || self.pattern.key.last() == Some(&WILDCARD);

        // `git push` alone is not `git push --dry-run`, but `rm -rfv a` is still `rm -rf a`.
        let has_no_more_options = || {
            !self.pattern.is_exact()
                || options(self.wanted).next().is_some()
                || options(self.given).all(|given| given.2)
        };
        self.has_options() && (open || (given.next().is_none() && has_no_more_options()))
    }

    fn could_match(&self, segment: &SegmentWords<'_>) -> bool {
        let could_be = |wanted: Piece, given: Piece| {
            let Piece::Word(index) = given else { return self.same_text(wanted, given) };
            let (word, text) = (segment.assignments + index as usize, self.own.piece(wanted));
            match segment.all.kind(word) {
                WordKind::Literal => self.same_text(wanted, given),
                WordKind::Glob => text.contains('*') || matches_name(segment.pattern(word), text, Matching::May),
                WordKind::Token => {
                    text.bytes().any(|byte| byte.is_ascii_digit()) || text.bytes().all(|byte| byte.is_ascii_hexdigit())
                }
                _ => true,
            }
        };
        operands(self.wanted).all(|(wanted, _)| operands(self.given).any(|(given, _)| could_be(wanted, given)))
            && operands(self.wanted).next().is_some()
            && self.has_options()
    }
}
