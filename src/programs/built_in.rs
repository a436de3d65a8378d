//! The catalog that `build.rs` makes of `catalog/*.toml`, as `BUILT_IN`, and a constant for each of its values.

#![allow(dead_code, reason = "only the entries name most values")]

use alloc::borrow::Cow::Borrowed;

use super::catalog::{Arity::*, *};
use super::{Class::*, Output::*, Preset::*};
use crate::code::Code::{ChangesInfrastructure, DestroysData, HarmsSystem, LosesWork, Publishes, RewritesRemote};

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

/// A value of the built-in catalog, for Rust code to test words with.
#[derive(Clone, Copy)]
pub(super) struct NamedValue(u32);

impl NamedValue {
    pub fn accepts(self, word: &str) -> bool {
        BUILT_IN.accepts(self.0, word)
    }

    /// The words that it lists without a `*`.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        BUILT_IN.words(BUILT_IN.values[self.0 as usize].words.unwrap_or_default().exact).map(|(word, _)| word)
    }
}
