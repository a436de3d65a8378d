//! The decision log: JSON Lines in two files of bounded size, the older of which is dropped when the newer fills.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use shvet::{Decision, FileUse, Verdict};

use super::dirs::Dirs;
use super::{files, mask};

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 4 << 20;
/// How much of a command or a reason is kept, so that one huge command cannot push the history out.
const MAX_FIELD_BYTES: usize = 32 << 10;
/// The longest path that a kernel takes. A host may pass on any text that the model gives as a directory.
const MAX_CWD_BYTES: usize = 4096;
const MAX_NAME_BYTES: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    /// RFC 3339, in UTC.
    pub time: String,
    /// The subcommand or host that asked.
    pub source: String,
    pub cwd: String,
    pub command: String,
    /// Whether `command` or `cwd` is only the start of what was judged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    pub decision: String,
    pub code: Option<String>,
    pub reason: Option<String>,
    /// What the person said at shvet's own prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The host's permission mode, by the host's own name for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// What the hook told the host: `allow`, `ask`, `deny`, or `none` where it left the command to the host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hook: Option<String>,
    /// `read`, `search` or `write`, where `command` names the path that a file tool was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file_use: Option<String>,
}

impl Entry {
    pub fn new(source: &str, cwd: &str, command: &str, verdict: &Verdict) -> Self {
        let reason = verdict.reasons().next();
        Self {
            version: VERSION,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            source: source.into(),
            cwd: shorten(cwd, MAX_CWD_BYTES),
            command: field(command),
            truncated: command.len() > MAX_FIELD_BYTES || cwd.len() > MAX_CWD_BYTES,
            decision: verdict.decision().to_string(),
            code: reason.as_ref().map(|reason| reason.code().name().into()),
            reason: reason
                .map(|reason| mask::credentials_from(command, &shorten(&reason.to_string(), MAX_FIELD_BYTES))),
            answer: None,
            mode: None,
            session: None,
            hook: None,
            file_use: None,
        }
    }

    /// Adds what a hook knows. `told` is what the host was told, with `None` for no opinion.
    pub fn with_hook(self, mode: Option<&str>, session: Option<&str>, told: Option<Decision>) -> Self {
        let hook = Some(told.map_or("none", Decision::name).into());
        Self { mode: mode.map(short_name), session: session.map(short_name), hook, ..self }
    }

    /// Marks it as about a path, so that a replay does not take it for a command.
    pub fn of_file_tool(self, how: FileUse) -> Self {
        let name = match how {
            FileUse::Read => "read",
            FileUse::Search => "search",
            FileUse::Write => "write",
        };
        Self { file_use: Some(name.into()), ..self }
    }

    pub fn append(&self, dirs: &Dirs) -> Result<()> {
        let path = dirs.log_file()?;
        let mut line = serde_json::to_vec(self)?;
        line.push(b'\n');
        let is_full = |size: u64| size + line.len() as u64 > MAX_FILE_BYTES;
        let (mut file, mut size) = files::append_private(&path)?;
        if is_full(size) {
            let _lock = files::lock(&path)?;
            // Another process may have begun a new file while this one waited.
            if is_full(files::append_private(&path)?.1) {
                fs::rename(&path, older(&path)).with_context(|| format!("cannot rotate {}", path.display()))?;
            }
            (file, size) = files::append_private(&path)?;
        }
        if is_torn(&file, size) {
            line.insert(0, b'\n');
        }
        // One write in append mode keeps lines whole among processes.
        file.write_all(&line).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// The log's files that exist, oldest first.
pub fn files(dirs: &Dirs) -> Result<Vec<PathBuf>> {
    let path = dirs.log_file()?;
    Ok([older(&path), path].into_iter().filter(|path| path.symlink_metadata().is_ok()).collect())
}

fn older(path: &Path) -> PathBuf {
    path.with_extension("1.jsonl")
}

/// A command or a reason as it is kept.
pub fn field(text: &str) -> String {
    mask::credentials(&shorten(text, MAX_FIELD_BYTES))
}

pub fn short_name(name: &str) -> String {
    shorten(name, MAX_NAME_BYTES)
}

fn shorten(text: &str, room: usize) -> String {
    text[..text.floor_char_boundary(room)].into()
}

/// Whether a writer stopped in mid-line, as on a full disk.
fn is_torn(file: &File, size: u64) -> bool {
    let mut last = [b'\n'];
    size > 0 && file.read_exact_at(&mut last, size - 1).is_ok() && last != [b'\n']
}
