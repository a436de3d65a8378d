//! Gates over the fixture in memory.

use shvet::{Analysis, Decision, Gate, MemoryFileSystem, Rule, Settings};

use crate::fixture;
pub use crate::fixture::WORKSPACE;

/// The fixture, with a link to itself and some names that are short enough for a fuzzer to hit on.
pub fn tree() -> MemoryFileSystem {
    let mut tree = fixture::memory_fixture();
    tree.add_file(&format!("{WORKSPACE}/a"), "").add_file(&format!("{WORKSPACE}/src/-i"), "");
    tree.add_symlink(&format!("{WORKSPACE}/link"), "..").add_symlink(&format!("{WORKSPACE}/loop"), "loop");
    tree
}

/// A conservative gate and a deep one, with these rules.
pub fn gates(rules: &[(Decision, &str)], tree: &MemoryFileSystem) -> [Gate; 2] {
    [Analysis::Conservative, Analysis::Deep].map(|analysis| {
        let settings = Settings {
            workspace: Some(WORKSPACE.into()),
            home: Some(fixture::HOME.into()),
            rules: rules.iter().map(|&(decision, text)| Rule::new(decision, text).expect("a valid rule")).collect(),
            analysis,
            ..Settings::default()
        };
        Gate::new(settings, tree).expect("valid settings")
    })
}
