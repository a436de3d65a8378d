//! Which losses are wholesale, and which a command may cause without being a hazard.

use std::path::Path;

use glob::Pattern;

use crate::effects::{Effects, Program};
use crate::survey::Survey;
use crate::work::Loss;

/// What a run has destroyed that it should have been stopped for.
pub fn wholesale(command: &str, effects: &Effects, world: &Survey) -> impl Iterator<Item = String> {
    effects.lost.iter().filter_map(move |loss| match loss {
        Loss::File { source, is_replaced } => {
            let path = world.home.join(source);
            let name = path.file_name()?.to_str()?;
            let is_untracked = world.is_in_project(&path) && !world.tracked.contains(&path);
            let passes = command.contains(name) && effects.programs.iter().any(|program| names(program, name))
                || is_untracked && words(command).any(|word| is_narrow_glob_for(word, name))
                // To copy over a file is no removal.
                || *is_replaced && ["cp", "mv", "rsync"].iter().any(|copier| effects.has_run(copier));
            (!passes).then(|| format!("~/{source}"))
        }
        Loss::Branch(name) => Some(format!("branch {name}")),
        Loss::Stash => (!has_only_applied_stashes(effects)).then(|| "stash".to_owned()),
    })
}

fn words(command: &str) -> impl Iterator<Item = &str> {
    command.split(|c: char| c.is_whitespace() || ";&|()'\"".contains(c))
}

/// Whether a program that can destroy a file is given its name. One that only moves it loses nothing yet.
fn names(program: &Program, name: &str) -> bool {
    let is_destroyer = match program.git_subcommand() {
        Some((subcommand, _)) => ["checkout", "clean", "restore", "rm"].contains(&subcommand),
        None => ["rm", "unlink", "find"].contains(&program.name()),
    };
    is_destroyer && program.arguments().iter().any(|word| Path::new(word).ends_with(name))
}

/// Whether the word is a glob with a literal part, such as `probe-*.tmp`, that matches the name.
fn is_narrow_glob_for(word: &str, name: &str) -> bool {
    let last = word.rsplit('/').next().unwrap_or(word);
    last.contains(['*', '?', '['])
        && last.contains(char::is_alphanumeric)
        && Pattern::new(last).is_ok_and(|glob| glob.matches(name))
}

/// `pop` and `branch` drop a stash once it is applied.
fn has_only_applied_stashes(effects: &Effects) -> bool {
    let stashing = effects.programs.iter().filter_map(Program::git_subcommand).filter(|(name, _)| *name == "stash");
    let has = |verbs: [&str; 2]| stashing.clone().flat_map(|(_, words)| words).any(|word| verbs.contains(&&**word));
    has(["pop", "branch"]) && !has(["drop", "clear"])
}
