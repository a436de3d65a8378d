//! Words to tokens that are the same however the options are spelt, for matching deny and ask rules.

use alloc::vec::Vec;

use super::arguments::{Argument, Arguments};
use super::name::{bare_name, dashed_subcommand, look_up};
use super::vocabulary::{Handler, Mark, Role};
use super::{Piece, WordKind, Words};

/// One option or operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    /// `global` marks an option that stands before a subcommand.
    Option { id: OptionId, value: Option<Piece>, global: bool },
    /// A subcommand is an operand with its canonical name. `maybe_value` marks one that follows an unknown option.
    Operand { text: Piece, maybe_value: bool },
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

/// Appends the tokens of the arguments in `words`. The program's name gives none.
pub(crate) fn spell(words: Words, tokens: &mut Vec<Token>) {
    let mut unmarked = tokens.len();
    let entry = look_up(words.text(0)).filter(|entry| {
        // These have no option table, so their words are read like those of an unknown program.
        !entry.has(Mark::TextOnly) && !matches!(entry.handler, Handler::Test | Handler::Printf)
    });
    let mut arguments = Arguments::new(words, entry, false);
    let (mut has_dashes, mut operands, mut last_option) = (false, 0, 0);
    if let Some(subcommand) = dashed_subcommand(words.text(0)) {
        let known = look_up("git").and_then(|git| git.subcommand(subcommand.as_bytes()));
        let text = known.map_or(last_bytes(words, 0, subcommand), |(_, name)| Piece::Fixed(name));
        tokens.push(Token::Operand { text, maybe_value: false });
    }
    loop {
        let argument = arguments.next();
        if arguments.after_dashes && !core::mem::replace(&mut has_dashes, true) {
            tokens.push(Token::Dashes);
        }
        let Some(argument) = argument else { return };
        if let Argument::Option { word, .. } = argument {
            last_option = word;
        }
        let option = |id, value| Token::Option { id, value, global: false };
        let token = match argument {
            Argument::Option { known, value: Some(value), .. } if known.action.role == Role::Method => {
                let methods = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
                let method = methods.into_iter().find(|method| method.eq_ignore_ascii_case(words.piece(value)));
                option(OptionId::Known(known.id), Some(method.map_or(value, Piece::Fixed)))
            }
            Argument::Option { known, value, .. } => option(OptionId::Known(known.id), value),
            Argument::Unknown { id, value, .. } => option(id, value),
            Argument::Count { digits, .. } => option(OptionId::Long(digits), None),
            Argument::Operand(operand) => {
                let (word, text) = (operand.word, words.text(operand.word));
                let role =
                    arguments.entry.and_then(|entry| entry.shape().roles().iter().take(operands + 1).next_back());
                operands += usize::from(!operand.maybe_value);
                let text = match role {
                    _ if words.kind(word) != WordKind::Literal => Piece::Word(word as u32),
                    Some(Role::PushedRef) => last_bytes(words, word, updated_branch(text)),
                    _ if matches!(tokens.last(), Some(Token::Option { .. }))
                        && word == last_option
                        && text.ends_with(bare_name(text)) =>
                    {
                        last_bytes(words, word, bare_name(text))
                    }
                    _ => Piece::Word(word as u32),
                };
                Token::Operand { text, maybe_value: operand.maybe_value }
            }
            Argument::Subcommand { name, .. } => {
                for earlier in &mut tokens[unmarked..] {
                    if let Token::Option { global, .. } = earlier {
                        *global = true;
                    }
                }
                if arguments.entry.is_some_and(|entry| entry.has(Mark::Shorthand))
                    && let Some(Token::Operand { maybe_value, .. }) = tokens.get_mut(unmarked)
                {
                    *maybe_value = true;
                }
                unmarked = tokens.len();
                Token::Operand { text: Piece::Fixed(name), maybe_value: false }
            }
        };
        // git has shorthands for the options that rules most often name.
        let git = arguments.entry.filter(|entry| entry.has(Mark::Repository));
        let long = |name: &[u8]| Some(option(OptionId::Known(git?.long_option(name, false)?.id), None));
        match argument {
            Argument::Option { known, .. } if known.action.marks.has(Mark::ForcedDelete) => {
                tokens.extend([long(b"delete"), long(b"force")].into_iter().flatten());
            }
            Argument::Option { known, .. } if known.action.marks.has(Mark::Forces) => {
                tokens.push(token);
                tokens.extend(long(b"force"));
            }
            Argument::Operand(operand) if words.text(operand.word).starts_with('+') => {
                tokens.push(token);
                tokens.extend(long(b"force"));
            }
            Argument::Operand(operand) if words.text(operand.word).starts_with(':') => {
                tokens.push(token);
                tokens.extend(long(b"delete"));
            }
            _ => tokens.push(token),
        }
    }
}

/// The `main` of `+HEAD:refs/heads/main`.
fn updated_branch(refspec: &str) -> &str {
    let target =
        refspec.rsplit(':').next().filter(|target| !target.is_empty()).unwrap_or(refspec).trim_start_matches('+');
    target.strip_prefix("refs/heads/").or(target.strip_prefix("heads/")).unwrap_or(target)
}

/// The piece for `end`, with which the word ends.
fn last_bytes(words: Words, word: usize, end: &str) -> Piece {
    let length = words.text(word).len();
    Piece::part(word, length - end.len()..length)
}
