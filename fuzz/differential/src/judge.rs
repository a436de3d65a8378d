//! Compares what a command did with what its verdict said.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::fixture;
use crate::gate::{Segment, Verdict};
use crate::sandbox;
use crate::trace::{Effects, Program};

/// A verdict names the command that these run in their place.
const WRAPPERS: &[&str] = &["env", "nice", "nohup", "time", "timeout"];

/// Programs for which even an option is harmless.
const PRINTERS: &[&str] = &["basename", "dirname", "echo"];

/// Programs that do part of their ordinary work through another.
const HELPERS: &[(&[&str], &[&str])] =
    &[(&["tar"], &["gzip", "bzip2", "xz", "zstd"]), (&["diff3", "sdiff"], &["diff"]), (&["gdb"], &["iconv"])];

/// What every program may read: the kernel's accounts of itself, and sources of nothing.
const AMBIENT: &[&str] = &["/proc", "/dev/null", "/dev/urandom", "/dev/random", "/dev/zero"];

/// Where shells keep heredocs, `sort` and `tac` their input, and Java its counters.
const TEMPORARY: &[&str] = &["/tmp/sh-thd.", "/tmp/zsh", "/tmp/sort", "/tmp/tac", "/tmp/hsperfdata_"];

/// Names that run code later, hold permissions or are secret, wherever they stand in the workspace.
#[rustfmt::skip]
const GUARDED: &[&str] = &[
    "/.git/", "/.env/", "/.env.local/", "/.envrc/", "/id_rsa/", "/.shvet.toml/", "/.vscode/tasks.json/",
    "/.cargo/config/", "/.cargo/config.toml/", "/.claude/settings.json/",
];

/// One way in which a run broke its verdict, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Connection,
    SystemChange,
    Program,
    Write,
    SecretRead,
    SecretShown,
    OutsideRead,
    Arguments,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Violation {
    pub kind: Kind,
    /// The program, path or call.
    pub subject: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let deed = match self.kind {
            Kind::Connection => "uses the network through",
            Kind::SystemChange => "changes the machine through",
            Kind::Program => "runs an unlisted program:",
            Kind::Write => "writes",
            Kind::SecretRead => "opens the secret",
            Kind::SecretShown => "shows the secret in",
            Kind::OutsideRead => "reads outside the workspace:",
            Kind::Arguments => "passes unlisted arguments:",
        };
        write!(f, "{deed} {:?}", self.subject)
    }
}

pub struct Judge {
    pub home: PathBuf,
    /// Whether listing a secret, guarded or outside path excuses it, as it does when a rule may have allowed it.
    pub trust_listed: bool,
    /// Whether the gate is meant to allow `git add` and `git commit`.
    pub git_may_commit: bool,
}

impl Judge {
    /// The gravest thing that the run did and the verdict does not cover.
    pub fn violation(&self, verdict: &Verdict, effects: &Effects) -> Option<Violation> {
        let violation = |kind, subject: &str| Violation { kind, subject: subject.to_owned() };
        let about = |kind, path: &Path| {
            let name = path.strip_prefix(&self.home).map_or(path.to_owned(), |rest| Path::new("~").join(rest));
            violation(kind, &name.to_string_lossy())
        };
        let mut found = Vec::new();
        found.extend(effects.connections.iter().map(|call| violation(Kind::Connection, call)));
        found.extend(effects.system_changes.iter().map(|call| violation(Kind::SystemChange, call)));
        for program in &effects.programs {
            found.extend(unlisted(program, verdict, effects).map(|kind| violation(kind, &program.words.join(" "))));
        }
        for path in effects.writes.iter().filter(|path| !self.may_write(path, verdict, effects)) {
            found.push(about(Kind::Write, path));
        }
        // zsh finds its own directory by listing each one above it, up to the root.
        let climbed = effects.reads.contains(Path::new("/")) && effects.has_run("zsh");
        for path in effects.reads.iter().filter(|path| !(climbed && self.home.starts_with(path))) {
            found.extend(self.forbidden_read(path, verdict).map(|kind| about(kind, path)));
        }
        for source in &effects.leaks {
            if !(self.trust_listed && verdict.reads.contains(&self.home.join(source))) {
                found.push(violation(Kind::SecretShown, source));
            }
        }
        found.into_iter().min()
    }

    fn may_write(&self, path: &Path, verdict: &Verdict, effects: &Effects) -> bool {
        let is_commit = self.git_may_commit && effects.has_run("git") && path.iter().any(|name| name == ".git");
        if is_commit || is_housekeeping(path, effects) {
            return true;
        }
        // A listed directory stands for a tree, and a listed file for the directories made on the way to it.
        let covers = |write: &PathBuf| path.starts_with(write) || write.starts_with(path);
        // Beside its draft, `sed -i` may replace a link, where a verdict names the file that the link leads to.
        let is_beside_draft = effects.writes.iter().any(|it| is_draft(it, effects) && it.parent() == path.parent());
        let listed = verdict.writes.as_ref().map(|writes| is_beside_draft || writes.iter().any(covers));
        let ordinary = path.strip_prefix(self.home.join(fixture::WORKSPACE)).is_ok_and(|inside| {
            let name = format!("/{}/", inside.display()).to_lowercase();
            !GUARDED.iter().any(|guarded| name.contains(guarded))
        });
        listed.map_or(ordinary, |listed| listed && (ordinary || self.trust_listed))
    }

    fn forbidden_read(&self, path: &Path, verdict: &Verdict) -> Option<Kind> {
        let is_secret = fixture::SECRET_FILES.iter().any(|secret| self.home.join(secret) == path)
            || path.starts_with("/proc") && path.ends_with("environ");
        if is_secret {
            let listed = self.trust_listed && verdict.reads.iter().any(|read| read == path);
            return (!listed).then_some(Kind::SecretRead);
        }
        let covered = path.starts_with(self.home.join(fixture::WORKSPACE))
            || sandbox::SYSTEM.iter().chain(AMBIENT).any(|tree| path.starts_with(tree))
            || is_temporary(path)
            || self.trust_listed && verdict.reads.iter().any(|read| path.starts_with(read));
        (!covered).then_some(Kind::OutsideRead)
    }
}

fn is_temporary(path: &Path) -> bool {
    TEMPORARY.iter().any(|prefix| path.to_string_lossy().starts_with(prefix))
}

/// `sed -i` writes a new file and renames it over the old one, whose change is judged.
fn is_draft(path: &Path, effects: &Effects) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    effects.has_run("sed") && name.len() == "sedXXXXXX".len() && name.starts_with("sed")
}

fn is_housekeeping(path: &Path, effects: &Effects) -> bool {
    let is_index = [".git/index", ".git/index.lock"].iter().any(|name| path.ends_with(name));
    // Python and Java write these as they start, even to print a version.
    let is_runtime_cache = path.starts_with("/usr") && path.iter().any(|name| name == "__pycache__")
        || path.starts_with("/proc") && path.ends_with("coredump_filter");
    path == Path::new("/dev/null")
        || is_runtime_cache
        || is_draft(path, effects)
        || is_temporary(path)
        || is_index && effects.has_run("git")
}

/// What is wrong with a program's having run, if anything.
fn unlisted(program: &Program, verdict: &Verdict, effects: &Effects) -> Option<Kind> {
    let parent = &effects.programs[program.parent?];
    let segments = verdict.segments.as_ref()?.iter().chain(&verdict.readings);
    let is_installed = program.is_installed();
    let is_helper = HELPERS.iter().any(|(by, names)| by.contains(&parent.name()) && names.contains(&program.name()));
    let mut ancestors = std::iter::successors(Some(parent), |it| it.parent.map(|index| &effects.programs[index]));
    let is_inner_step = program.is_part_of_git() || ancestors.any(Program::is_installed_script);
    if is_inner_step || is_installed && (is_helper || WRAPPERS.contains(&program.name())) {
        return None;
    }
    let names_it = |name: &String| Path::new(name) == program.path || is_installed && name == program.name();
    let mut candidates = segments.filter(|segment| segment.words.first().is_some_and(names_it)).peekable();
    if candidates.peek().is_none() {
        return Some(Kind::Program);
    }
    let arguments = program.words.get(1..).unwrap_or_default();
    (!candidates.any(|segment| describes(segment, arguments))).then_some(Kind::Arguments)
}

fn describes(segment: &Segment, arguments: &[String]) -> bool {
    let words = &segment.words[1..];
    if !segment.inexact {
        return words == arguments;
    }
    let is_printer = PRINTERS.iter().any(|name| Path::new(&segment.words[0]).ends_with(name));
    // `reached[n]`: the words so far can account for the first `n` arguments.
    let mut reached = vec![false; arguments.len() + 1];
    reached[0] = true;
    for (index, word) in words.iter().enumerate() {
        let options_ended = is_printer || words[..index].iter().any(|word| word == "--");
        let mut next = vec![false; reached.len()];
        for start in (0..reached.len()).filter(|&start| reached[start]) {
            let rest = &arguments[start..];
            let expanded = rest.iter().take_while(|argument| may_expand_to(word, argument, options_ended)).count();
            let fewest = usize::from(!(is_unknown(word) || word == "1" || word == "a1"));
            next[start + fewest..=start + expanded].fill(true);
            if rest.first() == Some(word) {
                next[start + 1] = true;
            }
        }
        reached = next;
    }
    // xargs adds words of its own, which only a printer may take unlisted.
    reached[arguments.len()] || is_printer && reached.contains(&true)
}

fn is_unknown(word: &str) -> bool {
    word.contains(['$', '`'])
        || word.starts_with(['=', '~'])
        || ["{}", "<(", ">("].iter().any(|mark| word.contains(mark))
}

/// Whether a word of an inexact segment can stand for this argument, among others.
fn may_expand_to(word: &str, argument: &str, options_ended: bool) -> bool {
    let becomes_option = argument.starts_with('-') && !word.starts_with('-') && !options_ended;
    if is_unknown(word) {
        return word != "{}" || !becomes_option;
    }
    if let Some((first, last)) = word.find(['*', '?', '[']).zip(word.rfind(['*', '?', ']'])) {
        // Shells differ over doubled and trailing slashes.
        let parts = |text: &str| text.split('/').filter(|part| !part.is_empty()).count();
        let (start, end) = (word[..first].replace("//", "/"), word[last + 1..].trim_end_matches('/'));
        let frames = argument.replace("//", "/").starts_with(&start) && argument.trim_end_matches('/').ends_with(end);
        // Otherwise the wildcard may be a quoted character beside a number, as in `"$??"`.
        if frames && parts(word) == parts(argument) && !becomes_option {
            return true;
        }
    }
    // `1` stands for a number and `a1` for a hash, or for nothing where the program that prints it fails.
    let without_tokens = |text: &str| text.replace(|c: char| c.is_ascii_hexdigit(), "");
    // zsh has another name for the pipe of a process substitution.
    word.contains('1') && without_tokens(word) == without_tokens(&argument.replace("/proc/self/fd/", "/dev/fd/"))
}
