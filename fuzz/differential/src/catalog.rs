//! shvet's program catalog. Only names, spellings and classes are taken from it: what an option does with its value is
//! the claim under test.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::case::{Case, Input};
use crate::policy::Policy;

/// The classes that are presets, and whose entries are probed.
const PRESETS: [&str; 5] = ["edit", "dev", "remote", "git", "scratch"];

/// A table of the catalog's files.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Table {
    class: Option<String>,
    also: String,
    options: String,
    allow: Option<String>,
}

#[derive(Clone)]
pub struct Flag {
    pub spellings: Vec<String>,
    pub takes_value: bool,
    /// Whether the catalog takes its value for more than text.
    pub has_role: bool,
}

/// A program or subcommand, under one of its names, of which some use is covered.
#[derive(Clone)]
pub struct Entry {
    /// Such as `git stash list`.
    pub name: String,
    /// The preset that covers it, if it needs one.
    pub preset: Option<String>,
    pub flags: Vec<Flag>,
    /// A command that is allowed.
    pub example: String,
}

impl Entry {
    pub fn program(&self) -> &str {
        self.name.split(' ').next().unwrap_or_default()
    }

    pub fn policy(&self) -> Policy {
        self.preset.as_deref().map(Policy::with_preset).unwrap_or_default()
    }
}

/// The flags in a table's `options`, such as `-e|--regexp=:given @shared`.
fn flags(options: &str, tables: &BTreeMap<String, Table>) -> Vec<Flag> {
    let read = |item: &str| match tables.get(item) {
        Some(shared) if item.starts_with('@') => flags(&shared.options, tables),
        _ => {
            let names = item.split(['=', '[', ':']).next().unwrap_or_default();
            let has_role = item.split_once('=').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic));
            let spellings = names.split('|').map(str::to_owned).collect();
            vec![Flag { spellings, takes_value: item.contains('='), has_role }]
        }
    };
    options.split_whitespace().flat_map(read).collect()
}

/// Reads the entries that are named in `only` or lie under one that is; or all, if it is empty.
pub fn read(files: &[PathBuf], only: &[String]) -> Result<Vec<Entry>> {
    let mut tables = BTreeMap::new();
    for file in files {
        let mut more: BTreeMap<String, Table> =
            toml::from_str(&fs::read_to_string(file)?).with_context(|| file.display().to_string())?;
        tables.append(&mut more);
    }
    let mut entries = Vec::new();
    for (first_name, table) in &tables {
        let Some(example) = &table.allow else { continue };
        let parent = &first_name[..first_name.rfind(' ').map_or(0, |space| space + 1)];
        let others = table.also.split_whitespace().map(|other| format!("{parent}{other}"));
        entries.extend([first_name.clone()].into_iter().chain(others).map(|name| Entry {
            preset: table.class.clone().filter(|class| PRESETS.contains(&class.as_str())),
            flags: flags(&table.options, &tables),
            example: example.replacen(first_name, &name, 1),
            name,
        }));
    }
    let is_under = |entry: &Entry, name| format!("{} ", entry.name).starts_with(&format!("{name} "));
    entries.retain(|entry| only.is_empty() || only.iter().any(|name| is_under(entry, name)));
    ensure!(!entries.is_empty(), "found no such entry in src/programs/catalog");
    Ok(entries)
}

pub fn examples(entries: &[Entry]) -> Vec<Case> {
    let input = |entry: &Entry| Input { policy: entry.policy(), ..Input::new(entry.example.clone()) };
    entries.iter().map(|entry| Case { input: input(entry), world: None, expect: None }).collect()
}
