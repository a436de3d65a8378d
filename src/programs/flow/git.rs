//! The uses of git whose output, or whose operands, the deep analysis knows more about.

use super::lists;
use crate::programs::Words;

/// Whether a command only reads about the commits that it names, so that any branch will do for the words that are not
/// literal, which are `None`.
pub(crate) fn takes_branch<'a>(mut words: impl Iterator<Item = Option<&'a str>>) -> bool {
    match (words.next().flatten(), words.next().flatten()) {
        (Some("git"), Some(name)) if lists("log diff show shortlog rev-list rev-parse merge-base cherry", name) => {
            // These make files of the operands.
            let mut has_dashes = false;
            words.all(|word| {
                has_dashes |= word == Some("--");
                word.map_or(!has_dashes, |word| !word.starts_with("--no-i"))
            })
        }
        (Some("gh"), Some("pr" | "run")) if words.next() == Some(Some("list")) => {
            let mut previous = None;
            words.all(|word| {
                let option = core::mem::replace(&mut previous, word);
                word.is_some() || matches!(option, Some("--head" | "--base" | "--branch"))
            })
        }
        _ => false,
    }
}

/// For a `git ls-files` that prints tracked names and nothing else: whether a NUL ends each, and the word from which its
/// pathspecs start. Each is a plain relative path, or a star and an ending.
pub(crate) fn tracked_listing(words: Words<'_>) -> Option<(bool, u32)> {
    if words.len() < 2 || words.text(0) != "git" || words.text(1) != "ls-files" {
        return None;
    }
    let options = (2..words.len()).take_while(|&word| matches!(words.text(word), "-z" | "-c" | "--cached"));
    let (nul, mut first) = (options.clone().any(|word| words.text(word) == "-z"), 2 + options.count());
    first += usize::from(first < words.len() && words.text(first) == "--");
    let is_plain = |pathspec: &str| {
        let rest = pathspec.strip_prefix('*').unwrap_or(pathspec);
        !pathspec.is_empty()
            && !pathspec.starts_with(['-', '/'])
            && !pathspec.contains("..")
            && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-/".contains(&byte))
            && (rest.len() == pathspec.len() || !rest.contains('/'))
    };
    (first..words.len()).all(|word| words.is_literal(word) && is_plain(words.text(word))).then_some((nul, first as u32))
}
