//! The shape of a shell glob. In a pattern, a backslash protects the next character; a slash is never protected.

use alloc::string::String;

/// Whether this byte, unquoted, is a wildcard or may change what one means.
pub(crate) fn is_wildcard(byte: u8) -> bool {
    matches!(byte, b'*' | b'?' | b'[' | b'\\')
}

/// Whether text could be taken as a glob.
pub(crate) fn has_wildcard(text: &str) -> bool {
    text.bytes().any(is_wildcard)
}

/// Where the first `*`, `?` or `[…]` of a pattern starts.
pub(crate) fn first_wildcard(pattern: &str) -> Option<usize> {
    let mut bracket = None;
    let mut bytes = pattern.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'*' | b'?' => return bracket.filter(|_| pattern[at..].contains(']')).or(Some(at)),
            b'[' => bracket = bracket.or(Some(at)),
            b']' if bracket.is_some() => return bracket,
            _ => {}
        }
    }
    None
}

/// Whether a slash may stand inside a bracket, where zsh takes it for a member and not for the end of a name.
pub(crate) fn may_bracket_slash(pattern: &str) -> bool {
    let steps = pattern[..pattern.rfind(']').unwrap_or(0)].split_inclusive('/').filter(|step| step.ends_with('/'));
    let is_plainly_closed = |after_opening: &str| {
        let members = after_opening.split_once(']').map_or("", |(members, _)| members);
        !(members.trim_start_matches(['!', '^']).is_empty() || members.contains('\\'))
    };
    steps.flat_map(|step| step.split('[').skip(1)).any(|after_opening| !is_plainly_closed(after_opening))
}

/// Appends the text that a pattern without wildcards stands for.
pub(crate) fn push_unprotected(text: &mut String, pattern: &str) {
    let mut chars = pattern.chars();
    text.extend(core::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })));
}

/// A glob whose every match is a child of one directory.
#[derive(Clone, Copy)]
pub(crate) struct LeafGlob<'a> {
    /// The covering directory, unescaped and with its final slash; empty for the working directory.
    pub directory: &'a str,
    /// The pattern for the child's name.
    pub name: &'a str,
    /// Whether trailing slashes make it select directories.
    pub directories_only: bool,
}

/// The one test of whether a glob is a leaf. `text` is `pattern` without its protecting backslashes.
pub(crate) fn leaf_glob<'a>(pattern: &'a str, text: &'a str) -> Option<LeafGlob<'a>> {
    let trimmed = pattern.trim_end_matches('/');
    let directories_only = trimmed.len() < pattern.len();
    let name_start = trimmed.rfind('/').map_or(0, |slash| slash + 1);
    let name = &trimmed[name_start..];
    // In zsh `**/` descends to any depth.
    if first_wildcard(trimmed)? < name_start || (directories_only && name.contains("**")) {
        return None;
    }
    let directory = &text[..text.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)];
    Some(LeafGlob { directory, name, directories_only })
}

/// Whether a glob has more than wildcards, brackets and dots: `*.tmp` has, and `[!.]*` has not.
pub(crate) fn has_literal_part(glob: &str) -> bool {
    let (before, rest) = glob.split_once('[').unwrap_or((glob, ""));
    let after = rest.rsplit_once(']').map_or(rest, |(_, after)| after);
    before.bytes().chain(after.bytes()).any(|byte| !b"*?.".contains(&byte))
}
