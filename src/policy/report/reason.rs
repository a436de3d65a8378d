//! One reason for a decision, and its message.

use core::fmt::{self, Display, Formatter, Write};

use super::text::{Shown, write_command_rule, write_path_rule, write_word};
use super::{Code, Segment, Verdict, quote};
use crate::analysis::{Need, assigned_name};
use crate::policy::Rule;
use crate::policy::judge::{Basis, Finding};
use crate::policy::rules::PathUse;
use crate::programs::{Exclusion, Preset, exclusion, is_dev_assignment};
use crate::syntax::Span;
use crate::text::path;
use crate::world::Route;

/// One reason for a decision. It displays as a message, which may hold text from the command: pass it through
/// [`Escaped`](crate::syntax::Escaped) before it reaches a terminal.
#[derive(Clone, Copy)]
pub struct Reason<'a> {
    pub(super) verdict: Verdict<'a>,
    pub(super) finding: Finding,
}

impl<'a> Reason<'a> {
    /// Its kind.
    pub fn code(&self) -> Code {
        self.finding.code
    }

    /// The part of the command that it is about.
    pub fn span(&self) -> Span {
        self.finding.span
    }

    /// The rule that decided, or the rule of the grant that did.
    pub fn rule(&self) -> Option<&'a Rule> {
        self.finding.rule.map(|id| &self.verdict.gate.rules[id as usize])
    }

    /// The path that it is about.
    pub fn path(&self) -> Option<&'a str> {
        Some(self.verdict.findings.path(self.finding.path)).filter(|path| !path.is_empty() && !self.code().is_hazard())
    }

    /// The preset that covers the segment, or that would cover the segment or the path if it were on.
    pub fn preset(&self) -> Option<Preset> {
        if self.finding.preset.is_some() {
            return self.finding.preset;
        }
        let segment = self.segment()?;
        let is_on = |preset| self.verdict.gate.presets.has(preset);
        if self.code() == Code::Preset && segment.entry().or_dev && is_on(Preset::Dev) {
            return Some(Preset::Dev);
        }
        let Need::Presets(needed) = segment.need() else { return None };
        let is_foreign = matches!(
            self.verdict.findings.bases[segment.index.index()],
            Basis::Outside | Basis::NotInstalled | Basis::Withheld(_)
        );
        Preset::ALL
            .into_iter()
            .filter(|&preset| needed.has(preset))
            .find(|&preset| match self.code() {
                Code::Preset => is_on(preset),
                Code::Unlisted => !is_on(preset) && !is_foreign,
                _ => false,
            })
            .or(segment.entry().other_preset.filter(|_| self.code() == Code::Preset))
    }

    /// The allow rule that would lift this reason, if there is one.
    pub fn lifting_rule(&self) -> Option<impl Display + use<'a>> {
        let reason = *self;
        let command = match self.code() {
            Code::Unlisted | Code::Launcher => Some(self.segment().filter(|segment| segment.can_be_named())?),
            Code::SecretFile
            | Code::ProtectedFile
            | Code::ReadOutside
            | Code::WriteOutside
            | Code::WriteNeedsApproval => None,
            _ => return None,
        };
        let path = self.path().filter(|path| path.starts_with('/'));
        (command.is_some() || path.is_some()).then_some(Shown(move |f: &mut Formatter<'_>| {
            match command.map(|segment| segment.entry()) {
                Some(entry) => write_command_rule(f, reason.verdict.effects, entry.words, entry.assignments, false),
                None => write_path_rule(
                    f,
                    reason.finding.class,
                    path.unwrap_or(""),
                    "",
                    reason.verdict.gate.home.as_deref(),
                ),
            }
        }))
    }

    /// Whether a person must see the command even where a host would run it unasked: it is a hazard, meets an ask
    /// rule or a `read` deny rule, certainly reads a secret file or writes a guarded one, or changes shvet's own settings.
    pub fn needs_person(&self) -> bool {
        match self.code() {
            Code::AskRule | Code::ReadDenied | Code::OwnSettings => true,
            Code::SecretFile | Code::ProtectedFile => {
                !matches!(self.finding.route, Route::Mentioned | Route::Listed | Route::MaybeFound)
            }
            code => code.is_hazard(),
        }
    }

    /// The segment that it is about, which may be one of the [`readings`](Verdict::readings).
    pub fn segment(&self) -> Option<Segment<'a>> {
        self.finding.segment.map(|index| Segment { verdict: self.verdict, index })
    }

    /// The path in backticks, and the link that leads to it.
    fn short_path(&self) -> impl Display {
        Shown(|f: &mut Formatter<'_>| {
            let shorten = |run| self.verdict.gate.shorten(self.verdict.findings.path(run));
            let ((start, rest), link) = (shorten(self.finding.path), shorten(self.finding.link));
            write!(f, "`{start}{rest}`")?;
            if link.1.is_empty() { Ok(()) } else { write!(f, " (through the link in `{}{}`)", link.0, link.1) }
        })
    }

    fn named_rule(&self) -> impl Display {
        Shown(|f: &mut Formatter<'_>| {
            let Some(rule) = self.rule() else { return f.write_str("a rule") };
            let (text, tier) = (rule.text(), rule.decision().name());
            match (self.finding.rule.and_then(|id| self.verdict.gate.grant_dir(id)), rule.origin()) {
                (Some(dir), _) => write!(f, "the grant `{text}` in {dir}"),
                (None, Some(origin)) => write!(f, "the {tier} rule `{text}` ({origin})"),
                (None, None) => write!(f, "the {tier} rule `{text}`"),
            }
        })
    }

    fn rule_message(&self) -> impl Display {
        let message = self.rule().and_then(Rule::message);
        Shown(move |f: &mut Formatter<'_>| message.map_or(Ok(()), |message| write!(f, ": {message}")))
    }

    /// The segment's program and the words that tell it apart, such as `cargo test`.
    fn program(&self) -> impl Display {
        Shown(|f: &mut Formatter<'_>| {
            let Some(segment) = self.segment() else { return f.write_str("the command") };
            let mut before = '`';
            for word in segment.words().take(usize::from(segment.entry().wider).max(1)) {
                f.write_char(core::mem::replace(&mut before, ' '))?;
                write_word(f, word)?;
            }
            f.write_char('`')
        })
    }

    fn write_unlisted(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (program, Some(segment)) = (self.program(), self.segment()) else { return Ok(()) };
        let (entry, effects) = (segment.entry(), self.verdict.effects);
        if entry.raised_by.is_some() {
            return Reason { finding: Finding { segment: entry.raised_by, ..self.finding }, ..*self }.write_unlisted(f);
        }
        let cause = segment.words().nth(entry.cause as usize).filter(|_| entry.cause >= u32::from(entry.wider).max(1));
        match (self.preset(), cause, self.verdict.findings.bases[segment.index.index()]) {
            (Some(preset), ..) => write!(f, "{program} needs a rule, a grant or the `{preset}` preset"),
            (.., Basis::Withheld(why)) if matches!(entry.need, Need::Presets(_)) => write!(f, "{program} {why}"),
            (.., Basis::NotInstalled) => {
                write!(f, "{program} would download a tool that the project has not installed")
            }
            (.., Basis::Outside) if matches!(entry.need, Need::Presets(_)) => {
                write!(f, "{program} would work or run code outside the workspace, where no preset holds")
            }
            _ if entry.assignments > 0 => {
                let mut assignments = entry.words.take(entry.assignments).iter().map(|word| effects.word(word));
                let at_fault = assignments.find(|assignment| !is_dev_assignment(assignment));
                let name = assigned_name(at_fault.unwrap_or(effects.word(entry.words.start)));
                write!(f, "{program} with `{name}` set is not known to be read-only")
            }
            (_, Some(cause), _) if cause.len() <= MAX_QUOTED_BYTES => {
                write!(f, "{program} with `{cause}` is not known to be read-only")
            }
            _ => write!(f, "{program} is not known to be read-only"),
        }
    }

    fn write_guarded(&self, f: &mut Formatter<'_>, what: &str) -> fmt::Result {
        let (program, path) = (self.program(), self.short_path());
        match (self.finding.route, self.finding.class) {
            (Route::Mentioned | Route::Listed, _) => write!(f, "{program} names {path}, {what}"),
            (Route::Found | Route::MaybeFound, PathUse::Read) => {
                write!(f, "{program} would open {path}, {what}")?;
                match self.segment().and_then(|segment| segment.words().next()).and_then(exclusion) {
                    Some(Exclusion::Option { before, sign, after }) => {
                        let name = [sign, path::file_name(self.path().unwrap_or(""))].concat();
                        write!(f, "; leave it out with {before}{}{after}", quote(&name))
                    }
                    Some(Exclusion::Other(advice)) => write!(f, "; {advice}"),
                    None => Ok(()),
                }
            }
            (_, PathUse::Read) => write!(f, "{program} reads {path}, {what}"),
            (_, PathUse::Edit) => write!(f, "{program} writes {path}, {what}"),
        }
    }
}

/// A longer word is not repeated in a message, whose span points at it anyway.
const MAX_QUOTED_BYTES: usize = 60;

impl Segment<'_> {
    fn can_be_named(&self) -> bool {
        self.verdict.effects.can_be_named(self.entry())
    }
}

impl Display for Reason<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (program, path, rule) = (self.program(), self.short_path(), self.named_rule());
        match (self.code(), self.path().is_some()) {
            (code, _) if code.is_hazard() => f.write_str(self.verdict.findings.path(self.finding.path)),
            (Code::DenyRule | Code::AskRule | Code::ReadDenied | Code::AllowRule | Code::Grant, true) => {
                let verb = if self.finding.class == PathUse::Read { "reads" } else { "writes" };
                write!(f, "{program} {verb} {path}, which {rule} matches{}", self.rule_message())
            }
            (Code::DenyRule | Code::AskRule | Code::AllowRule | Code::Grant, _) => {
                write!(f, "{program} matches {rule}{}", self.rule_message())
            }
            (Code::PossibleMatch, _) => write!(f, "{program} could match {rule}, depending on a word's value"),
            (Code::GitWrite, _) => write!(f, "{program} writes {path}, which is git's own; use a git command"),
            (Code::Wipe, true) => write!(f, "{program} would wipe {path}"),
            (Code::SecretFile, _) => self.write_guarded(f, "which may hold a secret"),
            (Code::ProtectedFile, _) => self.write_guarded(f, "which runs code later or holds permissions"),
            (Code::OwnSettings, true) => self.write_guarded(f, "which holds shvet's own settings"),
            (Code::ReadOutside, _) => write!(f, "{program} reads {path}, outside the workspace"),
            (Code::WriteOutside, _) => write!(f, "{program} writes {path}, outside the workspace"),
            (Code::WritesDenied | Code::WriteNeedsApproval, _) => {
                write!(f, "{program} writes {path}, and the setting `writes` is `{}`", self.verdict.gate.writes)
            }
            (Code::GlobSymlink, true) => write!(f, "the glob's directory holds the symlink {path}; name the files"),
            (Code::GlobMatch, true) => write!(f, "the name of {path} would change the command's meaning"),
            (Code::UnprovenPath, true) => write!(f, "where {path} leads when the command gets there cannot be seen"),
            (Code::LargeWalk, true) => write!(f, "{path} holds too many files to check; search less of it"),
            (Code::ForeignRepository, true) => {
                write!(f, "git would use the repository in {path}, which may name programs to run")
            }
            (Code::Launcher, _) => {
                write!(f, "{program} may run code that cannot be seen here, which only an exact allow rule covers")
            }
            (Code::Unlisted, _) => self.write_unlisted(f),
            (Code::KnownSafe, _) if self.segment().is_some_and(|segment| segment.writes().next().is_some()) => {
                write!(f, "{program} is known to be harmless, and its output goes to a file that may be written")
            }
            (Code::KnownSafe, _) => write!(f, "{program} is known to be read-only"),
            (Code::Preset, _) => match self.preset().map(Preset::name) {
                Some(name) => write!(f, "{program} is covered by the `{name}` preset"),
                None => write!(f, "{program} is covered by a preset"),
            },
            (code, _) => {
                let sentence = self.finding.detail.unwrap_or(code.summary()).trim_end_matches('.');
                let (first, rest) = sentence.split_at_checked(1).unwrap_or(("", sentence));
                first.bytes().try_for_each(|first| f.write_char(first.to_ascii_lowercase().into()))?;
                f.write_str(rest)
            }
        }
    }
}
