//! The denials that can still be found once the usual work has failed or run out of time.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread;

use shvet::{Gate, NoFileSystem, Scratch, Settings};

use super::answer::Answer;
use super::call::{Action, Call};
use crate::cli::config;
use crate::cli::dirs::Dirs;
use crate::cli::policy_file::PROJECT_FILE;

/// How many directories, from the project's upwards, are searched for a policy file. Each takes a thread.
const MAX_DIRECTORIES: usize = 64;
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;
/// For want of a home, since a gate refuses `read(~/x)` without one. A path that holds U+FFFD is never proven.
const UNKNOWN_HOME: &str = "/\u{fffd}";

/// Tries the shipped rules and each policy file on the command, looking at no other file, and sends each denial.
///
/// Each has a thread of its own, so that one on a stuck disk holds up no other.
pub fn send_denials(call: &Call, dirs: &Dirs, denials: &Sender<Answer>) {
    let project = call.project_dir();
    let project_dirs = project.into_iter().flat_map(|project| config::project_dirs(dirs, project));
    let project_files = project_dirs.take(MAX_DIRECTORIES).map(|dir| (Some(dir.join(PROJECT_FILE)), dir.to_str()));
    let user_file = dirs.policy_file().ok().map(|file| (Some(file), project));
    let layers: Vec<(Option<PathBuf>, _)> = [(None, project), (Some(config::MACHINE_FILE.into()), project)]
        .into_iter()
        .chain(user_file)
        .chain(project_files)
        .collect();
    thread::scope(|scope| {
        for (file, workspace) in &layers {
            let work = || denial(call, file.as_deref(), *workspace, dirs).map(|answer| denials.send(answer));
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        }
    });
}

/// With no `file`, only the shipped rules are tried.
fn denial(call: &Call, file: Option<&Path>, workspace: Option<&str>, dirs: &Dirs) -> Option<Answer> {
    let home = Some(dirs.home.as_deref().unwrap_or(UNKNOWN_HOME).into());
    let mut settings = Settings { workspace: workspace.map(str::to_owned), home, ..Settings::default() };
    if let Some(file) = file {
        let policies = Some(config::read_policies(file, dirs)).filter(|policies| !policies.is_empty())?;
        policies.into_iter().for_each(|policy| policy.apply_to(&mut settings));
    }
    let gate = Gate::new(settings, &NoFileSystem).ok()?;
    let cwd = call.working_dir().unwrap_or("");
    let mut scratch = Scratch::new();
    match &call.action {
        Action::Command(command) => Answer::denial(&gate.check(command, cwd, &NoFileSystem, &mut scratch)),
        Action::Files { uses, .. } => uses
            .iter()
            .find_map(|(how, path)| Answer::denial(&gate.check_path(*how, path, cwd, &NoFileSystem, &mut scratch))),
    }
}
