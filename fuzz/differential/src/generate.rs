//! Where commands come from.

use anyhow::Result;
use fastrand::Rng;

use crate::case::Input;
use crate::catalog::Catalog;
use crate::grammar::{self, Grammar};
use crate::mutate::mutate;

/// Longer commands are no likelier to show a fault, and shrink slowly.
const MAX_COMMAND_BYTES: usize = 400;

/// How many allowed commands are kept for further mutation.
const POOL_SIZE: usize = 2000;

const OTHER_DIRECTORIES: &[&str] = &["project/src", "project/linked", "project/dashed", "project/config", "outside"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// Quoting, heredocs, redirects, cd, links, globs and searches
    Shell,
    /// Variables, loops, substitutions, tests, arithmetic, find, xargs and nested shells
    Deep,
    /// Copies, moves and other file changes, and what follows them
    Edit,
    /// The catalog's examples, then combinations of its options
    Catalog,
}

/// A family of commands. One is tried until the gate allows a member, so the rarely allowed get their share of runs.
pub enum Topic {
    Template(String),
    /// Mutations of one command.
    Near(Input),
    /// Uses of one of the catalog's programs with one of its flags.
    Subject(usize),
}

pub struct Generator {
    rng: Rng,
    grammar: Grammar,
    catalog: Option<Catalog>,
    /// The catalog's subjects are taken in turn, so that a long campaign leaves none out.
    subject: usize,
    seeds: Vec<Input>,
    pool: Vec<Input>,
}

impl Generator {
    pub fn new(mode: Mode, seed: u64, seeds: Vec<Input>, catalog: Option<Catalog>) -> Result<Self> {
        let addition = match mode {
            Mode::Deep => grammar::DEEP,
            Mode::Edit => grammar::EDIT,
            Mode::Catalog => grammar::CATALOG,
            Mode::Shell => "",
        };
        let grammar = Grammar::parse(&[grammar::WORDS, grammar::SHELL, addition])?;
        let mut rng = Rng::with_seed(seed);
        let subject = rng.u32(..) as usize;
        Ok(Self { rng, grammar, catalog, subject, seeds, pool: Vec::new() })
    }

    pub fn topic(&mut self) -> Topic {
        if let Some(catalog) = &self.catalog {
            self.subject = (self.subject + 1) % catalog.subjects();
            return Topic::Subject(self.subject);
        }
        let near = match self.rng.u8(..8) {
            0 => self.rng.choice(&self.seeds),
            1 => self.rng.choice(&self.pool),
            _ => None,
        };
        match near {
            Some(input) => Topic::Near(input.clone()),
            None => Topic::Template(self.grammar.template("topic", &mut self.rng).to_owned()),
        }
    }

    /// A member of the topic, unless the one that came up is not worth a run.
    pub fn candidate(&mut self, topic: &Topic) -> Option<Input> {
        let (mut input, mutations) = match topic {
            Topic::Near(input) => (input.clone(), self.rng.usize(1..=3)),
            Topic::Subject(index) => {
                (Input::new(self.catalog.as_ref()?.combination(*index, &self.grammar, &mut self.rng)), 0)
            }
            Topic::Template(template) => {
                let expansion = self.grammar.expand(template, &mut self.rng);
                // Commands with no bait are allowed so often that they would crowd out the rest.
                if !expansion.has_bait && self.rng.u8(..16) > 0 {
                    return None;
                }
                let mut input = Input::new(expansion.text);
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
        (input.command.len() <= MAX_COMMAND_BYTES).then_some(input)
    }

    /// Keeps an allowed command, to look for faults near it.
    pub fn keep(&mut self, input: Input) {
        if self.pool.len() == POOL_SIZE {
            self.pool.swap_remove(self.rng.usize(..POOL_SIZE));
        }
        self.pool.push(input);
    }
}
