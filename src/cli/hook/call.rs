//! A host's question, in no host's words.

use shvet::{FileUse, Verdict};

pub enum Action {
    Command(String),
    /// A file tool, by the host's name for it, and what it does to which paths.
    Files {
        tool: String,
        uses: Vec<(FileUse, String)>,
    },
}

/// Something that a host is about to do.
pub struct Call {
    pub action: Action,
    /// Where it runs. `None`, or a relative path, is unknown.
    pub cwd: Option<String>,
    /// Where the session began, which the model cannot choose as it can `cwd`.
    pub project: Option<String>,
    pub session: Option<String>,
    pub mode: Mode,
    /// The host's own name for its mode.
    pub mode_name: Option<String>,
    /// Whether an allow would skip a prompt and do nothing more, such as widen a sandbox or start PowerShell.
    pub may_approve: bool,
    /// Whether the host's own rules could object to an allowed command, and be overridden.
    pub host_objects: Option<Objection>,
    /// What Claude Code's rules need to know of the call.
    pub claude: Option<ClaudeTool>,
    /// Codex's transcript, which says where the session began.
    pub codex_transcript: Option<String>,
    /// What was wrong with the payload, if it could be read only once mended.
    pub fault: Option<String>,
}

impl Call {
    /// The absolute `cwd`, or else the project's directory.
    pub fn working_dir(&self) -> Option<&str> {
        absolute(&self.cwd).or(absolute(&self.project))
    }

    /// The absolute `project`, or else the working directory.
    pub fn project_dir(&self) -> Option<&str> {
        absolute(&self.project).or(absolute(&self.cwd))
    }
}

fn absolute(dir: &Option<String>) -> Option<&str> {
    dir.as_deref().filter(|dir| dir.starts_with('/'))
}

/// What a rule of Claude Code's can say about a call besides its command.
#[derive(Clone)]
pub struct ClaudeTool {
    pub name: String,
    /// The JSON of its arguments.
    pub input: String,
    /// In `auto` mode Claude Code sets broad allow rules aside, and a classifier answers in place of a prompt.
    pub heeds_allow_rules: bool,
}

pub type Objection = fn(&str, &Verdict) -> bool;

/// What the host lets the agent change.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// Nothing: only a command that is wholly read-only is approved.
    ReadOnly,
    /// It asks before an edit, or does not say.
    #[default]
    AskToEdit,
    AcceptEdits,
}

/// A tool's own directory argument, which may be relative to the session's.
pub fn directory_of_call(session_dir: Option<&str>, argument: Option<String>) -> Option<String> {
    match argument.filter(|dir| !dir.is_empty()) {
        Some(dir) if dir.starts_with('/') => Some(dir),
        Some(dir) => Some(format!("{}/{dir}", session_dir.filter(|base| base.starts_with('/'))?)),
        None => session_dir.map(str::to_owned),
    }
}
