//! A gate for one workspace, with the settings that it was made from and the log.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shvet::limits::MAX_COMMAND_BYTES;
use shvet::{Gate, OsFileSystem, Scratch, Settings, Verdict};

use super::config::Resolved;
use super::dirs::Dirs;
use super::options::GateOptions;
use super::ruling::Ruling;
use super::{log, style, warnings};

/// Judges the commands of one workspace.
pub struct Checker {
    pub dirs: Dirs,
    pub gate: Gate,
    /// What the gate was made from, for trying out changes.
    pub settings: Settings,
    pub session: Option<String>,
    /// The workspace's policy file, if part of it is ignored.
    pub untrusted: Option<PathBuf>,
    lapsed_trust: Option<String>,
    log: bool,
}

/// A command, and the absolute directory that it runs in.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub command: &'a str,
    pub cwd: &'a str,
}

impl<'a> Invocation<'a> {
    /// An empty command is an error: it is most often a caller's unset variable, and must not pass for an allow.
    pub fn new(command: &'a str, cwd: &'a str) -> Result<Self> {
        ensure!(!command.trim_ascii_start().is_empty() || command.len() > MAX_COMMAND_BYTES, "the command is empty");
        Ok(Self { command, cwd })
    }
}

impl Checker {
    /// The checker for commands that run in `cwd`.
    pub fn open(options: &GateOptions, cwd: &str) -> Result<Self> {
        let dirs = Dirs::from_env();
        let resolved = options.policy.config(&dirs)?.resolve(options.location.workspace(&dirs, cwd)?)?;
        warnings::print_slips(&resolved.settings.rules);
        resolved.warnings.iter().for_each(style::warn);
        Self::new(dirs, resolved, options)
    }

    pub fn new(dirs: Dirs, resolved: Resolved, options: &GateOptions) -> Result<Self> {
        let lapsed_trust = resolved.lapsed_trust();
        let Resolved { settings, log, headless, untrusted, .. } = resolved;
        let settings = Settings { headless: headless || options.headless, ..settings };
        let gate = Gate::new(settings.clone(), &OsFileSystem)?;
        Ok(Self {
            dirs,
            gate,
            settings,
            session: options.policy.session().map(str::to_owned),
            untrusted,
            lapsed_trust,
            log,
        })
    }

    /// Nobody is asked, and nothing is logged.
    pub fn verdict<'a>(&'a self, invocation: Invocation<'a>, scratch: &'a mut Scratch) -> Verdict<'a> {
        self.gate.check(invocation.command, invocation.cwd, &OsFileSystem, scratch)
    }

    /// Logs a ruling if the policy says so. A log that cannot be written does not change the answer.
    pub fn record(&self, source: &str, invocation: Invocation, ruling: &Ruling) {
        if self.log {
            let entry = log::Entry::new(source, invocation.cwd, invocation.command, &ruling.verdict);
            let entry = log::Entry {
                answer: ruling.choice.map(|choice| choice.name().into()),
                session: self.session.clone(),
                ..entry
            };
            entry.append(&self.dirs).unwrap_or_else(|error| style::warn(format_args!("{error:#}")));
        }
    }

    pub fn warn_if_untrusted(&self) {
        if let Some(sentence) = &self.lapsed_trust {
            style::warn(sentence);
        } else if let Some(file) = &self.untrusted {
            let file = self.dirs.abbreviate(file);
            style::warn(format_args!("{file} can only tighten the policy until you run `shvet trust`"));
        }
    }
}
