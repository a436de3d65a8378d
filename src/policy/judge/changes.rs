//! What a command does to the tree, which counts for every part of it that may run afterwards.

use alloc::{string::String, vec::Vec};

use crate::analysis::{Access, Clock, Effects, Origin, Run, path};
use crate::policy::hashing::{Filing, hash_any_case};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// An ordinary file is created or rewritten.
    File,
    Directory,
    /// Something is moved, linked, unpacked or removed there, so nothing at or under the path is known.
    Replaced,
}

struct Entry {
    path: Run,
    change: Change,
    /// The earliest clock at which it may have happened.
    first: Clock,
    /// The one command that makes it, if that command does not meet it.
    made_by: Option<Clock>,
}

#[derive(Default)]
pub(super) struct Changes {
    text: String,
    entries: Vec<Entry>,
    table: Filing,
    has_replacements: bool,
    /// Whether a change was added that may precede something already judged.
    late: bool,
}

/// The changes that the command at one clock may meet.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    changes: &'a Changes,
    clock: Clock,
    last: Clock,
}

impl Changes {
    pub fn clear(&mut self) {
        if !self.entries.is_empty() {
            self.text.clear();
            self.entries.clear();
            self.table.clear();
            (self.has_replacements, self.late) = (false, false);
        }
    }

    pub fn take_late(&mut self) -> bool {
        core::mem::take(&mut self.late)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn add(&mut self, path: &str, change: Change, access: &Access, effects: &Effects) {
        let when = effects.when(access.clock);
        // A command's redirects are opened before it runs.
        let made_by = (!when.repeats && access.origin != Origin::Redirect).then_some(access.clock);
        let hash = hash_any_case(path.as_bytes());
        let same = self.find(hash, path, &|entry| entry.change == change);
        match same.map(|index| &mut self.entries[index as usize]) {
            Some(entry) if entry.first <= when.first && (entry.made_by.is_none() || entry.made_by == made_by) => return,
            Some(entry) => (entry.first, entry.made_by) = (entry.first.min(when.first), None),
            None => {
                self.table.add(hash, self.entries.len() as u32);
                self.entries.push(Entry {
                    path: Run::append(&mut self.text, path),
                    change,
                    first: when.first,
                    made_by,
                });
            }
        }
        self.has_replacements |= change == Change::Replaced;
        self.late |= when.repeats || when.first < access.clock || effects.unordered_from <= access.clock;
    }

    fn find(&self, hash: u64, path: &str, wanted: &dyn Fn(&Entry) -> bool) -> Option<u32> {
        self.table.find(hash, &mut |index| {
            let entry = &self.entries[index as usize];
            wanted(entry) && self.text[entry.path.range()].eq_ignore_ascii_case(path)
        })
    }

    #[inline]
    pub fn seen_at<'a>(&'a self, clock: Clock, effects: &Effects) -> Seen<'a> {
        Seen {
            changes: self,
            clock,
            last: if self.entries.is_empty() { Clock::START } else { effects.when(clock).last },
        }
    }
}

impl<'a> Seen<'a> {
    fn counts(&self, entry: &Entry) -> bool {
        entry.first <= self.last && entry.made_by != Some(self.clock)
    }

    fn at(&self, path: &str, wanted: fn(Change) -> bool) -> bool {
        let is_wanted = |entry: &Entry| wanted(entry.change) && self.counts(entry);
        !self.changes.entries.is_empty()
            && self.changes.find(hash_any_case(path.as_bytes()), path, &is_wanted).is_some()
    }

    pub fn touch(&self, path: &str) -> bool {
        self.at(path, |_| true)
    }

    pub fn create_only_file(&self, path: &str) -> bool {
        self.touch(path) && !self.at(path, |change| change != Change::File)
    }

    pub fn create_directory(&self, path: &str) -> bool {
        self.at(path, |change| change == Change::Directory)
    }

    #[inline]
    pub fn replace_anything(&self) -> bool {
        self.changes.has_replacements
    }

    #[inline]
    pub fn replace(&self, path: &str) -> bool {
        self.changes.has_replacements && self.at(path, |change| change == Change::Replaced)
    }

    #[inline]
    pub fn replace_any_above(&self, path: &str) -> bool {
        self.changes.has_replacements && path::ancestors(path).any(|directory| self.replace(directory))
    }

    /// Each changed path.
    pub fn all(self) -> impl Iterator<Item = (&'a str, Change)> {
        let counted = self.changes.entries.iter().filter(move |entry| self.counts(entry));
        counted.map(move |entry| (&self.changes.text[entry.path.range()], entry.change))
    }

    /// Each change below `directory`, with its path from there.
    pub fn below(self, directory: &'a str) -> impl Iterator<Item = (&'a str, Change)> {
        let inside = self
            .all()
            .filter(move |(path, _)| path.len() > directory.len() && path::is_within_any_case(path, directory));
        inside.map(move |(path, change)| (path[directory.len()..].trim_start_matches('/'), change))
    }
}
