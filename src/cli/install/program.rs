//! How a hook line names shvet.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shvet::{Gate, NoFileSystem, Scratch, Settings};

use crate::cli::dirs;
use crate::cli::hook::Host;

const NAME: &str = "shvet";

/// An absolute path, since an editor may have another `PATH`. A project's file is shared, so it gets the bare name.
pub fn to_install(is_project: bool) -> Result<String> {
    // `bin/shvet` outlives an upgrade, and the `Cellar/shvet/0.1.0/…` that it links to does not.
    match on_path(NAME).filter(|found| is_this_binary(found)) {
        Some(_) if is_project => Ok(NAME.into()),
        Some(found) => dirs::into_text(found),
        None => dirs::into_text(env::current_exe().context("cannot find shvet's own program file")?),
    }
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    let search = env::var_os("PATH")?;
    env::split_paths(&search).filter(|dir| dir.is_absolute()).map(|dir| dir.join(name)).find(|path| path.is_file())
}

pub fn is_this_binary(path: &Path) -> bool {
    let own = env::current_exe().and_then(|own| own.canonicalize());
    own.is_ok_and(|own| path.canonicalize().is_ok_and(|path| path == own))
}

pub fn hook_line(program: &str, host: Host) -> String {
    format!("{} hook {}", shvet::quote(program), host.name())
}

/// The program of a line that runs shvet's hook and nothing else, however the user has quoted it.
pub fn of_hook_line(line: &str, host: Host) -> Option<String> {
    let settings = Settings { home: dirs::Dirs::from_env().home, ..Settings::default() };
    let gate = Gate::new(settings, &NoFileSystem).ok()?;
    let mut scratch = Scratch::new();
    let verdict = gate.check(line, "/", &NoFileSystem, &mut scratch);
    let commands: Vec<Vec<&str>> = verdict.segments().map(|segment| segment.words().collect()).collect();
    let [words] = &commands[..] else { return None };
    let [program, "hook", name] = words[..] else { return None };
    let path = Path::new(program);
    let is_shvet =
        path.file_name().is_some_and(|file| file.to_string_lossy().starts_with(NAME)) || is_this_binary(path);
    (is_shvet && name == host.name()).then(|| program.into())
}
