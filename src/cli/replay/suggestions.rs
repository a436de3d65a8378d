//! The few grants that would save the most prompts.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;
use shvet::{Decision, Rule, Verdict};

use crate::cli::mask;

const HOW_MANY: usize = 10;

#[derive(Serialize)]
pub struct Suggestion {
    pub rule: String,
    pub dir: String,
    /// Its share of what the suggestions save together. A command that needs two of them counts for one.
    pub saves: usize,
    /// The exact rule for the first command that it covers.
    pub example: String,
    pub allows_any_code: bool,
}

/// The wider choice of a grant on offer, and the exact one.
pub struct Wanted {
    pub rule: String,
    pub dir: String,
    pub exact: String,
}

impl Wanted {
    pub fn by(verdict: &Verdict) -> Vec<Self> {
        let offers = verdict.grants().map(|offer| {
            let exact = offer.exact().to_string();
            let rule = offer.prefix().map_or_else(|| exact.clone(), |prefix| prefix.to_string());
            Self { rule, dir: offer.dir().into(), exact }
        });
        offers.collect()
    }
}

/// The grants of someone who keeps the wider choice at every prompt: the directories of each rule.
#[derive(Default)]
pub struct Kept(HashMap<String, HashSet<String>>);

impl Kept {
    /// Whether an ask that offers these grants would still be a prompt. They are then kept.
    pub fn prompts(&mut self, offered: &[Wanted]) -> bool {
        let mut prompts = offered.is_empty();
        for Wanted { rule, dir, .. } in offered {
            let dirs = self.0.entry(rule.clone()).or_default();
            if !Path::new(dir).ancestors().filter_map(Path::to_str).any(|above| dirs.contains(above)) {
                prompts = dirs.insert(dir.clone());
            }
        }
        prompts
    }
}

/// How often each set of grants was needed. A prompt is saved only once its whole set is kept.
#[derive(Default)]
pub struct Needs {
    /// Each rule and directory, with its place in `examples`.
    ids: HashMap<(String, String), usize>,
    examples: Vec<String>,
    counts: HashMap<Vec<usize>, usize>,
}

impl Needs {
    pub fn add(&mut self, grants: Vec<Wanted>) {
        // Such a grant would show the credential, and keep it on the disk.
        if grants.iter().any(|grant| mask::credentials(&grant.rule) != grant.rule) {
            return;
        }
        let mut set = Vec::with_capacity(grants.len());
        for Wanted { rule, dir, exact } in grants {
            set.push(*self.ids.entry((rule, dir)).or_insert_with(|| {
                self.examples.push(mask::credentials(&exact));
                self.examples.len() - 1
            }));
        }
        set.sort_unstable();
        set.dedup();
        *self.counts.entry(set).or_default() += 1;
    }

    /// Picks greedily. A tie goes to the grant that more commands need: `make && make test` is saved only by two, and
    /// picking one brings the other closer.
    pub fn best(self) -> Vec<Suggestion> {
        let mut grants: HashMap<usize, _> = self.ids.into_iter().map(|(grant, id)| (id, grant)).collect();
        let mut sets: Vec<_> = self.counts.into_iter().collect();
        let next = || {
            let mut scores = vec![(0, 0); self.examples.len()];
            for (set, count) in &sets {
                for &id in set {
                    scores[id].0 += if set.len() == 1 { *count } else { 0 };
                    scores[id].1 += count;
                }
            }
            let (id, &(saves, _)) = scores.iter().enumerate().max_by_key(|&(id, score)| (score, Reverse(id)))?;
            sets.iter_mut().for_each(|(set, _)| set.retain(|&member| member != id));
            let (rule, dir) = grants.remove(&id).filter(|_| saves > 0)?;
            let allows_any_code = Rule::new(Decision::Allow, &rule).is_ok_and(|rule| rule.allows_any_code());
            Some(Suggestion { rule, dir, saves, example: self.examples[id].clone(), allows_any_code })
        };
        let mut best: Vec<_> = std::iter::from_fn(next).take(HOW_MANY).collect();
        best.sort_by_key(|suggestion| Reverse(suggestion.saves));
        best
    }
}
