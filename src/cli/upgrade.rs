//! The presets and the `deep` analysis as a set of switches, and the fewest of them that allow a command.

use shvet::{Analysis, Preset, Settings};

use super::policy_file::PresetName;

const DEEP: u16 = 1 << Preset::ALL.len();

/// Some presets, perhaps with the `deep` analysis.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Upgrade(u16);

impl Upgrade {
    pub const DEEP: Self = Self(DEEP);
    pub const EVERYTHING: Self = Self(2 * DEEP - 1);

    pub fn of(presets: &[Preset]) -> Self {
        Self(presets.iter().fold(0, |bits, &preset| bits | 1 << preset as u16))
    }

    /// What `setup` chooses by default.
    pub fn recommended() -> Self {
        Self::of(&Preset::STANDARD).with(Self::DEEP)
    }

    pub fn in_force(settings: &Settings) -> Self {
        Self::of(&settings.presets).with(if settings.analysis == Analysis::Deep { Self::DEEP } else { Self(0) })
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn includes(self, other: Self) -> bool {
        other.without(self).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn presets(self) -> impl Iterator<Item = Preset> {
        Preset::ALL.into_iter().filter(move |&preset| self.includes(Self::of(&[preset])))
    }

    pub fn apply_to(self, settings: &mut Settings) {
        settings.presets.extend(self.presets());
        if self.includes(Self::DEEP) {
            settings.analysis = Analysis::Deep;
        }
    }

    /// A part of it that still `suffices`, and from which nothing more can be taken. What reaches furthest goes first.
    pub fn least(self, mut suffices: impl FnMut(Self) -> bool) -> Self {
        let parts = Preset::ALL.into_iter().rev().map(|preset| Self::of(&[preset])).chain([Self::DEEP]);
        parts.filter(|&part| self.includes(part)).fold(self, |kept, part| {
            Some(kept.without(part)).filter(|&less| !less.is_empty() && suffices(less)).unwrap_or(kept)
        })
    }

    /// The shortest names for its presets.
    pub fn preset_names(self) -> Vec<String> {
        let standard = Self::of(&Preset::STANDARD);
        let (whole, rest) =
            if self.includes(standard) { (Some(PresetName::STANDARD), self.without(standard)) } else { (None, self) };
        whole.into_iter().chain(rest.presets().map(PresetName::of)).map(|name| name.to_string()).collect()
    }

    /// Those names, then `deep`.
    pub fn names(self) -> Vec<String> {
        self.preset_names().into_iter().chain(self.includes(Self::DEEP).then(|| "deep".into())).collect()
    }

    /// The shell line that switches it on.
    pub fn line(self) -> String {
        let presets = Some(self.preset_names().join(",")).filter(|names| !names.is_empty());
        let presets = presets.map(|names| format!(" --preset {names}")).unwrap_or_default();
        format!("shvet policy add{presets}{}", if self.includes(Self::DEEP) { " --analysis deep" } else { "" })
    }
}
