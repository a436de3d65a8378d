//! Writing a policy file, with its comments and layout kept.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, DocumentMut, Item, Table, Value};

use super::Policy;
use crate::cli::dirs::Dirs;
use crate::cli::files;

/// Waits for the sole right to write a policy file.
pub fn lock(dirs: &Dirs) -> Result<File> {
    files::lock(&dirs.grants_file()?.with_file_name("policy"))
}

/// Merges rules and settings into the policy file at `path`. If it is new, it gets the permissions `mode`.
pub fn add(path: &Path, mode: u32, dirs: &Dirs, additions: &Policy) -> Result<()> {
    let _lock = lock(dirs)?;
    let existing = files::read_text(path)?;
    let old = existing.as_deref().unwrap_or_default();
    Policy::parse(old, path, dirs)?;

    let mut document: DocumentMut = old.parse()?;
    if document.is_empty() {
        // In a file of comments alone, the first key would otherwise land above them.
        let comments = document.trailing().as_str().unwrap_or_default().lines().flat_map(|line| [line, "\n"]);
        let comments: String = comments.collect();
        document.decor_mut().set_prefix(comments);
        document.set_trailing("");
    }
    for rule in &additions.rules {
        append(&mut document, &rule.decision().to_string(), rule.text())?;
    }
    for preset in &additions.presets {
        append(&mut document, "presets", &preset.to_string())?;
    }
    for code in &additions.ignore_hazards {
        append(&mut document, "ignore_hazards", code.name())?;
    }
    for dir in &additions.trusted {
        append(&mut document, "trusted", dir)?;
    }
    if let Some(analysis) = additions.analysis {
        set(&mut document, "analysis", analysis.name().into());
    }
    if let Some(log) = additions.log {
        set(&mut document, "log", log.into());
    }

    let new = saved_like(old, &document.to_string());
    Policy::parse(&new, path, dirs).context("the change would break the policy file, so it was not made")?;
    if existing.is_some() {
        return files::replace(path, new.as_bytes());
    }
    ensure!(files::create(path, new.as_bytes(), mode)?, "{} was made meanwhile; try again", path.display());
    Ok(())
}

fn set(document: &mut DocumentMut, key: &str, mut value: Value) {
    if let Some(old) = document.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    document[key] = value.into();
}

fn append(document: &mut DocumentMut, key: &str, text: &str) -> Result<()> {
    // The rules may be written as `[[deny]]` tables.
    if let Some(tables) = document.get_mut(key).and_then(Item::as_array_of_tables_mut) {
        let is_same =
            |table: &Table| table.get("rule").and_then(Item::as_str) == Some(text) && !table.contains_key("except");
        if !tables.iter().any(is_same) {
            tables.push(Table::from_iter([("rule", text)]));
        }
        return Ok(());
    }
    let list = document.entry(key).or_insert(Array::new().into()).as_array_mut().context("expected a list")?;
    if list.iter().any(|item| item.as_str() == Some(text)) {
        return Ok(());
    }
    let prefix_of = |item: &Value| item.decor().prefix()?.as_str().map(str::to_owned);
    let indent =
        list.iter().filter_map(prefix_of).filter_map(|prefix| Some(prefix.rsplit_once('\n')?.1.to_owned())).last();
    if indent.is_none() && (!list.is_empty() || key == "presets") {
        list.push(text);
        return Ok(());
    }
    // What follows the last item, a comment perhaps, stays on that item's line.
    let mut tail = String::new();
    if let Some(last) = list.iter_mut().last() {
        tail.extend(last.decor().suffix().and_then(|suffix| suffix.as_str()));
        last.decor_mut().set_suffix("");
    }
    tail.extend(list.trailing().as_str());
    let prefix = format!("{}\n{}", tail.trim_end(), indent.as_deref().unwrap_or("    "));
    list.push_formatted(Value::from(text).decorated(prefix, ""));
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    Ok(())
}

/// `new` with the byte-order mark and line ends of `old`, which the TOML editor drops.
fn saved_like(old: &str, new: &str) -> String {
    let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let lines = new.trim_start_matches('\u{feff}').lines().flat_map(|line| [line, line_end]);
    [mark].into_iter().chain(lines).collect()
}
