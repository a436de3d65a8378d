//! What is known of programs, as tables of plain records that refer to each other by index. They hold no pointers, so
//! the built-in catalog costs nothing at process start.

mod hazard;
mod names;
mod value;
mod vocabulary;

use alloc::borrow::Cow;
use core::ops::Range;

pub(crate) use hazard::*;
pub(crate) use names::{Name, NameTable, head};
pub(crate) use value::{Value, WordList, bit};
pub(crate) use vocabulary::{Handler, Language, Marker, Markers, Role, Subject};

use super::{Class, Output};

/// The built-in entries, and perhaps a user's own after them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    pub text: Cow<'static, str>,
    pub names: NameTable,
    pub entries: Cow<'static, [Entry]>,
    pub modes: Cow<'static, [Mode]>,
    pub slots: Cow<'static, [Slot]>,
    pub options: Cow<'static, [KnownOption]>,
    pub printings: Cow<'static, [Printing]>,
    pub values: Cow<'static, [Value]>,
    pub hazardous: Cow<'static, [Hazardous]>,
    pub harms: Cow<'static, [KnownHarm]>,
    /// Names of `hazardous`.
    pub hazardous_programs: Rows,
    /// Names of `entries`.
    pub programs: Rows,
    /// The names that entries refer to: `@set`, of `entries`, and those of `values`.
    pub shared: Rows,
}

/// Adjacent rows of one table, or bytes of the text: the first, and how many. A count compresses better than an end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rows(pub u32, pub u32);

impl Rows {
    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.0 as usize + self.1 as usize
    }

    pub fn is_empty(self) -> bool {
        self.1 == 0
    }
}

/// A program, a subcommand or a set of options.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub name: Rows,
    /// Names that rules take for `name`.
    pub aliases: Rows,
    /// Names of `entries`.
    pub subcommands: Rows,
    /// Names of `options`, with those of its sets: `-n` for a short one, and `number` for `--number`.
    pub options: Rows,
    pub bsd_options: Rows,
    /// How it works unless one of its `modes` holds.
    pub usual: Mode,
    pub modes: Rows,
    pub printings: Rows,
    pub handler: Option<Handler>,
    /// What its subcommands inherit.
    pub passed_marks: Markers,
    pub passed_options: Rows,
}

impl Entry {
    pub fn has(&self, mark: Marker) -> bool {
        self.usual.marks.has(mark)
    }

    pub fn has_subcommands(&self) -> bool {
        !self.subcommands.is_empty()
    }
}

/// One way in which an entry works, such as sed's editing in place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mode {
    /// It holds once the options have switched on all these marks and names.
    pub needed_marks: Markers,
    pub needed_names: Rows,
    pub class: Class,
    pub marks: Markers,
    /// Rows of `slots`. If it `repeats`, the last takes any number of operands.
    pub operands: Rows,
    pub repeats: bool,
    pub after_dashes: Option<Slot>,
    pub prints: Output,
}

/// What a word in some position is: its role, and the row of `values` that must accept it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub role: Role,
    pub value: Option<u32>,
}

impl Slot {
    pub const ANY_TEXT: Self = Self { role: Role::Text, value: None };
}

/// An option, under all its spellings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownOption {
    pub arity: Arity,
    pub slot: Slot,
    /// Whether the entry's class covers it.
    pub listed: bool,
    pub marks: Markers,
    /// The name of the mode that it switches on, if any.
    pub mode: Rows,
    /// Names of the options that rules see in its place, if any.
    pub means: Rows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arity {
    Nothing,
    /// A value only if it is in the same word.
    Attached,
    One,
    /// Two words, of which the slot describes the first. The other is text.
    FirstOfTwo,
    SecondOfTwo,
}

/// What an entry prints when it has exactly these arguments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Printing {
    /// Names in order. One without text stands for any word that its row of `values` accepts.
    pub arguments: Rows,
    pub output: Output,
    /// Whether the BSD tool puts blanks around it.
    pub padded: bool,
}

impl Catalog {
    pub fn text(&self, bytes: Rows) -> &str {
        &self.text[bytes.range()]
    }

    /// The program of this exact name.
    pub fn program(&self, name: &[u8]) -> Option<&Entry> {
        self.find(self.programs, name).map(|name| &self.entries[name.target as usize])
    }

    pub fn subcommand(&self, parent: &Entry, name: &[u8]) -> Option<&Entry> {
        self.find(parent.subcommands, name).map(|name| &self.entries[name.target as usize])
    }

    /// The row of `options` for `-n` or `number`.
    pub fn option(&self, entry: &Entry, name: &[u8], bsd: bool) -> Option<u32> {
        let replaced = if bsd { self.find(entry.bsd_options, name) } else { None };
        replaced.or_else(|| self.find(entry.options, name)).map(|name| name.target)
    }

    /// The one option that has a long spelling with this start.
    pub fn abbreviated_option(&self, entry: &Entry, start: &[u8]) -> Option<u32> {
        let mut rows = self.starting_with(entry.options, start).map(|(_, row)| row);
        rows.next().filter(|&first| rows.all(|other| other == first))
    }
}
