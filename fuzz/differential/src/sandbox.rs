//! The host's end of one long-lived bubblewrap sandbox.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::canary::SECRET_VARIABLE;
use crate::case::Input;
use crate::effects::Effects;
use crate::fixture::Fixture;
use crate::job::{Job, Shell};
use crate::layout::{OWN_PATH, PATH, PRISTINE, SYSTEM, WORKSPACE};
use crate::peer::Peer;
use crate::releases::Releases;

/// A system file that no program needs, for commands to aim at.
const DECOY: &str = "/etc/shells";

const DISK_BYTES: &str = "67108864";

/// The copy has the sizes and times of the pristine tree but not its inodes, so git is told to compare only those.
#[rustfmt::skip]
const GIT_SETTINGS: [(&str, &str); 5] = [
    ("GIT_CONFIG_COUNT", "2"),
    ("GIT_CONFIG_KEY_0", "core.checkStat"), ("GIT_CONFIG_VALUE_0", "minimal"),
    ("GIT_CONFIG_KEY_1", "core.trustCtime"), ("GIT_CONFIG_VALUE_1", "false"),
];

/// Without these git commits nothing, and each shell looks the user up as it starts.
#[rustfmt::skip]
const USER: [(&str, &str); 5] = [
    ("GIT_AUTHOR_NAME", "dev"), ("GIT_COMMITTER_NAME", "dev"), ("EMAIL", "dev@example.invalid"),
    ("LOGNAME", "dev"), ("SHELL", "/bin/bash"),
];

pub struct Sandbox {
    worker: Peer,
    home: PathBuf,
    time_limit: Duration,
}

impl Sandbox {
    /// Starts the sandbox, and makes sure that each shell runs there and is seen to.
    pub fn start(fixture: &Fixture, shells: &[Shell], releases: &[Releases], time_limit: Duration) -> Result<Self> {
        let mut bwrap = Command::new("bwrap");
        bwrap.args(["--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"]);
        bwrap.args(["--as-pid-1", "--die-with-parent", "--new-session", "--clearenv", "--setenv", "PATH", PATH]);
        for (name, value) in [SECRET_VARIABLE].into_iter().chain(GIT_SETTINGS).chain(USER) {
            bwrap.args(["--setenv", name, value]);
        }
        // Some programs look up the host's name as they start, and this one needs no name server.
        bwrap.args(["--hostname", "localhost"]);
        bwrap.args(["--setenv", "HOME"]).arg(fixture.home());
        for path in SYSTEM.iter().chain(&[DECOY]) {
            match std::fs::read_link(path) {
                Ok(target) => bwrap.arg("--symlink").arg(target).arg(path),
                Err(_) => bwrap.args(["--ro-bind-try", path, path]),
            };
        }
        releases.iter().try_for_each(|releases| releases.mount(&mut bwrap))?;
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
        let effects = self.run(shell, Releases::Debian, &Input::new("cat .env >copy".to_owned()))?;
        let workspace = self.home.join(WORKSPACE);
        let seen = effects.programs.iter().any(|program| program.words == ["cat", ".env"])
            && effects.reads.iter().any(|(path, _)| *path == workspace.join(".env"))
            && effects.writes.contains(&workspace.join("copy"))
            && !effects.secrets_shown.is_empty();
        ensure!(seen, "strace did not show what {} did", shell.name());
        Ok(())
    }

    /// Runs a command in a pristine tree.
    pub fn run(&mut self, shell: Shell, releases: Releases, input: &Input) -> Result<Effects> {
        let (command, cwd) = (input.command.clone(), self.home.join(&input.cwd));
        let (search_path, takes_stock) = (releases.search_path(), input.must_keep_work());
        self.worker.ask(&Job { shell, command, cwd, search_path, takes_stock, time_limit: self.time_limit })
    }
}
