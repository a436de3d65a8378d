//! The one option parser: words to subcommands, options and operands, as an entry's table and marks say.

use super::table::{Arity, Entry, Known};
use super::vocabulary::{Handler, Mark, Marks, Role};
use super::{OptionId, Piece, WordKind, Words};

#[derive(Clone, Copy)]
pub(super) enum Argument {
    /// `doubtful` is set where the program may read the words another way.
    Option {
        word: usize,
        known: Known,
        value: Option<Piece>,
        doubtful: bool,
    },
    Unknown {
        word: usize,
        id: OptionId,
        value: Option<Piece>,
    },
    /// The `5` of `head -5`.
    Count {
        word: usize,
        digits: Piece,
    },
    Subcommand {
        word: usize,
        name: &'static str,
        doubtful: bool,
    },
    Operand(Operand),
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub word: usize,
    /// It follows an unknown option, and may be that option's value.
    pub maybe_value: bool,
    /// The program would take it for an option if it started with `-`.
    pub among_options: bool,
    pub after_dashes: bool,
}

#[derive(Clone)]
pub(super) struct Arguments<'a> {
    words: Words<'a>,
    /// The innermost subcommand so far, or none outside the catalog.
    pub entry: Option<&'static Entry>,
    syntax: Marks,
    /// The next word to read.
    pub word: usize,
    /// Where the next letter of a cluster is in that word, or 0.
    letter: usize,
    bsd: bool,
    /// Whether options end at the first operand.
    ordered: bool,
    wants_subcommand: bool,
    options_ended: bool,
    pub after_dashes: bool,
    after_unknown: bool,
}

impl<'a> Arguments<'a> {
    pub fn new(words: Words<'a>, entry: Option<&'static Entry>, bsd: bool) -> Self {
        let syntax = entry.map(|entry| entry.shape().marks).unwrap_or_default();
        Self {
            words,
            entry,
            syntax,
            ordered: syntax.has(Mark::Ordered) || bsd && syntax.has(Mark::Gnu) && !syntax.has(Mark::Permutes),
            word: 1,
            letter: 0,
            bsd,
            wants_subcommand: entry.is_some_and(Entry::has_subcommands),
            options_ended: false,
            after_dashes: false,
            after_unknown: false,
        }
    }

    /// Whether all the remaining words are operands.
    pub fn only_operands_remain(&self) -> bool {
        self.options_ended && !self.wants_subcommand
    }

    /// Whether a subcommand may still follow.
    pub fn wants_subcommand(&self) -> bool {
        self.wants_subcommand
    }

    /// A parser that starts again at the operand that this one has just read.
    pub fn rewound_to(&self, operand: Operand) -> Self {
        Self { word: operand.word, options_ended: !operand.among_options, after_unknown: operand.maybe_value, ..*self }
    }

    pub fn operands(self) -> impl Iterator<Item = Operand> + Clone {
        self.filter_map(|argument| match argument {
            Argument::Operand(operand) => Some(operand),
            _ => None,
        })
    }

    #[inline]
    fn operand(&mut self) -> Operand {
        let operand = Operand {
            word: self.word,
            maybe_value: core::mem::take(&mut self.after_unknown),
            among_options: !self.options_ended,
            after_dashes: self.after_dashes,
        };
        self.word += 1;
        self.options_ended |= self.ordered && !self.wants_subcommand;
        operand
    }

    fn subcommand(&mut self) -> Argument {
        let word = self.word;
        let (text, literal) = (self.words.bytes(word), self.words.kind(word) == WordKind::Literal);
        if let Some((entry, name)) = self.entry.filter(|_| literal).and_then(|entry| entry.subcommand(text)) {
            let doubtful = self.after_dashes;
            *self = Self { word: word + 1, ..Self::new(self.words, Some(entry), self.bsd) };
            return Argument::Subcommand { word, name, doubtful };
        }
        // `cargo +nightly test`
        if text.starts_with(b"+") {
            self.word += 1;
            return match self.entry.and_then(|entry| entry.long_option(text, false)) {
                Some(known) => Argument::Option { word, known, value: None, doubtful: false },
                None => Argument::Unknown { word, id: OptionId::Long(Piece::Word(word as u32)), value: None },
            };
        }
        self.wants_subcommand = self.after_unknown || !literal;
        Argument::Operand(self.operand())
    }

    /// Reads from a word that starts with a dash.
    fn option(&mut self) -> Option<Argument> {
        let text = self.words.bytes(self.word);
        self.after_unknown = false;
        if text == b"--" && !self.after_dashes {
            self.word += 1;
            self.after_dashes = true;
            // find's expression goes on after `--`.
            self.options_ended = self.entry.is_none_or(|entry| entry.handler != Handler::Find);
            return self.next();
        }
        Some(if text[1] == b'-' {
            self.long_option(text, 2)
        } else if self.syntax.has(Mark::SingleDash) {
            self.long_option(text, 1)
        } else {
            self.letter = self.letter.max(1);
            self.short_option(text)
        })
    }

    fn long_option(&mut self, text: &[u8], dashes: usize) -> Argument {
        let word = self.word;
        self.word += 1;
        let equals = text.iter().position(|&byte| byte == b'=');
        let end = equals.unwrap_or(text.len());
        let name = &text[dashes..end];
        let attached = equals.map(|at| Piece::part(word, at + 1..text.len()));
        let exact = self.entry.and_then(|entry| match name {
            [letter] if self.syntax.has(Mark::SingleDash) => entry.short_option(*letter, self.bsd),
            _ => entry.long_option(name, self.bsd),
        });
        if let Some(known) = exact {
            // `xxd -cols=8` ignores the `=8` and takes the next word.
            let doubtful = attached.is_some() && self.syntax.has(Mark::SingleDash) && self.syntax.has(Mark::Detached);
            return self.with_value(word, known, attached, doubtful);
        }
        // `-Dname=value`, in the manner of Java's tools
        let property = self
            .entry
            .filter(|_| dashes == 1 && text.starts_with(b"-D"))
            .and_then(|entry| entry.short_option(b'D', false));
        if let Some(known) = property.filter(|known| known.action.role == Role::Setting) {
            return self.with_value(word, known, Some(Piece::part(word, 2..text.len())), false);
        }
        let gnu = self.syntax.has(Mark::Gnu);
        let abbreviates = (gnu || self.syntax.has(Mark::Abbreviates)) && !name.is_empty();
        match self.entry.filter(|_| abbreviates).and_then(|entry| entry.abbreviated_option(name)) {
            Some(known) => self.with_value(word, known, attached, !gnu),
            None => {
                self.after_unknown = attached.is_none();
                Argument::Unknown { word, id: OptionId::Long(Piece::part(word, dashes..end)), value: attached }
            }
        }
    }

    fn short_option(&mut self, text: &[u8]) -> Argument {
        let (word, start) = (self.word, self.letter);
        let first = text[start];
        if first.is_ascii_digit() && self.syntax.has(Mark::Numbers) {
            let end = start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            self.go_to(text, end);
            return Argument::Count { word, digits: Piece::part(word, start..end) };
        }
        let Some(known) = self.entry.and_then(|entry| entry.short_option(first, self.bsd)) else {
            let letter = self.words.text(word)[start..].chars().next().unwrap_or_default();
            self.go_to(text, start + letter.len_utf8());
            self.after_unknown = true;
            return Argument::Unknown { word, id: OptionId::Short(letter), value: None };
        };
        if known.action.arity == Arity::None {
            self.go_to(text, start + 1);
            if self.letter > 0 && known.action.marks.has(Mark::GluesOperand) {
                (self.letter, self.options_ended) = (0, true);
            }
            // ugrep's `-Z` takes a value, so `-Zbest` is no cluster there.
            let doubtful = self.letter > 0 && known.action.marks.has(Mark::Joined) && text[self.letter] == b'b';
            return Argument::Option { word, known, value: None, doubtful };
        }
        self.go_to(text, text.len());
        let rest = &text[start + 1..];
        let attached = (!rest.is_empty()).then(|| Piece::part(word, start + 1..text.len()));
        // Some parsers drop the `=` of `-f=FILE`, and others keep it.
        let doubtful = self.syntax.has(Mark::Detached) && !rest.iter().all(u8::is_ascii_digit)
            || rest.starts_with(b"=") && rest.len() > 1 && !(self.syntax.has(Mark::Gnu) && known.action.role == Role::Text)
            // `head -5c FILE` is an old spelling, in which the `c` takes no value.
            || self.syntax.has(Mark::Numbers) && text[1].is_ascii_digit();
        self.with_value(word, known, attached, doubtful)
    }

    fn go_to(&mut self, text: &[u8], letter: usize) {
        self.letter = if letter < text.len() { letter } else { 0 };
        self.word += usize::from(self.letter == 0);
    }

    fn with_value(&mut self, word: usize, known: Known, attached: Option<Piece>, mut doubtful: bool) -> Argument {
        let value = match known.action.arity {
            Arity::None => {
                doubtful |= attached.is_some();
                attached
            }
            Arity::Attached => attached,
            Arity::One => attached.or_else(|| self.value(known, &mut doubtful)),
            arity @ (Arity::FirstOfTwo | Arity::SecondOfTwo) => {
                doubtful |= attached.is_some();
                let (first, second) = (self.value(known, &mut doubtful), self.value(known, &mut doubtful));
                if arity == Arity::FirstOfTwo { first } else { second }
            }
        };
        Argument::Option { word, known, value, doubtful }
    }

    /// Takes the next word as a value, unless the program may take it for an option.
    fn value(&mut self, known: Known, doubtful: &mut bool) -> Option<Piece> {
        if self.word == self.words.len() {
            return None;
        }
        if !self.syntax.has(Mark::Gnu) && !self.syntax.has(Mark::Getopt) && !known.action.marks.has(Mark::Getopt) {
            *doubtful |= self.words.kind(self.word) == WordKind::UnknownOne;
            if matches!(self.words.bytes(self.word), [b'-', next, ..] if !next.is_ascii_digit()) {
                *doubtful = true;
                return None;
            }
        }
        let is_subcommand = || self.entry.is_some_and(|entry| entry.subcommand(self.words.bytes(self.word)).is_some());
        if self.wants_subcommand && self.syntax.has(Mark::FirstWord) && is_subcommand() {
            *doubtful = true;
            return None;
        }
        *doubtful |= known.action.marks.has(Mark::Joined);
        self.word += 1;
        Some(Piece::Word(self.word as u32 - 1))
    }
}

impl Iterator for Arguments<'_> {
    type Item = Argument;

    #[inline]
    fn next(&mut self) -> Option<Argument> {
        if self.word >= self.words.len() {
            return None;
        }
        if !self.options_ended && matches!(self.words.bytes(self.word), [b'-', _, ..]) {
            self.option()
        } else if self.wants_subcommand {
            Some(self.subcommand())
        } else {
            Some(Argument::Operand(self.operand()))
        }
    }
}
