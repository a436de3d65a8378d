//! The real disk.

use alloc::{string::String, vec::Vec};
use std::fs;
use std::io::{self, ErrorKind, Read};

use super::objects::Repository;
use super::{Comparison, FileKind, FileSystem, FsError, GitDirs};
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
            each(&entry.file_name().to_string_lossy(), kind_of(entry.file_type()?));
        }
        Ok(())
    }

    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError> {
        let start = contents.len();
        self.read_up_to(path, MAX_INDEX_BYTES, contents)?;
        if contents.len() - start <= MAX_INDEX_BYTES { Ok(()) } else { Err(FsError::Unavailable) }
    }

    fn read_up_to(&self, path: &str, limit: usize, contents: &mut Vec<u8>) -> Result<(), FsError> {
        let (file, most) = (fs::File::open(path)?, limit as u64 + 1);
        // Told the size, it reads once.
        contents.reserve(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(contents)?;
        Ok(())
    }

    fn changed_files(
        &self,
        repository: GitDirs<'_>,
        comparison: Comparison,
        wanted: &dyn Fn(&str) -> bool,
        each: &mut dyn FnMut(&str),
    ) -> Result<(), FsError> {
        Repository::open(repository)?.changed_files(comparison, wanted, each).ok_or(FsError::Unavailable)
    }

    fn stashed_files(&self, repository: GitDirs<'_>, each: &mut dyn FnMut(&str)) -> Result<(), FsError> {
        Repository::open(repository)?.stashed_files(each).ok_or(FsError::Unavailable)
    }

    fn is_merged(
        &self,
        repository: GitDirs<'_>,
        commit: &str,
        tips: &mut dyn Iterator<Item = &str>,
    ) -> Result<bool, FsError> {
        Repository::open(repository)?.is_merged(commit, tips).ok_or(FsError::Unavailable)
    }

    #[cfg(unix)]
    fn is_owned(&self, path: &str) -> Result<bool, FsError> {
        Ok(std::os::unix::fs::MetadataExt::uid(&fs::symlink_metadata(path)?) == rustix::process::geteuid().as_raw())
    }
}
