//! shvet's answer, and the sentences that a person or a model is given for it.

use std::fmt::Display;

use shvet::{Decision, Reason, Verdict};

use crate::cli::dirs::Dirs;
use crate::cli::style;

/// How much of a reason a dialog or a model is given, since a reason may quote a very long word.
const MAX_REASON_CHARS: usize = 1000;

pub enum Answer {
    Allow,
    /// Put the question to a person, whatever the host's own rules allow. Where nobody can be asked it is a deny, which
    /// says what the user could change.
    NeedsPerson {
        reason: String,
        remedy: Option<String>,
    },
    Deny(String),
    /// Leave it to the host.
    NoOpinion,
    /// The same, with a word for the person where the host can show one.
    Remark(String),
}

impl Answer {
    /// The deny that a verdict calls for, if it does.
    pub fn denial(verdict: &Verdict) -> Option<Self> {
        let reason = || verdict.reasons().next().map_or_else(String::new, |reason| reason.to_string());
        (verdict.decision() == Decision::Deny).then(|| Self::Deny(reason()))
    }

    /// A deny, or the first reason that needs a person and `counts`. Any other ask is left to the host.
    pub fn objection(verdict: &Verdict, counts: impl Fn(&Reason) -> bool, dirs: &Dirs) -> Option<Self> {
        if !verdict.needs_person() {
            return Self::denial(verdict);
        }
        let reason = verdict.reasons().find(|reason| reason.needs_person() && counts(reason))?;
        Some(Self::NeedsPerson { reason: reason.to_string(), remedy: remedy(&reason, dirs) })
    }

    /// Staying silent on a failure would switch the deny rules off.
    pub fn failure(cause: impl Display) -> Self {
        Self::NeedsPerson {
            reason: format!("not every rule could be checked, because {cause}"),
            remedy: Some("put that right; `shvet doctor` checks the set-up".into()),
        }
    }

    /// `None` is no opinion.
    pub fn decision(&self, can_prompt: bool) -> Option<Decision> {
        match self {
            Self::Allow => Some(Decision::Allow),
            Self::NeedsPerson { .. } if can_prompt => Some(Decision::Ask),
            Self::NeedsPerson { .. } | Self::Deny(_) => Some(Decision::Deny),
            Self::NoOpinion | Self::Remark(_) => None,
        }
    }

    /// The sentences that go with the decision.
    pub fn text(&self, can_prompt: bool, is_file_tool: bool) -> String {
        let (noun, verb) = if is_file_tool { ("use of a file", "do") } else { ("command", "run") };
        match self {
            Self::Allow | Self::NoOpinion => "allowed by shvet".into(),
            Self::Remark(remark) => format!("shvet: {}.", sentence(remark)),
            Self::NeedsPerson { reason, .. } if can_prompt => format!("shvet: {}.", sentence(reason)),
            Self::NeedsPerson { reason, remedy } => format!(
                "shvet stopped this {noun}, which needs a person's approval: {}. Do not try it in another form. \
                 Ask the user to {verb} it{}.",
                sentence(reason),
                remedy.as_deref().map(|remedy| format!(", or to {}", sentence(remedy))).unwrap_or_default()
            ),
            Self::Deny(reason) => format!(
                "shvet denied this {noun}: {}. Do not try it in another form. Go on without it, or ask the user to \
                 {verb} it.",
                sentence(reason)
            ),
        }
    }
}

fn remedy(reason: &Reason, dirs: &Dirs) -> Option<String> {
    let policy = dirs.policy_file().map(|path| dirs.abbreviate(path)).unwrap_or_default();
    match reason.rule() {
        Some(rule) => Some(format!("take the rule `{}` out of {}", rule.text(), rule.origin().unwrap_or(&policy))),
        None => reason.lifting_rule().map(|rule| format!("add `{rule}` to `allow` in {policy}")),
    }
}

/// Hosts print reasons on a terminal.
fn sentence(text: &str) -> String {
    style::escape(style::shorten(text.trim_end_matches('.'), MAX_REASON_CHARS))
}
