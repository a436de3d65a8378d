//! Verdicts as people read them. Whatever comes from a command is escaped on the way.

mod entry;
mod lines;
mod segments;
mod snippet;

use std::fmt::Write;

use anyhow::Result;
use shvet::{Decision, Reason, Verdict};

use super::checker::{Checker, Invocation};
use super::remedy::{self, Remedy};
use super::ruling::{Choice, Ruling};
use super::style::{self, CODE, DIM, STRONG, escape};
pub use lines::quoted;
use lines::{MAX_LISTED, capped, distinct};
use snippet::Underline;

/// As [`brief`], but a person who was asked has seen the reasons already.
pub fn ruling(checker: &Checker, invocation: Invocation, ruling: &Ruling) -> Result<String> {
    let (decision, colour) = (ruling.decision(), style::of(ruling.decision()));
    let (why, details) = match ruling.choice {
        None => return brief(checker, invocation, ruling),
        Some(Choice::Nobody) => ("there is no terminal to ask on", brief(checker, invocation, ruling)?),
        Some(Choice::No) => ("not approved", String::new()),
        Some(Choice::Once) => ("approved once", String::new()),
        Some(Choice::Session) => ("approved for this session", String::new()),
        Some(Choice::Always | Choice::Wider) => {
            ("approved from now on; `shvet grant revoke` takes it back", String::new())
        }
    };
    Ok(format!("{colour}{decision}{colour:#}: {why}\n{details}"))
}

/// The decision, the parts that caused it, and what would allow it.
fn brief(checker: &Checker, invocation: Invocation, ruling: &Ruling) -> Result<String> {
    let verdict = &ruling.verdict;
    if let Some((decision, why)) = &ruling.overruled {
        return Ok(headline_of(*decision, why));
    }
    let mut text = headline(verdict);
    if verdict.decision() != Decision::Allow {
        if invocation.file_use.is_none() {
            text += &snippet::render(invocation.command, &reason_underlines(verdict));
        }
        text += &reason_list(verdict, 1);
        text += &help(verdict, remedy::best(checker, invocation, verdict)?.into_iter());
    }
    Ok(text)
}

/// As [`brief`], with every segment accounted for and every remedy.
pub fn full(checker: &Checker, invocation: Invocation, ruling: &Ruling) -> Result<String> {
    let verdict = &ruling.verdict;
    let parts = segments::Parts::of(verdict);
    let mut text = match &ruling.overruled {
        Some((decision, why)) => headline_of(*decision, why) + "\nBy shvet's own policy it would be ",
        None => String::new(),
    };
    text += &headline(verdict);
    text += &snippet::render(invocation.command, &parts.underlines());
    text += &parts.table(&checker.dirs);
    if verdict.decision() != Decision::Allow && ruling.overruled.is_none() {
        text += &help(verdict, remedy::all(checker, invocation, verdict)?.into_iter());
        text.extend(entry::to_start_from(verdict, &checker.settings.programs));
    }
    Ok(text)
}

fn headline_of(decision: Decision, why: impl std::fmt::Display) -> String {
    let colour = style::of(decision);
    style::hang(&format!("{colour}{decision}{colour:#}: "), &format!("{STRONG}{}{STRONG:#}", quoted(why)))
}

fn headline(verdict: &Verdict) -> String {
    let (decision, colour) = (verdict.decision(), style::of(verdict.decision()));
    match verdict.reasons().next().filter(|_| decision != Decision::Allow) {
        Some(reason) => headline_of(decision, reason),
        None => format!("{colour}{decision}{colour:#}\n"),
    }
}

fn reason_underlines(verdict: &Verdict) -> Vec<Underline> {
    let underline =
        |reason: Reason| Underline { span: reason.span(), label: reason.code().name(), decision: verdict.decision() };
    verdict.reasons().take(MAX_LISTED).map(underline).collect()
}

/// The reasons, without repeats and after the first `skipped`, one a line.
pub fn reason_list(verdict: &Verdict, skipped: usize) -> String {
    let lines = capped(distinct(verdict.reasons()).skip(skipped), |line| line);
    lines.iter().map(|line| style::hang(&format!("  {DIM}={DIM:#} "), line)).collect()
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
