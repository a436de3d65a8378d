//! The project policy files that the user trusts. Each is kept whole, so a later change can be compared with it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Locked;
use crate::cli::dirs::Dirs;
use crate::cli::files;

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Record<'a> {
    #[serde(borrow)]
    pub workspace: Cow<'a, str>,
    #[serde(borrow)]
    pub content: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub included: Vec<Included>,
    /// Where each `trusted` directory led that the workspace reaches through a link, since a pull can change that.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub links: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Included {
    /// From the workspace, if it lies there.
    pub file: String,
    pub content: String,
}

pub fn with_records<T>(dirs: &Dirs, work: impl FnOnce(&[Record]) -> T) -> Result<T> {
    let path = dirs.trust_file()?;
    let text = files::read_text(&path)?;
    Ok(work(&super::parse(&path, text.as_deref())?))
}

/// Forgets what was trusted in `workspaces`, and keeps `record` if there is one.
pub fn replace(dirs: &Dirs, workspaces: &[String], record: Option<Record>) -> Result<()> {
    let path = dirs.trust_file()?;
    let store = Locked::open(&path)?;
    let mut records: Vec<Record> = super::parse(&path, store.text.as_deref())?;
    records.retain(|record| !workspaces.iter().any(|workspace| *workspace == record.workspace));
    records.extend(record);
    store.save(&records)
}
