//! The host's view of the file system.

mod memory;
#[cfg(feature = "std")]
mod os;

use alloc::{string::String, vec::Vec};

pub use memory::MemoryFileSystem;
#[cfg(feature = "std")]
pub use os::OsFileSystem;

/// What stands at a path. A link is not followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Nothing.
    Missing,
    /// A regular file.
    File,
    /// A directory.
    Directory,
    /// A symbolic link.
    Symlink,
    /// A device, pipe or socket.
    Other,
}

/// Why a view could not answer. Neither ever rounds to allow for a path that a command names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FsError {
    /// The user may not look, so the command could not either. A recursive search skips such a directory.
    Denied,
    /// Any other failure.
    Unavailable,
}

/// A read-only view of the files that a command would see. Every path given to it is absolute, and has no `.` or `..`.
pub trait FileSystem {
    /// What stands at `path`, as `lstat` would say.
    fn kind(&self, path: &str) -> Result<FileKind, FsError>;

    /// Appends the target of the link at `path` to `target`.
    fn read_link(&self, path: &str, target: &mut String) -> Result<(), FsError>;

    /// Calls `each` with the name and kind of every entry of `directory`, without `.` and `..`.
    fn list(&self, directory: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError>;

    /// Appends the contents of the regular file at `path`. The gate reads only ignore files and git's own files.
    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError>;
}

/// The view of a host that has none. Whatever needs to look at a file asks.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoFileSystem;

impl FileSystem for NoFileSystem {
    fn kind(&self, _: &str) -> Result<FileKind, FsError> {
        Err(FsError::Unavailable)
    }

    fn read_link(&self, _: &str, _: &mut String) -> Result<(), FsError> {
        Err(FsError::Unavailable)
    }

    fn list(&self, _: &str, _: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        Err(FsError::Unavailable)
    }

    fn read(&self, _: &str, _: &mut Vec<u8>) -> Result<(), FsError> {
        Err(FsError::Unavailable)
    }
}
