//! What a gate is told beside the command, under the keys of a case file.

use serde::{Deserialize, Serialize};

const STANDARD: [&str; 7] = ["edit", "dev", "remote", "scratch", "deps", "git", "services"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grant {
    pub rule: String,
    /// Relative to the fixture's home.
    pub dir: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ask: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deny: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preset: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grants: Vec<Grant>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<String>,
}

impl Policy {
    pub fn with_preset(name: &str) -> Self {
        Self { preset: vec![name.to_owned()], ..Self::default() }
    }

    pub fn has_preset(&self, name: &str) -> bool {
        self.preset.iter().any(|preset| preset == name || preset == "standard" && STANDARD.contains(&name))
    }

    pub fn deep(self) -> Self {
        Self { analysis: Some("deep".to_owned()), ..self }
    }

    /// All but the grants, as flags of `shvet check`.
    pub fn flags(&self) -> Vec<String> {
        let lists = [("allow", &self.allow), ("ask", &self.ask), ("deny", &self.deny), ("preset", &self.preset)];
        let listed = lists.into_iter().flat_map(|(key, list)| list.iter().map(move |value| format!("--{key}={value}")));
        listed.chain(self.analysis.iter().map(|level| format!("--analysis={level}"))).collect()
    }

    /// The policies that lack one part of this one.
    pub fn smaller(&self) -> Vec<Self> {
        fn without_each<T: Clone>(policy: &Policy, list: fn(&mut Policy) -> &mut Vec<T>) -> Vec<Policy> {
            let without = |index| {
                let mut smaller = policy.clone();
                list(&mut smaller).remove(index);
                smaller
            };
            (0..list(&mut policy.clone()).len()).map(without).collect()
        }
        [
            self.analysis.iter().map(|_| Self { analysis: None, ..self.clone() }).collect(),
            without_each(self, |policy| &mut policy.allow),
            without_each(self, |policy| &mut policy.ask),
            without_each(self, |policy| &mut policy.deny),
            without_each(self, |policy| &mut policy.preset),
            without_each(self, |policy| &mut policy.grants),
        ]
        .concat()
    }
}
