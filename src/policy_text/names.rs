//! The names that a policy file and the flags give to presets and hazards.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, anyhow};

use crate::{Code, Preset, UnknownPreset};

/// One preset, or all those of `standard`.
#[derive(Clone, Copy, PartialEq)]
pub struct PresetName(pub &'static [Preset]);

impl PresetName {
    pub const STANDARD: Self = Self(&Preset::STANDARD);

    pub fn of(preset: Preset) -> Self {
        let all: &'static [Preset] = &Preset::ALL;
        Self(&all[preset as usize..][..1])
    }

    /// What it allows, to follow "it".
    pub fn summary(self) -> &'static str {
        match self.0 {
            [Preset::Edit] => "changes files in the workspace",
            [Preset::Dev] => "runs the project's builds, tests and scripts",
            [Preset::Remote] => "reads from the project's forge and registries",
            [Preset::Scratch] => "reads and writes your own temporary files",
            [Preset::Deps] => "reads and installs the project's dependencies",
            [Preset::Git] => "runs local git commands that lose nothing",
            [Preset::Services] => "looks at what runs on this machine",
            [Preset::Cloud] => "reads through kubectl, helm, aws, gcloud, az and terraform",
            [Preset::Share] => "pushes branches, and opens pull requests and issues",
            _ => "edits, builds, tests, installs and runs local git in the project",
        }
    }
}

impl FromStr for PresetName {
    type Err = UnknownPreset;

    fn from_str(name: &str) -> Result<Self, UnknownPreset> {
        Preset::named(name.trim()).map(Self)
    }
}

impl fmt::Display for PresetName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if let [preset] = self.0 { preset.name() } else { "standard" })
    }
}

/// A reason code, however it is cased and with `_` for `-`.
pub fn code_named(name: &str) -> Option<Code> {
    name.trim().to_lowercase().replace('_', "-").parse().ok()
}

pub fn hazard_named(name: &str) -> Result<Code, Error> {
    code_named(name).filter(|code| code.is_hazard()).ok_or_else(|| {
        let names: Vec<_> = Code::hazards().map(Code::name).collect();
        match nearest(name, names.iter().copied()) {
            Some(nearest) => anyhow!("`{name}` is not a hazard; did you mean `{nearest}`?"),
            None => anyhow!("`{name}` is not a hazard; the hazards are {}", names.join(", ")),
        }
    })
}

/// The known word that `typed` was most likely meant to be, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|word| (strsim::jaro(&typed, word), word));
    scored.filter(|(likeness, _)| *likeness >= 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}
