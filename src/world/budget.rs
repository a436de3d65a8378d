//! The one budget for all that a check does on the disk, and with what it finds there.

use core::cell::Cell;

use crate::limits::{MAX_DISK_STEPS, MAX_WALK_ENTRIES};
use crate::text::glob::has_wildcard;
use crate::world::fs::FsError;

/// Why the world could not answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The user may not look there.
    Denied,
    /// The view failed, or the command changes the place before it gets there.
    Unseen,
    OverBudget,
}

impl From<FsError> for Obstacle {
    fn from(error: FsError) -> Self {
        if error == FsError::Denied { Self::Denied } else { Self::Unseen }
    }
}

pub(crate) type Seen<T> = Result<T, Obstacle>;

/// The steps that one call to the view costs, besides one for each byte of its path.
pub(super) const CALL_STEPS: usize = 128;

/// The steps that one entry of a directory, an index or an ignore file costs.
pub(crate) const ENTRY_STEPS: usize = 64;

pub(crate) struct Budget {
    steps: Cell<usize>,
    entries: Cell<usize>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: MAX_DISK_STEPS.into(), entries: MAX_WALK_ENTRIES.into() }
    }
}

impl Budget {
    pub fn spend(&self, steps: usize) -> Seen<()> {
        take(&self.steps, steps)
    }

    pub fn is_spent(&self) -> bool {
        self.steps.get() == 0 || self.entries.get() == 0
    }

    pub(super) fn spend_entries(&self, entries: usize) -> Seen<()> {
        take(&self.entries, entries).and_then(|()| self.spend(entries * ENTRY_STEPS))
    }

    /// Pays for one match of `pattern` against `text`.
    pub(super) fn spend_match(&self, pattern: MatchCost, text: &str) -> Seen<()> {
        self.spend(pattern.fixed.saturating_add(pattern.for_each_byte.saturating_mul(text.len()) / 8))
    }

    /// Lets a command that is judged again walk as far as it could the first time. The steps stay spent.
    pub(super) fn recount_entries(&self) {
        self.entries.set(MAX_WALK_ENTRIES);
    }
}

fn take(left: &Cell<usize>, wanted: usize) -> Seen<()> {
    let after = left.get().checked_sub(wanted);
    left.set(after.unwrap_or(0));
    after.map(drop).ok_or(Obstacle::OverBudget)
}

/// The most that a match against some patterns can cost.
#[derive(Clone, Copy, Default)]
pub(super) struct MatchCost {
    fixed: usize,
    for_each_byte: usize,
}

impl MatchCost {
    pub fn of(pattern: &str) -> Self {
        Self::default().and(pattern)
    }

    /// `name` and `*.rs` take one comparison. Any other may start again at each byte, and read on at each `[`.
    pub fn and(self, pattern: &str) -> Self {
        let is_plain = !has_wildcard(pattern.strip_prefix('*').unwrap_or(pattern));
        let tries = if is_plain { 0 } else { 1 + pattern.matches('[').count() };
        Self {
            fixed: self.fixed + 2 + pattern.len() / 8,
            for_each_byte: self.for_each_byte.saturating_add(pattern.len().saturating_mul(tries)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_affordable_after_an_overdraft() {
        let budget = Budget::default();
        assert_eq!(budget.spend(MAX_DISK_STEPS + 1), Err(Obstacle::OverBudget));
        budget.recount_entries();
        assert_eq!(budget.spend_entries(1), Err(Obstacle::OverBudget));
    }

    #[test]
    fn a_pattern_that_backtracks_runs_out_where_a_plain_one_does_not() {
        let name = "a".repeat(255);
        let lasts = |pattern: &str| {
            let budget = Budget::default();
            (0..100_000).all(|_| budget.spend_match(MatchCost::of(pattern), &name).is_ok())
        };
        assert!(lasts("*.rs") && !lasts(&"*a".repeat(100)));
    }
}
