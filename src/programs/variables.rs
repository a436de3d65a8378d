//! What it means to assign a variable, from `variables.toml`.

use super::name::{cut, is_number, is_one_of, same};
use super::special::build::is_lint;

include!(concat!(env!("OUT_DIR"), "/variables.rs"));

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
    let (name, value) = cut(assignment, b'=').unwrap_or((assignment, ""));
    let is_node_flag = |flag: &str| {
        flag.strip_prefix("--max-old-space-size=").is_some_and(is_number)
            || is_one_of(flag, "--experimental-vm-modules --no-warnings --no-deprecation --enable-source-maps")
    };
    match name {
        "PYTHONPATH" => value.split(':').all(|path| is_one_of(path.trim_start_matches("./"), ". src lib test tests")),
        "RUSTFLAGS" | "RUSTDOCFLAGS" => value.split(' ').all(is_lint),
        "NODE_OPTIONS" => value.split(' ').all(is_node_flag),
        "GOFLAGS" => value.split(' ').all(|flag| is_one_of(flag, "-mod=vendor -mod=readonly -count=1 -buildvcs=false")),
        "GOWORK" | "GOPROXY" | "GOTOOLCHAIN" => is_one_of(value, "off local"),
        "CC" | "CXX" => is_one_of(value, "cc c++ gcc g++ clang clang++"),
        "TZ" => value == "UTC",
        "TERM" => value == "dumb",
        "MPLBACKEND" => value.eq_ignore_ascii_case("agg"),
        _ => variable(name) == Variable::Dev,
    }
}

pub(crate) fn variable(name: &str) -> Variable {
    let name = name.as_bytes();
    let initial = name.first().map_or(0, |&initial| usize::from(initial));
    let Some(&[start, end]) = BY_INITIAL.get(initial..initial + 2) else {
        return Variable::Ordinary;
    };
    // Each record is its length, its index in `KINDS`, and a name. Prefixes come last.
    let mut records = &VARIABLES[start.into()..end.into()];
    while let [length, kind, rest @ ..] = records {
        let (known, rest) = rest.split_at(usize::from(*length));
        let matches = match known {
            [prefix @ .., b'*'] => name.get(..prefix.len()).is_some_and(|start| same(prefix, start)),
            _ => same(known, name),
        };
        if matches {
            return KINDS[usize::from(*kind)];
        }
        records = rest;
    }
    let is_proxy = name.last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(b"_proxy"));
    // zsh calls the functions that `chpwd_functions` and its like name.
    if is_proxy || name.ends_with(b"_functions") { Variable::Sensitive } else { Variable::Ordinary }
}
