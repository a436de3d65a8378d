//! A gate for one workspace, with the settings that it was made from and the log.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shvet::limits::MAX_COMMAND_BYTES;
use shvet::{Decision, FileUse, Gate, OsFileSystem, Scratch, Settings, Verdict};

use super::config::Resolved;
use super::dirs::Dirs;
use super::hook::{HostRules, apply_host_rules};
use super::options::GateOptions;
use super::policy_file::Policy;
use super::ruling::Ruling;
use super::{log, style, warnings};

/// Judges the commands of one workspace.
pub struct Checker {
    pub dirs: Dirs,
    pub gate: Gate,
    /// What the gate was made from, for trying out changes.
    pub settings: Settings,
    pub session: Option<String>,
    /// What the workspace's policy would loosen, if it were trusted.
    pub ignored: Vec<Policy>,
    /// Whether the machine has a policy, under which no later one lifts a hazard.
    pub is_managed: bool,
    pub host_rules: Option<HostRules>,
    untrusted: Option<PathBuf>,
    lapsed_trust: Option<String>,
    log: bool,
}

/// A command, and the absolute directory that it runs in.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub command: &'a str,
    pub cwd: &'a str,
    /// With one, `command` is the path that a file tool is given.
    pub file_use: Option<FileUse>,
}

impl<'a> Invocation<'a> {
    /// An empty command is an error: it is most often a caller's unset variable, and must not pass for an allow.
    pub fn new(command: &'a str, cwd: &'a str) -> Result<Self> {
        ensure!(!command.trim_ascii_start().is_empty() || command.len() > MAX_COMMAND_BYTES, "the command is empty");
        Ok(Self { command, cwd, file_use: None })
    }

    pub fn judge<'v>(self, gate: &'v Gate, scratch: &'v mut Scratch) -> Verdict<'v> {
        match self.file_use {
            Some(how) => gate.check_path(how, self.command, self.cwd, &OsFileSystem, scratch),
            None => gate.check(self.command, self.cwd, &OsFileSystem, scratch),
        }
    }
}

impl Checker {
    /// The checker for commands that run in `cwd`.
    pub fn open(options: &GateOptions, cwd: &str) -> Result<Self> {
        let dirs = Dirs::from_env();
        let resolved = options.policy.config(&dirs)?.resolve(options.location.workspace(&dirs, cwd)?)?;
        warnings::print_all(&resolved);
        Self::new(dirs, resolved, options, options.policy.session(), cwd)
    }

    /// `start` is where the host's session is taken to have begun.
    pub fn new(
        dirs: Dirs,
        resolved: Resolved,
        options: &GateOptions,
        session: Option<&str>,
        start: &str,
    ) -> Result<Self> {
        let lapsed_trust = resolved.lapsed_trust();
        let Resolved { settings, log, headless, untrusted, ignored, is_managed, .. } = resolved;
        let mut settings = Settings { headless: headless || options.headless, ..settings };
        let host_rules = options.host.map(|host| apply_host_rules(host, &mut settings, start, &dirs));
        let (gate, session) = (Gate::new(settings.clone(), &OsFileSystem)?, session.map(str::to_owned));
        Ok(Self { dirs, gate, settings, session, ignored, is_managed, host_rules, untrusted, lapsed_trust, log })
    }

    /// Nobody is asked, and nothing is logged.
    pub fn rule<'a>(&'a self, invocation: Invocation, scratch: &'a mut Scratch) -> Ruling<'a> {
        let verdict = invocation.judge(&self.gate, scratch);
        let unless_headless = |(decision, why)| (if self.settings.headless { Decision::Deny } else { decision }, why);
        Ruling { verdict, overruled: self.overrule(invocation, &verdict).map(unless_headless), choice: None }
    }

    /// The stricter decision of the host's own rules, and why.
    pub fn overrule(&self, invocation: Invocation, verdict: &Verdict) -> Option<(Decision, String)> {
        self.host_rules.as_ref().filter(|_| invocation.file_use.is_none())?.overrule(invocation.command, verdict)
    }

    /// Logs a ruling if the policy says so. A log that cannot be written does not change the answer.
    pub fn record(&self, source: &str, invocation: Invocation, ruling: &Ruling) {
        if !self.log {
            return;
        }
        let mut entry = log::Entry::new(source, invocation.cwd, invocation.command, &ruling.verdict);
        entry.answer = ruling.choice.map(|choice| choice.name().into());
        entry.session = self.session.as_deref().map(log::short_name);
        if let Some(how) = invocation.file_use {
            entry = entry.of_file_tool(how);
        }
        if let Some((decision, why)) = &ruling.overruled {
            (entry.decision, entry.code, entry.reason) = (decision.to_string(), None, Some(log::field(why)));
        }
        entry.append(&self.dirs).unwrap_or_else(|error| style::warn(format_args!("{error:#}")));
    }

    pub fn warn_if_untrusted(&self) {
        let untrusted = || self.untrusted.as_deref().map(|file| warnings::untrusted(file, &self.dirs));
        self.lapsed_trust.clone().or_else(untrusted).into_iter().for_each(style::warn);
    }
}
