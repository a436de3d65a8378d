//! Writing a file that stays its owner's, even when root installs the hook for them.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::target::Target;
use crate::cli::files;

/// A project's file is for everyone who has the project.
const SHARED: u32 = 0o644;

pub fn save(target: &Target, text: &str) -> Result<()> {
    let path = &target.path;
    keeping_owner(path, || {
        fs::create_dir_all(path.parent().unwrap_or(path))
            .with_context(|| format!("cannot write {}", path.display()))?;
        let _lock = lock_and_sweep(path);
        if target.project.is_none() || path.symlink_metadata().is_ok() {
            return files::replace(path, text.as_bytes());
        }
        ensure!(files::create(path, text.as_bytes(), SHARED)?, "another program has just made {}", path.display());
        Ok(())
    })
}

/// Deletes the drafts that a killed `install` left beside `path`. The lock is on the directory, so it leaves no file.
pub fn lock_and_sweep(path: &Path) -> Option<File> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let directory = File::open(real.parent()?).ok()?;
    directory.lock().ok()?;
    files::sweep_drafts(&real);
    Some(directory)
}

/// After `write`, the file has the owner that it had. If it is new, it and any new directories have that of the
/// directory that they were made in.
pub fn keeping_owner(path: &Path, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let nearest = path.ancestors().enumerate().find_map(|(height, above)| Some((height, fs::metadata(above).ok()?)));
    write()?;
    let Some((height, before)) = nearest else { return Ok(()) };
    for made in path.ancestors().take(height.max(1)) {
        // Only root may give a file away, and anyone else keeps what they have made.
        let _ = chown(made, Some(before.uid()), Some(before.gid()));
    }
    Ok(())
}
