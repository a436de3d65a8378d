//! The uses of git whose output, or whose operands, the deep analysis knows more about.

use super::lists;
use crate::programs::Words;

/// Whether a subcommand only reads the commits that its operands name, so that any branch will do.
pub(crate) fn only_reads_revisions(subcommand: &str) -> bool {
    lists("log diff show shortlog rev-list rev-parse merge-base cherry describe", subcommand)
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
