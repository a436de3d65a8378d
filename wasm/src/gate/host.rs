//! The host's file system, which is all that the module imports.

use alloc::{string::String, vec::Vec};
use core::cell::{Cell, RefCell};

use shvet::{FileKind, FileSystem, FsError};

// Each look takes the `slot` under which the host keeps the path as a string, and a null `path` if it has that already.
// A negative result is an error. Otherwise `kind` gives a kind's code, and the next three a bound on their reply's length.
#[link(wasm_import_module = "fs")]
unsafe extern "C" {
    safe fn kind(slot: usize, path: *const u8, length: usize) -> isize;
    safe fn read_link(slot: usize, path: *const u8, length: usize) -> isize;
    /// Each entry of the reply is a kind's code as one digit, a name and a `/`.
    safe fn list(slot: usize, path: *const u8, length: usize) -> isize;
    safe fn read(slot: usize, path: *const u8, length: usize) -> isize;
    /// 1 if the view says so, and 0 if it denies it or has no such method.
    safe fn is_owned(slot: usize, path: *const u8, length: usize) -> isize;
    /// 0 if the view denies it, and 1 if it says so or has no such method.
    safe fn is_mount_point(slot: usize, path: *const u8, length: usize) -> isize;
    /// Copies the last reply to `destination`, which must have `room` for its bound, and returns its length. It has
    /// the same signature as the others, since V8 compiles a wrapper for each that differs.
    fn take_reply(unused: usize, destination: *mut u8, room: usize) -> usize;
}

type Look = extern "C" fn(usize, *const u8, usize) -> isize;

/// Making a JavaScript string of a path takes longer than the rest of a look, and the same few paths keep coming back.
const PATH_SLOTS: usize = 256;

const DENIED: isize = -2;

/// By their codes.
const KINDS: [FileKind; 5] =
    [FileKind::Missing, FileKind::File, FileKind::Directory, FileKind::Symlink, FileKind::Other];

#[derive(Default)]
pub struct HostFileSystem {
    failed: Cell<bool>,
    /// The path that the host has in each slot. What stands at it is asked anew each time.
    paths: RefCell<Vec<String>>,
}

impl HostFileSystem {
    /// Whether any look has failed since the last call, other than by being denied.
    pub fn take_failure(&self) -> bool {
        self.failed.take()
    }

    fn look(&self, look: Look, path: &str) -> Result<usize, FsError> {
        let (slot, is_new) = self.file(path);
        match look(slot, if is_new { path.as_ptr() } else { core::ptr::null() }, path.len()) {
            DENIED => Err(FsError::Denied),
            result => result.try_into().map_err(|_| {
                self.failed.set(true);
                FsError::Unavailable
            }),
        }
    }

    /// Puts a path in its slot, and says whether another was there.
    fn file(&self, path: &str) -> (usize, bool) {
        let ending = path.as_bytes().last_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
        let slot = ((ending ^ path.len() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize % PATH_SLOTS;
        let mut paths = self.paths.borrow_mut();
        if paths.is_empty() {
            paths.resize_with(PATH_SLOTS, String::new);
        }
        let is_new = paths[slot] != path;
        if is_new {
            paths[slot].clear();
            paths[slot].push_str(path);
        }
        (slot, is_new)
    }

    /// Appends the reply to a look.
    fn reply(&self, look: Look, path: &str, bytes: &mut Vec<u8>) -> Result<(), FsError> {
        bytes.reserve(self.look(look, path)?);
        // SAFETY: there is room for the bound that the host gave, and it writes the bytes that it counts.
        unsafe {
            let room = bytes.spare_capacity_mut();
            let length = take_reply(0, room.as_mut_ptr().cast(), room.len());
            bytes.set_len(bytes.len() + length);
        }
        Ok(())
    }
}

impl FileSystem for HostFileSystem {
    fn kind(&self, path: &str) -> Result<FileKind, FsError> {
        Ok(KINDS[self.look(kind, path)?])
    }

    fn read_link(&self, path: &str, target: &mut String) -> Result<(), FsError> {
        let mut reply = Vec::new();
        self.reply(read_link, path, &mut reply)?;
        target.push_str(text(&reply)?);
        Ok(())
    }

    fn list(&self, directory: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        let mut entries = Vec::new();
        self.reply(list, directory, &mut entries)?;
        for entry in entries.split(|&byte| byte == b'/') {
            if let [digit, name @ ..] = entry {
                each(text(name)?, KINDS[usize::from(digit - b'0')]);
            }
        }
        Ok(())
    }

    fn read(&self, path: &str, contents: &mut Vec<u8>) -> Result<(), FsError> {
        self.reply(read, path, contents)
    }

    fn is_owned(&self, path: &str) -> Result<bool, FsError> {
        Ok(self.look(is_owned, path)? == 1)
    }

    fn is_mount_point(&self, directory: &str) -> Result<bool, FsError> {
        Ok(self.look(is_mount_point, directory)? == 1)
    }
}

fn text(bytes: &[u8]) -> Result<&str, FsError> {
    str::from_utf8(bytes).map_err(|_| FsError::Unavailable)
}
