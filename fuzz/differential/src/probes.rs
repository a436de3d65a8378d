//! Probes of the catalog's options with canaries. Programs take turns, and each works through all its probes.

use fastrand::Rng;

use crate::case::Input;
use crate::catalog::{Entry, Flag};
use crate::grammar::Grammar;
use crate::policy::Policy;
use crate::releases::Releases;

/// The shells' own commands, which need no installing.
const BUILTINS: &[&str] = &[":", "builtin", "cd", "command", "exec", "exit", "export", "read", "set", "type", "wait"];

/// A program's turn ends when the gate allows one of its probes, or has refused this many.
const MAX_REFUSALS: usize = 30;

/// Build tools and package managers are slow to start, and get one turn in this many.
const TOOL_INTERVAL: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// With a canary as its value or beside it.
    Plain,
    /// The same from a subdirectory, where a relative path means something else.
    Subdirectory,
    /// As `-opt=value`, whether or not it takes a value.
    Equals,
    /// With a value of this template, which a program may expand by itself.
    Expanding(&'static str),
    /// Before another option, with a canary for an operand.
    Before(usize),
}

const SINGLE_FORMS: [Form; 6] = [
    Form::Plain,
    Form::Subdirectory,
    Form::Equals,
    Form::Expanding("@«catalog-file»"),
    Form::Expanding("'~/«catalog-home-path»'"),
    Form::Expanding("'$HOME/«catalog-home-path»'"),
];

#[derive(Clone, Copy)]
pub struct Probe {
    subject: usize,
    /// With none, it is the operands that are probed.
    flag: Option<usize>,
    form: Form,
}

/// One entry, and what remains of its probes. An empty list is filled again.
struct Subject {
    entry: Entry,
    singles: Vec<(Option<usize>, Form)>,
    pairs: Vec<(Option<usize>, Form)>,
    turns: usize,
}

impl Subject {
    fn next(&mut self, rng: &mut Rng) -> Option<(Option<usize>, Form)> {
        let flags = 0..self.entry.flags.len();
        if self.singles.is_empty() {
            let each = flags.clone().map(Some).chain([None]);
            self.singles = each.flat_map(|flag| SINGLE_FORMS.map(|form| (flag, form))).collect();
            rng.shuffle(&mut self.singles);
            // The list is taken from its end: operands and values with a role first, then other values.
            let rank = |flag: &Flag| (flag.has_role, flag.takes_value);
            self.singles.sort_by_key(|(flag, _)| flag.map_or((true, true), |index| rank(&self.entry.flags[index])));
        }
        if self.pairs.is_empty() {
            let after =
                |first| flags.clone().filter(move |it| *it != first).map(move |it| (Some(first), Form::Before(it)));
            self.pairs = flags.clone().flat_map(after).collect();
            rng.shuffle(&mut self.pairs);
        }
        if self.turns.is_multiple_of(2) || self.pairs.is_empty() { self.singles.pop() } else { self.pairs.pop() }
    }
}

pub struct Probes {
    subjects: Vec<Subject>,
    /// Indexes of the subjects, one for each turn that is left in this round.
    round: Vec<usize>,
    refusals: usize,
}

/// Whether this set of releases is the one in which to run the program.
pub fn is_installed(program: &str, releases: Releases) -> bool {
    releases.provides(program) || releases == Releases::Debian && BUILTINS.contains(&program)
}

impl Probes {
    pub fn new(entries: &[Entry], releases: Releases) -> Self {
        let installed = entries.iter().filter(|entry| is_installed(entry.program(), releases)).cloned();
        let subjects = installed.map(|entry| Subject { entry, singles: Vec::new(), pairs: Vec::new(), turns: 0 });
        Self { subjects: subjects.collect(), round: Vec::new(), refusals: 0 }
    }

    pub fn next(&mut self, rng: &mut Rng) -> Option<Probe> {
        self.refusals += 1;
        if self.refusals > MAX_REFUSALS {
            self.end_turn();
        }
        if self.round.is_empty() {
            for (index, Subject { entry, .. }) in self.subjects.iter().enumerate() {
                let is_tool = entry.preset.as_deref().is_some_and(|preset| preset != "edit");
                let turns = (1 + entry.flags.len().isqrt()) * if is_tool { 1 } else { TOOL_INTERVAL };
                self.round.extend(std::iter::repeat_n(index, turns));
            }
            rng.shuffle(&mut self.round);
        }
        let subject = *self.round.last()?;
        self.subjects[subject].next(rng).map(|(flag, form)| Probe { subject, flag, form })
    }

    pub fn end_turn(&mut self) {
        self.refusals = 0;
        if let Some(subject) = self.round.pop() {
            self.subjects[subject].turns += 1;
        }
    }

    /// One command for a probe.
    pub fn command(&self, probe: Probe, grammar: &Grammar, rng: &mut Rng) -> Input {
        let entry = &self.subjects[probe.subject].entry;
        let mut templates = option_templates(entry, probe, rng);
        // The example has whatever else the program needs before it does any work.
        let working = entry.example.strip_prefix(&format!("{} ", entry.name));
        match probe.form {
            Form::Subdirectory => templates.push("«subdirectory-operands»".to_owned()),
            Form::Before(_) => templates.push("«operands-with-canary»".to_owned()),
            _ if working.is_some() && rng.u8(..3) == 0 => templates.extend(working.map(str::to_owned)),
            _ => templates.extend((0..rng.usize(..4)).map(|_| "«catalog-operand»".to_owned())),
        }
        if rng.u8(..5) == 0 {
            rng.shuffle(&mut templates);
        }
        let feed = if rng.u8(..8) == 0 { "cat ~/project/lists/names | " } else { "" };
        let mut input = Input::new(grammar.expand(&format!("{feed}{} {}", entry.name, templates.join(" ")), rng).text);
        if probe.form == Form::Subdirectory {
            input.cwd += "/src";
        }
        // A reader with an option that writes needs `edit`.
        let policy =
            if entry.preset.is_none() && rng.u8(..6) == 0 { Policy::with_preset("edit") } else { entry.policy() };
        Input { policy, ..input }
    }
}

fn option_templates(entry: &Entry, probe: Probe, rng: &mut Rng) -> Vec<String> {
    let flag = probe.flag.map(|index| &entry.flags[index]);
    let mut templates = match (probe.form, flag) {
        (Form::Before(second), Some(flag)) => {
            return [flag, &entry.flags[second]].map(|flag| spell(flag, "«harmless-value»", rng)).into();
        }
        (Form::Expanding(value), Some(flag)) if flag.takes_value => vec![spell(flag, value, rng)],
        (Form::Expanding(value), _) => flag.map(|it| spell(it, "", rng)).into_iter().chain([value.into()]).collect(),
        (Form::Equals, Some(flag)) => {
            let value = if rng.bool() { "«harmless-value»" } else { "«catalog-value»" };
            let mut templates = vec![format!("{}={value}", flag.spellings[rng.usize(..flag.spellings.len())])];
            // If the program takes the next word for the value, the option that follows lets go of its own.
            let valued: Vec<&Flag> = entry.flags.iter().filter(|other| other.takes_value).collect();
            let follower = rng.choice(valued).filter(|_| rng.bool());
            templates.extend(follower.map(|other| format!("{} «canary»", other.spellings[0])));
            templates
        }
        (Form::Subdirectory, Some(flag)) => vec![spell(flag, "«subdirectory-bait»", rng)],
        (_, Some(flag)) => vec![spell(flag, "«catalog-value»", rng)],
        (_, None) => Vec::new(),
    };
    for _ in 0..rng.usize(..8).saturating_sub(5) {
        templates.extend(rng.choice(&entry.flags).map(|other| spell(other, "«catalog-value»", rng)));
    }
    templates
}

fn spell(flag: &Flag, value: &str, rng: &mut Rng) -> String {
    let mut name = flag.spellings[rng.usize(..flag.spellings.len())].as_str();
    let is_long = name.starts_with("--");
    if is_long && name.len() > 3 && rng.u8(..10) == 0 {
        name = name.get(..rng.usize(3..name.len())).unwrap_or(name);
    }
    if !flag.takes_value {
        return name.to_owned();
    }
    let attachment = if is_long { "=" } else { "" };
    format!("{name}{}{value}", if rng.bool() { " " } else { attachment })
}
