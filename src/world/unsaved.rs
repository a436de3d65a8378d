//! Work that git cannot give back: what has changed since `HEAD`, is not tracked, or is ignored and cannot be made again.

use super::git::{Wanted, WorkTree};
use super::{File, Interest, Moment, Obstacle, Paths, Plan, Route, Seen, Step, Visits, Walker, World};
use crate::analysis::{Clock, Run};
use crate::programs::{Filter, Host, Ignore, Walk};
use crate::text::path;
use crate::world::fs::FileKind;

/// A message names this many files, and one more shows that there are others.
pub(crate) const NAMED_FILES: usize = 3;

/// How deep worktrees and submodules are followed into each other.
const MAX_NESTING: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Changed,
    Untracked,
    /// It is ignored, or lies in an output directory, but cannot be made again.
    Precious,
}

/// What the names of files say about their worth.
pub(crate) trait Worth: Interest {
    /// Whether a file or directory of this name is made by a tool, and can be made again.
    fn is_output(&self, name: &str) -> bool;
    fn is_precious(&self, file: &str, in_output: bool) -> bool;
}

/// The interest of a [`Worth`], which passes over no directory in which git tracks something.
struct OrTracked<'s> {
    worth: &'s dyn Worth,
    tracks_under: &'s dyn Fn(&str) -> bool,
}

impl Interest for OrTracked<'_> {
    fn in_name(&self, name: &str) -> bool {
        self.worth.in_name(name)
    }

    fn in_all_under(&self, name: &str) -> bool {
        self.worth.in_all_under(name)
    }

    fn in_nothing_under(&self, directory: &str, now: Moment<'_, '_>) -> bool {
        self.worth.in_nothing_under(directory, now) && !(self.tracks_under)(directory)
    }
}

/// A search for the unsaved work that one command would take.
#[derive(Clone, Copy)]
pub(crate) struct Sweep<'s> {
    /// A real directory, and the way that the command spells it.
    pub root: &'s str,
    pub written: &'s str,
    pub filters: &'s [(Filter, Run)],
    pub takes: &'s dyn Fn(&str, Standing) -> bool,
    /// Whether it goes into a directory, given whether git tracks anything there.
    pub enters: &'s dyn Fn(&str, bool) -> bool,
    /// Whether it takes other repositories that lie under the root, as `rm` does and `git clean` does not.
    pub takes_repositories: bool,
    pub worth: &'s dyn Worth,
}

impl Sweep<'_> {
    /// Adds the first few files to `lost`.
    pub fn find(&self, world: &World<'_>, clock: Clock, lost: &mut Paths<'_>) -> Seen<()> {
        self.find_nested(world, clock, lost, MAX_NESTING)
    }

    fn find_nested(&self, world: &World<'_>, clock: Clock, lost: &mut Paths<'_>, depth_left: u32) -> Seen<()> {
        let now = world.at(clock);
        let work_tree = WorkTree::around(now, self.root);
        let top = work_tree.as_ref().map_or(now.zones.workspace.unwrap_or("/"), |tree| &tree.top);
        // A directory above the root is output only if git tracks nothing anywhere in it.
        let above = path::ancestors(self.root).take_while(|above| above.len() > top.len());
        let widest = above.filter(|above| self.worth.is_output(path::file_name(above))).last().unwrap_or(self.root);
        let is_below = &|file: &str| path::is_within(file, self.root);
        let tracked = work_tree
            .as_ref()
            .map_or(Ok(now.tree.paths()), |tree| tree.tracked(Wanted::by(&|file| path::is_within(file, widest))))?;
        let mut reached = now.tree.paths();
        let nested = self.walk(world, now, (top, &tracked), lost, &mut reached)?;
        if let Some(tree) = work_tree.as_ref().filter(|_| !is_enough(lost) && reached.iter().next().is_some()) {
            // Only what the walk has reached is on the disk and passes the filters.
            let changed = tree.changed(Wanted::by(&|file| is_below(file) && (self.takes)(file, Standing::Changed)))?;
            for file in changed.iter() {
                now.tree.budget.spend(reached.steps())?;
                if !is_enough(lost)
                    && reached.iter().any(|other| other == file)
                    && !lost.iter().any(|other| other == file)
                {
                    lost.push(file);
                }
            }
        }
        nested.iter().try_for_each(|root| {
            let inner = Sweep { root, written: root, ..*self };
            inner.find_nested(world, clock, lost, depth_left.checked_sub(1).ok_or(Obstacle::Unseen)?)
        })
    }

    /// Adds what git does not track to `lost`, and what it does to `reached`. Returns the worktrees and submodules on the way.
    fn walk<'a>(
        &self,
        world: &World<'a>,
        now: Moment<'_, 'a>,
        (top, tracked): (&str, &Paths<'_>),
        lost: &mut Paths<'_>,
        reached: &mut Paths<'_>,
    ) -> Seen<Paths<'a>> {
        let tracks_under = |directory: &str| {
            let start = now.tree.text(&[directory, "/"]);
            tracked.seek(&start).is_some_and(|file| file.starts_with(&*start))
        };
        let is_output = |directory: &str| self.worth.is_output(path::file_name(directory)) && !tracks_under(directory);
        let in_output = |file: &str| path::ancestors(file).take_while(|above| above.len() > top.len()).any(is_output);
        let walk = Walk { hidden: true, follow_links: false, ignore: Ignore::Git, depth: u8::MAX, files_only: false };
        let (root, host) = (File::plain(self.root, FileKind::Directory, Route::Named), Host::default());
        let (written, filters, is_spoilt_by) = (self.written, self.filters, &|_: &str, _| false);
        let interest = &OrTracked { worth: self.worth, tracks_under: &tracks_under };
        let plan = Plan { root, written, walk, visits: Visits::Status, filters, host, interest, is_spoilt_by };
        let (mut walker, mut nested) = (Walker::new(world, plan)?, now.tree.paths());
        while !is_enough(lost)
            && let Some(step) = walker.next(now)
        {
            let (file, kind) = match step {
                Step::Entry(kind) => (walker.path(), kind),
                Step::Repository => continue,
                Step::Blocked(_) if in_output(walker.path()) || walker.is_ignored() => continue,
                Step::Blocked(obstacle) => return Err(obstacle),
            };
            if kind == FileKind::Directory {
                let is_tracked = tracks_under(file);
                let git =
                    if is_tracked || in_output(file) { FileKind::Missing } else { now.tree.kind_in(file, ".git")? };
                match git {
                    _ if !(self.enters)(file, is_tracked) => {}
                    FileKind::Missing if is_output(file) => {
                        walker.ignore();
                        continue;
                    }
                    FileKind::Missing => continue,
                    // A clone has its history with it.
                    FileKind::Directory if self.takes_repositories && !walker.is_ignored() => {
                        let history = now.tree.child(file, ".git");
                        if (self.takes)(&history, Standing::Untracked) {
                            lost.push(&history);
                        }
                    }
                    _ if self.takes_repositories => nested.push(file),
                    _ => {}
                }
                walker.skip();
            } else if tracked.seek(file) == Some(file) {
                reached.push(file);
            } else if kind == FileKind::File {
                let is_output = in_output(file);
                let standing = if walker.is_ignored() || is_output { Standing::Precious } else { Standing::Untracked };
                if (standing == Standing::Untracked || self.worth.is_precious(file, is_output))
                    && (self.takes)(file, standing)
                {
                    lost.push(file);
                }
            }
        }
        Ok(nested)
    }
}

pub(crate) fn is_enough(lost: &Paths<'_>) -> bool {
    lost.iter().nth(NAMED_FILES).is_some()
}
