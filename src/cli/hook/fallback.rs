//! The denials that can still be found once the usual work has failed or run out of time.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread;

use shvet::{Gate, NoFileSystem, Scratch, Settings};

use super::answer::Answer;
use super::call::{Action, Call};
use crate::cli::config;
use crate::cli::dirs::Dirs;
use crate::cli::options::HookOptions;
use crate::cli::policy_file::PROJECT_FILE;

/// How many directories, from the project's upwards, are searched for a policy file. Each takes a thread.
const MAX_DIRECTORIES: usize = 64;
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;
/// For want of a home, since a gate refuses `read(~/x)` without one. A path that holds U+FFFD is never proven.
const UNKNOWN_HOME: &str = "/\u{fffd}";

/// Tries the shipped rules, the flags and each policy file on the call, looking at no other file, and sends each denial.
///
/// Each has a thread of its own, so that one on a stuck disk holds up no other.
pub fn send_denials(call: &Call, dirs: &Dirs, denials: &Sender<Answer>) {
    let project = call.project_dir();
    let project_dirs = project.into_iter().flat_map(|project| config::project_dirs(dirs, project));
    let project_files =
        project_dirs.take(MAX_DIRECTORIES).map(|dir| (Layer::File(dir.join(PROJECT_FILE)), dir.to_str()));
    let own = [Layer::Shipped, Layer::Flags, Layer::File(config::MACHINE_FILE.into())];
    let own = own.into_iter().chain(dirs.policy_file().map(Layer::File)).map(|layer| (layer, project));
    let layers: Vec<_> = own.chain(project_files).collect();
    thread::scope(|scope| {
        for (layer, workspace) in &layers {
            let work = || denial(call, layer, *workspace, dirs).map(|answer| denials.send(answer));
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        }
    });
}

enum Layer {
    Shipped,
    /// The rules and files on the hook line, which are loaded together with the user's.
    Flags,
    File(PathBuf),
}

fn denial(call: &Call, layer: &Layer, workspace: Option<&str>, dirs: &Dirs) -> Option<Answer> {
    let home = Some(dirs.home.as_deref().unwrap_or(UNKNOWN_HOME).into());
    let mut settings = Settings { workspace: workspace.map(str::to_owned), home, ..Settings::default() };
    match layer {
        Layer::Shipped => {}
        Layer::Flags => settings.rules = HookOptions::config(dirs).resolve_partly(None).settings.rules,
        Layer::File(file) => {
            let policies = Some(config::read_policies(file, dirs)).filter(|policies| !policies.is_empty())?;
            policies.into_iter().for_each(|policy| policy.apply_to(&mut settings));
        }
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
