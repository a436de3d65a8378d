//! Keeping suggested grants, at the person's word.

use std::io::Write;

use anyhow::Result;
use shvet::Grant;

use super::suggestions::Suggestion;
use crate::cli::dirs::Dirs;
use crate::cli::store::grants;
use crate::cli::style::{self, ASK, CODE, DIM};
use crate::cli::terminal::Terminal;

pub fn offer(out: &mut impl Write, suggestions: &[Suggestion], dirs: &Dirs) -> Result<()> {
    let Some(mut terminal) = Terminal::open().filter(|_| !suggestions.is_empty()) else { return Ok(()) };
    if !terminal.confirm("\n", "Go through these rules and keep some?") {
        return Ok(());
    }
    let mut kept = Vec::new();
    for (index, suggestion) in suggestions.iter().enumerate() {
        let intro = format!("\n{DIM}{}/{}{DIM:#} {}", index + 1, suggestions.len(), describe(suggestion, dirs));
        match terminal.choose(&intro, "Keep it? [y]es, [n]o, [d]one:", &["yes", "no", "done"]) {
            Some(0) => kept.push(Grant::new(&suggestion.rule, &suggestion.dir)?),
            Some(1) => {}
            Some(_) => break,
            None => return Ok(writeln!(out, "Nothing was kept.")?),
        }
    }
    if kept.is_empty() {
        return Ok(writeln!(out, "\nNothing was kept.")?);
    }
    grants::add(dirs, &kept, None)?;
    let kept = style::count(kept.len(), "grant");
    Ok(writeln!(
        out,
        "\nKept {kept}. Review with {CODE}shvet grant list{CODE:#}, undo with {CODE}shvet grant revoke{CODE:#}."
    )?)
}

fn describe(suggestion: &Suggestion, dirs: &Dirs) -> String {
    let Suggestion { rule, dir, saves, example, allows_any_code } = suggestion;
    let (place, saves) = (style::escape(dirs.abbreviate(dir)), style::count(*saves, "prompt"));
    let mut text = format!("{CODE}{}{CODE:#} in {place} saves about {saves}\n", style::escape(rule));
    if example != rule {
        let command = example.strip_prefix("bash(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(example);
        let example = style::shorten(&style::escape(command), style::width() - 15);
        text +=
            &format!("  {DIM}First seen: {example}{DIM:#}\n  It also allows uses that the agent has not tried yet.\n");
    }
    if *allows_any_code {
        text += &format!("  {ASK}It lets the agent run any code.{ASK:#}\n");
    }
    text
}
