//! A verdict together with what the person chose at shvet's own prompt.

use serde::Serialize;
use serde_json::json;
use shvet::{Code, Decision, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Once,
    Session,
    Always,
    Wider,
    No,
    /// There was no terminal to ask on.
    Nobody,
}

impl Choice {
    pub fn name(self) -> &'static str {
        match self {
            Self::Once => "once",
            Self::Session => "session",
            Self::Always => "always",
            Self::Wider => "wider",
            Self::No => "no",
            Self::Nobody => "nobody",
        }
    }

    pub fn decision(self) -> Decision {
        if matches!(self, Self::No | Self::Nobody) { Decision::Deny } else { Decision::Allow }
    }
}

/// The gate's verdict, and what the person said if they were asked.
pub struct Ruling<'a> {
    pub verdict: Verdict<'a>,
    /// The stricter decision of the host's own rules, and why.
    pub overruled: Option<(Decision, String)>,
    pub choice: Option<Choice>,
}

impl Ruling<'_> {
    pub fn decision(&self) -> Decision {
        let unasked = self.overruled.as_ref().map_or(self.verdict.decision(), |(decision, _)| *decision);
        self.choice.map_or(unasked, Choice::decision)
    }
}

/// The verdict's JSON. After a prompt, `decision` is the person's and `answer` is added. A host's rule is the one reason.
impl Serialize for Ruling<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.choice.is_none() && self.overruled.is_none() {
            return self.verdict.serialize(serializer);
        }
        let mut object = serde_json::to_value(self.verdict).map_err(serde::ser::Error::custom)?;
        object["decision"] = self.decision().name().into();
        if let Some((decision, why)) = &self.overruled {
            let code = if *decision == Decision::Deny { Code::DenyRule } else { Code::AskRule };
            object["reasons"] = json!([{"code": code.name(), "message": why, "span": [0, 0]}]);
            object["needs_person"] = (self.decision() == Decision::Ask).into();
            object["grants"] = json!([]);
        }
        if let Some(choice) = self.choice {
            object["answer"] = choice.name().into();
        }
        object.serialize(serializer)
    }
}
