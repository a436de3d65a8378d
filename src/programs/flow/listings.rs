//! Output that names files or processes, for a later program to act on.

use super::{Given, Sieve, lists};
use crate::programs::hazards::picks_many_programs;
use crate::programs::{WordKind, Words, bare_name};

/// What a program's output names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Listed {
    /// All that its paths come to.
    Found,
    /// All in its directory that is not hidden.
    Visible,
    Untracked,
    /// The changed files, perhaps among others that git tracks.
    Changed,
    /// The changed files and the untracked ones.
    Unsaved,
    /// Every change, as a patch.
    Patch,
    /// Every process, or all of a name that many programs share.
    Processes,
    /// The scheduled jobs.
    Jobs,
    /// A new path in the temporary directory.
    Temporary,
}

impl Listed {
    pub fn by(words: Words<'_>) -> Option<Self> {
        let from = |first| (first..words.len()).map(|word| words.text(word));
        let only = |first, list| from(first).all(|word| lists(list, word));
        let has = |list| from(1).any(|word| lists(list, word));
        let (listed, holds) = match (bare_name(words.text(0)), from(1).next().unwrap_or_default()) {
            ("find", _) => (Self::Found, true),
            ("ls", _) => {
                let is_plain = |word| {
                    let letters = words.text(word).strip_prefix('-');
                    words.kind(word) == WordKind::Glob
                        || letters.is_some_and(|it| it.chars().all(|c| "1Aad".contains(c)))
                };
                (if only(1, "-1") { Self::Visible } else { Self::Found }, (1..words.len()).all(is_plain))
            }
            ("git", "ls-files") if has("-o --others") => {
                (Self::Untracked, only(2, "-o --others -z --exclude-standard"))
            }
            ("git", "ls-files") => (Self::Changed, only(2, "-z -m --modified -c --cached")),
            ("git", "status") => {
                (Self::Unsaved, has("-s --short --porcelain") && only(2, "-s --short --porcelain -uall"))
            }
            ("git", "diff") if has("--name-only") => (Self::Changed, only(2, "--name-only -z HEAD")),
            ("git", "diff") => (Self::Patch, only(2, "HEAD --binary")),
            ("ps", first) => (Self::Processes, lists("aux auxw auxww ax axww -aux -ax -ef -e -eo -A", first)),
            ("pgrep" | "pidof", _) => {
                let last = words.len() - 1;
                let is_narrowed = has("-n --newest -o --oldest -P --parent -F --pidfile -g -s -t -c");
                (Self::Processes, words.is_literal(last) && picks_many_programs(words.text(last)) && !is_narrowed)
            }
            ("crontab", _) => (Self::Jobs, has("-l")),
            ("mktemp", _) => (Self::Temporary, only(1, "-d --directory -q")),
            _ => return None,
        };
        holds.then_some(listed)
    }

    /// What is left of it after a filter.
    pub fn through(self, sieve: Sieve, given: Given<'_>) -> Option<Self> {
        let script = given.value("-e").or(given.texts().next()).unwrap_or_default();
        let selector = match sieve {
            _ if self == Self::Jobs => "",
            // A patch that `tee` has saved is not lost.
            _ if self == Self::Patch => return None,
            Sieve::Whole if lists("sort uniq tee cat tr xargs", bare_name(given.words.text(0))) => "",
            // `grep -v keep` spares a few names, and hands on the rest.
            Sieve::Grep if given.has("-v --invert-match") => "",
            _ if matches!(self, Self::Found | Self::Visible | Self::Temporary) => return None,
            Sieve::Grep => script,
            Sieve::Cut => "",
            Sieve::Sed if script.starts_with("s/^") => "",
            Sieve::Awk => script.split('{').next()?.trim(),
            _ => return None,
        };
        match self {
            _ if selector.is_empty() => Some(self),
            Self::Unsaved if selector.contains("??") || selector.contains("\\?") => Some(Self::Untracked),
            Self::Unsaved if selector.trim_matches(['/', '^', ' ', '.']) == "M" => Some(Self::Changed),
            Self::Processes => picks_many_programs(selector.trim_matches('/')).then_some(self),
            _ => None,
        }
    }
}

/// Whether a command puts back the files that it is given, or takes back the patch that it reads.
pub(crate) fn reverts(words: Words<'_>, listed: Listed) -> bool {
    let has = |list| (1..words.len()).any(|word| lists(list, words.text(word)));
    let does_it = match (bare_name(words.text(0)), listed) {
        ("git", Listed::Changed | Listed::Unsaved) => has("checkout restore"),
        ("git", Listed::Patch) => has("apply") && has("-R --reverse"),
        ("patch", Listed::Patch) => has("-R -Rp1 --reverse"),
        _ => false,
    };
    does_it && !has("--staged -S --cached --check --stat --dry-run --help")
}
