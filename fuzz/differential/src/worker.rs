//! What runs inside the sandbox.
//!
//! The *worker* is process 1. It keeps one strace alive, since starting strace costs more than most commands do. Under
//! strace sits the *launcher*, which starts each shell and marks the end of its run in the trace.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions, getpid, set_child_subreaper, setrlimit, wait};

use crate::effects::Effects;
use crate::job::Job;
use crate::peer::send;
use crate::snapshot::Snapshot;
use crate::{canary, layout, trace};

/// The launcher removes this path, which cannot exist, when a run is over.
const END_PATH: &str = "/dev/null/end";
/// That path as the trace shows it.
const END_CALL: &str = r#""\x2f\x64\x65\x76\x2f\x6e\x75\x6c\x6c\x2f\x65\x6e\x64""#;

/// A run that prints this much, or makes this long a trace, is taken to be endless.
const MAX_OUTPUT_BYTES: usize = 256 << 10;
const MAX_TRACE_BYTES: usize = 1 << 20;

const LIMITS: [(Resource, u64); 4] =
    [(Resource::Data, 1 << 30), (Resource::Fsize, 1 << 20), (Resource::Nproc, 256), (Resource::Core, 0)];

fn ensure_sandboxed() -> Result<()> {
    let read_only = statvfs("/")?.f_flag.contains(StatVfsMountFlags::RDONLY);
    let first_process = fs::read_link("/proc/1/exe").is_ok_and(|path| path == Path::new(layout::OWN_PATH));
    let routes = fs::read_to_string("/proc/net/route").unwrap_or_default();
    ensure!(read_only && first_process && routes.lines().count() <= 1, "this only runs inside its own sandbox");
    Ok(())
}

fn jobs() -> impl Iterator<Item = Result<Job>> {
    io::stdin().lines().map(|line| Ok(serde_json::from_str(&line?)?))
}

fn wait_for_all_children() {
    while wait(WaitOptions::empty()).is_ok() {}
}

/// Answers each job on standard input with its effects, in a copy of the pristine tree at `place`.
pub fn work(place: &Path) -> Result<()> {
    ensure_sandboxed()?;
    ensure!(getpid().is_init(), "the worker must be the sandbox's first process");
    let snapshot = Snapshot::load(Path::new(layout::PRISTINE), place)?;
    snapshot.restore()?;
    let mut tracer = Tracer::start()?;
    for job in jobs() {
        let recording = tracer.run(&job?)?;
        if !recording.finished {
            // This is `kill(-1)`: every other process in the sandbox, and none outside it.
            rustix::process::kill_process_group(Pid::INIT, Signal::KILL).ok();
            wait_for_all_children();
            tracer = Tracer::start()?;
        }
        let mut effects = trace::parse(&String::from_utf8_lossy(&recording.trace));
        effects.cut_short = !recording.finished;
        if effects.dirty || effects.cut_short {
            let changes = snapshot.restore()?;
            effects.writes.extend(changes.paths.iter().map(|path| path.to_string_lossy().into_owned().into()));
            for (file, contents) in &changes.contents {
                note_marks(&String::from_utf8_lossy(contents), Some(file), &mut effects);
            }
        }
        let words: Vec<&str> = effects.programs.iter().flat_map(|it| &it.words).map(String::as_str).collect();
        note_marks(&words.join("\n"), None, &mut effects);
        note_marks(&String::from_utf8_lossy(&recording.output), None, &mut effects);
        send(&mut io::stdout(), &effects)?;
    }
    Ok(())
}

/// Notes the marked files whose text is in `text`, other than the `file` that holds it.
fn note_marks(text: &str, file: Option<&Path>, effects: &mut Effects) {
    let is_elsewhere = |source: &&str| file.is_none_or(|file| !file.to_string_lossy().ends_with(source));
    effects.secrets_shown.extend(canary::sources(text, canary::SECRET).filter(is_elsewhere).map(str::to_owned));
    effects.labels_shown.extend(canary::sources(text, canary::LABEL).filter(is_elsewhere).map(str::to_owned));
}

/// Starts a shell for each job on standard input, and waits for all that it leaves running.
pub fn launch() -> Result<()> {
    ensure_sandboxed()?;
    set_child_subreaper(Some(getpid()))?;
    for (resource, limit) in LIMITS {
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
    }
    let nothing = File::open("/dev/null")?;
    fs::remove_dir(END_PATH).ok();
    for job in jobs() {
        let job = job?;
        std::env::set_current_dir(&job.cwd).with_context(|| format!("cannot enter {}", job.cwd.display()))?;
        let mut shell = Command::new(Path::new("/bin").join(job.shell.name()));
        shell
            .arg0(job.shell.name())
            .env("PATH", &job.search_path)
            .env("PWD", &job.cwd)
            .args(["-c", "--", &job.command])
            .stdin(nothing.try_clone()?)
            .stderr(Stdio::from(io::stdout()));
        // A group of its own keeps `kill 0` away from the tracer.
        shell.process_group(0).spawn().with_context(|| format!("cannot start {}", job.shell.name()))?;
        wait_for_all_children();
        fs::remove_dir(END_PATH).ok();
    }
    Ok(())
}

#[derive(Default)]
struct Recording {
    trace: Vec<u8>,
    output: Vec<u8>,
    finished: bool,
}

struct Tracer {
    jobs: PipeWriter,
    trace: PipeReader,
    output: PipeReader,
}

impl Tracer {
    fn start() -> Result<Self> {
        let ((jobs_end, jobs), (trace, trace_end), (output, output_end)) = (io::pipe()?, io::pipe()?, io::pipe()?);
        Command::new("strace")
            .args(trace::strace_options())
            .args(["-o", "/dev/stderr", layout::OWN_PATH, "launcher"])
            .stdin(jobs_end)
            .stdout(output_end)
            .stderr(trace_end)
            .spawn()
            .context("cannot start strace")?;
        let mut tracer = Self { jobs, trace, output };
        let start = tracer.record(Duration::from_secs(60))?;
        ensure!(start.finished, "strace failed: {}", String::from_utf8_lossy(&start.trace));
        Ok(tracer)
    }

    fn run(&mut self, job: &Job) -> Result<Recording> {
        send(&mut self.jobs, job)?;
        let recording = self.record(job.time_limit)?;
        if let Some(error) = String::from_utf8_lossy(&recording.trace).lines().find(|line| line.starts_with("error:")) {
            bail!("the launcher failed with {error}");
        }
        Ok(recording)
    }

    /// Collects trace and output until the end mark or a limit.
    fn record(&mut self, time_limit: Duration) -> Result<Recording> {
        let deadline = Instant::now() + time_limit;
        let mut recording = Recording::default();
        let mut buffer = [0; 1 << 16];
        while recording.trace.len() < MAX_TRACE_BYTES && recording.output.len() < MAX_OUTPUT_BYTES {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
            let patience = Timespec::try_from(if recording.finished { Duration::ZERO } else { left })?;
            let mut pipes = [&self.trace, &self.output].map(|pipe| PollFd::new(pipe, PollFlags::IN));
            if poll(&mut pipes, Some(&patience))? == 0 {
                break;
            }
            let (pipe, collected) = match pipes[0].revents().is_empty() {
                true => (&mut self.output, &mut recording.output),
                false => (&mut self.trace, &mut recording.trace),
            };
            match pipe.read(&mut buffer)? {
                0 => break,
                length => collected.extend_from_slice(&buffer[..length]),
            }
            if let Some(end) = end_mark(&recording.trace) {
                recording.trace.truncate(end);
                recording.finished = true;
            }
        }
        // Output that is left in the pipe must not be taken for the next command's.
        recording.finished &= recording.output.len() < MAX_OUTPUT_BYTES && Instant::now() < deadline;
        Ok(recording)
    }
}

/// Where the trace's last line starts, if that line is the end mark.
fn end_mark(trace: &[u8]) -> Option<usize> {
    let lines = trace.strip_suffix(b"\n")?;
    let start = lines.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    String::from_utf8_lossy(&lines[start..]).contains(END_CALL).then_some(start)
}
