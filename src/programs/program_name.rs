//! What the spelling of a program's name says.

use super::Class;
use super::built_in::{BUILT_IN, VERSIONED_PROGRAM};
use super::catalog::{Catalog, Entry, Marker};
use super::handlers::git;

/// A longer name is looked up only as it is written.
const LONGEST_RESPELT: usize = 64;

/// The program that a word starts: `/bin/rm` is `rm`, as are `rm.exe`, npx's `rm@2` and Python's `-mrm`. Each
/// `git-core/git-NAME` is `git`.
pub(crate) fn bare_name(name: &str) -> &str {
    let file = match name.bytes().rposition(|byte| byte == b'/') {
        Some(_) if git::dashed_subcommand(name).is_some() => return "git",
        Some(slash) => &name[slash + 1..],
        None => name,
    };
    let file = file.strip_suffix(".exe").unwrap_or(file);
    let other = match file.bytes().position(|byte| byte == b'@') {
        Some(at @ 1..) => &file[..at],
        _ if file.starts_with('-') => file.split_once('m').map_or(file, |(_, module)| module),
        _ => return file,
    };
    if other.is_empty() || !file.is_ascii() { file } else { other }
}

/// Whether a segment leaves out the program of exactly this name.
pub(crate) fn is_wrapper(name: &[u8]) -> bool {
    BUILT_IN.program(name).is_some_and(|entry| entry.usual.class == Class::Wrapper)
}

impl Catalog {
    /// Whether a program runs code in a language other than the shell's: `python3.13`, `.venv/bin/python`, `R`.
    pub fn is_interpreter(&self, name: &str) -> bool {
        self.look_up(name).is_some_and(|entry| entry.has(Marker::Interpreter))
    }

    /// The entry for a program, wherever it lives and whatever the case of its name.
    pub fn look_up(&self, name: &str) -> Option<&Entry> {
        self.program(name.as_bytes()).or_else(|| self.look_up_respelt(name))
    }

    /// The entry for a name that is not in the catalog as it stands.
    pub(super) fn look_up_respelt(&self, name: &str) -> Option<&Entry> {
        if let Some(subcommand) = git::dashed_subcommand(name) {
            return self.subcommand(self.program(b"git")?, subcommand.as_bytes());
        }
        let mut buffer = [0; LONGEST_RESPELT];
        let lower = lower_case(bare_name(name), &mut buffer)?;
        let respelt = Some(lower).filter(|lower| *lower != name);
        respelt.and_then(|name| self.program(name.as_bytes())).or_else(|| self.program(family(lower)?.as_bytes()))
    }
}

/// `text` with its ASCII letters in lower case, if it fits the buffer.
pub(super) fn lower_case<'a>(text: &'a str, buffer: &'a mut [u8]) -> Option<&'a str> {
    if !text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return Some(text);
    }
    let lower = buffer.get_mut(..text.len())?;
    lower.copy_from_slice(text.as_bytes());
    lower.make_ascii_lowercase();
    str::from_utf8(lower).ok()
}

/// The program that `mkfs.ext4`, `python3.13t` or `gcc-12` is a release of.
fn family(name: &str) -> Option<&str> {
    if name.starts_with("mkfs.") {
        return Some("mkfs");
    }
    let (stem, version) = name.split_at(name.bytes().position(|byte| byte.is_ascii_digit())?);
    let stem = stem.strip_suffix('-').unwrap_or(stem);
    let is_version = version.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b't'));
    (is_version && VERSIONED_PROGRAM.accepts(stem)).then_some(stem)
}

/// Where a name says that its program comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Provenance {
    /// A bare name in lower case, or one in `/bin` or `/usr/bin`.
    System,
    /// Among the tools that a project installs for itself.
    ProjectTools,
    /// A file that may be the project's. The policy checks that it is.
    File,
    Other,
}

pub(super) fn provenance(name: &str) -> Provenance {
    let (directory, file) = name.split_at(name.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1));
    let is_tools =
        |tools: &str| directory.strip_suffix(tools).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    match directory {
        _ if file.starts_with('-') || file.contains('@') || git::dashed_subcommand(name).is_some() => Provenance::Other,
        // Under WSL this is Windows's program: `expand.exe A B` writes `B`.
        "" | "/bin/" | "/usr/bin/" if file.ends_with(".exe") => Provenance::Other,
        "" | "/bin/" | "/usr/bin/" if !file.bytes().any(|byte| byte.is_ascii_uppercase()) => Provenance::System,
        "" | "/bin/" | "/sbin/" => Provenance::Other,
        _ if ["node_modules/.bin/", ".venv/bin/", "venv/bin/", "vendor/bin/"].into_iter().any(is_tools) => {
            Provenance::ProjectTools
        }
        _ if directory.starts_with("/usr/") || directory.starts_with("/opt/") => Provenance::Other,
        _ => Provenance::File,
    }
}
