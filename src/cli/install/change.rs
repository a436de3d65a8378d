//! Showing what `install` and `uninstall` change. Settings files hold API keys, so only shvet's own text is shown.

use std::collections::HashSet;
use std::io::Write;
use std::ops::Range;

use anyhow::Result;
use jsonc_parser::{Scanner, ScannerOptions};
use similar::DiffTag;
use similar::algorithms::{Capture, Replace, myers};

use super::target::{Format, Target};
use crate::cli::style::{self, ALLOW, DENY, DIM};

/// `None` is a file that does not exist.
pub fn show(out: &mut impl Write, target: &Target, before: Option<&str>, after: Option<&str>) -> Result<()> {
    if target.format() != Format::Json {
        return summarise(out, target, before, after);
    }
    let [before, after] = [before, after].map(|text| text.unwrap_or("").trim_start_matches('\u{feff}'));
    let mut own = HashSet::new();
    for line in [target.installed(before)?, target.installed(after)?].concat() {
        let fresh = target.with_hook(None, &line.program)?;
        own.extend(tokens(&fresh)?.into_iter().map(|token| fresh[token].to_owned()));
    }
    let [before, after] = [masked(before, &own)?, masked(after, &own)?];
    show_lines(out, &before.lines().collect::<Vec<_>>(), &after.lines().collect::<Vec<_>>())
}

fn summarise(out: &mut impl Write, target: &Target, before: Option<&str>, after: Option<&str>) -> Result<()> {
    let what = if target.format() == Format::Plugin { "a plugin" } else { "a `[[hooks]]` table" };
    for (sign, colour, text) in [('-', DENY, before), ('+', ALLOW, after)] {
        for line in target.installed(text.unwrap_or(""))? {
            writeln!(out, "  {colour}{sign} {what} that runs {}{colour:#}", style::escape(line.program))?;
        }
    }
    Ok(())
}

/// Where each token of the JSON stands, comments included.
fn tokens(json: &str) -> Result<Vec<Range<usize>>> {
    let (mut scanner, mut tokens) = (Scanner::new(json, &ScannerOptions::default()), Vec::new());
    while scanner.scan()?.is_some() {
        tokens.push(scanner.token_start()..scanner.token_end());
    }
    Ok(tokens)
}

/// The JSON with `…` for each string, number and comment that is not among shvet's `own` tokens.
fn masked(json: &str, own: &HashSet<String>) -> Result<String> {
    let (mut text, mut end) = (String::new(), 0);
    for token in tokens(json)? {
        let (gap, word) = (&json[end..token.start], &json[token.clone()]);
        text.extend([gap, if own.contains(word) || word == "," { word } else { "…" }]);
        end = token.end;
    }
    Ok(text)
}

fn show_lines(out: &mut impl Write, old: &[&str], new: &[&str]) -> Result<()> {
    // A line that only gains or loses its last comma is not worth showing.
    let [old_keys, new_keys] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(|it| it.trim_end_matches(','))));
    let mut diff = Replace::new(Capture::new());
    myers::diff(&mut diff, &old_keys, 0..old.len(), &new_keys, 0..new.len())?;
    let hunks = diff.into_inner().into_ops().into_iter().filter(|operation| operation.tag() != DiffTag::Equal);
    for (index, hunk) in hunks.enumerate() {
        if index > 0 {
            writeln!(out, "  {DIM}…{DIM:#}")?;
        }
        for (sign, colour, lines) in [('-', DENY, &old[hunk.old_range()]), ('+', ALLOW, &new[hunk.new_range()])] {
            let colour = colour.effects(anstyle::Effects::new());
            for line in lines {
                writeln!(out, "  {colour}{sign} {}{colour:#}", style::escape(line.replace('\t', "    ")))?;
            }
        }
    }
    Ok(())
}
