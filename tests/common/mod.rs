//! The tree that the cases of `corpus/` are judged in, and the cases themselves.
#![allow(dead_code, reason = "each test binary uses its own part")]

mod fixture;

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, process::Command};

use serde_json::Value;
use shvet::{Analysis, Decision, Grant, Preset, ProgramTables, Programs, Rule, Settings};

pub use fixture::*;

/// Every key that a case may have.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "id", "command", "why", "world", "cwd", "allow", "ask", "deny", "preset", "grants", "analysis", "policy",
    "expect", "code", "opaque", "text", "words", "writes", "exact", "prefix", "dir",
];

/// Writes a file and the directories above it.
pub fn write(file: &Path, contents: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, contents).unwrap();
}

/// Runs git with no configuration but an author.
pub fn git(directory: &Path, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .current_dir(directory);
    let status =
        git.args(["-c", "user.name=dev", "-c", "user.email=dev@example.invalid"]).args(arguments).status().unwrap();
    assert!(status.success(), "git {arguments:?}");
}

/// The default settings for the fixture under `home`.
pub fn settings(home: &str) -> Settings {
    Settings { workspace: Some(format!("{home}/project")), home: Some(home.into()), ..Settings::default() }
}

/// One line of a case file; `corpus/README.md` has the format.
pub struct Case(pub Value);

/// What a case's `policy` may say. Its other settings have keys of their own.
#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CasePolicy {
    ignore_hazards: Vec<String>,
    programs: ProgramTables,
}

/// Every case of `corpus/`.
pub fn cases() -> Vec<Case> {
    let corpus = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus")).unwrap();
    let mut files: Vec<_> = corpus
        .map(|entry| entry.unwrap().path())
        .filter(|file| file.extension().is_some_and(|end| end == "jsonl"))
        .collect();
    files.sort();
    let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    text.lines().map(Case::parse).collect()
}

/// Every case of `corpus/`, under the name of its world.
pub fn cases_by_world() -> BTreeMap<String, Vec<Case>> {
    let mut worlds = BTreeMap::<_, Vec<_>>::new();
    for case in cases() {
        worlds.entry(case.world().to_owned()).or_default().push(case);
    }
    worlds
}

impl Case {
    pub fn parse(line: &str) -> Self {
        let case: Value = serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"));
        for key in case.as_object().unwrap().keys() {
            assert!(KEYS.contains(&key.as_str()), "unknown key {key:?}: {line}");
        }
        Self(case)
    }

    pub fn world(&self) -> &str {
        self.0["world"].as_str().unwrap_or(PLAIN)
    }

    pub fn command(&self) -> &str {
        self.0["command"].as_str().unwrap()
    }

    pub fn cwd(&self, home: &str) -> String {
        format!("{home}/{}", self.0["cwd"].as_str().unwrap_or("project"))
    }

    /// The analyses that it must hold under.
    pub fn analyses(&self) -> Vec<Analysis> {
        self.0["analysis"]
            .as_str()
            .map_or(vec![Analysis::Conservative, Analysis::Deep], |name| vec![name.parse().unwrap()])
    }

    pub fn settings(&self, home: &str, analysis: Analysis) -> Settings {
        let list = |key: &str| self.0[key].as_array().cloned().unwrap_or_default().into_iter();
        let tier = |decision: Decision| {
            list(decision.name()).map(move |rule| Rule::new(decision, rule.as_str().unwrap()).unwrap())
        };
        let grant = |grant: Value| {
            Grant::new(grant["rule"].as_str().unwrap(), &format!("{home}/{}", grant["dir"].as_str().unwrap())).unwrap()
        };
        let policy: CasePolicy = toml::from_str(self.0["policy"].as_str().unwrap_or_default()).unwrap();
        Settings {
            rules: [Decision::Allow, Decision::Ask, Decision::Deny].into_iter().flat_map(tier).collect(),
            grants: list("grants").map(grant).collect(),
            presets: list("preset").flat_map(|name| Preset::named(name.as_str().unwrap()).unwrap()).copied().collect(),
            ignore_hazards: policy.ignore_hazards.iter().map(|name| name.parse().unwrap()).collect(),
            programs: Programs::default().with(&policy.programs).unwrap().0,
            analysis,
            ..settings(home)
        }
    }
}
