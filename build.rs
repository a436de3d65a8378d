//! Compiles `src/programs/catalog/*.toml` into statics that hold no pointers, so that they cost nothing at process
//! start. `src/programs/table.rs` declares the records and reads them.

#[path = "src/programs/catalog/layout.rs"]
mod layout;
#[path = "src/programs/catalog/source.rs"]
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;

use layout::{END, INCLUDE, SAME_OPTION, SHORT, fingerprint};
use source::Entry;

const CATALOG: &str = "src/programs/catalog";
const VARIABLES: &str = "src/programs/variables.toml";

type Result<T> = std::result::Result<T, String>;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed={CATALOG}");
    println!("cargo::rerun-if-changed={VARIABLES}");
    match compile() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error in the catalog: {message}");
            ExitCode::FAILURE
        }
    }
}

fn compile() -> Result<()> {
    let catalog = source::load(Path::new(CATALOG))?;
    if let Some(name) = catalog.keys().find(|name| !parent(name).is_empty() && !catalog.contains_key(parent(name))) {
        return Err(format!("`{name}` needs an entry for `{}`", parent(name)));
    }
    let mut tables = Tables { options: vec![END], ..Tables::default() };
    let programs = tables.children(&catalog, "", "")?;
    write("catalog.rs", &tables.render(programs))?;
    write("variables.rs", &variables().map_err(|error| format!("{VARIABLES}: {error}"))?)
}

fn write(name: &str, code: &str) -> Result<()> {
    let directory = std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?;
    std::fs::write(Path::new(&directory).join(name), code).map_err(|error| error.to_string())
}

/// The variables, grouped by their first letter, with where each letter's group starts.
fn variables() -> Result<String> {
    let text = std::fs::read_to_string(VARIABLES).map_err(|error| error.to_string())?;
    let lists: BTreeMap<String, String> = toml::from_str(&text).map_err(|error| error.to_string())?;
    let mut names: Vec<_> = lists
        .values()
        .zip(0..)
        .flat_map(|(list, kind)| list.split_whitespace().map(move |name| (name, kind)))
        .collect();
    names.sort_by_key(|(name, _)| (name.ends_with('*'), *name));
    let (mut records, mut starts) = (Vec::new(), Vec::new());
    for initial in 0..=128 {
        starts.push(records.len());
        for (name, kind) in names.iter().filter(|(name, _)| name.as_bytes()[0] == initial) {
            records.extend([name.len() as u8, *kind].into_iter().chain(name.bytes()));
        }
    }
    let kinds: Vec<_> = lists.keys().map(|kind| format!("Variable::{}", camel_case(kind))).collect();
    Ok([table("KINDS", "Variable", &kinds), table("BY_INITIAL", "u16", &starts), bytes("VARIABLES", &records)].concat())
}

fn parent(name: &str) -> &str {
    name.rsplit_once(' ').map_or("", |(parent, _)| parent)
}

/// The tables so far. Records are kept as the Rust expressions that build them.
#[derive(Default)]
struct Tables {
    text: String,
    name_ends: Vec<usize>,
    name_entries: Vec<usize>,
    canonical: Vec<isize>,
    fingerprints: Vec<u8>,
    entries: Vec<String>,
    modes: Vec<String>,
    shapes: Vec<String>,
    actions: Vec<String>,
    options: Vec<u8>,
    option_lists: BTreeMap<Vec<u8>, usize>,
}

impl Tables {
    /// Adds the subcommands of `name`, or the programs if it is empty, and returns the range of their names.
    fn children(&mut self, catalog: &BTreeMap<String, Entry>, name: &str, inherited: &str) -> Result<Range<usize>> {
        let mut names = Vec::new();
        for (full, entry) in catalog.iter().filter(|(full, _)| parent(full) == name && !full.starts_with('@')) {
            let own = full[name.len()..].trim_start();
            let index = self.entry(catalog, full, inherited).map_err(|error| format!("`{full}`: {error}"))?;
            let distinct = entry.also.split_whitespace().chain([own]).map(|name| (name, name));
            for (spelling, canonical) in distinct.chain(entry.aliases.split_whitespace().map(|alias| (alias, own))) {
                if names.iter().any(|&(taken, _, _)| taken == spelling) {
                    return Err(format!("`{full}`: the name `{spelling}` is taken"));
                }
                names.push((spelling, canonical, index));
            }
        }
        if names.is_empty() {
            return Ok(0..0);
        }
        names.sort_by_key(|(spelling, ..)| fingerprint(spelling.as_bytes()));
        let start = self.name_ends.len();
        for (position, &(spelling, canonical, entry)) in names.iter().enumerate() {
            let shift =
                names.iter().position(|name| name.0 == canonical).unwrap_or(position) as isize - position as isize;
            self.text.push_str(spelling);
            self.fingerprints.push(fingerprint(spelling.as_bytes()));
            self.name_ends.push(self.text.len());
            self.name_entries.push(entry);
            self.canonical.push(shift);
        }
        Ok(start..self.name_ends.len())
    }

    fn entry(&mut self, catalog: &BTreeMap<String, Entry>, name: &str, inherited: &str) -> Result<usize> {
        let entry = &catalog[name];
        let Range { start, end } = self.children(catalog, name, &format!("{inherited} {}", entry.inherit))?;
        let (sets, inherited_marks): (Vec<_>, Vec<_>) =
            inherited.split_whitespace().partition(|word| word.starts_with('@'));
        let standard = match entry.class.as_deref() {
            _ if entry.marks.split_whitespace().any(|mark| mark == "gnu") => "@standard",
            Some("dev") => "@help",
            _ => "",
        };
        let listed = format!("{} {} {standard}", entry.options, sets.join(" "));
        let options = self.option_list(catalog, &listed, &entry.unlisted)?;
        let bsd_options = self.option_list(catalog, &entry.bsd, "")?;

        let own_marks = format!("{} {}", entry.marks, inherited_marks.join(" "));
        let shape = self.shape(entry.class.as_deref(), entry.operands.as_deref(), &own_marks)?;
        let first_mode = if entry.when.is_empty() { 0 } else { self.modes.len() };
        for mode in &entry.when {
            let class = mode.class.as_deref().or(entry.class.as_deref());
            let shape = self.shape(class, mode.operands.as_deref().or(entry.operands.as_deref()), &mode.marks)?;
            self.modes.push(format!("Mode {{ marks: {}, shape: {shape} }}", mark_set(mode.mark.split_whitespace())));
        }
        let record = format!(
            "Entry {{ shape: {shape}, options: {options}, bsd_options: {bsd_options}, first_child: {start}, children: {}, \
             first_mode: {first_mode}, modes: {}, handler: Handler::{} }}",
            end - start,
            entry.when.len(),
            camel_case(entry.handler.as_deref().unwrap_or("none")),
        );
        Ok(intern(&mut self.entries, record))
    }

    fn shape(&mut self, class: Option<&str>, operands: Option<&str>, marks: &str) -> Result<usize> {
        let class = match class.unwrap_or("unlisted") {
            preset @ ("edit" | "dev" | "remote") => format!("Preset(Preset::{})", camel_case(preset)),
            other => camel_case(other),
        };
        let operands = operands.unwrap_or(if class == "Unlisted" { "mention*" } else { "" });
        let (before, after) = match operands.split_once("--") {
            Some((before, after)) => (before.trim(), format!("Some({})", role(after.trim().trim_end_matches('*')))),
            None => (operands, "None".to_owned()),
        };
        let mut roles: Vec<_> = before.trim_end_matches('*').split_whitespace().map(role).collect();
        let count = roles.len();
        if count > 3 {
            return Err("at most three operand roles are possible".to_owned());
        }
        roles.resize(3, role("mention"));
        let record = format!(
            "Shape {{ class: Class::{class}, marks: {}, roles: [{}], count: {count}, repeats: {}, after_dashes: {after} }}",
            mark_set(marks.split_whitespace()),
            roles.join(", "),
            before.ends_with('*'),
        );
        Ok(intern(&mut self.shapes, record))
    }

    /// Encodes options in the order written, then the sets that they include, and returns the offset in `OPTIONS`.
    fn option_list(&mut self, catalog: &BTreeMap<String, Entry>, listed: &str, unlisted: &str) -> Result<usize> {
        let (mut list, mut includes, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let listed = listed.split_whitespace().map(|option| (option, true));
        for (option, listed) in listed.chain(unlisted.split_whitespace().map(|option| (option, false))) {
            if option.starts_with('@') {
                let set = catalog.get(option).ok_or(format!("there is no set `{option}`"))?;
                let offset = self.option_list(catalog, &set.options, &set.unlisted)?;
                includes.push(INCLUDE);
                includes.extend(u16::try_from(offset).map_err(|_| "the option table is full")?.to_le_bytes());
                continue;
            }
            let (spellings, action) = self.action(option, listed)?;
            for (position, spelling) in spellings.split('|').enumerate() {
                let name = spelling
                    .strip_prefix("--")
                    .or(spelling.strip_prefix('-'))
                    .or(spelling.starts_with('+').then_some(spelling))
                    .unwrap_or_default();
                if !(1..usize::from(SAME_OPTION)).contains(&name.len()) || !seen.insert(spelling) {
                    return Err(format!("the option `{spelling}` is malformed or repeated"));
                }
                let short = if spelling.len() == 2 { SHORT } else { 0 };
                list.extend([name.len() as u8 | short | if position > 0 { SAME_OPTION } else { 0 }, action]);
                list.extend(name.bytes());
            }
        }
        list.extend(includes);
        if list.is_empty() {
            return Ok(0);
        }
        list.push(END);
        Ok(*self.option_lists.entry(list).or_insert_with_key(|list| {
            self.options.extend(list);
            self.options.len() - list.len()
        }))
    }

    /// Splits `-f|--file=read:given` into its spellings and the index of what it does.
    fn action<'a>(&mut self, option: &'a str, listed: bool) -> Result<(&'a str, u8)> {
        let (option, marks) = option.split_once(':').unwrap_or((option, ""));
        let (spellings, arity, value) = match option.split_once('=') {
            None => (option, "None", ""),
            Some((spellings, value)) => match (spellings.strip_suffix('['), value.split_once(',')) {
                (Some(spellings), _) => (spellings, "Attached", value.trim_end_matches(']')),
                (None, Some(("_", value))) => (spellings, "SecondOfTwo", value),
                (None, Some((value, "_"))) => (spellings, "FirstOfTwo", value),
                (None, _) => (spellings, "One", value),
            },
        };
        let record = format!(
            "Action {{ arity: Arity::{arity}, role: {}, listed: {listed}, marks: {} }}",
            role(if value.is_empty() { "text" } else { value }),
            mark_set(marks.split_terminator(',')),
        );
        let index = u8::try_from(intern(&mut self.actions, record)).map_err(|_| "too many kinds of option")?;
        Ok((spellings, index))
    }

    fn render(&self, programs: Range<usize>) -> String {
        [
            format!("const PROGRAMS: Range<usize> = {programs:?};\nconst TEXT: &str = {:?};\n", self.text),
            bytes("OPTIONS", &self.options),
            bytes("FINGERPRINTS", &self.fingerprints),
            table("NAME_STARTS", "u16", &[&[0], &*self.name_ends].concat()),
            table("NAME_ENTRIES", "u16", &self.name_entries),
            table("CANONICAL", "i8", &self.canonical),
            table("ENTRIES", "Entry", &self.entries),
            table("MODES", "Mode", &self.modes),
            table("SHAPES", "Shape", &self.shapes),
            table("ACTIONS", "Action", &self.actions),
        ]
        .concat()
    }
}

fn table(name: &str, record: &str, rows: &[impl ToString]) -> String {
    let rows: Vec<_> = rows.iter().map(ToString::to_string).collect();
    format!("static {name}: [{record}; {}] = [\n{}\n];\n", rows.len(), rows.join(",\n"))
}

fn bytes(name: &str, bytes: &[u8]) -> String {
    format!("static {name}: [u8; {}] = *b\"{}\";\n", bytes.len(), bytes.escape_ascii())
}

fn intern(table: &mut Vec<String>, record: String) -> usize {
    table.iter().position(|known| *known == record).unwrap_or_else(|| {
        table.push(record);
        table.len() - 1
    })
}

fn role(name: &str) -> String {
    format!("Role::{}", camel_case(name))
}

fn mark_set<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let marks: BTreeSet<_> = names.map(|name| format!("Mark::{}", camel_case(name))).collect();
    format!("Marks::of(&[{}])", Vec::from_iter(marks).join(", "))
}

fn camel_case(name: &str) -> String {
    let capitalised = |part: &str| {
        let mut letters = part.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    name.split('-').map(capitalised).collect()
}
