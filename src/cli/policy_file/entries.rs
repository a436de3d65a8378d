//! A policy as rows to list.

use shvet::Rule;

use super::Policy;
use crate::cli::style::{self, CODE, DIM, PLAIN};

/// A rule or setting, as it is listed.
#[derive(Default, serde::Serialize)]
pub struct Entry {
    pub key: String,
    pub value: String,
    pub origin: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub except: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Policy {
    /// Its rules, then its settings.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        let rule = |rule: &Rule| Entry {
            except: rule.exceptions().iter().map(Rule::to_string).collect(),
            message: rule.message().map(str::to_owned),
            ..Entry::new(rule.decision().name(), rule.text(), rule.origin().unwrap_or(&self.origin))
        };
        let settings = self.settings().into_iter().map(|(key, value)| Entry::new(key, &value, &self.origin));
        self.rules.iter().map(rule).chain(settings)
    }
}

impl Entry {
    pub fn new(key: &str, value: &str, origin: &str) -> Self {
        Self { key: key.into(), value: value.into(), origin: origin.into(), ..Self::default() }
    }

    pub fn row(&self) -> [(anstyle::Style, String); 3] {
        let (key_style, value_style) = self.key.parse().map_or((PLAIN, PLAIN), |decision| (style::of(decision), CODE));
        let value = match self.except.join(", ") {
            none if none.is_empty() => self.value.clone(),
            exceptions => format!("{} except {exceptions}", self.value),
        };
        [(key_style, self.key.clone()), (value_style, value), (DIM, self.origin.clone())]
    }
}
