//! Gates over a small tree in memory.

use shvet::{Analysis, Decision, Gate, MemoryFileSystem, Rule, Settings};

/// The workspace of [`tree`], and the working directory of every check.
pub const WORKSPACE: &str = "/home/dev/project";

/// A small project with a secret, an ignore file and links.
pub fn tree() -> MemoryFileSystem {
    let mut tree = MemoryFileSystem::default();
    for (name, contents) in [("a", ""), (".env", ""), ("src/lib.rs", ""), ("src/-i", ""), (".gitignore", ".env\n")] {
        tree.add_file(&format!("{WORKSPACE}/{name}"), contents);
    }
    for (name, target) in [("link", ".."), ("loop", "loop")] {
        tree.add_symlink(&format!("{WORKSPACE}/{name}"), target);
    }
    tree
}

/// A conservative gate and a deep one, with these rules.
pub fn gates(rules: &[(Decision, &str)], tree: &MemoryFileSystem) -> [Gate; 2] {
    [Analysis::Conservative, Analysis::Deep].map(|analysis| {
        let settings = Settings {
            workspace: Some(WORKSPACE.into()),
            home: Some("/home/dev".into()),
            rules: rules.iter().map(|&(decision, text)| Rule::new(decision, text).expect("a valid rule")).collect(),
            analysis,
            ..Settings::default()
        };
        Gate::new(settings, tree).expect("valid settings")
    })
}
