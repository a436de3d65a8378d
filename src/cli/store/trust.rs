//! The project policy files that the user trusts. Each is kept whole, so a later change can be shown beside it.

use std::borrow::Cow;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Locked;
use crate::cli::dirs::Dirs;
use crate::cli::files;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry<'a> {
    #[serde(borrow)]
    workspace: Cow<'a, str>,
    #[serde(borrow)]
    content: Cow<'a, str>,
}

/// The text of the workspace's policy file when the user trusted it.
pub fn content(dirs: &Dirs, workspace: &str) -> Result<Option<String>> {
    let path = dirs.trust_file()?;
    let text = files::read_text(&path)?;
    let entries: Vec<Entry> = super::parse(&path, text.as_deref())?;
    Ok(entries.into_iter().find(|entry| entry.workspace == workspace).map(|entry| entry.content.into_owned()))
}

/// Trusts `content` in `workspace` in place of what was trusted there, or with `None` trusts nothing there.
pub fn set(dirs: &Dirs, workspace: &str, content: Option<&str>) -> Result<()> {
    let path = dirs.trust_file()?;
    let store = Locked::open(&path)?;
    let mut entries: Vec<Entry> = super::parse(&path, store.text.as_deref())?;
    entries.retain(|entry| entry.workspace != workspace);
    entries.extend(content.map(|content| Entry { workspace: workspace.into(), content: content.into() }));
    store.save(&entries)
}
