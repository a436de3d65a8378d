//! The outcome of a replay, which is also the `--json` answer.

use std::collections::BTreeMap;

use serde::Serialize;

use super::inputs::InputCounts;
use super::suggestions::Suggestion;

#[derive(Default, Serialize)]
pub struct Summary {
    pub commands: usize,
    pub allowed: usize,
    pub asked: usize,
    pub denied: usize,
    /// The asks that no grant can silence.
    pub one_shot: usize,
    /// The prompts that each preset would save. Those that are on already are left out.
    pub presets: BTreeMap<String, usize>,
    /// The prompts that the `deep` analysis would save.
    pub deep: usize,
    /// The prompts left if every wider grant were kept when first offered.
    pub left_with_grants: usize,
    /// The same, with every preset and `deep` as well.
    pub left_with_everything: usize,
    /// The asks, by the code of the deciding reason.
    pub reasons: BTreeMap<&'static str, usize>,
    pub rules: Vec<Suggestion>,
    /// The commands whose directory no longer exists.
    pub in_missing_directories: usize,
    #[serde(flatten)]
    pub counts: InputCounts,
}
