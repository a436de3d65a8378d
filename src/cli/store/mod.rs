//! The versioned JSON files in which shvet keeps what a person has approved. docs/grants.md gives the formats.

pub mod grants;
pub mod trust;

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::files;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Store<T> {
    version: u32,
    entries: Vec<T>,
}

/// The entries of a store, from its text. A file that is not there has none.
fn parse<'a, T: Deserialize<'a>>(path: &Path, text: Option<&'a str>) -> Result<Vec<T>> {
    #[derive(Deserialize)]
    struct AnyStore {
        version: u32,
    }
    let Some(text) = text.map(|text| text.trim_start_matches('\u{feff}')) else { return Ok(Vec::new()) };
    let fault = match serde_json::from_str::<Store<T>>(text) {
        Ok(Store { version: VERSION, entries }) => return Ok(entries),
        Ok(Store { version, .. }) => format!("there is no format {version}"),
        Err(error) => error.to_string(),
    };
    Err(match serde_json::from_str(text) {
        Ok(AnyStore { version }) if version > VERSION => anyhow!(
            "{} is from a newer shvet (format {version}; this one reads {VERSION}) and was left as it is: upgrade shvet",
            path.display()
        ),
        _ => damaged(path, fault),
    })
}

fn damaged(path: &Path, fault: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{} is damaged ({fault}) and was left as it is: repair it, or move it away to start afresh", path.display())
}

/// A store that no other process can change, with the text that it held when it was locked.
struct Locked<'a> {
    path: &'a Path,
    text: Option<String>,
    _lock: std::fs::File,
}

impl<'a> Locked<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        // The stores share one lock, so that whoever holds it may sweep their directory.
        let _lock = files::lock(&path.with_file_name("store"))?;
        files::sweep_drafts(path);
        Ok(Self { path, text: files::read_text(path)?, _lock })
    }

    /// Writes one entry a line, so that the file reads and diffs well.
    fn save<T: Serialize>(&self, entries: &[T]) -> Result<()> {
        let lines = entries.iter().map(|entry| Ok(format!("\n{}", serde_json::to_string(entry)?)));
        let lines = lines.collect::<Result<Vec<_>>>()?.join(",");
        files::replace_private(self.path, format!("{{\"version\":{VERSION},\"entries\":[{lines}\n]}}\n").as_bytes())
    }
}
