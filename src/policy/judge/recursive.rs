//! Programs that work on a whole tree: where their walk starts, and what each entry that it comes to must pass.

use super::access::File;
use super::changes::Change;
use super::globs::is_plain_name;
use super::repository::Repository;
use super::tree::{Plan, Purpose, TreeSpace};
use super::{Judge, Route};
use crate::analysis::{Access, AccessId, Act, FoundUse, Origin, Run, SegmentId, path};
use crate::policy::fs::resolve::LastLink;
use crate::policy::rules::PathUse;
use crate::policy::{Code, FileKind};
use crate::programs::{Filter, GitUse, Ignore, Use, Walk};

const EVERYTHING: Walk =
    Walk { hidden: true, follow_links: false, ignore: Ignore::None, depth: u8::MAX, files_only: false };

impl<'a> Judge<'a> {
    pub(super) fn filters_of(&self, segment: Option<SegmentId>) -> &'a [(Filter, Run)] {
        segment.map_or(&[], |segment| &self.effects.filters[self.effects.segments[segment].filters.range()])
    }

    pub(super) fn search(
        &mut self,
        access: &Access,
        root: &File<'_>,
        written: &str,
        walk: Walk,
        filtered_by: Option<SegmentId>,
    ) {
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

    pub(super) fn git(&mut self, access: &Access, root: &File<'_>, how: GitUse) {
        if how == GitUse::ReadsTracked && self.gate.path_rules(PathUse::Read).1.may_match_below(root.target) {
            let walk = Walk { ignore: Ignore::Git, ..EVERYTHING };
            self.walk(access, root, ".", walk, None, Purpose::List);
        }
    }

    pub(super) fn find(
        &mut self,
        access: &Access,
        root: &File<'_>,
        written: &str,
        walk: Walk,
        filtered_by: Option<SegmentId>,
    ) {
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
        source: AccessId,
        then: FoundUse,
        split: bool,
    ) {
        let Act::Use { how: Use::Find(walk), filtered_by } = self.effects.accesses[source].act else { return };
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
        filtered_by: Option<SegmentId>,
        purpose: Purpose<'_>,
    ) {
        self.walk(access, root, written, EVERYTHING, filtered_by, purpose);
    }

    pub(super) fn act_on_entry(&mut self, plan: &Plan<'_>, entry: &File<'_>, relative: &str, space: &mut TreeSpace) {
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
            if reads {
                self.guard_contents(access, entry);
            }
            return;
        }
        self.with_buffer(|judge, target| {
            let resolved = judge.resolve_link(entry.target, access.clock, target);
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
    pub(super) fn land_entry(&mut self, access: &Access, destination: &str, relative: &str) {
        self.with_buffer(|judge, written| {
            written.extend([destination, "/", relative]);
            judge.with_file(access, Default::default(), written, LastLink::Follow, &mut |judge, file| {
                let file = File { route: Route::Found, ..*file };
                judge.guard_write(access, &file);
                if file.resolved.through_link {
                    judge.write(access, &file, Change::Replaced);
                }
            });
        });
    }
}
