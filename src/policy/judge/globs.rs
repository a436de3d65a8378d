//! Globs: scanning the covering directory, and judging each match as if it were spelt out.

use alloc::{string::String, vec::Vec};

use super::access::File;
use super::changes::Change;
use super::places::Directory;
use super::{Judge, Route};
use crate::analysis::glob::{LeafGlob, leaf_glob};
use crate::analysis::{Access, Act, Origin, Run, path};
use crate::limits::MAX_PATTERN_BYTES;
use crate::policy::fs::resolve::LastLink;
use crate::policy::guards::{may_be_guarded, may_hold_secrets};
use crate::policy::rules::PathUse;
use crate::policy::wildcard::{Matching, matches_name};
use crate::policy::{Code, FileKind};
use crate::programs::Use;

/// The matches of the glob being judged.
#[derive(Default)]
pub(super) struct Matches {
    names: String,
    list: Vec<(Run, FileKind)>,
}

/// Whether splitting and globbing, or `xargs`, would leave a name as it is.
pub(super) fn is_plain_name(name: &str) -> bool {
    !name.bytes().any(|byte| byte <= b' ' || matches!(byte, b'*' | b'?' | b'[' | b'\\' | b'\'' | b'"'))
}

fn may_match(glob: &LeafGlob<'_>, name: &str) -> bool {
    (!name.starts_with('.') || glob.name.starts_with('.')) && matches_name(glob.name, name, Matching::May)
}

impl Judge<'_> {
    pub(super) fn glob(&mut self, access: &Access, start: Directory, written: &str) {
        let leaf =
            leaf_glob(self.effects.pattern(access.word), written).filter(|leaf| leaf.name.len() <= MAX_PATTERN_BYTES);
        let Some(leaf) = leaf else {
            self.report(Code::DeepGlob, access, "");
            return self.guard_by_name(access, start, written);
        };
        let as_written = Access { origin: Origin::Argument, ..*access };
        let inspects = Access { act: Act::PlainMatches, ..as_written };
        let is_unchanged = self.space.changes.len() == 0;
        let mut matches = core::mem::take(&mut self.space.matches);
        matches.names.clear();
        matches.list.clear();
        self.with_file(&inspects, start, leaf.directory, LastLink::Follow, &mut |judge, covering| {
            judge.scan(access, &leaf, covering, &mut matches);
            if let Act::Use { how: Use::RemoveTree, filtered_by } = access.act
                && leaf.name.bytes().all(|byte| byte == b'*')
                && judge.wipes(covering, filtered_by)
            {
                return judge.report(Code::Wipe, access, covering.target);
            }
            let is_word = matches.list.is_empty()
                && matches!(access.act, Act::MatchNothing | Act::Use { how: Use::Mention | Use::Text, .. });
            // A word that only looks like a glob, such as an address with a `?`, names no directory.
            if !is_word || covering.is_directory() {
                judge.check_read_zone(&inspects, covering);
            }
            judge.each_match(access, start, &leaf, covering, &matches);
        });
        let is_sure =
            |&(name, _): &(Run, FileKind)| matches_name(leaf.name, &matches.names[name.range()], Matching::Must);
        let has_match = is_unchanged && matches.list.iter().any(is_sure);
        self.space.matches = matches;
        // With no match the program gets the word itself, and a program of unknown ways may glob it.
        match access.act {
            Act::MatchNothing | Act::PlainMatches | Act::Use { how: Use::Text, .. } => {}
            Act::Use { how: Use::Mention, .. } => self.mentions(&as_written, written),
            _ if has_match => {}
            _ => self.named(access, start, written),
        }
    }

    fn scan(&mut self, access: &Access, leaf: &LeafGlob<'_>, covering: &File<'_>, matches: &mut Matches) {
        let mut add = |name: &str, kind: FileKind| {
            let is_selected = !leaf.directories_only || !matches!(kind, FileKind::File | FileKind::Other);
            if is_selected && may_match(leaf, name) {
                matches.list.push((Run::append(&mut matches.names, name), kind));
            }
        };
        if !self.afford(1 + self.space.changes.len()) {
            return self.report(Code::LargeWalk, access, covering.target);
        }
        let (mut entries, mut link) = (0, self.space.buffers.take());
        let mut listed = Ok(());
        if covering.is_directory() {
            listed = self.fs.list(covering.target, &mut |name, kind| {
                entries += 1;
                if kind == FileKind::Symlink && link.is_empty() {
                    link.push_str(covering.target);
                    path::push(&mut link, name);
                }
                add(name, kind);
            });
            // dash matches these too.
            [".", ".."].into_iter().for_each(|name| add(name, FileKind::Directory));
        }
        let mut is_replaced = false;
        for (changed, change) in self.space.changes.seen_at(access.clock, self.effects).below(covering.target) {
            let name = path::components(changed).next().unwrap_or("");
            is_replaced |= change == Change::Replaced && name == changed && may_match(leaf, name);
            add(name, if change == Change::File && name == changed { FileKind::File } else { FileKind::Directory });
        }
        if !self.afford(entries) {
            self.report(Code::LargeWalk, access, covering.target);
        }
        if listed.is_err() || is_replaced {
            self.report(Code::UnprovenPath, access, covering.target);
        }
        let is_word = access.act == Act::MatchNothing
            || (matches.list.is_empty() && matches!(access.act, Act::Use { how: Use::Text, .. }));
        if !link.is_empty() && !is_word {
            self.report(Code::GlobSymlink, access, &link);
        }
        self.space.buffers.give(link);
    }

    fn each_match(
        &mut self,
        access: &Access,
        start: Directory,
        leaf: &LeafGlob<'_>,
        covering: &File<'_>,
        matches: &Matches,
    ) {
        let only_looks = matches!(
            access.act,
            Act::PlainMatches | Act::Use { how: Use::Read | Use::Inspect | Use::Text | Use::Tracked, .. }
        );
        let is_ordinary_directory = !covering.names().flat_map(path::components).any(may_hold_secrets);
        let needs_every_match = !is_ordinary_directory || !self.gate.path_rules(PathUse::Read).1.is_empty();
        let is_text = matches!(access.act, Act::Use { how: Use::Text, .. });
        self.with_buffer(|judge, spelt| {
            for &(name, kind) in &matches.list {
                let name = &matches.names[name.range()];
                let changes_meaning = access.act == Act::MatchNothing
                    || (access.act == Act::PlainMatches && !(is_plain_name(name) && is_plain_name(leaf.directory)))
                    || (!is_text && access.act != Act::PlainMatches && starts_like_option(leaf.directory, name));
                let is_searched_file =
                    kind == FileKind::File && matches!(access.act, Act::Use { how: Use::Search(_), .. });
                if !(changes_meaning || needs_every_match || may_be_guarded(name)) && (only_looks || is_searched_file) {
                    continue;
                }
                spelt.clear();
                spelt.extend([leaf.directory, name, if leaf.directories_only { "/" } else { "" }]);
                if changes_meaning {
                    return judge.report(Code::GlobMatch, access, spelt);
                }
                // `..` leaves the covering directory, so it is judged as a path of its own.
                let access = Access { origin: if name == ".." { Origin::Argument } else { Origin::Glob }, ..*access };
                judge.named(&access, start, spelt);
                if matches!(access.act, Act::Use { how: Use::Inspect | Use::Text | Use::Find(_), .. }) {
                    judge.with_file(&access, start, spelt, LastLink::Keep, &mut |judge, file| {
                        judge.guard_contents(&access, &File { route: Route::Listed, ..*file });
                    });
                }
            }
        });
    }
}

/// `tail +1` and `find !` take these for options as well.
fn starts_like_option(directory: &str, name: &str) -> bool {
    let word = if directory.is_empty() { name } else { directory };
    word.starts_with('-')
        || (directory.is_empty() && (name.starts_with('+') || matches!(name, "!" | "(" | ")" | "," | ";")))
}
