//! Which role each operand has.

use super::arguments::Operand;
use super::reading::Reading;
use super::table::Shape;
use super::vocabulary::{Mark, Role};
use super::{Fact, Piece, Use, WordKind};

impl Reading<'_> {
    /// Gives each operand the role of its place, or of every place that it may turn out to be in.
    pub fn operands(&mut self, shape: &Shape, operands: impl Iterator<Item = Operand>) {
        let roles = shape.roles();
        let last = roles.len().saturating_sub(1);
        let first = usize::from(self.marks.has(Mark::Given));
        let (mut place, mut shifted) = (first, self.unsure);
        for operand in operands {
            let word = operand.word;
            let several = matches!(self.words.kind(word), WordKind::Glob | WordKind::Found | WordKind::Unknown);
            shifted |= several;
            if operand.after_dashes && self.may_be_read_again(word) {
                self.doubt(word);
            }
            let rest = roles.get(if shape.repeats { place.min(last) } else { place }..).unwrap_or_default();
            let possible = match &shape.after_dashes {
                Some(role) if operand.after_dashes => core::slice::from_ref(role),
                _ => {
                    let runs_rest = rest.last().is_some_and(|role| role.takes_the_rest());
                    if rest.is_empty() || several && !shape.repeats && !runs_rest {
                        self.unlisted(word);
                        self.mention(word);
                    }
                    if several && runs_rest && rest.len() > 1 {
                        self.doubt(word);
                    }
                    place += 1;
                    if shifted && !runs_rest { rest } else { &rest[..rest.len().min(1)] }
                }
            };
            if possible.iter().all(|&role| role == Role::Text) && !(operand.among_options && self.is_unknown(word)) {
                self.text(word);
            }
            for &role in possible.iter().filter(|&&role| role != Role::Text) {
                self.give(role, Piece::Word(word as u32));
                if role.takes_the_rest() {
                    return;
                }
            }
        }
        if self.marks.has(Mark::Here) && (place <= last || place == first || self.unsure) {
            self.give(roles[last], Piece::Fixed("."));
            let prefers_input = self.marks.has(Mark::Piped) && !self.marks.has(Mark::TakesInput) && !shifted;
            if prefers_input
                && let Some(fact) = self.facts().last_mut()
                && let Fact::Path(how @ Use::Search(_), here) = *fact
            {
                *fact = Fact::PathWithoutInput(how, here);
            }
        }
    }

    /// Some of git's subcommands drop the `--` and hand their words to another, which takes them for options.
    fn may_be_read_again(&self, word: usize) -> bool {
        self.marks.has(Mark::Repository)
            && !self.marks.has(Mark::Getopt)
            && (self.words.text(word).starts_with('-') || self.is_unknown(word))
    }
}
