//! Paths, globs and wildcards as mere text. Every layer above the syntax uses these, and they use none.

pub(crate) mod glob;
pub(crate) mod hashing;
pub(crate) mod path;
pub(crate) mod wildcard;

/// Whether `text` holds `part`, which must not be empty, without regard to ASCII case.
pub(crate) fn contains_any_case(text: &str, part: &str) -> bool {
    text.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}
