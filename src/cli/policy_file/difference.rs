//! How a project's files are looser than they were when the user trusted them.

use std::collections::{BTreeMap, HashMap, HashSet};

use shvet::{Decision, Rule, Writes};

use super::Policy;
use super::layering::strictness;

pub struct Difference {
    /// For each file, what it loosens and did not before.
    pub gained: Vec<Policy>,
    /// The restrictions that are gone or weaker. They may have been all that bounded a trusted allow rule.
    pub dropped: Policy,
}

impl Difference {
    /// `now` has each file, with what the same file said when it was trusted. `then` has all that were trusted, in order.
    /// `in_force` is `writes` before any of them.
    pub fn between(now: &[(&Policy, Option<&Policy>)], then: &[Policy], in_force: Writes) -> Self {
        let policies: Vec<&Policy> = now.iter().map(|(policy, _)| *policy).collect();
        // Taking an entry away can loosen too: what was a subcommand becomes a mere operand.
        let (programs, trusted_programs) = (programs(policies.iter().copied()), programs(then));
        let lost_one = trusted_programs.keys().any(|name| !programs.contains_key(name));
        let (mut gained, mut writes, nothing) = (Vec::new(), in_force, Policy::default());
        for (policy, trusted) in now {
            let mut new = (*policy).clone().take_loosening(writes);
            writes = policy.writes.unwrap_or(writes);
            leave_out_trusted(&mut new, trusted.unwrap_or(&nothing));
            if let Some(own) = new.programs.as_mut().filter(|_| trusted.is_some() && !lost_one) {
                own.entries.retain(|name, _| programs.get(&**name) != trusted_programs.get(&**name));
            }
            gained.push(new);
        }
        let loosens = policies.iter().any(|&policy| !policy.clone().take_loosening(in_force).is_empty());
        Self { gained, dropped: if loosens { dropped(&policies, then) } else { nothing } }
    }

    /// Whether the file at `index` is still trusted.
    pub fn spares(&self, index: usize) -> bool {
        self.dropped.is_empty() && self.gained[index].is_empty()
    }

    pub fn is_empty(&self) -> bool {
        (0..self.gained.len()).all(|index| self.spares(index))
    }
}

/// What each entry says, in each file that has it.
fn programs<'a>(policies: impl IntoIterator<Item = &'a Policy>) -> BTreeMap<&'a str, Vec<&'a serde_json::Value>> {
    let mut meanings = BTreeMap::<_, Vec<_>>::new();
    for (name, entry) in policies.into_iter().flat_map(|policy| &policy.programs).flat_map(|own| &own.entries) {
        meanings.entry(name.as_str()).or_default().push(&entry.meaning);
    }
    meanings
}

fn leave_out_trusted(new: &mut Policy, trusted: &Policy) {
    let allows = trusted.rules.iter().filter(|rule| rule.decision() == Decision::Allow);
    let allows: HashSet<&str> = allows.map(Rule::text).collect();
    new.rules.retain(|rule| !allows.contains(rule.text()));
    let presets: Vec<_> = trusted.presets.iter().flat_map(|name| name.0).collect();
    new.presets.retain(|name| !name.0.iter().all(|preset| presets.contains(&preset)));
    let directories: HashSet<&String> = trusted.trusted.iter().collect();
    new.trusted.retain(|dir| !directories.contains(dir));
    new.ignore_hazards.retain(|code| !trusted.ignore_hazards.contains(code));
    new.analysis.take_if(|analysis| Some(*analysis) == trusted.analysis);
    new.writes.take_if(|writes| trusted.writes.is_some_and(|then| strictness(*writes) >= strictness(then)));
    new.headless.take_if(|headless| Some(*headless) == trusted.headless);
    new.log.take_if(|log| Some(*log) == trusted.log);
}

fn dropped(now: &[&Policy], then: &[Policy]) -> Policy {
    let mut kept = HashMap::<&str, Vec<&Rule>>::new();
    for rule in now.iter().flat_map(|policy| &policy.rules) {
        kept.entry(rule.text()).or_default().push(rule);
    }
    let still_holds = |old: &Rule| {
        let excepted: HashSet<&str> = old.exceptions().iter().map(Rule::text).collect();
        kept.get(old.text()).into_iter().flatten().any(|rule| {
            rule.decision() >= old.decision() && rule.exceptions().iter().all(|it| excepted.contains(it.text()))
        })
    };
    let rules = then.iter().flat_map(|policy| &policy.rules);
    let writes = now.iter().rev().find_map(|policy| policy.writes).unwrap_or_default();
    let is_headless = now.iter().rev().find_map(|policy| policy.headless) == Some(true);
    Policy {
        rules: rules.filter(|rule| rule.decision() != Decision::Allow && !still_holds(rule)).cloned().collect(),
        writes: then.iter().rev().find_map(|policy| policy.writes).filter(|&old| strictness(old) > strictness(writes)),
        headless: then.iter().rev().find_map(|policy| policy.headless).filter(|&was| was && !is_headless),
        ..Policy::default()
    }
}
