//! A world for the tests of each service, with `/app` as the workspace and the working directory.

use super::{Budget, Space, World, Zones};
use crate::analysis::{Analyzer, Context};
use crate::world::fs::MemoryFileSystem;

/// A tree of empty files.
pub fn files(paths: &[&str]) -> MemoryFileSystem {
    let mut files = MemoryFileSystem::new();
    files.add_dir("/app");
    for path in paths {
        files.add_file(path, "");
    }
    files
}

pub fn with_world(files: &MemoryFileSystem, command: &str, test: impl FnOnce(&mut World<'_>)) {
    let zones = Zones { workspace: Some("/app"), cwd: Some("/app"), home: Some("/home"), ..Zones::default() };
    let mut analyzer = Analyzer::default();
    let (cwd, home, work_tree) = (zones.cwd, zones.home, zones.workspace);
    analyzer.analyze(
        command,
        &Context {
            cwd,
            home,
            work_tree,
            catalog: &crate::programs::BUILT_IN,
            host: Default::default(),
            inside: false,
            deep: false,
            outline: false,
        },
    );
    test(&mut World::new(files, zones, &analyzer.effects, &Budget::default(), &mut Space::default()));
}
