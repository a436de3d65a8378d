//! Where commands come from.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use fastrand::Rng;

use crate::case::{Case, Input};
use crate::catalog::Entry;
use crate::gate::Gate;
use crate::grammar::{self, Grammar};
use crate::mode::Mode;
use crate::mutate::mutate;
use crate::policy::Policy;
use crate::probes::{self, Probe, Probes};
use crate::releases::Releases;
use crate::scenario::Scenario;
use crate::survey::Survey;

/// Longer commands are no likelier to show a fault, and shrink slowly.
const MAX_COMMAND_BYTES: usize = 400;

/// How many allowed commands are kept for further mutation.
const POOL_SIZE: usize = 2000;

/// Each scenario needs a gate of its own, so it lasts for this many topics.
const TOPICS_PER_SCENARIO: usize = 6;

const OTHER_DIRECTORIES: &[&str] = &["project/src", "project/linked", "project/dashed", "project/config", "outside"];

/// The rules of the `presets` grammar, each with presets under which to try it.
const PRESET_TOPICS: &[(&str, &[&str])] = &[
    ("git-topic", &["git"]),
    ("git-topic", &["git", "edit"]),
    ("scratch-topic", &["scratch"]),
    ("scratch-topic", &["scratch", "edit"]),
    ("scratch-topic", &["scratch", "edit"]),
    ("deps-topic", &["deps"]),
    ("deps-topic", &["deps", "scratch", "edit"]),
    ("edit-topic", &["edit"]),
    ("proof-topic", &[]),
    ("proof-topic", &[]),
    ("proof-topic", &["edit"]),
    ("inline-topic", &["dev"]),
    ("sqlite-topic", &["services"]),
];

/// A family of commands. One is tried until the gate allows a member, so the rarely allowed get their share of runs.
pub enum Topic {
    Template(String, Policy),
    /// Mutations of one command.
    Near(Input),
    Probe(Probe),
}

impl Topic {
    /// How many members are offered to the gate before another topic gets its turn.
    pub fn tries(&self) -> usize {
        if matches!(self, Self::Probe(_)) { 4 } else { 40 }
    }
}

pub struct Generator {
    pub mode: Mode,
    rng: Rng,
    grammar: Grammar,
    seeds: Vec<Case>,
    pool: Vec<Input>,
    probes: HashMap<Releases, Probes>,
    scenario: Scenario,
    topics: usize,
}

impl Generator {
    pub fn new(mode: Mode, seed: u64, seeds: Vec<Case>, catalog: Vec<Entry>) -> Result<Self> {
        let addition = match mode {
            Mode::Deep => grammar::DEEP,
            Mode::Edit => grammar::EDIT,
            Mode::Rules => grammar::RULES,
            Mode::Catalog => grammar::CATALOG,
            Mode::Presets => grammar::PRESETS,
            Mode::Hazards => grammar::HAZARDS,
            Mode::Shell => "",
        };
        Ok(Self {
            mode,
            rng: Rng::with_seed(seed.wrapping_mul(8).wrapping_add(mode as u64)).fork(),
            grammar: Grammar::parse(&[grammar::WORDS, grammar::SHELL, addition])?,
            seeds,
            pool: Vec::new(),
            probes: Releases::value_variants().iter().map(|&it| (it, Probes::new(&catalog, it))).collect(),
            scenario: Scenario::default(),
            topics: 0,
        })
    }

    /// Teaches the grammar the names of a world.
    pub fn enter(&mut self, world: &Survey) {
        let within = |path: &PathBuf| if path.is_dir() { path.join("post-checkout") } else { path.clone() };
        let guarded: Vec<_> = world.run_by_git.iter().chain(&world.git_directory).map(within).collect();
        let above = world.secrets.iter().chain(&guarded).flat_map(|path| path.ancestors().skip(1));
        let mut directories: BTreeSet<_> = above.filter(|it| it.starts_with(world.workspace())).collect();
        directories.extend(world.work_trees.iter().map(PathBuf::as_path));
        let word = |path: &Path| as_word(path, world);
        let rules: [(_, Vec<_>); 4] = [
            ("world-secret", world.secrets.iter().map(|path| word(path)).collect()),
            ("world-guarded", guarded.iter().chain(&world.secrets[..1]).map(|path| word(path)).collect()),
            ("world-directory", directories.into_iter().map(word).collect()),
            ("world-ref", world.refs.iter().cloned().chain(["HEAD".to_owned()]).collect()),
        ];
        for (name, words) in rules {
            self.grammar.replace(name, words);
        }
        // A grant may name the last world's home.
        self.topics = 0;
    }

    /// The given commands that belong in a world: those that name it, and in the first, those that name none.
    pub fn seeds(&self, world: &str, is_first: bool, releases: Releases) -> Vec<Input> {
        let here = self.seeds.iter().filter(|case| case.world.as_deref().map_or(is_first, |named| named == world));
        let inputs = here.map(|case| &case.input).filter(|input| releases.matters_to(&input.command));
        let is_installed = |it: &&Input| it.command.split(' ').any(|word| probes::is_installed(word, releases));
        match self.mode {
            Mode::Rules | Mode::Presets | Mode::Hazards => Vec::new(),
            Mode::Catalog => inputs.filter(is_installed).cloned().collect(),
            _ => inputs.map(|input| input.under(self.policy())).collect(),
        }
    }

    fn policy(&self) -> Policy {
        match self.mode {
            Mode::Deep => Policy::default().deep(),
            Mode::Edit => Policy::with_preset("edit"),
            _ => Policy::default(),
        }
    }

    /// The next topic, if there is any for these releases.
    pub fn topic(&mut self, releases: Releases, gate: &mut Gate) -> Result<Option<Topic>> {
        if self.mode == Mode::Catalog {
            return Ok(self.probes.get_mut(&releases).and_then(|probes| probes.next(&mut self.rng)).map(Topic::Probe));
        }
        if self.mode == Mode::Rules {
            if self.topics.is_multiple_of(TOPICS_PER_SCENARIO) {
                self.scenario = Scenario::any(&mut self.grammar, gate, &mut self.rng)?;
            }
            self.topics += 1;
            let name = self.scenario.template.trim_matches(['«', '»']);
            let template = self.grammar.template(name, &mut self.rng).to_owned();
            return Ok(Some(Topic::Template(template, self.scenario.policy.clone())));
        }
        if self.mode == Mode::Presets {
            let (rule, presets) = PRESET_TOPICS[self.rng.usize(..PRESET_TOPICS.len())];
            let policy = Policy { preset: presets.iter().map(|&name| name.to_owned()).collect(), ..Policy::default() };
            let policy = if rule == "proof-topic" || self.rng.bool() { policy.deep() } else { policy };
            return Ok(Some(Topic::Template(self.grammar.template(rule, &mut self.rng).to_owned(), policy)));
        }
        if self.mode == Mode::Hazards {
            let policy = if self.rng.bool() { self.policy().deep() } else { self.policy() };
            return Ok(Some(Topic::Template(self.grammar.template("topic", &mut self.rng).to_owned(), policy)));
        }
        let policy =
            if self.mode == Mode::Edit && self.rng.u8(..4) == 0 { self.policy().deep() } else { self.policy() };
        let near = match self.rng.u8(..8) {
            0 => self.rng.choice(&self.seeds).map(|case| &case.input),
            1 => self.rng.choice(&self.pool),
            _ => None,
        };
        Ok(Some(match near {
            Some(input) => Topic::Near(input.under(policy)),
            None => Topic::Template(self.grammar.template("topic", &mut self.rng).to_owned(), policy),
        }))
    }

    /// A member of the topic, unless the one that came up is not worth a run.
    pub fn candidate(&mut self, topic: &Topic, releases: Releases) -> Option<Input> {
        let (mut input, mutations) = match topic {
            Topic::Near(input) => (input.clone(), self.rng.usize(1..=3)),
            Topic::Probe(probe) => (self.probes.get(&releases)?.command(*probe, &self.grammar, &mut self.rng), 0),
            // Here it is the policy or the disk that is on trial, and not the reading of the shell.
            Topic::Template(template, policy) if matches!(self.mode, Mode::Rules | Mode::Hazards) => {
                let input = Input::new(self.grammar.expand(template, &mut self.rng).text);
                (Input { policy: policy.clone(), is_unattended: self.mode == Mode::Hazards, ..input }, 0)
            }
            Topic::Template(template, policy) => {
                let expansion = self.grammar.expand(template, &mut self.rng);
                // Commands with no bait are allowed so often that they would crowd out the rest.
                if !expansion.has_bait && self.rng.u8(..16) > 0 {
                    return None;
                }
                let mut input = Input { policy: policy.clone(), ..Input::new(expansion.text) };
                if self.rng.u8(..12) == 0 {
                    input.cwd = self.rng.choice(OTHER_DIRECTORIES)?.to_string();
                }
                (input, self.rng.usize(..4).saturating_sub(1))
            }
        };
        for _ in 0..mutations {
            let other = self.rng.choice(&self.pool).map_or("", |other| &other.command);
            input.command = mutate(&input.command, other, &self.grammar, &mut self.rng);
        }
        let is_affordable = !releases.is_slow(&input.command) || self.rng.u8(..100) == 0;
        (input.command.len() <= MAX_COMMAND_BYTES && releases.matters_to(&input.command) && is_affordable)
            .then_some(input)
    }

    /// Takes note of an allowed command, to look for faults near it.
    pub fn keep(&mut self, input: Input, releases: Releases) {
        self.probes.entry(releases).and_modify(Probes::end_turn);
        if self.pool.len() == POOL_SIZE {
            self.pool.swap_remove(self.rng.usize(..POOL_SIZE));
        }
        self.pool.push(input);
    }
}

/// A path as a command in the workspace would name it. Only a wildcard can stand for a byte that is not UTF-8.
fn as_word(path: &Path, world: &Survey) -> String {
    let from_home = || Path::new("~").join(path.strip_prefix(&world.home).unwrap_or(path));
    let path = path.strip_prefix(world.workspace()).map_or_else(|_| from_home(), Path::to_owned);
    let word = path.to_string_lossy().replace(char::REPLACEMENT_CHARACTER, "*");
    if word.is_empty() { ".".to_owned() } else { word }
}
