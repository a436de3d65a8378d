//! Words to tokens that are the same however the options are spelt, for matching deny and ask rules.

use alloc::vec::Vec;

use super::arguments::{Argument, OptionReader};
use super::built_in::HTTP_METHOD;
use super::catalog::{Entry, Handler, Marker, Role};
use super::handlers::git;
use super::{BUILT_IN, Catalog, Piece, Words, bare_name};

/// One option or operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// `global` marks an option that stands before a subcommand.
    Option { id: OptionId, value: Option<Piece>, global: bool },
    /// A subcommand is an operand with its canonical name. `maybe_value` marks one that a rule may pass over: it follows
    /// an unknown option, or is one of a set.
    Operand { text: Piece, maybe_value: bool, is_subcommand: bool },
    /// The `--` that ends the options.
    Dashes,
}

/// Which option a word names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OptionId {
    /// The same number for every spelling of an option in the tables.
    Known(u32),
    Short(char),
    /// The name, without its dashes or value.
    Long(Piece),
}

/// Appends the tokens of the arguments in `words`, as the built-in catalog reads them.
pub(crate) fn spell(words: Words, tokens: &mut Vec<Token>) {
    BUILT_IN.spell(words, tokens);
}

impl Catalog {
    /// Appends the tokens of the arguments in `words`. The program's name gives none.
    pub fn spell(&self, words: Words, tokens: &mut Vec<Token>) {
        // These have no list of options, so their words are read like those of an unknown program.
        let has_options = |entry: &&Entry| {
            !entry.has(Marker::TextOnly) && !matches!(entry.handler, Some(Handler::Test | Handler::Printf))
        };
        self.spell_as(self.look_up(words.text(0)).filter(has_options), words, tokens);
    }

    /// The same, for a program whose options are those of `entry`.
    pub(super) fn spell_as(&self, entry: Option<&Entry>, words: Words, tokens: &mut Vec<Token>) {
        // The options from here on are global if a subcommand follows.
        let mut level = tokens.len();
        let mut reader = OptionReader::new(self, words, entry, false);
        if let Some(name) = git::dashed_subcommand(words.text(0)) {
            let text = self.canonical(reader.entry, name).unwrap_or(words.ending(0, name));
            tokens.push(Token::Operand { text, maybe_value: false, is_subcommand: true });
        }
        let option = |id, value| Token::Option { id, value, global: false };
        let (mut has_dashes, mut operands, mut last_option) = (false, 0, 0);
        while let Some(argument) = reader.next() {
            match argument {
                Argument::Dashes if core::mem::replace(&mut has_dashes, true) => {}
                Argument::Dashes => tokens.push(Token::Dashes),
                Argument::Option(given) if given.known.means.is_empty() => {
                    last_option = given.word;
                    let is_method = given.known.slot.role == Role::Method;
                    let in_capitals =
                        |value| HTTP_METHOD.words().find(|name| name.eq_ignore_ascii_case(words.piece(value)));
                    let method = given.value.filter(|_| is_method).and_then(in_capitals);
                    tokens.push(option(OptionId::Known(given.id), method.map(Piece::Fixed).or(given.value)));
                }
                Argument::Option(given) => {
                    tokens
                        .extend(self.words(given.known.means).map(|(_, id)| option(OptionId::Known(id), given.value)));
                }
                Argument::Unknown { id, value, .. } => tokens.push(option(id, value)),
                Argument::Count { digits, .. } => tokens.push(option(OptionId::Long(digits), None)),
                Argument::Operand(operand) => {
                    let (word, text) = (operand.word, words.text(operand.word));
                    let name = match reader.entry.and_then(|entry| entry.handler) {
                        _ if !words.is_literal(word) => text,
                        Some(Handler::GitPush) if operands > 0 => git::updated_branch(text),
                        // The `pip` of `python -mpip`.
                        _ if word == last_option && text.ends_with(bare_name(text)) => bare_name(text),
                        _ => text,
                    };
                    let is_in_set = reader.entry.is_some_and(|entry| self.takes_set_from(entry, operands));
                    operands += usize::from(!operand.maybe_value);
                    tokens.push(Token::Operand {
                        text: words.ending(word, name),
                        maybe_value: operand.maybe_value || is_in_set,
                        is_subcommand: false,
                    });
                    let entry = reader.entry.filter(|entry| entry.has(Marker::Repository));
                    let implied = entry.and_then(|entry| self.option(entry, git::implied_option(text)?, false));
                    tokens.extend(implied.map(|id| option(OptionId::Known(id), None)));
                }
                Argument::Subcommand { word, entry, .. } => {
                    for (place, earlier) in tokens[level..].iter_mut().enumerate() {
                        match earlier {
                            Token::Option { global, .. } => *global = true,
                            Token::Operand { maybe_value, .. } => {
                                *maybe_value |= place == 0 && entry.has(Marker::Shorthand)
                            }
                            Token::Dashes => {}
                        }
                    }
                    level = tokens.len();
                    let text = self.canonical(Some(entry), words.text(word)).unwrap_or(Piece::whole(word));
                    tokens.push(Token::Operand { text, maybe_value: false, is_subcommand: true });
                }
            }
        }
    }

    /// Whether the operands from this one on are each acted on alike, so that `make build clean` is a `make clean`.
    fn takes_set_from(&self, entry: &Entry, operand: usize) -> bool {
        let slots = &self.slots[entry.usual.operands.range()];
        let is_set = |role| matches!(role, Role::Task | Role::Remove | Role::Staged);
        entry.usual.repeats && operand + 1 >= slots.len() && slots.last().is_some_and(|slot| is_set(slot.role))
            || entry.handler == Some(Handler::GitPush) && operand > 0
    }

    /// The name that a built-in subcommand's alias stands for: `install` for npm's `i`.
    fn canonical(&self, entry: Option<&Entry>, alias: &str) -> Option<Piece> {
        let entry = entry.filter(|entry| self.find(entry.aliases, alias.as_bytes()).is_some())?;
        BUILT_IN.text.get(entry.name.range()).map(Piece::Fixed)
    }
}
