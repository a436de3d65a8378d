//! One way to read a command: a choice of shell, and of one value for each expansion.

use smallvec::SmallVec;

use super::values::Atom;
use super::{Code, Walker};
use crate::limits::MAX_READINGS;
use crate::syntax::Span;

/// More choices than this would make more than [`MAX_READINGS`] readings.
const MAX_CHOICES: usize = MAX_READINGS.ilog2() as usize + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shell {
    Bash,
    Dash,
    Zsh,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Shell,
    Variable(u8),
    Expansion(u32),
}

#[derive(Clone, Copy)]
struct Choice {
    subject: Subject,
    taken: u8,
    count: u8,
}

/// An odometer over the choices that a command turns out to have. Most have none, and so a single reading.
pub(super) struct Reading {
    choices: SmallVec<[Choice; MAX_CHOICES]>,
    /// The command's first entry of `surveyed`, and the next to be used.
    first: usize,
    next: usize,
    index: usize,
}

impl Reading {
    pub fn new(first: usize) -> Self {
        Self { choices: SmallVec::new(), first, next: first, index: 0 }
    }

    pub fn is_first(&self) -> bool {
        self.index == 0
    }

    /// To be asked only where the shells differ, since it triples the readings.
    pub fn shell(&mut self) -> Shell {
        [Shell::Bash, Shell::Dash, Shell::Zsh][self.choose(Subject::Shell, 3)]
    }

    fn choose(&mut self, subject: Subject, count: usize) -> usize {
        if let Some(choice) = self.choices.iter().find(|choice| choice.subject == subject) {
            return usize::from(choice.taken).min(count - 1);
        }
        if count > 1 && self.choices.len() < MAX_CHOICES {
            self.choices.push(Choice { subject, taken: 0, count: count as u8 });
        } else if count > 1 {
            self.index = MAX_READINGS;
        }
        0
    }

    fn advance(&mut self) -> bool {
        while let Some(choice) = self.choices.last_mut() {
            if choice.taken + 1 < choice.count {
                choice.taken += 1;
                (self.next, self.index) = (self.first, self.index + 1);
                return true;
            }
            self.choices.pop();
        }
        false
    }
}

impl Walker<'_> {
    /// The value, in this reading, of the next surveyed expansion.
    pub(super) fn next_atom(&self, reading: &mut Reading) -> Atom {
        let surveyed = self.work.surveyed[reading.next];
        let subject = surveyed.slot.map_or(Subject::Expansion(reading.next as u32), Subject::Variable);
        reading.next += 1;
        let atoms = self.work.values.atoms(surveyed.value);
        atoms[reading.choose(subject, atoms.len())]
    }

    /// Moves on to the next reading of the text at `span`. After the last, the surveyed values are dropped.
    #[inline]
    pub(super) fn next_reading(&mut self, reading: &mut Reading, span: Span) -> bool {
        if reading.advance() {
            if reading.index < MAX_READINGS && self.afford(span.range().len()) {
                return true;
            }
            self.doubt(Code::TooManyValues, span);
        }
        self.work.surveyed.truncate(reading.first);
        false
    }
}
