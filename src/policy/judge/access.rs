//! From one access to the files that it stands for: in each directory, for each match, under each of their names.

use alloc::string::String;

use super::places::Directory;
use super::{Finding, Judge, Route};
use crate::analysis::{Access, Act, Origin, Run, path};
use crate::limits::MAX_PATH_BYTES;
use crate::policy::fs::resolve::{LastLink, Resolved};
use crate::policy::guards::{Guards, guards, is_connection};
use crate::policy::rules::PathUse;
use crate::policy::{Code, FileKind};
use crate::programs::{Transfer, Use};

/// One file that an access reaches.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    /// Where it really is.
    pub target: &'a str,
    /// The names that it is reached by, if links make them differ from `target`; otherwise empty.
    pub aliases: [&'a str; 2],
    pub resolved: Resolved,
    pub route: Route,
}

impl<'a> File<'a> {
    /// An entry of a directory, reached through no link.
    pub fn entry(target: &'a str, kind: FileKind, route: Route) -> Self {
        Self { target, aliases: ["", ""], resolved: Resolved { kind, through_link: false, broken: false }, route }
    }

    /// Every name that guards and deny rules must see.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        [self.target, self.aliases[0], self.aliases[1]].into_iter().filter(|name| !name.is_empty())
    }

    #[inline]
    pub fn guards(&self) -> Guards {
        let of_alias = |alias: &str| if alias.is_empty() { Guards::NONE } else { guards(alias) };
        guards(self.target) | of_alias(self.aliases[0]) | of_alias(self.aliases[1])
    }

    pub fn is_directory(&self) -> bool {
        self.resolved.kind == FileKind::Directory
    }
}

/// Whether an access changes what its path names, and whether it acts on a final link or on the link's target.
fn manner(act: Act) -> (PathUse, LastLink) {
    match act {
        Act::Use { how: Use::Remove | Use::RemoveTree, .. } | Act::Transfer { how: Transfer::Move, .. } => {
            (PathUse::Edit, LastLink::Keep)
        }
        Act::Use { how: Use::Write | Use::CreateDirectory | Use::WriteTree, .. } => (PathUse::Edit, LastLink::Follow),
        _ => (PathUse::Read, LastLink::Follow),
    }
}

impl Judge<'_> {
    pub(super) fn access(&mut self, access: &Access) {
        let written = self.effects.str(access.path);
        match access.act {
            _ if access.origin == Origin::Redirect && is_connection(written) => {
                self.report(Code::Connection, access, written)
            }
            _ if access.origin == Origin::Unresolved => self.unresolved(access, written),
            _ if access.origin == Origin::Glob => self.in_each_directory(access, written, Self::glob),
            Act::Use { how: Use::Text, .. } => {}
            Act::Use { how: Use::Mention, .. } => self.mentions(access, written),
            Act::Use { how: Use::Tracked, .. } => self.in_each_directory(access, written, Self::tracked),
            Act::Use { how: Use::InstalledTool, .. } => self.in_each_directory(access, written, Self::installed_tool),
            Act::Repository { .. } | Act::GitConfig | Act::WorkTree => {
                self.in_each_directory(access, "", Self::repository)
            }
            _ => self.in_each_directory(access, written, Self::named),
        }
    }

    pub(super) fn in_each_directory(
        &mut self,
        access: &Access,
        written: &str,
        judge: fn(&mut Self, &Access, Directory, &str),
    ) {
        let needs_directory = !written.starts_with('/')
            || matches!(access.act, Act::Transfer { to, .. } if !self.effects.str(to).starts_with('/'));
        if !needs_directory {
            return judge(self, access, Directory::default(), written);
        }
        let Some(members) = self.directories(access.place) else {
            self.report(Code::UnknownDirectory, access, "");
            return self.guard_by_name(access, Directory::default(), written);
        };
        // Each further directory costs as much as several entries of a walk.
        let affordable = members.len() < 2 || self.afford(members.len() * 8);
        if !affordable {
            self.report(Code::UnknownDirectory, access, "");
        }
        for index in members.take(if affordable { usize::MAX } else { 1 }) {
            judge(self, access, self.space.places.member(index), written);
        }
    }

    /// The command asks in any case, but what is written around the unknown part may still deny it.
    fn unresolved(&mut self, access: &Access, written: &str) {
        // Taken whole, `/$x/..` would read as the root.
        self.guard_by_name(access, Directory::default(), written.trim_start_matches('/'));
        if let Act::Transfer { to, .. } = access.act {
            let landing = Access { act: Act::Use { how: Use::Write, filtered_by: None }, path: to, ..*access };
            self.in_each_directory(&landing, self.effects.str(to), Self::guard_by_name);
        }
    }

    /// Judges the file that `written` names.
    pub(super) fn named(&mut self, access: &Access, start: Directory, written: &str) {
        let ((class, last), mut is_linked_in) = (manner(access.act), false);
        self.with_file(access, start, written, last, &mut |judge, file| {
            judge.act_on(access, start, written, file);
            is_linked_in = file.resolved.through_link && judge.is_trusted(file.target);
        });
        // A link that stands elsewhere is itself replaced by a program such as `sed -i`.
        if is_linked_in && class == PathUse::Edit {
            self.with_file(access, start, written, LastLink::Keep, &mut |judge, link| {
                judge.check_write_zone(access, link)
            });
        }
    }

    pub(super) fn act_on(&mut self, access: &Access, start: Directory, written: &str, file: &File<'_>) {
        match access.act {
            Act::Use { how: Use::Inspect | Use::Text, .. } | Act::PlainMatches | Act::MatchNothing => {
                self.inspect(access, file)
            }
            // A program could open it again as `/dev/stdin`, and search it.
            Act::Use { how: Use::Read, .. } if access.origin == Origin::Redirect && file.is_directory() => {
                self.report(Code::UnprovenPath, access, file.target)
            }
            Act::Use { how: Use::Read | Use::Tracked, .. } => self.read(access, file),
            Act::Use { how: Use::Search(walk), filtered_by } => self.search(access, file, written, walk, filtered_by),
            Act::Use { how: Use::Find(walk), filtered_by } => self.find(access, file, written, walk, filtered_by),
            Act::Use { how: Use::Mention, .. } => self.mention(access, file),
            Act::Use { how: Use::Execute, .. } => self.execute(access, file),
            Act::Use { how: Use::Write, .. } => self.write_file(access, file),
            Act::Use { how: Use::CreateDirectory, .. } => self.create_directory(access, file, written),
            Act::Use { how: Use::Remove, .. } => self.remove(access, file),
            Act::Use { how: Use::RemoveTree, filtered_by } => self.remove_tree(access, file, written, filtered_by),
            Act::Use { how: Use::WriteTree, .. } => self.write_tree(access, file),
            Act::Transfer { how, to, into } => self.transfer(access, start, (written, file), how, to, into),
            Act::RegularFile if file.resolved.kind == FileKind::Other => {
                self.report(Code::UnprovenPath, access, file.target)
            }
            Act::RegularFile => {}
            Act::Use { how: Use::Git(how), .. } => self.git(access, file, how),
            Act::Use { how: Use::Compared, .. } => {}
            Act::Script => self.script(access, file),
            Act::Found { source, then, split } => self.found(access, file, written, source, then, split),
            Act::Repository { .. } | Act::GitConfig | Act::WorkTree | Act::Use { how: Use::InstalledTool, .. } => {}
        }
    }

    /// Resolves a path and hands the file to `judge`, or reports that it is unproven.
    pub(super) fn with_file(
        &mut self,
        access: &Access,
        start: Directory,
        written: &str,
        last: LastLink,
        judge: &mut dyn FnMut(&mut Self, &File<'_>),
    ) {
        if written.len() > MAX_PATH_BYTES {
            return self.report(Code::UnprovenPath, access, "");
        }
        self.space.resolved_bytes += written.len();
        let (mut target, mut aliases) = (self.space.buffers.take(), self.space.buffers.take());
        if let Some(resolved) = self.resolve(start, written, last, access.clock, &mut target) {
            let is_renamed = start.name != start.real && !written.starts_with('/');
            let mut split = 0;
            if resolved.through_link {
                self.spell(&mut aliases, start.real, written);
                split = aliases.len();
            }
            if is_renamed {
                self.with_buffer(|judge, name| {
                    judge.spell(name, start.name, written);
                    aliases.push_str(name);
                });
            }
            let route = if access.origin == Origin::Glob { Route::Matched } else { Route::Named };
            judge(self, &File { target: &target, aliases: aliases.split_at(split).into(), resolved, route });
        } else {
            self.spell(&mut target, start.real, written);
            self.report(Code::UnprovenPath, access, if target.len() > MAX_PATH_BYTES { "" } else { &target });
            self.guard_by_name(access, start, written);
        }
        self.space.buffers.give(aliases);
        self.space.buffers.give(target);
    }

    /// Puts in the empty `name` the path that `written` spells from a directory, with no look at the disk.
    pub(super) fn spell(&self, name: &mut String, directory: Run, written: &str) {
        name.clear();
        if directory.is_empty() && !written.starts_with('/') {
            return name.push_str(written.trim_end_matches('/'));
        }
        name.push_str(self.space.places.str(directory));
        path::follow(name, written);
    }

    /// Where a path cannot be followed, its name alone may still be denied or need a person.
    pub(super) fn guard_by_name(&mut self, access: &Access, start: Directory, written: &str) {
        if written.len() > MAX_PATH_BYTES {
            return;
        }
        self.with_buffer(|judge, name| {
            judge.spell(name, start.real, written);
            let file = File::entry(name, FileKind::Missing, Route::Named);
            match access.act {
                _ if name.is_empty() => {}
                Act::Use { how: Use::RemoveTree, filtered_by } if judge.wipes(&file, filtered_by) => {
                    judge.report(Code::Wipe, access, name)
                }
                act if manner(act).0 == PathUse::Edit => judge.guard_write(access, &file),
                Act::Use { how: Use::Read | Use::Search(_) | Use::Tracked, .. } | Act::Transfer { .. } => {
                    judge.guard_contents(access, &file)
                }
                _ => {}
            }
        });
    }

    /// A finding about an access.
    pub(super) fn finding(&self, code: Code, access: &Access) -> Finding {
        let span = self.effects.sources[access.word].span;
        Finding { segment: access.segment, class: manner(access.act).0, ..Finding::new(code, span) }
    }

    #[inline(never)]
    pub(super) fn report(&mut self, code: Code, access: &Access, path: &str) {
        self.out.add(self.finding(code, access), path);
    }
}
