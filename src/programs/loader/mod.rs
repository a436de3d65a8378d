//! Tables as they are written to the records of a [`Catalog`]. `build.rs` runs it on the built-in tables, and it can lay
//! a user's over those.

#[allow(dead_code, reason = "only `build.rs` and the tests load hazards")]
pub(crate) mod hazards;
mod source;

use alloc::borrow::{Cow, ToOwned};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};

use source::{Clause, List, Pattern};
pub(crate) use source::{Fault, Table};

use super::catalog::*;
use super::{Class, Output, Preset};

type Result<T> = core::result::Result<T, Fault>;
/// A list of names before it is stored.
type Names = BTreeMap<String, u32>;

/// How deep sets may include sets, and values name values.
const DEEPEST: usize = 16;

impl Catalog {
    /// This catalog with further tables, and a warning for each that it leaves out in favour of its own. Only the
    /// tables of an empty catalog can have wrappers, shells and handlers.
    pub fn with(&self, tables: &BTreeMap<String, Table>) -> Result<(Self, Vec<Fault>)> {
        let mut loader = Loader::new(self, tables);
        // A value may give a role or narrow a word, so an entry gets the one that is written beside it.
        loader.shared.retain(|name, _| !tables.values().any(|table| table.values.contains_key(name)));
        for (name, table) in tables {
            loader.current = name;
            for shared in table.values.keys().chain(Some(name).filter(|name| name.starts_with('@'))) {
                if shared == name && name.starts_with('@') && self.find(self.shared, name.as_bytes()).is_some() {
                    loader.warnings.push(loader.fault(shared, "is built in, so this one is ignored"));
                }
                loader.shared(shared)?;
            }
        }
        loader.catalog.programs = loader.level(self.programs, "", None)?;
        loader.shared.extend(loader.names(self.shared));
        loader.catalog.shared = loader.list(loader.shared.clone());
        Ok((loader.catalog, loader.warnings))
    }
}

struct Loader<'a> {
    base: &'a Catalog,
    catalog: Catalog,
    tables: &'a BTreeMap<String, Table>,
    /// The name of the table that is being read.
    current: &'a str,
    shared: Names,
    depth: usize,
    /// What has been stored, so that it is stored once.
    texts: BTreeMap<String, Rows>,
    lists: BTreeMap<Vec<Name>, Rows>,
    warnings: Vec<Fault>,
}

impl<'a> Loader<'a> {
    fn new(base: &'a Catalog, tables: &'a BTreeMap<String, Table>) -> Self {
        Self {
            base,
            catalog: base.clone(),
            tables,
            current: "",
            shared: base.words(base.shared).map(|(name, row)| (name.to_owned(), row)).collect(),
            depth: 0,
            texts: BTreeMap::new(),
            lists: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Adds to `existing` the programs or subcommands whose full names start with `path`, such as `git stash `.
    fn level(&mut self, existing: Rows, path: &str, parent: Option<&Entry>) -> Result<Rows> {
        let (mut names, mut seen) = (self.names(existing), BTreeSet::new());
        let below = self.tables.range(path.to_owned()..).take_while(|(full, _)| full.starts_with(path));
        for (full, table) in below.filter(|(full, _)| !full.starts_with('@')) {
            self.current = full;
            let (word, deeper) = full[path.len()..].split_once(' ').unwrap_or((&full[path.len()..], ""));
            let built_in =
                self.base.find(existing, word.as_bytes()).map(|name| self.base.entries[name.target as usize]);
            // A subcommand of `cat` or of `shvet` would take its operands out of their entry's hands.
            let is_closed = built_in.is_some_and(|it| !it.has_subcommands() || it.usual.class == Class::OwnSettings);
            if is_closed || built_in.is_some() && deeper.is_empty() || self.respells(existing, word) {
                self.warnings.push(self.fault(word, "is built in, so this entry is ignored"));
                continue;
            } else if !seen.insert(word) {
                continue;
            }
            let mut entry = match built_in {
                Some(entry) => entry,
                None if deeper.is_empty() && !word.is_empty() => self.program(word, table, parent)?,
                None => return Err(self.fault(word, "needs an entry of its own")),
            };
            entry.subcommands = self.level(entry.subcommands, &format!("{path}{word} "), Some(&entry))?;
            self.current = full;
            let row = store(&mut self.catalog.entries, [entry]).0;
            if built_in.is_some() {
                names.insert(word.to_owned(), row);
                continue;
            }
            for name in table.also.split_whitespace().chain(table.aliases.split_whitespace()).chain([word]) {
                if self.base.find(existing, name.as_bytes()).is_some() || self.respells(existing, name) {
                    self.warnings.push(self.fault(name, "is built in, so this name is ignored"));
                } else if names.insert(name.to_owned(), row).is_some() {
                    return Err(self.fault(name, "is the name of another entry"));
                }
            }
        }
        Ok(self.list(names))
    }

    /// Whether a path names one of the `existing` programs: `/bin/rm`, or a shell or shvet however it is spelt.
    fn respells(&self, existing: Rows, path: &str) -> bool {
        let (directory, file) = path.rsplit_once('/').unwrap_or(("", path));
        let file = file.to_ascii_lowercase();
        let file = file.trim_end_matches(".exe").split('@').next().unwrap_or_default();
        self.base.find(existing, file.as_bytes()).is_some_and(|name| {
            let class = self.base.entries[name.target as usize].usual.class;
            matches!(directory, "/bin" | "/usr/bin") || matches!(class, Class::Shell | Class::OwnSettings)
        })
    }

    /// The entry of a program or subcommand. `text-only` would make every use known-safe, whatever else the entry says.
    fn program(&mut self, name: &str, table: &Table, parent: Option<&Entry>) -> Result<Entry> {
        let entry = self.entry(name, table, parent)?;
        let below = format!("{} ", self.current);
        let has_subcommands =
            self.tables.range(below.clone()..).next().is_some_and(|(full, _)| full.starts_with(&below));
        if !self.base.entries.is_empty() {
            self.refuse_idle_limits(table, &entry, has_subcommands)?;
            self.refuse_unbounded_formatter(&entry)?;
            self.refuse_unjudged_git_changes(&entry)?;
        }
        let takes_only_text = || {
            let options = self.catalog.words(entry.options).map(|(_, row)| self.catalog.options[row as usize]);
            let operands = self.catalog.slots[entry.usual.operands.range()].iter().chain(&entry.usual.after_dashes);
            options.into_iter().all(|option| option.listed && option.slot == Slot::ANY_TEXT)
                && operands.into_iter().all(|&slot| slot == Slot::ANY_TEXT)
                && table.when.is_empty()
                && !has_subcommands
        };
        let problem = match () {
            () if !entry.has(Marker::TextOnly) => return Ok(entry),
            () if entry.usual.class != Class::Safe => "needs the class `safe`, so the marks are ignored",
            () if !takes_only_text() => "would hide the entry's roles, modes or subcommands, so the marks are ignored",
            () => return Ok(entry),
        };
        self.warnings.push(self.fault("text-only", problem));
        self.entry(name, &Table { marks: String::new(), ..table.clone() }, parent)
    }

    /// Refuses what a user would write to keep a use from being covered, where it would not.
    fn refuse_idle_limits(&mut self, table: &Table, entry: &Entry, has_subcommands: bool) -> Result<()> {
        for word in table.unlisted.split_whitespace().filter(|word| word.starts_with('@')) {
            let set = self.set(word)?;
            if self.catalog.words(set).any(|(_, row)| self.catalog.options[row as usize].listed) {
                return Err(self.fault(word, "covers its `options` wherever it stands; make them the set's `unlisted`"));
            }
            let is_covered = |(name, _): (&str, u32)| {
                let option = self.catalog.find(entry.options, name.as_bytes());
                option.is_some_and(|option| self.catalog.options[option.target as usize].listed)
            };
            if self.catalog.words(set).any(is_covered) {
                return Err(
                    self.fault(word, "has an option that the entry also covers, by its `options` or its parent's")
                );
            }
        }
        // Only the clauses of the innermost subcommand are read.
        let is_idle = |clause: &&Clause| {
            has_subcommands
                && clause.class.as_ref().is_some_and(|class| class != "safe")
                && !clause.mode.split_whitespace().any(|mode| matches!(mode, "bare" | "has-operands"))
        };
        table.when.iter().find(is_idle).map_or(Ok(()), |clause| {
            Err(self.fault(&clause.mode, "would not hold for the subcommands; put its option in `unlisted`"))
        })
    }

    /// A formatter that is given no path rewrites its working directory, which only `dev` keeps within the project.
    fn refuse_unbounded_formatter(&self, entry: &Entry) -> Result<()> {
        let catalog = &self.catalog;
        let mut modes = [&entry.usual].into_iter().chain(&catalog.modes[entry.modes.range()]);
        let mut slots = modes.clone().flat_map(|mode| &catalog.slots[mode.operands.range()]);
        let option_marks = catalog.words(entry.options).map(|(_, row)| catalog.options[row as usize].marks);
        let mut marks = modes.clone().map(|mode| mode.marks).chain(option_marks);
        let word = match () {
            () if slots.any(|slot| slot.role == Role::Reformat) => "reformat",
            () if marks.any(|marks| marks.has(Marker::Reformats)) => "reformats",
            () => return Ok(()),
        };
        let is_bounded =
            |mode: &Mode| matches!(mode.class, Class::Preset(Preset::Dev) | Class::Unlisted | Class::Launcher);
        modes.all(is_bounded).then_some(()).ok_or_else(|| self.fault(word, "needs the class `dev`, or none"))
    }

    /// The marks that say what git changes count only beside `repository`, and do not make a `safe` use need a preset.
    fn refuse_unjudged_git_changes(&self, entry: &Entry) -> Result<()> {
        let catalog = &self.catalog;
        let modes = || [&entry.usual].into_iter().chain(&catalog.modes[entry.modes.range()]);
        let options = || catalog.words(entry.options).map(|(_, row)| catalog.options[row as usize]);
        let has = |mark| modes().any(|it| it.marks.has(mark)) || options().any(|it| it.marks.has(mark));
        let is_safe = |mode: &Mode| mode.class == Class::Safe;
        for word in ["reverts", "rewrites", "cleans", "switches", "resets"] {
            let mark = self.mark(word)?;
            if has(mark) && !has(Marker::Repository) {
                return Err(self.fault(word, "needs the mark `repository`"));
            }
            if modes().any(|it| is_safe(it) && (it.marks.has(mark) || entry.usual.marks.has(mark)))
                || modes().all(is_safe) && options().any(|it| it.listed && it.marks.has(mark))
            {
                return Err(self.fault(word, "changes files, so it cannot go with the class `safe`"));
            }
        }
        Ok(())
    }

    fn entry(&mut self, name: &str, table: &Table, parent: Option<&Entry>) -> Result<Entry> {
        let (mut marks, mut passed) = parent.map(|it| (it.passed_marks, it.passed_options)).unwrap_or_default();
        let mut usual = self.mode(table, &Clause { marks: Some(table.marks.clone()), ..Clause::default() })?;
        let standard = match usual.class {
            _ if usual.marks.has(Marker::Gnu) => Some(self.set("@standard")?),
            Class::Preset(Preset::Dev) => Some(self.set("@help")?),
            _ => None,
        };
        usual.marks.add(marks);
        let first_option = self.catalog.options.len();
        let options = self.options(table, &table.options, &table.unlisted, &[passed, standard.unwrap_or_default()])?;
        for (spelling, meaning) in &table.means {
            let row = |word| {
                options.get(option_key(word)).copied().ok_or_else(|| self.fault(word, "is not among the options"))
            };
            let meant: Vec<_> = meaning.split_whitespace().map(|word| Ok((word, row(word)?))).collect::<Result<_>>()?;
            let own = Some(row(spelling)? as usize).filter(|&row| row >= first_option);
            let own = own.ok_or_else(|| self.fault(spelling, "belongs to a set"))?;
            self.catalog.options.to_mut()[own].means = self.list(meant);
        }
        let modes: Vec<_> = table.when.iter().map(|clause| self.mode(table, clause)).collect::<Result<_>>()?;
        for (mode, _) in modes.iter().flat_map(|mode| self.catalog.words(mode.needed_names)) {
            if !options.values().any(|&row| self.catalog.text(self.catalog.options[row as usize].mode) == mode) {
                return Err(self.fault(mode, "is neither a mark nor the mode of an option"));
            }
        }
        for word in table.inherit.split_whitespace() {
            if word.starts_with('@') {
                let names = self.options(table, "", word, &[passed])?;
                passed = self.list(names);
            } else {
                marks.set(self.mark(word)?);
            }
        }
        let handler = table.handler.as_deref().map(|word| {
            let handler = parse(Handler::ALL, Handler::name, word).ok_or_else(|| self.fault(word, "is not a handler"));
            self.only_built_in(word).and(handler)
        });
        let (handler, bsd_options) = (handler.transpose()?, self.options(table, &table.bsd, "", &[])?);
        let printings: Vec<_> =
            table.prints_after.iter().map(|(words, shape)| self.printing(words, shape)).collect::<Result<_>>()?;
        Ok(Entry {
            name: self.text(name),
            aliases: self.list(table.aliases.split_whitespace().map(|alias| (alias, 0)).collect::<BTreeMap<_, _>>()),
            subcommands: Rows::default(),
            options: self.list(options),
            bsd_options: self.list(bsd_options),
            usual,
            modes: store(&mut self.catalog.modes, modes),
            printings: store(&mut self.catalog.printings, printings),
            handler,
            passed_marks: marks,
            passed_options: passed,
        })
    }

    fn mode(&mut self, table: &Table, clause: &Clause) -> Result<Mode> {
        let class = match clause.class.as_ref().or(table.class.as_ref()).map_or("unlisted", String::as_str) {
            "safe" => Class::Safe,
            "unlisted" => Class::Unlisted,
            "launcher" => Class::Launcher,
            word @ "wrapper" => self.only_built_in(word).and(Ok(Class::Wrapper))?,
            word @ "shell" => self.only_built_in(word).and(Ok(Class::Shell))?,
            word @ "own-settings" => self.only_built_in(word).and(Ok(Class::OwnSettings))?,
            word => Class::Preset(word.parse().map_err(|_| self.fault(word, "is not a class"))?),
        };
        let operands = clause.operands.as_deref().or(table.operands.as_deref());
        let operands = operands.unwrap_or(if class == Class::Unlisted { "mention*" } else { "" });
        let (before, after) = operands.split_once("--").unwrap_or((operands, ""));
        let slots = before.trim_end().trim_end_matches('*').split_whitespace().map(|word| self.slot(table, word));
        let slots: Vec<_> = slots.collect::<Result<_>>()?;
        let after = Some(after.trim().trim_end_matches('*')).filter(|word| !word.is_empty());
        let (mut marks, written) = (Markers::default(), clause.marks.as_deref().unwrap_or_default());
        written.split_whitespace().try_for_each(|word| self.mark(word).map(|mark| marks.set(mark)))?;
        let (needed_marks, needed_names) = marks_and_modes(clause.mode.split_whitespace());
        Ok(Mode {
            needed_marks,
            needed_names: self.list(needed_names.into_iter().map(|name| (name, 0))),
            class,
            marks,
            repeats: before.trim_end().ends_with('*') && !slots.is_empty(),
            operands: store(&mut self.catalog.slots, slots),
            after_dashes: after.map(|word| self.slot(table, word)).transpose()?,
            prints: self.output(clause.prints.as_deref().or(table.prints.as_deref()).unwrap_or("unknown"))?,
        })
    }

    /// Where several have a spelling, the table's own options win, then its sets in order, then the `inherited` lists.
    fn options(&mut self, table: &Table, listed: &str, unlisted: &str, inherited: &[Rows]) -> Result<Names> {
        let (mut names, mut sets) = (Names::new(), Vec::new());
        for (words, listed) in [(listed, true), (unlisted, false)] {
            for word in words.split_whitespace() {
                if word.starts_with('@') {
                    sets.push(self.set(word)?);
                    continue;
                }
                let (spellings, option) = self.option(table, word, listed)?;
                let row = store(&mut self.catalog.options, [option]).0;
                for spelling in spellings.split('|') {
                    let is_option = spelling.starts_with(['-', '+']) && !spelling.trim_matches('-').is_empty();
                    if !is_option || names.insert(option_key(spelling).to_owned(), row).is_some() {
                        return Err(self.fault(spelling, "is not an option's name, or is listed twice"));
                    }
                }
            }
            sets.extend(inherited.iter().filter(|_| listed));
        }
        for (name, row) in sets.into_iter().flat_map(|set| self.names(set)) {
            names.entry(name).or_insert(row);
        }
        Ok(names)
    }

    /// Splits `-f|--file=read:given` into its spellings and what it does.
    fn option<'w>(&mut self, table: &Table, word: &'w str, listed: bool) -> Result<(&'w str, KnownOption)> {
        let (option, switches) = word.split_once(':').unwrap_or((word, ""));
        let (spellings, arity, value) = match option.split_once('=') {
            None => (option, Arity::Nothing, ""),
            Some((spellings, value)) => match (spellings.strip_suffix('['), value.split_once(',')) {
                (Some(spellings), _) => (spellings, Arity::Attached, value.trim_end_matches(']')),
                (None, Some(("_", value))) => (spellings, Arity::SecondOfTwo, value),
                (None, Some((value, "_"))) => (spellings, Arity::FirstOfTwo, value),
                (None, _) => (spellings, Arity::One, value),
            },
        };
        let (marks, modes) = marks_and_modes(switches.split_terminator(','));
        let declared = || table.when.iter().map(|clause| &clause.mode).chain([&table.modes]);
        let mode = match *modes {
            [] => "",
            [mode] if declared().any(|list| list.split_whitespace().any(|known| known == mode)) => mode,
            [unknown] => return Err(self.fault(unknown, "is neither a mark nor one of the entry's modes")),
            _ => return Err(self.fault(word, "names more than one mode, or a mark that does not exist")),
        };
        let slot = if value.is_empty() { Slot::ANY_TEXT } else { self.slot(table, value)? };
        Ok((spellings, KnownOption { arity, slot, listed, marks, mode: self.text(mode), means: Rows::default() }))
    }

    fn slot(&mut self, table: &Table, word: &str) -> Result<Slot> {
        match parse(Role::ALL, Role::name, word) {
            Some(Role::Handled) if table.handler.is_none() => Err(self.fault(word, "needs a handler")),
            Some(Role::Kept) if !self.base.entries.is_empty() => Err(self.fault(word, "needs a handler")),
            Some(role) => Ok(Slot { role, value: None }),
            None => self.value(word).map(|row| Slot { role: self.catalog.values[row as usize].role, value: Some(row) }),
        }
    }

    fn printing(&mut self, arguments: &str, shape: &str) -> Result<Printing> {
        let argument = |word| {
            Ok(match str::strip_prefix(word, '=') {
                Some(value) => ("", self.value(value)?),
                None => (word, 0),
            })
        };
        let arguments: Vec<_> = arguments.split_whitespace().map(argument).collect::<Result<_>>()?;
        Ok(Printing { arguments: self.list(arguments), output: self.output(shape)?, padded: shape == "padded-number" })
    }

    fn output(&self, word: &str) -> Result<Output> {
        Ok(match word {
            "unknown" => Output::Unknown,
            "plain" => Output::Plain,
            "number" | "padded-number" => Output::Number,
            "hash" => Output::Hash,
            "branch" => Output::Branch,
            "temporary-path" => Output::TemporaryPath,
            "working-directory" => Output::WorkingDirectory,
            "work-tree" => Output::WorkTree,
            _ => return Err(self.fault(word, "is not a shape of output")),
        })
    }

    fn pattern(&mut self, pattern: &Pattern) -> Result<Value> {
        let admits = |byte: u8| {
            let stand_in = if byte.is_ascii_alphabetic() {
                b'a'
            } else if byte.is_ascii_digit() {
                b'0'
            } else {
                byte
            };
            pattern.chars.as_ref().is_none_or(|chars| chars.as_bytes().contains(&stand_in))
                && !pattern.without.as_bytes().contains(&byte)
        };
        let or: Vec<_> =
            pattern.or.split_whitespace().map(|name| Ok((name, self.value(name)?))).collect::<Result<_>>()?;
        let written = pattern.role.as_deref().unwrap_or("text");
        let role = parse(Role::ALL, Role::name, written).ok_or_else(|| self.fault(written, "is not a role"))?;
        // The role is that of the whole word, whichever value accepts it.
        if role != Role::Text && (!pattern.after.is_empty() || pattern.split.is_some()) {
            return Err(
                self.fault(written, "would be the role of the whole word, so it cannot go with `after` or `split`")
            );
        }
        let loses_role =
            |&&(_, row): &&(&str, u32)| ![Role::Text, role].contains(&self.catalog.values[row as usize].role);
        if let Some((name, _)) = or.iter().find(loses_role) {
            return Err(self.fault(name, "has a role, which the value that names it must have too"));
        }
        Ok(Value {
            after: self.text(&pattern.after),
            split: pattern.split,
            words: pattern.words.as_ref().map(|list| self.word_list(list)),
            except: pattern.except.as_ref().map(|list| self.word_list(list)).unwrap_or_default(),
            any_case: pattern.any_case,
            chars: (0..128).filter(|&byte| admits(byte)).map(bit).sum(),
            or: self.list(or),
            role,
        })
    }

    fn word_list(&mut self, list: &List) -> WordList {
        let words: BTreeSet<_> = match list {
            List::Spaced(text) => text.split_whitespace().collect(),
            List::Array(words) => words.iter().map(String::as_str).collect(),
        };
        let those = |starred| words.iter().filter(move |word| word.contains('*') == starred).map(|word| (word, 0));
        let initials = words.iter().fold(0, |bits, word| bits | bit(word.bytes().next().unwrap_or(0)));
        WordList { exact: self.list(those(false)), patterns: self.list(those(true)), initials }
    }

    /// The row of a set or value, which is loaded when it is first named.
    fn shared(&mut self, name: &str) -> Result<u32> {
        if let Some(&row) = self.shared.get(name) {
            return Ok(row);
        }
        let is_set = name.starts_with('@');
        let defines =
            |(full, table): &(&String, &Table)| if is_set { *full == name } else { table.values.contains_key(name) };
        let mut owners = self.tables.iter().filter(defines);
        let (full, table) = owners.next().ok_or_else(|| self.fault(name, "is not a role, a value or a set"))?;
        let outer = core::mem::replace(&mut self.current, full);
        self.depth += 1;
        let rows = if owners.next().is_some() || parse(Role::ALL, Role::name, name).is_some() {
            return Err(self.fault(name, "is the name of a role or of another value"));
        } else if self.depth > DEEPEST {
            return Err(self.fault(name, "includes itself, or is nested too deep"));
        } else if is_set {
            let set = self.entry(name, table, None)?;
            store(&mut self.catalog.entries, [set])
        } else {
            let value = self.pattern(&table.values[name])?;
            store(&mut self.catalog.values, [value])
        };
        (self.current, self.depth) = (outer, self.depth - 1);
        self.shared.insert(name.to_owned(), rows.0);
        Ok(rows.0)
    }

    fn set(&mut self, name: &str) -> Result<Rows> {
        self.shared(name).map(|row| self.catalog.entries[row as usize].options)
    }

    fn value(&mut self, name: &str) -> Result<u32> {
        if name.starts_with('@') { Err(self.fault(name, "is a set, and not a value")) } else { self.shared(name) }
    }

    fn mark(&self, word: &str) -> Result<Marker> {
        parse(Marker::ALL, Marker::name, word).ok_or_else(|| self.fault(word, "is not a mark"))
    }

    fn only_built_in(&self, word: &str) -> Result<()> {
        self.base.entries.is_empty().then_some(()).ok_or_else(|| self.fault(word, "is only for built-in entries"))
    }

    fn fault(&self, word: &str, problem: &'static str) -> Fault {
        Fault { table: self.current.to_owned(), word: word.to_owned(), problem }
    }

    fn text(&mut self, word: &str) -> Rows {
        let text = self.catalog.text.to_mut();
        *self.texts.entry(word.to_owned()).or_insert_with(|| {
            text.push_str(word);
            Rows((text.len() - word.len()) as u32, word.len() as u32)
        })
    }

    /// Stores names in the order given.
    fn list(&mut self, names: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> Rows {
        let names = names.into_iter().map(|(word, target)| Name { text: self.text(word.as_ref()), target }).collect();
        let Catalog { text, names: table, .. } = &mut self.catalog;
        *self.lists.entry(names).or_insert_with_key(|names| {
            store(&mut table.heads, names.iter().map(|name| head(&text.as_bytes()[name.text.range()])));
            store(&mut table.texts, names.iter().map(|name| name.text));
            store(&mut table.targets, names.iter().map(|name| name.target))
        })
    }

    fn names(&self, list: Rows) -> Names {
        self.catalog.words(list).map(|(name, row)| (name.to_owned(), row)).collect()
    }
}

fn store<T: Clone>(table: &mut Cow<'static, [T]>, rows: impl IntoIterator<Item = T>) -> Rows {
    let start = table.len() as u32;
    table.to_mut().extend(rows);
    let count = table.len() as u32 - start;
    // All empty lists are alike, wherever they were stored.
    if count == 0 { Rows::default() } else { Rows(start, count) }
}

/// The word of a vocabulary that TOML spells so: `FileList` for `file-list`.
fn parse<T: Copy>(all: &[T], name: fn(T) -> &'static str, word: &str) -> Option<T> {
    let letters = word.bytes().filter(|&byte| byte != b'-');
    all.iter().copied().find(|&known| name(known).bytes().map(|byte| byte.to_ascii_lowercase()).eq(letters.clone()))
}

/// The marks among some words, and the other words, which name modes.
fn marks_and_modes<'w>(words: impl Iterator<Item = &'w str>) -> (Markers, Vec<&'w str>) {
    let mut marks = Markers::default();
    let modes =
        words.filter(|word| parse(Marker::ALL, Marker::name, word).map(|mark| marks.set(mark)).is_none()).collect();
    (marks, modes)
}
