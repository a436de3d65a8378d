//! The names that a glob may match.

use super::budget::MatchCost;
use super::{Change, Directory, ENTRY_STEPS, File, LastLink, Moment, Obstacle, Paths, Route, Seen, Text};
use crate::limits::{MAX_DEPTH, MAX_PATTERN_BYTES};
use crate::text::glob::{LeafGlob, first_wildcard, may_bracket_slash, push_unprotected};
use crate::text::path;
use crate::text::wildcard::{Matching, matches_name};
use crate::world::fs::FileKind;

pub(crate) struct Matches<'a> {
    /// Each name, after an `f` for a regular file or a `?` for anything else.
    names: Paths<'a>,
    /// Whether every shell is sure to find a match, and so not to pass on the glob itself.
    pub has_sure_match: bool,
    /// A symlink in the covering directory, whether or not it matches.
    pub link: Option<Text<'a>>,
    /// Whether these are all the matches.
    pub complete: Seen<()>,
}

/// What a glob of any depth comes to, each path spelt as the shell would spell it.
pub(crate) struct Expansion<'a> {
    /// Every path that some shell may yield.
    pub matches: Paths<'a>,
    /// The directories that are listed on the way, whose names the matches give away.
    pub listed: Paths<'a>,
}

pub(crate) fn expand<'a>(now: Moment<'_, 'a>, start: Directory<'_>, pattern: &str) -> Seen<Expansion<'a>> {
    if may_bracket_slash(pattern) {
        return Err(Obstacle::Unseen);
    }
    let (tree, mut paths, mut listed) = (now.tree, now.tree.paths(), now.tree.paths());
    paths.push("");
    for step in pattern.split_inclusive('/') {
        let (name, slash) = step.strip_suffix('/').map_or((step, ""), |name| (name, "/"));
        let mut next = tree.paths();
        for directory in paths.iter() {
            tree.budget.spend(ENTRY_STEPS + directory.len() + step.len())?;
            if first_wildcard(name).is_none() {
                let mut path = tree.text(&[directory]);
                push_unprotected(&mut path, step);
                next.push(&path);
            // In zsh `***/` descends through links.
            } else if name.len() > MAX_PATTERN_BYTES || name.starts_with("***") {
                return Err(Obstacle::Unseen);
            } else {
                listed.push(directory);
                add_matches(now, start, &LeafGlob { directory, name, directories_only: !slash.is_empty() }, &mut next)?;
            }
        }
        paths = next;
    }
    let mut found = tree.paths();
    for path in paths.iter().filter(|path| !path.is_empty()) {
        if now.earlier.most() > 0 || now.locate(start, path, LastLink::Keep)?.resolved.kind != FileKind::Missing {
            found.push(path);
        }
    }
    Ok(Expansion { matches: found, listed })
}

fn add_matches(now: Moment<'_, '_>, start: Directory<'_>, glob: &LeafGlob<'_>, paths: &mut Paths<'_>) -> Seen<()> {
    let covering = now.locate(start, glob.directory, LastLink::Follow)?;
    let matches = Matches::of(glob, &covering.by(Route::Named), now);
    // No shell finds a match where it may not look.
    matches
        .complete
        .or_else(|obstacle| if now.is_shut(obstacle, &covering.target) { Ok(()) } else { Err(obstacle) })?;
    // In zsh `**/` stands for any number of directories, and passes over links.
    let descends = glob.name == "**" && glob.directories_only;
    if descends {
        paths.push(glob.directory);
    }
    for (name, _) in matches.iter() {
        let path = now.tree.text(&[glob.directory, name, if glob.directories_only { "/" } else { "" }]);
        if !descends || now.tree.kind_in(&covering.target, name)? == FileKind::Symlink {
            paths.push(&path);
        } else if path.matches('/').count() > MAX_DEPTH as usize {
            return Err(Obstacle::Unseen);
        } else {
            add_matches(now, start, &LeafGlob { directory: &path, ..*glob }, paths)?;
        }
    }
    Ok(())
}

/// Whether a name has separate accents, Hangul jamo or voicing marks, which bash on macOS joins before it matches.
fn is_decomposed(name: &str) -> bool {
    name.contains(|c| matches!(c, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}' | '\u{3099}' | '\u{309a}'))
}

impl<'a> Matches<'a> {
    /// Scans the `covering` directory, with what the command has put there by `now`.
    pub fn of(glob: &LeafGlob<'_>, covering: &File<'_>, now: Moment<'_, 'a>) -> Self {
        let (tree, cost) = (now.tree, MatchCost::of(glob.name));
        let mut matches = Self { names: tree.paths(), has_sure_match: false, link: None, complete: Ok(()) };
        let (mut link, mut affordable) = (None, tree.budget.spend(1 + now.earlier.steps()));
        if affordable.is_err() {
            return Self { complete: affordable, ..matches };
        }
        let mut add = |name: &str, kind: FileKind| {
            affordable = affordable.and_then(|()| tree.budget.spend_match(cost, name));
            let may_match = affordable.is_ok()
                && (!name.starts_with('.') || glob.name.starts_with('.'))
                && (matches_name(glob.name, name, Matching::May) || !glob.name.is_ascii() && is_decomposed(name));
            if may_match && !(glob.directories_only && matches!(kind, FileKind::File | FileKind::Other)) {
                matches.names.0.push(if kind == FileKind::File { 'f' } else { '?' });
                matches.names.push(name);
                matches.has_sure_match = matches.has_sure_match
                    || !matches!(name, "." | "..") && matches_name(glob.name, name, Matching::Must);
            }
            may_match
        };
        let mut complete = Ok(());
        if covering.is_directory() {
            complete = tree.list(covering.target, |name, kind| {
                if kind == FileKind::Symlink && link.is_none() {
                    link = Some(tree.child(covering.target, name));
                }
                add(name, kind);
            });
        }
        // dash matches these too, also in a directory that the command first makes.
        if covering.is_directory() || now.earlier.most() > 0 {
            add(".", FileKind::Directory);
            add("..", FileKind::Directory);
        }
        for (changed, change) in now.earlier.below(covering.target) {
            let name = path::components(changed).next().unwrap_or("");
            let kind = if change == Change::File && name == changed { FileKind::File } else { FileKind::Directory };
            if add(name, kind) && change.outdates_disk() && name == changed {
                complete = Err(Obstacle::Unseen);
            }
        }
        if now.may_hold_unnamed_links(|temporary| temporary == covering.target) {
            complete = Err(Obstacle::Unseen);
        }
        // An earlier part of the command may have removed what is there now.
        let has_sure_match = matches.has_sure_match && now.earlier.most() == 0;
        Self { has_sure_match, link, complete: affordable.and(complete), ..matches }
    }

    /// The names in `start` that are `wanted`, with those that the command has put there. Each test takes `steps`.
    pub fn by_test(
        now: Moment<'_, 'a>,
        start: Directory<'_>,
        steps: usize,
        wanted: impl Fn(&str) -> bool,
    ) -> Seen<Paths<'a>> {
        let (tree, directory) = (now.tree, now.locate(start, "", LastLink::Follow)?);
        let (mut names, mut affordable) = (tree.paths(), tree.budget.spend(1 + now.earlier.steps()));
        let mut add = |name: &str| {
            affordable = affordable.and_then(|()| tree.budget.spend(steps));
            if affordable.is_ok() && wanted(name) {
                names.push(name);
            }
        };
        if directory.by(Route::Named).is_directory() {
            tree.list(&directory.target, |name, _| add(name))?;
        }
        now.earlier.below(&directory.target).filter_map(|(changed, _)| path::components(changed).next()).for_each(add);
        affordable.map(|()| names)
    }

    pub fn is_empty(&self) -> bool {
        self.names.0.is_empty()
    }

    /// Each name, and whether it is a regular file's.
    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        self.names.iter().map(|entry| (&entry[1..], entry.starts_with('f')))
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::super::Route;
    use super::super::testing::{files, with_world};
    use super::*;
    use crate::analysis::Clock;

    #[test]
    fn a_glob_matches_hidden_names_only_with_a_dot_of_its_own() {
        with_world(files(&["/app/a.rs", "/app/.env", "/app/src/b.rs"]).add_symlink("/app/z", "a.rs"), "", |world| {
            let scan = |name, directories_only| {
                let glob = LeafGlob { directory: "", name, directories_only };
                Matches::of(&glob, &File::plain("/app", FileKind::Directory, Route::Named), world.at(Clock::START))
            };
            assert_eq!(Vec::from_iter(scan("*", false).iter()), [("a.rs", true), ("src", false), ("z", false)]);
            assert_eq!(Vec::from_iter(scan(".*", true).iter()), [(".", false), ("..", false)]);
            assert_eq!(scan("x*", false).link.unwrap().as_str(), "/app/z");
            assert!(scan("*.rs", false).has_sure_match && !scan("x*", false).has_sure_match);
        });
    }

    #[test]
    fn a_glob_may_match_a_name_that_is_stored_decomposed() {
        with_world(&files(&["/app/cafe\u{301}.pem", "/app/\u{fc}.md"]), "", |world| {
            let glob = LeafGlob { directory: "", name: "caf\u{e9}*", directories_only: false };
            let covering = File::plain("/app", FileKind::Directory, Route::Named);
            let matches = Matches::of(&glob, &covering, world.at(Clock::START));
            assert_eq!(Vec::from_iter(matches.iter()), [("cafe\u{301}.pem", true)]);
            assert!(!matches.has_sure_match);
        });
    }
}
