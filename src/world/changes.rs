//! What a command does to the tree, which counts for every part of it that may run afterwards.

use alloc::{string::String, vec::Vec};

use hashbrown::HashTable;

use crate::analysis::{Access, Clock, Effects, Origin, Run};
use crate::text::hashing::{hash, hash_any_case};
use crate::text::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// An ordinary file is created or rewritten.
    File,
    Directory,
    /// Something is moved, linked or unpacked there, or a link removed, so nothing at or under the path is known.
    Replaced,
    /// A directory may be gone, with any of what is in it.
    Removed,
    /// git puts other versions of the files there. Names are still judged, but any file may now be a link.
    Switched,
}

impl Change {
    /// Whether the disk no longer says what is at or under the path.
    pub fn outdates_disk(self) -> bool {
        matches!(self, Self::Replaced | Self::Removed)
    }
}

/// Something that a command does which changes no path's kind, but what a later part of it would lose or push.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    /// Files are moved to this path.
    Received,
    /// The untracked files under this path are staged.
    Staged,
    /// git removes files at or under this path, and each directory that it leaves empty.
    Pruned,
    /// A stash is made, or one is brought back.
    Stashed,
    Unstashed,
    /// The index takes a commit's files, and so may gain some that are on the disk and untracked.
    Unstaged,
    /// A reset goes to a commit other than `HEAD`, whose files are not known.
    Rewound,
    /// The branch of this name is checked out.
    Head,
    /// A tag of this name is made.
    NewTag,
    /// A branch of this name is made.
    NewBranch,
}

struct Entry {
    path: Run,
    change: Change,
    /// The earliest clock at which it may have happened.
    first: Clock,
    /// The one command that makes it, if that command does not meet it.
    made_by: Option<Clock>,
    /// The latest clock at which what is there may be removed or moved away.
    taken_until: Option<Clock>,
    /// Whether it only adds a spelling to another entry. Where case counts, that is another file, which a glob may match.
    is_respelling: bool,
}

/// Respellings go by their exact text, since a command could give one name thousands of them.
fn hash_of(path: &str, is_respelling: bool) -> u64 {
    if is_respelling { hash(0, path.as_bytes()) } else { hash_any_case(path.as_bytes()) }
}

#[derive(Default)]
pub(super) struct Changes {
    text: String,
    entries: Vec<Entry>,
    /// Each of `entries`, by [`hash_of`] its path.
    by_path: HashTable<usize>,
    notes: Vec<(Note, Run, Clock)>,
    /// Those of the pass before, which stand in for what this pass is yet to reach.
    last_notes: Vec<(Note, Run, Clock)>,
    has_late_note: bool,
    has_replacements: bool,
    has_taken: bool,
    /// Whether a link is put at a path that is not ASCII, which macOS also finds under other spellings.
    has_respellable_link: bool,
    /// How often a link has been added. Only differences in it mean anything.
    pub links_added: usize,
    first_switch: Option<Clock>,
    /// Whether a change was added that may precede something already looked at.
    late: bool,
}

impl Changes {
    pub fn clear(&mut self) {
        if !self.text.is_empty() || self.has_notes() {
            self.text.clear();
            self.notes.clear();
            self.last_notes.clear();
            (self.has_late_note, self.has_respellable_link, self.has_taken) = (false, false, false);
            self.entries.clear();
            self.by_path.clear();
            (self.has_replacements, self.first_switch, self.late) = (false, None, false);
        }
    }

    pub fn take_late(&mut self) -> bool {
        let has_new_note = core::mem::take(&mut self.has_late_note) && self.notes.len() > self.last_notes.len();
        core::mem::take(&mut self.late) || has_new_note
    }

    pub fn add(&mut self, path: &str, change: Change, access: &Access, effects: &Effects) {
        // A command's redirects are opened before it runs.
        self.insert(path, change, access.clock, access.origin == Origin::Redirect, effects);
    }

    /// Marks a change that has been added as one that takes away what was at its path.
    pub fn mark_taken(&mut self, path: &str, change: Change, clock: Clock, effects: &Effects) {
        let until = Some(effects.when(clock).last);
        let entry = self.find(path, |entry| entry.change == change).map(|index| &mut self.entries[index]);
        if let Some(entry) = entry.filter(|entry| entry.taken_until < until) {
            (entry.taken_until, self.has_taken) = (until, true);
            self.late |= is_late(clock, effects);
        }
    }

    pub fn add_link(&mut self, path: &str, clock: Clock, effects: &Effects) {
        self.links_added = self.links_added.wrapping_add(1);
        self.has_respellable_link |= !path.is_ascii();
        self.insert(path, Change::Replaced, clock, true, effects);
    }

    fn insert(&mut self, path: &str, change: Change, clock: Clock, meets_it: bool, effects: &Effects) {
        let when = effects.when(clock);
        let made_by = (!when.repeats && !meets_it).then_some(clock);
        let known = self.find(path, |entry| entry.change == change);
        let is_respelt = known.is_some_and(|index| self.text[self.entries[index].path.range()] != *path);
        let mut is_new = false;
        for is_respelling in [false, true].into_iter().take(1 + usize::from(is_respelt)) {
            let found = if is_respelling { self.find_as(path, true, |entry| entry.change == change) } else { known };
            match found.map(|index| &mut self.entries[index]) {
                Some(entry) if entry.first <= when.first && (entry.made_by.is_none() || entry.made_by == made_by) => {
                    continue;
                }
                Some(entry) => (entry.first, entry.made_by) = (entry.first.min(when.first), None),
                None => {
                    let (path, index) = (Run::append(&mut self.text, path), self.entries.len());
                    self.entries.push(Entry {
                        path,
                        change,
                        first: when.first,
                        made_by,
                        taken_until: None,
                        is_respelling,
                    });
                    let hash = |&index: &usize| {
                        let entry = &self.entries[index];
                        hash_of(&self.text[entry.path.range()], entry.is_respelling)
                    };
                    self.by_path.insert_unique(hash(&index), index, hash);
                }
            }
            is_new = true;
        }
        if !is_new {
            return;
        }
        self.has_replacements |= change.outdates_disk();
        if change == Change::Switched {
            self.first_switch = Some(self.first_switch.map_or(when.first, |first| first.min(when.first)));
        }
        self.late |= is_late(clock, effects);
    }

    pub fn start_again(&mut self) {
        self.last_notes.clear();
        self.last_notes.append(&mut self.notes);
    }

    fn has_notes(&self) -> bool {
        !self.notes.is_empty() || !self.last_notes.is_empty()
    }

    pub fn note(&mut self, note: Note, text: &str, clock: Clock, effects: &Effects) {
        self.has_late_note |= is_late(clock, effects);
        self.notes.push((note, Run::append(&mut self.text, text), clock));
    }

    fn find(&self, path: &str, wanted: impl Fn(&Entry) -> bool) -> Option<usize> {
        self.find_as(path, false, wanted)
    }

    fn find_as(&self, path: &str, is_respelling: bool, wanted: impl Fn(&Entry) -> bool) -> Option<usize> {
        let is_same = |text: &str| if is_respelling { text == path } else { text.eq_ignore_ascii_case(path) };
        let is_it = |entry: &Entry| {
            entry.is_respelling == is_respelling && wanted(entry) && is_same(&self.text[entry.path.range()])
        };
        self.by_path.find(hash_of(path, is_respelling), |&index| is_it(&self.entries[index])).copied()
    }

    pub fn before<'a>(&'a self, clock: Clock, effects: &Effects) -> Earlier<'a> {
        Earlier {
            changes: self,
            clock,
            counts_removals: true,
            last: if self.entries.is_empty() && !self.has_notes() { clock } else { effects.when(clock).last },
        }
    }
}

/// Whether what the command at `clock` does may be met by one that stands before it.
fn is_late(clock: Clock, effects: &Effects) -> bool {
    let when = effects.when(clock);
    when.repeats || when.first < clock || effects.unordered_from <= clock
}

/// The changes that the command at one clock may meet.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'a> {
    changes: &'a Changes,
    clock: Clock,
    last: Clock,
    counts_removals: bool,
}

impl<'a> Earlier<'a> {
    fn counts(&self, entry: &Entry) -> bool {
        entry.first <= self.last
            && entry.made_by != Some(self.clock)
            && (self.counts_removals || entry.change != Change::Removed)
    }

    /// The same, had each removal of a directory failed.
    pub(super) fn without_removals(self) -> Self {
        Self { counts_removals: false, ..self }
    }

    fn at(&self, path: &str, wanted: fn(Change) -> bool) -> bool {
        self.most() > 0 && self.changes.find(path, |entry| wanted(entry.change) && self.counts(entry)).is_some()
    }

    /// How many there are at most.
    pub fn most(&self) -> usize {
        self.changes.entries.len()
    }

    /// What it costs to go through them all, in steps of the budget.
    pub fn steps(&self) -> usize {
        self.most() * 8 + self.note_steps() + self.changes.text.len() / 8
    }

    /// The same for the notes alone.
    pub fn note_steps(&self) -> usize {
        (self.changes.notes.len() + self.changes.last_notes.len()) * 8
    }

    pub fn touch(&self, path: &str) -> bool {
        self.at(path, |_| true)
    }

    pub fn write(&self, path: &str) -> bool {
        self.at(path, |change| change == Change::File)
    }

    /// Whether a directory at or above `path` may be given another mode.
    pub fn write_any_above(&self, path: &str) -> bool {
        self.most() > 0 && path::ancestors(path).any(|above| self.write(above))
    }

    pub fn create_only_file(&self, path: &str) -> bool {
        self.touch(path) && !self.at(path, |change| change != Change::File)
    }

    pub fn create_directory(&self, path: &str) -> bool {
        self.at(path, |change| change == Change::Directory)
    }

    pub fn replace_anything(&self) -> bool {
        self.changes.has_replacements
    }

    pub fn replace(&self, path: &str) -> bool {
        self.replace_anything() && (self.at(path, Change::outdates_disk) || self.may_be_respelled_link(path))
    }

    fn may_be_respelled_link(&self, path: &str) -> bool {
        self.changes.has_respellable_link && !path::file_name(path).is_ascii()
    }

    pub fn replace_any_above(&self, path: &str) -> bool {
        self.replace_anything() && path::ancestors(path).any(|directory| self.replace(directory))
    }

    /// The same, with what this very command has done for its earlier operands.
    pub fn or_this_replace_any_above(&self, path: &str) -> bool {
        let is_replacement = |entry: &Entry| entry.change.outdates_disk() && entry.first <= self.last;
        self.replace_anything() && path::ancestors(path).any(|above| self.changes.find(above, is_replacement).is_some())
    }

    pub fn take_anything(&self) -> bool {
        self.changes.has_taken
    }

    /// Whether `directory` may have been removed or moved since a shell `entered` it.
    pub(super) fn take_since(&self, directory: &str, entered: Clock) -> bool {
        let takes = |entry: &Entry| entry.taken_until >= Some(entered) && self.counts(entry);
        path::ancestors(directory).any(|above| self.changes.find(above, takes).is_some())
    }

    pub fn switch_anything(&self) -> bool {
        self.changes
            .first_switch
            .is_some_and(|first| first < self.clock || self.last > self.clock && first <= self.last)
    }

    pub fn switch(&self, path: &str) -> bool {
        self.at(path, |change| change == Change::Switched)
    }

    pub fn switch_any_above(&self, path: &str) -> bool {
        self.switch_anything() && path::ancestors(path).any(|above| self.switch(above))
    }

    /// Whether git may take the `directory` away, with the last of its files or for another version of the tree.
    pub fn prune(&self, directory: &str) -> bool {
        let is_near =
            |base: &str| path::is_within_any_case(base, directory) || path::is_within_any_case(directory, base);
        self.noted(Note::Pruned).any(is_near)
    }

    /// The text of each note of a kind.
    pub fn noted(self, wanted: Note) -> impl Iterator<Item = &'a str> {
        let counts = move |&&(note, _, clock): &&_| note == wanted && clock <= self.last && clock != self.clock;
        let ahead = self.changes.last_notes.iter().filter(move |&&(_, _, clock)| clock > self.clock);
        self.changes.notes.iter().chain(ahead).filter(counts).map(move |(_, text, _)| &self.changes.text[text.range()])
    }

    pub fn has_noted(self, note: Note) -> bool {
        self.noted(note).next().is_some()
    }

    /// Each changed path.
    pub fn all(self) -> impl Iterator<Item = (&'a str, Change)> {
        let counted = self.changes.entries.iter().filter(move |entry| self.counts(entry));
        counted.map(move |entry| (&self.changes.text[entry.path.range()], entry.change))
    }

    /// Each change below `directory`, with its path from there.
    pub fn below(self, directory: &str) -> impl Iterator<Item = (&'a str, Change)> {
        let inside = self
            .all()
            .filter(move |(path, _)| path.len() > directory.len() && path::is_within_any_case(path, directory));
        inside.map(move |(path, change)| (path[directory.len()..].trim_start_matches('/'), change))
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{files, with_world};
    use super::*;

    /// Whether each `cat` of the command meets what its one `mv` does to `/app/b`.
    fn meets(command: &str) -> Vec<bool> {
        let mut met = Vec::new();
        with_world(&files(&[]), command, |world| {
            let effects = world.effects;
            let is_move = |access: &&Access| effects.word(effects.segment_of(access).unwrap().words.start) == "mv";
            world.change("/app/b", Change::Replaced, effects.accesses.iter().find(is_move).unwrap());
            let reads = effects.accesses.iter().filter(|access| !is_move(access));
            met.extend(reads.map(|read| world.at(read.clock).earlier.replace_any_above("/app/B/c")));
        });
        met
    }

    #[test]
    fn a_change_counts_afterwards_and_in_a_pipeline_or_loop_before_too() {
        assert_eq!(meets("cat x; mv a b; cat x"), [false, true]);
        assert_eq!(meets("cat x | mv a b"), [true]);
        assert_eq!(meets("while true; do cat x; mv a b; done"), [true]);
    }
}
