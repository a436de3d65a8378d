//! The files that git's pathspecs may select.

use super::super::{Moment, Paths};
use crate::text::glob::is_wildcard;
use crate::text::path;
use crate::text::wildcard::{Extent, Matching, is_plain, matches_name, matches_path};

/// Each pathspec is kept as two entries: the absolute path before its first wildcard, and the glob after that.
pub(crate) struct Selection<'a> {
    included: Paths<'a>,
    excluded: Paths<'a>,
    has_exclusions: bool,
}

/// A pathspec's magic, such as `top,icase` or `!`, and its path.
fn split_magic(pathspec: &str) -> (&str, &str) {
    let Some(rest) = pathspec.strip_prefix(':') else { return ("", pathspec) };
    if let Some(long) = rest.strip_prefix('(') {
        return long.split_once(')').unwrap_or((long, ""));
    }
    let (magic, path) = rest.split_at(rest.len() - rest.trim_start_matches(['/', '!', '^']).len());
    (magic, path.strip_prefix(':').unwrap_or(path))
}

/// The path of a pathspec that git takes from the top of the work tree as it stands, with no check that it stays inside.
pub(crate) fn unchecked_path(pathspec: &str) -> Option<&str> {
    let (magic, path) = split_magic(pathspec);
    magic.split(',').any(|word| word == "top" || word.contains('/') || word.starts_with("prefix:")).then_some(path)
}

impl<'a> Selection<'a> {
    /// Selects nothing.
    pub fn new(now: Moment<'_, 'a>) -> Self {
        Self { included: now.tree.paths(), excluded: now.tree.paths(), has_exclusions: false }
    }

    /// Adds a pathspec that git is given in the real `directory` of the work tree at `top`. Returns whether it includes.
    pub fn add(&mut self, now: Moment<'_, '_>, pathspec: &str, directory: &str, top: &str) -> bool {
        // In `attr:a=b\,top` the last word is part of a value. Such magic is not read, and may select anything.
        let (magic, path) = Some(split_magic(pathspec)).filter(|it| !it.0.contains('\\')).unwrap_or(("top", ""));
        let has = |short: &[char], long| {
            magic.split(',').any(|word| word == long || !word.contains(':') && word.contains(short))
        };
        let (excludes, start) = (has(&['!', '^'], "exclude"), if has(&['/'], "top") { top } else { directory });
        self.has_exclusions |= excludes;
        // An exclusion counts only where it is sure to.
        if excludes && (!matches!(magic, "!" | "^" | "exclude") || path.contains(char::REPLACEMENT_CHARACTER)) {
            return false;
        }
        let list = if excludes { &mut self.excluded } else { &mut self.included };
        let mut add = |literal: &str, glob: &str| {
            // git follows the links in an absolute path as far as the work tree.
            let real = (literal.starts_with('/') && !excludes).then(|| match now.tree.real("", literal) {
                Ok((real, _)) => (real, glob),
                Err(_) => (now.tree.text(&[top]), ""),
            });
            for (base, glob) in [Some((now.spell(start, literal), glob)), real].into_iter().flatten() {
                list.push(&base);
                list.push(glob);
            }
        };
        // `app/[id]` also selects the directory of that very name.
        let names_directory = path.ends_with('/') || matches!(path::file_name(path), "." | "..");
        add(path, if excludes && names_directory { "*" } else { "" });
        if let Some(wildcard) = path.bytes().position(is_wildcard) {
            let (literal, glob) = path.split_at(path[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
            // dash expands `.*` to `..` as well.
            match path::components(glob).any(|step| step.starts_with('.') && matches_name(step, "..", Matching::May)) {
                false => add(literal, glob),
                true if excludes => {}
                true => add(top, ""),
            }
        }
        !excludes
    }

    /// Whether a pathspec excludes, even one that is not sure to exclude anything.
    pub fn has_exclusions(&self) -> bool {
        self.has_exclusions
    }

    /// The files and directories under which everything that it selects lies.
    pub fn bases(&self) -> impl Iterator<Item = &str> {
        self.included.iter().step_by(2)
    }

    /// Whether a pathspec is this file's own name.
    pub fn names(&self, file: &str) -> bool {
        self.bases().any(|base| base == file)
    }

    /// What one call of [`Selection::selects`] costs for each byte of the path, in steps of the budget.
    pub fn steps(&self) -> usize {
        1 + self.included.steps() + self.excluded.steps()
    }

    /// Whether it may select the file at the clean, absolute path `file`.
    pub fn selects(&self, file: &str) -> bool {
        let any = |list: &Paths<'_>, test: fn(&str, &str, &str) -> bool| {
            list.iter().step_by(2).zip(list.iter().skip(1).step_by(2)).any(|(base, glob)| test(file, base, glob))
        };
        any(&self.included, may_match) && !any(&self.excluded, must_match)
    }
}

/// git's `*` takes slashes too, but not under `:(glob)`, nor if the shell has expanded it to a directory's name.
fn may_match(file: &str, base: &str, glob: &str) -> bool {
    let matches = |rest: &str, matching| {
        matches_name(glob, rest, matching) || matches_path(glob, rest, matching, Extent::AndBelow)
    };
    path::is_within_any_case(file, base)
        && (glob.is_empty()
            || [Matching::AnyCase, Matching::May]
                .into_iter()
                .any(|matching| matches(file[base.len()..].trim_start_matches('/'), matching)))
}

fn must_match(file: &str, base: &str, glob: &str) -> bool {
    path::below(file, base).is_some_and(|rest| {
        glob.is_empty()
            || !rest.is_empty() && is_plain(glob.trim_start_matches('*')) && matches_name(glob, rest, Matching::Must)
    })
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::super::super::testing::{files, with_world};
    use super::*;
    use crate::analysis::Clock;

    #[test]
    fn pathspecs_select_as_git_does() {
        const FILES: [&str; 4] = ["/app/.env", "/app/docs/a.md", "/app/src/[id]/b.md", "/app/src/c.rs"];
        let cases: [(&[&str], &[usize]); 8] = [
            (&["."], &[2, 3]),
            (&["*.md"], &[2]),
            (&["[id]"], &[2]),
            (&["../do?s", "c.rs"], &[1, 3]),
            (&[":/*.md"], &[1, 2]),
            (&[":(top,glob)**/.env"], &[0]),
            (&[":(icase)C.RS"], &[3]),
            (&[":/", ":!*.md", ":(exclude)../.env"], &[1, 3]),
        ];
        with_world(&files(&FILES), "", |world| {
            for (pathspecs, expected) in cases {
                let mut selection = Selection::new(world.at(Clock::START));
                for pathspec in pathspecs {
                    selection.add(world.at(Clock::START), pathspec, "/app/src", "/app");
                }
                let selected = Vec::from_iter((0..FILES.len()).filter(|&file| selection.selects(FILES[file])));
                assert_eq!(selected, expected, "{pathspecs:?}");
            }
        });
    }
}
