//! Ignore files, as ripgrep and git read them. They are followed only as far as is safe: an entry is hidden if some line
//! must hide it and no `!` line in any file may show it.

use alloc::{string::String, vec::Vec};

use super::Judge;
use crate::analysis::{Access, Run, path};
use crate::policy::FileKind;
use crate::policy::wildcard::{Extent, Matching, matches_name, matches_path};
use crate::programs::Ignore;

const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".rgignore"];

/// Which of `.git` and the [`IGNORE_FILES`] a directory holds, and as what.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Present {
    git: Option<FileKind>,
    files: [Option<FileKind>; IGNORE_FILES.len()],
}

impl Present {
    #[inline]
    pub fn note(&mut self, name: &str, kind: FileKind) {
        if !name.starts_with('.') || kind == FileKind::Missing {
            return;
        }
        if name == ".git" {
            self.git = Some(kind);
        } else if let Some(index) = IGNORE_FILES.iter().position(|&file| file == name) {
            self.files[index] = Some(kind);
        }
    }
}

struct Line {
    pattern: Run,
    /// The length of the path of the file's directory, if the pattern is anchored there.
    anchor: Option<usize>,
    shows: bool,
    directories_only: bool,
    is_gits: bool,
}

#[derive(Default)]
pub(super) struct IgnoreRules {
    text: String,
    lines: Vec<Line>,
    contents: Vec<u8>,
    /// The first line of the innermost repository; git's lines before it, or outside any, hide nothing.
    repository: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    text: usize,
    lines: usize,
    repository: Option<usize>,
}

/// Where the lines of one file apply.
#[derive(Clone, Copy)]
struct Source {
    directory: usize,
    is_gits: bool,
    hides: bool,
    /// ripgrep does not always match anchored lines from above the root as git would.
    anchors_hold: bool,
}

impl IgnoreRules {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn mark(&self) -> Mark {
        Mark { text: self.text.len(), lines: self.lines.len(), repository: self.repository }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.text.truncate(mark.text);
        self.lines.truncate(mark.lines);
        self.repository = mark.repository;
    }

    /// Whether the entry is hidden (`true`) or shown (`false`), if any line speaks of it.
    #[inline]
    pub fn judge(&self, entry: &str, name: &str, is_directory: bool) -> Option<bool> {
        let mut hidden = None;
        for (index, line) in self.lines.iter().enumerate().filter(|(_, line)| is_directory || !line.directories_only) {
            let is_in_force = !line.is_gits || self.repository.is_some_and(|first| index >= first);
            if !line.shows && (hidden.is_some() || !is_in_force) {
                continue;
            }
            let (pattern, matching) =
                (&self.text[line.pattern.range()], if line.shows { Matching::May } else { Matching::Must });
            let matched = match line.anchor {
                Some(anchor) => matches_path(pattern, &entry[anchor..], matching, Extent::Whole),
                None => matches_name(pattern, name, matching),
            };
            if matched && line.shows {
                return Some(false);
            }
            hidden = hidden.or(matched.then_some(true));
        }
        hidden
    }

    /// For a file that cannot be followed, and so may show anything.
    fn show_everything(&mut self) {
        let pattern = Run::append(&mut self.text, "*");
        self.lines.push(Line { pattern, anchor: None, shows: true, directories_only: false, is_gits: false });
    }

    fn add_contents(&mut self, source: Source) {
        let Ok(contents) = str::from_utf8(&self.contents) else { return self.show_everything() };
        for line in contents.lines() {
            let shown = line.trim_start_matches('\u{feff}').strip_prefix('!');
            let glob = shown.map_or(line.trim_end_matches(' '), str::trim_end);
            let pattern = glob.trim_end_matches('/');
            let name = pattern.strip_prefix("**/").unwrap_or(pattern);
            let is_anchored = name.contains('/');
            // Only ripgrep expands braces, and only it lets an escaped blank or a `.` component slip.
            let is_doubtful =
                pattern.contains('{') || pattern.ends_with('\\') || pattern.contains("./") || pattern.contains("//");
            let (pattern, anchor) = match (shown.is_some(), is_anchored) {
                (false, _) if !source.hides || is_doubtful || line.starts_with('#') || name.is_empty() => continue,
                (false, true) if !source.anchors_hold => continue,
                (true, _) if is_doubtful => ("*", None),
                (true, true) if !source.anchors_hold => (path::file_name(pattern), None),
                (_, true) => (pattern, Some(source.directory)),
                (_, false) => (name, None),
            };
            let (pattern, directories_only) = (Run::append(&mut self.text, pattern), glob.ends_with('/'));
            self.lines.push(Line {
                pattern,
                anchor,
                shows: shown.is_some(),
                directories_only,
                is_gits: source.is_gits,
            });
        }
    }
}

impl Judge<'_> {
    /// Starts a walk with the ignore files of the directories above its root.
    pub(super) fn load_ignore_files_above(
        &mut self,
        access: &Access,
        ignore: Ignore,
        root: &str,
        rules: &mut IgnoreRules,
    ) {
        rules.rewind(Mark { text: 0, lines: 0, repository: None });
        if ignore == Ignore::None {
            return;
        }
        let is_ignore_file =
            |changed: &str| IGNORE_FILES.iter().any(|name| path::file_name(changed).eq_ignore_ascii_case(name));
        if self.space.changes.seen_at(access.clock, self.effects).all().any(|(changed, _)| is_ignore_file(changed)) {
            return rules.show_everything();
        }
        self.with_buffer(|judge, directory| {
            directory.push('/');
            for name in path::components(root) {
                let mut present = Present::default();
                for file in IGNORE_FILES.into_iter().chain([".git"]) {
                    present.note(file, judge.kind_in(directory, file).unwrap_or(FileKind::Other));
                }
                judge.load_ignore_files(ignore, directory, present, true, rules);
                path::push(directory, name);
            }
        });
    }

    /// Adds the ignore files of `directory`.
    pub(super) fn load_ignore_files(
        &mut self,
        ignore: Ignore,
        directory: &mut String,
        present: Present,
        is_above_root: bool,
        rules: &mut IgnoreRules,
    ) {
        let length = directory.len();
        let source = |is_gits| Source {
            directory: length,
            is_gits,
            hides: ignore != Ignore::Partial,
            anchors_hold: !is_above_root || ignore == Ignore::Git,
        };
        if let Some(git) = present.git {
            rules.repository = Some(rules.lines.len());
            if git == FileKind::Directory {
                path::push(directory, ".git/info/exclude");
                let kind = self.fs.kind(directory).unwrap_or(FileKind::Other);
                self.load_ignore_file(directory, kind, source(true), rules);
                directory.truncate(length);
            }
        }
        for (name, kind) in
            IGNORE_FILES.iter().zip(present.files).take(if ignore == Ignore::Git { 1 } else { IGNORE_FILES.len() })
        {
            if let Some(kind) = kind {
                path::push(directory, name);
                self.load_ignore_file(directory, kind, source(*name == ".gitignore"), rules);
                directory.truncate(length);
            }
        }
    }

    fn load_ignore_file(&mut self, file: &str, kind: FileKind, source: Source, rules: &mut IgnoreRules) {
        rules.contents.clear();
        match kind {
            FileKind::Missing | FileKind::Directory => {}
            FileKind::File if self.fs.read(file, &mut rules.contents).is_ok() => {
                self.afford(rules.contents.len() >> 6);
                rules.add_contents(source);
            }
            _ => rules.show_everything(),
        }
    }
}
