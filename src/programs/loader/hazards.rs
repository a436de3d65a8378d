//! The tables of `catalog/hazards/*.toml` to their records.

use alloc::{collections::BTreeMap, string::String, vec::Vec};

use serde::Deserialize;

use super::super::catalog::*;
use super::{Loader, Names, Result, Table, parse, store};
use crate::code::Code;

/// One program. `docs/adding-a-hazard.md` describes each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct HazardTable {
    pub also: String,
    pub marks: String,
    pub options: String,
    pub harmless: Vec<String>,
    pub runs: Vec<String>,
    pub harms: Vec<HarmTable>,
    pub passes: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HarmTable {
    pub code: String,
    pub when: Vec<String>,
    #[serde(default)]
    pub unless: Vec<String>,
    pub reads: Option<String>,
    pub subject: Option<String>,
    #[serde(default)]
    pub what: String,
    #[serde(default)]
    pub otherwise: String,
    pub instead: String,
    pub stops: Vec<String>,
}

impl Catalog {
    /// This catalog with these hazards.
    pub fn with_hazards(&self, tables: &BTreeMap<String, HazardTable>) -> Result<Self> {
        let no_entries = BTreeMap::new();
        let (mut loader, mut names) = (Loader::new(self, &no_entries), Names::new());
        for (name, table) in tables {
            loader.current = name;
            let program = loader.hazardous(table)?;
            let row = store(&mut loader.catalog.hazardous, [program]).0;
            for name in table.also.split_whitespace().chain([name.as_str()]) {
                if names.insert(name.into(), row).is_some() {
                    return Err(loader.fault(name, "is the name of another entry"));
                }
            }
        }
        loader.catalog.hazardous_programs = loader.list(names);
        Ok(loader.catalog)
    }
}

impl Loader<'_> {
    fn hazardous(&mut self, table: &HazardTable) -> Result<Hazardous> {
        let (marks, unlisted) = (table.marks.clone(), table.options.clone());
        let (mut syntax, mut has_options) = (None, true);
        if !marks.is_empty() || !unlisted.is_empty() {
            let entry =
                self.entry("", &Table { marks, unlisted, operands: Some(String::new()), ..Table::default() }, None)?;
            has_options = !entry.has(Marker::TextOnly);
            syntax = Some(store(&mut self.catalog.entries, [entry]).0);
        }
        let harms: Vec<_> = table.harms.iter().map(|harm| self.harm(harm, has_options)).collect::<Result<_>>()?;
        let patterns = table.harms.iter().flat_map(|harm| &harm.when).chain(&table.runs);
        Ok(Hazardous {
            syntax,
            signatures: patterns.fold(0, |bits, pattern| bits | signatures(pattern, has_options)),
            harmless: self.patterns(&table.harmless, has_options)?,
            runs: self.patterns(&table.runs, has_options)?,
            harms: store(&mut self.catalog.harms, harms),
        })
    }

    fn harm(&mut self, table: &HarmTable, has_options: bool) -> Result<KnownHarm> {
        let code = Code::hazards().find(|code| code.name() == table.code);
        if table.what.is_empty() == table.reads.is_none() {
            return Err(self.fault(&table.code, "needs either `what` or `reads`"));
        } else if table.when.is_empty() || table.stops.is_empty() {
            return Err(self.fault(&table.code, "needs a pattern in `when` and an example in `stops`"));
        }
        let language =
            |word| parse(Language::ALL, Language::name, word).ok_or_else(|| self.fault(word, "is not a language"));
        let subject =
            |word| parse(Subject::ALL, Subject::name, word).ok_or_else(|| self.fault(word, "is not a subject"));
        Ok(KnownHarm {
            code: code.ok_or_else(|| self.fault(&table.code, "is not a kind of hazard"))?,
            reads: table.reads.as_deref().map(language).transpose()?,
            subject: table.subject.as_deref().map(subject).transpose()?,
            signatures: table.when.iter().fold(0, |bits, pattern| bits | signatures(pattern, has_options)),
            when: self.patterns(&table.when, has_options)?,
            unless: self.patterns(&table.unless, has_options)?,
            what: self.text(&table.what),
            otherwise: self.text(&table.otherwise),
            instead: self.text(&table.instead),
        })
    }

    fn patterns(&mut self, patterns: &[String], has_options: bool) -> Result<Rows> {
        for pattern in patterns {
            let steps = terms(pattern, has_options).filter(|term| matches!(term, Term::Operand(_) | Term::Operands(_)));
            if pattern.trim().is_empty() || pattern.contains('\n') || steps.count() > MOST_STEPS {
                return Err(self.fault(pattern, "is empty, or has several lines or too many operands"));
            }
        }
        Ok(self.text(&patterns.join("\n")))
    }
}

/// The signatures of the first operand that a pattern spells out, or else every signature.
fn signatures(pattern: &str, has_options: bool) -> u64 {
    let spelt = terms(pattern, has_options).find_map(|term| match term {
        Term::Operand(words) if !words.contains('*') => Some(words),
        _ => None,
    });
    spelt.map_or(u64::MAX, |words| words.split('|').fold(0, |bits, word| bits | signature(word)))
}
