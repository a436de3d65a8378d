//! What a person should be told about their rules. None of it changes an answer, and a hook prints none of it.

use shvet::{Decision, Gate, Rule};

use super::style;

/// A slip of typing in the rule, after the file and line that it comes from.
pub fn slip(rule: &Rule) -> Option<String> {
    let origin = rule.origin().map(|origin| format!("{origin}: ")).unwrap_or_default();
    rule.warning().map(|warning| format!("{origin}{warning}"))
}

pub fn print_slips<'a>(rules: impl IntoIterator<Item = &'a Rule>) {
    rules.into_iter().filter_map(slip).for_each(style::warn);
}

/// All that the author of one of the gate's rules may have overlooked.
pub fn about(rule: &Rule, gate: &Gate) -> impl Iterator<Item = String> + use<> {
    let is_allow = rule.decision() == Decision::Allow;
    let shadowed = is_allow.then(|| gate.shadowing(rule)).flatten().map(|winner| {
        let origin = winner.origin().map(|origin| format!(" ({origin})")).unwrap_or_default();
        format!("`{}` is shadowed: the {} rule `{}`{origin} beats it", rule.text(), winner.decision(), winner.text())
    });
    let unbounded = (is_allow && rule.allows_any_code()).then(|| format!("`{}` allows any code to run", rule.text()));
    rule.warning().map(str::to_owned).into_iter().chain(shadowed).chain(unbounded)
}
