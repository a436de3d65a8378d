//! A host's question and shvet's answer, in no host's words.

use std::fmt::Display;

use shvet::{Decision, Verdict};

use super::payload::Protocol;
use crate::cli::style;

/// How much of a reason a dialog or a model is given, since a reason may quote a very long word.
const MAX_REASON_CHARS: usize = 1000;

/// A shell command that a host is about to run.
#[derive(Default)]
pub struct Call {
    pub command: String,
    /// Where it runs. `None`, or a relative path, is unknown.
    pub cwd: Option<String>,
    /// Where the session began, which the model cannot choose as it can `cwd`.
    pub project: Option<String>,
    pub session: Option<String>,
    pub mode: Mode,
    /// Whether an allow would skip a prompt and do nothing more, such as widen a sandbox or start PowerShell.
    pub may_approve: bool,
    /// Whether the host's own rules could object to an allowed command, and be overridden.
    pub host_objects: Option<Objection>,
    /// What Claude Code's rules need to know of the call.
    pub claude: Option<ClaudeTool>,
    /// Codex's transcript, which holds what its payload leaves out.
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

pub type Objection = Box<dyn Fn(&Call, &Verdict) -> bool + Sync>;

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

pub enum Answer {
    Allow,
    /// Put the question to a person, whatever the host's own rules allow.
    Prompt(String),
    Deny(String),
    /// Leave it to the host.
    NoOpinion,
}

impl Answer {
    pub fn deny(reason: impl Display) -> Self {
        Self::Deny(format!(
            "shvet denied this command: {}. Do not try it in another form. Go on without it, or ask the user to run it.",
            sentence(reason)
        ))
    }

    /// The deny that a verdict calls for, if it does.
    pub fn denial(verdict: &Verdict) -> Option<Self> {
        let reason = || verdict.reasons().next().map_or_else(String::new, |reason| reason.to_string());
        (verdict.decision() == Decision::Deny).then(|| Self::deny(reason()))
    }

    /// A forced prompt or, where the host has none, a deny that says what the user can do: `remedy`.
    pub fn needs_person(reason: impl Display, remedy: impl Display, protocol: Protocol) -> Self {
        if protocol.can_prompt() {
            return Self::Prompt(format!("shvet: {}.", sentence(reason)));
        }
        Self::Deny(format!(
            "shvet stopped this command, which needs a person's approval: {}. Do not try it in another form. \
             Ask the user to {}.",
            sentence(reason),
            sentence(remedy)
        ))
    }

    /// Staying silent on a failure would switch the deny rules off.
    pub fn failure(cause: impl Display, protocol: Protocol) -> Self {
        let reason = format_args!("not every rule could be checked, because {cause}");
        Self::needs_person(reason, "put that right; `shvet doctor` checks the set-up", protocol)
    }

    /// The word that most hosts have for it, and the reason.
    pub fn parts(&self) -> Option<(&'static str, &str)> {
        match self {
            Self::Allow => Some(("allow", "allowed by shvet")),
            Self::Prompt(reason) => Some(("ask", reason)),
            Self::Deny(reason) => Some(("deny", reason)),
            Self::NoOpinion => None,
        }
    }
}

/// Hosts print reasons on a terminal.
fn sentence(text: impl Display) -> String {
    style::escape(style::shorten(text.to_string().trim_end_matches('.'), MAX_REASON_CHARS))
}

/// `text` as a JSON string.
pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("a string is always valid JSON")
}

/// A tool's own directory argument, which may be relative to the session's.
pub fn directory_of_call(session_dir: Option<&str>, argument: Option<String>) -> Option<String> {
    match argument.filter(|dir| !dir.is_empty()) {
        Some(dir) if dir.starts_with('/') => Some(dir),
        Some(dir) => Some(format!("{}/{dir}", session_dir.filter(|base| base.starts_with('/'))?)),
        None => session_dir.map(str::to_owned),
    }
}
