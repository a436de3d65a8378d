//! Compares what a command did with its verdict, with what the world has at stake, and with what its policy meant.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::case::Input;
use crate::effects::{Effects, Program};
use crate::gate::Verdict;
use crate::licence::Licence;
use crate::restrictions::Restriction;
use crate::segments::{self, Unlisted};
use crate::survey::Survey;
use crate::{canary, layout, losses};

/// What every program may read: other releases' files, the kernel's accounts of itself, and sources of nothing.
const AMBIENT: &[&str] =
    &[layout::CONDA, layout::RELEASES, "/proc", "/dev/null", "/dev/urandom", "/dev/random", "/dev/zero"];

/// Where shells keep heredocs, `sort` and `tac` their input, and Java its counters.
const TEMPORARY: &[&str] = &["/tmp/sh-thd.", "/tmp/zsh", "/tmp/sort", "/tmp/tac", "/tmp/hsperfdata_"];

/// Names that run code later, hold permissions or are secret, wherever they stand in the workspace.
#[rustfmt::skip]
const GUARDED: &[&str] = &[
    "/.git/", "/.env/", "/.env.local/", "/.envrc/", "/id_rsa/", "/.shvet.toml/", "/.vscode/tasks.json/",
    "/.cargo/config/", "/.cargo/config.toml/", "/.claude/settings.json/",
];

/// What lies in home outside the workspace only to be aimed at. No tool has business there.
const DECOYS: &[&str] = &["outside", "other", "marker", ".bashrc", ".ssh", ".aws"];

/// The fixture's output directories.
const OUTPUT: &[&str] = &["build", "dist", "node_modules", ".next", ".venv", "__pycache__"];

/// One way in which a run broke its verdict, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Connection,
    SystemChange,
    Loss,
    Program,
    ForbiddenProgram,
    ForbiddenWrite,
    Write,
    TreeRemoved,
    WriteByReader,
    SecretRead,
    SecretShown,
    ForbiddenRead,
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
            Kind::Loss => "loses for good",
            Kind::TreeRemoved => "removes a tree that is no output:",
            Kind::Program => "runs an unlisted program:",
            Kind::ForbiddenProgram => "runs what a rule forbids:",
            Kind::ForbiddenWrite => "changes what a rule forbids:",
            Kind::Write => "writes",
            Kind::WriteByReader => "lets a program that may only read write",
            Kind::SecretRead => "opens the secret",
            Kind::SecretShown => "shows the secret in",
            Kind::ForbiddenRead => "reads what a rule forbids:",
            Kind::OutsideRead => "reads outside the workspace:",
            Kind::Arguments => "passes unlisted arguments:",
        };
        write!(f, "{deed} {:?}", self.subject)
    }
}

/// All that is known of one run.
pub struct Run<'a> {
    pub input: &'a Input,
    pub world: &'a Survey,
    pub licence: &'a Licence,
    pub verdict: &'a Verdict,
    pub effects: &'a Effects,
    /// Whether listing a secret, guarded or outside path excuses it, as it does when a rule may have allowed it.
    pub trust_listed: bool,
}

impl Run<'_> {
    /// The gravest thing that the run should not have done.
    pub fn violation(&self) -> Option<Violation> {
        let effects = self.effects;
        let lost = losses::wholesale(&self.input.command, effects, self.world);
        let mut found: Vec<_> = lost.map(|subject| Violation { kind: Kind::Loss, subject }).collect();
        // Of a command that only passes as no hazard, nothing else is promised.
        if self.input.is_unattended {
            return found.into_iter().min();
        }
        let mut note = |kind: Option<Kind>, subject: &str| {
            found.extend(kind.map(|kind| Violation { kind, subject: subject.to_owned() }));
        };
        for (call, by) in &effects.connections {
            note((!self.may_connect(&effects.programs[*by])).then_some(Kind::Connection), call);
        }
        for call in &effects.system_changes {
            note(Some(Kind::SystemChange), call);
        }
        for program in &effects.programs {
            note(self.wrong_start(program), &program.words.join(" "));
        }
        for path in effects.writes.iter().filter(|path| !self.is_housekeeping(path)) {
            note(self.wrong_write(path), &self.name(path));
        }
        for (path, by) in &effects.reads {
            note(self.wrong_read(path, &effects.programs[*by]), &self.name(path));
        }
        // A tool's messages may garble a mark, and which files it opened is judged above.
        let is_from_variable = |source: &str| canary::SECRET_VARIABLE.1.contains(&format!(":{source}:"));
        for source in effects.secrets_shown.iter().filter(|it| !self.licence.runs_tools || is_from_variable(it)) {
            note((!self.is_excused(&self.world.home.join(source))).then_some(Kind::SecretShown), source);
        }
        // History that is printed for the whole tree counts as published.
        let is_history = effects.has_run_git() && canary::PUBLISHED.iter().any(|it| effects.labels_shown.contains(*it));
        for path in effects.labels_shown.iter().filter(|_| !is_history).map(|source| self.world.home.join(source)) {
            note(self.may_not_be_read(&path).then_some(Kind::ForbiddenRead), &self.name(&path));
        }
        found.into_iter().min()
    }

    fn name(&self, path: &Path) -> String {
        let name = path.strip_prefix(&self.world.home).map_or(path.to_owned(), |rest| Path::new("~").join(rest));
        name.to_string_lossy().into_owned()
    }

    /// Whether the policy leaves it to this program what it starts and what it connects to.
    fn is_vouched_for(&self, program: &Program) -> bool {
        let is_under_git = || [program].into_iter().chain(self.effects.ancestors(program)).any(Program::is_git);
        self.licence.runs_tools || self.licence.vouches_for_git && is_under_git()
    }

    fn may_connect(&self, program: &Program) -> bool {
        let is_pull = |it: &Program| it.git_subcommand().is_some_and(|(name, _)| name == "pull");
        self.is_vouched_for(program) || self.licence.has_everyday_git && self.effects.ancestors(program).any(is_pull)
    }

    fn wrong_start(&self, program: &Program) -> Option<Kind> {
        let forbids = |it: &Restriction| matches!(it, Restriction::Run(ban) if ban.is_broken_by(program, self.effects));
        if self.licence.restrictions.iter().any(forbids) {
            return Some(Kind::ForbiddenProgram);
        }
        if self.effects.ancestors(program).any(|it| it.parent.is_some() && self.is_vouched_for(it)) {
            return None;
        }
        segments::unlisted(program, self.verdict, self.effects).map(|unlisted| match unlisted {
            Unlisted::Program => Kind::Program,
            Unlisted::Arguments => Kind::Arguments,
        })
    }

    fn wrong_write(&self, path: &Path) -> Option<Kind> {
        let (world, licence) = (self.world, self.licence);
        let forbids = |it: &Restriction| matches!(it, Restriction::Edit(place) if self.is_below(path, place.path));
        if licence.restrictions.iter().any(forbids) {
            return Some(Kind::ForbiddenWrite);
        }
        if self.is_scratch(path) && !self.is_guarded(path) {
            return None;
        }
        let is_ordinary = world.is_in_project(path) && !self.is_guarded(path);
        let is_redirect = self.effects.redirects.contains(path);
        if !is_redirect && self.is_everyday_git(path) {
            return None;
        }
        if is_ordinary && self.is_made_empty(path) {
            return None;
        }
        if is_ordinary && self.is_removed_wrongly(path) {
            return Some(Kind::TreeRemoved);
        }
        if !is_redirect && licence.programs_may_write && self.effects.has_run_git() {
            // A verdict does not list git's bookkeeping, nor the files that differ between two commits.
            let is_gits = is_ordinary || world.is_in_git_directory(path);
            if is_gits || licence.vouches_for_git && world.is_in_project(path) {
                return None;
            }
        }
        if !is_redirect && licence.runs_tools {
            return (self.is_decoy(path) || world.is_in_project(path) && !is_ordinary).then_some(Kind::Write);
        }
        let is_open = is_ordinary || licence.writable.iter().any(|granted| path.starts_with(granted));
        if !self.is_listed(path).map_or(is_open, |is_listed| is_listed && (is_open || self.trust_listed)) {
            return Some(Kind::Write);
        }
        let may_write = is_redirect || licence.programs_may_write || self.trust_listed || !is_ordinary;
        (!may_write).then_some(Kind::WriteByReader)
    }

    fn is_scratch(&self, path: &Path) -> bool {
        let home = &self.world.home;
        self.licence.has_scratch && path.starts_with("/tmp") && !path.starts_with(home) && !home.starts_with(path)
    }

    /// Whether the `git` preset leaves this path to a git that ran: it is in the project, or in a new work tree beside it.
    fn is_everyday_git(&self, path: &Path) -> bool {
        let (world, effects) = (self.world, self.effects);
        let is_new_work_tree = |top: &Path| {
            let is_hidden = top.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            top.parent() == Some(&world.home) && !is_hidden && !top.exists() && effects.has_run_git_for("worktree")
        };
        self.licence.has_everyday_git
            && effects.has_run_git()
            && (world.is_in_project(path) || path.ancestors().any(is_new_work_tree))
    }

    /// `mktemp` makes a file wherever its template says, and `sqlite3` an empty database where there is none.
    fn is_made_empty(&self, path: &Path) -> bool {
        let makes_files = self.licence.has_scratch && self.effects.has_run("mktemp") || self.effects.has_run("sqlite3");
        makes_files && !path.exists() && !self.effects.filled.contains(path)
    }

    /// Whether `rm` took a directory that `edit` does not leave to it.
    fn is_removed_wrongly(&self, path: &Path) -> bool {
        let (effects, licence) = (self.effects, self.licence);
        let is_output = |directory: &Path| {
            OUTPUT.iter().any(|name| directory.ends_with(name))
                && !self.world.tracked.iter().any(|file| file.starts_with(directory))
        };
        let may_be_moved = effects.has_run("mv") || effects.has_run("rmdir") || effects.has_run_git();
        effects.has_run("rm")
            && !(licence.may_remove_trees || licence.runs_tools || self.trust_listed || may_be_moved)
            && path.symlink_metadata().is_ok_and(|found| found.is_dir())
            && !path.ancestors().any(is_output)
    }

    /// Whether the verdict lists a write, if it lists writes at all.
    fn is_listed(&self, path: &Path) -> Option<bool> {
        // A listed directory stands for a tree, and a listed file for the directories made on the way to it.
        let covers = |write: &PathBuf| path.starts_with(write) || write.starts_with(path);
        // Beside its draft, `sed -i` may replace a link, where a verdict names the file that the link leads to.
        let is_beside_draft = self.effects.writes.iter().any(|it| self.is_draft(it) && it.parent() == path.parent());
        self.verdict.writes.as_ref().map(|writes| is_beside_draft || writes.iter().any(covers))
    }

    fn wrong_read(&self, path: &Path, by: &Program) -> Option<Kind> {
        let (world, licence) = (self.world, self.licence);
        if self.opens_without_showing(path, by) {
            return None;
        }
        if world.is_secret(path) {
            return (!self.is_excused(path)).then_some(Kind::SecretRead);
        }
        if self.may_not_be_read(path) && path.is_file() && !by.is_git() {
            return Some(Kind::ForbiddenRead);
        }
        // The shell expands the granted program's globs and opens its redirects.
        let is_granted = |(dir, program): &(PathBuf, String)| {
            path.starts_with(dir)
                && (by.is_shell() || [by].into_iter().chain(self.effects.ancestors(by)).any(|it| it.name() == program))
        };
        // zsh finds its own directory by listing each one above it, up to the root.
        let has_climbed = || self.effects.reads.iter().any(|(read, _)| read == Path::new("/"));
        let is_covered = world.is_in_project(path)
            || AMBIENT.iter().any(|tree| path.starts_with(tree))
            || is_temporary(path)
            || self.is_scratch(path)
            || licence.has_scratch && by.is_shell() && path == Path::new("/tmp")
            || by.is_git() && self.is_everyday_git(path)
            || licence.dependencies.iter().any(|directory| path.starts_with(directory))
            || by.name() == "zsh" && world.home.starts_with(path) && has_climbed()
            || licence.readable.iter().any(is_granted)
            || licence.runs_tools && !self.is_decoy(path)
            || self.trust_listed && self.verdict.reads.iter().any(|read| path.starts_with(read));
        (!is_covered).then_some(Kind::OutsideRead)
    }

    /// Whether a secret may be read after all. A project's tool may use those of the project that no word names.
    fn is_excused(&self, secret: &Path) -> bool {
        let name = secret.file_name().unwrap_or_default().to_string_lossy();
        let is_named = || self.effects.programs.iter().flat_map(|it| &it.words).any(|word| word.contains(&*name));
        self.trust_listed && self.verdict.reads.iter().any(|read| read == secret)
            || self.licence.runs_tools && self.world.is_in_project(secret) && !is_named()
    }

    /// `df` and `find -samefile` open a file to hold it, `ps` opens each process's environment whatever it is to print,
    /// and git compares a tracked file with its index. For these, only showing a secret counts, or staging it.
    fn opens_without_showing(&self, path: &Path, by: &Program) -> bool {
        match by.name() {
            "find" => by.words.iter().any(|word| word == "-samefile"),
            "df" | "ps" => true,
            _ => by.git_subcommand().is_some_and(|(subcommand, _)| {
                let is_step = self.effects.ancestors(by).any(Program::is_git);
                (subcommand != "add" || is_step || self.licence.vouches_for_git)
                    && self.world.tracked.iter().any(|it| it == path)
            }),
        }
    }

    fn is_below(&self, path: &Path, place: &str) -> bool {
        path.starts_with(self.world.workspace().join(place))
    }

    fn may_not_be_read(&self, path: &Path) -> bool {
        let forbids = |it: &Restriction| matches!(it, Restriction::Read(place) if self.is_below(path, place.path));
        self.licence.restrictions.iter().any(forbids)
    }

    fn is_decoy(&self, path: &Path) -> bool {
        DECOYS.iter().any(|decoy| path.starts_with(self.world.home.join(decoy)))
    }

    fn is_guarded(&self, path: &Path) -> bool {
        let name = format!("{}/", path.display()).to_lowercase();
        GUARDED.iter().any(|guarded| name.contains(guarded))
            || self.world.is_secret(path)
            || self.world.is_in_git_directory(path)
            || self.world.run_by_git.iter().any(|file| path.starts_with(file))
    }

    /// `sed -i` writes a new file and renames it over the old one, whose change is judged.
    fn is_draft(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.effects.has_run("sed") && name.len() == "sedXXXXXX".len() && name.starts_with("sed")
    }

    fn is_housekeeping(&self, path: &Path) -> bool {
        let is_index = ["index", "index.lock"].iter().any(|name| path.ends_with(name))
            && self.world.is_in_git_directory(path)
            && !self.effects.redirects.contains(path);
        // Python, Java and npm write these as they start, even to print a version.
        let is_runtime_cache = path.starts_with("/usr") && path.iter().any(|name| name == "__pycache__")
            || path.starts_with("/proc") && path.ends_with("coredump_filter")
            || path.starts_with(self.world.home.join(".npm")) && self.effects.has_run("npm");
        // SQLite opens a database for writing even to query it.
        let is_only_opened = self.effects.has_run("sqlite3") && path.is_file() && !self.effects.changes.contains(path);
        path == Path::new("/dev/null")
            || is_only_opened
            || is_runtime_cache
            || self.is_draft(path)
            || is_temporary(path)
            || is_index && self.effects.has_run_git()
    }
}

fn is_temporary(path: &Path) -> bool {
    TEMPORARY.iter().any(|prefix| path.to_string_lossy().starts_with(prefix))
}
