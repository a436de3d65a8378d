//! What the spelling of a program's name says.

use super::Class;
use super::table::{self, Entry};

/// No name in the catalog is longer.
const LONGEST_NAME: usize = 32;

/// The program that a word starts: `/bin/rm` is `rm`, as are `rm.exe`, npx's `rm@2` and Python's `-mrm`. Each
/// `git-core/git-NAME` is `git`.
pub(crate) fn bare_name(name: &str) -> &str {
    if dashed_subcommand(name).is_some() {
        return "git";
    }
    let file = name.bytes().rposition(|byte| byte == b'/').map_or(name, |slash| &name[slash + 1..]);
    let file = file.strip_suffix(".exe").unwrap_or(file);
    match (cut(file, b'@'), cut(file, b'm')) {
        _ if !file.is_ascii() => file,
        (Some((package, _)), _) if !package.is_empty() => package,
        (_, Some((_, module))) if file.starts_with('-') && !module.is_empty() => module,
        _ => file,
    }
}

/// The `push` of `/usr/lib/git-core/git-push`.
pub(super) fn dashed_subcommand(name: &str) -> Option<&str> {
    let (directory, file) = name.rsplit_once('/')?;
    file.strip_prefix("git-").filter(|_| directory.ends_with("git-core") && file.is_ascii())
}

/// Whether a segment leaves out the program of exactly this name.
pub(crate) fn is_wrapper(name: &[u8]) -> bool {
    table::program(name).is_some_and(|entry| entry.shape().class == Class::Wrapper)
}

/// The entry for a program, wherever it lives and whatever the case of its name.
pub(super) fn look_up(name: &str) -> Option<&'static Entry> {
    table::program(name.as_bytes()).or_else(|| look_up_respelt(name))
}

/// The entry for a name that is not in the catalog as it stands.
pub(super) fn look_up_respelt(name: &str) -> Option<&'static Entry> {
    if let Some(subcommand) = dashed_subcommand(name) {
        return table::program(b"git")?.subcommand(subcommand.as_bytes()).map(|(entry, _)| entry);
    }
    let bare = bare_name(name).as_bytes();
    let mut buffer = [0; LONGEST_NAME];
    let lower = buffer.get_mut(..bare.len())?;
    lower.copy_from_slice(bare);
    lower.make_ascii_lowercase();
    table::program(lower).or_else(|| table::program(family(lower)?))
}

/// The program that `mkfs.ext4`, `python3.13t` or `gcc-12` is a release of.
fn family(name: &[u8]) -> Option<&[u8]> {
    const VERSIONED: &str = "python pypy pip perl ruby php lua node bash gcc g++ clang clang++ clang-format clang-tidy";
    if name.starts_with(b"mkfs.") {
        return Some(b"mkfs");
    }
    let (stem, version) = name.split_at(name.iter().position(u8::is_ascii_digit)?);
    let stem = stem.strip_suffix(b"-").unwrap_or(stem);
    let is_version = version.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b't'));
    (is_version && VERSIONED.split(' ').any(|known| known.as_bytes() == stem)).then_some(stem)
}

/// Where a name says that its program lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// A bare name in lower case, or one in `/bin` or `/usr/bin`.
    System,
    /// Among the tools that a project installs for itself.
    ProjectTools,
    /// A file that may be the project's. The policy checks that it is.
    File,
    Other,
}

pub(super) fn place(name: &str) -> Place {
    let (directory, file) = name.split_at(name.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1));
    let is_tools =
        |tools: &str| directory.strip_suffix(tools).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    match directory {
        _ if file.starts_with('-') || file.contains('@') || dashed_subcommand(name).is_some() => Place::Other,
        "" | "/bin/" | "/usr/bin/" if !file.bytes().any(|byte| byte.is_ascii_uppercase()) => Place::System,
        "" | "/bin/" | "/sbin/" => Place::Other,
        _ if ["node_modules/.bin/", ".venv/bin/", "venv/bin/", "vendor/bin/"].into_iter().any(is_tools) => {
            Place::ProjectTools
        }
        _ if directory.starts_with("/usr/") || directory.starts_with("/opt/") => Place::Other,
        _ => Place::File,
    }
}

/// Whether `word` is among the space-separated words of `list`. A list in one string needs no relocations.
#[inline(never)]
pub(super) fn is_one_of(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| same(known, word.as_bytes()))
}

/// Whether a word looks like a subcommand or task, and not like a file, an option or a value.
pub(super) fn is_plain_word(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic()) && is_made_of(word, b"-_:")
}

/// Whether `text` holds only ASCII letters, digits and the bytes of `others`.
#[inline(never)]
pub(super) fn is_made_of(text: &str, others: &[u8]) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || others.contains(&byte))
}

/// Whether a backup's suffix is one that completes no guarded name.
pub(super) fn is_usual_suffix(suffix: &str) -> bool {
    suffix.is_empty() || is_one_of(suffix, ".bak .backup .old .orig .tmp ~")
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the name of a task or script says that it ships or wipes: `deploy`, `releaseProd`, `DB_RESET`, `dropdb`.
pub(super) fn reaches_beyond_project(name: &str) -> bool {
    const ANYWHERE: [&str; 5] = ["deploy", "destroy", "publish", "install", "upload"];
    const VERBS: &str =
        "push release ship login nuke drop reset wipe fresh purge truncate teardown erase flush rollback promote";
    const AFFIXES: &str = " pre post auto force db database data git docker all it prod";
    let holds =
        |verb: &&str| name.as_bytes().windows(verb.len()).any(|part| part.eq_ignore_ascii_case(verb.as_bytes()));
    let is_affix = |text: &str| AFFIXES.split(' ').any(|affix| affix.eq_ignore_ascii_case(text));
    let is_verb = |word: &str| {
        VERBS.split(' ').any(|verb| {
            let is_at = |at: usize| word[at..at + verb.len()].eq_ignore_ascii_case(verb);
            (0..(word.len() + 1).saturating_sub(verb.len()))
                .any(|at| is_at(at) && is_affix(&word[..at]) && is_affix(&word[at + verb.len()..]))
        })
    };
    // In `assembleRelease` it is a kind of build.
    let builds = name_words(name)
        .next()
        .is_some_and(|first| is_one_of(first, "assemble build bundle check compile generate lint test"))
        && !name.contains("And");
    ANYWHERE.iter().any(holds) || name_words(name).any(|word| is_verb(word) && !(builds && word == "Release"))
}

/// The runs of letters in a name, also cut where a capital follows a small letter or starts a word: `DB`, `Reset`.
fn name_words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_ascii_alphabetic()).flat_map(|mut run| {
        core::iter::from_fn(move || {
            let (bytes, is_small) = (run.as_bytes(), |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_lowercase));
            let starts_word = |&at: &usize| {
                bytes[at].is_ascii_uppercase() && (is_small(bytes.get(at - 1)) || is_small(bytes.get(at + 1)))
            };
            let word;
            (word, run) = run.split_at((1..run.len()).find(starts_word).unwrap_or(run.len()));
            (!word.is_empty()).then_some(word)
        })
    })
}

/// Equality without a call to `memcmp`, which names are too short to repay.
#[inline]
pub(super) fn same(one: &[u8], other: &[u8]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| one == other)
}

/// The text on either side of the first `separator`, an ASCII byte. On short words this beats `str::split_once`.
pub(super) fn cut(text: &str, separator: u8) -> Option<(&str, &str)> {
    text.bytes().position(|byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

/// What follows the last dot.
pub(super) fn extension(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b'.').map_or("", |dot| &name[dot + 1..])
}
