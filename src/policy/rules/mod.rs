//! Rules and grants: reading them, and finding those that match.

mod allowing;
mod command;
mod comparison;
mod meaning;
mod paths;
mod restricting;
mod slips;

use alloc::{boxed::Box, string::String, vec::Vec};
use core::fmt;

use smallvec::SmallVec;

pub(super) use allowing::Allowing;
pub(super) use command::CommandPattern;
pub(super) use meaning::Certainty;
pub(super) use paths::{Anchors, PathRules, PathUse};
pub(super) use restricting::Restricting;

use super::Decision;

/// Where a rule stands among a gate's rules.
pub(super) type RuleId = u32;

/// The cap on a command's bytes times the `bash` rules tried on each segment: 64 rules at 1 MiB, or 1,000 at 64 KiB.
const MAX_MATCHING_WORK: usize = 64 << 20;

/// One allow, ask or deny rule, such as `bash(cargo test:*)`, `read(~/notes/**)` or `edit(docs/**)`.
///
/// ```
/// use shvet::{Decision, Rule};
///
/// assert!(Rule::new(Decision::Deny, "bash(git push:*)").is_ok());
/// assert!(Rule::new(Decision::Deny, "git push").is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    decision: Decision,
    text: Box<str>,
    origin: Option<String>,
    warning: Option<String>,
    message: Option<Box<str>>,
    /// Allow rules, which take what they match out of this one rule.
    exceptions: Vec<Rule>,
    pub(super) lifts_guards: bool,
    /// The rule as written, if that can be understood, then what a deny or ask rule with a slip was meant to be.
    pub(super) patterns: SmallVec<[Pattern; 1]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    Command(CommandPattern),
    /// Several commands or a redirect, such as `curl * | sh`, as the key of an outline.
    Outline(Vec<u8>),
    Path(PathUse, String),
}

impl Pattern {
    fn path_use(&self) -> Option<PathUse> {
        if let Self::Path(class, _) = self { Some(*class) } else { None }
    }
}

impl Rule {
    /// Reads a rule. One that cannot be understood, or that could never match, is an error. One with a slip of typing or
    /// pasting gets a [`warning`](Self::warning), and if it asks or denies, it also holds as it was plainly meant.
    pub fn new(decision: Decision, text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let written = pattern(decision, text);
        let Some(slips) = slips::find(text, |meant| pattern(decision, meant).is_ok()) else {
            let written = written.map_err(|cause| RuleError { rule: text.into(), cause })?;
            return Ok(Self::of(decision, text, [written].into()));
        };
        let warning = Some(slips.warning(decision, text, written.is_ok()));
        let meant = slips.meant.iter().filter(|_| decision != Decision::Allow).map(|meant| pattern(decision, meant));
        Ok(Self { warning, ..Self::of(decision, text, [written].into_iter().chain(meant).flatten().collect()) })
    }

    fn of(decision: Decision, text: &str, patterns: SmallVec<[Pattern; 1]>) -> Self {
        Self {
            decision,
            text: text.into(),
            origin: None,
            warning: None,
            message: None,
            exceptions: Vec::new(),
            lifts_guards: true,
            patterns,
        }
    }

    /// Says where the rule comes from, such as a file and line, for reasons to name.
    #[must_use]
    pub fn with_origin(self, origin: impl Into<String>) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// Gives a sentence for reasons to add, such as what to do instead.
    #[must_use]
    pub fn with_message(self, message: &str) -> Self {
        Self { message: Some(message.trim().into()), ..self }
    }

    /// Takes out of this deny or ask rule what `exception` matches. It matches narrowly, as an allow rule does, and allows
    /// nothing itself.
    ///
    /// ```
    /// use shvet::{Decision, Rule};
    ///
    /// let rule = Rule::new(Decision::Deny, "bash(npm:*)")?.except("bash(npm view:*)")?.with_message("Use bun.");
    /// assert!(rule.except("read(docs/**)").is_err());
    /// # Ok::<(), shvet::RuleError>(())
    /// ```
    pub fn except(mut self, exception: &str) -> Result<Self, RuleError> {
        let exception = Self::new(Decision::Allow, exception)?;
        let is_like = |own: &Pattern| exception.patterns.iter().all(|other| other.path_use() == own.path_use());
        let cause = if self.decision == Decision::Allow {
            "only a deny or ask rule has exceptions"
        } else if self.patterns.iter().any(|pattern| matches!(pattern, Pattern::Outline(_))) {
            "a rule that has an operator or a redirect has no exceptions"
        } else if !self.patterns.iter().any(is_like) {
            "an exception is of the same class as its rule"
        } else {
            self.exceptions.push(exception);
            return Ok(self);
        };
        Err(RuleError { rule: exception.text.into(), cause })
    }

    /// Keeps a `bash` allow rule from lifting a hazard that it names.
    #[must_use]
    pub fn lifting_no_hazard(self) -> Self {
        let is_command = self.patterns.iter().all(|pattern| pattern.path_use().is_none());
        Self { lifts_guards: self.lifts_guards && !is_command, ..self }
    }

    /// Keeps an allow rule from lifting the guard on a secret or protected file that it names. This is for rules that
    /// were written for another gate, such as an agent's own.
    #[must_use]
    pub fn lifting_no_guard(self) -> Self {
        Self { lifts_guards: false, ..self }
    }

    /// Makes a relative `read` or `edit` glob start from the absolute `directory`, instead of the workspace.
    #[must_use]
    pub fn starting_at(mut self, directory: &str) -> Self {
        for pattern in &mut self.patterns {
            if let Pattern::Path(_, glob) = pattern {
                *glob = paths::starting_at(glob, directory);
            }
        }
        self.exceptions = self.exceptions.into_iter().map(|exception| exception.starting_at(directory)).collect();
        self
    }

    /// Puts the home directory in place of `~` and `$HOME` in its commands.
    pub(super) fn set_home(&mut self, home: Option<&str>) {
        for pattern in &mut self.patterns {
            if let Pattern::Command(pattern) = pattern {
                pattern.set_home(home);
            }
        }
        self.exceptions.iter_mut().for_each(|exception| exception.set_home(home));
    }

    /// Whether it allows, asks or denies.
    pub fn decision(&self) -> Decision {
        self.decision
    }

    /// The rule as it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it comes from.
    pub fn origin(&self) -> Option<&str> {
        self.origin.as_deref()
    }

    /// What its author has to say to whoever meets it.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref().filter(|message| !message.is_empty())
    }

    /// Its exceptions, each as an allow rule.
    pub fn exceptions(&self) -> &[Rule] {
        &self.exceptions
    }

    /// The program that a `bash` rule spells out, if it names one.
    pub fn program(&self) -> Option<&str> {
        let Pattern::Command(pattern) = self.patterns.first()? else { return None };
        str::from_utf8(pattern.split_assignments().1?.split(|&byte| byte == 0).next()?).ok()
    }

    /// A sentence that names a slip of typing or pasting in the rule, and says what the rule is taken to mean.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Whether it is an allow rule under which a command can run whatever it likes, such as `bash(python3:*)`.
    pub fn allows_any_code(&self) -> bool {
        self.decision == Decision::Allow
            && matches!(&*self.patterns, [Pattern::Command(command)] if command.admits_any_code())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

fn split(text: &str) -> Option<(&str, &str)> {
    let (class, rest) = text.split_at(text.bytes().position(|byte| byte == b'(')?);
    Some((class.trim_ascii_end(), rest[1..].strip_suffix(')')?.trim_ascii_start()))
}

fn pattern(decision: Decision, text: &str) -> Result<Pattern, &'static str> {
    let (class, body) = split(text).ok_or("a rule looks like `bash(cargo test:*)`, `read(GLOB)` or `edit(GLOB)`")?;
    let classes = [("bash", None), ("read", Some(PathUse::Read)), ("edit", Some(PathUse::Edit))];
    let known = classes.into_iter().find(|(name, _)| class.eq_ignore_ascii_case(name));
    let (_, path_use) = known.ok_or("the class must be `bash`, `read` or `edit`")?;
    match path_use {
        _ if body.is_empty() => Err("there is nothing between the parentheses"),
        _ if body.as_bytes().contains(&0) => Err("it holds a NUL"),
        None => command::parse(decision, body),
        Some(path_use) => paths::check(body).map(|()| Pattern::Path(path_use, body.into())),
    }
}

/// An answer that the user has kept: an allow rule that holds in one directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    pub(super) rule: Rule,
    pub(super) dir: String,
}

impl Grant {
    /// Makes a grant of a rule and a directory, as an [`Offer`](crate::Offer) gives them. The directory is absolute and
    /// has no symlink in it.
    pub fn new(rule: &str, dir: &str) -> Result<Self, RuleError> {
        if !dir.starts_with('/') {
            return Err(RuleError { rule: rule.into(), cause: "a grant's directory must be an absolute path" });
        }
        let mut clean = String::with_capacity(dir.len());
        crate::text::path::follow(&mut clean, dir);
        let text = rule.trim();
        let patterns = [pattern(Decision::Allow, text).map_err(|cause| RuleError { rule: text.into(), cause })?].into();
        Ok(Self { rule: Rule::of(Decision::Allow, text, patterns), dir: clean })
    }

    /// The rule.
    pub fn rule(&self) -> &str {
        self.rule.text()
    }

    /// The directory.
    pub fn dir(&self) -> &str {
        &self.dir
    }
}

/// A rule that cannot be understood.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleError {
    rule: String,
    cause: &'static str,
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad rule `{}`: {}", self.rule, self.cause)
    }
}

impl core::error::Error for RuleError {}
