//! The links at the top of the workspace, through which a file has a second name: with `.envrc -> env.sh`, a write to
//! `env.sh` changes `.envrc`.

use super::fs::FileKind;
use super::{Obstacle, Paths, Seen, Text, Tree, World};
use crate::text::path;

/// Links, and in the same order where each really leads.
pub(super) struct Links<'a> {
    names: Paths<'a>,
    targets: Paths<'a>,
}

impl<'a> Links<'a> {
    /// Adds the links in the directory `name`, which is at `real`, and then those in its subdirectories that are `wanted`.
    fn add_from(&mut self, tree: &Tree<'a>, name: &str, real: &str, wanted: fn(&str) -> bool) -> Seen<()> {
        let mut entries = tree.paths();
        let listed = tree.list(real, |entry, kind| {
            if kind == FileKind::Symlink || kind == FileKind::Directory && wanted(entry) {
                entries.push(entry);
            }
        });
        // No tool of the user's can read what is in a directory that the user cannot list.
        listed.or_else(|why| if why == Obstacle::Denied { Ok(()) } else { Err(why) })?;
        for entry in entries.iter() {
            let (target, kind) = match tree.real(real, entry) {
                Ok(found) => found,
                Err(Obstacle::OverBudget) => return Err(Obstacle::OverBudget),
                Err(_) => continue,
            };
            let name = tree.child(name, entry);
            if *name != *target {
                self.names.push(&name);
                self.targets.push(&target);
            }
            if kind == FileKind::Directory && wanted(entry) {
                self.add_from(tree, &name, &target, |_| false)?;
            }
        }
        Ok(())
    }
}

impl<'a> World<'a> {
    /// The other names of the real path `file`, through links in the workspace's top directory and in those just below it
    /// whose names are `wanted`. A check looks for the links once.
    pub fn linked_names(&self, file: &str, wanted: fn(&str) -> bool) -> Seen<impl Iterator<Item = Text<'a>>> {
        let tree = &self.tree;
        let links = self.links.get_or_init(|| {
            let mut links = Links { names: tree.paths(), targets: tree.paths() };
            if let Some(top) = self.zones.workspace.filter(|_| self.zones.is_workspace_seen) {
                links.add_from(tree, top, top, wanted)?;
            }
            Ok(links)
        });
        let Links { names, targets } = links.as_ref().map_err(|&obstacle| obstacle)?;
        tree.budget.spend(targets.steps())?;
        let through =
            names.iter().zip(targets.iter()).filter(move |(_, target)| path::is_within_any_case(file, target));
        Ok(through.map(move |(name, target)| tree.text(&[name, &file[target.trim_end_matches('/').len()..]])))
    }
}
