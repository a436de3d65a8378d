//! Comparing the options and operands of a deny or ask rule with those of a command.

use crate::analysis::SegmentWords;
use crate::limits::MAX_PATTERN_BYTES;
use crate::programs::{OptionId, Piece, StandIn, Token, Word, WordKind, Words, bare_name};
use crate::text::wildcard::{Matching, WILDCARD, matches_key, matches_name};

/// `./build/` and `.//build` are `build`, and `./` is `.`.
pub(super) fn bare_operand(operand: &str) -> &str {
    let mut bare = operand;
    while let Some(rest) = bare.strip_prefix("./") {
        bare = rest.trim_start_matches('/');
    }
    match bare.trim_end_matches('/') {
        "" if bare.len() < operand.len() => ".",
        "" => operand,
        bare => bare,
    }
}

/// Each operand, and whether it may be the value of an unknown option.
pub(super) fn operands(tokens: &[Token]) -> impl Iterator<Item = (Piece, bool)> {
    tokens.iter().filter_map(|token| match *token {
        Token::Operand { text, maybe_value, .. } => Some((text, maybe_value)),
        Token::Option { .. } | Token::Dashes => None,
    })
}

pub(super) fn operand_word(token: &Token) -> Option<usize> {
    let Token::Operand { text: Piece::Word(word) | Piece::Part { word, .. }, .. } = *token else { return None };
    Some(word as usize)
}

/// The key `./build*` also names `build2`. `./*` stays as it is, or it would match everything.
pub(super) fn undotted(key: &[u8]) -> &[u8] {
    key.strip_prefix(b"./").filter(|rest| !rest.starts_with(&[WILDCARD])).unwrap_or(key)
}

/// Each option, its value, and whether it stands before a subcommand.
fn options(tokens: &[Token]) -> impl Iterator<Item = (OptionId, Option<Piece>, bool)> {
    tokens.iter().filter_map(|token| match *token {
        Token::Option { id, value, global } => Some((id, value, global)),
        Token::Operand { .. } | Token::Dashes => None,
    })
}

/// A form of a rule and a segment's command, each as words and as tokens.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    key: &'a [u8],
    rule: Words<'a>,
    wanted: &'a [Token],
    command: Words<'a>,
    given: &'a [Token],
}

impl<'a> Comparison<'a> {
    pub fn new(key: &'a [u8], rule: Words<'a>, wanted: &'a [Token], command: Words<'a>, given: &'a [Token]) -> Self {
        Self { key, rule, wanted, command, given }
    }

    pub fn has_same_program(&self) -> bool {
        !self.key(Piece::Word(0)).contains(&WILDCARD)
            && bare_name(self.rule.text(0)).eq_ignore_ascii_case(bare_name(self.command.text(0)))
    }

    /// The key of a piece of the rule, in which wildcards still differ from plain stars.
    fn key(&self, piece: Piece) -> &[u8] {
        let of_word = |word: u32| {
            let Word { start, end, .. } = self.rule.list[word as usize];
            &self.key[start as usize..end as usize]
        };
        match piece {
            Piece::Fixed(text) => text.as_bytes(),
            Piece::Word(word) => of_word(word),
            Piece::Part { word, start, end } => &of_word(word)[start as usize..end as usize],
        }
    }

    fn same_text(&self, wanted: Piece, given: Piece) -> bool {
        let (key, text) = (self.key(wanted), self.command.piece(given));
        if key.contains(&WILDCARD) {
            return matches_key(key, text.as_bytes(), &[])
                || matches_key(undotted(key), bare_operand(text).as_bytes(), &[]);
        }
        let is_stand_in = matches!(given, Piece::Word(word) | Piece::Part { word, .. } if self.command.kind(word as usize).is_shaped());
        !is_stand_in && bare_operand(self.rule.piece(wanted)) == bare_operand(text)
    }

    /// The command's words that are neither operands nor values.
    fn option_words(&self) -> impl Iterator<Item = &str> {
        let taken = self.given.iter().filter_map(|token| match *token {
            Token::Option { value: Some(Piece::Word(word)), .. } => Some(word as usize),
            _ => operand_word(token),
        });
        let mut taken = taken.peekable();
        let is_option = move |word: &usize| {
            while taken.next_if(|earlier| earlier < word).is_some() {}
            taken.peek() != Some(word)
        };
        (1..self.command.len()).filter(is_option).map(|word| self.command.text(word))
    }

    fn has_option(&self, id: OptionId, value: Option<Piece>) -> bool {
        let same_name = |given: OptionId| match (id, given) {
            (OptionId::Short('*'), _) => true,
            (OptionId::Long(wanted), OptionId::Long(given)) => {
                let name = self.command.piece(given);
                self.same_text(wanted, given) || (name.len() > 1 && self.key(wanted).starts_with(name.as_bytes()))
            }
            _ => id == given,
        };
        let mut values = options(self.given).filter(|given| same_name(given.0)).map(|given| given.1);
        let is_spelt = match value {
            None => values.next().is_some(),
            Some(wanted) => {
                // An option that is not in the catalog may have its value in the next word.
                let is_loose =
                    operands(self.given).any(|(given, maybe_value)| maybe_value && self.same_text(wanted, given));
                values.any(|given| given.map_or(is_loose, |given| self.same_text(wanted, given)))
            }
        };
        // `--force*` is no option of the catalog, but `--force-with-lease` is.
        let starred = match id {
            OptionId::Long(Piece::Part { word, .. }) => {
                Some(self.key(Piece::Word(word))).filter(|key| key.contains(&WILDCARD))
            }
            _ => None,
        };
        is_spelt || starred.is_some_and(|key| self.option_words().any(|word| matches_key(key, word.as_bytes(), &[])))
    }

    fn has_options(&self) -> bool {
        options(self.wanted).all(|(id, value, _)| self.has_option(id, value))
            && (!self.wanted.contains(&Token::Dashes) || self.given.contains(&Token::Dashes))
    }

    pub fn matches(&self, is_open: bool, is_exact: bool) -> bool {
        let (mut given, mut after_star) = (operands(self.given), false);
        for (wanted, _) in operands(self.wanted) {
            let may_skip = core::mem::replace(&mut after_star, self.key(wanted) == [WILDCARD]);
            let must_be_it = |&(piece, maybe_value): &_| !(maybe_value || may_skip) || self.same_text(wanted, piece);
            if !after_star && !given.find(must_be_it).is_some_and(|(piece, _)| self.same_text(wanted, piece)) {
                return false;
            }
        }
        let is_open = is_open || after_star || self.key.last() == Some(&WILDCARD);
        // `git push` alone is not `git push --dry-run`, but `rm -rfv a` is still `rm -rf a`.
        let allows_more_options = !is_exact || options(self.wanted).next().is_some();
        (is_open || (given.next().is_none() && (allows_more_options || options(self.given).all(|given| given.2))))
            && self.has_options()
    }

    /// Whether the segment's globs and words of unknown value could be what it lacks.
    pub fn could_match(&self, segment: &SegmentWords<'_>) -> bool {
        let could_be = |wanted: Piece, given: Piece| {
            let Piece::Word(index) = given else { return self.same_text(wanted, given) };
            let (word, text) = (segment.assignments + index as usize, self.rule.piece(wanted));
            match segment.all.kind(word) {
                WordKind::Literal => self.same_text(wanted, given),
                WordKind::Glob => {
                    let glob = segment.pattern(word);
                    text.contains('*') || glob.len() > MAX_PATTERN_BYTES || matches_name(glob, text, Matching::May)
                }
                WordKind::Shaped(shape) if shape != StandIn::Branch => {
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
