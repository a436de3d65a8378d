//! Which role each operand has.

use super::arguments::Operand;
use super::catalog::{Marker, Mode, Role, Slot};
use super::describer::Describer;
use super::handlers::git;
use super::{Piece, Use};

/// Whether an operand in this slot makes all later words its own.
fn takes_the_rest(slot: &Slot) -> bool {
    use Role::*;
    matches!(slot.role, Command | NodeTool | PythonTool | Runnable | ScriptFile | JoinedScript | PackageScript)
}

impl Describer<'_> {
    /// Gives each operand the role of its place, or of every place that it may turn out to be in: the glob of
    /// `grep *.txt` gives the pattern and files.
    pub fn operands(&mut self, mode: &Mode, operands: impl Iterator<Item = Operand>) {
        let slots = &self.catalog.slots[mode.operands.range()];
        let last = slots.len().saturating_sub(1);
        let first = usize::from(self.has(Marker::Given));
        let (mut place, mut shifted) = (first, self.unsure);
        for operand in operands {
            let word = operand.word;
            let several = self.words.may_be_several(word);
            shifted |= several;
            if operand.after_dashes && git::may_be_read_again(self, word) {
                self.may_be_any_option(word);
            }
            let rest = slots.get(if mode.repeats { place.min(last) } else { place }..).unwrap_or_default();
            let possible = match &mode.after_dashes {
                Some(slot) if operand.after_dashes => core::slice::from_ref(slot),
                _ => {
                    let runs_rest = rest.last().is_some_and(takes_the_rest);
                    if rest.is_empty() || several && !mode.repeats && !runs_rest {
                        self.unlisted(word);
                        self.mention(word);
                    }
                    if several && runs_rest && rest.len() > 1 {
                        self.may_be_any_option(word);
                    }
                    place += 1;
                    if shifted && !runs_rest { rest } else { &rest[..rest.len().min(1)] }
                }
            };
            if possible.iter().all(|&slot| slot == Slot::ANY_TEXT) && !(operand.among_options && self.is_unknown(word))
            {
                self.text(word);
            }
            for &slot in possible {
                self.fill(slot, Piece::whole(word));
                if takes_the_rest(&slot) {
                    return;
                }
            }
        }
        if self.has(Marker::Here) && (place <= last || place == first || self.unsure) && !slots.is_empty() {
            self.fill(slots[last], Piece::Fixed("."));
        }
        let names_no_file = self.has(Marker::Bare) && slots.last().is_some_and(|slot| slot.role == Role::Reformat);
        // `cargo fmt -- --check`
        let only_checks = || self.has_mode("check") || self.words.text(self.words.len() - 1) == "--check";
        if names_no_file || self.has(Marker::Reformats) && !only_checks() {
            self.uses(Use::Reformat, Piece::Fixed("."));
        }
    }
}
