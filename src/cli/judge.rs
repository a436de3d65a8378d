//! A gate with what the command line does around it: the prompt and the log.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;
use shvet::limits::MAX_COMMAND_BYTES;
use shvet::{Decision, Gate, OsFileSystem, Scratch, Settings, Verdict};

use super::config::Resolved;
use super::dirs::Dirs;
use super::options::GateOptions;
use super::prompt::{self, Answer};
use super::{log, style, warnings};

/// Judges the commands of one workspace.
pub struct Judge {
    pub dirs: Dirs,
    pub gate: Gate,
    /// What the gate was made from, for trying out changes.
    pub settings: Settings,
    pub session: Option<String>,
    /// The workspace's policy file, if part of it is ignored.
    pub untrusted: Option<PathBuf>,
    log: bool,
}

/// A command, and the absolute directory that it runs in.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub command: &'a str,
    pub cwd: &'a str,
}

impl<'a> Call<'a> {
    /// An empty command is an error: it is most often a caller's unset variable, and must not pass for an allow.
    pub fn new(command: &'a str, cwd: &'a str) -> Result<Self> {
        ensure!(!command.trim_ascii_start().is_empty() || command.len() > MAX_COMMAND_BYTES, "the command is empty");
        Ok(Self { command, cwd })
    }
}

/// The gate's verdict, and what the person said if they were asked.
pub struct Ruling<'a> {
    pub verdict: Verdict<'a>,
    pub answer: Option<Answer>,
}

impl Judge {
    /// The judge of commands that run in `cwd`.
    pub fn open(options: &GateOptions, cwd: &str) -> Result<Self> {
        let dirs = Dirs::from_env();
        let resolved = options.policy.config(&dirs)?.resolve(options.place.workspace(&dirs, cwd)?)?;
        warnings::print_slips(&resolved.settings.rules);
        Self::new(dirs, resolved, options)
    }

    pub fn new(dirs: Dirs, resolved: Resolved, options: &GateOptions) -> Result<Self> {
        let Resolved { settings, log, untrusted, .. } = resolved;
        let settings = Settings { headless: options.headless, ..settings };
        let gate = Gate::new(settings.clone(), &OsFileSystem)?;
        Ok(Self { dirs, gate, settings, session: options.policy.session().map(str::to_owned), untrusted, log })
    }

    /// The verdict alone, with nobody asked and nothing logged.
    pub fn verdict<'a>(&'a self, call: Call<'a>, scratch: &'a mut Scratch) -> Verdict<'a> {
        self.gate.check(call.command, call.cwd, &OsFileSystem, scratch)
    }

    /// Puts an ask to the person.
    pub fn consult<'a>(&'a self, call: Call<'a>, scratch: &'a mut Scratch) -> Result<Ruling<'a>> {
        let verdict = self.verdict(call, scratch);
        let answer = (verdict.decision() == Decision::Ask).then(|| prompt::ask(self, call, &verdict)).transpose()?;
        Ok(Ruling { verdict, answer })
    }

    /// Leaves an ask to the caller.
    pub fn rule<'a>(&'a self, call: Call<'a>, scratch: &'a mut Scratch) -> Ruling<'a> {
        Ruling { verdict: self.verdict(call, scratch), answer: None }
    }

    /// Logs a ruling if the policy says so. A log that cannot be written does not change the answer.
    pub fn record(&self, source: &str, call: Call, ruling: &Ruling) {
        if self.log {
            let entry = log::Entry::new(source, call.cwd, call.command, &ruling.verdict);
            let entry = log::Entry { answer: ruling.answer.map(|answer| answer.name().into()), ..entry };
            entry.append(&self.dirs).unwrap_or_else(|error| style::warn(format_args!("{error:#}")));
        }
    }

    pub fn warn_if_untrusted(&self) {
        if let Some(file) = &self.untrusted {
            let file = self.dirs.abbreviate(file);
            style::warn(format_args!("{file} can only tighten the policy until you run `shvet trust`"));
        }
    }
}

impl Ruling<'_> {
    pub fn decision(&self) -> Decision {
        self.answer.map_or(self.verdict.decision(), Answer::decision)
    }
}

/// The verdict's JSON. After a prompt, `decision` is the person's and `answer` is added.
impl Serialize for Ruling<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(answer) = self.answer else { return self.verdict.serialize(serializer) };
        let mut object = serde_json::to_value(self.verdict).map_err(serde::ser::Error::custom)?;
        object["decision"] = answer.decision().to_string().into();
        object["answer"] = answer.name().into();
        object.serialize(serializer)
    }
}
