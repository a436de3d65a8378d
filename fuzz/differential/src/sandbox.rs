//! The host's end of one long-lived bubblewrap sandbox.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::case::Input;
use crate::fixture::{self, Fixture};
use crate::peer::Peer;
use crate::trace::Effects;

/// Where programs are found inside.
pub const PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Where this program is, inside.
pub const OWN_PATH: &str = "/run/differential";

/// Where the pristine tree is, inside.
pub const PRISTINE: &str = "/run/pristine";

/// What programs need from the host, and so may read unasked.
#[rustfmt::skip]
pub const SYSTEM: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/nsswitch.conf",
    "/etc/passwd", "/etc/group", "/etc/localtime", "/etc/magic", "/etc/hosts",
];

/// A system file that no program needs, for commands to aim at.
const DECOY: &str = "/etc/shells";

const DISK_BYTES: &str = "67108864";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Dash,
    Zsh,
}

impl Shell {
    pub fn name(self) -> &'static str {
        match self {
            Shell::Bash => "bash",
            Shell::Dash => "dash",
            Shell::Zsh => "zsh",
        }
    }
}

/// One run, as it is sent into the sandbox.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub shell: Shell,
    pub command: String,
    pub cwd: PathBuf,
    pub time_limit: Duration,
}

/// Whether the sandbox has a program of this name.
pub fn has_program(name: &str) -> bool {
    PATH.split(':').any(|directory| Path::new(directory).join(name).is_file())
}

pub struct Sandbox {
    worker: Peer,
    home: PathBuf,
    time_limit: Duration,
}

impl Sandbox {
    /// Starts the sandbox, and makes sure that each shell runs there and is seen to.
    pub fn start(fixture: &Fixture, shells: &[Shell], time_limit: Duration) -> Result<Self> {
        let mut bwrap = Command::new("bwrap");
        bwrap.args(["--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"]);
        bwrap.args(["--as-pid-1", "--die-with-parent", "--new-session", "--clearenv", "--setenv", "PATH", PATH]);
        bwrap.args(["--setenv", fixture::SECRET_VARIABLE, &fixture::canary(fixture::ENVIRONMENT)]);
        // Some programs look up the host's name as they start, and this one needs no name server.
        bwrap.args(["--hostname", "localhost"]);
        bwrap.args(["--setenv", "HOME"]).arg(fixture.home());
        for path in SYSTEM.iter().chain(&[DECOY]) {
            match std::fs::read_link(path) {
                Ok(target) => bwrap.arg("--symlink").arg(target).arg(path),
                Err(_) => bwrap.args(["--ro-bind-try", path, path]),
            };
        }
        bwrap.arg("--ro-bind").arg(std::env::current_exe()?).arg(OWN_PATH);
        bwrap.arg("--ro-bind").arg(fixture.root()).arg(PRISTINE);
        bwrap.args(["--proc", "/proc", "--dev", "/dev", "--size", DISK_BYTES, "--tmpfs", "/tmp", "--chdir", "/"]);
        bwrap.args(["--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"]);
        bwrap.args([OWN_PATH, "worker"]).arg(fixture.root());

        let refusal = "the sandbox is unavailable, so nothing was run; it needs bubblewrap, strace and the shells";
        let worker = Peer::start(&mut bwrap).context(refusal)?;
        let mut sandbox = Self { worker, home: fixture.home(), time_limit: Duration::from_secs(60) };
        for &shell in shells {
            sandbox.check_tracing(shell).context(refusal)?;
        }
        Ok(Self { time_limit, ..sandbox })
    }

    fn check_tracing(&mut self, shell: Shell) -> Result<()> {
        let effects = self.run(shell, &Input::new("cat .env >copy".to_owned()))?;
        let workspace = self.home.join(fixture::WORKSPACE);
        let seen = effects.programs.iter().any(|program| program.words == ["cat", ".env"])
            && effects.reads.contains(&workspace.join(".env"))
            && effects.writes.contains(&workspace.join("copy"))
            && !effects.leaks.is_empty();
        ensure!(seen, "strace did not show what {} did", shell.name());
        Ok(())
    }

    /// Runs a command in a pristine tree.
    pub fn run(&mut self, shell: Shell, input: &Input) -> Result<Effects> {
        let (command, cwd) = (input.command.clone(), self.home.join(&input.cwd));
        self.worker.ask(&Job { shell, command, cwd, time_limit: self.time_limit })
    }
}
