//! Adding the hook to Kimi Code's `config.toml` and taking it out, with comments and order kept.

use anyhow::{Context, Result, anyhow};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::entry::{self, TIMEOUT_SECONDS};
use super::program::{self, HookLine};
use crate::cli::hook::Host;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn add(host: Host, text: &str, program: &str) -> Result<String> {
    let mut document = parse(text)?;
    let before = document.to_string();
    let hooks = hooks(&mut document)?;
    let mut is_there = false;
    for hook in hooks.iter_mut() {
        let Some(line) = hook_line(host, hook) else { continue };
        is_there = true;
        if line.program != program {
            hook["command"] = value(line.with_program(program));
        }
    }
    if !is_there {
        let mut hook = Table::new();
        hook["event"] = value("PreToolUse");
        hook["matcher"] = value(entry::matcher(host));
        hook["command"] = value(program::hook_line(program, host));
        hook["timeout"] = value(i64::from(TIMEOUT_SECONDS));
        hooks.push(hook);
    }
    let after = document.to_string();
    Ok(if after == before { text.into() } else { saved_like(text, &after) })
}

/// `None` means that the file held nothing but the hook.
pub fn remove(host: Host, text: &str) -> Result<Option<String>> {
    let mut document = parse(text)?;
    let hooks = hooks(&mut document)?;
    // What stands above a table's header belongs to it, and may be the user's.
    let own = hooks.iter().filter(|hook| hook_line(host, hook).is_some());
    let comments: String =
        own.filter_map(|hook| hook.decor().prefix()?.as_str()).filter(|above| above.contains('#')).collect();
    hooks.retain(|hook| hook_line(host, hook).is_none());
    let rest = document.to_string() + &comments;
    Ok((!rest.trim().is_empty()).then(|| saved_like(text, &rest)))
}

pub fn lines(host: Host, text: &str) -> Result<Vec<HookLine>> {
    Ok(hooks(&mut parse(text)?)?.iter().filter_map(|hook| hook_line(host, hook)).collect())
}

/// The parser's own message would quote a line, which may hold an API key.
fn parse(text: &str) -> Result<DocumentMut> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
        anyhow!("line {}: {}", before.split('\n').count(), error.message().trim())
    })
}

/// The list, in the form `[[hooks]]` however it was written.
fn hooks(document: &mut DocumentMut) -> Result<&mut ArrayOfTables> {
    let item = document.entry("hooks").or_insert(ArrayOfTables::new().into());
    *item = match std::mem::take(item).into_array_of_tables() {
        Ok(tables) => Item::ArrayOfTables(tables),
        Err(other) if other.as_array().is_some_and(|list| list.is_empty()) => ArrayOfTables::new().into(),
        Err(other) => other,
    };
    document.key_mut("hooks").into_iter().for_each(|mut key| key.fmt());
    document["hooks"].as_array_of_tables_mut().context("its `hooks` is not a list of tables")
}

fn hook_line(host: Host, hook: &Table) -> Option<HookLine> {
    HookLine::read(hook.get("command")?.as_str()?, host)
}

/// `text` with the byte-order mark and line endings of `original`.
fn saved_like(original: &str, text: &str) -> String {
    let mark = if original.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    mark.to_owned() + &text.replace('\n', if original.contains("\r\n") { "\r\n" } else { "\n" })
}
