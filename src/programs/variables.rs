//! What it means to assign a variable, from `catalog/variables.toml`.

use super::built_in::*;
use super::program_name::lower_case;
use super::task_name::setting_ships_or_wipes;
use super::{BUILT_IN, Words};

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
    let (name, value) = assignment.split_once('=').unwrap_or((assignment, "$"));
    DEV_VARIABLE.accepts(name) && INERT_VALUE.accepts(value)
        || DEV_ASSIGNMENT.accepts(assignment)
        || is_projects_own(name) && (is_plain_setting(name, value) || is_local_address(value))
}

/// The same for one command, which it must not make ship or wipe.
pub(crate) fn is_dev_assignment_before(assignment: &str, command: Words) -> bool {
    is_dev_assignment(assignment) && !setting_ships_or_wipes(assignment, command)
}

/// Whether a value is plain, and neither stands in for a program nor names another machine.
fn is_plain_setting(name: &str, value: &str) -> bool {
    let names_program = lower_case(name, &mut [0; 32]).is_some_and(|name| BUILT_IN.look_up(name).is_some());
    let host = value.split([':', '/']).next().unwrap_or(value);
    let is_elsewhere = host.contains('.') && !LOOPBACK_HOST.accepts(host) && !matches!(host, "0.0.0.0" | ".");
    PROJECT_VALUE.accepts(value)
        && (!names_program || SETTING_VARIABLE.accepts(name) || SWITCH_SETTING.accepts(value))
        && !(is_elsewhere && name.split('_').any(|word| ADDRESS_WORD.accepts(word)))
}

/// Whether nothing in a name suggests that it chooses what is loaded or run.
fn is_projects_own(name: &str) -> bool {
    // Some tools ignore the case of names, and the lists are in capitals.
    name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
        && variable(name) == Variable::Ordinary
        && !TOOL_VARIABLE.accepts(name)
        && (DATA_VARIABLE.accepts(name) || !name.split('_').any(|word| LOADING_WORD.accepts(word)))
}

/// `postgres://user:password@localhost:5432/test`
fn is_local_address(value: &str) -> bool {
    let Some((_, rest)) = value.split_once("://").filter(|_| ADDRESS.accepts(value)) else { return false };
    let authority = rest.split('/').next().unwrap_or(rest);
    let host = authority.split_once('@').map_or(authority, |(_, host)| host);
    let (host, port) = host.split_once(':').unwrap_or((host, "0"));
    LOOPBACK_HOST.accepts(host) && NUMBER.accepts(port)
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
