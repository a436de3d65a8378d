//! Copies of the files that taking the hook out would not bring back exactly, such as `{}` or a one-line file.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::target::Target;
use super::writing;
use crate::cli::dirs::Dirs;
use crate::cli::files;

/// Called before `after` replaces `before`.
pub fn keep(target: &Target, before: Option<&str>, after: &str, dirs: &Dirs) -> Result<()> {
    match before {
        Some(text) if !target.installed(text)?.is_empty() => Ok(()),
        Some(text) if target.without_hook(after)?.as_deref() != before => {
            let copy = copy_of(target, dirs)?;
            writing::keeping_owner(&copy, || {
                let _lock = writing::lock_and_sweep(&copy);
                files::replace_private(&copy, text.as_bytes())
            })
        }
        _ => forget(target, dirs),
    }
}

/// The file as it was before `install`, unless it has been edited since. `None` means that it did not exist.
pub fn restored(target: &Target, current: &str, dirs: &Dirs) -> Result<Option<String>> {
    let plain = target.without_hook(current)?;
    let is_unedited = |original: &String| {
        let round_trip = target.with_hook(Some(original), "shvet").and_then(|text| target.without_hook(&text));
        round_trip.is_ok_and(|text| text == plain)
    };
    let original = copy_of(target, dirs).and_then(|copy| files::read_text(&copy)).ok().flatten();
    Ok(original.filter(is_unedited).or(plain))
}

pub fn forget(target: &Target, dirs: &Dirs) -> Result<()> {
    let Some(copy) = copy_of(target, dirs).ok().filter(|copy| copy.exists()) else { return Ok(()) };
    fs::remove_file(&copy).with_context(|| format!("cannot remove {}", copy.display()))?;
    let root = directory(dirs)?;
    let _ = copy.ancestors().skip(1).take_while(|dir| dir.starts_with(&root)).try_for_each(fs::remove_dir);
    Ok(())
}

/// The copies stand in a tree that mirrors the real one.
fn copy_of(target: &Target, dirs: &Dirs) -> Result<PathBuf> {
    let names = target.path.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
    Ok(directory(dirs)?.join(names.collect::<PathBuf>()))
}

fn directory(dirs: &Dirs) -> Result<PathBuf> {
    Ok(dirs.log_file()?.with_file_name("before-install"))
}
