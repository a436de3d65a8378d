//! The real disk.

use alloc::{string::String, vec::Vec};
use core::ffi::CStr;
use std::fs;
use std::io::{self, ErrorKind};

use gix_object::bstr::ByteSlice;
use rustix::buffer::spare_capacity;
use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags};
use rustix::io::Errno;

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

/// What the first read of a file asks for. It holds nearly every file of git's, and every script.
const FIRST_READ_BYTES: usize = 8 << 10;

fn failure(error: Errno) -> FsError {
    io::Error::from(error).into()
}

fn kind_of(file_type: FileType) -> FileKind {
    match file_type {
        FileType::RegularFile => FileKind::File,
        FileType::Directory => FileKind::Directory,
        FileType::Symlink => FileKind::Symlink,
        _ => FileKind::Other,
    }
}

/// Calls `each` with every entry of a directory, as the kernel gives it.
fn each_entry(directory: &str, mut each: impl FnMut(&CStr, FileType) -> Result<(), FsError>) -> Result<(), FsError> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let opened = rustix::fs::open(directory, flags, Mode::empty()).map_err(failure)?;
    // On Linux no allocation and no further call is needed for each directory or name.
    #[cfg(target_os = "linux")]
    let mut buffer = [core::mem::MaybeUninit::uninit(); 16 << 10];
    #[cfg(target_os = "linux")]
    let mut entries = rustix::fs::RawDir::new(opened, &mut buffer);
    #[cfg(not(target_os = "linux"))]
    let mut entries = rustix::fs::Dir::new(opened).map_err(failure)?;
    while let Some(entry) = entries.next().transpose().map_err(failure)? {
        each(entry.file_name(), entry.file_type())?;
    }
    Ok(())
}

impl FileSystem for OsFileSystem {
    fn kind(&self, path: &str) -> Result<FileKind, FsError> {
        match rustix::fs::statat(CWD, path, AtFlags::SYMLINK_NOFOLLOW) {
            Ok(status) => Ok(kind_of(FileType::from_raw_mode(status.st_mode))),
            Err(Errno::NOENT | Errno::NOTDIR | Errno::NAMETOOLONG) => Ok(FileKind::Missing),
            Err(error) => Err(failure(error)),
        }
    }

    fn read_link(&self, path: &str, target: &mut String) -> Result<(), FsError> {
        target.push_str(fs::read_link(path)?.to_str().ok_or(FsError::Unavailable)?);
        Ok(())
    }

    fn list(&self, directory: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        each_entry(directory, |name, file_type| {
            let name = name.to_bytes().to_str_lossy();
            match file_type {
                _ if matches!(&*name, "." | "..") => {}
                // Some file systems do not say. One whose name is not UTF-8 cannot be asked about.
                FileType::Unknown => match self.kind(&[directory, "/", &name].concat())? {
                    FileKind::Missing => return Err(FsError::Unavailable),
                    kind => each(&name, kind),
                },
                _ => each(&name, kind_of(file_type)),
            }
            Ok(())
        })
    }

    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError> {
        if self.read_part(path, 0, MAX_INDEX_BYTES + 1, contents)? { Err(FsError::Unavailable) } else { Ok(()) }
    }

    fn read_part(&self, path: &str, offset: usize, length: usize, contents: &mut Vec<u8>) -> Result<bool, FsError> {
        let (file, start) = (fs::File::open(path)?, contents.len());
        while contents.len() - start < length {
            let done = contents.len() - start;
            contents.reserve(done.max(FIRST_READ_BYTES).min(length - done));
            if rustix::io::pread(&file, spare_capacity(contents), (offset + done) as u64).map_err(failure)? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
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

    #[cfg(unix)]
    fn is_mount_point(&self, directory: &str) -> Result<bool, FsError> {
        let device = |path| fs::metadata(path).map(|it| std::os::unix::fs::MetadataExt::dev(&it));
        Ok(device(directory)? != device(crate::text::path::parent(directory))?)
    }
}
