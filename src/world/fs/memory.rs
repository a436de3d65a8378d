//! A file system held in memory.

use alloc::{boxed::Box, string::String, vec::Vec};

use hashbrown::HashMap;

use super::{FileKind, FileSystem, FsError};
use crate::text::hashing::HASHER;
use crate::text::path;

/// A tree of files in memory, for hosts with no disk and for tests. Adding an entry also adds the directories above it.
///
/// ```
/// use shvet::{FileKind, FileSystem, MemoryFileSystem};
///
/// let mut files = MemoryFileSystem::new();
/// files.add_file("/app/src/main.rs", "fn main() {}");
/// assert_eq!(files.kind("/app/src"), Ok(FileKind::Directory));
/// ```
#[derive(Clone, Debug)]
pub struct MemoryFileSystem {
    entries: HashMap<String, Entry, ahash::RandomState>,
}

#[derive(Clone, Debug)]
enum Entry {
    File(Vec<u8>),
    Directory(Vec<(Box<str>, FileKind)>),
    Symlink(String),
}

impl Entry {
    fn kind(&self) -> FileKind {
        match self {
            Self::File(_) => FileKind::File,
            Self::Directory(_) => FileKind::Directory,
            Self::Symlink(_) => FileKind::Symlink,
        }
    }
}

impl Default for MemoryFileSystem {
    fn default() -> Self {
        Self::new()
    }
}

impl MemoryFileSystem {
    /// A tree that holds only the root directory.
    pub fn new() -> Self {
        let mut entries = HashMap::with_hasher(HASHER);
        entries.insert("/".into(), Entry::Directory(Vec::new()));
        Self { entries }
    }

    /// Adds a regular file.
    pub fn add_file(&mut self, path: &str, contents: impl AsRef<[u8]>) -> &mut Self {
        self.add(path, Entry::File(contents.as_ref().into()))
    }

    /// Adds a directory.
    pub fn add_dir(&mut self, path: &str) -> &mut Self {
        self.add(path, Entry::Directory(Vec::new()))
    }

    /// Adds a symbolic link, whose target may be relative or missing.
    pub fn add_symlink(&mut self, path: &str, target: &str) -> &mut Self {
        self.add(path, Entry::Symlink(target.into()))
    }

    fn add(&mut self, written: &str, entry: Entry) -> &mut Self {
        let mut clean = String::from("/");
        path::follow(&mut clean, written);
        let parent = path::parent(&clean);
        if clean == parent || (entry.kind() == FileKind::Directory && self.kind(&clean) == Ok(FileKind::Directory)) {
            return self;
        }
        let (name, replaces) = (path::file_name(&clean), self.entries.contains_key(&clean));
        if let Some(Entry::Directory(children)) = self.add_dir(parent).entries.get_mut(parent) {
            if replaces {
                children.retain(|(held, _)| **held != *name);
            }
            children.push((name.into(), entry.kind()));
        }
        self.entries.insert(clean, entry);
        self
    }
}

impl FileSystem for MemoryFileSystem {
    fn is_mount_point(&self, _: &str) -> Result<bool, FsError> {
        Ok(false)
    }

    fn kind(&self, path: &str) -> Result<FileKind, FsError> {
        Ok(self.entries.get(path).map_or(FileKind::Missing, Entry::kind))
    }

    fn read_link(&self, path: &str, target: &mut String) -> Result<(), FsError> {
        let Some(Entry::Symlink(held)) = self.entries.get(path) else { return Err(FsError::Unavailable) };
        target.push_str(held);
        Ok(())
    }

    fn list(&self, directory: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        let Some(Entry::Directory(children)) = self.entries.get(directory) else { return Err(FsError::Unavailable) };
        children.iter().for_each(|(name, kind)| each(name, *kind));
        Ok(())
    }

    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError> {
        let Some(Entry::File(held)) = self.entries.get(path) else { return Err(FsError::Unavailable) };
        contents.extend_from_slice(held);
        Ok(())
    }
}
