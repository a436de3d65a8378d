//! A policy as rows to list.

use crate::cli::policy_file::Policy;
use crate::cli::style::{self, CODE, DIM, PLAIN};

/// A rule or setting, as it is listed.
#[derive(serde::Serialize)]
pub struct Entry {
    pub key: String,
    pub value: String,
    pub origin: String,
}

pub fn entries(policy: &Policy) -> impl Iterator<Item = Entry> {
    let origin = |own: Option<&str>| own.unwrap_or(&policy.origin).to_owned();
    let rules = policy.rules.iter().map(move |rule| Entry {
        key: rule.decision().to_string(),
        value: rule.text().into(),
        origin: origin(rule.origin()),
    });
    rules.chain(policy.settings().into_iter().map(move |(key, value)| Entry {
        key: key.into(),
        value,
        origin: origin(None),
    }))
}

impl Entry {
    pub fn row(&self) -> [(anstyle::Style, String); 3] {
        let (key_style, value_style) = self.key.parse().map_or((PLAIN, PLAIN), |decision| (style::of(decision), CODE));
        [(key_style, self.key.clone()), (value_style, self.value.clone()), (DIM, self.origin.clone())]
    }
}
