//! The JSON answer, shared by the command line and the WASM module.

use core::fmt::Display;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Offer, Reason, Segment, Verdict};

/// Serializes whatever the closure iterates over.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl Serialize for Verdict<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_readings = self.readings().next().is_some();
        let mut answer = serializer.serialize_struct("Verdict", 8 + usize::from(has_readings))?;
        answer.serialize_field("decision", self.decision().name())?;
        answer.serialize_field("opaque", &self.is_opaque())?;
        answer.serialize_field("needs_person", &self.needs_person())?;
        answer.serialize_field("reasons", &List(|| self.reasons()))?;
        answer.serialize_field("segments", &List(|| self.segments()))?;
        if has_readings {
            answer.serialize_field("readings", &List(|| self.readings()))?;
        }
        answer.serialize_field("reads", &List(|| self.reads()))?;
        answer.serialize_field("writes", &List(|| self.writes()))?;
        answer.serialize_field("grants", &List(|| self.grants()))?;
        answer.end()
    }
}

impl Serialize for Reason<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut reason = serializer.serialize_struct("Reason", 3)?;
        reason.serialize_field("code", self.code().name())?;
        reason.serialize_field("message", &Text(self))?;
        reason.serialize_field("span", &[self.span().start, self.span().end])?;
        reason.end()
    }
}

impl Serialize for Segment<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut segment = serializer.serialize_struct("Segment", 2 + usize::from(!self.is_exact()))?;
        segment.serialize_field("text", &Text(self.text()))?;
        segment.serialize_field("words", &List(|| self.words()))?;
        if !self.is_exact() {
            segment.serialize_field("inexact", &true)?;
        }
        segment.end()
    }
}

impl Serialize for Offer<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut offer = serializer.serialize_struct("Offer", 3)?;
        offer.serialize_field("exact", &Text(self.exact()))?;
        offer.serialize_field("prefix", &self.prefix().map(Text))?;
        offer.serialize_field("dir", self.dir())?;
        offer.end()
    }
}
