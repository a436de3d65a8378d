//! What it means to assign a variable, from `catalog/variables.toml`.

use super::built_in::{DEV_ASSIGNMENT, DEV_VARIABLE, OUTPUT_ONLY_VARIABLE, SENSITIVE_VARIABLE};

/// Who reads a variable, and to what effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    /// It changes output alone.
    OutputOnly,
    /// It tunes a build or a test, and loads no code from elsewhere.
    Dev,
    /// A shell, the loader or a catalogued program reads it.
    Sensitive,
    /// Nothing that shvet knows reads it.
    Ordinary,
}

/// Whether the `dev` preset accepts `NAME=value` before a command. Variables that can load code pass with usual values.
pub(crate) fn is_dev_assignment(assignment: &str) -> bool {
    DEV_VARIABLE.accepts(assignment.split('=').next().unwrap_or(assignment)) || DEV_ASSIGNMENT.accepts(assignment)
}

pub(crate) fn variable(name: &str) -> Variable {
    let is_proxy = || name.as_bytes().last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(b"_proxy"));
    // zsh calls the functions that `chpwd_functions` and its like name.
    let names_hooks = || name.ends_with("_functions");
    if OUTPUT_ONLY_VARIABLE.accepts(name) {
        Variable::OutputOnly
    } else if DEV_VARIABLE.accepts(name) {
        Variable::Dev
    } else if SENSITIVE_VARIABLE.accepts(name) || is_proxy() || names_hooks() {
        Variable::Sensitive
    } else {
        Variable::Ordinary
    }
}
