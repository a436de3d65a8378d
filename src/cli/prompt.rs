//! Putting an ask to the person, and keeping what they grant.

use std::fmt::Write;

use anyhow::Result;
use shvet::{Decision, Grant, Verdict};

use super::judge::{Call, Judge};
use super::remedy::Offers;
use super::report;
use super::store::grants;
use super::style::{self, ASK, CODE, DIM, STRONG, escape};
use super::terminal::Terminal;

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Once,
    Session,
    Always,
    Wider,
    No,
    /// There was no terminal to ask on.
    Nobody,
}

impl Answer {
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

/// One line of the menu.
struct Choice<'a> {
    answer: Answer,
    meaning: &'static str,
    keeps: &'a [Grant],
}

pub fn ask(judge: &Judge, call: Call, verdict: &Verdict) -> Result<Answer> {
    let Some(mut terminal) = Terminal::open() else { return Ok(Answer::Nobody) };
    let offers = Offers::of(verdict)?;
    let choices = choices(judge, &offers);

    let mut words: Vec<_> = choices.iter().map(|choice| choice.answer.name()).collect();
    let keys = words.iter().map(|word| &word[..1]).collect::<Vec<_>>().join("/");
    // Habit types "y", which picks the first choice and keeps nothing.
    words.push("yes");
    let picked = terminal.choose(&screen(judge, call, verdict, &choices)?, &format!("Allow it? [{keys}]"), &words);
    let Some(choice) = picked.map(|index| &choices[index % choices.len()]) else { return Ok(Answer::No) };

    if !choice.keeps.is_empty() {
        let session = judge.session.as_deref().filter(|_| choice.answer == Answer::Session);
        grants::add(&judge.dirs, choice.keeps, session)?;
    }
    Ok(choice.answer)
}

fn choices<'a>(judge: &Judge, offers: &'a Offers) -> Vec<Choice<'a>> {
    let can_keep = !offers.exact.is_empty();
    let menu: [(_, _, &[Grant], _); 5] = [
        (Answer::Once, "this time only", &[], true),
        (Answer::Session, "for the rest of this session", &offers.exact, can_keep && judge.session.is_some()),
        (Answer::Always, "from now on", &offers.exact, can_keep),
        (Answer::Wider, "from now on, and more like it", &offers.wider, !offers.wider.is_empty()),
        (Answer::No, "do not run it", &[], true),
    ];
    let offered = menu.into_iter().filter(|&(.., is_offered)| is_offered);
    offered.map(|(answer, meaning, keeps, _)| Choice { answer, meaning, keeps }).collect()
}

/// The command is shown whole, and its reasons after it, so that padding cannot push them off the screen.
fn screen(judge: &Judge, call: Call, verdict: &Verdict, choices: &[Choice]) -> Result<String> {
    let place = |dir: &str| escape(judge.dirs.abbreviate(dir));
    let mut text = format!("\n{ASK}shvet:{ASK:#} this command needs your approval, in {}\n\n", place(call.cwd));
    for line in call.command.trim_end_matches('\n').split('\n') {
        writeln!(text, "  {DIM}|{DIM:#} {STRONG}{}{STRONG:#}", escape(line))?;
    }
    writeln!(text, "\n{}", report::reason_list(verdict, 0))?;
    if verdict.is_one_shot() {
        writeln!(text, "  {}\n", report::why_one_shot(verdict))?;
    }
    for Choice { answer, meaning, keeps } in choices {
        let (key, rest) = answer.name().split_at(1);
        writeln!(text, "  {STRONG}[{key}]{STRONG:#}{rest:<8}{meaning}")?;
        for grant in keeps.iter().filter(|_| *answer != Answer::Session) {
            writeln!(
                text,
                "{:15}{CODE}{}{CODE:#} {DIM}in {}{DIM:#}",
                "",
                style::escape(grant.rule()),
                place(grant.dir())
            )?;
        }
    }
    Ok(text + "\n")
}
