//! The agents that shvet can stand in front of, and where each keeps its settings.

use std::env;
use std::path::{Path, PathBuf};

use crate::cli::dirs::Dirs;
use crate::policy::own_files_in;

/// The settings of a project that Claude Code does not share through git.
pub const CLAUDE_LOCAL_FILE: &str = "settings.local.json";
/// Claude Code's copy of the managed settings that a server sends.
pub const CLAUDE_REMOTE_FILE: &str = "remote-settings.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Cursor,
    Copilot,
    Opencode,
    Pi,
    Qwen,
    Kimi,
    Droid,
}

#[derive(Clone, Copy)]
struct Layout {
    name: &'static str,
    title: &'static str,
    /// The user's settings, from home.
    user_dir: &'static str,
    /// A variable that moves them, and the way to them from its value.
    moved_by: Option<(&'static str, &'static str)>,
    project_dir: &'static str,
    /// The file in either directory that `install` writes.
    hook_file: &'static str,
}

impl Host {
    #[rustfmt::skip]
    pub const ALL: [Self; 10] = [
        Self::Claude, Self::Codex, Self::Gemini, Self::Cursor, Self::Copilot, Self::Opencode, Self::Pi, Self::Qwen,
        Self::Kimi, Self::Droid,
    ];

    #[rustfmt::skip]
    fn layout(self) -> &'static Layout {
        match self {
            Self::Claude => &Layout {
                name: "claude", title: "Claude Code", user_dir: ".claude", moved_by: Some(("CLAUDE_CONFIG_DIR", "")),
                project_dir: ".claude", hook_file: "settings.json",
            },
            Self::Codex => &Layout {
                name: "codex", title: "Codex", user_dir: ".codex", moved_by: Some(("CODEX_HOME", "")),
                project_dir: ".codex", hook_file: "hooks.json",
            },
            Self::Gemini => &Layout {
                name: "gemini", title: "Gemini CLI", user_dir: ".gemini", moved_by: Some(("GEMINI_CLI_HOME", ".gemini")),
                project_dir: ".gemini", hook_file: "settings.json",
            },
            Self::Cursor => &Layout {
                name: "cursor", title: "Cursor", user_dir: ".cursor", moved_by: None,
                project_dir: ".cursor", hook_file: "hooks.json",
            },
            Self::Copilot => &Layout {
                name: "copilot", title: "Copilot CLI", user_dir: ".copilot", moved_by: Some(("COPILOT_HOME", "")),
                project_dir: ".github", hook_file: "hooks/shvet.json",
            },
            Self::Opencode => &Layout {
                name: "opencode", title: "OpenCode", user_dir: ".config/opencode",
                moved_by: Some(("XDG_CONFIG_HOME", "opencode")),
                project_dir: ".opencode", hook_file: "plugins/shvet.js",
            },
            Self::Pi => &Layout {
                name: "pi", title: "Pi", user_dir: ".pi/agent", moved_by: Some(("PI_CODING_AGENT_DIR", "")),
                project_dir: ".pi", hook_file: "extensions/shvet.js",
            },
            Self::Qwen => &Layout {
                name: "qwen", title: "Qwen Code", user_dir: ".qwen", moved_by: Some(("QWEN_HOME", "")),
                project_dir: ".qwen", hook_file: "settings.json",
            },
            Self::Kimi => &Layout {
                name: "kimi", title: "Kimi Code", user_dir: ".kimi-code", moved_by: Some(("KIMI_CODE_HOME", "")),
                project_dir: ".kimi-code", hook_file: "config.toml",
            },
            Self::Droid => &Layout {
                name: "droid", title: "Droid", user_dir: ".factory", moved_by: Some(("FACTORY_HOME_OVERRIDE", ".factory")),
                project_dir: ".factory", hook_file: "hooks.json",
            },
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.name().eq_ignore_ascii_case(name))
    }

    /// Its name on shvet's command line, which is also that of its own program.
    pub fn name(self) -> &'static str {
        self.layout().name
    }

    pub fn title(self) -> &'static str {
        self.layout().title
    }

    /// The directory of the user's settings. `None` means that there is no home.
    pub fn user_dir(self, dirs: &Dirs) -> Option<PathBuf> {
        let Layout { user_dir, moved_by, .. } = self.layout();
        let moved = moved_by.and_then(|(name, rest)| Some(dir_from_env(name)?.join(rest).components().collect()));
        moved.or_else(|| Some(Path::new(dirs.home.as_ref()?).join(user_dir)))
    }

    /// The directory of a project's settings.
    pub fn project_dir(self, project: &str) -> PathBuf {
        Path::new(project).join(self.layout().project_dir)
    }

    pub fn hook_file(self) -> &'static str {
        self.layout().hook_file
    }

    /// The files that can hold the hook or switch it off, the user's and the project's. The gate guards them by their usual
    /// names, but a variable or a link may move them.
    pub fn guarded_files(self, dirs: &Dirs, project: Option<&str>) -> impl Iterator<Item = String> {
        let Layout { user_dir, project_dir, hook_file, .. } = *self.layout();
        let places = [(user_dir, self.user_dir(dirs)), (project_dir, project.map(|project| self.project_dir(project)))];
        let paths = places.into_iter().filter_map(|(usual, dir)| Some((usual, dir?))).flat_map(move |(usual, dir)| {
            let others = own_files_in(usual).filter(move |name| *name != hook_file);
            others.chain([hook_file]).map(move |name| dir.join(name))
        });
        paths.filter_map(|path| path.into_os_string().into_string().ok())
    }
}

pub fn dir_from_env(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|dir| dir.is_absolute())
}
