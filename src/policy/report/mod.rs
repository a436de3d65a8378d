//! What a check answers: the verdict, its reasons and the grants on offer. Text is only made when someone asks for it.

mod code;
mod debug;
#[cfg(feature = "serde")]
mod json;
mod offer;
mod reason;
mod text;
mod verdict;

pub use crate::code::Code;
pub(super) use crate::code::Tier;
pub use offer::Offer;
pub use reason::Reason;
pub use text::quote;
pub use verdict::{Segment, Verdict};
