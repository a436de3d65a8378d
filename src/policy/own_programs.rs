//! A user's own programs, laid over the built-in catalog.

use alloc::sync::Arc;
use core::fmt;
#[cfg(feature = "serde")]
use {
    crate::programs::loader::{Fault, Table},
    alloc::{collections::BTreeMap, string::String, vec::Vec},
};

use crate::programs::{BUILT_IN, Catalog};

/// What is known of programs. The default is the built-in catalog, which costs nothing.
#[derive(Clone, Default)]
pub struct Programs(Option<Arc<Catalog>>);

impl Programs {
    pub(super) fn catalog(&self) -> &Catalog {
        self.0.as_deref().unwrap_or(&BUILT_IN)
    }

    pub(super) fn has_own(&self) -> bool {
        self.0.is_some()
    }

    /// Whether a user's entry has this very name, and it is a relative path.
    pub(super) fn has_relative_path(&self, name: &str) -> bool {
        let has_entry = |catalog: &Catalog| catalog.program(name.as_bytes()).is_some();
        self.0.as_deref().is_some_and(has_entry) && name.contains('/') && !name.starts_with('/')
    }

    /// Whether there is an entry for the program of this name or path.
    pub fn knows(&self, program: &str) -> bool {
        self.catalog().look_up(program).is_some()
    }

    /// The names of the built-in programs.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        BUILT_IN.words(BUILT_IN.programs).map(|(name, _)| name)
    }

    /// These programs and further ones, with a warning for each entry that an earlier one of the same name wins over.
    #[cfg(feature = "serde")]
    pub fn with(&self, tables: &ProgramTables) -> Result<(Self, Vec<ProgramFault>), ProgramFault> {
        if tables.is_empty() {
            return Ok((self.clone(), Vec::new()));
        }
        let (catalog, warnings) = self.catalog().with(&tables.0).map_err(ProgramFault)?;
        Ok((Self(Some(Arc::new(catalog))), warnings.into_iter().map(ProgramFault).collect()))
    }
}

impl fmt::Debug for Programs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Programs").field("has_own", &self.has_own()).finish()
    }
}

/// The `[programs]` table of a policy file, as it is written. `docs/adding-a-program.md` describes its entries.
#[cfg(feature = "serde")]
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(transparent)]
pub struct ProgramTables(BTreeMap<String, Table>);

#[cfg(feature = "serde")]
impl ProgramTables {
    /// The name of each entry, such as `acme status`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether it has no entry.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// What is wrong with an entry of [`ProgramTables`].
#[cfg(feature = "serde")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramFault(Fault);

#[cfg(feature = "serde")]
impl ProgramFault {
    /// The name of the entry.
    pub fn entry(&self) -> &str {
        &self.0.table
    }

    /// The line of the fault, in TOML text where the entry's name starts at the byte `entry_start`.
    pub fn line(&self, text: &str, entry_start: usize) -> usize {
        self.0.line(text, entry_start)
    }
}

#[cfg(feature = "serde")]
impl fmt::Display for ProgramFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(feature = "serde")]
impl core::error::Error for ProgramFault {}
