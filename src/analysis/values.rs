//! What a variable or a substitution may hold: a small set of atoms.

use alloc::{string::String, vec::Vec};
use core::fmt::Write;

use super::budget::Budget;
use super::{PlaceId, Run, WordId};
use crate::limits::{MAX_VALUES, MAX_VARIABLES};
use crate::text::glob::has_wildcard;
use crate::text::path;

/// A number of more digits than this could overflow into a negative one.
pub(super) const MAX_SMALL_DIGITS: usize = 9;

/// One thing that a value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Atom {
    /// Whatever the shell was started with, which may be a secret.
    Inherited,
    /// Any text.
    Unknown,
    /// Any text without a wildcard.
    Plain,
    /// Decimal digits.
    Number,
    /// A minus sign and decimal digits.
    Negative,
    /// Hexadecimal digits.
    Hash,
    /// The name of the pipe of a process substitution.
    Pipe,
    /// The name of the current branch in `place`, or nothing, as the program that is `word` printed it.
    Branch { word: WordId, place: PlaceId },
    /// Nothing, since `mktemp` failed. Only as a quoted word of its own is that followed, so that so rare a failure
    /// makes `rm -rf "$t"/*` ask, and is not taken for a certain wipe.
    NoPath,
    /// This run of [`Values::text`].
    Text(Run),
    /// One match of the glob that is word `word` of the effects, expanded in `place`.
    Match { word: WordId, place: PlaceId },
}

const EMPTY: Atom = Atom::Text(Run { start: 0, end: 0 });

/// The atoms that every call starts with, laid out so that each constant of [`Value`] is a run of them.
const COMMON: [Atom; 9] =
    [Atom::Inherited, Atom::Unknown, Atom::Plain, Atom::Pipe, Atom::Negative, Atom::Number, EMPTY, Atom::Hash, EMPTY];

/// A run of [`Values::atoms`]; never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Value(Run);

impl Value {
    pub const INHERITED: Self = Self::common(0, 1);
    pub const UNKNOWN: Self = Self::common(1, 2);
    pub const PLAIN: Self = Self::common(2, 3);
    pub const PIPE: Self = Self::common(3, 4);
    pub const INTEGER: Self = Self::common(4, 6);
    pub const NUMBER: Self = Self::common(5, 6);
    pub const NUMBER_OR_EMPTY: Self = Self::common(5, 7);
    pub const EMPTY: Self = Self::common(6, 7);
    pub const HASH_OR_EMPTY: Self = Self::common(7, 9);

    const fn common(start: u32, end: u32) -> Self {
        Self(Run { start, end })
    }
}

/// An index of [`Values::bindings`]. The first has every variable inherited.
pub(super) type BindingsId = u32;

/// Every value of one analysis. Nothing in it changes once it is added.
#[derive(Default)]
pub(super) struct Values {
    text: String,
    /// Room for the name of a directory or a variable.
    pub spare: String,
    atoms: Vec<Atom>,
    /// The variable in each slot, as runs of `text`.
    names: Vec<Run>,
    bindings: Vec<[Value; MAX_VARIABLES]>,
}

impl Values {
    pub fn clear(&mut self) {
        if self.atoms.is_empty() {
            self.atoms.extend(COMMON);
            self.bindings.push([Value::INHERITED; MAX_VARIABLES]);
        }
        self.text.clear();
        self.atoms.truncate(COMMON.len());
        self.names.clear();
        self.bindings.truncate(1);
    }

    pub fn atoms(&self, value: Value) -> &[Atom] {
        &self.atoms[value.0.range()]
    }

    pub fn str(&self, run: Run) -> &str {
        &self.text[run.range()]
    }

    /// Each text that a value may be, and `None` for each other atom.
    pub fn texts(&self, value: Value) -> impl Iterator<Item = Option<&str>> {
        self.atoms(value).iter().map(|&atom| if let Atom::Text(run) = atom { Some(self.str(run)) } else { None })
    }

    pub fn has_no_wildcard(&self, value: Value) -> bool {
        let is_unknown = |atom: &Atom| matches!(atom, Atom::Inherited | Atom::Unknown | Atom::Match { .. });
        !(self.atoms(value).iter().any(is_unknown) || self.texts(value).flatten().any(has_wildcard))
    }

    pub fn one(&mut self, atom: Atom) -> Value {
        self.atoms.push(atom);
        Value(Run::new(self.atoms.len() - 1, self.atoms.len()))
    }

    pub fn text(&mut self, text: &str) -> Value {
        let run = Run::append(&mut self.text, text);
        self.one(Atom::Text(run))
    }

    pub fn text_or_empty(&mut self, text: &str) -> Value {
        let run = Run::append(&mut self.text, text);
        self.atoms.extend([Atom::Text(run), EMPTY]);
        Value(Run::new(self.atoms.len() - 2, self.atoms.len()))
    }

    /// A new temporary path, with a name of its own for each `number`, and then the failure to make one.
    pub fn temporary_path(&mut self, number: usize) -> Value {
        let start = self.text.len();
        // Writing to a string cannot fail.
        let _ = write!(self.text, "/tmp/tmp.shvet-new-{number}");
        self.atoms.extend([Atom::Text(Run::new(start, self.text.len())), Atom::NoPath]);
        Value(Run::new(self.atoms.len() - 2, self.atoms.len()))
    }

    /// The output of a substitution that has succeeded.
    pub fn on_success(&self, value: Value) -> Value {
        let is_temporary = matches!(self.atoms(value), [_, Atom::NoPath]);
        Value(Run { end: value.0.end - u32::from(is_temporary), ..value.0 })
    }

    /// The clean path that `step` leads to from the text `start`, by name alone.
    pub fn path(&mut self, start: Run, step: &str, budget: &mut Budget) -> Option<Value> {
        self.spare.replace_range(.., &self.text[start.range()]);
        path::follow(&mut self.spare, step);
        let run = budget.afford(self.spare.len()).then(|| Run::append(&mut self.text, &self.spare))?;
        Some(self.one(Atom::Text(run)))
    }

    /// The value that may be either.
    pub fn union(&mut self, one: Value, other: Value) -> Value {
        if self.covers(one, other) {
            return one;
        }
        if self.covers(other, one) {
            return other;
        }
        if one.0.len() + other.0.len() > MAX_VALUES {
            return self.widen(one, other);
        }
        let start = self.atoms.len();
        self.atoms.extend_from_within(one.0.range());
        for index in other.0.range() {
            let atom = self.atoms[index];
            if !self.has(one, atom) {
                self.atoms.push(atom);
            }
        }
        Value(Run::new(start, self.atoms.len()))
    }

    /// A value that covers both and cannot grow much further, so that a loop's analysis ends.
    pub fn widen(&self, one: Value, other: Value) -> Value {
        [Value::NUMBER, Value::NUMBER_OR_EMPTY, Value::INTEGER, Value::UNKNOWN]
            .into_iter()
            .find(|&wide| self.covers(wide, one) && self.covers(wide, other))
            .unwrap_or(Value::INHERITED)
    }

    /// Whether `wide` may be anything that `narrow` may be.
    pub fn covers(&self, wide: Value, narrow: Value) -> bool {
        wide == narrow || self.atoms(narrow).iter().all(|&atom| self.has(wide, atom))
    }

    fn has(&self, value: Value, atom: Atom) -> bool {
        self.atoms(value).iter().any(|&held| match (held, atom) {
            (Atom::Inherited, _) => true,
            (Atom::Unknown, _) => atom != Atom::Inherited,
            (Atom::Number, Atom::Text(run)) => run.len() <= MAX_SMALL_DIGITS && is_number(self.str(run)),
            (Atom::Text(held), Atom::Text(run)) => self.str(held) == self.str(run),
            _ => held == atom,
        })
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|&run| self.str(run) == name)
    }

    pub fn bindings(&self, id: BindingsId) -> [Value; MAX_VARIABLES] {
        self.bindings[id as usize]
    }

    pub fn add_bindings(&mut self, values: [Value; MAX_VARIABLES]) -> BindingsId {
        self.bindings.push(values);
        self.bindings.len() as BindingsId - 1
    }

    /// `id` with `name` set. Past the last slot a variable simply stays inherited.
    pub fn bind(&mut self, id: BindingsId, name: &str, value: Value) -> BindingsId {
        let slot = self.slot(name).unwrap_or(self.names.len());
        if slot == MAX_VARIABLES {
            return id;
        }
        if slot == self.names.len() {
            self.names.push(Run::append(&mut self.text, name));
        }
        let mut values = self.bindings(id);
        values[slot] = value;
        self.add_bindings(values)
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
