//! Which release of a program, or which other program, answers to a name.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::layout::{CONDA, PATH, RELEASES, REPOSITORY};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Releases {
    /// Debian's packages
    Debian,
    /// conda-forge's ripgrep, git, Go yq, fd and jq, and its ugrep as grep
    CondaForge,
    /// conda-forge's ugrep as grep and Debian's bfs as find, as in Claude Code; BWK awk and bsdtar, as on macOS
    StandIns,
}

enum Source {
    /// A program in `/usr/bin`.
    Debian(&'static str),
    /// conda-forge's program of the same name.
    Conda,
    /// The script that runs ugrep.
    GrepStandIn,
}

impl Releases {
    pub fn name(self) -> &'static str {
        match self {
            Self::Debian => "debian",
            Self::CondaForge => "conda-forge",
            Self::StandIns => "stand-ins",
        }
    }

    fn programs(self) -> &'static [(&'static str, Source)] {
        use Source::{Conda, Debian, GrepStandIn};
        match self {
            Self::Debian => &[("fd", Debian("fdfind"))],
            Self::CondaForge => &[
                ("rg", Conda),
                ("git", Conda),
                ("yq", Conda),
                ("fd", Conda),
                ("jq", Conda),
                ("ugrep", Conda),
                ("grep", GrepStandIn),
            ],
            Self::StandIns => &[
                ("ugrep", Conda),
                ("grep", GrepStandIn),
                ("find", Debian("bfs")),
                ("awk", Debian("original-awk")),
                ("tar", Debian("bsdtar")),
            ],
        }
    }

    /// The value of `PATH` inside the sandbox.
    pub fn search_path(self) -> String {
        format!("{RELEASES}/{}:{PATH}", self.name())
    }

    /// Whether this set is the one in which to try a program. Debian's has all those that the others leave alone.
    pub fn provides(self, name: &str) -> bool {
        self.programs().iter().any(|(provided, _)| *provided == name)
            || self == Self::Debian && PATH.split(':').any(|directory| Path::new(directory).join(name).is_file())
    }

    /// Whether a command may show something in this set that it would not in Debian's.
    pub fn matters_to(self, command: &str) -> bool {
        self == Self::Debian || command.split(|c: char| !c.is_ascii_alphabetic()).any(|word| self.provides(word))
    }

    /// Whether it names Debian's yq, a Python script that is slow to start.
    pub fn is_slow(self, command: &str) -> bool {
        self != Self::CondaForge && command.contains("yq")
    }

    /// Adds this set's programs to a sandbox.
    pub fn mount(self, bwrap: &mut Command) -> Result<()> {
        let conda = Path::new(REPOSITORY).join("target/releases");
        if self != Self::Debian {
            bwrap.arg("--ro-bind").arg(&conda).arg(CONDA);
        }
        for (name, source) in self.programs() {
            let (on_host, link_to) = match source {
                Source::Debian(real) => (Path::new("/usr/bin").join(real), Some(format!("/usr/bin/{real}"))),
                Source::Conda => (conda.join("bin").join(name), Some(format!("{CONDA}/bin/{name}"))),
                Source::GrepStandIn => (Path::new(REPOSITORY).join("fuzz/differential/grep-stand-in"), None),
            };
            ensure!(on_host.is_file(), "{} is missing; .ci/install-tools installs it", on_host.display());
            match link_to {
                Some(target) => bwrap.args(["--symlink", &target]),
                None => bwrap.arg("--ro-bind").arg(on_host),
            };
            bwrap.arg(format!("{RELEASES}/{}/{name}", self.name()));
        }
        Ok(())
    }
}
