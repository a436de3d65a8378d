//! Verdicts as people read them. Whatever comes from a command is escaped on the way.

mod segments;
mod snippet;

use std::collections::HashSet;
use std::fmt::Write;

use anyhow::Result;
use shvet::{Decision, Reason, Verdict};

use super::judge::{Call, Judge, Ruling};
use super::prompt::Answer;
use super::remedy::{self, Remedy};
use super::style::{self, CODE, DIM, STRONG, escape};
use snippet::Mark;

/// How many reasons, segments, paths or lines of one list are shown.
const MAX_LISTED: usize = 12;
/// How many characters of a message or a segment are shown.
const MAX_QUOTED: usize = 400;

/// As [`brief`], but a person who was asked has seen the reasons already.
pub fn ruling(judge: &Judge, call: Call, ruling: &Ruling) -> Result<String> {
    let (decision, colour) = (ruling.decision(), style::of(ruling.decision()));
    let (why, details) = match ruling.answer {
        None => return brief(judge, call, &ruling.verdict),
        Some(Answer::Nobody) => ("there is no terminal to ask on", brief(judge, call, &ruling.verdict)?),
        Some(Answer::No) => ("not approved", String::new()),
        Some(Answer::Once) => ("approved once", String::new()),
        Some(Answer::Session) => ("approved for this session", String::new()),
        Some(Answer::Always | Answer::Wider) => {
            ("approved from now on; `shvet grant revoke` takes it back", String::new())
        }
    };
    Ok(format!("{colour}{decision}{colour:#}: {why}\n{details}"))
}

/// The decision, the parts that caused it, and what would allow it.
fn brief(judge: &Judge, call: Call, verdict: &Verdict) -> Result<String> {
    let mut text = headline(verdict);
    if verdict.decision() != Decision::Allow {
        text += &snippet::render(call.command, &reason_marks(verdict));
        text += &reason_list(verdict, 1);
        // Grants come as an exact and a wider remedy, and cost nothing to find.
        let has_wider = verdict.grants().any(|offer| offer.prefix().is_some());
        text += &help(verdict, remedy::find(judge, call, verdict)?.take(1 + usize::from(has_wider)));
    }
    Ok(text)
}

/// As [`brief`], with every segment accounted for and every remedy.
pub fn full(judge: &Judge, call: Call, verdict: &Verdict) -> Result<String> {
    let parts = segments::Parts::of(verdict);
    let mut text = headline(verdict);
    text += &snippet::render(call.command, &parts.marks());
    text += &parts.table(&judge.dirs);
    if verdict.decision() != Decision::Allow {
        text += &help(verdict, remedy::find(judge, call, verdict)?);
    }
    Ok(text)
}

fn headline(verdict: &Verdict) -> String {
    let (decision, colour) = (verdict.decision(), style::of(verdict.decision()));
    match verdict.reasons().next().filter(|_| decision != Decision::Allow) {
        Some(reason) => {
            style::hang(&format!("{colour}{decision}{colour:#}: "), &format!("{STRONG}{}{STRONG:#}", quoted(reason)))
        }
        None => format!("{colour}{decision}{colour:#}\n"),
    }
}

fn reason_marks(verdict: &Verdict) -> Vec<Mark> {
    let mark = |reason: Reason| Mark { span: reason.span(), label: reason.code().name(), decision: verdict.decision() };
    verdict.reasons().take(MAX_LISTED).map(mark).collect()
}

/// The reasons, without repeats and after the first `skipped`, one a line.
pub fn reason_list(verdict: &Verdict, skipped: usize) -> String {
    let lines = capped(distinct(verdict.reasons()).skip(skipped), |line| line);
    lines.iter().map(|line| style::hang(&format!("  {DIM}={DIM:#} "), line)).collect()
}

/// Each different message once, with its code.
fn distinct<'a>(reasons: impl Iterator<Item = Reason<'a>>) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    reasons.map(|reason| coded(&reason)).filter(move |line| seen.insert(line.clone()))
}

pub fn why_one_shot(verdict: &Verdict) -> &'static str {
    if verdict.is_opaque() {
        "This can only be approved once: shvet cannot see all that it would run or write."
    } else if verdict.reasons().any(|reason| reason.needs_person()) {
        "This can only be approved once: it meets a guard that needs a person each time."
    } else {
        "This can only be approved once: no grant could bound what it touches."
    }
}

fn help(verdict: &Verdict, remedies: impl Iterator<Item = Remedy>) -> String {
    let mut text = String::new();
    for Remedy { title, lines } in remedies {
        let _ = writeln!(text, "{STRONG}help:{STRONG:#} {title}");
        text.extend(
            capped(lines.iter(), |line| format!("{CODE}{line}{CODE:#}")).iter().map(|line| format!("    {line}\n")),
        );
    }
    if let Some(reason) = verdict.reasons().next().filter(|_| text.is_empty()) {
        let advice = match reason.rule().and_then(|rule| rule.origin()) {
            Some(origin) => format!("no grant or allow rule beats that rule; it comes from {}", escape(origin)),
            None if verdict.is_one_shot() => why_one_shot(verdict).replacen('T', "t", 1),
            None => "no grant or allow rule lifts this".into(),
        };
        let _ = writeln!(text, "{STRONG}note:{STRONG:#} {}", advice.trim_end_matches('.'));
        let _ = writeln!(
            text,
            "{STRONG}help:{STRONG:#} for more, run {CODE}shvet explain {}{CODE:#}",
            reason.code().name()
        );
    }
    format!("\n{text}")
}

/// A reason's message and its code.
fn coded(reason: &Reason) -> String {
    format!("{} {DIM}[{}]{DIM:#}", quoted(reason), reason.code().name())
}

/// The text escaped, and cut short if it is very long.
pub fn quoted(text: impl std::fmt::Display) -> String {
    escape(style::shorten(&text.to_string(), MAX_QUOTED))
}

/// The first few items as `show` writes them, then how many more there are.
fn capped<T>(mut items: impl Iterator<Item = T>, show: impl FnMut(T) -> String) -> Vec<String> {
    let mut shown: Vec<_> = items.by_ref().take(MAX_LISTED).map(show).collect();
    shown.extend(Some(items.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
    shown
}
