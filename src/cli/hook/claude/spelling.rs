//! What the text of a Claude Code rule means, and how shvet spells the same.

use std::borrow::Cow;

use shvet::Decision;

/// Splits `Tool(pattern)`. A rule for the whole tool has the pattern `*`.
pub fn split(rule: &str) -> (&str, Cow<'_, str>) {
    let rule = rule.trim();
    match rule.strip_suffix(')').and_then(|rule| rule.split_once('(')) {
        Some((tool, "")) => (tool, "*".into()),
        Some((tool, pattern)) if pattern.contains('\\') => {
            (tool, pattern.replace(r"\(", "(").replace(r"\)", ")").replace(r"\\", r"\").into())
        }
        Some((tool, pattern)) => (tool, pattern.into()),
        None => (rule, "*".into()),
    }
}

/// Whether a `Bash` pattern matches the text of one command, as Claude Code has it: nothing is normalised.
pub fn matches_command(pattern: &str, text: &str) -> bool {
    match pattern.strip_suffix(":*").or_else(|| pattern.strip_suffix(" *")) {
        Some(prefix) if !prefix.contains('*') => {
            text.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        }
        Some(prefix) => matches_wildcard(&format!("{prefix} *"), text),
        None => matches_wildcard(pattern, text),
    }
}

/// `*` stands for any text.
pub fn matches_wildcard(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    inner.and_then(|text| middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1))).is_some()
}

/// A `Read` or `Edit` pattern as a glob that starts at `/` or `~`: `//x` is `/x`, `/x` is `ROOT/x`, and `x` is
/// `CWD/**/x`.
pub fn absolute_glob(pattern: &str, decision: Decision, root: &str, cwd: &str) -> String {
    if pattern.starts_with("//") {
        return pattern[1..].into();
    }
    if pattern.starts_with('/') {
        return literal_glob(root) + pattern;
    }
    if !is_relative(pattern) {
        return pattern.into();
    }
    let name = pattern.strip_prefix("./").unwrap_or(pattern);
    let is_at_any_depth = match decision {
        Decision::Allow => !pattern.trim_end_matches('/').contains('/'),
        _ => !name.trim_end_matches("/**").trim_end_matches('/').contains('/'),
    };
    format!("{}/{}{name}", literal_glob(cwd), if is_at_any_depth { "**/" } else { "" })
}

pub fn is_relative(pattern: &str) -> bool {
    !pattern.starts_with('/') && !pattern.starts_with("~/") && pattern != "~"
}

fn literal_glob(dir: &str) -> String {
    let mut glob = String::with_capacity(dir.len());
    for character in dir.trim_end_matches('/').chars() {
        if matches!(character, '*' | '?' | '[' | ']' | '{' | '}' | '\\') {
            glob.push('\\');
        }
        glob.push(character);
    }
    glob
}
