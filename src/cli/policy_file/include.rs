//! A policy file together with the files that it includes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::Policy;
use crate::cli::dirs::{self, Dirs};
use crate::cli::files::{self, Stamped};

pub const PROJECT_FILE: &str = ".shvet.toml";
/// Some 10,000 rules. Anyone may have written a project's file, and it must not use up a hook's time.
const MAX_PROJECT_BYTES: usize = 256 << 10;
/// How many files one policy may include, directly or not.
const MAX_INCLUDED: usize = 32;

/// One file, and what it says.
pub struct Document {
    pub path: PathBuf,
    pub text: String,
    pub policy: Policy,
}

impl Policy {
    /// Reads `text` as the content of the file at the absolute `path`.
    pub fn parse(text: &str, path: &Path, dirs: &Dirs) -> Result<Self> {
        Self::parse_partly(text, path, dirs).whole()
    }

    /// As [`parse`](Self::parse), but a failure is left in `fault`.
    pub fn parse_partly(text: &str, path: &Path, dirs: &Dirs) -> Self {
        let origin = dirs.abbreviate(path);
        if text.len() > MAX_PROJECT_BYTES && path.ends_with(PROJECT_FILE) {
            return Self::failed(anyhow!("{origin} is larger than {} KiB", MAX_PROJECT_BYTES >> 10));
        }
        Self::from_toml(text, path, origin)
    }
}

impl Document {
    /// The file at the absolute `path`, after all that it includes, so that its own settings win. There are none if there
    /// is no such file. A failure is left as the fault of a policy.
    pub fn read_all(path: &Path, dirs: &Dirs) -> Vec<Self> {
        let text = match files::read_text(path) {
            Ok(Some(text)) => text,
            Ok(None) => return Vec::new(),
            Err(error) => return vec![Self { path: path.into(), text: String::new(), policy: Policy::failed(error) }],
        };
        Self::of_text(path, text, dirs)
    }

    /// As [`read_all`](Self::read_all), for a file that is taken to hold `text`.
    pub fn of_text(path: &Path, text: String, dirs: &Dirs) -> Vec<Self> {
        let room = path.ends_with(PROJECT_FILE).then(|| MAX_PROJECT_BYTES.saturating_sub(text.len()) as u64);
        let mut reader = Reader { dirs, top: path, seen: Vec::new(), room, documents: Vec::new() };
        reader.add(path.into(), text);
        reader.documents
    }
}

struct Reader<'a> {
    dirs: &'a Dirs,
    top: &'a Path,
    /// The real names of the files included so far. One that comes again, as in a circle, is in force already.
    seen: Vec<PathBuf>,
    /// The bytes that a project's files may still take.
    room: Option<u64>,
    documents: Vec<Document>,
}

impl Reader<'_> {
    fn add(&mut self, path: PathBuf, text: String) {
        let mut policy = Policy::parse_partly(&text, &path, self.dirs);
        for (index, include) in policy.includes.clone().iter().enumerate() {
            let read = match index {
                ..MAX_INCLUDED => self.include(&include.path, &mut policy.included_files),
                _ => Err(anyhow!("a policy may include at most {MAX_INCLUDED} files")),
            };
            read.with_context(|| include.origin.clone()).unwrap_or_else(|fault| policy.note_fault(fault));
        }
        self.documents.push(Document { path, text, policy });
    }

    fn include(&mut self, written: &str, included_files: &mut Vec<Stamped>) -> Result<()> {
        let path = match written.strip_prefix("~/") {
            Some(rest) => Path::new(self.dirs.home.as_ref().context("HOME is not set")?).join(rest),
            None => written.into(),
        };
        let missing = || format!("cannot include {}: there is no such file", self.dirs.abbreviate(&path));
        let name = path.file_name().with_context(missing)?;
        let file = Stamped::now(Path::new(&dirs::resolve_planned_dir(&path.with_file_name(""))?).join(name));
        // A link on the way decides which file it is, so the gate must guard that too.
        included_files.push(if path.ancestors().any(Path::is_symlink) {
            Stamped::now(path.clone())
        } else {
            file.clone()
        });
        let real = file.path.canonicalize().ok().with_context(missing)?;
        if self.seen.contains(&real) || self.top.canonicalize().is_ok_and(|top| top == real) {
            return Ok(());
        }
        ensure!(self.seen.len() < MAX_INCLUDED, "a policy may include at most {MAX_INCLUDED} files");
        self.seen.push(real);
        if let Some(room) = &mut self.room {
            let too_large = || format!("a project's files may take {} KiB together", MAX_PROJECT_BYTES >> 10);
            *room = room.checked_sub(file.size()).with_context(too_large)?;
        }
        let text = files::read_text(&file.path)?.with_context(missing)?;
        self.add(file.path, text);
        Ok(())
    }
}
