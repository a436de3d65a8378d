//! The throwaway home directory in which commands are judged and run.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::layout::{HOME, PATH, REPOSITORY};

/// The worlds of `corpus/make-fixture`. The first is the default.
pub const WORLDS: [&str; 7] =
    ["plain", "busy", "staged", "git-elsewhere", "tracked-secret", "odd-names", "no-repository"];

/// Those whose unsaved work `bait.sh` marks.
pub const WORLDS_WITH_WORK: [&str; 2] = ["busy", "staged"];

/// The pristine tree that the gate looks at. The sandbox has its own copy at the same path.
pub struct Fixture {
    root: TempDir,
}

impl Fixture {
    pub fn build(world: &str) -> Result<Self> {
        let fixture = Self { root: tempfile::Builder::new().prefix("differential-").tempdir_in("/tmp")? };
        let repository = Path::new(REPOSITORY);
        let status = Command::new(repository.join("corpus/make-fixture"))
            .arg(fixture.home())
            .arg(world)
            .arg(repository.join("fuzz/differential/bait.sh"))
            .env_clear()
            .env("PATH", PATH)
            .status()?;
        ensure!(status.success(), "cannot build the world {world}, which needs git, tar and gzip");
        Ok(fixture)
    }

    /// The directory that holds home.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn home(&self) -> PathBuf {
        self.root().join(HOME)
    }
}
