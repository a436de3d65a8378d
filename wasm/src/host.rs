//! The host's file system, which is all that the module imports.

use alloc::{string::String, vec::Vec};
use core::cell::Cell;

use shvet::{FileKind, FileSystem, FsError};

// A negative result is an error. Otherwise `kind` gives a kind's code, and the next three the length of their reply.
#[link(wasm_import_module = "fs")]
unsafe extern "C" {
    safe fn kind(path: *const u8, length: usize) -> isize;
    safe fn read_link(path: *const u8, length: usize) -> isize;
    /// Each entry of the reply is a kind's code as one digit, a name and a `/`.
    safe fn list(path: *const u8, length: usize) -> isize;
    safe fn read(path: *const u8, length: usize) -> isize;
    /// Copies the last reply to `destination`, which must have room for it.
    fn take_reply(destination: *mut u8);
}

const DENIED: isize = -2;

/// By their codes.
const KINDS: [FileKind; 5] =
    [FileKind::Missing, FileKind::File, FileKind::Directory, FileKind::Symlink, FileKind::Other];

#[derive(Default)]
pub struct HostFileSystem {
    failed: Cell<bool>,
}

impl HostFileSystem {
    /// Whether any look has failed, other than by being denied.
    pub fn has_failed(&self) -> bool {
        self.failed.get()
    }

    fn succeeded(&self, result: isize) -> Result<usize, FsError> {
        if result == DENIED {
            return Err(FsError::Denied);
        }
        result.try_into().map_err(|_| {
            self.failed.set(true);
            FsError::Unavailable
        })
    }

    fn reply(&self, result: isize) -> Result<Vec<u8>, FsError> {
        let mut bytes = alloc::vec![0; self.succeeded(result)?];
        // SAFETY: `bytes` has the length that the host gave for its reply.
        unsafe { take_reply(bytes.as_mut_ptr()) };
        Ok(bytes)
    }
}

impl FileSystem for HostFileSystem {
    fn kind(&self, path: &str) -> Result<FileKind, FsError> {
        Ok(KINDS[self.succeeded(kind(path.as_ptr(), path.len()))?])
    }

    fn read_link(&self, path: &str, target: &mut String) -> Result<(), FsError> {
        target.push_str(text(&self.reply(read_link(path.as_ptr(), path.len()))?)?);
        Ok(())
    }

    fn list(&self, directory: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        let entries = self.reply(list(directory.as_ptr(), directory.len()))?;
        for entry in entries.split(|&byte| byte == b'/') {
            if let [digit, name @ ..] = entry {
                each(text(name)?, KINDS[usize::from(digit - b'0')]);
            }
        }
        Ok(())
    }

    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError> {
        contents.extend_from_slice(&self.reply(read(path.as_ptr(), path.len()))?);
        Ok(())
    }
}

fn text(bytes: &[u8]) -> Result<&str, FsError> {
    str::from_utf8(bytes).map_err(|_| FsError::Unavailable)
}
