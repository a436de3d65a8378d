//! The summary as a page for people.

use std::io::{self, Write};

use anstyle::Style;
use shvet::Preset;

use super::groups::Group;
use super::suggestions::Suggestion;
use super::summary::{Listed, Summary};
use crate::cli::dirs::Dirs;
use crate::cli::style::{self, ASK, CODE, DENY, DIM, STRONG};
use crate::cli::upgrade::Upgrade;

const LABEL_WIDTH: usize = 24;
const MAX_GROUPS: usize = 10;

/// The answer first: which settings to switch on. Then what was stopped, and what would still ask.
pub fn write(out: &mut impl Write, summary: &Summary, dirs: &Dirs, width: usize) -> io::Result<()> {
    if let Some(best) = &summary.best {
        let (saves, asked) = (grouped(best.saves), counted(summary.asked, "prompt"));
        writeln!(out, "{STRONG}Save {saves} of {asked}{STRONG:#} with:\n  {CODE}{}{CODE:#}\n", best.line)?;
    }
    write_overview(out, summary, width)?;
    let title = if summary.best.is_some() { "What would still ask" } else { "What asks" };
    write_groups(out, (title, "by program or place; --list shows each command"), ASK, &summary.still_asking, width)?;
    write_rules(out, &summary.rules_after_best, dirs, width)
}

/// What was read, the chart of prompts, and what would have been stopped.
pub fn write_overview(out: &mut impl Write, summary: &Summary, width: usize) -> io::Result<()> {
    write_sources(out, summary)?;
    if summary.commands > 0 {
        write_chart(out, summary, width)?;
    }
    let heading = ("Stopped", "denied or put to a person, even with prompts off; `shvet explain CODE` says why");
    write_groups(out, heading, DENY, &summary.stopped, width)
}

fn write_sources(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let counts = &summary.counts;
    let (commands, files) = (counted(summary.commands, "command"), counted(counts.files, "file"));
    writeln!(out, "{STRONG}Replayed {commands}{STRONG:#} from {files}. Nothing was executed.")?;
    let hosts = counts
        .sources
        .iter()
        .filter_map(|(format, count)| Some(format!("{} {}", format.host()?.title(), grouped(*count))));
    let hosts = hosts.collect::<Vec<_>>().join(", ");
    if !hosts.is_empty() {
        writeln!(out, "{DIM}{hosts}{DIM:#}")?;
    }
    if let Some(place) = &counts.first_skipped {
        let lines = counted(counts.skipped, "line");
        writeln!(
            out,
            "{ASK}Skipped {lines}{ASK:#} (not a JSON object of a known shape), first at {}",
            style::escape(place)
        )?;
    }
    for fault in &counts.faults {
        writeln!(out, "{ASK}warning:{ASK:#} {}", style::escape(fault))?;
    }
    if summary.in_missing_directories > 0 {
        let commands = counted(summary.in_missing_directories, "command");
        writeln!(out, "{DIM}{commands} ran in a directory that is gone, and may be judged differently now.{DIM:#}")?;
    }
    Ok(())
}

fn write_chart(out: &mut impl Write, summary: &Summary, width: usize) -> io::Result<()> {
    writeln!(out, "\n{STRONG}Prompts{STRONG:#}")?;
    let (chart, recommended) = (Chart::new(summary.commands, width), Upgrade::recommended());
    let widest = recommended.with(Upgrade::of(&[Preset::Share, Preset::Cloud]));
    for (label, upgrade) in
        [("today", Upgrade::default()), ("with standard and deep", recommended), ("and share and cloud", widest)]
    {
        let left = summary.asked - summary.saved_by(upgrade);
        chart.row(out, label, ASK, left, &share(left, summary.commands))?;
    }
    Ok(())
}

fn write_groups(
    out: &mut impl Write,
    (title, note): (&str, &str),
    colour: Style,
    groups: &[Group],
    width: usize,
) -> io::Result<()> {
    if groups.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{STRONG}{title}{STRONG:#} {DIM}({note}){DIM:#}")?;
    let (shown, others) = groups.split_at(groups.len().min(MAX_GROUPS));
    let names: Vec<_> = shown.iter().map(|group| style::shorten(&style::escape(&group.name), width / 4)).collect();
    let name_width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    for (group, name) in shown.iter().zip(names) {
        let part = style::shorten(&style::escape(&group.part), width - name_width - 12);
        writeln!(out, "  {:>6}  {colour}{name:name_width$}{colour:#}  {part}", grouped(group.count))?;
    }
    if !others.is_empty() {
        let count = grouped(others.iter().map(|group| group.count).sum());
        writeln!(out, "  {count:>6}  {DIM}in {}{DIM:#}", counted(others.len(), "smaller group"))?;
    }
    Ok(())
}

fn write_rules(out: &mut impl Write, rules: &[Suggestion], dirs: &Dirs, width: usize) -> io::Result<()> {
    let Some(first) = rules.first() else { return Ok(()) };
    let place = |rule: &Suggestion| format!("in {}", style::escape(dirs.abbreviate(&rule.dir)));
    let total = counted(rules.iter().map(|rule| rule.saves).sum(), "prompt");
    let shared = rules.iter().all(|rule| rule.dir == first.dir).then(|| format!(", {}", place(first)));
    writeln!(
        out,
        "\n{STRONG}Grants that save the most of those{STRONG:#} {DIM}({total} together{}){DIM:#}",
        shared.as_deref().unwrap_or("")
    )?;
    let texts: Vec<_> = rules.iter().map(|rule| style::shorten(&style::escape(&rule.rule), width / 2)).collect();
    let text_width = texts.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    for (rule, text) in rules.iter().zip(texts) {
        let mut notes = Vec::from_iter(shared.is_none().then(|| format!("{DIM}{}{DIM:#}", place(rule))));
        notes.extend(rule.allows_any_code.then(|| format!("{ASK}runs any code{ASK:#}")));
        let padding = if notes.is_empty() { 0 } else { text_width + 2 };
        writeln!(out, "  {:>6}  {CODE}{text:padding$}{CODE:#}{}", grouped(rule.saves), notes.join("  "))?;
    }
    Ok(())
}

/// For when nobody is there to be asked.
pub fn write_how_to_keep(out: &mut impl Write, rules: &[Suggestion], dirs: &Dirs) -> io::Result<()> {
    let Some(Suggestion { rule, dir, .. }) = rules.iter().find(|rule| !rule.allows_any_code) else { return Ok(()) };
    let (rule, dir) = (style::shell_word(rule), style::shell_path(&dirs.abbreviate(dir)));
    writeln!(out, "\nRun this on a terminal to choose among them, or keep one with:")?;
    writeln!(out, "  {CODE}shvet grant add {rule} --dir {dir}{CODE:#}")
}

/// One line of `--list`.
pub fn write_listed(out: &mut impl Write, listed: &Listed, width: usize) -> io::Result<()> {
    let Listed { decision, code, part, .. } = listed;
    let remedy = match listed.allowed_by.join("+") {
        settings if !settings.is_empty() => settings,
        _ if listed.can_grant => "grant".into(),
        _ => "-".into(),
    };
    let (colour, part) = (style::of(*decision), style::shorten(&style::escape(part), width.saturating_sub(37).max(20)));
    writeln!(out, "{colour}{decision:4}{colour:#} {DIM}{code:17}{DIM:#} {CODE}{remedy:12}{CODE:#} {part}")
}

/// Bars that share one scale.
struct Chart {
    full: usize,
    cells: usize,
}

impl Chart {
    fn new(full: usize, width: usize) -> Self {
        Self { full, cells: width.saturating_sub(LABEL_WIDTH + 26).clamp(8, 50) }
    }

    fn row(&self, out: &mut impl Write, label: &str, colour: Style, count: usize, note: &str) -> io::Result<()> {
        const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
        let eighths = (count * self.cells * 8).div_ceil(self.full);
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        let (cells, digits) = (self.cells, grouped(self.full).len());
        writeln!(
            out,
            "  {label:LABEL_WIDTH$}{colour}{bar:cells$}{colour:#} {:>digits$}  {DIM}{note}{DIM:#}",
            grouped(count)
        )
    }
}

/// A share that is neither none nor all never reads as 0% or 100%.
fn share(part: usize, whole: usize) -> String {
    match (200 * part + whole) / (2 * whole) {
        0 if part > 0 => "<1%".into(),
        100 if part < whole => ">99%".into(),
        percent => format!("{percent}%"),
    }
}

fn grouped(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

fn counted(number: usize, noun: &str) -> String {
    style::count(number, noun).replacen(&number.to_string(), &grouped(number), 1)
}
