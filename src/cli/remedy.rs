//! The smallest changes that would allow a command. Each is tried on a second gate before it is suggested.

use anyhow::Result;
use shvet::{Analysis, Decision, Gate, Grant, OsFileSystem, Preset, Rule, Scratch, Settings, Verdict};

use super::checker::{Checker, Invocation};
use super::dirs::Dirs;
use super::policy_file::{Policy, PresetName};
use super::style::{shell_path, shell_word};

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

/// The remedies for a verdict, narrowest first. Those that cost another check are worked out only on demand.
pub fn find<'a>(
    checker: &'a Checker,
    invocation: Invocation<'a>,
    verdict: &Verdict,
) -> Result<impl Iterator<Item = Remedy> + use<'a>> {
    let Offers { exact, wider } = match checker.settings.headless {
        true => try_out(checker, invocation, Policy::default()).unwrap_or_default(),
        false => Offers::of(verdict)?,
    };
    let is_grantable = !exact.is_empty();
    let grants = [("to allow exactly this from now on", exact), ("or, more widely", wider)];
    let grants = grants.into_iter().filter(|(_, grants)| !grants.is_empty());
    let grants =
        grants.map(|(title, grants)| Remedy { title: title.into(), lines: grant_lines(&checker.dirs, &grants) });

    let tried = candidates(checker, verdict, is_grantable).into_iter().filter_map(move |(mut remedy, change)| {
        let still_needed = try_out(checker, invocation, change)?.exact;
        if !still_needed.is_empty() {
            remedy.title += ", with a grant";
            remedy.lines.extend(grant_lines(&checker.dirs, &still_needed));
        }
        (still_needed.is_empty() || !is_grantable).then_some(remedy)
    });
    Ok(grants.chain(tried))
}

fn candidates(checker: &Checker, verdict: &Verdict, is_grantable: bool) -> Vec<(Remedy, Policy)> {
    let remedy = |title: &str, line: String| Remedy { title: title.into(), lines: vec![line] };
    let mut found = Vec::new();

    if let Some(Ok(Some(project))) = checker.untrusted.as_ref().map(|file| Policy::read(file, &checker.dirs)) {
        found.push((
            remedy("the project's own policy would allow it, once you trust it", "shvet trust".into()),
            project,
        ));
    }
    if checker.settings.analysis != Analysis::Deep {
        let change = Policy { analysis: Some(Analysis::Deep), ..Policy::default() };
        found.push((remedy("the `deep` analysis would allow it", "shvet policy add --analysis deep".into()), change));
    }

    let mut texts: Vec<_> = verdict.reasons().filter_map(|reason| Some(reason.lifting_rule()?.to_string())).collect();
    texts.sort_unstable();
    texts.dedup();
    if !is_grantable && !texts.is_empty() {
        let lines = texts.iter().map(|text| format!("shvet policy add --allow {}", shell_word(text))).collect();
        let rules = texts.iter().filter_map(|text| Rule::new(Decision::Allow, text).ok()).collect();
        let title = "no grant can keep this answer, but your policy can, if you mean it".into();
        found.push((Remedy { title, lines }, Policy { rules, ..Policy::default() }));
    }

    let is_named = |preset: &Preset| verdict.reasons().any(|reason| reason.preset() == Some(*preset));
    let presets: Vec<_> = Preset::ALL.into_iter().filter(is_named).collect();
    if !presets.is_empty() {
        let names: Vec<_> = presets.iter().map(Preset::to_string).collect();
        let title =
            format!("the `{}` preset{} would allow it", names.join("` and `"), if names.len() > 1 { "s" } else { "" });
        let line = format!("shvet policy add --preset {}", names.join(","));
        found.push((
            remedy(&title, line),
            Policy { presets: presets.into_iter().map(PresetName::of).collect(), ..Policy::default() },
        ));
    }
    found
}

/// The grants that the command would still need after `change`, or `None` if none would do.
fn try_out(checker: &Checker, invocation: Invocation, change: Policy) -> Option<Offers> {
    let mut settings = Settings { headless: false, ..checker.settings.clone() };
    change.apply_to(&mut settings);
    let gate = Gate::new(settings, &OsFileSystem).ok()?;
    let mut scratch = Scratch::new();
    let verdict = gate.check(invocation.command, invocation.cwd, &OsFileSystem, &mut scratch);
    let needed = Offers::of(&verdict).ok()?;
    (verdict.decision() == Decision::Allow || !needed.exact.is_empty()).then_some(needed)
}

fn grant_lines(dirs: &Dirs, grants: &[Grant]) -> Vec<String> {
    let line = |grant: &Grant| {
        format!("shvet grant add {} --dir {}", shell_word(grant.rule()), shell_path(&dirs.abbreviate(grant.dir())))
    };
    grants.iter().map(line).collect()
}
