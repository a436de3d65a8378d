//! A program's options and operands, by name, whether or not the catalog knows them.

use alloc::vec::Vec;

use crate::programs::catalog::Entry;
use crate::programs::{BUILT_IN, OptionId, Piece, Token, WordKind, Words, spell};

#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub words: Words<'a>,
    tokens: &'a [Token],
    /// The program's entry, and that of its innermost subcommand.
    entries: [Option<&'static Entry>; 2],
}

impl<'a> Given<'a> {
    pub fn read(words: Words<'a>, tokens: &'a mut Vec<Token>) -> Self {
        tokens.clear();
        spell(words, tokens);
        let program = BUILT_IN.look_up(words.text(0));
        let innermost = tokens.iter().fold(program, |entry, token| match *token {
            Token::Operand { text, is_subcommand: true, .. } => {
                BUILT_IN.subcommand(entry?, words.piece(text).as_bytes())
            }
            _ => entry,
        });
        Self { words, tokens, entries: [program, innermost] }
    }

    /// Whether an option has one of the `spellings`, such as "-o --output".
    fn is(self, id: OptionId, spellings: &str) -> bool {
        spellings.split_ascii_whitespace().any(|spelling| {
            let name = spelling.strip_prefix("--").unwrap_or(spelling);
            match id {
                OptionId::Known(row) => self
                    .entries
                    .iter()
                    .flatten()
                    .any(|entry| BUILT_IN.option(entry, name.as_bytes(), false) == Some(row)),
                OptionId::Short(letter) => name.strip_prefix('-').is_some_and(|rest| rest.chars().eq([letter])),
                OptionId::Long(piece) => self.words.piece(piece) == name,
            }
        })
    }

    pub(super) fn has(self, spellings: &str) -> bool {
        self.tokens.iter().any(|token| matches!(*token, Token::Option { id, .. } if self.is(id, spellings)))
    }

    /// The values of an option that is known to take one.
    pub(super) fn values(self, spellings: &'static str) -> impl Iterator<Item = Piece> + 'a {
        self.tokens.iter().enumerate().filter_map(move |(at, token)| match (*token, self.tokens.get(at + 1)) {
            (Token::Option { id, .. }, _) if !self.is(id, spellings) => None,
            (Token::Option { value: None, .. }, Some(&Token::Operand { text, .. })) => Some(text),
            (Token::Option { value, .. }, _) => value,
            _ => None,
        })
    }

    pub(super) fn value(self, spellings: &'static str) -> Option<&'a str> {
        self.values(spellings).last().map(|value| self.words.piece(value))
    }

    /// The subcommands and operands, among which may be the values of unknown options.
    pub(super) fn operands(self) -> impl Iterator<Item = Piece> + Clone + 'a {
        self.tokens.iter().filter_map(|token| if let Token::Operand { text, .. } = *token { Some(text) } else { None })
    }

    pub(super) fn texts(self) -> impl Iterator<Item = &'a str> + Clone {
        self.operands().map(move |operand| self.words.piece(operand))
    }

    /// The operands after the subcommands of `path`, such as "auth token", if it starts with them. A `|` separates the
    /// spellings of one.
    pub(super) fn after(self, path: &str) -> Option<impl Iterator<Item = Piece> + Clone + 'a> {
        let mut steps = path.split_ascii_whitespace().peekable();
        let mut tokens = self.tokens.iter();
        while let Some(step) = steps.peek() {
            match *tokens.next()? {
                Token::Operand { text, .. } if step.split('|').any(|name| name == self.words.piece(text)) => {
                    steps.next();
                }
                // An unquoted variable may hold options, or nothing.
                Token::Operand { text, maybe_value: false, .. }
                    if self.words.kind(text.word()) != WordKind::Unknown =>
                {
                    return None;
                }
                _ => {}
            }
        }
        Some(Self { tokens: tokens.as_slice(), ..self }.operands())
    }

    pub(super) fn asks_for_help(self) -> bool {
        (1..self.words.len()).any(|word| matches!(self.words.text(word), "--help" | "--version" | "--dry-run"))
    }
}
