//! What a user decides before any command is seen.

use alloc::{string::String, vec::Vec};
use core::{fmt, str::FromStr};

use super::{Code, Grant, Programs, Rule};
use crate::programs::Preset;

/// Everything that a [`Gate`](crate::Gate) is made from. The default has no workspace, so every path asks.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The project's directory, as an absolute path. Ordinary files in it may be read and written.
    pub workspace: Option<String>,
    /// What `~` and `$HOME` stand for, as an absolute path.
    pub home: Option<String>,
    /// Allow, ask and deny rules, in any order.
    pub rules: Vec<Rule>,
    /// Answers that the user has kept.
    pub grants: Vec<Grant>,
    /// The families of commands that are allowed as a whole.
    pub presets: Vec<Preset>,
    /// The kinds of hazard that need no person. Each is then an ordinary ask, which a rule or grant, but no preset, may allow.
    pub ignore_hazards: Vec<Code>,
    /// The catalog, with the user's own programs.
    pub programs: Programs,
    /// Absolute temporary directories besides `/tmp` and `/var/tmp`, such as `$TMPDIR`.
    pub temporary: Vec<String>,
    /// Further directories whose files are treated like the workspace's. Each is absolute or starts with `~/`.
    pub trusted: Vec<String>,
    /// Absolute files and directories that hold the gate's own settings, which nothing allows a command to change. Any
    /// `.shvet.toml`, shvet's usual directories under home and the agents' usual hook files need not be listed.
    pub own_files: Vec<String>,
    /// How much the analysis tries to prove.
    pub analysis: Analysis,
    /// What happens to a write inside the workspace.
    pub writes: Writes,
    /// Whether nobody is there to answer, so that ask becomes deny.
    pub headless: bool,
    /// Whether programs may be the BSD ones, as on macOS. A command must then pass under both readings of its options.
    pub bsd_tools: bool,
}

/// Settings that no gate can be made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingsError {
    /// This directory or file is not an absolute path.
    NotAbsolute(String),
    /// This rule or trusted directory starts with `~`, and there is no home.
    NoHome(String),
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAbsolute(path) => write!(f, "`{path}` is not an absolute path"),
            Self::NoHome(text) => write!(f, "`{text}` starts at `~`, but the home directory is not known"),
        }
    }
}

impl core::error::Error for SettingsError {}

/// A name that is none of the choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    name: String,
    choices: &'static str,
}

impl UnknownName {
    pub(super) fn new(name: &str, choices: &'static str) -> Self {
        Self { name: name.into(), choices }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not {}", self.name, self.choices)
    }
}

impl core::error::Error for UnknownName {}

/// Gives an enum its names, which are read without regard to case.
macro_rules! named {
    ($type:ident, $choices:literal, $($variant:ident = $name:literal),+) => {
        impl $type {
            /// The name in settings and answers.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $type {
            type Err = UnknownName;

            fn from_str(name: &str) -> Result<Self, UnknownName> {
                let found = [$(Self::$variant),+].into_iter().find(|choice| choice.name().eq_ignore_ascii_case(name));
                found.ok_or_else(|| UnknownName::new(name, $choices))
            }
        }
    };
}

/// The gate's answer, and the tier of a rule. They are ordered from the most lenient to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Decision {
    /// Run it.
    Allow,
    /// Let a person decide.
    Ask,
    /// Do not run it.
    Deny,
}

named!(Decision, "`allow`, `ask` or `deny`", Allow = "allow", Ask = "ask", Deny = "deny");

/// How much the analysis tries to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Analysis {
    /// Any substitution, arithmetic or inner shell makes a command opaque.
    #[default]
    Conservative,
    /// Those are followed wherever every value can be listed. It never allows or denies less than `Conservative`.
    Deep,
}

named!(Analysis, "`conservative` or `deep`", Conservative = "conservative", Deep = "deep");

/// What happens to a write of an ordinary file inside the workspace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Writes {
    /// It is allowed.
    #[default]
    Workspace,
    /// It asks, unless an `edit` rule or grant covers it.
    Ask,
    /// It is denied.
    Deny,
}

named!(Writes, "`workspace`, `ask` or `deny`", Workspace = "workspace", Ask = "ask", Deny = "deny");
