//! The program catalog, through the public gate.

extern crate alloc;

#[path = "../../src/code.rs"]
#[allow(dead_code, reason = "only for `programs`")]
mod code;
#[path = "../common/mod.rs"]
mod common;
#[path = "../../src/programs/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the tests need only the loader and the vocabulary")]
mod programs;
#[path = "../../src/text/mod.rs"]
#[allow(dead_code, reason = "only for `programs`")]
mod text;

mod daily;
mod examples;
mod hazards;
mod languages;
mod loading;
mod options;
mod presets;
mod reference;
mod rules;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use programs::loader::Table;
use serde::de::DeserializeOwned;
use shvet::{Analysis, Decision, Gate, MemoryFileSystem, Preset, Rule, Scratch, Settings};

/// The tables of each file of the catalog, by the file's stem.
fn families() -> BTreeMap<String, BTreeMap<String, Table>> {
    tables_in("src/programs/catalog")
}

fn tables_in<T: DeserializeOwned>(directory: &str) -> BTreeMap<String, BTreeMap<String, T>> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(directory).read_dir().unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "toml"));
    let read = |path: &Path| toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), read(&path))).collect()
}

fn catalog() -> BTreeMap<String, Table> {
    families().into_values().flatten().collect()
}

/// The tools that `npx` finds installed.
static NODE_TOOLS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let tools = catalog().into_iter().filter(|(_, entry)| entry.marks.contains("node-tool"));
    tools
        .flat_map(|(name, entry)| entry.also.split_whitespace().map(String::from).chain([name]).collect::<Vec<_>>())
        .collect()
});

/// One policy over the fixture, under both analyses.
struct Policy {
    files: MemoryFileSystem,
    gates: [Gate; 2],
}

impl Policy {
    fn new(change: impl Fn(&mut Settings)) -> Self {
        let mut files = common::memory_fixture();
        for tool in NODE_TOOLS.iter() {
            files.add_file(&format!("{}/node_modules/.bin/{tool}", common::WORKSPACE), "");
        }
        files.add_file(
            &format!("{}/.git/config", common::WORKSPACE),
            "[remote \"origin\"]\nurl = git@example.invalid:acme/demo.git\n",
        );
        let gates = [Analysis::Conservative, Analysis::Deep].map(|analysis| {
            let mut settings = Settings { analysis, ..common::settings(common::HOME) };
            change(&mut settings);
            Gate::new(settings, &files).unwrap()
        });
        Self { files, gates }
    }

    fn plain() -> Self {
        Self::new(|_| {})
    }

    fn with_presets(presets: &[Preset]) -> Self {
        Self::new(|settings| settings.presets = presets.to_vec())
    }

    fn with_rule(decision: Decision, rule: &str) -> Self {
        Self::new(|settings| settings.rules.push(Rule::new(decision, rule).unwrap()))
    }

    fn decisions(&self, command: &str) -> [Decision; 2] {
        let decide = |gate: &Gate| gate.check(command, common::WORKSPACE, &self.files, &mut Scratch::new()).decision();
        self.gates.each_ref().map(decide)
    }

    #[track_caller]
    fn assert_all(&self, commands: &[&str], expected: &str, holds: impl Fn([Decision; 2]) -> bool) {
        let faults: Vec<_> = commands.iter().filter(|command| !holds(self.decisions(command))).collect();
        assert!(faults.is_empty(), "should be {expected}: {faults:#?}");
    }

    #[track_caller]
    fn allows(&self, commands: &[&str]) {
        self.assert_all(commands, "allowed", |decisions| decisions == [Decision::Allow; 2]);
    }

    #[track_caller]
    fn allows_when_deep(&self, commands: &[&str]) {
        self.assert_all(commands, "allowed by the deep analysis", |[_, deep]| deep == Decision::Allow);
    }

    #[track_caller]
    fn refuses(&self, commands: &[&str]) {
        self.assert_all(commands, "refused", |decisions| !decisions.contains(&Decision::Allow));
    }

    #[track_caller]
    fn denies(&self, commands: &[&str]) {
        self.assert_all(commands, "denied", |decisions| decisions == [Decision::Deny; 2]);
    }

    #[track_caller]
    fn does_not_deny(&self, commands: &[&str]) {
        self.assert_all(commands, "left undenied", |decisions| !decisions.contains(&Decision::Deny));
    }
}
