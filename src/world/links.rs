//! The links at the top of a work tree, through which a file has a second name: with `.envrc -> env.sh`, a write to
//! `env.sh` changes `.envrc`.

use core::cell::RefCell;

use super::fs::FileKind;
use super::{LastLink, Obstacle, Paths, Seen, Tree, World};
use crate::analysis::Clock;
use crate::text::path;

/// Links, and in the same order where each really leads. One that cannot be followed has no target. A link is also listed
/// with `place/.` for each place that its way only passes, since a link that is put there would turn it elsewhere.
pub(super) struct Links<'a> {
    /// The work trees that have been searched, and whether all of each was seen.
    tops: Paths<'a>,
    complete: Seen<()>,
    names: Paths<'a>,
    targets: Paths<'a>,
}

impl<'a> Links<'a> {
    fn add(&mut self, name: &str, target: &str) {
        self.names.push(name);
        self.targets.push(target);
    }

    /// Adds the links in the directory `name`, which is at `real`, and then those in its subdirectories that are `wanted`.
    fn add_from(&mut self, tree: &Tree<'a>, name: &str, real: &str, wanted: fn(&str) -> bool) -> Seen<()> {
        let mut entries = tree.paths();
        let listed = tree.list(real, |entry, kind| {
            if kind == FileKind::Symlink || kind == FileKind::Directory && wanted(entry) {
                entries.push(entry);
            }
        });
        // No tool of the user's can open what is in a directory that the user can neither list nor search.
        let is_shut = |why| why == Obstacle::Denied && tree.kind_in(real, ".git") == Err(why);
        listed.or_else(|why| if is_shut(why) { Ok(()) } else { Err(why) })?;
        for entry in entries.iter() {
            let (mut target, way) = (tree.text(&[real]), RefCell::new(tree.paths()));
            let note = &|place: &str| {
                way.borrow_mut().push(place);
                false
            };
            let kind = match tree.resolve(&mut target, entry, LastLink::Follow, note) {
                Ok(resolved) => resolved.kind,
                Err(Obstacle::OverBudget) => return Err(Obstacle::OverBudget),
                Err(Obstacle::Denied | Obstacle::Unseen) => {
                    target.clear();
                    FileKind::Other
                }
            };
            let name = tree.child(name, entry);
            if *name != *target {
                self.add(&name, &target);
            }
            for place in way.borrow().iter().skip(1).filter(|place| !path::is_within(&target, place)) {
                self.add(&name, &tree.text(&[place, "/."]));
            }
            if kind == FileKind::Directory && wanted(entry) {
                self.add_from(tree, &name, &target, |_| false)?;
            }
        }
        Ok(())
    }
}

impl World<'_> {
    /// Whether the real path `file` has another name that passes `test`, or `is_on_way_to` a path that has, through a link at
    /// the top of the workspace or of the file's own worktree, or in a directory just below whose name is `wanted`. A check
    /// searches each top once.
    pub fn has_linked_name(
        &self,
        file: &str,
        is_on_way_to: &dyn Fn(&str) -> bool,
        wanted: fn(&str) -> bool,
        test: &dyn Fn(&str) -> bool,
    ) -> Seen<bool> {
        let (tree, mut links) = (&self.tree, self.links.borrow_mut());
        let links = links.get_or_insert_with(|| Links {
            tops: tree.paths(),
            complete: Ok(()),
            names: tree.paths(),
            targets: tree.paths(),
        });
        let workspace = self.zones.workspace.filter(|_| self.zones.is_workspace_seen);
        for top in [workspace, self.at(Clock::START).worktree_of(file)].into_iter().flatten() {
            if !links.tops.iter().any(|known| known == top) {
                links.tops.push(top);
                links.complete = links.complete.and(links.add_from(tree, top, top, wanted));
            }
        }
        links.complete.and(tree.budget.spend(links.targets.steps()))?;
        let mut through = links.names.iter().zip(links.targets.iter());
        Ok(through.any(|(name, target)| match target {
            "" => test(name),
            _ if is_on_way_to(target) => test(name),
            _ if !path::is_within_any_case(file, target) => false,
            _ => test(&tree.text(&[name, &file[target.trim_end_matches('/').len()..]])),
        }))
    }
}
