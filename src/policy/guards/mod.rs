//! The guards that a path has for its names, which compare without regard to ASCII case.

#[rustfmt::skip]
mod names;
pub(super) mod worth;

use core::ops::BitOr;

use crate::text::contains_any_case;
use crate::text::path;
use crate::text::wildcard::{Matching, matches_name};

/// A set of guards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Guards(u8);

impl Guards {
    pub const NONE: Self = Self(0);
    pub const SECRET: Self = Self(1);
    /// It runs code later, or holds permissions.
    pub const PROTECTED: Self = Self(2);
    /// It is a `.git`, or lies under one.
    pub const GIT: Self = Self(4);
    /// It holds shvet's policy, grants or hooks.
    pub const OWN: Self = Self(8);
    /// It is git's configuration, and so secret if it holds a credential.
    pub const GIT_CONFIG: Self = Self(16);
    /// It is secret unless git has it committed as it is.
    pub const CONVENTIONAL: Self = Self(32);

    pub fn has(self, guard: Self) -> bool {
        self.0 & guard.0 != 0
    }

    fn only_if(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }

    pub fn without(self, guard: Self) -> Self {
        Self(self.0 & !guard.0)
    }
}

impl BitOr for Guards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The name of git's configuration in a git directory, whatever that is called.
pub(super) const GIT_CONFIG_NAME: &str = "config";

/// Patterns for the first name of a path, with a quick test, derived from them, that rules most names out.
struct Patterns {
    list: &'static [&'static str],
    /// A bit for the first bytes of each pattern or, if it has too few before its star, for its last bytes.
    starts: Bits,
    ends: Bits,
}

type Bits = [u64; 16];

/// How many bytes of a name's start or end the quick test looks at.
const KEY_BYTES: usize = 3;

/// The place in [`Bits`] of some bytes, whatever their case.
const fn bit(key: &[u8; KEY_BYTES]) -> (usize, u64) {
    let hash = (u32::from_le_bytes([key[0], key[1], key[2], 0]) | 0x0020_2020).wrapping_mul(0x9e37_79b1) >> 22;
    (hash as usize / 64, 1 << (hash % 64))
}

impl Patterns {
    const fn new(list: &'static [&'static str]) -> Self {
        const fn is_key(key: &[u8; KEY_BYTES]) -> bool {
            !matches!(key, [b'*' | b'/', _, _] | [_, b'*' | b'/', _] | [_, _, b'*' | b'/'])
        }
        let (mut starts, mut ends, mut index) = ([0; 16], [0; 16], 0);
        while index < list.len() {
            match (list[index].as_bytes().first_chunk::<KEY_BYTES>(), list[index].as_bytes().last_chunk()) {
                (Some(start), _) if is_key(start) => starts[bit(start).0] |= bit(start).1,
                (Some([b'*', ..]), Some(end)) if is_key(end) => ends[bit(end).0] |= bit(end).1,
                _ => panic!("a guarded name needs three plain bytes at its start, or a star and three at its end"),
            }
            index += 1;
        }
        Self { list, starts, ends }
    }

    fn may_match(&self, name: &str) -> bool {
        let has = |bits: &Bits, key: Option<_>| key.map(bit).is_some_and(|(word, mask)| bits[word] & mask != 0);
        has(&self.starts, name.as_bytes().first_chunk()) || has(&self.ends, name.as_bytes().last_chunk())
    }

    fn has_name(&self, name: &str) -> bool {
        self.may_match(name) && self.list.iter().any(|pattern| matches(pattern, name))
    }

    /// Whether a pattern matches `name` and as many of the names after it as it has parts.
    fn has_path(&self, name: &str, later: &path::Components<'_>) -> bool {
        let is_match = |pattern: &&str| {
            let mut names = [name].into_iter().chain(later.clone());
            path::components(pattern).all(|part| names.next().is_some_and(|name| matches(part, name)))
        };
        self.starting_like(name).any(is_match)
    }

    /// The patterns of dot names that start as `name` does.
    fn starting_like(&self, name: &str) -> impl Iterator<Item = &'static &'static str> {
        let list = if self.may_match(name) { self.list } else { &[] };
        list.iter()
            .filter(|pattern| pattern.as_bytes()[..KEY_BYTES].eq_ignore_ascii_case(&name.as_bytes()[..KEY_BYTES]))
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    // Nearly every pair differs in its last or first byte.
    let fits = |wanted: Option<u8>, given: Option<u8>| {
        wanted == Some(b'*') || wanted.map(|it| it | 0x20) == given.map(|it| it | 0x20)
    };
    let (wanted, given) = (pattern.bytes(), name.bytes());
    if !(fits(wanted.clone().next_back(), given.clone().next_back())
        && fits(wanted.clone().next(), given.clone().next()))
    {
        return false;
    }
    let Some((start, rest)) = pattern.split_once('*') else { return pattern.eq_ignore_ascii_case(name) };
    let end = rest.rsplit('*').next().unwrap_or(rest);
    let has = |part: &str, at: usize| name.as_bytes()[at..][..part.len()].eq_ignore_ascii_case(part.as_bytes());
    name.len() >= start.len() + end.len()
        && has(end, name.len() - end.len())
        && has(start, 0)
        && (end.len() == rest.len() || matches_name(pattern, name, Matching::AnyCase))
}

static SECRET_FILES: Patterns = Patterns::new(names::SECRET_FILES);
static NOT_SECRET_FILES: Patterns = Patterns::new(names::NOT_SECRET_FILES);
static CONVENTIONAL_SECRETS: Patterns = Patterns::new(names::CONVENTIONAL_SECRETS);
static PROTECTED_FILES: Patterns = Patterns::new(names::PROTECTED_FILES);
static SECRET_PATHS: Patterns = Patterns::new(names::SECRET_PATHS);
static OWN_PATHS: Patterns = Patterns::new(names::OWN_PATHS);
static PROTECTED_PATHS: Patterns = Patterns::new(names::PROTECTED_PATHS);
static NOT_PROTECTED_PATHS: Patterns = Patterns::new(names::NOT_PROTECTED_PATHS);
static GIT_CONFIG_PATHS: Patterns = Patterns::new(names::GIT_CONFIG_PATHS);

/// The guards on reading a path, which need not be absolute.
pub(super) fn guards(path: &str) -> Guards {
    let last = path::file_name(path);
    let mut found = file_guards(last) | system_guards(path);
    each_dot_name(path, |name, later| {
        let is_git = name.eq_ignore_ascii_case(".git");
        let is_config = if is_git { matches("config*", last) } else { GIT_CONFIG_PATHS.has_path(name, later) };
        found = found
            | Guards::SECRET.only_if(SECRET_PATHS.has_path(name, later))
            | Guards::OWN.only_if(OWN_PATHS.has_path(name, later))
            | Guards::GIT.only_if(is_git)
            | Guards::GIT_CONFIG.only_if(is_config);
    });
    let secret = Guards::SECRET | Guards::CONVENTIONAL;
    if found.has(secret) && path::components(path).any(is_published_directory) { found.without(secret) } else { found }
}

/// Whether a path is secret unless it is published.
pub(super) fn is_secret_name(path: &str) -> bool {
    guards(path).has(Guards::SECRET | Guards::CONVENTIONAL)
}

/// [`guards`], and those that only matter for a write.
pub(super) fn write_guards(path: &str) -> Guards {
    let mut is_protected = PROTECTED_FILES.has_name(path::file_name(path));
    each_dot_name(path, |name, later| {
        is_protected |= PROTECTED_PATHS.has_path(name, later) && !NOT_PROTECTED_PATHS.has_path(name, later);
    });
    let found = guards(path);
    // Those files have a stricter guard, and one reason is enough.
    found | Guards::PROTECTED.only_if(is_protected && !found.has(Guards::OWN))
}

fn each_dot_name(path: &str, mut visit: impl FnMut(&str, &path::Components<'_>)) {
    let starts_name = |&at: &usize| at == 0 || path.as_bytes()[at - 1] == b'/';
    for start in memchr::memchr_iter(b'.', path.as_bytes()).filter(starts_name) {
        let (name, later) = path[start..].split_once('/').unwrap_or((&path[start..], ""));
        visit(name, &path::components(later));
    }
}

/// The guards that a file has for its own name, wherever it is.
fn file_guards(name: &str) -> Guards {
    let is_example = || {
        let has = |word: &&str| contains_any_case(name, word);
        names::EXAMPLE_WORDS.iter().any(has)
    };
    if SECRET_FILES.has_name(name) && !NOT_SECRET_FILES.has_name(name) {
        Guards::SECRET
    } else {
        Guards::CONVENTIONAL.only_if(CONVENTIONAL_SECRETS.has_name(name) && !is_example())
    }
}

pub(super) fn is_published_directory(name: &str) -> bool {
    names::PUBLISHED_DIRECTORIES.contains(&name)
}

/// Whether reading a file of this name may be guarded, outside the directories that [`may_hold_secrets`]. Walks ask this
/// of every entry.
pub(super) fn may_be_guarded(name: &str) -> bool {
    name.starts_with('.')
        || name == GIT_CONFIG_NAME
        || SECRET_FILES.may_match(name)
        || CONVENTIONAL_SECRETS.may_match(name)
}

/// Whether a file under a directory of this name may be secret, whatever its own name.
pub(super) fn may_hold_secrets(name: &str) -> bool {
    if name.starts_with('.') {
        name.eq_ignore_ascii_case(".git")
            || SECRET_PATHS.starting_like(name).any(|pattern| starts_with_name(pattern, name))
    } else {
        matches!(name, "etc" | "proc")
    }
}

/// Whether a file in a directory of this name may be protected, whatever its own name.
pub(super) fn may_hold_protected(name: &str) -> bool {
    PROTECTED_PATHS.starting_like(name).any(|pattern| starts_with_name(pattern, name))
}

fn starts_with_name(pattern: &str, name: &str) -> bool {
    path::components(pattern).next().is_some_and(|first| matches(first, name))
}

fn system_guards(path: &str) -> Guards {
    let mut names = path::components(path);
    let Some(first) = names.next().filter(|first| path.starts_with('/') && first.len() <= 4) else {
        return Guards::NONE;
    };
    let (is, second) = (|name: &str| first.eq_ignore_ascii_case(name), names.next().unwrap_or(""));
    if is("proc") && matches!(path::file_name(path), "environ" | "mem" | "kcore")
        || is("etc") && matches!(second, "shadow" | "shadow-" | "gshadow" | "gshadow-")
    {
        return Guards::SECRET;
    }
    Guards::PROTECTED.only_if(is("etc") || is("proc") || is("sys") || is("dev") && second != "shm")
}

/// Whether writing the path overwrites a disk.
pub(super) fn is_disk(path: &str) -> bool {
    let devices = ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "dm-", "md"];
    path.strip_prefix("/dev/").is_some_and(|device| devices.iter().any(|prefix| device.starts_with(prefix)))
}

/// Whether bash would open a connection for a redirect to the path.
pub(super) fn is_connection(path: &str) -> bool {
    path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/")
}
