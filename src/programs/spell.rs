//! Words to tokens that are the same however the options are spelt, for matching deny and ask rules.

use alloc::vec::Vec;

use super::arguments::{Argument, Arguments};
use super::name::look_up;
use super::vocabulary::{Handler, Mark};
use super::{Piece, Words};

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
    let mut has_dashes = false;
    loop {
        let argument = arguments.next();
        if arguments.after_dashes && !core::mem::replace(&mut has_dashes, true) {
            tokens.push(Token::Dashes);
        }
        let Some(argument) = argument else { return };
        let option = |id, value| Token::Option { id, value, global: false };
        let token = match argument {
            Argument::Option { known, value, .. } => option(OptionId::Known(known.id), value),
            Argument::Unknown { id, value, .. } => option(id, value),
            Argument::Count { digits, .. } => option(OptionId::Long(digits), None),
            Argument::Operand(operand) => {
                Token::Operand { text: Piece::Word(operand.word as u32), maybe_value: operand.maybe_value }
            }
            Argument::Subcommand { name, .. } => {
                for earlier in &mut tokens[unmarked..] {
                    if let Token::Option { global, .. } = earlier {
                        *global = true;
                    }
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
