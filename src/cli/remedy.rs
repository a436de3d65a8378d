//! The smallest changes that would allow a command. Each is tried on a second gate before it is suggested.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use shvet::{Code, Decision, Gate, Grant, OsFileSystem, Reason, Rule, Scratch, Settings, Verdict};

use super::checker::{Checker, Invocation};
use super::dirs::Dirs;
use super::style::{shell_path, shell_word};
use super::upgrade::Upgrade;

/// A change, and the shell lines that make it.
pub struct Remedy {
    pub title: String,
    pub lines: Vec<String>,
}

/// The grants that a verdict offers.
#[derive(Default)]
pub struct Offers {
    pub exact: Vec<Grant>,
    /// The same with each rule widened where it can be. Empty if none can.
    pub wider: Vec<Grant>,
}

impl Offers {
    pub fn of(verdict: &Verdict) -> Result<Self> {
        let (mut exact, mut wider) = (Vec::new(), Vec::new());
        let mut seen = std::collections::HashSet::new();
        for offer in verdict.grants() {
            let rule = offer.exact().to_string();
            exact.push(Grant::new(&rule, offer.dir())?);
            let widened = offer.prefix().map_or(rule, |prefix| prefix.to_string());
            if seen.insert((widened.clone(), offer.dir().to_owned())) {
                wider.push(Grant::new(&widened, offer.dir())?);
            }
        }
        if verdict.grants().all(|offer| offer.prefix().is_none()) {
            wider.clear();
        }
        Ok(Self { exact, wider })
    }
}

/// The best change to the policy if there is one, then the grants on offer.
pub fn best(checker: &Checker, invocation: Invocation, verdict: &Verdict) -> Result<Vec<Remedy>> {
    Ok(Advisor::new(checker, invocation, verdict)?.remedies(1))
}

/// Every remedy, best first.
pub fn all(checker: &Checker, invocation: Invocation, verdict: &Verdict) -> Result<Vec<Remedy>> {
    Ok(Advisor::new(checker, invocation, verdict)?.remedies(usize::MAX))
}

struct Advisor<'a> {
    checker: &'a Checker,
    invocation: Invocation<'a>,
    verdict: &'a Verdict<'a>,
    offers: Offers,
}

impl<'a> Advisor<'a> {
    fn new(checker: &'a Checker, invocation: Invocation<'a>, verdict: &'a Verdict<'a>) -> Result<Self> {
        let mut advisor = Self { checker, invocation, verdict, offers: Offers::of(verdict)? };
        if checker.settings.headless {
            advisor.offers = advisor.try_out(|_| {}).unwrap_or_default();
        }
        Ok(advisor)
    }

    /// At most so many `changes` to the policy, which serve every project, and then the grants, which serve one.
    fn remedies(&self, changes: usize) -> Vec<Remedy> {
        let finders = [Self::trust, Self::upgrade, Self::read_rules, Self::naming_rules, Self::ignoring_hazards];
        let is_final =
            self.verdict.reasons().any(|it| it.code().decision() == Decision::Deny && it.code() != Code::Headless);
        let mut found: Vec<_> =
            finders.iter().filter(|_| !is_final).filter_map(|find| find(self)).take(changes).collect();
        let exact = if found.is_empty() { "to allow exactly this from now on" } else { "or, to allow exactly this" };
        for (title, grants) in [(exact, &self.offers.exact), ("or, more widely", &self.offers.wider)] {
            if !grants.is_empty() {
                found.push(Remedy { title: title.into(), lines: grant_lines(&self.checker.dirs, grants) });
            }
        }
        found
    }

    fn trust(&self) -> Option<Remedy> {
        let ignored = Some(&self.checker.ignored).filter(|ignored| !ignored.is_empty() && self.may_lift_hazards())?;
        self.proven(
            "the project's own policy would allow it, once you trust it",
            vec!["shvet trust".into()],
            |settings| {
                for policy in ignored.iter().cloned() {
                    // A faulty entry allows nothing, and `shvet trust` will name it.
                    let _ = policy.programs.as_ref().map(|own| own.add_to(&mut settings.programs));
                    policy.apply_to(settings);
                }
            },
        )
    }

    fn upgrade(&self) -> Option<Remedy> {
        let needs = |upgrade: Upgrade| self.try_out(|settings| upgrade.apply_to(settings)).map(|it| it.exact.len());
        let rest = Upgrade::EVERYTHING.without(Upgrade::in_force(&self.checker.settings));
        let fewest =
            needs(Some(rest).filter(|rest| !rest.is_empty())?).filter(|&left| left == 0 || !self.is_grantable())?;
        let upgrade = rest.least(|less| needs(less).is_some_and(|left| left <= fewest));
        let names = upgrade.preset_names();
        let presets = format!("the `{}` preset{}", names.join("` and `"), if names.len() > 1 { "s" } else { "" });
        let title = match (names.is_empty(), upgrade.includes(Upgrade::DEEP)) {
            (true, _) => "the `deep` analysis would allow it".into(),
            (false, true) => format!("{presets} and the `deep` analysis would allow it"),
            (false, false) => format!("{presets} would allow it"),
        };
        self.proven(&title, vec![upgrade.line()], |settings| upgrade.apply_to(settings))
    }

    fn read_rules(&self) -> Option<Remedy> {
        let outside = self.verdict.reasons().filter(|reason| reason.code() == Code::ReadOutside);
        self.allow_rules("to let any program read there", outside.filter_map(|reason| self.read_rule(&reason)))
    }

    /// A rule for the directory that is read, or for the file alone if it lies in home or near the root.
    fn read_rule(&self, reason: &Reason) -> Option<String> {
        let (path, dirs) = (Path::new(reason.path()?), &self.checker.dirs);
        let dir = if path.is_dir() { path } else { path.parent()? };
        if dir.components().count() <= 2 || Path::new(dirs.home.as_deref().unwrap_or("/")).starts_with(dir) {
            return reason.lifting_rule().filter(|_| dir != path).map(|rule| rule.to_string());
        }
        let protect = |letter| "*?[{\\".contains(letter).then_some('\\').into_iter().chain([letter]);
        Some(format!("read({}/**)", dirs.abbreviate(dir).chars().flat_map(protect).collect::<String>()))
    }

    fn naming_rules(&self) -> Option<Remedy> {
        let exact = |reason: &Reason| {
            let segment = reason.segment().filter(|_| reason.code().is_hazard())?;
            Some(format!("bash({})", segment.text().to_string().replace('*', "\\*")))
        };
        let rule = |reason: Reason| reason.lifting_rule().map(|rule| rule.to_string()).or_else(|| exact(&reason));
        let rules = Some(self.verdict.reasons().filter_map(rule))
            .filter(|_| !self.is_grantable() && self.may_lift_hazards())?;
        self.allow_rules("no grant can keep this answer, but your policy can, if you mean it", rules)
    }

    fn ignoring_hazards(&self) -> Option<Remedy> {
        let hazards: Vec<_> = self.hazards().filter(|_| self.may_lift_hazards()).collect();
        let names: Vec<_> = hazards.iter().map(|code| code.name()).collect();
        let line = format!("shvet policy add --ignore-hazard {}", Some(names.join(",")).filter(|it| !it.is_empty())?);
        self.proven("to stop guarding against this kind of harm, in every command", vec![line], |settings| {
            settings.ignore_hazards.extend(hazards);
        })
    }

    fn hazards(&self) -> impl Iterator<Item = Code> {
        Code::hazards().filter(|&code| self.verdict.reasons().any(|reason| reason.code() == code))
    }

    fn may_lift_hazards(&self) -> bool {
        !self.checker.is_managed || self.hazards().next().is_none()
    }

    fn is_grantable(&self) -> bool {
        !self.offers.exact.is_empty()
    }

    fn allow_rules(&self, title: &str, texts: impl Iterator<Item = String>) -> Option<Remedy> {
        let texts = Some(texts.collect::<BTreeSet<_>>()).filter(|texts| !texts.is_empty())?;
        let lines = texts.iter().map(|text| format!("shvet policy add --allow {}", shell_word(text))).collect();
        let rules: Vec<_> = texts.iter().map(|text| Rule::new(Decision::Allow, text).ok()).collect::<Option<_>>()?;
        self.proven(title, lines, |settings| settings.rules.extend(rules))
    }

    /// The remedy, if `change` allows the command, or makes a one-shot command one that grants allow.
    fn proven(&self, title: &str, mut lines: Vec<String>, change: impl FnOnce(&mut Settings)) -> Option<Remedy> {
        let needed = self.try_out(change).filter(|needed| needed.exact.is_empty() || !self.is_grantable())?.exact;
        lines.extend(grant_lines(&self.checker.dirs, &needed));
        Some(Remedy { title: [title, if needed.is_empty() { "" } else { ", with a grant" }].concat(), lines })
    }

    /// The grants that the command would still need after `change`, or `None` if none would do.
    fn try_out(&self, change: impl FnOnce(&mut Settings)) -> Option<Offers> {
        let mut settings = Settings { headless: false, ..self.checker.settings.clone() };
        change(&mut settings);
        let (gate, mut scratch) = (Gate::new(settings, &OsFileSystem).ok()?, Scratch::new());
        let verdict = self.invocation.judge(&gate, &mut scratch);
        let needed =
            Offers::of(&verdict).ok().filter(|_| self.checker.overrule(self.invocation, &verdict).is_none())?;
        (verdict.decision() == Decision::Allow || !needed.exact.is_empty()).then_some(needed)
    }
}

fn grant_lines(dirs: &Dirs, grants: &[Grant]) -> Vec<String> {
    let line = |grant: &Grant| {
        format!("shvet grant add {} --dir {}", shell_word(grant.rule()), shell_path(&dirs.abbreviate(grant.dir())))
    };
    grants.iter().map(line).collect()
}
