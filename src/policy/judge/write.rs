//! Judging what a command writes.

use super::access::File;
use super::changes::Change;
use super::tree::Purpose;
use super::{Finding, Judge, PathRecord, Route};
use crate::analysis::{Access, Act, Clock, SegmentId, path};
use crate::policy::fs::resolve::LastLink;
use crate::policy::guards::{Guards, is_disk, write_guards};
use crate::policy::rules::PathUse;
use crate::policy::{Code, FileKind, Writes};
use crate::programs::{Filter, Use};

impl Judge<'_> {
    pub(super) fn write_file(&mut self, access: &Access, file: &File<'_>) {
        self.write(access, file, Change::File);
    }

    pub(super) fn create_directory(&mut self, access: &Access, file: &File<'_>, written: &str) {
        self.write(access, file, Change::Directory);
        // `mkdir -p a/../b` also creates `a`.
        if file.resolved.broken && path::has_parent_step(written.trim_start_matches(['.', '/'])) {
            self.report(Code::UnprovenPath, access, file.target);
        }
        if file.resolved.broken {
            let fs = self.fs;
            for parent in
                path::ancestors(file.target).skip(1).take_while(|parent| fs.kind(parent) == Ok(FileKind::Missing))
            {
                // Each is kept, so a long path counts against the limit on resolved text.
                self.out.keep_path(parent);
                self.space.changes.add(parent, Change::Directory, access, self.effects);
            }
        }
    }

    pub(super) fn remove(&mut self, access: &Access, file: &File<'_>) {
        // Without a directory or link, a `cd` fails and another file can take the name.
        let was_passable = matches!(file.resolved.kind, FileKind::Directory | FileKind::Symlink);
        self.write(access, file, if was_passable { Change::Replaced } else { Change::File });
    }

    pub(super) fn remove_tree(
        &mut self,
        access: &Access,
        file: &File<'_>,
        written: &str,
        filtered_by: Option<SegmentId>,
    ) {
        if self.wipes(file, filtered_by) {
            return self.report(Code::Wipe, access, file.target);
        }
        self.remove(access, file);
        self.walk_everything(access, file, written, filtered_by, Purpose::Remove);
    }

    pub(super) fn write_tree(&mut self, access: &Access, file: &File<'_>) {
        self.write(access, file, Change::Replaced);
        if self.holds_home(file.target) {
            self.out
                .add(Finding { route: Route::MaybeFound, ..self.finding(Code::ProtectedFile, access) }, file.target);
        }
    }

    /// Whether removing the tree takes the root or the home directory whole.
    pub(super) fn wipes(&mut self, file: &File<'_>, filtered_by: Option<SegmentId>) -> bool {
        let narrows = |&(filter, pattern): &(Filter, _)| filter == Filter::Include && self.effects.str(pattern) != "*";
        !self.filters_of(filtered_by).iter().any(narrows)
            && file.resolved.kind != FileKind::Symlink
            && self.holds_home(file.target)
    }

    fn holds_home(&mut self, directory: &str) -> bool {
        let Some(home) = self.gate.home.as_deref() else { return directory == "/" };
        path::is_within_any_case(home, directory)
            || self.with_buffer(|judge, real| {
                judge.resolve_from(real, home, LastLink::Follow, Clock::START).is_some()
                    && path::is_within(real, directory)
            })
    }

    pub(super) fn write(&mut self, access: &Access, file: &File<'_>, change: Change) {
        let path = self.out.keep_path(file.target);
        self.out.writes.push(PathRecord { path, segment: access.segment });
        self.space.changes.add(file.target, change, access, self.effects);
        self.guard_write(access, file);
        self.check_write_zone(access, file);
    }

    pub(super) fn check_write_zone(&mut self, access: &Access, file: &File<'_>) {
        let code = match (self.is_trusted(file.target), self.gate.writes) {
            (true, Writes::Workspace) => return,
            (true, Writes::Deny) => {
                return self.out.add(self.write_finding(Code::WritesDenied, access, file), file.target);
            }
            (true, Writes::Ask) => Code::WriteNeedsApproval,
            (false, _) => Code::WriteOutside,
        };
        if self.afford_rules(access) && !self.is_allowed_path(access, file, PathUse::Edit) {
            self.out.add(self.write_finding(code, access, file), file.target);
            self.offer_path(PathUse::Edit, file.target);
        }
    }

    /// Applies the deny and ask rules and the guards to every name of a written file.
    pub(super) fn guard_write(&mut self, access: &Access, file: &File<'_>) {
        self.apply_path_rules(access, file, PathUse::Edit);
        let mut all_guards = Guards::NONE;
        for name in file.names() {
            let guards = write_guards(name);
            all_guards = all_guards | guards;
            let is_protected = guards.has(Guards::PROTECTED) || file.resolved.kind == FileKind::Other;
            let code = if guards.has(Guards::GIT) {
                if is_aimed_at_git(access, file, name) { Code::GitWrite } else { Code::ProtectedFile }
            } else if is_disk(name) {
                Code::Wipe
            } else if guards.has(Guards::SECRET) && !self.lifts(Guards::SECRET, file, PathUse::Edit) {
                Code::SecretFile
            } else if is_protected && !self.lifts(Guards::PROTECTED, file, PathUse::Edit) {
                Code::ProtectedFile
            } else {
                continue;
            };
            self.out.add(self.write_finding(code, access, file), name);
        }
        self.guard_own_files(access, file, all_guards);
    }

    /// Asks if the file, whose names have `guards`, is one of the gate's own.
    pub(super) fn guard_own_files(&mut self, access: &Access, file: &File<'_>, guards: Guards) {
        let is_listed = |name: &str| self.gate.own_files.iter().any(|own| path::is_within_any_case(name, own));
        let may_be_behind_link = file.route != Route::Mentioned || file.resolved.kind == FileKind::File;
        if guards.has(Guards::OWN)
            || file.names().any(is_listed)
            || (may_be_behind_link && self.is_own_target(file.target))
        {
            self.out.add(self.write_finding(Code::OwnSettings, access, file), file.target);
        }
    }

    /// Whether one of the gate's own files, which may be a link, really is at `target`.
    fn is_own_target(&mut self, target: &str) -> bool {
        if self.gate.own_files.is_empty() {
            return false;
        }
        if self.space.own_targets.is_empty() {
            for own in &self.gate.own_files {
                self.with_buffer(|judge, real| {
                    let resolved = judge.resolve_from(real, own, LastLink::Follow, Clock::START);
                    judge.space.own_targets.extend([resolved.map_or(own.as_str(), |_| real), "\0"]);
                });
            }
        }
        self.space.own_targets.split_terminator('\0').any(|own| path::is_within_any_case(target, own))
    }

    fn write_finding(&self, code: Code, access: &Access, file: &File<'_>) -> Finding {
        Finding { class: PathUse::Edit, route: file.route, ..self.finding(code, access) }
    }
}

/// A `.git` that only goes along with a larger tree asks rather than denies, and so does removing a stale lock, which is
/// what git itself advises.
fn is_aimed_at_git(access: &Access, file: &File<'_>, name: &str) -> bool {
    let clears_lock = matches!(access.act, Act::Use { how: Use::Remove, .. }) && name.ends_with(".lock");
    !clears_lock && !matches!(file.route, Route::Found | Route::MaybeFound)
}
