//! The real disk, with each directory listed once. A history searches the same trees thousands of times.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use shvet::{Comparison, FileKind, FileSystem, FsError, GitDirs, OsFileSystem};

/// How many names are kept before all are forgotten: about 100 MB, and more than one walk may visit.
const MAX_NAMES: usize = 1 << 20;

type Listing = Rc<[(Box<str>, FileKind)]>;

#[derive(Default)]
pub struct Disk {
    listings: RefCell<HashMap<String, Listing>>,
    names: Cell<usize>,
}

impl Disk {
    fn listing(&self, directory: &str) -> Result<Listing, FsError> {
        let mut listings = self.listings.borrow_mut();
        if let Some(listing) = listings.get(directory) {
            return Ok(Rc::clone(listing));
        }
        let mut entries = Vec::new();
        OsFileSystem.list(directory, &mut |name, kind| entries.push((name.into(), kind)))?;
        if self.names.get() > MAX_NAMES {
            listings.clear();
            self.names.set(0);
        }
        self.names.set(self.names.get() + 1 + entries.len());
        Ok(Rc::clone(listings.entry(directory.into()).or_insert(entries.into())))
    }
}

#[deny(clippy::missing_trait_methods, reason = "a method that is left out would make a replay stricter than a check")]
impl FileSystem for Disk {
    fn kind(&self, path: &str) -> Result<FileKind, FsError> {
        OsFileSystem.kind(path)
    }

    fn read_link(&self, path: &str, target: &mut String) -> Result<(), FsError> {
        OsFileSystem.read_link(path, target)
    }

    fn list(&self, directory: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        self.listing(directory)?.iter().for_each(|(name, kind)| each(name, *kind));
        Ok(())
    }

    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError> {
        OsFileSystem.read(path, contents)
    }

    fn read_part(&self, path: &str, offset: usize, length: usize, contents: &mut Vec<u8>) -> Result<bool, FsError> {
        OsFileSystem.read_part(path, offset, length, contents)
    }

    fn changed_files(
        &self,
        repository: GitDirs<'_>,
        comparison: Comparison,
        wanted: &dyn Fn(&str) -> bool,
        each: &mut dyn FnMut(&str),
    ) -> Result<(), FsError> {
        OsFileSystem.changed_files(repository, comparison, wanted, each)
    }

    fn is_merged(
        &self,
        repository: GitDirs<'_>,
        commit: &str,
        tips: &mut dyn Iterator<Item = &str>,
    ) -> Result<bool, FsError> {
        OsFileSystem.is_merged(repository, commit, tips)
    }

    fn is_owned(&self, path: &str) -> Result<bool, FsError> {
        OsFileSystem.is_owned(path)
    }

    fn is_mount_point(&self, directory: &str) -> Result<bool, FsError> {
        OsFileSystem.is_mount_point(directory)
    }

    fn stashed_files(&self, repository: GitDirs<'_>, each: &mut dyn FnMut(&str)) -> Result<(), FsError> {
        OsFileSystem.stashed_files(repository, each)
    }
}
