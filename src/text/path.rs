//! Absolute paths as text. A clean path has no `.`, `..` or empty component, and ends in `/` only if it is the root.

use alloc::string::String;

/// Adds one component to a clean path.
pub(crate) fn push(path: &mut String, name: &str) {
    if path.len() > 1 {
        path.push('/');
    }
    path.push_str(name);
}

/// Takes the last component off a clean path.
pub(crate) fn pop(path: &mut String) {
    path.truncate(parent(path).len());
}

/// Follows `step` from the clean `path` by name alone, so that `..` undoes the component before it.
pub(crate) fn follow(path: &mut String, step: &str) {
    if step.starts_with('/') {
        path.clear();
        path.push('/');
    }
    for name in components(step) {
        if name == ".." { pop(path) } else { push(path, name) }
    }
}

/// The components of any path, without the empty ones and `.`.
pub(crate) fn components(path: &str) -> Components<'_> {
    Components(path)
}

/// See [`components`]. On names this short a plain loop beats `str::split` several times over.
#[derive(Clone)]
pub(crate) struct Components<'a>(&'a str);

impl<'a> Components<'a> {
    /// What has not been yielded yet.
    pub fn rest(&self) -> &'a str {
        self.0
    }
}

impl<'a> Iterator for Components<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        while !self.0.is_empty() {
            let end = self.0.bytes().position(|byte| byte == b'/').unwrap_or(self.0.len());
            let name = &self.0[..end];
            self.0 = self.0.get(end + 1..).unwrap_or("");
            if !matches!(name, "" | ".") {
                return Some(name);
            }
        }
        None
    }
}

/// The directory of a clean path; the root's is the root.
pub(crate) fn parent(path: &str) -> &str {
    &path[..path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash.max(1))]
}

/// What follows the last slash.
pub(crate) fn file_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}

/// A clean path and each directory above it, up to the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    core::iter::successors(Some(path), |path| (path.len() > 1).then(|| parent(path)))
}

/// What is left of `path` below the clean `directory`: nothing if they are the same.
pub(crate) fn below<'a>(path: &'a str, directory: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(directory)?;
    if rest.is_empty() || directory.len() == 1 { Some(rest) } else { rest.strip_prefix('/') }
}

/// Whether `path` is the clean `directory` or lies under it.
pub(crate) fn is_within(path: &str, directory: &str) -> bool {
    below(path, directory).is_some()
}

/// [`is_within`], as a file system that ignores case would have it.
pub(crate) fn is_within_any_case(path: &str, directory: &str) -> bool {
    let Some((head, rest)) = path.as_bytes().split_at_checked(directory.len()) else { return false };
    head.eq_ignore_ascii_case(directory.as_bytes()) && (directory.len() == 1 || matches!(rest, [] | [b'/', ..]))
}

/// The deepest directory that starts both `path` and the clean `other`. It is empty if they have only the root in common.
pub(crate) fn shared_directory<'a>(path: &'a str, other: &str) -> &'a str {
    if is_within(path, other) {
        return &path[..other.len()];
    }
    let alike = path.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count();
    &path[..path.as_bytes()[..alike].iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}

/// Whether a `..` comes after a name, as in `a/../b` and not in `../b`.
pub(crate) fn steps_back(path: &str) -> bool {
    components(path).skip_while(|name| *name == "..").any(|name| name == "..")
}

pub(crate) fn has_parent_step(path: &str) -> bool {
    components(path).any(|name| name == "..")
}
