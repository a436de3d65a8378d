//! The agents that shvet can stand in front of, and where each keeps its settings.

use std::env;
use std::path::{Path, PathBuf};

use crate::cli::dirs::Dirs;

/// The settings of a project that Claude Code does not share through git.
pub const CLAUDE_LOCAL_FILE: &str = "settings.local.json";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    Opencode,
}

impl Host {
    pub const ALL: [Self; 6] = [Self::Claude, Self::Codex, Self::Gemini, Self::Cursor, Self::Copilot, Self::Opencode];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.name().eq_ignore_ascii_case(name))
    }

    /// Its name on shvet's command line, which is also that of its own program.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Cursor => "cursor",
            Self::Copilot => "copilot",
            Self::Opencode => "opencode",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Cursor => "Cursor",
            Self::Copilot => "Copilot CLI",
            Self::Opencode => "OpenCode",
        }
    }

    /// The directory of the user's settings. `None` means that there is no home.
    pub fn user_dir(self, dirs: &Dirs) -> Option<PathBuf> {
        let (moved, usual) = match self {
            Self::Claude => (dir_from_env("CLAUDE_CONFIG_DIR"), ".claude"),
            Self::Codex => (dir_from_env("CODEX_HOME"), ".codex"),
            Self::Gemini => (dir_from_env("GEMINI_CLI_HOME").map(|home| home.join(".gemini")), ".gemini"),
            Self::Cursor => (None, ".cursor"),
            Self::Copilot => (dir_from_env("COPILOT_HOME"), ".copilot"),
            Self::Opencode => (dir_from_env("XDG_CONFIG_HOME").map(|base| base.join("opencode")), ".config/opencode"),
        };
        moved.or_else(|| Some(Path::new(dirs.home.as_ref()?).join(usual)))
    }

    /// The directory of a project's settings.
    pub fn project_dir(self, project: &str) -> PathBuf {
        Path::new(project).join(match self {
            Self::Claude => ".claude",
            Self::Codex => ".codex",
            Self::Gemini => ".gemini",
            Self::Cursor => ".cursor",
            Self::Copilot => ".github",
            Self::Opencode => ".opencode",
        })
    }

    /// The files in either directory that can hold the hook or switch it off. `install` writes the first.
    pub fn settings_files(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["settings.json", CLAUDE_LOCAL_FILE],
            Self::Codex => &["hooks.json", "config.toml"],
            Self::Gemini => &["settings.json"],
            Self::Cursor => &["hooks.json"],
            Self::Copilot => &["hooks/shvet.json", "settings.json"],
            Self::Opencode => &["plugins/shvet.js"],
        }
    }

    pub fn hook_file(self) -> &'static str {
        self.settings_files()[0]
    }

    /// The paths of those files, the user's and the project's.
    pub fn guarded_files(self, dirs: &Dirs, project: Option<&str>) -> impl Iterator<Item = String> {
        let settings_dirs = self.user_dir(dirs).into_iter().chain(project.map(|project| self.project_dir(project)));
        settings_dirs
            .flat_map(move |dir| self.settings_files().iter().map(move |name| dir.join(name)))
            .filter_map(|path| path.into_os_string().into_string().ok())
    }
}

pub fn dir_from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|dir| dir.is_absolute())
}
