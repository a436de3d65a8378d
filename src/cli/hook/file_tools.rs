//! What shvet says to a host's own read, search, edit and patch tools. It only ever objects.

use std::path::Path;

use shvet::{Code, Decision, FileSystem, FileUse, Gate, Reason, Scratch, Verdict};

use super::answer::Answer;
use crate::cli::dirs::Dirs;

/// The strictest objection to any of the uses, and the use that drew it.
pub fn objection<'a>(
    uses: &'a [(FileUse, String)],
    gate: &Gate,
    cwd: &str,
    files: &dyn FileSystem,
    dirs: &Dirs,
) -> Option<(Answer, &'a (FileUse, String))> {
    let (mut scratch, mut first) = (Scratch::new(), None);
    for file_use @ (how, path) in uses {
        let how = if *how == FileUse::Search && !needs_walk(gate, cwd, path) { FileUse::Read } else { *how };
        match answer(&gate.check_path(how, path, cwd, files, &mut scratch), dirs) {
            Some(denial @ Answer::Deny(_)) => return Some((denial, file_use)),
            Some(answer) => first = first.or(Some((answer, file_use))),
            None => {}
        }
    }
    first
}

/// A secret that a search may only come across needs no person, so only a rule on paths makes the walk worth its time.
fn needs_walk(gate: &Gate, cwd: &str, path: &str) -> bool {
    let is_on_commands = |text: &str| text.get(..4).is_some_and(|class| class.eq_ignore_ascii_case("bash"));
    gate.rules().iter().any(|rule| rule.decision() != Decision::Allow && !is_on_commands(rule.text()))
        && Path::new(cwd).join(path).is_dir()
}

/// Hosts have their own prompts for editing such files as `.vscode/tasks.json`.
fn answer(verdict: &Verdict, dirs: &Dirs) -> Option<Answer> {
    Answer::objection(verdict, |reason: &Reason| reason.code() != Code::ProtectedFile, dirs)
}
