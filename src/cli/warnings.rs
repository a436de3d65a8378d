//! What a person should be told about their rules. None of it changes an answer, and a hook prints none of it.

use std::env;
use std::path::Path;

use shvet::{Decision, Gate, Programs, Rule};

use super::config::Resolved;
use super::dirs::Dirs;
use super::style;
pub use crate::policy_text::slip;

pub fn untrusted(file: &Path, dirs: &Dirs) -> String {
    format!("{} can only tighten the policy until you run `shvet trust`", dirs.abbreviate(file))
}

pub fn print_all(resolved: &Resolved) {
    print_slips(&resolved.settings.rules);
    resolved.warnings.iter().for_each(style::warn);
}

pub fn print_slips<'a>(rules: impl IntoIterator<Item = &'a Rule>) {
    rules.into_iter().filter_map(slip).for_each(style::warn);
}

/// All that the author of one of the gate's rules may have overlooked.
pub fn about(rule: &Rule, gate: &Gate) -> impl Iterator<Item = String> + use<> {
    about_shadowed(rule, (rule.decision() == Decision::Allow).then(|| gate.shadowing(rule)).flatten()).into_iter()
}

/// As [`about`], given the rule that beats it, if one does.
pub fn about_shadowed(rule: &Rule, shadow: Option<&Rule>) -> Vec<String> {
    let shadowed = shadow.map(|winner| {
        let origin = winner.origin().map(|origin| format!(" ({origin})")).unwrap_or_default();
        format!("`{rule}` is shadowed: the {} rule `{winner}`{origin} beats it", winner.decision())
    });
    let unbounded = rule.allows_any_code().then(|| format!("`{rule}` allows any code to run"));
    let is_stray =
        |exception: &&Rule| exception.program().zip(rule.program()).is_some_and(|(it, own)| !it.ends_with(own));
    let strays = rule.exceptions().iter().filter(is_stray);
    let strays =
        strays.map(|exception| format!("`{exception}` names another program than `{rule}`, so it excepts nothing"));
    let own = |rule: &Rule| {
        [rule.warning().map(str::to_owned), misspelt_program(rule), port_for_suffix(rule), root_for_workspace(rule)]
    };
    let own = [rule].into_iter().chain(rule.exceptions()).flat_map(own).flatten();
    own.chain(strays).chain(shadowed).chain(unbounded).collect()
}

/// A name that is no program here, and one slip of the fingers from a known one.
fn misspelt_program(rule: &Rule) -> Option<String> {
    let name = rule.program().filter(|name| !name.contains('/') && !Programs::default().knows(name))?;
    let is_near = |known: &&str| {
        // Among short names, one changed letter is more often another program: `rg`, `ag`.
        let is_swap = known.len() == name.len() && name.bytes().all(|letter| known.as_bytes().contains(&letter));
        known.len().abs_diff(name.len()) <= 1
            && (known.len() >= 5 || known.len() >= 3 && is_swap)
            && strsim::osa_distance(known, name) == 1
    };
    let meant = Programs::built_in().find(is_near)?;
    let is_installed = env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(name).is_file());
    (!is_installed).then(|| format!("`{rule}` names `{name}`, which is no known program; did you mean `{meant}`?"))
}

/// In `read(/notes.txt)`, the slash was meant as in a `.gitignore`.
fn root_for_workspace(rule: &Rule) -> Option<String> {
    let (_, glob) = rule.text().split_once("(/").filter(|(class, _)| !class.eq_ignore_ascii_case("bash"))?;
    let first = glob.split(['/', ')']).next().filter(|first| !first.is_empty() && !first.contains(['*', '?', '[']))?;
    (Path::new(first).exists() && !Path::new("/").join(first).exists()).then(|| {
        format!(
            "`{rule}` starts at the root of the disk, which has no `{first}`; for the workspace's, write `./{first}`"
        )
    })
}

/// In `bash(curl http://localhost:*)`, the `:*` was meant for a port.
fn port_for_suffix(rule: &Rule) -> Option<String> {
    let word = rule.text().strip_suffix(":*)")?.rsplit_once(' ')?.1;
    let is_address = word.contains("://") || ["localhost", "127.0.0.1", "0.0.0.0"].contains(&word);
    is_address.then(|| {
        format!(
            "`{rule}` can never match a longer address than `{word}`: `:*` stands for further words, not for a port or \
             a path; name the port, or put a plain `*` in the word"
        )
    })
}
