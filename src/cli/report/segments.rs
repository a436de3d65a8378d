//! A verdict sorted by segment: what each one reads and writes, and what decided it.

use std::fmt::Write;

use shvet::syntax::Span;
use shvet::{Decision, Reason, Segment, Verdict};

use super::lines::{MAX_LISTED, capped, distinct, quoted};
use super::snippet::Underline;
use crate::cli::dirs::Dirs;
use crate::cli::style::{self, DIM, STRONG};

/// How many segments are looked at. Those with an objection come first, so the deciding one is always among them.
const MAX_PARTS: usize = 4 * MAX_LISTED;

pub struct Parts<'a> {
    decision: Decision,
    parts: Vec<Part<'a>>,
    /// Objections to something that is no segment, such as a syntax error.
    general: Vec<Reason<'a>>,
    left_out: usize,
    /// Whether every objection is listed. The deny of `make; rm -rf /` lists none for `make`, though that would ask.
    is_complete: bool,
}

struct Part<'a> {
    segment: Segment<'a>,
    objections: Vec<Reason<'a>>,
}

impl<'a> Parts<'a> {
    pub fn of(verdict: &Verdict<'a>) -> Self {
        let decision = verdict.decision();
        let mut parts: Vec<_> = verdict.segments().map(|segment| Part { segment, objections: Vec::new() }).collect();
        let mut general = Vec::new();
        for reason in verdict.reasons().filter(|_| decision != Decision::Allow).take(MAX_PARTS) {
            match owner(&parts, &reason) {
                Some(index) => parts[index].objections.push(reason),
                None => general.push(reason),
            }
        }
        let total = parts.len();
        let mut room = MAX_PARTS - parts.iter().filter(|part| !part.objections.is_empty()).count();
        parts.retain(|part| !part.objections.is_empty() || room.checked_sub(1).map(|less| room = less).is_some());
        let is_complete =
            decision == Decision::Allow || decision == Decision::Ask && verdict.reasons().nth(MAX_PARTS).is_none();
        Self { decision, left_out: total - parts.len(), parts, general, is_complete }
    }

    pub fn underlines(&self) -> Vec<Underline> {
        let underline =
            |reason: &Reason| Underline { span: reason.span(), label: reason.code().name(), decision: self.decision };
        let objections = self.parts.iter().flat_map(|part| &part.objections).chain(&self.general).map(underline);
        let passes =
            self.parts.iter().filter(|part| self.is_complete && part.objections.is_empty()).filter_map(|part| {
                Some(Underline {
                    span: part.segment.span(),
                    label: part.segment.basis()?.code().name(),
                    decision: Decision::Allow,
                })
            });
        objections.chain(passes).take(MAX_LISTED).collect()
    }

    pub fn table(&self, dirs: &Dirs) -> String {
        let mut text = String::new();
        for Part { segment, objections } in &self.parts {
            let words = quoted(segment.text());
            let _ = writeln!(text, "\n  {STRONG}{}{STRONG:#}", if words.is_empty() { "(no program)" } else { &words });
            if let Some(basis) = segment.basis().filter(|_| self.is_complete && objections.is_empty()) {
                text += &rows(Decision::Allow, &[basis]);
            }
            text += &rows(self.decision, objections);
            let place = |path: &str| quoted(dirs.abbreviate(path));
            for (verb, paths) in
                [("reads", capped(segment.reads(), place)), ("writes", capped(segment.writes(), place))]
            {
                for (index, path) in paths.iter().enumerate() {
                    let _ = writeln!(text, "    {DIM}{:<7}{DIM:#}{path}", if index == 0 { verb } else { "" });
                }
            }
        }
        if self.left_out > 0 {
            let _ = writeln!(text, "\n  and {}", style::count(self.left_out, "more segment"));
        }
        if !self.general.is_empty() {
            let _ = writeln!(text, "\n  {DIM}the command as a whole{DIM:#}");
            text += &rows(self.decision, &self.general);
        }
        text
    }
}

/// The part that a reason is about. One about a command that a segment launches stands under that segment.
fn owner(parts: &[Part], reason: &Reason) -> Option<usize> {
    let own = reason.segment().and_then(|segment| parts.iter().position(|part| part.segment == segment));
    own.or_else(|| parts.iter().position(|part| contains(part.segment.span(), reason.span())))
}

fn rows(decision: Decision, reasons: &[Reason]) -> String {
    let colour = style::of(decision);
    let lead = format!("    {colour}{decision:<7}{colour:#}");
    distinct(reasons.iter().copied()).map(|line| style::hang(&lead, &line)).collect()
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
