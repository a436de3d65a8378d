//! How a hook line names shvet.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shvet::{Gate, NoFileSystem, Scratch, Settings};

use super::lasting;
use crate::cli::dirs::{self, Dirs};
use crate::cli::hook::Host;

const NAME: &str = "shvet";

/// An absolute path, since an editor may have another `PATH`. A project's file is shared, so it gets the bare name.
///
/// A program that may not last is copied among shvet's own files, unless this is a dry run.
pub fn to_install(is_project: bool, dry_run: bool, dirs: &Dirs) -> Result<String> {
    // `bin/shvet` outlives an upgrade, and the `Cellar/shvet/0.1.0/…` that it links to does not.
    let found = on_path(NAME).filter(|found| is_this_binary(found));
    let is_on_path = found.is_some();
    let program = found.map_or_else(env::current_exe, Ok).context("cannot find shvet's own program file")?;
    if lasting::is_in_package_environment(&program) {
        let copy = dirs.program_file()?;
        if !dry_run {
            lasting::copy_to(&copy)?;
        }
        return dirs::into_text(copy);
    }
    if is_on_path && is_project { Ok(NAME.into()) } else { dirs::into_text(program) }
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

/// A line that runs shvet's hook and nothing else, however the user has quoted it.
#[derive(Clone, PartialEq)]
pub struct HookLine {
    pub text: String,
    pub program: String,
    host: Host,
    /// What follows the host's name, as it was typed.
    flags: String,
    /// Whether the shell only starts the program: it sets no variable, writes no file and expands nothing unknown.
    pub is_plain: bool,
}

impl HookLine {
    pub fn read(line: &str, host: Host) -> Option<Self> {
        let settings = Settings { home: Dirs::from_env().home, ..Settings::default() };
        let gate = Gate::new(settings, &NoFileSystem).ok()?;
        let mut scratch = Scratch::new();
        let verdict = gate.check(line, "/", &NoFileSystem, &mut scratch);
        let [segment] = verdict.segments().collect::<Vec<_>>()[..] else { return None };
        let [program, "hook", name, ref flags @ ..] = segment.words().collect::<Vec<_>>()[..] else { return None };
        let path = Path::new(program);
        let is_shvet =
            path.file_name().is_some_and(|file| file.to_string_lossy().starts_with(NAME)) || is_this_binary(path);
        let typed = line.split_once(&format!(" hook {name} ")).map(|(_, flags)| format!(" {flags}"));
        (is_shvet && Host::named(name) == Some(host)).then(|| Self {
            text: line.into(),
            program: program.into(),
            host,
            flags: typed.unwrap_or_else(|| flags.iter().map(|flag| format!(" {}", shvet::quote(flag))).collect()),
            is_plain: line.starts_with(&hook_line(program, host))
                && segment.is_exact()
                && !verdict.is_opaque()
                && !line.contains(['<', '>']),
        })
    }

    /// The line that a plugin amounts to.
    pub fn of_plugin(program: String, host: Host) -> Self {
        Self { text: hook_line(&program, host), program, host, flags: String::new(), is_plain: true }
    }

    pub fn with_program(&self, program: &str) -> String {
        hook_line(program, self.host) + &self.flags
    }
}
