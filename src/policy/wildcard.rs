//! Glob matching: `*`, `?` and `[…]` within a name, and `**` across directories. A backslash protects the next character.

use crate::analysis::path::{self, Components};

/// How to settle what a glob matches, where that depends on the locale or on the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Matching {
    /// By character, as rules are read.
    Exact,
    /// Likewise, without regard to ASCII case.
    AnyCase,
    /// It matches if it may for anyone.
    May,
    /// It matches only if it must for everyone.
    Must,
}

/// Whether `pattern` matches all of `name`. A `*` takes slashes too.
pub(super) fn matches_name(pattern: &str, name: &str, matching: Matching) -> bool {
    let mut any_case = matching == Matching::AnyCase;
    // Nearly every glob is a plain name or `*.ext`.
    let ending = pattern.strip_prefix('*').unwrap_or(pattern);
    if !any_case && !ending.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'\\')) {
        return if ending.len() < pattern.len() { name.ends_with(ending) } else { name == pattern };
    }
    if matches!(matching, Matching::May | Matching::Must) && pattern.bytes().any(|byte| matches!(byte, b'?' | b'[')) {
        // One character may be several bytes, classes follow the locale, dash takes `[^` literally, and zsh `[!]` for `?`.
        let has_class = pattern.contains("[!]")
            || pattern.as_bytes().windows(2).any(|pair| matches!(pair, [b'[', b':' | b'=' | b'.' | b'^']));
        // Some locales sort `B` between `a` and `c`.
        let has_range = pattern.contains('[') && pattern.contains('-');
        if has_class || !name.is_ascii() || (has_range && (matching == Matching::Must || pattern.contains("[!"))) {
            return matching == Matching::May;
        }
        any_case = has_range;
    }
    let (mut pattern, mut name) = (pattern, name);
    let mut retry: Option<(&str, &str)> = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            if rest.is_empty() {
                return true;
            }
            (pattern, retry) = (rest, Some((rest, name)));
            continue;
        }
        let mut chars = name.chars();
        let Some(c) = chars.next() else { return pattern.is_empty() };
        if let Some(rest) = take_char(pattern, c, any_case) {
            (pattern, name) = (rest, chars.as_str());
        } else if let Some((after_star, from)) = retry {
            let mut skipped = from.chars();
            skipped.next();
            (pattern, name) = (after_star, skipped.as_str());
            retry = Some((pattern, name));
        } else {
            return false;
        }
    }
}

/// The rest of `pattern`, if its first item matches `c`.
#[inline]
fn take_char(pattern: &str, c: char, any_case: bool) -> Option<&str> {
    let mut items = pattern.chars();
    let wanted = match items.next()? {
        '?' => return Some(items.as_str()),
        '[' => match take_set(items.as_str(), c, any_case) {
            Some((matched, rest)) => return matched.then_some(rest),
            None => '[',
        },
        '\\' => items.next().unwrap_or('\\'),
        wanted => wanted,
    };
    (wanted == c || (any_case && wanted.eq_ignore_ascii_case(&c))).then_some(items.as_str())
}

/// Whether the set that starts after a `[` holds `c`, and what follows it. `None` if it is never closed.
fn take_set(set: &str, c: char, any_case: bool) -> Option<(bool, &str)> {
    let negated = set.starts_with(['!', '^']);
    let mut items = set[usize::from(negated)..].chars();
    let (mut first, mut found) = (true, false);
    loop {
        let low = match items.next()? {
            ']' if !first => return Some((found != negated, items.as_str())),
            '\\' => items.next()?,
            low => low,
        };
        let mut high = low;
        if items.as_str().starts_with('-') && !items.as_str().starts_with("-]") {
            high = items.nth(1).and_then(|high| if high == '\\' { items.next() } else { Some(high) })?;
        }
        let holds = |c: char| (low..=high).contains(&c);
        found |= holds(c) || (any_case && (holds(c.to_ascii_lowercase()) || holds(c.to_ascii_uppercase())));
        first = false;
    }
}

/// How much of a path a glob must account for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// All of it, as in an ignore file, where `a/**` does not match `a`.
    Whole,
    /// It or a directory above it, as in a rule.
    AndBelow,
}

/// Whether a glob of one or more components matches a relative path.
pub(super) fn matches_path(pattern: &str, relative: &str, matching: Matching, extent: Extent) -> bool {
    let (mut globs, mut names) = (path::components(pattern), path::components(relative));
    let mut retry: Option<(Components<'_>, Components<'_>)> = None;
    loop {
        let matched = match globs.next() {
            Some("**") if globs.rest().is_empty() => return extent == Extent::AndBelow || names.next().is_some(),
            Some("**") => {
                retry = Some((globs.clone(), names.clone()));
                continue;
            }
            Some(glob) => names.next().is_some_and(|name| matches_name(glob, name, matching)),
            None if extent == Extent::AndBelow || names.next().is_none() => return true,
            None => false,
        };
        if !matched {
            let Some((after_stars, from)) = &mut retry else { return false };
            if from.next().is_none() {
                return false;
            }
            (globs, names) = (after_stars.clone(), from.clone());
        }
    }
}
