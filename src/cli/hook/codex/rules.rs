//! Codex's own `prompt` and `forbidden` rules. A hook's allow would satisfy the first kind.
//!
//! They are Starlark. Plain `prefix_rule(...)` calls are understood, and anything else is taken to object.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use shvet::Verdict;

use crate::cli::files;
use crate::cli::hook::call::Call;
use crate::cli::hook::programs::{CODEX_SHELLS, program_name};

const SYSTEM_DIR: &str = "/etc/codex";

/// One item of a pattern: in `["git", ["log", "show"]]`, a word and then a choice.
#[derive(Deserialize)]
#[serde(untagged)]
enum Token {
    Word(String),
    AnyOf(Vec<String>),
}

pub fn may_object(call: &Call, verdict: &Verdict, user_dir: Option<&Path>) -> bool {
    let projects = [&call.cwd, &call.project].into_iter().flatten().flat_map(|dir| Path::new(dir).ancestors());
    let mut dirs: Vec<PathBuf> = projects.map(|dir| dir.join(".codex")).collect();
    dirs.extend(user_dir.into_iter().chain([Path::new(SYSTEM_DIR)]).map(PathBuf::from));
    dirs.sort();
    dirs.dedup();
    // In `timeout 5 'git' push`, only the text has `timeout`, and only the segment has a bare `git`. Codex may also
    // match the whole script as `bash -lc SCRIPT`.
    let mut words: Vec<&str> = call.command.split(|c: char| c.is_whitespace() || ";&|()".contains(c)).collect();
    words.extend(verdict.segments().flat_map(|segment| segment.words()));
    words.extend(CODEX_SHELLS);
    words.extend(["-c", "-lc", &call.command]);
    let is_present = |wanted: &String| words.iter().any(|word| program_name(word) == program_name(wanted));

    let required = files::read_text(&Path::new(SYSTEM_DIR).join("requirements.toml"));
    !required.is_ok_and(|text| text.is_none_or(|text| !text.contains("prefix_rules")))
        || dirs.iter().any(|dir| {
            restrictions(&dir.join("rules")).is_none_or(|patterns| {
                patterns.iter().any(|pattern| {
                    pattern.iter().all(|token| match token {
                        Token::Word(word) => is_present(word),
                        Token::AnyOf(choices) => choices.iter().any(is_present),
                    })
                })
            })
        })
}

/// The patterns of the rules in `dir` that do not allow. `None` means that they are not all known.
fn restrictions(dir: &Path) -> Option<Vec<Vec<Token>>> {
    let entries = match fs::read_dir(dir) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Some(Vec::new()),
        entries => entries.ok()?,
    };
    let mut patterns = Vec::new();
    for entry in entries {
        let path = entry.ok()?.path();
        if path.extension().is_some_and(|extension| extension == "rules") {
            let text = files::read_text(&path).ok()??;
            let code = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect::<Vec<_>>().join("\n");
            for call in code.split("prefix_rule").skip(1) {
                patterns.extend(restriction(call)?);
            }
        }
    }
    Some(patterns)
}

/// Reads what follows the name `prefix_rule`. The inner `None` is a rule that allows.
fn restriction(call: &str) -> Option<Option<Vec<Token>>> {
    let arguments = call.trim_start().strip_prefix('(')?;
    let list = keyword_value(arguments, "pattern").unwrap_or(arguments.trim_start());
    // Starlark's lists of strings are JSON but for single quotes and trailing commas. The list ends where it parses.
    let parse = |end: usize| jsonc_parser::parse_to_serde_value::<Vec<Token>>(&list[..=end], &Default::default()).ok();
    let (end, pattern) = list.match_indices(']').take(64).find_map(|(end, _)| Some((end, parse(end)?)))?;
    let rest = list[end + 1..].trim_start();
    let is_allow = match keyword_value(arguments, "decision") {
        Some(decision) => decision.starts_with("\"allow\"") || decision.starts_with("'allow'"),
        None => rest.trim_start_matches([',', ' ', '\n']).starts_with(')') || !may_hide_decision(rest),
    };
    rest.starts_with([',', ')']).then_some((!is_allow).then_some(pattern))
}

/// A decision need not be named: `prefix_rule(["rm"], "forbidden")`, or `prefix_rule(["rm"], **options)`.
fn may_hide_decision(rest: &str) -> bool {
    let next = rest.trim_start_matches([',', ' ', '\n']);
    rest.contains("**") || !["justification", "match", "not_match"].iter().any(|keyword| next.starts_with(keyword))
}

/// The text after `keyword =`.
fn keyword_value<'a>(arguments: &'a str, keyword: &str) -> Option<&'a str> {
    let after =
        |(at, _): (usize, _)| Some(arguments[at + keyword.len()..].trim_start().strip_prefix('=')?.trim_start());
    arguments.match_indices(keyword).find_map(after)
}
