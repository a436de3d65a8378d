//! Matching with wildcards, in linear time: the keys of `bash` rules, globs for one name, and globs for paths.

use core::cell::Cell;

use memchr::{memchr, memmem};

use crate::text::path::{self, Components};

/// The wildcard of a *key*, in which every other byte stands for itself. It does not occur in UTF-8.
pub(crate) const WILDCARD: u8 = 0xFF;

/// How to settle what a glob matches, where that depends on the locale or on the program, or would take too long.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Matching {
    /// By character, as allow rules are read.
    Exact,
    /// Without regard to ASCII case, as deny and ask rules are read.
    AnyCase,
    /// It matches if it may for anyone.
    May,
    /// It matches only if it must for everyone.
    Must,
}

/// How much of a path a glob must account for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// All of it, as in an ignore file, where `a/**` does not match `a`.
    Whole,
    /// It or a directory above it, as in a rule.
    AndBelow,
}

/// What came of comparing the next item of a pattern with the text.
enum Step {
    Star,
    Same,
    Different,
    Answer(bool),
}

/// The matcher behind all three kinds. After a mismatch, `lengthen` lets the last star take more text, if there is any.
fn matches<P: Clone, T: Clone>(
    (mut pattern, mut text): (P, T),
    step: impl Fn(&mut P, &mut T) -> Step,
    lengthen: impl Fn(&P, &mut T) -> Option<()>,
) -> bool {
    let mut after_star = None;
    loop {
        match step(&mut pattern, &mut text) {
            Step::Answer(answer) => return answer,
            Step::Star => after_star = Some((pattern.clone(), text.clone())),
            Step::Same => {}
            Step::Different => {
                let Some((rest, from)) = &mut after_star else { return false };
                let Some(()) = lengthen(rest, from) else { return false };
                (pattern, text) = (rest.clone(), from.clone());
            }
        }
    }
}

/// Whether `key` matches all of `text`, or all of it up to one of the bytes `stops`.
pub(crate) fn matches_key(key: &[u8], text: &[u8], stops: &[u8]) -> bool {
    let literal_length = |key: &[u8]| memchr(WILDCARD, key).unwrap_or(key.len());
    let step = |key: &mut &[u8], text: &mut &[u8]| match *key {
        [WILDCARD] => Step::Answer(true),
        [] if text.first().is_none_or(|next| stops.contains(next)) => Step::Answer(true),
        [] => Step::Different,
        [WILDCARD, rest @ ..] => {
            *key = rest;
            Step::Star
        }
        _ => {
            let (literal, rest) = key.split_at(literal_length(key));
            let Some(after) = text.strip_prefix(literal) else { return Step::Different };
            (*key, *text) = (rest, after);
            Step::Same
        }
    };
    matches((key, text), step, |key, text| {
        let (literal, later) = (&key[..literal_length(key)], text.get(1..)?);
        let must_end_text = literal.len() == key.len() && stops.is_empty();
        let start = if must_end_text { later.len().checked_sub(literal.len()) } else { memmem::find(later, literal) };
        start.map(|start| *text = &later[start..])
    })
}

/// Whether a short `pattern`, in which only `*` is special, matches all of `text`.
pub(crate) fn matches_starred(pattern: &[u8], text: &str, same: impl Fn(&u8, &u8) -> bool) -> bool {
    let step = |pattern: &mut &[u8], text: &mut &[u8]| match (*pattern, *text) {
        ([b'*'], _) | ([], []) => Step::Answer(true),
        ([b'*', rest @ ..], _) => {
            *pattern = rest;
            Step::Star
        }
        ([wanted, rest @ ..], [next, after @ ..]) if same(wanted, next) => {
            (*pattern, *text) = (rest, after);
            Step::Same
        }
        _ => Step::Different,
    };
    matches((pattern, text.as_bytes()), step, |_, text| text.split_off_first().map(drop))
}

/// Whether a glob has no wildcard, bracket or backslash, and so stands for its own text.
pub(crate) fn is_plain(glob: &str) -> bool {
    !glob.bytes().any(|byte| super::glob::is_wildcard(byte) || byte == b']')
}

/// Whether a glob of `*`, `?` and `[…]` matches all of `name`. A `*` takes slashes too, and a backslash protects the
/// next character.
pub(crate) fn matches_name(pattern: &str, name: &str, matching: Matching) -> bool {
    Globbing::new(pattern, name, matching).name(pattern, name)
        && !(matching == Matching::Must && may_be_mistaken(pattern))
}

/// Whether a match may be none for some program. U+FFFD stands here for any bytes of a name that are not UTF-8. ripgrep
/// trims a glob's end. To it and to git, a `[` that a name leaves open or a backslash that ends one is not that character.
fn may_be_mistaken(pattern: &str) -> bool {
    !pattern.is_ascii() && pattern.contains(char::REPLACEMENT_CHARACTER)
        || pattern.trim_end_matches('/').ends_with(char::is_whitespace)
        || pattern.split('/').any(|glob| glob.ends_with('\\') || leaves_set_open(glob))
}

fn leaves_set_open(glob: &str) -> bool {
    let mut items = glob.chars();
    while let Some(item) = items.next() {
        match item {
            '\\' => drop(items.next()),
            '[' => match take_set(items.as_str(), ['/'; 2]) {
                Some((_, rest)) => items = rest.chars(),
                None => return true,
            },
            _ => {}
        }
    }
    false
}

/// Whether a glob of one or more components, with `**` for any directories, matches a relative path.
pub(crate) fn matches_path(pattern: &str, relative: &str, matching: Matching, extent: Extent) -> bool {
    let globbing = Globbing::new(pattern, relative, matching);
    let step = |globs: &mut Components<'_>, names: &mut Components<'_>| match globs.next() {
        Some("**") if globs.rest().is_empty() => Step::Answer(extent == Extent::AndBelow || names.next().is_some()),
        Some("**") => Step::Star,
        Some(glob) => match names.next() {
            Some(name) if !globbing.afford(glob.len() + name.len()) => globbing.give_up(),
            Some(name) if globbing.name(glob, name) => Step::Same,
            Some(_) if !globbing.afford(0) => globbing.give_up(),
            _ => Step::Different,
        },
        None if extent == Extent::AndBelow || names.next().is_none() => Step::Answer(true),
        None => Step::Different,
    };
    let is_match =
        matches((path::components(pattern), path::components(relative)), step, |_, names| names.next().map(drop));
    match matching {
        Matching::Exact | Matching::AnyCase => is_match,
        Matching::May => is_match || may_cross_directories(pattern),
        // For git and ripgrep, `a/./b` matches nothing.
        Matching::Must => is_match && !may_be_mistaken(pattern) && !pattern.split('/').any(|glob| glob == "."),
    }
}

/// Whether one name of a glob may match across directories: a set that holds a slash does for ripgrep, such as `[!a]` or
/// `[+-9]`, and `***` or `a**` may for git. `[a/b]` is cut in two here, and so counts as well.
pub(crate) fn may_cross_directories(pattern: &str) -> bool {
    let sets_hold_slash =
        |glob: &str| glob.split('[').skip(1).any(|set| take_set(set, ['/'; 2]).is_none_or(|set| set.0));
    pattern.split('/').any(|glob| sets_hold_slash(glob) || (glob != "**" && glob.contains("**")))
}

/// Whether programs differ on what a set in the glob holds: `[a-c-z]`, `[z-a]`, `[\-z]`, `[é]`, which dash takes for
/// bytes, or `[_-a]`, which holds a dot in most locales.
fn has_disputed_set(glob: &str) -> bool {
    let is_open =
        |&(at, _): &(usize, &str)| glob[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0;
    let open = glob.match_indices('[').find(is_open).map(|(at, _)| at);
    let Some(sets) = open.and_then(|open| glob.get(open + 1..glob.rfind(']')?)) else { return false };
    let is_odd_range = |part: &[u8]| match *part {
        [b'-', _, b'-'] => true,
        [_, b'-', b']'] | [b']', b'-', b'['] => false,
        [low, b'-', high] => {
            let runs = [b'0'..=b'9', b'a'..=b'z', b'A'..=b'Z'];
            low > high || !runs.iter().any(|run| run.contains(&low) && run.contains(&high))
        }
        _ => false,
    };
    !sets.is_ascii() || sets.contains('\\') || sets.as_bytes().windows(3).any(is_odd_range)
}

/// One match of a glob, with the bytes that it may still compare. Only a pair such as `*aaa…b` and `aaa…` runs out.
struct Globbing {
    matching: Matching,
    bytes_left: Cell<usize>,
}

impl Globbing {
    fn new(pattern: &str, text: &str, matching: Matching) -> Self {
        Self { matching, bytes_left: Cell::new(4096 + 4 * pattern.len() + 32 * text.len()) }
    }

    fn afford(&self, bytes: usize) -> bool {
        self.bytes_left.update(|left| left.saturating_sub(bytes));
        self.bytes_left.get() > 0
    }

    /// The answer that lets less through: a deny rule matches, and an allow rule does not.
    fn give_up(&self) -> Step {
        Step::Answer(matches!(self.matching, Matching::AnyCase | Matching::May))
    }

    fn name(&self, pattern: &str, name: &str) -> bool {
        let matching = self.matching;
        let mut any_case = matching == Matching::AnyCase;
        // Nearly every glob is a plain name or `*.ext`.
        let ending = pattern.strip_prefix('*').unwrap_or(pattern);
        if !any_case && is_plain(ending) {
            return if ending.len() < pattern.len() { name.ends_with(ending) } else { name == pattern };
        }
        if matches!(matching, Matching::May | Matching::Must) && pattern.contains(['?', '[']) {
            // One character may be several bytes, classes follow the locale, dash takes `[^` literally, and zsh `[!]` for `?`.
            let has_class = ["[!]", "[:", "[=", "[.", "[^"].iter().any(|opening| pattern.contains(opening));
            // Some locales sort `B` between `a` and `c`.
            any_case = pattern.contains('[') && pattern.contains('-');
            if has_class
                || has_disputed_set(pattern)
                || !name.is_ascii()
                || (any_case && (matching == Matching::Must || pattern.contains("[!")))
            {
                return matching == Matching::May;
            }
        }
        let step = |pattern: &mut &str, name: &mut core::str::Chars<'_>| {
            if let Some(rest) = pattern.strip_prefix('*') {
                *pattern = rest;
                return if rest.is_empty() { Step::Answer(true) } else { Step::Star };
            }
            let Some(c) = name.next() else { return Step::Answer(pattern.is_empty()) };
            match self.take_item(pattern, c, any_case) {
                _ if !self.afford(1) => self.give_up(),
                Some(true) => Step::Same,
                _ => Step::Different,
            }
        };
        matches((pattern, name.chars()), step, |_, name| name.next().map(drop))
    }

    /// Takes one character, `?` or set off `pattern`, and says whether it matches `c`.
    fn take_item(&self, pattern: &mut &str, c: char, any_case: bool) -> Option<bool> {
        let spellings = if any_case { [c.to_ascii_lowercase(), c.to_ascii_uppercase()] } else { [c, c] };
        let mut items = pattern.chars();
        let (is_same, rest) = match items.next()? {
            '?' => (true, items.as_str()),
            '[' => {
                let set = take_set(items.as_str(), spellings);
                self.afford(pattern.len() - set.map_or(0, |(_, rest)| rest.len()));
                set.unwrap_or((c == '[', items.as_str()))
            }
            '\\' => (spellings.contains(&items.next().unwrap_or('\\')), items.as_str()),
            wanted => (spellings.contains(&wanted), items.as_str()),
        };
        *pattern = rest;
        Some(is_same)
    }
}

/// The classes that a set may hold, each with the first and last character of its ranges.
const CLASSES: [(&str, &[u8]); 12] = [
    ("[:alnum:]", b"09AZaz"),
    ("[:alpha:]", b"AZaz"),
    ("[:blank:]", b"  \t\t"),
    ("[:cntrl:]", b"\0\x1f\x7f\x7f"),
    ("[:digit:]", b"09"),
    ("[:graph:]", b"!~"),
    ("[:lower:]", b"az"),
    ("[:print:]", b" ~"),
    ("[:punct:]", b"!/:@[`{~"),
    ("[:space:]", b"  \t\r"),
    ("[:upper:]", b"AZ"),
    ("[:xdigit:]", b"09AFaf"),
];

/// Whether the set that starts after a `[` matches either spelling, and what follows it. `None` if it is never closed.
fn take_set(set: &str, spellings: [char; 2]) -> Option<(bool, &str)> {
    let negated = set.starts_with(['!', '^']);
    let members = &set[usize::from(negated)..];
    let (mut items, mut held) = (members.chars(), [false; 2]);
    loop {
        let rest = items.as_str();
        let mut add = |low, high| held = [0, 1].map(|case| held[case] || (low..=high).contains(&spellings[case]));
        if let Some((name, ranges)) =
            CLASSES.iter().take_while(|_| rest.starts_with("[:")).find(|class| rest.starts_with(class.0))
        {
            ranges.chunks(2).for_each(|range| add(char::from(range[0]), char::from(range[1])));
            items = rest[name.len()..].chars();
            continue;
        }
        let low = match items.next()? {
            ']' if rest.len() < members.len() => return Some((held.contains(&!negated), items.as_str())),
            '\\' => items.next()?,
            low => low,
        };
        let mut high = low;
        if items.as_str().starts_with('-') && !items.as_str().starts_with("-]") {
            high = items.nth(1).and_then(|high| if high == '\\' { items.next() } else { Some(high) })?;
        }
        add(low, high);
    }
}
