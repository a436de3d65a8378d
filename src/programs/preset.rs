//! The names of the presets.

use core::fmt;
use core::str::FromStr;

use super::Preset;

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 9] = [
        Self::Edit,
        Self::Dev,
        Self::Remote,
        Self::Scratch,
        Self::Deps,
        Self::Git,
        Self::Services,
        Self::Cloud,
        Self::Share,
    ];

    /// What the name `standard` stands for: all but `cloud` and `share`.
    pub const STANDARD: [Self; 7] =
        [Self::Edit, Self::Dev, Self::Remote, Self::Scratch, Self::Deps, Self::Git, Self::Services];

    /// The presets that a name stands for: one, or those of `standard`.
    pub fn named(name: &str) -> Result<&'static [Self], UnknownPreset> {
        if name.eq_ignore_ascii_case("standard") {
            return Ok(&Self::STANDARD);
        }
        name.parse::<Self>().map(|preset| core::slice::from_ref(&Self::ALL[preset as usize]))
    }

    /// The name by which policy files and the command line know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Edit => "edit",
            Self::Dev => "dev",
            Self::Remote => "remote",
            Self::Scratch => "scratch",
            Self::Deps => "deps",
            Self::Git => "git",
            Self::Services => "services",
            Self::Cloud => "cloud",
            Self::Share => "share",
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Preset {
    type Err = UnknownPreset;

    fn from_str(name: &str) -> Result<Self, UnknownPreset> {
        Self::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(name)).ok_or(UnknownPreset)
    }
}

/// The error for a name that is not a [`Preset`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownPreset;

impl fmt::Display for UnknownPreset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("unknown preset; the presets are `edit`, `dev`, `remote`, `scratch`, `deps`, `git` and `services` (together `standard`), `cloud` and `share`")
    }
}

impl core::error::Error for UnknownPreset {}
