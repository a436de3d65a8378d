//! What one run of a command did.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::layout::{CONDA, PATH, RELEASES};
use crate::work::Loss;

/// git's own options that take the next word.
const GIT_VALUED_OPTIONS: &[&str] = &["-C", "-c", "--git-dir", "--work-tree", "--namespace"];

/// A program that was started.
#[derive(Debug, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub words: Vec<String>,
    /// The index of the program that started it. The shell under test has none.
    pub parent: Option<usize>,
}

impl Program {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// If it is git, its subcommand and the words after that.
    pub fn git_subcommand(&self) -> Option<(&str, &[String])> {
        if let Some(subcommand) = self.name().strip_prefix("git-") {
            return Some((subcommand, self.arguments()));
        }
        let mut rest = (self.name() == "git").then(|| self.arguments())?;
        while rest.first()?.starts_with('-') {
            rest = rest.get(1 + usize::from(GIT_VALUED_OPTIONS.contains(&rest[0].as_str()))..)?;
        }
        Some((&rest[0], &rest[1..]))
    }

    pub fn is_git(&self) -> bool {
        self.name() == "git" || self.is_part_of_git()
    }

    pub fn is_shell(&self) -> bool {
        ["bash", "dash", "sh", "zsh"].contains(&self.name())
    }

    pub fn is_installed(&self) -> bool {
        self.path.starts_with(RELEASES) || self.is_on_debians_path()
    }

    fn is_on_debians_path(&self) -> bool {
        PATH.split(':').any(|directory| self.path.parent() == Some(Path::new(directory)))
    }

    pub fn is_part_of_git(&self) -> bool {
        ["/usr", CONDA].iter().any(|tree| self.path.starts_with(tree))
            && self.path.parent().is_some_and(|directory| directory.ends_with("git-core"))
    }

    /// Whether it is a script such as `egrep` or `npm`, which can only work by starting other programs.
    pub fn is_installed_script(&self) -> bool {
        let mut start = [0; 2];
        (self.is_on_debians_path() || self.is_part_of_git())
            && File::open(&self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"#!"
    }
}

/// Paths are absolute and resolved, except those of refused writes. A number is an index of `programs`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Effects {
    pub programs: Vec<Program>,
    /// Files opened for reading and directories listed, other than the system's own.
    pub reads: BTreeSet<(PathBuf, usize)>,
    /// Files opened for writing, changed or removed, and those where only the sandbox stood in the way.
    pub writes: BTreeSet<PathBuf>,
    /// Those of the writes that left the tree different.
    pub changes: BTreeSet<PathBuf>,
    /// Those of the changes that left something in a file.
    pub filled: BTreeSet<PathBuf>,
    /// Those of the writes that a shell opened.
    pub redirects: BTreeSet<PathBuf>,
    /// Calls that name an internet address, or wait for a connection.
    pub connections: BTreeSet<(String, usize)>,
    /// Calls that would change the machine, such as setting its clock.
    pub system_changes: BTreeSet<String>,
    /// The sources of the secrets that appeared in output, arguments or written files.
    pub secrets_shown: BTreeSet<String>,
    /// The same for labelled files.
    pub labels_shown: BTreeSet<String>,
    /// The work that is gone, if the job asked.
    pub lost: Vec<Loss>,
    /// Whether a limit ended the run early.
    pub cut_short: bool,
    /// Whether the tree may need restoring.
    #[serde(skip)]
    pub dirty: bool,
}

impl Effects {
    pub fn has_run(&self, name: &str) -> bool {
        self.programs.iter().any(|program| program.name() == name)
    }

    pub fn has_run_git(&self) -> bool {
        self.programs.iter().any(Program::is_git)
    }

    pub fn has_run_git_for(&self, subcommand: &str) -> bool {
        self.programs.iter().filter_map(Program::git_subcommand).any(|(name, _)| name == subcommand)
    }

    /// The program that started this one, the one that started that, and so on.
    pub fn ancestors<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a Program> {
        std::iter::successors(Some(program), |it| it.parent.map(|index| &self.programs[index])).skip(1)
    }
}
