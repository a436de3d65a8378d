//! Judging what git does, from what the world knows of its repository.

use super::Basis;
use super::access::AccessJudge;
use super::findings::Outcome;
use super::trees::{EVERYTHING, Purpose};
use crate::policy::guards::Guards;
use crate::policy::rules::PathUse;
use crate::policy::world::git::{self, Found};
use crate::policy::world::{Directory, File, Paths, Route};
use crate::policy::{Code, FileKind};
use crate::programs::{GitUse, Ignore, Walk};

impl AccessJudge<'_, '_> {
    /// git consults the repository around `directory`, and so runs what that names.
    pub fn repository(&mut self, directory: &File<'_>, enters_submodules: bool) -> Outcome {
        let inspected = self.inspect(directory);
        inspected & self.use_foreign(&git::foreign_repositories(self.now(), directory.target, enters_submodules))
    }

    /// `git add` makes a submodule of each repository that it comes to.
    pub fn stage_repository(&mut self, top: &str) -> Outcome {
        self.use_foreign(&git::foreign_embedded(self.now(), top))
    }

    fn use_foreign(&mut self, repositories: &Paths<'_>) -> Outcome {
        if let Some(repository) = repositories.iter().next() {
            let repository = self.out.keep_path(repository);
            self.withhold_catalog(Basis::Foreign(repository));
        }
        Outcome::Proven
    }

    /// git prints its configuration.
    pub fn configuration(&mut self, directory: &File<'_>) -> Outcome {
        let files = match git::files_with_credentials(self.now(), directory.target) {
            Ok(files) => files,
            Err(obstacle) => return self.blocked(obstacle, directory.target),
        };
        let permits = self.permits;
        let is_lifted =
            |file| permits.lift(Guards::SECRET, &File::plain(file, FileKind::File, Route::Found), PathUse::Read);
        files.iter().map(|file| self.require(is_lifted(file), Code::SecretFile, file)).collect()
    }

    /// The analysis took the top of the work tree around `directory` for the workspace.
    pub fn work_tree(&mut self, directory: &File<'_>) -> Outcome {
        let found = git::discover(self.now(), directory.target);
        let is_workspace = matches!(found, Found::WorkTree(top) if self.world.zones.workspace == Some(&top));
        self.require(is_workspace, Code::UnknownWord, "")
    }

    /// A name in git's history, which need not be on the disk.
    pub fn tracked(&mut self, start: Directory<'_>, written: &str) -> Outcome {
        let name = self.now().spell(start.real, written);
        // `HEAD:a` and `:/a` start from the top of the work tree.
        let top = self.world.zones.workspace.filter(|&workspace| workspace != start.real || written.starts_with(":/"));
        let from_top = top.map(|top| self.now().spell(top, written.trim_start_matches([':', '/'])));
        let aliases = [from_top.as_ref().map_or("", |name| name), ""];
        let file = File { aliases, ..File::plain(&name, FileKind::Missing, Route::Named) };
        self.path_rules(&file, PathUse::Read) & self.guard_contents(&file)
    }

    pub fn git(&mut self, root: &File<'_>, how: GitUse) -> Outcome {
        if how == GitUse::ReadsTracked && self.gate.path_rules(PathUse::Read).1.may_match_below(root.target) {
            return self.walk(root, ".", Walk { ignore: Ignore::Git, ..EVERYTHING }, None, Purpose::List);
        }
        Outcome::Proven
    }
}
