//! The real disk, with each directory listed once. A history searches the same trees thousands of times.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use shvet::{FileKind, FileSystem, FsError, OsFileSystem};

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
}
