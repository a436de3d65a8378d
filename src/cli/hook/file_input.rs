//! The paths in a file tool's arguments. Hosts differ only in what they call them, so one reader serves all.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;
use shvet::FileUse;

use super::call::Action;
use super::tools::Tool;

#[rustfmt::skip]
const PATH_KEYS: [&str; 9] =
    ["file_path", "filePath", "path", "paths", "files", "notebook_path", "absolute_path", "dir_path", "target_file"];
/// The arguments that narrow a search to some names.
const FILTER_KEYS: [&str; 4] = ["glob", "glob_pattern", "include", "include_pattern"];
const PATCH_KEYS: [&str; 5] = ["command", "input", "patch", "patchText", "patch_text"];
const PATCH_HEADERS: [(&str, Tool); 4] = [
    ("*** Add File:", Tool::Write),
    ("*** Delete File:", Tool::Write),
    ("*** Move to:", Tool::Write),
    ("*** Update File:", Tool::Edit),
];

/// What the tool `name` does to which paths, given the JSON of its arguments.
pub fn read(name: &str, tool: Tool, json: &str, home: Option<&str>) -> Result<Action> {
    let input: Value = serde_json::from_str(json).context("the tool's input cannot be read")?;
    // Copilot's editor also views, and under Claude Code's names its patch tool is `Edit`.
    let tool = match tool {
        Tool::Edit if input["command"] == "view" => Tool::Read,
        Tool::Edit if input.is_string() => Tool::Patch,
        tool => tool,
    };
    let named: Vec<(Tool, String)> = match tool {
        Tool::Patch => strings(&input, &PATCH_KEYS).chain(input.as_str()).flat_map(patched_files).collect(),
        Tool::Search => searched_files(&input),
        _ => {
            let parts = input["replacements"].as_array().into_iter().flatten();
            parts.chain([&input]).flat_map(|part| strings(part, &PATH_KEYS)).map(|path| (tool, path.into())).collect()
        }
    };
    let mut uses = Vec::new();
    for (tool, path) in named {
        let hows: &[FileUse] = match tool {
            Tool::Read => &[FileUse::Read],
            Tool::Search => &[FileUse::Search],
            Tool::Edit => &[FileUse::Write, FileUse::Read],
            _ => &[FileUse::Write],
        };
        uses.extend(readings(&path, home).iter().flat_map(|path| hows.iter().map(|&how| (how, path.clone()))));
    }
    Ok(Action::Files { tool: name.into(), uses })
}

/// The values of `keys`, each a string or a list of them.
fn strings<'a>(input: &'a Value, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let values = keys.iter().map(|&key| &input[key]);
    let items = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.filter_map(Value::as_str).filter(|text| !text.is_empty())
}

fn patched_files(patch: &str) -> impl Iterator<Item = (Tool, String)> {
    patch.lines().filter_map(|line| {
        PATCH_HEADERS.iter().find_map(|&(header, tool)| Some((tool, line.trim().strip_prefix(header)?.trim().into())))
    })
}

/// A filter overrides ignore files, so one that spells out a name, as `.env*` and `*.pem` do, reads files of that name.
fn searched_files(input: &Value) -> Vec<(Tool, String)> {
    let mut roots: Vec<&str> = strings(input, &PATH_KEYS).collect();
    if roots.is_empty() {
        roots.push(".");
    }
    let filters = strings(input, &FILTER_KEYS).flat_map(str::split_whitespace).filter(|glob| !glob.starts_with('!'));
    let names: Vec<String> =
        filters.flat_map(alternatives).map(|glob| glob.replace("**/", "").replace('*', "")).collect();
    let below_first = names.iter().filter(|name| !name.is_empty()).map(|name| Path::new(roots[0]).join(name));
    let named = below_first.map(|path| (Tool::Read, path.to_string_lossy().into_owned()));
    roots.iter().map(|&root| (Tool::Search, root.into())).chain(named).collect()
}

/// `*.{pem,key}` and `*.pem,*.key` are each two globs.
fn alternatives(glob: &str) -> Vec<String> {
    let braces = glob.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    let (before, (choices, after)) = braces.unwrap_or(("", (glob, "")));
    choices.split(',').map(|choice| [before, choice, after].concat()).collect()
}

/// The path as the kernel would take it, and as hosts tidy it first: trimmed, with `~` expanded and `a/..` dropped.
fn readings(path: &str, home: Option<&str>) -> Vec<String> {
    let bare = path.trim().trim_start_matches('@').trim_start_matches("file://");
    let expanded = match (bare.strip_prefix('~'), home) {
        (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => [home, rest].concat(),
        _ => bare.into(),
    };
    let mut tidy = PathBuf::new();
    for part in Path::new(&expanded).components() {
        if part == Component::ParentDir && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    let mut readings = vec![path.into(), expanded, tidy.to_string_lossy().into_owned()];
    readings.dedup();
    readings.retain(|path| !path.is_empty());
    readings
}
