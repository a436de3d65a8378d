//! A directory tree held in memory, which can undo whatever a command did to its copy on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DIRECTORY_MODE: u32 = 0o755;
const MODE_BITS: u32 = 0o7777;

enum Entry {
    Directory,
    Link(PathBuf),
    /// Each file keeps its second, which git compares, and gets a nanosecond of its own. So one `lstat` shows a write
    /// or a swap.
    File {
        contents: Vec<u8>,
        mode: u32,
        modified: SystemTime,
    },
}

impl Entry {
    fn is_intact(&self, path: &Path, found: &Metadata) -> io::Result<bool> {
        Ok(match self {
            Entry::Directory => found.is_dir() && found.mode() & MODE_BITS == DIRECTORY_MODE,
            Entry::Link(target) => found.is_symlink() && fs::read_link(path)? == *target,
            Entry::File { contents, mode, modified } => {
                found.mode() == *mode && found.len() == contents.len() as u64 && found.modified()? == *modified
            }
        })
    }

    fn create(&self, path: &Path) -> io::Result<()> {
        match self {
            Entry::Directory => {
                fs::create_dir_all(path)?;
                fs::set_permissions(path, Permissions::from_mode(DIRECTORY_MODE))
            }
            Entry::Link(target) => symlink(target, path),
            Entry::File { contents, mode, modified } => {
                let mut file = File::create(path)?;
                file.write_all(contents)?;
                file.set_permissions(Permissions::from_mode(*mode))?;
                file.set_modified(*modified)
            }
        }
    }
}

/// What a command did to the tree.
#[derive(Default)]
pub struct Changes {
    /// Everything that was created, changed or removed.
    pub paths: BTreeSet<PathBuf>,
    /// The created and changed files, with what they held.
    pub contents: Vec<(PathBuf, Vec<u8>)>,
}

pub struct Snapshot {
    root: PathBuf,
    entries: BTreeMap<OsString, Entry>,
}

impl Snapshot {
    /// Reads the tree at `source`, which is to stand at `place`, as the only entry of that path's parent.
    pub fn load(source: &Path, place: &Path) -> io::Result<Self> {
        let mut snapshot = Self { root: place.parent().unwrap_or(place).to_owned(), entries: BTreeMap::new() };
        snapshot.add(source, place.to_owned())?;
        Ok(snapshot)
    }

    fn add(&mut self, source: &Path, place: PathBuf) -> io::Result<()> {
        let found = fs::symlink_metadata(source)?;
        let entry = if found.is_dir() {
            for child in fs::read_dir(source)? {
                let child = child?;
                self.add(&child.path(), place.join(child.file_name()))?;
            }
            Entry::Directory
        } else if found.is_symlink() {
            Entry::Link(fs::read_link(source)?)
        } else {
            let modified =
                SystemTime::UNIX_EPOCH + Duration::new(found.mtime().unsigned_abs(), self.entries.len() as u32);
            Entry::File { contents: fs::read(source)?, mode: found.mode(), modified }
        };
        self.entries.insert(place.into(), entry);
        Ok(())
    }

    /// Makes the disk equal to the snapshot, and says what differed.
    pub fn restore(&self) -> io::Result<Changes> {
        let mut changes = Changes::default();
        let mut intact = BTreeSet::new();
        fs::set_permissions(&self.root, Permissions::from_mode(DIRECTORY_MODE))?;
        self.remove_changed(&self.root, &mut intact, &mut changes)?;
        for (path, entry) in self.entries.iter().filter(|(path, _)| !intact.contains(*path)) {
            entry.create(Path::new(path))?;
            changes.paths.insert(path.into());
        }
        Ok(changes)
    }

    fn remove_changed(
        &self,
        directory: &Path,
        intact: &mut BTreeSet<OsString>,
        changes: &mut Changes,
    ) -> io::Result<()> {
        for child in fs::read_dir(directory)? {
            let child = child?;
            let (path, found) = (child.path(), child.metadata()?);
            let expected = self.entries.get(path.as_os_str());
            if expected.map_or(Ok(false), |entry| entry.is_intact(&path, &found))? {
                if found.is_dir() {
                    self.remove_changed(&path, intact, changes)?;
                }
                intact.insert(path.into_os_string());
                continue;
            }
            if found.is_dir() {
                fs::set_permissions(&path, Permissions::from_mode(DIRECTORY_MODE))?;
                self.remove_changed(&path, intact, changes)?;
                if !matches!(expected, Some(Entry::Directory)) {
                    fs::remove_dir(&path)?;
                }
            } else {
                if found.is_file() {
                    fs::set_permissions(&path, Permissions::from_mode(found.mode() | 0o400))?;
                    changes.contents.push((path.clone(), fs::read(&path)?));
                }
                fs::remove_file(&path)?;
            }
            changes.paths.insert(path);
        }
        Ok(())
    }
}
