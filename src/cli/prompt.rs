//! Putting an ask to the person, and keeping what they grant.

use std::fmt::Write;

use anyhow::Result;
use shvet::{Decision, Grant, Scratch};

use super::checker::{Checker, Invocation};
use super::remedy::Offers;
use super::report;
use super::ruling::{Choice, Ruling};
use super::store::grants;
use super::style::{self, ASK, CODE, DIM, STRONG, escape};
use super::terminal::Terminal;

struct MenuLine<'a> {
    choice: Choice,
    meaning: &'static str,
    keeps: &'a [Grant],
}

/// Judges the command, and puts an ask to the person.
pub fn consult<'a>(checker: &'a Checker, invocation: Invocation<'a>, scratch: &'a mut Scratch) -> Result<Ruling<'a>> {
    let ruling = checker.rule(invocation, scratch);
    let choice = (ruling.decision() == Decision::Ask).then(|| ask(checker, invocation, &ruling)).transpose()?;
    Ok(Ruling { choice, ..ruling })
}

fn ask(checker: &Checker, invocation: Invocation, ruling: &Ruling) -> Result<Choice> {
    let Some(mut terminal) = Terminal::open() else { return Ok(Choice::Nobody) };
    let offers = Offers::of(&ruling.verdict)?;
    let menu = menu(checker, &offers);

    let mut words: Vec<_> = menu.iter().map(|line| line.choice.name()).collect();
    let keys = words.iter().map(|word| &word[..1]).collect::<Vec<_>>().join("/");
    // People type "y" from habit. It counts as "once", the first choice, which keeps no grant.
    words.push("yes");
    let picked = terminal.choose(&screen(checker, invocation, ruling, &menu)?, &format!("Allow it? [{keys}]"), &words);
    let Some(line) = picked.map(|index| &menu[index % menu.len()]) else { return Ok(Choice::No) };

    if !line.keeps.is_empty() {
        let session = checker.session.as_deref().filter(|_| line.choice == Choice::Session);
        grants::add(&checker.dirs, line.keeps, session)?;
    }
    Ok(line.choice)
}

fn menu<'a>(checker: &Checker, offers: &'a Offers) -> Vec<MenuLine<'a>> {
    let can_keep = !offers.exact.is_empty();
    let lines: [(_, _, &[Grant], _); 5] = [
        (Choice::Once, "this time only", &[], true),
        (Choice::Session, "for the rest of this session", &offers.exact, can_keep && checker.session.is_some()),
        (Choice::Always, "from now on", &offers.exact, can_keep),
        (Choice::Wider, "from now on, and more like it", &offers.wider, !offers.wider.is_empty()),
        (Choice::No, "do not run it", &[], true),
    ];
    let offered = lines.into_iter().filter(|&(.., is_offered)| is_offered);
    offered.map(|(choice, meaning, keeps, _)| MenuLine { choice, meaning, keeps }).collect()
}

/// The command is shown whole, and its reasons after it, so that padding cannot push them off the screen.
fn screen(checker: &Checker, invocation: Invocation, ruling: &Ruling, menu: &[MenuLine]) -> Result<String> {
    let verdict = &ruling.verdict;
    let place = |dir: &str| escape(checker.dirs.abbreviate(dir));
    let mut text = format!("\n{ASK}shvet:{ASK:#} this command needs your approval, in {}\n\n", place(invocation.cwd));
    for line in invocation.command.trim_end_matches('\n').split('\n') {
        writeln!(text, "  {DIM}|{DIM:#} {STRONG}{}{STRONG:#}", escape(line))?;
    }
    match &ruling.overruled {
        Some((_, why)) => writeln!(text, "\n  {DIM}={DIM:#} {}\n", report::quoted(why))?,
        None => writeln!(text, "\n{}", report::reason_list(verdict, 0))?,
    }
    if verdict.is_one_shot() {
        writeln!(text, "  {}\n", report::why_one_shot(verdict))?;
    }
    for MenuLine { choice, meaning, keeps } in menu {
        let (key, rest) = choice.name().split_at(1);
        writeln!(text, "  {STRONG}[{key}]{STRONG:#}{rest:<8}{meaning}")?;
        for grant in keeps.iter().filter(|_| *choice != Choice::Session) {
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
