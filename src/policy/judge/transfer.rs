//! `cp`, `mv` and `ln`: working out where each source lands.

use super::Judge;
use super::access::File;
use super::changes::Change;
use super::places::Directory;
use super::tree::Purpose;
use crate::analysis::{Access, Act, Origin, Run, path};
use crate::policy::FileKind;
use crate::policy::fs::resolve::LastLink;
use crate::policy::rules::PathUse;
use crate::programs::{Into, Transfer, Use};

impl Judge<'_> {
    pub(super) fn transfer(
        &mut self,
        access: &Access,
        start: Directory,
        (written, source): (&str, &File<'_>),
        how: Transfer,
        to: Run,
        into: Into,
    ) {
        match how {
            Transfer::Copy => self.read(access, source),
            Transfer::CopyTree => {
                self.read(access, source);
                self.walk_everything(access, source, written, None, Purpose::Read);
            }
            // Under another name, a guarded file would be free to read.
            Transfer::Move => {
                self.apply_path_rules(access, source, PathUse::Read);
                self.guard_contents(access, source);
                self.walk_everything(access, source, written, None, Purpose::Read);
                self.remove(access, source);
                self.walk_everything(access, source, written, None, Purpose::Remove);
            }
            Transfer::Link => self.mention(access, source),
        }

        let origin = if access.origin == Origin::Glob { Origin::Argument } else { access.origin };
        let landing = Access { act: Act::Use { how: Use::Write, filtered_by: None }, origin, path: to, ..*access };
        let to = self.effects.str(to);
        if into == Into::Suffix {
            return self.with_buffer(|judge, backup| {
                backup.extend([written, to]);
                judge.land(&landing, start, backup, (written, source), how);
            });
        }
        let (mut as_named, mut inside) = (into != Into::Always, into == Into::Always);
        if into == Into::Maybe {
            self.with_file(&landing, start, to, LastLink::Follow, &mut |judge, destination| {
                let is_created =
                    judge.space.changes.seen_at(access.clock, judge.effects).create_directory(destination.target);
                inside = destination.is_directory() || is_created;
                // BSD's `cp -R a/ b` copies what is in `a`.
                as_named = !destination.is_directory() || (judge.gate.host.bsd_tools && written.ends_with('/'));
            });
        }
        if as_named {
            self.land(&landing, start, to, (written, source), how);
        }
        if inside {
            self.with_buffer(|judge, destination| {
                let name = path::file_name(written.trim_end_matches('/'));
                destination.extend([to, "/", if name == ".." { "." } else { name }]);
                judge.land(&landing, start, destination, (written, source), how);
            });
        }
    }

    fn land(
        &mut self,
        landing: &Access,
        start: Directory,
        to: &str,
        (written, source): (&str, &File<'_>),
        how: Transfer,
    ) {
        let changes = self.space.changes.seen_at(landing.clock, self.effects);
        let is_new_file = source.resolved.kind == FileKind::Missing && changes.create_only_file(source.target);
        let is_plain_file = (source.resolved.kind == FileKind::File || is_new_file) && !source.resolved.through_link;
        let change = if how == Transfer::Copy || (is_plain_file && how != Transfer::Link) {
            Change::File
        } else {
            Change::Replaced
        };
        self.with_file(landing, start, to, LastLink::Follow, &mut |judge, destination| {
            judge.write(landing, destination, change);
            if matches!(how, Transfer::CopyTree | Transfer::Move) {
                judge.walk_everything(landing, source, written, None, Purpose::Land(destination.target));
                judge.land_new_entries(landing, source.target, destination.target);
            }
        });
        // `mv` and `ln -f` replace a link at the destination, rather than write through it.
        if how != Transfer::Copy {
            self.with_file(landing, start, to, LastLink::Keep, &mut |judge, link| {
                if link.resolved.kind == FileKind::Symlink {
                    judge.write(landing, link, Change::Replaced);
                }
            });
        }
    }

    /// What the command itself has put under the source goes along with it.
    fn land_new_entries(&mut self, landing: &Access, source: &str, destination: &str) {
        if self.space.entries_left == 0 {
            return;
        }
        self.with_buffer(|judge, entries| {
            let changes = judge.space.changes.seen_at(landing.clock, judge.effects);
            changes.below(source).for_each(|(relative, _)| entries.extend([relative, "\0"]));
            entries.split_terminator('\0').for_each(|relative| judge.land_entry(landing, destination, relative));
        });
    }
}
