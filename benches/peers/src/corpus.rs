//! The commands, and a workspace for them to be judged in.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use peers::{HOME, WORKSPACE, settings};
use shvet::{Analysis, Gate, MemoryFileSystem, Scratch};

const HEAD: &str = ".git/HEAD";

/// The `command` of each line of a JSON Lines file.
pub fn load(path: &Path) -> Result<Vec<String>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let rows = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter::<serde_json::Value>();
    let commands = rows
        .enumerate()
        .map(|(index, row)| {
            Ok(row?["command"].as_str().with_context(|| format!("row {} has no command", index + 1))?.into())
        })
        .collect::<Result<Vec<String>>>()
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(!commands.is_empty(), "{} has no commands", path.display());
    Ok(commands)
}

/// The files of the workspace, relative to it. They are the ones that the commands read, so that a check has real
/// paths to resolve and real directories to scan; a missing path would flatter it.
pub struct Tree(BTreeSet<String>);

impl Tree {
    pub fn empty() -> Self {
        Self([HEAD, ".git/config", ".git/objects/info/packs", ".git/refs/heads/main"].map(String::from).into())
    }

    pub fn read_by(commands: &[String]) -> Result<Self> {
        let mut tree = Self::empty();
        let (empty, mut scratch) = (tree.in_memory(), Scratch::new());
        let (gate, prefix) = (Gate::new(settings(HOME, Analysis::default()), &empty)?, format!("{WORKSPACE}/"));
        for command in commands {
            let verdict = gate.check(command, WORKSPACE, &empty, &mut scratch);
            let paths = verdict.reads().filter_map(|path| path.strip_prefix(&prefix));
            tree.0.extend(paths.filter(|path| is_plain_file(path)).map(String::from));
        }
        let directories: BTreeSet<String> =
            tree.0.iter().flat_map(|file| file.match_indices('/').map(|(at, _)| file[..at].into())).collect();
        Ok(Self(&tree.0 - &directories))
    }

    pub fn in_memory(&self) -> MemoryFileSystem {
        let mut fs = MemoryFileSystem::default();
        for file in &self.0 {
            fs.add_file(&format!("{WORKSPACE}/{file}"), contents(file));
        }
        fs
    }

    pub fn write(&self, workspace: &Path) -> Result<()> {
        for file in &self.0 {
            let path = workspace.join(file);
            fs::create_dir_all(path.parent().unwrap_or(workspace))?;
            fs::write(&path, contents(file))?;
        }
        Ok(())
    }
}

/// Every file is empty but the one without which git would take the repository for damaged.
fn contents(file: &str) -> &'static str {
    if file == HEAD { "ref: refs/heads/main\n" } else { "" }
}

/// Whether a relative path has an extension, and is safe to create under a directory.
fn is_plain_file(path: &str) -> bool {
    let is_plain =
        |name: &str| !matches!(name, "" | "." | "..") && name.len() < 200 && !name.contains(['*', '?', '[', '\0']);
    path.split('/').all(is_plain) && Path::new(path).extension().is_some()
}
