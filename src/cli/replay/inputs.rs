//! Finding transcripts, and streaming the calls out of them.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::transcript::{Format, Reader};
use crate::cli::dirs::Dirs;
use crate::cli::hook::Host;
use crate::cli::lines::{Line, Lines};
use crate::cli::{files, log, style};

const STDIN: &str = "-";
/// Where each host keeps transcripts, under its own directory.
const ARCHIVES: [(Host, &str); 5] = [
    (Host::Claude, "projects"),
    (Host::Codex, "sessions"),
    (Host::Codex, "archived_sessions"),
    (Host::Gemini, "tmp"),
    (Host::Copilot, "session-state"),
];

#[derive(Default)]
pub struct Inputs {
    files: Vec<Input>,
}

struct Input {
    path: PathBuf,
    size: u64,
    /// A file that was asked for must be read. One that was only found may be passed over.
    is_named: bool,
}

/// A command from the past.
#[derive(Clone, Copy)]
pub struct PastCall<'a> {
    pub command: &'a str,
    pub cwd: Option<&'a str>,
    /// Where its session began.
    pub project: Option<&'a str>,
}

/// What was read.
#[derive(Default, Serialize)]
pub struct InputCounts {
    pub files: usize,
    pub sources: BTreeMap<Format, usize>,
    /// Lines that were not understood.
    pub skipped: usize,
    /// `FILE:LINE`.
    pub first_skipped: Option<String>,
}

impl Inputs {
    pub fn named(paths: &[PathBuf]) -> Result<Self> {
        let mut inputs = Self::default();
        for path in paths {
            if path == Path::new(STDIN) {
                inputs.files.push(Input { path: path.clone(), size: 0, is_named: true });
                continue;
            }
            let cannot_read = || format!("cannot read {}", path.display());
            let found = path.metadata().with_context(cannot_read)?;
            if found.is_dir() {
                path.read_dir().with_context(cannot_read)?;
                ensure!(inputs.add_tree(path) > 0, "there is no .jsonl file under {}", path.display());
            } else {
                ensure!(
                    found.is_file(),
                    "{} is not an ordinary file; to replay a stream, give `-` and pipe it in",
                    path.display()
                );
                inputs.files.push(Input { path: path.clone(), size: found.len(), is_named: true });
            }
        }
        Ok(inputs)
    }

    /// Every host's transcripts. Only if there are none is shvet's log used, since it holds the same commands.
    pub fn find(dirs: &Dirs) -> Result<Self> {
        let mut inputs = Self::default();
        let places: Vec<_> = ARCHIVES.iter().filter_map(|(host, name)| Some(host.user_dir(dirs)?.join(name))).collect();
        for place in places.iter().filter(|place| place.is_dir()) {
            inputs.add_tree(place);
        }
        if inputs.files.is_empty() {
            inputs = Self::named(&log::files(dirs)?)?;
        }
        let places = places.iter().map(|place| dirs.abbreviate(place)).collect::<Vec<_>>().join(", ");
        ensure!(
            !inputs.files.is_empty(),
            "found no transcript in {places}; name a file of {{\"command\": …}} lines to replay"
        );
        Ok(inputs)
    }

    /// Oldest first, so that a grant is kept when it would first have been offered.
    fn add_tree(&mut self, dir: &Path) -> usize {
        let entries =
            WalkDir::new(dir).sort_by_file_name().into_iter().filter_map(|entry| entry.map_err(style::warn).ok());
        let mut found: Vec<_> = entries
            .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "jsonl"))
            .filter_map(|entry| {
                Some((entry.path().metadata().ok().filter(|found| !found.is_dir())?, entry.into_path()))
            })
            .collect();
        found.sort_by_key(|(found, _)| found.modified().ok());
        let count = found.len();
        self.files.extend(found.into_iter().map(|(found, path)| Input { path, size: found.len(), is_named: false }));
        count
    }

    pub fn read(&self, shows_progress: bool, mut on_call: impl FnMut(PastCall) -> Result<()>) -> Result<InputCounts> {
        let progress = if shows_progress { self.progress_bar()? } else { ProgressBar::hidden() };
        let (mut counts, mut reader) = (InputCounts::default(), Reader::default());
        for input in &self.files {
            let stream = match input.open() {
                Err(error) if !input.is_named => {
                    progress.suspend(|| style::warn(format_args!("{error:#}")));
                    continue;
                }
                stream => stream?,
            };
            counts.files += 1;
            reader.session_dir = gemini_project(&input.path);
            let mut lines = Lines::new(stream);
            let mut first_dir = None;
            for number in 1.. {
                let line = lines.next(|| Ok(())).with_context(|| format!("cannot read {}", input.path.display()))?;
                let Some(line @ (Line::Whole(bytes) | Line::TooLong(bytes))) = line else { break };
                progress.inc(bytes.len() as u64 + 1);
                let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
                let calls = match line {
                    Line::Whole(_) if text.is_empty() => continue,
                    Line::Whole(_) => reader.calls_in(text),
                    Line::TooLong(_) => None,
                };
                let Some(calls) = calls else {
                    counts.skipped += 1;
                    counts.first_skipped.get_or_insert_with(|| format!("{}:{number}", input.path.display()));
                    continue;
                };
                for call in calls {
                    *counts.sources.entry(call.format).or_default() += 1;
                    let project = match call.format {
                        Format::Commands => None,
                        Format::Claude => first_dir.get_or_insert_with(|| call.cwd.clone()).as_deref(),
                        _ => reader.session_dir.as_deref(),
                    };
                    on_call(PastCall { command: &call.command, cwd: call.cwd.as_deref(), project })?;
                }
            }
        }
        Ok(counts)
    }

    /// It is drawn only on a terminal.
    fn progress_bar(&self) -> Result<ProgressBar> {
        let template = if self.files.iter().any(|input| input.path == Path::new(STDIN)) {
            "Replaying {spinner} {bytes}"
        } else {
            "Replaying {wide_bar} {bytes} of {total_bytes}, {eta} left"
        };
        let bar = ProgressBar::new(self.files.iter().map(|input| input.size).sum());
        Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
    }
}

impl Input {
    fn open(&self) -> Result<Box<dyn Read>> {
        if self.path == Path::new(STDIN) {
            return Ok(Box::new(io::stdin()));
        }
        Ok(Box::new(files::open(&self.path)?.with_context(|| format!("{} is gone", self.path.display()))?))
    }
}

/// Gemini CLI names a chat's directory only in `projects.json`, beside `tmp/SLUG/chats`.
fn gemini_project(transcript: &Path) -> Option<String> {
    #[derive(Deserialize)]
    struct Index {
        projects: HashMap<String, String>,
    }
    let transcript = std::path::absolute(transcript).ok()?;
    let slug = transcript.ancestors().find(|dir| dir.ends_with("chats"))?.parent()?;
    let text = files::read_text(&slug.parent()?.with_file_name("projects.json")).ok()??;
    let index: Index = serde_json::from_str(&text).ok()?;
    index.projects.into_iter().find(|(_, name)| slug.ends_with(name)).map(|(dir, _)| dir)
}
