//! Commands made from shvet's program catalog. Only names and spellings are taken from it: what an option does with
//! its value is the claim under test.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::Deserialize;

use crate::case::Input;
use crate::grammar::Grammar;
use crate::sandbox::has_program;

/// The shells' own commands, which need no installing.
const BUILTINS: &[&str] = &[":", "builtin", "cd", "command", "exec", "exit", "export", "read", "set", "type", "wait"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    also: String,
    options: String,
    allow: Option<String>,
}

#[derive(Clone)]
struct Flag {
    spellings: Vec<String>,
    takes_value: bool,
}

struct Program {
    /// The program and its subcommands, under each of its installed names.
    names: Vec<String>,
    flags: Vec<Flag>,
    example: Option<String>,
}

pub struct Catalog {
    programs: Vec<Program>,
    /// Every program with each of its flags, and with none.
    subjects: Vec<(usize, Option<usize>)>,
}

/// The flags in an entry's `options`, such as `-e|--regexp=:given @shared`.
fn flags(options: &str, entries: &BTreeMap<String, Entry>) -> Vec<Flag> {
    let read = |item: &str| match entries.get(item) {
        Some(shared) if item.starts_with('@') => flags(&shared.options, entries),
        _ => {
            let names = item.split(['=', '[', ':']).next().unwrap_or_default();
            vec![Flag { spellings: names.split('|').map(str::to_owned).collect(), takes_value: item.contains('=') }]
        }
    };
    options.split_whitespace().flat_map(read).collect()
}

impl Catalog {
    /// Reads the entries whose program is installed.
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for file in files {
            let mut more: BTreeMap<String, Entry> =
                toml::from_str(&fs::read_to_string(file)?).with_context(|| file.display().to_string())?;
            entries.append(&mut more);
        }
        let mut catalog = Self { programs: Vec::new(), subjects: Vec::new() };
        for (name, entry) in &entries {
            let parent = &name[..name.rfind(' ').map_or(0, |space| space + 1)];
            let mut names = vec![name.clone()];
            names.extend(entry.also.split_whitespace().map(|other| format!("{parent}{other}")));
            names.retain(|name| name.split(' ').next().is_some_and(|it| has_program(it) || BUILTINS.contains(&it)));
            let Some(installed) = names.first() else { continue };
            // Debian installs `fd` as `fdfind`.
            let example = entry.allow.as_ref().map(|example| example.replacen(name, installed, 1));
            let flags = flags(&entry.options, &entries);
            let each_flag = (0..flags.len()).map(Some).chain([None]);
            catalog.subjects.extend(each_flag.map(|flag| (catalog.programs.len(), flag)));
            catalog.programs.push(Program { names, flags, example });
        }
        ensure!(!catalog.programs.is_empty(), "found no catalog in src/programs/catalog");
        Ok(catalog)
    }

    /// How many pairs of a program and a flag there are.
    pub fn subjects(&self) -> usize {
        self.subjects.len()
    }

    pub fn examples(&self) -> impl Iterator<Item = Input> {
        self.programs.iter().filter_map(|program| program.example.clone()).map(Input::new)
    }

    /// A use of one program with one flag, among others, and with bait for values and operands.
    pub fn combination(&self, subject: usize, grammar: &Grammar, rng: &mut Rng) -> String {
        let (program, flag) = self.subjects[subject];
        let program = &self.programs[program];
        let mut chosen: Vec<&Flag> = flag.map(|flag| &program.flags[flag]).into_iter().collect();
        chosen.extend((0..rng.usize(..5).saturating_sub(2)).filter_map(|_| rng.choice(&program.flags)));
        let mut words: Vec<String> = chosen.iter().map(|flag| flag.spell(grammar, rng)).collect();

        // The example has whatever else the program needs before it does any work.
        let name = &program.names[rng.usize(..program.names.len())];
        let working = program.example.as_ref().and_then(|example| example.strip_prefix(&program.names[0]));
        let working = working.filter(|rest| rest.starts_with(' ') && rng.u8(..3) == 0);
        words.extend(working.map(|rest| rest.trim_start().to_owned()));
        let operands = if working.is_some() { rng.usize(..2) } else { rng.usize(..4) };
        words.extend((0..operands).map(|_| grammar.expand("«catalog-operand»", rng).text));
        if rng.u8(..4) == 0 {
            rng.shuffle(&mut words);
        }
        let input = if rng.u8(..6) == 0 { "cat lists/names | " } else { "" };
        format!("{input}{name} {}", words.join(" "))
    }
}

impl Flag {
    fn spell(&self, grammar: &Grammar, rng: &mut Rng) -> String {
        let mut name = self.spellings[rng.usize(..self.spellings.len())].as_str();
        let is_long = name.starts_with("--");
        if is_long && name.len() > 3 && rng.u8(..10) == 0 {
            name = name.get(..rng.usize(3..name.len())).unwrap_or(name);
        }
        if !self.takes_value {
            return name.to_owned();
        }
        let attachment = if is_long { "=" } else { "" };
        format!("{name}{}{}", if rng.bool() { " " } else { attachment }, grammar.expand("«catalog-value»", rng).text)
    }
}
