//! git's repositories, read from their files. No program is started.

mod config;
mod foreign;
mod index;
mod repository;
mod settings;

use core::cell::Ref;

pub(crate) use foreign::{foreign_embedded, foreign_repositories};
pub(crate) use repository::{Found, Repository, discover};
pub(crate) use settings::{files_with_credentials, holds_credential};

use super::{Moment, Obstacle, Seen, Text};
use crate::analysis::path;
use index::Index;

/// What one check has read of git's files.
#[derive(Default)]
pub(super) struct Memo<'a> {
    /// The index that was last needed, and the top of its work tree.
    index: Option<(Text<'a>, Index<'a>)>,
}

fn index<'m, 'a>(now: Moment<'m, 'a>, top: &str) -> Seen<Ref<'m, Index<'a>>> {
    if now.git.borrow().index.as_ref().is_none_or(|(loaded, _)| **loaded != top) {
        now.git.borrow_mut().index = None;
        let index = Index::load(now.tree, &Repository::open(now.tree, top)?.git_dir)?;
        now.git.borrow_mut().index = Some((now.tree.text(&[top]), index));
    }
    Ref::filter_map(now.git.borrow(), |memo| memo.index.as_ref().map(|(_, index)| index)).or(Err(Obstacle::Unseen))
}

/// Whether git already tracks the file at the clean, absolute `file`.
pub(crate) fn is_tracked(now: Moment<'_, '_>, file: &str) -> bool {
    if !file.starts_with('/') || now.earlier.touch(file) {
        return false;
    }
    let Found::WorkTree(top) = discover(now, path::parent(file)) else { return false };
    let (Some(relative), mut is_tracked) = (path::below(file, &top), false) else { return false };
    let visit = &mut |entry: index::Entry<'_>| is_tracked |= entry.has_contents && entry.name == relative.as_bytes();
    index(now, &top).and_then(|index| index.each(now.tree, visit)).is_ok() && is_tracked
}
