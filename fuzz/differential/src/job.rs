//! One run, as it is sent into the sandbox.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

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

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub shell: Shell,
    pub command: String,
    pub cwd: PathBuf,
    /// The value of `PATH`.
    pub search_path: String,
    /// Whether to find out what work the run destroys.
    pub takes_stock: bool,
    pub time_limit: Duration,
}
