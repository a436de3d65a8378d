//! Walking a tree as a recursive program would, to judge what it comes to.

use alloc::{string::String, vec::Vec};

use super::access::File;
use super::changes::Change;
use super::filters::{Filters, Verdict};
use super::globs::is_plain_name;
use super::ignore::{IgnoreRules, Mark, Present};
use super::repository::Repository;
use super::{Judge, Route};
use crate::analysis::{Access, Act, FoundUse, Origin, Run, path};
use crate::limits::MAX_PATH_BYTES;
use crate::policy::fs::resolve::LastLink;
use crate::policy::guards::{is_published_directory, may_be_guarded, may_hold_secrets};
use crate::policy::report::Tier;
use crate::policy::rules::PathUse;
use crate::policy::{Code, FileKind, FsError};
use crate::programs::{Filter, Ignore, Use, Walk};

const EVERYTHING: Walk =
    Walk { hidden: true, follow_links: false, ignore: Ignore::None, depth: u8::MAX, files_only: false };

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
    linked: String,
    filters: Filters,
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

struct Plan<'a> {
    access: &'a Access,
    walk: Walk,
    purpose: Purpose<'a>,
    /// The root as the command spells it.
    written: &'a str,
}

impl Plan<'_> {
    fn only_reads(&self) -> bool {
        matches!(self.purpose, Purpose::Read | Purpose::List)
    }
}

impl<'a> Judge<'a> {
    pub(super) fn filters_of(&self, segment: u32) -> &'a [(Filter, Run)] {
        self.effects
            .segments
            .get(segment as usize)
            .map_or(&[], |segment| &self.effects.filters[segment.filters.range()])
    }

    pub(super) fn search(&mut self, access: &Access, root: &File<'_>, written: &str, walk: Walk, filtered_by: u32) {
        self.read(access, root);
        if walk.ignore != Ignore::Git || access.origin != Origin::Default {
            return self.walk(access, root, written, walk, filtered_by, Purpose::Read);
        }
        // With no path, `git add -A` stages the whole work tree.
        self.with_buffer(|judge, top| {
            top.push_str(root.target);
            let is_in_work_tree = judge.find_work_tree(top, access.clock) == Repository::WorkTree;
            let whole = File::entry(if is_in_work_tree { top } else { root.target }, FileKind::Directory, Route::Named);
            judge.inspect(access, &whole);
            judge.walk(access, &whole, written, walk, filtered_by, Purpose::Read);
        });
    }

    pub(super) fn find(&mut self, access: &Access, root: &File<'_>, written: &str, walk: Walk, filtered_by: u32) {
        self.inspect(access, root);
        if walk.follow_links {
            self.walk(access, root, written, walk, filtered_by, Purpose::List);
        }
    }

    /// The names that access `source` finds under `root` are handed to a program.
    pub(super) fn found(
        &mut self,
        access: &Access,
        root: &File<'_>,
        written: &str,
        source: u32,
        then: FoundUse,
        split: bool,
    ) {
        let Act::Use { how: Use::Find(walk), filtered_by } = self.effects.accesses[source as usize].act else { return };
        let descends = then == FoundUse::Search && !walk.files_only;
        if split && !is_plain_name(written) {
            return self.report(Code::GlobMatch, access, root.target);
        }
        if then == FoundUse::Inspect {
            self.inspect(access, root)
        } else {
            self.read(access, root)
        }
        self.walk(access, root, written, walk, filtered_by, Purpose::Hand { then, split });
        // A recursive reader that is handed a directory searches it in its own way.
        let name = path::file_name(written.trim_end_matches('/'));
        if descends && root.is_directory() && self.space.tree.filters.may_include_name(name) {
            self.report(Code::UnprovenPath, access, root.target);
        }
    }

    pub(super) fn walk_everything(
        &mut self,
        access: &Access,
        root: &File<'_>,
        written: &str,
        filtered_by: u32,
        purpose: Purpose<'_>,
    ) {
        self.walk(access, root, written, EVERYTHING, filtered_by, purpose);
    }

    fn walk(
        &mut self,
        access: &Access,
        root: &File<'_>,
        written: &str,
        walk: Walk,
        filtered_by: u32,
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
        } else if !(space.filters.rule_out_guarded_names() && self.only_names_matter(&plan, root)) {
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

    /// Whether a walk could object to nothing but a file's own name.
    fn only_names_matter(&self, plan: &Plan<'_>, root: &File<'_>) -> bool {
        let has_rules = root.names().any(|name| self.gate.path_rules(PathUse::Read).1.may_match_below(name));
        // Under home there are directories, such as `~/.ssh`, in which any name is secret.
        let holds_home = self.gate.home.as_deref().is_some_and(|home| path::is_within(home, root.target));
        plan.purpose == Purpose::Read
            && !plan.walk.follow_links
            && !has_rules
            && self.is_in_workspace(root.target)
            && !holds_home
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
        let relative = at[root.target.len()..].trim_start_matches('/');
        let is_followed = kind == FileKind::Symlink && plan.walk.follow_links;
        let mut admits = |is_directory: bool| {
            let verdict = space.filters.judge(plan.written, relative, name, is_directory, &mut space.printed);
            let is_forced = verdict == Verdict::Forced;
            let ignored = if is_forced || verdict == Verdict::Skipped {
                None
            } else {
                space.ignore.judge(at, name, is_directory)
            };
            let is_hidden =
                !plan.walk.hidden && name.starts_with('.') && verdict != Verdict::Shown && ignored != Some(false);
            let is_git = plan.walk.ignore == Ignore::Git && name == ".git";
            is_forced || !(verdict == Verdict::Skipped || ignored == Some(true) || is_hidden || is_git)
        };
        let is_directory = kind == FileKind::Directory;
        let is_admitted = admits(is_directory) || (is_followed && admits(true));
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

    fn act_on_entry(&mut self, plan: &Plan<'_>, entry: &File<'_>, relative: &str, space: &mut TreeSpace) {
        let (access, is_link) = (plan.access, entry.resolved.kind == FileKind::Symlink);
        let reads = match plan.purpose {
            Purpose::Remove => return self.guard_write(access, entry),
            Purpose::Land(destination) => return self.land_entry(access, destination, relative),
            Purpose::Hand { .. } if is_link && plan.walk.files_only && !plan.walk.follow_links => return,
            Purpose::Hand { split: true, .. } if !is_plain_name(relative) => {
                return self.report(Code::GlobMatch, access, entry.target);
            }
            Purpose::Hand { then: FoundUse::Search, .. } if entry.resolved.kind != FileKind::File => {
                return self.report(Code::UnprovenPath, access, entry.target);
            }
            Purpose::Hand { then, .. } => then != FoundUse::Inspect,
            _ if is_link && !plan.walk.follow_links => return,
            purpose => purpose == Purpose::Read,
        };
        if !is_link {
            self.apply_path_rules(access, entry, PathUse::Read);
            return if reads {
                self.guard_contents(access, entry)
            };
        }
        self.with_buffer(|judge, target| {
            target.push_str(path::parent(entry.target));
            let resolved = judge.resolve_from(target, path::file_name(entry.target), LastLink::Follow, access.clock);
            // A link whose name is not UTF-8 is not found under the name that the listing gave.
            let Some(resolved) = resolved.filter(|resolved| resolved.through_link) else {
                return judge.report(Code::UnprovenPath, access, entry.target);
            };
            let file = File { target, aliases: [entry.target, entry.aliases[0]], resolved, route: entry.route };
            if reads {
                judge.read(access, &file)
            } else {
                judge.inspect(access, &file)
            }
            if file.is_directory()
                && plan.walk.follow_links
                && judge.afford(space.linked.len() >> 10)
                && !space.linked.split('\0').any(|done| done == target)
            {
                space.linked.extend([target.as_str(), "\0"]);
            }
            if judge.space.entries_left == 0 {
                judge.report(Code::LargeWalk, access, entry.target);
            }
        });
    }

    /// An entry of a copied or moved tree is written at `relative` under `destination`, through any link that is there.
    fn land_entry(&mut self, access: &Access, destination: &str, relative: &str) {
        self.with_buffer(|judge, written| {
            written.extend([destination, "/", relative]);
            judge.with_file(access, Default::default(), written, LastLink::Follow, |judge, file| {
                let file = File { route: Route::Found, ..*file };
                judge.guard_write(access, &file);
                if file.resolved.through_link {
                    judge.write(access, &file, Some(Change::Replaced));
                }
            });
        });
    }
}
