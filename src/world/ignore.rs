//! Ignore files, as ripgrep and git read them. They are followed only as far as is safe: an entry is hidden if some line
//! must hide it and no `!` line in any file may show it.

use alloc::{string::String, vec::Vec};

use super::budget::MatchCost;
use super::git::{Repository, Wanted, WorkTree};
use super::{Directory, ENTRY_STEPS, LastLink, Moment, Obstacle, Seen, Tree};
use crate::analysis::Run;
use crate::limits::MAX_TEXT_FILE_BYTES;
use crate::programs::Ignore;
use crate::text::path;
use crate::text::wildcard::{Extent, Matching, matches_name, matches_path, may_cross_directories};
use crate::world::fs::FileKind;

const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".rgignore"];

/// ripgrep drops a whole file if its patterns make a regular expression too large or too deep. These are well within both.
const MAX_RIPGREP_PATTERN_BYTES: usize = 16 << 10;
const MAX_RIPGREP_BRACES: usize = 16;

impl Ignore {
    /// Whether the reader opens ignore files through links, and prints each line of them that is no valid glob.
    pub(crate) fn quotes_lines(self) -> bool {
        matches!(self, Self::Ripgrep | Self::Partial)
    }
}

/// Which of `.git`, `.jj` and the [`IGNORE_FILES`] a directory holds, and as what.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Present {
    git: Option<FileKind>,
    jujutsu: Option<FileKind>,
    files: [Option<FileKind>; IGNORE_FILES.len()],
}

impl Present {
    /// Asks for each by name, in a directory that is not listed.
    pub fn look_up(directory: &str, now: Moment<'_, '_>) -> Self {
        let mut present = Self::default();
        for name in IGNORE_FILES.into_iter().chain([".git", ".jj"]) {
            let path = now.tree.child(directory, name);
            let kind = now.tree.kind(&path).ok().filter(|_| !now.earlier.replace(&path));
            present.note(name, kind.unwrap_or(FileKind::Other));
        }
        present
    }

    /// Returns whether the entry is one of them.
    pub fn note(&mut self, name: &str, kind: FileKind) -> bool {
        if !name.starts_with('.') || kind == FileKind::Missing {
            return false;
        }
        let files = IGNORE_FILES.into_iter().zip(&mut self.files);
        let mut slots = files.chain([(".git", &mut self.git), (".jj", &mut self.jujutsu)]);
        // In another case it counts on some file systems only, and so cannot be followed.
        let slot = slots.find(|(known, _)| known.eq_ignore_ascii_case(name));
        slot.map(|(known, slot)| slot.replace(if known == name { kind } else { FileKind::Other })).is_some()
    }
}

struct Line {
    pattern: Run,
    cost: MatchCost,
    /// The length of the path of the file's directory, if the pattern is anchored there.
    anchor: Option<usize>,
    shows: bool,
    directories_only: bool,
    is_gits: bool,
    /// With `core.ignorecase`, git compares a set or an escaped letter, as it is written, with the name in lower case.
    may_miss_capitals: bool,
}

#[derive(Default)]
pub(super) struct IgnoreRules {
    text: String,
    lines: Vec<Line>,
    /// The first line of the innermost repository; git's lines before it, or outside any, hide nothing.
    repository: Option<usize>,
    /// The length of the path of the innermost work tree above the walk's root.
    top: usize,
    /// How many lines may meet the root's own entries without their first dot, and the length of the root's path.
    dotless: (usize, usize),
    /// Each ignore file or `.git` that may lead ripgrep to a file elsewhere, ended by a NUL.
    pub detours: String,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Checkpoint {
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
    reader: Ignore,
    /// ripgrep does not always match anchored lines from above the root as git would, and ugrep tries them from its own
    /// directory too.
    anchors_hold: bool,
}

impl IgnoreRules {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { text: self.text.len(), lines: self.lines.len(), repository: self.repository }
    }

    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.text.truncate(checkpoint.text);
        self.lines.truncate(checkpoint.lines);
        self.repository = checkpoint.repository;
    }

    /// Whether the entry is hidden (`true`) or shown (`false`), if any line speaks of it.
    pub fn hides(&self, entry: &str, name: &str, is_directory: bool, tree: &Tree<'_>) -> Seen<Option<bool>> {
        tree.budget.spend(self.lines.len() / 4)?;
        let mut hidden = None;
        let (outer_lines, root) = self.dotless;
        let dotless = name.strip_prefix('.').filter(|_| outer_lines > 0 && path::parent(entry).len() == root);
        for (index, line) in self.lines.iter().enumerate().filter(|(_, line)| is_directory || !line.directories_only) {
            let is_in_force = !line.is_gits || self.repository.is_some_and(|first| index >= first);
            if !line.shows && (hidden.is_some() || !is_in_force) {
                continue;
            }
            tree.budget.spend_match(line.cost, if line.anchor.is_some() { entry } else { name })?;
            let Some(text) = line.anchor.map_or(Some(name), |anchor| entry.get(anchor..)) else { continue };
            let matches = |text: &str, matching| match (&self.text[line.pattern.range()], line.anchor) {
                (pattern, Some(_)) => matches_path(pattern, text, matching, Extent::Whole),
                (pattern, None) => matches_name(pattern, text, matching),
            };
            let matches_folded = |matching| {
                let mut folded = tree.text(&[text]);
                folded.make_ascii_lowercase();
                matches(&folded, matching)
            };
            let mut texts = [text].into_iter().chain(dotless.filter(|_| index < outer_lines));
            let matched = match line.shows {
                true => texts.any(|it| matches(it, Matching::May) || line.is_gits && matches(it, Matching::AnyCase)),
                false => {
                    texts.all(|it| matches(it, Matching::Must))
                        && (!line.may_miss_capitals || matches_folded(Matching::Must))
                }
            };
            if matched && line.shows {
                return Ok(Some(false));
            }
            hidden = hidden.or(matched.then_some(true));
        }
        Ok(hidden)
    }

    /// Whether `directory`, where a walk starts, is hidden or lies in one that is.
    pub fn hides_above(&self, directory: &str, tree: &Tree<'_>) -> Seen<bool> {
        for above in path::ancestors(directory).take_while(|above| above.len() > self.top) {
            if self.hides(above, path::file_name(above), true, tree)? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Given `.` for its `root`, ripgrep 14 cuts that dot off `.env` too, before it tries the lines from above the root.
    pub fn drop_dots_in(&mut self, root: &str) {
        self.dotless = (self.lines.len(), root.len());
    }

    /// For a file that cannot be followed, and so may show anything.
    pub fn show_everything(&mut self) {
        let (pattern, cost) = (Run::append(&mut self.text, "*"), MatchCost::of("*"));
        self.lines.push(Line {
            pattern,
            cost,
            anchor: None,
            shows: true,
            directories_only: false,
            is_gits: false,
            may_miss_capitals: false,
        });
    }

    fn add_contents(&mut self, contents: &str, source: Source) {
        for line in contents.lines() {
            let unmarked = line.trim_start_matches('\u{feff}');
            let shown = if source.reader == Ignore::Ugrep { unmarked.trim_start() } else { unmarked }.strip_prefix('!');
            let glob = shown.unwrap_or(line).trim_end_matches(' ');
            let pattern = glob.trim_end_matches('/');
            let name = pattern.strip_prefix("**/").unwrap_or(pattern);
            let is_anchored = name.contains('/');
            // Only ripgrep expands braces, trims a tab, and lets an escaped blank or a `.` component slip. On macOS git
            // matches another Unicode spelling of a name than the one on the disk.
            let is_plain =
                |c| matches!(c, ' '..='z' | '|' | '~') || source.reader != Ignore::Git && c.is_alphanumeric();
            let is_doubtful =
                !glob.chars().all(is_plain) || pattern.ends_with('\\') || pattern.contains("./") || glob.contains("//");
            let (pattern, anchor) = match (shown.is_some(), is_anchored) {
                (false, _) if !source.hides || is_doubtful || line.starts_with('#') || name.is_empty() => continue,
                (false, true) if !source.anchors_hold => continue,
                (true, _) if is_doubtful || name.is_empty() || name.contains('\\') || may_cross_directories(name) => {
                    ("*", None)
                }
                (true, true) if !source.anchors_hold => (path::file_name(pattern), None),
                (_, true) => (pattern, Some(source.directory)),
                (_, false) => (name, None),
            };
            self.lines.push(Line {
                pattern: Run::append(&mut self.text, pattern),
                cost: MatchCost::of(pattern),
                anchor,
                shows: shown.is_some(),
                directories_only: glob.ends_with('/'),
                is_gits: source.is_gits,
                may_miss_capitals: source.reader == Ignore::Git && pattern.contains(['[', '\\']),
            });
        }
    }

    /// Starts a walk with the ignore files of the directories above its root.
    pub fn start(&mut self, ignore: Ignore, root: &str, now: Moment<'_, '_>) {
        self.rewind(Checkpoint::default());
        (self.top, self.dotless) = (usize::MAX, (0, 0));
        if ignore == Ignore::None {
            return;
        }
        let is_ignore_file = |changed: &str| {
            let is_named = |name: &&str| path::file_name(changed).eq_ignore_ascii_case(name);
            IGNORE_FILES.iter().chain(&["exclude", ".jj"]).any(is_named)
        };
        if now.earlier.all().any(|(changed, _)| is_ignore_file(changed)) {
            self.show_everything();
        }
        let mut directory = now.tree.text(&["/"]);
        for name in path::components(root) {
            let present = Present::look_up(&directory, now);
            self.top = if present.git.is_some() { directory.len() } else { self.top };
            self.add_directory(ignore, &directory, present, ignore == Ignore::Git, now.tree);
            path::push(&mut directory, name);
        }
    }

    /// Adds the ignore files of a directory that the walk has opened.
    pub fn enter(&mut self, ignore: Ignore, directory: &str, present: Present, tree: &Tree<'_>) {
        if ignore != Ignore::None {
            self.add_directory(ignore, directory, present, ignore != Ignore::Ugrep, tree);
        }
    }

    fn add_directory(
        &mut self,
        ignore: Ignore,
        directory: &str,
        present: Present,
        anchors_hold: bool,
        tree: &Tree<'_>,
    ) {
        let source = |is_gits| Source {
            directory: directory.len(),
            is_gits,
            hides: matches!(ignore, Ignore::Git | Ignore::Ripgrep),
            reader: ignore,
            anchors_hold,
        };
        // To ripgrep 15 a `.jj` starts a repository too, though not to earlier releases.
        let ends_outer = ignore == Ignore::Ripgrep && present.jujutsu.is_some() && self.repository.is_some();
        // git walks into a nested repository that is damaged or holds tracked files, and does not read its list.
        let is_passed_over = ignore == Ignore::Git && self.repository.is_some() && directory != tree.known;
        if present.git.is_some() || ends_outer {
            self.repository = Some(self.lines.len());
        }
        let is_shared = || tree.kind_in(directory, ".git/commondir") != Ok(FileKind::Missing);
        if present.git == Some(FileKind::Directory) && !(ignore == Ignore::Git && is_shared()) {
            let source = if is_passed_over { Source { hides: false, ..source(true) } } else { source(true) };
            if !self.add_exclude(&tree.child(directory, ".git"), source, tree) {
                self.note_detour(ignore, directory, ".git");
            }
        } else if present.git.is_some() {
            self.note_detour(ignore, directory, ".git");
            // Tools differ in whether they follow a `.git` that leads elsewhere, so its list can only show.
            match Repository::open(tree, directory) {
                Ok(Repository { common_dir, .. }) if tree.kind(&common_dir) == Ok(FileKind::Directory) => {
                    self.add_exclude(&common_dir, Source { hides: false, ..source(true) }, tree);
                }
                _ => self.show_everything(),
            }
        }
        for (name, kind) in IGNORE_FILES.into_iter().zip(present.files) {
            let is_gits = name == ".gitignore";
            if let Some(kind) = kind.filter(|_| is_gits || !matches!(ignore, Ignore::Git | Ignore::Ugrep)) {
                self.add_file(&tree.child(directory, name), kind, source(is_gits), tree);
                if matches!(kind, FileKind::Symlink | FileKind::Other) {
                    self.note_detour(ignore, directory, name);
                }
            }
        }
    }

    fn note_detour(&mut self, ignore: Ignore, directory: &str, name: &str) {
        if ignore.quotes_lines() {
            self.detours.extend([directory.trim_end_matches('/'), "/", name, "\0"]);
        }
    }

    /// Adds the `info/exclude` of a git directory, and says whether no link leads to it.
    fn add_exclude(&mut self, git_dir: &str, source: Source, tree: &Tree<'_>) -> bool {
        let file = tree.child(git_dir, "info/exclude");
        let is_direct = tree.kind(path::parent(&file)) != Ok(FileKind::Symlink);
        let kind = tree.kind(&file).ok().filter(|_| is_direct).unwrap_or(FileKind::Other);
        self.add_file(&file, kind, source, tree);
        !matches!(kind, FileKind::Symlink | FileKind::Other)
    }

    fn add_file(&mut self, file: &str, kind: FileKind, source: Source, tree: &Tree<'_>) {
        if matches!(kind, FileKind::Missing | FileKind::Directory) {
            return;
        }
        let contents = (kind == FileKind::File).then(|| tree.read(file, MAX_TEXT_FILE_BYTES).ok()).flatten();
        // git ends a pattern at a NUL.
        let text = contents.as_ref().filter(|bytes| !bytes.contains(&0)).and_then(|bytes| str::from_utf8(bytes).ok());
        match text.filter(|text| tree.budget.spend(text.lines().count() * ENTRY_STEPS).is_ok()) {
            Some(text) if source.reader == Ignore::Ripgrep && may_overwhelm_ripgrep(text) => {
                self.add_contents(text, Source { hides: false, ..source });
            }
            Some(text) => self.add_contents(text, source),
            None => self.show_everything(),
        }
    }
}

impl Moment<'_, '_> {
    /// Whether a `.gitignore` that bears on the real `root` may be only in the index, where git reads a sparse one.
    pub(super) fn may_keep_ignore_file_in_index(&self, root: &str) -> bool {
        let is_absent = |file: &str| {
            let directory = path::parent(file);
            (path::is_within(directory, root) || path::is_within(root, directory))
                && self.tree.kind(file) != Ok(FileKind::File)
                && self.tree.kind(directory) != Ok(FileKind::Missing)
        };
        let wanted = Wanted::by(&|file| path::file_name(file).eq_ignore_ascii_case(".gitignore"));
        WorkTree::around(*self, root)
            .is_some_and(|tree| tree.tracked(wanted).map_or(true, |files| files.iter().any(is_absent)))
    }

    /// Whether the `.git` in `top` leads ripgrep to no list but the repository's own. Unlike git, it takes a relative path
    /// in that file, and most in `commondir`, from the directory that it runs in.
    pub fn ripgrep_finds_own_exclude(&self, top: &str, cwd: Directory<'_>) -> Seen<bool> {
        let (tree, locate) = (self.tree, |parts: &[&str]| self.locate(cwd, &self.tree.text(parts), LastLink::Follow));
        let first_line = |parts: &[&str]| {
            let file = locate(parts)?;
            match file.resolved.kind {
                _ if self.earlier.touch(&file.target) => Err(Obstacle::Unseen),
                FileKind::Missing | FileKind::Directory => Ok(None),
                FileKind::File => {
                    let contents = tree.read(&file.target, MAX_TEXT_FILE_BYTES)?;
                    let text = str::from_utf8(&contents).map_err(|_| Obstacle::Unseen)?;
                    Ok(text.lines().next().map(|line| tree.text(&[line])))
                }
                _ => Err(Obstacle::Unseen),
            }
        };
        let (mut directory, join) = (tree.child(top, ".git"), |it: &str| if it.is_empty() { "" } else { "/" });
        if let Some(line) = first_line(&[&directory])? {
            let Some(git_dir) = line.strip_prefix("gitdir: ") else { return Ok(true) };
            let Some(common) = first_line(&[git_dir, join(git_dir), "commondir"])? else { return Ok(true) };
            let from = if common.starts_with('.') { git_dir } else { "" };
            directory = tree.text(&[from, join(from), &common]);
        }
        let list = locate(&[&directory, join(&directory), "info/exclude"])?;
        Ok(!self.may_exist(&list.target)
            || *list.target == *tree.child(&Repository::open(tree, top)?.common_dir, "info/exclude"))
    }
}

fn may_overwhelm_ripgrep(text: &str) -> bool {
    let patterns = || text.lines().filter(|line| !line.starts_with('#'));
    text.len() > MAX_RIPGREP_PATTERN_BYTES
        && patterns().map(|line| line.len() + 1).sum::<usize>() > MAX_RIPGREP_PATTERN_BYTES
        || text.contains('{') && patterns().any(|line| line.matches('{').count() > MAX_RIPGREP_BRACES)
}
