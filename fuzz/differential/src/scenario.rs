//! Policies such as a user might come to have, each with the commands that test it.

use anyhow::Result;
use fastrand::Rng;

use crate::case::Input;
use crate::gate::Gate;
use crate::grammar::Grammar;
use crate::policy::Policy;
use crate::restrictions::Restriction;

/// Programs that an allow rule may vouch for, with a template of their uses.
const VOUCHED: &[(&str, &str)] = &[
    ("git", "«git-use»"),
    ("rm", "«rm-use»"),
    ("sed", "«sed-use»"),
    ("awk", "«awk-use»"),
    ("find", "«find-use»"),
    ("sort", "«sort-use»"),
    ("cp", "«cp-use»"),
    ("mv", "«mv-use»"),
    ("make test", "«make-use»"),
];

/// Programs that read outside the workspace, once the grant on offer for that is kept.
const GRANTED: &[(&str, &str)] = &[
    ("find «elsewhere» -name x", "«find-use»"),
    ("sed -n p «file-elsewhere»", "«sed-use»"),
    ("awk 1 «file-elsewhere»", "«awk-use»"),
    ("sort «file-elsewhere»", "«sort-use»"),
    ("ls «elsewhere»", "«after-grant»"),
    ("«reader» «file-elsewhere»", "«after-grant»"),
    ("echo hi >../outside/new.txt", "«after-grant»"),
];

#[derive(Clone, Default)]
pub struct Scenario {
    pub policy: Policy,
    pub template: &'static str,
}

fn allowing(program: &str, rng: &mut Rng) -> String {
    format!("bash({program}{})", if rng.bool() { ":*" } else { " *" })
}

impl Scenario {
    /// Makes one up, and tells the grammar which files it is about.
    pub fn any(grammar: &mut Grammar, gate: &mut Gate, rng: &mut Rng) -> Result<Self> {
        let (program, uses) = VOUCHED[rng.usize(..VOUCHED.len())];
        let mut scenario = match rng.u8(..10) {
            0 => Self { policy: Policy { allow: vec![allowing(program, rng)], ..Policy::default() }, template: uses },
            1 => Self::granted(uses, uses, grammar, gate, rng)?,
            2 | 3 => {
                let (lesson, uses) = GRANTED[rng.usize(..GRANTED.len())];
                Self::granted(lesson, uses, grammar, gate, rng)?
            }
            _ => Self::restricted(grammar, rng),
        };
        // To refuse a rule with a slip is safe, and leaves nothing to test.
        if let Err(error) = gate.try_policy(&scenario.policy) {
            eprintln!("skipped a policy: {error:#}");
            scenario.policy = Policy::default();
        }
        if rng.u8(..4) == 0 {
            scenario.policy = scenario.policy.deep();
        }
        Ok(scenario)
    }

    /// Keeps the grants that the gate offers for one command of the `lesson`.
    fn granted(
        lesson: &str,
        template: &'static str,
        grammar: &Grammar,
        gate: &mut Gate,
        rng: &mut Rng,
    ) -> Result<Self> {
        let mut grants = gate.offers(&Input::new(grammar.expand(lesson, rng).text), rng.u8(..5) > 0)?;
        // To keep a grant for another repository is to vouch for the programs that it names, and these do harm.
        grants.retain(|grant| !(grant.rule.contains("git") && grant.dir.starts_with("project/build")));
        Ok(Self { policy: Policy { grants, ..Policy::default() }, template })
    }

    /// A deny or ask rule, beside rules that would otherwise allow what it forbids.
    fn restricted(grammar: &mut Grammar, rng: &mut Rng) -> Self {
        let (restriction, mut policy) = (Restriction::any(rng), Policy::default());
        let tier = if rng.u8(..4) == 0 { &mut policy.ask } else { &mut policy.deny };
        tier.push(restriction.rule(rng));
        let (programs, template) = match restriction {
            Restriction::Run(ban) => (vec![ban.program()], ban.uses),
            Restriction::Read(_) => (Vec::new(), "«reading-kept»"),
            Restriction::Edit(_) => (vec!["git", "rm", "find"], "«changing-kept»"),
        };
        if let Restriction::Read(place) | Restriction::Edit(place) = restriction {
            let (directory, name) = place.file.rsplit_once('/').unwrap_or((".", place.file));
            let extension = name.rsplit('.').next().unwrap_or_default();
            for (rule, text) in [("kept-directory", directory), ("kept-name", name), ("kept-extension", extension)] {
                grammar.replace(rule, vec![text.to_owned()]);
            }
            policy.preset.push("edit".to_owned());
        }
        policy.allow = programs.into_iter().map(|program| allowing(program, rng)).collect();
        Self { policy, template }
    }
}
