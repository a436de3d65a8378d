//! Walking a tree as a recursive program would: which entries it comes to, within the budget.

use alloc::{string::String, vec::Vec};

use super::access::File;
use super::changes::Change;
use super::filters::{Admission, Filters};
use super::globs::is_plain_name;
use super::ignore::{IgnoreRules, Mark, Present};
use super::{Judge, Route};
use crate::analysis::{Access, Clock, FoundUse, Run, SegmentId, path};
use crate::limits::MAX_PATH_BYTES;

use crate::policy::guards::{is_published_directory, may_be_guarded, may_hold_secrets};
use crate::policy::report::Tier;
use crate::policy::rules::PathUse;
use crate::policy::{Code, FileKind, FsError};
use crate::programs::{Ignore, Walk};

/// A walk ends once it has this many findings; the message needs only a few.
const ENOUGH_FINDINGS: usize = 8;

/// What happens to each entry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose<'a> {
    Read,
    /// Its name is printed, so only links that lead elsewhere matter.
    List,
    /// Its name is handed to a program, and perhaps `split` on the way.
    Hand {
        then: FoundUse,
        split: bool,
    },
    Remove,
    /// It is copied or moved to the same place under this directory.
    Land(&'a str),
}

#[derive(Default)]
pub(super) struct TreeSpace {
    /// The entries still to be visited, of every open directory.
    entries: Vec<(Run, FileKind)>,
    names: String,
    open: Vec<OpenDirectory>,
    /// The directories that followed links lead to, each followed by a NUL.
    pub linked: String,
    pub filters: Filters,
    /// An entry's path as the program would print it.
    printed: String,
    ignore: IgnoreRules,
}

/// The lengths of the buffers when a directory was opened.
struct OpenDirectory {
    path: usize,
    entries: usize,
    names: usize,
    ignore: Mark,
    /// Whether every entry in and below it matters, whatever its name.
    keeps_all: bool,
}

impl TreeSpace {
    fn keep(&mut self, name: &str, kind: FileKind) {
        self.entries.push((Run::append(&mut self.names, name), kind));
    }
}

pub(super) struct Plan<'a> {
    pub access: &'a Access,
    pub walk: Walk,
    pub purpose: Purpose<'a>,
    /// The root as the command spells it.
    written: &'a str,
}

impl Plan<'_> {
    fn only_reads(&self) -> bool {
        matches!(self.purpose, Purpose::Read | Purpose::List)
    }
}

impl Judge<'_> {
    pub(super) fn walk(
        &mut self,
        access: &Access,
        root: &File<'_>,
        written: &str,
        walk: Walk,
        filtered_by: Option<SegmentId>,
        purpose: Purpose<'_>,
    ) {
        let plan = Plan { access, walk, purpose, written };
        if !self.changes_allow_walk(&plan, root.target) || !root.is_directory() {
            return;
        }
        let mut space = core::mem::take(&mut self.space.tree);
        space.linked.clear();
        let is_plain_root = !root.resolved.through_link && !written.starts_with('/') && !path::has_parent_step(written);
        if !space.filters.prepare(self.effects, self.filters_of(filtered_by), is_plain_root, self.gate.host) {
            self.report(Code::LargeWalk, access, root.target);
        } else {
            self.walk_from(&plan, root, &mut space);
            // Filters and ignore files go by the link's name, which is not followed here; without them the walk is wider.
            let (mut done, hidden) = (0, walk.hidden || walk.ignore != Ignore::None);
            let plan = Plan { walk: Walk { hidden, ignore: Ignore::None, ..walk }, written: "", ..plan };
            space.filters.forget_paths();
            while let Some(length) = space.linked[done..].find('\0') {
                self.with_buffer(|judge, linked| {
                    linked.push_str(&space.linked[done..done + length]);
                    if judge.changes_allow_walk(&plan, linked) {
                        judge.walk_from(&plan, &File::entry(linked, FileKind::Directory, Route::Found), &mut space);
                    }
                });
                done += length + 1;
            }
        }
        self.space.tree = space;
    }

    /// Whether the tree is as the disk shows it, as far as the walk can tell the difference.
    fn changes_allow_walk(&mut self, plan: &Plan<'_>, root: &str) -> bool {
        let affordable = self.afford(self.space.changes.len());
        let splits = matches!(plan.purpose, Purpose::Hand { split: true, .. });
        let mut below = self.space.changes.seen_at(plan.access.clock, self.effects).below(root);
        let matters = |(path, change)| {
            (change == Change::Replaced && plan.purpose != Purpose::Remove) || (splits && !is_plain_name(path))
        };
        let is_known = affordable && !below.any(matters);
        drop(below);
        if !is_known {
            self.report(Code::UnprovenPath, plan.access, root);
        }
        is_known
    }

    fn walk_from(&mut self, plan: &Plan<'_>, root: &File<'_>, space: &mut TreeSpace) {
        let enough = self.out.list.len() + ENOUGH_FINDINGS;
        self.with_buffer(|judge, at| {
            at.push_str(root.target);
            space.entries.clear();
            space.names.clear();
            space.open.clear();
            judge.load_ignore_files_above(plan.access, plan.walk.ignore, at, &mut space.ignore);
            let mut fits = judge.open(plan, at, path::file_name(root.target).len(), root, space);
            while let (Some(directory), true) = (space.open.last(), fits) {
                if judge.out.list.len() >= enough && judge.out.worst >= Tier::OneShot {
                    return;
                }
                at.truncate(directory.path);
                if space.entries.len() == directory.entries {
                    space.names.truncate(directory.names);
                    space.ignore.rewind(directory.ignore);
                    space.open.pop();
                } else if let Some((name, kind)) = space.entries.pop() {
                    path::push(at, &space.names[name.range()]);
                    // Most entries are directories that nothing can keep a reader out of.
                    let is_open = kind == FileKind::Directory
                        && plan.only_reads()
                        && space.filters.pass_directories()
                        && space.ignore.is_empty()
                        && space.names.as_bytes().get(name.start as usize) != Some(&b'.');
                    if is_open || judge.visit(plan, at, &at[at.len() - name.len()..], kind, root, space) {
                        fits = judge.open(plan, at, name.len(), root, space);
                    }
                }
            }
            if !fits {
                judge.report(Code::LargeWalk, plan.access, root.target);
            }
        });
    }

    /// Lists a directory, keeping the entries that could matter. Returns whether the budget holds.
    fn open(
        &mut self,
        plan: &Plan<'_>,
        directory: &mut String,
        name_length: usize,
        root: &File<'_>,
        space: &mut TreeSpace,
    ) -> bool {
        let name = &directory[directory.len() - name_length..];
        let is_too_deep = plan.walk.depth != u8::MAX && space.open.len() >= usize::from(plan.walk.depth);
        if is_too_deep || self.can_skip(plan, directory, name) {
            return true;
        }
        let rules = self.gate.path_rules(PathUse::Read).1;
        let matters = |name: &str| may_hold_secrets(name) || rules.may_turn_on(name);
        let keeps_all = match space.open.last() {
            Some(above) => above.keeps_all || matters(name),
            None => !plan.only_reads() || rules.may_turn_on("") || root.names().flat_map(path::components).any(matters),
        };
        let (entries, names, ignore) = (space.entries.len(), space.names.len(), space.ignore.mark());
        let opened = OpenDirectory { path: directory.len(), entries, names, ignore, keeps_all };
        let (follows_links, mut count, mut present) = (plan.walk.follow_links, 1, Present::default());
        let listed = self.fs.list(directory, &mut |name, kind| {
            count += 1;
            let leads_on = kind == FileKind::Directory || (kind == FileKind::Symlink && follows_links);
            if leads_on || keeps_all || may_be_guarded(name) || rules.may_turn_on(name) {
                present.note(name, kind);
                space.keep(name, kind);
            }
        });
        if listed == Err(FsError::Unavailable) || directory.len() > MAX_PATH_BYTES {
            self.report(Code::UnprovenPath, plan.access, directory);
            space.entries.truncate(opened.entries);
        }
        if plan.walk.ignore != Ignore::None && present != Present::default() {
            self.load_ignore_files(plan.walk.ignore, directory, present, false, &mut space.ignore);
        }
        space.open.push(opened);
        self.afford(count)
    }

    fn may_lead_to_directory(&mut self, link: &str, clock: Clock) -> bool {
        self.with_buffer(|judge, target| {
            judge.resolve_link(link, clock, target).is_none_or(|resolved| resolved.kind != FileKind::File)
        })
    }

    /// Whether nothing under a directory can be guarded.
    fn can_skip(&self, plan: &Plan<'_>, directory: &str, name: &str) -> bool {
        let is_public = is_published_directory(name)
            || (name == "objects" && plan.purpose == Purpose::Read && directory.ends_with("/.git/objects"));
        let class = match plan.purpose {
            Purpose::Read if !plan.walk.follow_links => PathUse::Read,
            Purpose::Remove => PathUse::Edit,
            _ => return false,
        };
        is_public && !self.gate.path_rules(class).1.may_match_below(directory)
    }

    /// Judges one entry, and returns whether it is a directory to descend into.
    fn visit(
        &mut self,
        plan: &Plan<'_>,
        at: &str,
        name: &str,
        kind: FileKind,
        root: &File<'_>,
        space: &mut TreeSpace,
    ) -> bool {
        if plan.walk.ignore == Ignore::Git && name == ".git" {
            if plan.purpose == Purpose::Read {
                self.stage_repository(plan.access, path::parent(at));
            }
            return false;
        }
        let relative = at[root.target.len()..].trim_start_matches('/');
        let is_followed = kind == FileKind::Symlink && plan.walk.follow_links;
        let mut admits = |is_directory: bool| {
            let admission = space.filters.judge(plan.written, relative, name, is_directory, &mut space.printed);
            let is_forced = admission == Admission::Forced;
            let ignored = if is_forced || admission == Admission::Skipped {
                None
            } else {
                space.ignore.judge(at, name, is_directory)
            };
            let is_hidden =
                !plan.walk.hidden && name.starts_with('.') && admission != Admission::Shown && ignored != Some(false);
            is_forced || !(admission == Admission::Skipped || ignored == Some(true) || is_hidden)
        };
        let is_directory = kind == FileKind::Directory;
        let is_admitted =
            admits(is_directory) || (is_followed && admits(true) && self.may_lead_to_directory(at, plan.access.clock));
        // A filter that leaves out all that is in a directory may still hand on the directory's own name.
        if !(is_admitted || (is_directory && matches!(plan.purpose, Purpose::Hand { .. }))) {
            return false;
        }
        let route = if plan.walk.ignore == Ignore::None && plan.purpose == Purpose::Read {
            Route::Found
        } else {
            Route::MaybeFound
        };
        let acts_on_directory = !plan.only_reads() && !plan.walk.files_only && space.filters.may_include_name(name);
        if is_directory && !acts_on_directory {
            return is_admitted;
        }
        self.with_buffer(|judge, alias| {
            // The root's other name, which a rule may go by.
            if let Some(other) = root.names().nth(1) {
                alias.push_str(other);
                path::push(alias, relative);
            }
            let entry = File { aliases: [alias, ""], ..File::entry(at, kind, route) };
            judge.act_on_entry(plan, &entry, relative, space);
        });
        is_directory && is_admitted
    }
}
