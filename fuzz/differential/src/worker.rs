//! What runs inside the sandbox.
//!
//! The *worker* is process 1. It keeps one strace alive, since starting strace costs more than most commands do. Under
//! strace sits the *launcher*, which starts each shell and says on standard error when its run is over. The trace goes
//! to a file in memory, so that the worker is not woken for each line.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, StatVfsMountFlags, memfd_create, statvfs};
use rustix::process::{Pid, Resource, Rlimit, Signal, WaitOptions, getpid, set_child_subreaper, setrlimit, wait};

use crate::effects::Effects;
use crate::job::Job;
use crate::peer::send;
use crate::snapshot::Snapshot;
use crate::work::Work;
use crate::{canary, layout, trace};

/// What the launcher says when it is ready for a job.
const READY: &[u8] = b"\0";

/// A run that prints this much is taken to be endless.
const MAX_OUTPUT_BYTES: usize = 256 << 10;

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
    let work = Work::find(place.parent().unwrap_or(place), &place.join(layout::HOME));
    let mut tracer = Tracer::start()?;
    for job in jobs() {
        let job = job?;
        let recording = tracer.run(&job)?;
        if !recording.finished {
            // This is `kill(-1)`: every other process in the sandbox, and none outside it.
            rustix::process::kill_process_group(Pid::INIT, Signal::KILL).ok();
            wait_for_all_children();
            tracer = Tracer::start()?;
        }
        let mut effects = trace::parse(&String::from_utf8_lossy(&recording.trace));
        effects.cut_short = !recording.finished;
        if effects.dirty || effects.cut_short {
            if job.takes_stock {
                effects.lost = work.lost(&job.command, &effects.redirects);
            }
            let changes = snapshot.restore()?;
            effects.changes = changes.paths.iter().map(|path| path.to_string_lossy().into_owned().into()).collect();
            effects.writes.extend(effects.changes.iter().cloned());
            for (file, contents) in changes.contents.iter().filter(|(_, contents)| !contents.is_empty()) {
                effects.filled.insert(file.to_string_lossy().into_owned().into());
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
    io::stderr().write_all(READY)?;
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
        io::stderr().write_all(READY)?;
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
    trace: File,
    output: PipeReader,
    /// The standard error of strace and the launcher.
    status: PipeReader,
}

impl Tracer {
    fn start() -> Result<Self> {
        let ((jobs_end, jobs), (status, status_end), (output, output_end)) = (io::pipe()?, io::pipe()?, io::pipe()?);
        let trace = File::from(memfd_create("trace", MemfdFlags::CLOEXEC)?);
        Command::new("strace")
            .args(trace::strace_options())
            .args(["-A", "-o", &format!("/proc/1/fd/{}", trace.as_raw_fd()), layout::OWN_PATH, "launcher"])
            .stdin(jobs_end)
            .stdout(output_end)
            .stderr(status_end)
            .spawn()
            .context("cannot start strace")?;
        let mut tracer = Self { jobs, trace, output, status };
        ensure!(tracer.record(Duration::from_secs(60))?.finished, "strace did not start the launcher");
        Ok(tracer)
    }

    fn run(&mut self, job: &Job) -> Result<Recording> {
        send(&mut self.jobs, job)?;
        self.record(job.time_limit)
    }

    /// Collects output until the launcher is ready or a limit is reached, and then takes the trace.
    fn record(&mut self, time_limit: Duration) -> Result<Recording> {
        let deadline = Instant::now() + time_limit;
        let (mut recording, mut said, mut buffer) = (Recording::default(), Vec::new(), [0; 1 << 14]);
        while recording.output.len() < MAX_OUTPUT_BYTES && !recording.finished {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
            let mut pipes = [&self.status, &self.output].map(|pipe| PollFd::new(pipe, PollFlags::IN));
            if poll(&mut pipes, Some(&Timespec::try_from(left)?))? == 0 {
                break;
            }
            // Output comes first, so that none is left in the pipe to be taken for the next command's.
            let (pipe, collected) = match pipes[1].revents().contains(PollFlags::IN) {
                true => (&mut self.output, &mut recording.output),
                false => (&mut self.status, &mut said),
            };
            match pipe.read(&mut buffer)? {
                0 => break,
                length => collected.extend_from_slice(&buffer[..length]),
            }
            recording.finished = said.ends_with(READY);
        }
        let said = String::from_utf8_lossy(&said);
        ensure!(!said.contains("error:"), "the launcher failed with {said}");
        self.trace.rewind()?;
        self.trace.read_to_end(&mut recording.trace)?;
        self.trace.set_len(0)?;
        Ok(recording)
    }
}
