//! What it means to assign a variable, from `variables.toml`.

use super::name::same;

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
