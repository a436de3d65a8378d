//! The real disk.

use alloc::{string::String, vec::Vec};
use std::fs;
use std::io::{self, ErrorKind, Read};

use super::{FileKind, FileSystem, FsError};
use crate::limits::MAX_INDEX_BYTES;

/// The files that this process can see.
#[derive(Clone, Copy, Debug, Default)]
pub struct OsFileSystem;

impl From<io::Error> for FsError {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::PermissionDenied { Self::Denied } else { Self::Unavailable }
    }
}

fn kind_of(file_type: fs::FileType) -> FileKind {
    match file_type {
        _ if file_type.is_file() => FileKind::File,
        _ if file_type.is_dir() => FileKind::Directory,
        _ if file_type.is_symlink() => FileKind::Symlink,
        _ => FileKind::Other,
    }
}

impl FileSystem for OsFileSystem {
    fn kind(&self, path: &str) -> Result<FileKind, FsError> {
        match fs::symlink_metadata(path) {
            Ok(metadata) => Ok(kind_of(metadata.file_type())),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
                ) =>
            {
                Ok(FileKind::Missing)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn read_link(&self, path: &str, target: &mut String) -> Result<(), FsError> {
        target.push_str(fs::read_link(path)?.to_str().ok_or(FsError::Unavailable)?);
        Ok(())
    }

    fn list(&self, directory: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            // A name that is not UTF-8 still meets the guards; what lies behind it cannot be looked up, and so asks.
            each(&entry.file_name().to_string_lossy(), kind_of(entry.file_type()?));
        }
        Ok(())
    }

    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError> {
        let size = fs::File::open(path)?.take(MAX_INDEX_BYTES as u64).read_to_end(contents)?;
        if size < MAX_INDEX_BYTES { Ok(()) } else { Err(FsError::Unavailable) }
    }
}
