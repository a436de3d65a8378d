//! `Debug` for the views of a verdict, which shows what they say and not the buffers behind them.

use alloc::{string::ToString, vec::Vec};
use core::fmt::{Debug, Formatter, Result};

use super::{Offer, Reason, Segment, Verdict};

impl Debug for Verdict<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let reasons: Vec<_> = self.reasons().collect();
        f.debug_struct("Verdict").field("decision", &self.decision()).field("reasons", &reasons).finish_non_exhaustive()
    }
}

impl Debug for Reason<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_tuple("Reason").field(&self.code()).field(&self.to_string()).finish()
    }
}

impl Debug for Segment<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_tuple("Segment").field(&self.text().to_string()).finish()
    }
}

impl Debug for Offer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_tuple("Offer").field(&self.exact().to_string()).field(&self.dir()).finish()
    }
}
