//! The directories that each place of the analysis stands for, and resolving a path from one of them.

use alloc::{string::String, vec::Vec};

use super::Judge;
use crate::analysis::{Clock, Place, PlaceId, Run, path};
use crate::limits::{MAX_DIRECTORIES, MAX_DIRECTORY_CHANGES, MAX_PATH_BYTES};
use crate::policy::FileKind;
use crate::policy::fs::resolve::{LastLink, Resolved, Resolver};

/// A directory that the shell may be in, as runs of [`Places::text`].
#[derive(Clone, Copy, Default)]
pub(super) struct Directory {
    /// The name that the shell has for it.
    pub name: Run,
    /// Where it really is. It is the same run as `name` if they agree.
    pub real: Run,
    /// Whether it is not there now, so that the shell only gets there if something creates it.
    is_missing: bool,
}

#[derive(Clone, Copy)]
struct Set {
    members: Run,
    /// Whether the `cd` that leads here may fail.
    may_fail: bool,
    /// Whether no shell gets here. Commands there are judged all the same, but it adds nothing to another branch.
    unreachable: bool,
}

#[derive(Default)]
pub(super) struct Places {
    text: String,
    members: Vec<Directory>,
    /// For each place that has been worked out, its set if that is known.
    sets: Vec<Option<Option<Set>>>,
    changes_followed: usize,
}

impl Places {
    pub fn reset(&mut self, count: usize) {
        self.text.clear();
        self.members.clear();
        self.sets.clear();
        self.sets.resize(count, None);
        self.changes_followed = 0;
    }

    pub fn str(&self, run: Run) -> &str {
        &self.text[run.range()]
    }

    pub fn member(&self, index: usize) -> Directory {
        self.members[index]
    }

    pub fn real(&self, member: usize) -> &str {
        self.str(self.members[member].real)
    }

    /// Adds a member to the set that starts at `first`, unless it has it.
    fn add(&mut self, first: usize, directory: Directory) {
        let is_same = |held: &Directory| {
            self.str(held.name) == self.str(directory.name) && self.str(held.real) == self.str(directory.real)
        };
        if !self.members[first..].iter().any(is_same) {
            self.members.push(directory);
        }
    }

    fn add_named(&mut self, first: usize, name: &str, real: &str, kind: FileKind) {
        let real_run = Run::append(&mut self.text, real);
        let name = if name == real { real_run } else { Run::append(&mut self.text, name) };
        self.add(first, Directory { name, real: real_run, is_missing: kind != FileKind::Directory });
    }

    fn set_from(&self, first: usize, may_fail: bool) -> Option<Set> {
        let members = Run::new(first, self.members.len());
        (members.len() <= MAX_DIRECTORIES).then_some(Set { members, may_fail, unreachable: false })
    }
}

impl Judge<'_> {
    /// The members of a place, or `None` if it is unknown.
    #[inline]
    pub(super) fn directories(&mut self, place: PlaceId) -> Option<core::ops::Range<usize>> {
        self.set(place, MAX_DIRECTORY_CHANGES).map(|set| set.members.range())
    }

    #[inline(never)]
    fn set(&mut self, place: PlaceId, depth_left: usize) -> Option<Set> {
        if let Some(set) = self.space.places.sets[place.index()] {
            return set;
        }
        let set = depth_left.checked_sub(1).and_then(|depth_left| self.work_out(place, depth_left));
        self.space.places.sets[place.index()] = Some(set);
        set
    }

    fn work_out(&mut self, place: PlaceId, depth_left: usize) -> Option<Set> {
        match self.effects.places[place] {
            Place::Unknown => None,
            Place::Start => {
                let (cwd, first) = (self.cwd?, self.space.places.members.len());
                if self.gate.workspace() == Some(cwd) {
                    self.space.places.add_named(first, cwd, cwd, FileKind::Directory);
                } else {
                    self.enter(Directory::default(), cwd, true, Clock::START, first)?;
                }
                self.space.places.set_from(first, false)
            }
            Place::Entered { from, to, logical, clock } => {
                let target = self.effects.str(to);
                self.space.places.changes_followed += 1;
                if self.space.places.changes_followed > MAX_DIRECTORY_CHANGES {
                    return None;
                }
                let starts = if target.starts_with('/') { None } else { Some(self.set(from, depth_left)?) };
                let first = self.space.places.members.len();
                let mut may_fail = false;
                for start in starts.map_or(0..1, |set| set.members.range()) {
                    let start = starts.map_or(Directory::default(), |_| self.space.places.member(start));
                    may_fail |= !self.enter(start, target, logical, clock, first)?;
                }
                self.space.places.set_from(first, may_fail)
            }
            Place::WorkTree { around, clock } => {
                let starts = self.set(around, depth_left)?;
                let first = self.space.places.members.len();
                for start in starts.members.range() {
                    self.with_buffer(|judge, top| {
                        top.push_str(judge.space.places.real(start));
                        match judge.find_work_tree(top, clock) {
                            super::repository::Repository::WorkTree => {
                                judge.space.places.add_named(first, top, top, FileKind::Directory)
                            }
                            _ => judge.space.places.add(first, judge.space.places.member(start)),
                        }
                    });
                }
                self.space.places.set_from(first, false)
            }
            Place::Stayed { attempt } => {
                let Place::Entered { from, .. } = self.effects.places[attempt] else { return None };
                let succeeds = self.set(attempt, depth_left).is_some_and(|set| !set.may_fail && self.can_search(set));
                match self.set(from, depth_left) {
                    Some(set) => Some(Set { unreachable: succeeds, ..set }),
                    None if succeeds => self.set(attempt, depth_left).map(|set| Set { unreachable: true, ..set }),
                    None => None,
                }
            }
            Place::Either(one, other) => match (self.set(one, depth_left)?, self.set(other, depth_left)?) {
                (gone, kept) | (kept, gone) if gone.unreachable && !kept.unreachable => Some(kept),
                (one, other) => {
                    let places = &mut self.space.places;
                    let first = places.members.len();
                    one.members
                        .range()
                        .chain(other.members.range())
                        .for_each(|index| places.add(first, places.members[index]));
                    places.set_from(first, false).map(|set| Set { unreachable: one.unreachable, ..set })
                }
            },
        }
    }

    /// Adds where a change of directory may lead, and says whether it is sure to get there.
    fn enter(&mut self, start: Directory, target: &str, logical: bool, clock: Clock, first: usize) -> Option<bool> {
        let has_parent_step = path::has_parent_step(target);
        let arrives = |resolved: Resolved| resolved.kind == FileKind::Directory && !resolved.broken;
        self.with_buffer(|judge, name| {
            name.push_str(judge.space.places.str(start.name));
            path::follow(name, target);
            judge.with_buffer(|judge, real| {
                let resolved = judge
                    .resolve(start, target, LastLink::Follow, clock, real)
                    .filter(|_| name.len() <= MAX_PATH_BYTES)?;
                judge.space.places.add_named(
                    first,
                    if logical && !has_parent_step { name } else { real },
                    real,
                    resolved.kind,
                );
                if !(logical && has_parent_step) {
                    return Some(arrives(resolved));
                }
                // A shell drops `link/..` from the name as typed, and only falls back on the link's target.
                let by_name = judge.resolve(start, name, LastLink::Follow, clock, real)?;
                judge.space.places.add_named(first, name, real, by_name.kind);
                Some(arrives(resolved) && arrives(by_name))
            })
        })
    }

    /// Whether the user may enter every member, which shows in being able to look up a name there.
    fn can_search(&mut self, set: Set) -> bool {
        set.members.range().all(|index| {
            self.with_buffer(|judge, probe| {
                probe.push_str(judge.space.places.real(index));
                path::push(probe, ".git");
                judge.fs.kind(probe).is_ok()
            })
        })
    }

    /// Puts in `target` where `written` leads from `start` at `clock`. `None` means that it is unproven.
    #[inline]
    pub(super) fn resolve(
        &mut self,
        start: Directory,
        written: &str,
        last: LastLink,
        clock: Clock,
        target: &mut String,
    ) -> Option<Resolved> {
        target.clear();
        let mut steps = written;
        if !written.starts_with('/') {
            target.push_str(self.space.places.str(start.real));
        } else if let Some((workspace, rest)) =
            self.gate.workspace().and_then(|root| Some((root, path::below(written, root)?)))
        {
            // The workspace is already resolved.
            target.push_str(workspace);
            steps = rest.trim_start_matches('/');
        }
        let mut resolved = self.resolve_from(target, steps, last, clock)?;
        if start.is_missing && !written.starts_with('/') {
            resolved.kind = self.fs.kind(target).ok()?;
        }
        Some(resolved)
    }

    /// Puts in the empty `target` where a link that a walk has come to leads.
    pub(super) fn resolve_link(&mut self, link: &str, clock: Clock, target: &mut String) -> Option<Resolved> {
        target.push_str(path::parent(link));
        self.resolve_from(target, path::file_name(link), LastLink::Follow, clock)
    }

    /// Like [`Judge::resolve`], from the real directory that `target` holds.
    pub(super) fn resolve_from(
        &mut self,
        target: &mut String,
        steps: &str,
        last: LastLink,
        clock: Clock,
    ) -> Option<Resolved> {
        let changes = self.space.changes.seen_at(clock, self.effects);
        if changes.replace_any_above(if target.is_empty() { "/" } else { target }) {
            return None;
        }
        let is_replaced = |path: &str| changes.replace(path);
        let is_unproven = changes.replace_anything().then_some(&is_replaced as _);
        Resolver { fs: self.fs, buffers: &mut self.space.buffers, is_unproven }.resolve(target, steps, last)
    }
}
