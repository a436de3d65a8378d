//! Rules in Claude Code's settings that can match nothing, for `doctor` to name.

use super::settings;
use super::spelling::split;
use crate::cli::dirs::Dirs;
use crate::cli::hook::location::Location;

/// A sentence for each such rule that bears on a session begun in `cwd`.
pub fn dead_claude_rules(cwd: &str, dirs: &Dirs) -> Vec<String> {
    let mut found = Vec::new();
    for source in settings::sources(&Location::at(cwd, dirs), dirs).into_iter().flatten() {
        let lists = &source.permissions;
        for rule in [&lists.deny, &lists.ask, &lists.allow].into_iter().flatten() {
            found.extend(flaw(rule).map(|flaw| format!("`{rule}` in {} matches nothing: {flaw}", source.name)));
        }
    }
    found
}

/// A sentence for each file of settings that cannot be read, and whose rules the hook therefore lacks.
pub fn unread_claude_settings(cwd: &str, dirs: &Dirs) -> Vec<String> {
    let faults = settings::sources(&Location::at(cwd, dirs), dirs).into_iter().filter_map(Result::err);
    faults.map(|fault| format!("its own rules are not applied, and nothing is approved: {fault:#}")).collect()
}

fn flaw(rule: &str) -> Option<&'static str> {
    let (class, pattern) = split(rule);
    let is_miscased = |tool: &&str| class != *tool && class.eq_ignore_ascii_case(tool);
    Some(match class {
        _ if class.contains('(') => "it does not end with `)`",
        _ if class.contains(' ') => "a rule for a command is written `Bash(command)`",
        _ if ["Bash", "Read", "Edit", "Write"].iter().any(is_miscased) => "a tool's name keeps its case, as in `Bash`",
        "Write" | "MultiEdit" | "NotebookEdit" if pattern != "*" => "only `Edit(…)` is checked against written paths",
        "Bash" if pattern.contains(":* ") || pattern.ends_with(": *") => {
            "a prefix ends with `:*`, and nothing after it"
        }
        _ => return None,
    })
}
