//! Stored grants: those kept until revoked, and those of a session.

use std::borrow::Cow;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use shvet::Grant;

use super::Locked;
use crate::cli::dirs::Dirs;
use crate::cli::files;

/// No host says when a session ends, so its grants lapse this long after they were given.
const SESSION_SECONDS: u64 = 7 * 24 * 60 * 60;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry<'a> {
    #[serde(borrow)]
    pub rule: Cow<'a, str>,
    #[serde(borrow)]
    pub dir: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// Seconds since 1970.
    pub added: u64,
}

impl Entry<'_> {
    fn grant(&self, store: &Path) -> Result<Grant> {
        Grant::new(&self.rule, &self.dir).map_err(|fault| super::damaged(store, fault))
    }

    fn has_lapsed(&self) -> bool {
        self.session.is_some() && now().saturating_sub(self.added) > SESSION_SECONDS
    }

    pub fn holds_in(&self, session: Option<&str>) -> bool {
        self.session.is_none() || self.session.as_deref() == session
    }

    fn into_owned(self) -> Entry<'static> {
        Entry { rule: self.rule.into_owned().into(), dir: self.dir.into_owned().into(), ..self }
    }
}

/// The grants that hold in `session`. Every hook call comes this way, so it copies and locks nothing.
pub fn in_force(dirs: &Dirs, session: Option<&str>) -> Result<Vec<Grant>> {
    let path = dirs.grants_file()?;
    let text = files::read_text(&path)?;
    let entries: Vec<Entry> = super::parse(&path, text.as_deref())?;
    let mut grants = Vec::with_capacity(entries.len());
    for entry in entries.iter().filter(|entry| entry.holds_in(session) && !entry.has_lapsed()) {
        grants.push(entry.grant(&path)?);
    }
    Ok(grants)
}

/// The grants of every session, oldest first.
pub fn list(dirs: &Dirs) -> Result<Vec<Entry<'static>>> {
    let path = dirs.grants_file()?;
    live_entries(&path, files::read_text(&path)?.as_deref())
}

/// Keeps `grants`, for one session or for good, and tells how many of them are new.
pub fn add(dirs: &Dirs, grants: &[Grant], session: Option<&str>) -> Result<usize> {
    update(dirs, |entries| {
        let mut new = 0;
        for grant in grants {
            let is_same = |entry: &Entry| entry.rule == grant.rule() && entry.dir == grant.dir();
            if !entries.iter().any(|entry| is_same(entry) && entry.holds_in(session)) {
                let (rule, dir) = (grant.rule().to_owned().into(), grant.dir().to_owned().into());
                entries.push(Entry { rule, dir, session: session.map(str::to_owned), added: now() });
                new += 1;
            }
        }
        new
    })
}

/// Takes back the grants that `is_revoked` picks, and returns them.
pub fn revoke(dirs: &Dirs, is_revoked: impl Fn(&Entry) -> bool) -> Result<Vec<Entry<'static>>> {
    update(dirs, |entries| entries.extract_if(.., |entry| is_revoked(entry)).collect())
}

fn update<T>(dirs: &Dirs, change: impl FnOnce(&mut Vec<Entry<'static>>) -> T) -> Result<T> {
    let path = dirs.grants_file()?;
    let store = Locked::open(&path)?;
    let mut entries = live_entries(&path, store.text.as_deref())?;
    let outcome = change(&mut entries);
    store.save(&entries)?;
    Ok(outcome)
}

fn live_entries(path: &Path, text: Option<&str>) -> Result<Vec<Entry<'static>>> {
    let live = super::parse::<Entry>(path, text)?.into_iter().filter(|entry| !entry.has_lapsed());
    live.map(|entry| entry.grant(path).map(|_| entry.into_owned())).collect()
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs())
}
