//! What one analysis may spend on going over text again, which keeps its work linear.

use crate::limits::{MAX_EXTRA_STEPS, SPARE_COPY_BYTES};

#[derive(Default)]
pub(super) struct Budget {
    steps: usize,
    copy_bytes: usize,
}

impl Budget {
    pub fn new(command: &str) -> Self {
        Self { steps: MAX_EXTRA_STEPS, copy_bytes: 2 * command.len() + SPARE_COPY_BYTES }
    }

    /// Takes `steps`, and says whether there were that many.
    pub fn afford(&mut self, steps: usize) -> bool {
        let affordable = steps <= self.steps;
        self.steps = self.steps.saturating_sub(steps);
        affordable
    }

    /// Takes `bytes` for an inner script or a launched command, and says whether any are left.
    pub fn afford_copy(&mut self, bytes: usize) -> bool {
        self.copy_bytes = self.copy_bytes.saturating_sub(bytes);
        self.can_copy()
    }

    pub fn has_steps(&self) -> bool {
        self.steps > 0
    }

    pub fn can_copy(&self) -> bool {
        self.copy_bytes > 0
    }
}
