//! One way to read a command: a choice of shell, and of one value for each expansion.

use smallvec::SmallVec;

use super::WordId;
use super::hazards::Load;
use super::values::{Atom, Value, Values};
use crate::limits::MAX_READINGS;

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
    Posix,
    Variable(u8),
    Expansion(u32),
    Detached(WordId),
}

#[derive(Clone, Copy)]
struct Choice {
    subject: Subject,
    taken: u8,
    count: u8,
    /// Whether it is between a heredoc's text and nothing, as a whole argument or the whole value of an option.
    is_message: bool,
}

/// The values of one expansion, and the variable's slot, by which both uses in `cp $f $f.bak` get the same one.
#[derive(Clone, Copy)]
pub(super) struct Surveyed {
    pub value: Value,
    pub slot: Option<u8>,
    pub load: Load,
}

/// Counts through the choices that a command turns out to have: `cat {a,b}` has one reading for each shell, and most
/// commands have a single one.
pub(super) struct Reading {
    choices: SmallVec<[Choice; MAX_CHOICES]>,
    /// The command's first entry of `surveyed`, and the next to be used.
    pub first: usize,
    pub next: usize,
    /// How many readings have begun.
    count: usize,
    /// Whether the command only reads the commits that it names.
    pub takes_branch: bool,
}

impl Reading {
    pub fn new(first: usize) -> Self {
        Self { choices: SmallVec::new(), first, next: first, count: 0, takes_branch: false }
    }

    pub fn is_first(&self) -> bool {
        self.count == 1
    }

    /// To be asked only where the shells differ, since it triples the readings.
    pub fn shell(&mut self) -> Shell {
        [Shell::Bash, Shell::Dash, Shell::Zsh][self.choose(Subject::Shell, 3)]
    }

    /// Whether it is bash, and was not started as `sh`.
    pub fn is_plain_bash(&mut self) -> bool {
        self.shell() == Shell::Bash && self.choose(Subject::Posix, 2) == 0
    }

    /// Whether the program that is `word` printed no branch in this reading. Another may still have printed `HEAD`.
    pub fn is_detached(&mut self, word: WordId) -> bool {
        self.choose(Subject::Detached(word), 2) == 1
    }

    fn choose(&mut self, subject: Subject, count: usize) -> usize {
        if let Some(choice) = self.choices.iter().find(|choice| choice.subject == subject) {
            return usize::from(choice.taken).min(count - 1);
        }
        if count > 1 && self.choices.len() < MAX_CHOICES {
            self.choices.push(Choice { subject, taken: 0, count: count as u8, is_message: false });
        } else if count > 1 {
            self.count = MAX_READINGS + 1;
        }
        0
    }

    pub fn is_too_many(&self) -> bool {
        self.count > MAX_READINGS
    }

    /// The value, in this reading, of the next surveyed expansion.
    pub fn next_atom(&mut self, surveyed: &[Surveyed], values: &Values) -> Atom {
        let Surveyed { value, slot, .. } = surveyed[self.next];
        let subject = slot.map_or(Subject::Expansion(self.next as u32), Subject::Variable);
        self.next += 1;
        values.atoms(value)[self.choose(subject, values.atoms(value).len())]
    }

    /// Notes that the latest expansion is a heredoc that stands alone, as in `-m "$(cat <<EOF …)"`.
    pub fn note_message(&mut self) {
        let subject = Subject::Expansion(self.next as u32 - 1);
        self.choices.iter_mut().for_each(|choice| choice.is_message |= choice.subject == subject);
    }

    /// Leaves out the readings in which such a heredoc is empty, since a rule for the command could not name them too.
    pub fn trust_messages(&mut self) {
        self.choices.iter_mut().filter(|choice| choice.is_message).for_each(|choice| choice.count = choice.taken + 1);
    }

    /// Begins the next reading, if there is one.
    pub fn advance(&mut self) -> bool {
        (self.next, self.count) = (self.first, self.count + 1);
        while let Some(choice) = self.choices.last_mut() {
            if choice.taken + 1 < choice.count {
                choice.taken += 1;
                return true;
            }
            self.choices.pop();
        }
        self.is_first()
    }
}
