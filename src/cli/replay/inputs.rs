//! Finding transcripts, and streaming the calls out of them.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::opencode;
use super::transcript::{Format, Found, Reader};
use crate::cli::dirs::Dirs;
use crate::cli::hook::Host;
use crate::cli::lines::{Line, Lines};
use crate::cli::{files, log, style};

const STDIN: &str = "-";
/// Where each host keeps transcripts, under its own directory.
const ARCHIVES: [(Host, &str); 9] = [
    (Host::Claude, "projects"),
    (Host::Codex, "sessions"),
    (Host::Codex, "archived_sessions"),
    (Host::Gemini, "tmp"),
    (Host::Copilot, "session-state"),
    (Host::Pi, "sessions"),
    (Host::Qwen, "projects"),
    (Host::Kimi, "sessions"),
    (Host::Droid, "sessions"),
];

#[derive(Default)]
pub struct Inputs {
    files: Vec<Input>,
}

struct Input {
    path: PathBuf,
    size: u64,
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
    /// What is wrong with each transcript or project policy that could not be read.
    pub faults: Vec<String>,
}

impl Inputs {
    pub fn named(paths: &[PathBuf]) -> Result<Self> {
        let mut inputs = Self::default();
        for path in paths {
            if path == Path::new(STDIN) {
                inputs.files.push(Input { path: path.clone(), size: 0 });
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
                files::open(path)?;
                inputs.files.push(Input { path: path.clone(), size: found.len() });
            }
        }
        Ok(inputs)
    }

    /// Every host's transcripts. Only if there are none is shvet's log used, since it holds the same commands.
    pub fn find(dirs: &Dirs) -> Result<Self> {
        let mut inputs = Self::default();
        for place in places(dirs) {
            if place.is_dir() {
                inputs.add_tree(&place);
            } else if place.is_file() {
                inputs.files.push(Input { path: place, size: 0 });
            }
        }
        if inputs.is_empty() { Self::named(&log::files(dirs)?) } else { Ok(inputs) }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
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
        self.files.extend(found.into_iter().map(|(found, path)| Input { path, size: found.len() }));
        count
    }

    /// A file that cannot be read is named among the faults, and the others are still read.
    pub fn read(&self, shows_progress: bool, mut on_call: impl FnMut(PastCall) -> Result<()>) -> Result<InputCounts> {
        let progress = if shows_progress { self.progress_bar()? } else { ProgressBar::hidden() };
        let mut pass = Pass { progress, counts: InputCounts::default(), reader: Reader::default() };
        for input in &self.files {
            if let Err(fault) = pass.read(input, &mut on_call)? {
                pass.counts.faults.push(format!("{} was not read: {fault:#}", input.path.display()));
            }
        }
        Ok(pass.counts)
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

/// Where hosts keep their history.
pub fn places(dirs: &Dirs) -> Vec<PathBuf> {
    let archives = ARCHIVES.iter().filter_map(|(host, name)| Some(host.user_dir(dirs)?.join(name)));
    archives.chain(opencode::database(dirs)).collect()
}

/// One reading of all the inputs.
struct Pass {
    progress: ProgressBar,
    counts: InputCounts,
    reader: Reader,
}

impl Pass {
    /// The outer error is `on_call`'s, and ends the run. The inner one is the file's.
    fn read(&mut self, input: &Input, on_call: &mut impl FnMut(PastCall) -> Result<()>) -> Result<Result<()>> {
        let mut lines = match input.open() {
            Ok(stream) => Lines::new(stream),
            Err(fault) => return Ok(Err(fault)),
        };
        self.counts.files += 1;
        self.reader.start_file(gemini_project(&input.path).or_else(|| kimi_project(&input.path)));
        let mut first_dir = None;
        for number in 1.. {
            let calls = match lines.next(|| Ok(())).map_err(Into::into).and_then(|line| self.calls_in(line, number)) {
                Ok(Step::Calls(calls)) => calls,
                Ok(Step::Skipped) => {
                    self.counts.skipped += 1;
                    self.counts.first_skipped.get_or_insert_with(|| format!("{}:{number}", input.path.display()));
                    continue;
                }
                Ok(Step::End) => break,
                Err(fault) => return Ok(Err(fault)),
            };
            for call in calls {
                *self.counts.sources.entry(call.format).or_default() += 1;
                let project = match call.format {
                    Format::Commands => None,
                    Format::Claude => first_dir.get_or_insert_with(|| call.cwd.clone()).as_deref(),
                    _ => self.reader.session_dir.as_deref(),
                };
                on_call(PastCall { command: &call.command, cwd: call.cwd.as_deref(), project })?;
            }
        }
        Ok(Ok(()))
    }

    fn calls_in(&mut self, line: Option<Line>, number: usize) -> Result<Step> {
        let Some(line @ (Line::Whole(bytes) | Line::TooLong(bytes))) = line else { return Ok(Step::End) };
        self.progress.inc(bytes.len() as u64 + 1);
        if number == 1 && matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..]) {
            bail!("it is UTF-16; save it as UTF-8");
        }
        Ok(match (line, bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii()) {
            (Line::Whole(_), []) => Step::Calls(Vec::new()),
            (Line::Whole(_), text) => self.reader.calls_in(text).map_or(Step::Skipped, Step::Calls),
            (Line::TooLong(_), _) => Step::Skipped,
        })
    }
}

enum Step {
    Calls(Vec<Found>),
    Skipped,
    End,
}

impl Input {
    fn open(&self) -> Result<Box<dyn Read>> {
        if self.path == Path::new(STDIN) {
            return Ok(Box::new(io::stdin()));
        }
        if opencode::is_database(&self.path) {
            return Ok(Box::new(opencode::open(&self.path)?));
        }
        Ok(Box::new(files::open(&self.path)?.context("it is gone")?))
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

/// Kimi Code names a session's directory in `state.json`, beside `agents/NAME/wire.jsonl`.
fn kimi_project(transcript: &Path) -> Option<String> {
    let transcript = std::path::absolute(transcript).ok().filter(|path| path.ends_with("wire.jsonl"))?;
    let text =
        transcript.ancestors().skip(1).take(3).find_map(|dir| files::read_text(&dir.join("state.json")).ok()?)?;
    let state: serde_json::Value = serde_json::from_str(&text).ok()?;
    state["cwd"].as_str().or(state["workDir"].as_str()).map(str::to_owned)
}
