//! A verdict together with what the person chose at shvet's own prompt.

use serde::Serialize;
use shvet::{Decision, Verdict};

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
    pub choice: Option<Choice>,
}

impl Ruling<'_> {
    pub fn decision(&self) -> Decision {
        self.choice.map_or(self.verdict.decision(), Choice::decision)
    }
}

/// The verdict's JSON. After a prompt, `decision` is the person's and `answer` is added.
impl Serialize for Ruling<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(choice) = self.choice else { return self.verdict.serialize(serializer) };
        let mut object = serde_json::to_value(self.verdict).map_err(serde::ser::Error::custom)?;
        object["decision"] = choice.decision().to_string().into();
        object["answer"] = choice.name().into();
        object.serialize(serializer)
    }
}
