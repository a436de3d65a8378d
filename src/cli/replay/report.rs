//! The summary as a page for people.

use std::cmp::Reverse;
use std::io::{self, Write};

use anstyle::Style;
use shvet::Code;

use super::suggestions::Suggestion;
use super::summary::Summary;
use super::tally::{Change, Stopped};
use super::transcript::Format;
use crate::cli::dirs::Dirs;
use crate::cli::hook::Host;
use crate::cli::style::{self, ALLOW, ASK, CODE, DENY, DIM, STRONG};

const LABEL_WIDTH: usize = 24;
const TOP_REASONS: usize = 4;

pub fn write(out: &mut impl Write, summary: &Summary, dirs: &Dirs, width: usize) -> io::Result<()> {
    write_sources(out, summary)?;
    if summary.commands == 0 {
        return Ok(());
    }
    let chart = Chart::new(summary.commands, width);
    writeln!(out)?;
    for (label, colour, count) in
        [("allowed", ALLOW, summary.allowed), ("asked", ASK, summary.asked), ("denied", DENY, summary.denied)]
    {
        chart.row(out, label, colour, count, &share(count, summary.commands))?;
    }
    if summary.asked > 0 {
        write_savings(out, summary, &chart)?;
        write_reasons(out, summary, width)?;
        write_rules(out, &summary.rules, dirs, width)?;
    }
    Ok(())
}

fn write_sources(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    let counts = &summary.counts;
    let (commands, files) = (counted(summary.commands, "command"), counted(counts.files, "file"));
    writeln!(out, "{STRONG}Replayed {commands}{STRONG:#} from {files}. Nothing was executed.")?;
    let hosts = counts.sources.iter().filter_map(|(format, count)| {
        let host = match format {
            Format::Claude => Host::Claude,
            Format::Codex => Host::Codex,
            Format::Gemini => Host::Gemini,
            Format::Copilot => Host::Copilot,
            Format::Commands => return None,
        };
        Some(format!("{} {}", host.title(), grouped(*count)))
    });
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
    if summary.in_missing_directories > 0 {
        let commands = counted(summary.in_missing_directories, "command");
        writeln!(out, "{DIM}{commands} ran in a directory that is gone, and may be judged differently now.{DIM:#}")?;
    }
    Ok(())
}

fn write_savings(out: &mut impl Write, summary: &Summary, chart: &Chart) -> io::Result<()> {
    writeln!(out, "\n{STRONG}Prompts left with{STRONG:#}")?;
    let settings = summary.presets.iter().map(|(preset, saves)| (format!("presets = [\"{preset}\"]"), *saves));
    let deep = (summary.deep > 0).then(|| ("analysis = \"deep\"".to_owned(), summary.deep));
    let mut rows: Vec<_> = settings.chain(deep).map(|(label, saves)| (label, summary.asked - saves)).collect();
    rows.sort_by_key(|(_, left)| Reverse(*left));
    let has_settings = !rows.is_empty();
    rows.push(("every wider grant kept".into(), summary.left_with_grants));
    rows.extend(has_settings.then(|| ("all of these".into(), summary.left_with_everything)));
    for (label, left) in rows {
        chart.row(out, &label, ASK, left, &format!("saves {}", grouped(summary.asked - left)))?;
    }
    if has_settings {
        writeln!(out, "  {DIM}Settings go in the policy file that `shvet init` writes.{DIM:#}")?;
    }
    Ok(())
}

fn write_reasons(out: &mut impl Write, summary: &Summary, width: usize) -> io::Result<()> {
    writeln!(out, "\n{STRONG}Why they ask{STRONG:#} {DIM}(--list shows each command){DIM:#}")?;
    let mut reasons: Vec<_> = summary.reasons.iter().collect();
    reasons.sort_by_key(|(_, count)| Reverse(**count));
    reasons.truncate(TOP_REASONS);
    let name_width = reasons.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, count) in reasons {
        let meaning = name.parse::<Code>().map_or("", Code::summary);
        let meaning = style::shorten(meaning, width.saturating_sub(name_width + 13));
        writeln!(out, "  {:>6}  {name:name_width$}  {DIM}{meaning}{DIM:#}", grouped(*count))?;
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
        "\n{STRONG}Rules that save the most{STRONG:#} {DIM}({total} together{}){DIM:#}",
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
pub fn write_stopped(out: &mut impl Write, command: &str, stopped: &Stopped, width: usize) -> io::Result<()> {
    let lifts = stopped.lifted_by.iter().map(|change| match change {
        Change::Preset(preset) => preset.to_string(),
        Change::Deep => "deep".into(),
    });
    let lifts = lifts.chain(stopped.can_grant.then(|| "grant".into())).collect::<Vec<_>>().join(",");
    let (colour, decision) = (style::of(stopped.decision), stopped.decision.to_string());
    let code = stopped.code.map_or("", Code::name);
    let room = width.saturating_sub(37).max(20);
    let command = style::shorten(&style::escape(style::shorten(command, room)), room);
    let lifts = if lifts.is_empty() { "-" } else { &lifts };
    writeln!(out, "{colour}{decision:4}{colour:#} {DIM}{code:17}{DIM:#} {CODE}{lifts:12}{CODE:#} {command}")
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
