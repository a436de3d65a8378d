//! The outcome of a replay, which is also the `--json` answer.

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};
use shvet::Decision;

use super::groups::Group;
use super::inputs::InputCounts;
use super::suggestions::Suggestion;
use crate::cli::upgrade::Upgrade;

#[derive(Default, Serialize)]
pub struct Summary {
    pub commands: usize,
    pub allowed: usize,
    pub asked: usize,
    pub denied: usize,
    /// The asks that no grant can silence.
    pub one_shot: usize,
    /// The fewest settings that save the most prompts.
    pub best: Option<Best>,
    /// What is denied or needs a person, by reason code.
    pub stopped: Vec<Group>,
    /// The other asks that `best` leaves, by program or place.
    pub still_asking: Vec<Group>,
    /// How many asks need each set of settings.
    #[serde(skip)]
    pub lifted: HashMap<Upgrade, usize>,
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
    /// The same, for the asks that `best` leaves.
    pub rules_after_best: Vec<Suggestion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<Vec<Listed>>,
    /// The commands whose directory no longer exists.
    pub in_missing_directories: usize,
    #[serde(flatten)]
    pub counts: InputCounts,
}

impl Summary {
    pub fn saved_by(&self, upgrade: Upgrade) -> usize {
        self.lifted.iter().filter(|(needed, _)| upgrade.includes(**needed)).map(|(_, count)| count).sum()
    }
}

#[derive(Serialize)]
pub struct Best {
    pub presets: Vec<String>,
    pub deep: bool,
    pub saves: usize,
    /// The shell line that switches them on.
    pub line: String,
}

impl Best {
    pub fn new(upgrade: Upgrade, saves: usize) -> Self {
        Self { presets: upgrade.preset_names(), deep: upgrade.includes(Upgrade::DEEP), saves, line: upgrade.line() }
    }
}

/// A command that was not allowed.
#[derive(Serialize)]
pub struct Listed {
    pub command: String,
    pub cwd: String,
    #[serde(serialize_with = "by_name")]
    pub decision: Decision,
    pub needs_person: bool,
    pub code: &'static str,
    /// The part that asked.
    pub part: String,
    /// The presets, and perhaps `deep`, that together would allow it.
    pub allowed_by: Vec<String>,
    pub can_grant: bool,
}

fn by_name<S: Serializer>(decision: &Decision, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(decision.name())
}
