//! The names of the presets.

use core::fmt;
use core::str::FromStr;

use super::Preset;

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 3] = [Self::Edit, Self::Dev, Self::Remote];

    /// The name by which policy files and the command line know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Edit => "edit",
            Self::Dev => "dev",
            Self::Remote => "remote",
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
        formatter.write_str("unknown preset; the presets are `edit`, `dev` and `remote`")
    }
}

impl core::error::Error for UnknownPreset {}
