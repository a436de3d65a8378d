//! Following a path as the kernel would, through `..` and symlinks.

use alloc::{string::String, vec::Vec};

use super::{FileKind, FileSystem};
use crate::analysis::path;
use crate::limits::{MAX_NAME_BYTES, MAX_PATH_BYTES, MAX_SYMLINKS};

/// Where a path leads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resolved {
    pub kind: FileKind,
    /// Whether a symlink was followed, so that the name as written is another.
    pub through_link: bool,
    /// Whether some directory on the way is not there.
    pub broken: bool,
}

/// Whether a symlink at the end of a path is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LastLink {
    Follow,
    Keep,
}

/// Strings to borrow for a while, which keep their capacity.
#[derive(Default)]
pub(crate) struct Buffers(Vec<String>);

impl Buffers {
    #[inline(never)]
    pub fn take(&mut self) -> String {
        self.0.pop().unwrap_or_default()
    }

    /// To be called in the reverse order of [`Buffers::take`], so that each use meets the same string again.
    #[inline(never)]
    pub fn give(&mut self, mut buffer: String) {
        buffer.clear();
        self.0.push(buffer);
    }
}

pub(crate) struct Resolver<'a> {
    pub fs: &'a dyn FileSystem,
    pub buffers: &'a mut Buffers,
    /// Whether nothing can be said of a path, whatever the disk holds now.
    pub is_unproven: Option<&'a dyn Fn(&str) -> bool>,
}

impl Resolver<'_> {
    /// Moves `at`, a directory with no link in it, along `steps`. `None` means that the path is unproven.
    #[inline]
    pub fn resolve(&mut self, at: &mut String, steps: &str, last: LastLink) -> Option<Resolved> {
        let mut resolved = Resolved { kind: FileKind::Directory, through_link: false, broken: false };
        self.advance(at, steps, last, &mut resolved, &mut { MAX_SYMLINKS })?;
        Some(resolved)
    }

    fn advance(
        &mut self,
        at: &mut String,
        steps: &str,
        last: LastLink,
        state: &mut Resolved,
        links_left: &mut u32,
    ) -> Option<()> {
        if may_fold_to_ascii(steps) {
            return None;
        }
        if steps.starts_with('/') {
            at.clear();
            at.push('/');
        }
        // The length of `at` from which nothing is on the disk.
        let mut missing_from = usize::MAX;
        let keeps_last = last == LastLink::Keep && !steps.ends_with('/') && !steps.ends_with("/.");
        let mut names = path::components(steps);
        while let Some(name) = names.next() {
            state.broken |= state.kind != FileKind::Directory;
            if name == ".." {
                path::pop(at);
                if at.len() < missing_from {
                    (state.kind, missing_from) = (FileKind::Directory, usize::MAX);
                }
                continue;
            }
            path::push(at, name);
            if at.len() > MAX_PATH_BYTES
                || self.is_unproven.is_some_and(|is_unproven| is_unproven(at))
                || depends_on_process(at)
            {
                return None;
            }
            state.kind = if at.len() > missing_from || name.len() > MAX_NAME_BYTES {
                FileKind::Missing
            } else {
                self.fs.kind(at).ok()?
            };
            match state.kind {
                FileKind::Missing => missing_from = missing_from.min(at.len()),
                FileKind::Symlink if !(keeps_last && names.rest().is_empty()) => {
                    *links_left = links_left.checked_sub(1)?;
                    let mut target = self.buffers.take();
                    let followed = self.fs.read_link(at, &mut target).ok().and_then(|()| {
                        path::pop(at);
                        (state.kind, state.through_link) = (FileKind::Directory, true);
                        self.advance(at, &target, LastLink::Follow, state, links_left)
                    });
                    self.buffers.give(target);
                    followed?;
                }
                _ => {}
            }
        }
        Some(())
    }
}

/// Whether the path means something else to the shell than to the gate.
#[inline]
fn depends_on_process(path: &str) -> bool {
    match path.as_bytes() {
        [b'/', b'p', b'r', b'o', b'c', b'/', ..] => {
            matches!(path::file_name(path), "self" | "thread-self" | "cwd" | "root" | "fd" | "map_files")
        }
        [b'/', b'd', b'e', b'v', b'/', ..] => matches!(&path[5..], "fd" | "stdin" | "stdout" | "stderr"),
        _ => false,
    }
}

/// Whether macOS could take a name in the path for a guarded one: it folds these to ASCII letters, or ignores them.
#[inline]
fn may_fold_to_ascii(path: &str) -> bool {
    let folds = |c| matches!(c, 'ſ' | '\u{212a}' | 'ﬀ'..='ﬆ' | '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    !path.is_ascii() && path.contains(folds)
}

/// Where an absolute path really is or, if the view cannot say, its clean name.
pub(crate) fn canonical(fs: &dyn FileSystem, absolute: &str) -> String {
    canonical_from(fs, "/", absolute)
}

/// Like [`canonical`], for `steps` from a directory that is already resolved.
pub(crate) fn canonical_from(fs: &dyn FileSystem, start: &str, steps: &str) -> String {
    let mut at = String::with_capacity(start.len() + 1 + steps.len());
    at.push_str(start);
    let mut resolver = Resolver { fs, buffers: &mut Buffers::default(), is_unproven: None };
    if resolver.resolve(&mut at, steps, LastLink::Follow).is_none() {
        at.replace_range(.., start);
        path::follow(&mut at, steps);
    }
    at
}
