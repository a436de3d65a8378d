//! Matches the patterns of `catalog/hazards/*.toml` against one use of a program.

use crate::programs::catalog::{Entry, MOST_STEPS, Marker, Term, option_key, terms};
use crate::programs::{BUILT_IN, OptionId, Piece, Token, WordKind, Words};
use crate::text::wildcard::matches_starred;

/// Values that switch an option off: `--dry-run=none`.
const OFF: &str = "false|none|0";

/// A program's words, once its options are read.
#[derive(Clone, Copy)]
pub(super) struct Call<'a, 't> {
    pub words: Words<'a>,
    pub input: Option<&'a str>,
    pub syntax: Option<&'static Entry>,
    pub tokens: &'t [Token],
}

impl<'a> Call<'a, '_> {
    /// How many tokens the first matching pattern takes, up to its last operand.
    pub fn find(self, patterns: &str) -> Option<usize> {
        patterns.lines().find_map(|pattern| self.matches(pattern))
    }

    /// The operands from a token on, and whether each may be the value of an unknown option.
    pub fn operands(self, from: usize) -> impl DoubleEndedIterator<Item = (Piece, bool)> {
        self.tokens[from..].iter().filter_map(|token| match *token {
            Token::Operand { text, maybe_value, .. } => Some((text, maybe_value)),
            _ => None,
        })
    }

    /// Every operand, and every option's value.
    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter_map(move |token| match *token {
            Token::Operand { text, .. } | Token::Option { value: Some(text), .. } => Some(self.words.piece(text)),
            _ => None,
        })
    }

    pub fn only_shows(self) -> bool {
        // An unknown `-h` counts only as a word of its own, since it may be a letter of `-phunter2`.
        let has_short_help = || {
            (1..self.words.len()).any(|word| self.words.text(word) == "-h")
                && self.row("-h").is_none()
                && self.has_option("-h")
        };
        self.has_option("--help") || self.has_option("--dry-run") || has_short_help()
    }

    fn matches(self, pattern: &str) -> Option<usize> {
        let terms = || terms(pattern, !self.syntax.is_some_and(|entry| entry.has(Marker::TextOnly)));
        let (mut steps, mut count, mut repeats, mut ends) = ([""; MOST_STEPS], 0, 0, false);
        for term in terms() {
            ends |= term == Term::End;
            if let Term::Operand(words) | Term::Operands(words) = term {
                repeats |= u32::from(matches!(term, Term::Operands(_))) << count;
                steps[count] = words;
                count += 1;
            }
        }
        let taken = self.walk(&steps[..count], repeats, ends)?;
        let holds = |term| match term {
            Term::Option(option) => self.has_option(option),
            Term::NoOption(option) => !self.has_option(option),
            Term::NoOperand(words) => !self.operands(0).any(|(text, _)| self.is_one_of(text, words)),
            Term::Input => self.input.is_some(),
            Term::Operand(_) | Term::Operands(_) | Term::End => true,
        };
        terms().all(holds).then_some(taken)
    }

    /// Follows every reading of the operands at once. Bit `n` of a set stands for step `n`, or for `n` steps taken.
    fn walk(self, steps: &[&str], repeats: u32, ends: bool) -> Option<usize> {
        let skip_repeats =
            |reached: u32| (0..steps.len()).fold(reached, |set, step| set | (set & repeats & 1 << step) << 1);
        let (mut reached, done) = (skip_repeats(1), 1 << steps.len());
        for (place, token) in self.tokens.iter().enumerate() {
            if reached & done != 0 && !ends {
                return Some(place);
            } else if let Token::Operand { text, maybe_value, .. } = *token {
                let taken =
                    (0..steps.len()).filter(|&step| reached >> step & 1 == 1 && self.is_one_of(text, steps[step]));
                let next =
                    taken.fold(0, |set, step| set | if repeats >> step & 1 == 1 { 1 << step } else { 2 << step });
                // An unquoted variable may hold options, or nothing.
                let may_be_options = !ends && self.words.kind(text.word()) == WordKind::Unknown;
                reached = skip_repeats(if maybe_value || may_be_options { next | reached } else { next });
            }
        }
        (reached & done != 0).then_some(self.tokens.len())
    }

    /// A word whose value is not known matches only by a `*`, so that a stand-in's example is not taken for its text.
    fn is_one_of(self, text: Piece, alternatives: &str) -> bool {
        let (word, is_known) = (self.words.piece(text), self.words.may_be_as_written(text.word()));
        let mut patterns = alternatives.as_bytes().split(|&byte| byte == b'|');
        patterns.any(|pattern| {
            (is_known || pattern.contains(&b'*')) && matches_starred(pattern, word, u8::eq_ignore_ascii_case)
        })
    }

    /// Whether `-f|--force` is on, or `-X|--method=DELETE` has such a value.
    fn has_option(self, term: &str) -> bool {
        let (spellings, wanted) = term.split_once('=').map_or((term, None), |(names, value)| (names, Some(value)));
        let mut is_on = false;
        for (place, token) in self.tokens.iter().enumerate() {
            let Token::Option { id, value, .. } = *token else { continue };
            let next = match self.tokens.get(place + 1) {
                Some(&Token::Operand { text, maybe_value: true, .. }) => Some(text),
                _ => None,
            };
            if spellings.split('|').any(|spelling| self.spells(id, option_key(spelling))) {
                is_on = match wanted {
                    Some(wanted) => is_on || value.or(next).is_some_and(|value| self.is_one_of(value, wanted)),
                    None => {
                        !value.is_some_and(|it| self.is_one_of(it, OFF))
                            && !next.is_some_and(|it| self.is_one_of(it, "false"))
                    }
                };
            } else if let OptionId::Long(name) = id
                && let Some(negated) = self.words.piece(name).strip_prefix("no-")
            {
                let is_same = |key| key == negated || self.row(key).is_some_and(|row| self.row(negated) == Some(row));
                is_on &= !spellings.split('|').map(option_key).any(is_same);
            }
        }
        is_on
    }

    /// The row of an option that the program's table lists.
    fn row(self, key: &str) -> Option<u32> {
        BUILT_IN.option(self.syntax?, key.as_bytes(), false)
    }

    fn spells(self, id: OptionId, key: &str) -> bool {
        match id {
            OptionId::Known(row) => self.row(key) == Some(row),
            OptionId::Short(letter) => key.strip_prefix('-').is_some_and(|key| key.chars().eq([letter])),
            OptionId::Long(name) => self.words.piece(name) == key.trim_start_matches('-'),
        }
    }
}
