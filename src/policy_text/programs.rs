//! A file's `[programs]`, kept with its text so that a fault can name its line.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};

use crate::{ProgramFault, ProgramTables, Programs};

#[derive(Clone)]
pub struct OwnPrograms {
    pub tables: ProgramTables,
    /// Each entry, by its name.
    pub entries: BTreeMap<String, ProgramEntry>,
    /// The name and the text of the file.
    pub origin: String,
    pub text: String,
}

#[derive(Clone)]
pub struct ProgramEntry {
    /// The offset of its name in the file.
    pub start: usize,
    /// What it says, free of comments, layout and the order of keys.
    pub meaning: serde_json::Value,
}

impl OwnPrograms {
    /// Lays these over `programs`, and gives the warnings.
    pub fn add_to(&self, programs: &mut Programs) -> Result<Vec<String>> {
        let (extended, warnings) = programs.with(&self.tables).map_err(|fault| anyhow!(self.locate(&fault)))?;
        *programs = extended;
        Ok(warnings.iter().map(|warning| self.locate(warning)).collect())
    }

    fn locate(&self, fault: &ProgramFault) -> String {
        let start = self.entries.get(fault.entry()).map_or(0, |entry| entry.start);
        format!("{}:{}: {fault}", self.origin, fault.line(&self.text, start))
    }
}
