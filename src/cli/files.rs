//! Reading without hanging, and writing without losing anything.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::fs::OFlags;
use tempfile::NamedTempFile;

pub use crate::policy_text::Stamped;

/// The largest settings file, in bytes: room for some 200,000 rules or grants.
const MAX_TEXT_BYTES: u64 = 16 << 20;
const OWNER_ONLY: u32 = 0o600;

impl Stamped {
    pub fn now(path: PathBuf) -> Self {
        let stamp = path.metadata().ok().map(|found| (found.size(), found.ino(), found.ctime(), found.ctime_nsec()));
        Self { path, stamp }
    }

    pub fn size(&self) -> u64 {
        self.stamp.unwrap_or_default().0
    }

    pub fn has_changed(&self) -> bool {
        Self::now(self.path.clone()).stamp != self.stamp
    }
}

/// Opens an ordinary file for reading. `None` means that nothing is there.
pub fn open(path: &Path) -> Result<Option<File>> {
    Ok(open_sized(path)?.map(|(file, _)| file))
}

/// The whole of an ordinary UTF-8 file. `None` means that nothing is there.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let Some((file, size)) = open_sized(path)? else { return Ok(None) };
    ensure!(size <= MAX_TEXT_BYTES, "{} is larger than {} MiB", path.display(), MAX_TEXT_BYTES >> 20);
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).with_context(|| cannot("read", path))?;
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        anyhow!("{}:{line}: this is not UTF-8 text; save the file as UTF-8", path.display())
    })
}

fn open_sized(path: &Path) -> Result<Option<(File, u64)>> {
    let open = |flags| open_ordinary(path, OpenOptions::new().read(true), flags);
    match open(OFlags::NOFOLLOW) {
        Ok(opened) => Ok(Some(opened)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        // Only a link gets this far and may still open. If it dangles, as `policy.toml -> ~/dotfiles/moved.toml`
        // may, that is an error: taking it for no file would drop its deny rules.
        Err(_) => open(OFlags::empty()).map(Some).with_context(|| cannot("read", path)),
    }
}

/// Opens a file and gives its size. A FIFO is refused, where a plain `open` would wait for its other end.
fn open_ordinary(path: &Path, options: &mut OpenOptions, flags: OFlags) -> io::Result<(File, u64)> {
    let file = options.custom_flags((flags | OFlags::NONBLOCK | OFlags::NOCTTY).bits() as i32).open(path)?;
    let found = file.metadata()?;
    if found.is_file() { Ok((file, found.len())) } else { Err(io::Error::other("it is not an ordinary file")) }
}

/// Opens a file for appending and gives its size. If it or its directory is new, only the user may read it.
pub fn append_private(path: &Path) -> Result<(File, u64)> {
    let mut options = OpenOptions::new();
    options.read(true).append(true).create(true).mode(OWNER_ONLY);
    let open = || open_ordinary(path, &mut options.clone(), OFlags::empty());
    let make_dir = || DirBuilder::new().recursive(true).mode(0o700).create(parent(path));
    open().or_else(|_| make_dir().and_then(|()| open())).with_context(|| cannot("write", path))
}

/// Waits for the sole right to change `path`, which lasts until the result is dropped or the process ends.
pub fn lock(path: &Path) -> Result<File> {
    // The lock is on a sibling, because replacing a file gives it a new inode.
    let (lock, _) = append_private(&path.with_extension("lock"))?;
    lock.lock().with_context(|| cannot("lock", path))?;
    Ok(lock)
}

/// Replaces a file's content all at once, or not at all. A symlink is written through, and the mode is kept.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let mode = fs::metadata(path).map_or(OWNER_ONLY, |found| found.permissions().mode());
    replace_with_mode(path, content, mode)
}

/// As [`replace`], but only the user may read the result.
pub fn replace_private(path: &Path, content: &[u8]) -> Result<()> {
    replace_with_mode(path, content, OWNER_ONLY)
}

/// Replaces a program, and not what a link in its place leads to. A directory that is new is the user's alone.
pub fn replace_program(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(parent(path))?;
        draft(path, content, 0o755)?.persist(path)?;
        File::open(parent(path))?.sync_all()
    };
    write().with_context(|| cannot("write", path))
}

fn replace_with_mode(path: &Path, content: &[u8], mode: u32) -> Result<()> {
    ensure!(content.len() as u64 <= MAX_TEXT_BYTES, "{} would pass {} MiB", path.display(), MAX_TEXT_BYTES >> 20);
    ensure!(mode & 0o200 != 0, "{} is read-only", path.display());
    let write = || -> io::Result<()> {
        let target = if path.is_symlink() { fs::canonicalize(path)? } else { PathBuf::from(path) };
        draft(&target, content, mode)?.persist(&target)?;
        File::open(parent(&target))?.sync_all()
    };
    write().with_context(|| cannot("write", path))
}

/// Makes a new file all at once. It returns `false`, and changes nothing, if something stands at `path` by then.
pub fn create(path: &Path, content: &[u8], mode: u32) -> Result<bool> {
    let write = || match draft(path, content, mode)?.persist_noclobber(path) {
        Ok(_) => File::open(parent(path))?.sync_all().map(|()| true),
        Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(failure) => Err(failure.error),
    };
    write().with_context(|| cannot("write", path))
}

/// A finished file beside `target`, ready to take its name.
fn draft(target: &Path, content: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    fs::create_dir_all(parent(target))?;
    let mut draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).tempfile_in(parent(target))?;
    draft.as_file_mut().write_all(content)?;
    draft.as_file().set_permissions(Permissions::from_mode(mode))?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

const DRAFT_PREFIX: &str = ".shvet-draft-";

/// Deletes the drafts that killed writers left beside `path`. The caller holds the lock of all who write there.
pub fn sweep_drafts(path: &Path) {
    for entry in fs::read_dir(parent(path)).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} {}", path.display())
}
