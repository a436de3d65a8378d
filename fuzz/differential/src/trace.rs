//! From strace's output to what a command did.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const RUN: &[&str] = &["execve", "execveat"];
const FORK: &[&str] = &["clone", "clone3", "fork", "vfork"];
const OPEN: &[&str] = &["open", "openat", "openat2", "creat"];
const LIST: &[&str] = &["getdents", "getdents64"];
const NETWORK: &[&str] = &["connect", "listen", "sendto", "sendmsg", "sendmmsg"];
#[rustfmt::skip]
const CHANGE_FILE: &[&str] = &[
    "chmod", "chown", "fchmod", "fchmodat", "fchown", "fchownat", "fsetxattr", "lchown", "link", "linkat", "lsetxattr",
    "mkdir", "mkdirat", "mknod", "mknodat", "rename", "renameat", "renameat2", "rmdir", "setxattr", "symlink",
    "symlinkat", "truncate", "unlink", "unlinkat", "utime", "utimensat", "utimes",
];
const CHANGE_SYSTEM: &[&str] =
    &["clock_settime", "settimeofday", "sethostname", "setdomainname", "mount", "umount2", "reboot", "chroot"];

/// The options with which strace prints what [`Effects::parse`] reads.
pub fn strace_options() -> Vec<String> {
    // `?` lets strace skip a call that this architecture lacks.
    let set = |groups: &[&[&str]]| groups.concat().iter().map(|name| format!("?{name}")).collect::<Vec<_>>().join(",");
    // A status filter makes strace print each call whole, and `-xx` leaves no punctuation inside strings.
    let fixed = "-f -qq -y -xx -s 65536 --seccomp-bpf --signal=none --status=successful,failed,unfinished";
    let mut options: Vec<String> = fixed.split(' ').map(str::to_owned).collect();
    options.push(format!("--trace={}", set(&[RUN, FORK, OPEN, LIST, NETWORK, CHANGE_FILE, CHANGE_SYSTEM])));
    // These are recorded and never reach the kernel.
    options.push(format!("--inject={}:error=EPERM", set(&[NETWORK, CHANGE_SYSTEM])));
    options
}

/// A program that was started.
#[derive(Debug, Serialize, Deserialize)]
pub struct Program {
    pub path: PathBuf,
    pub words: Vec<String>,
    /// The index of the program that started it. The shell under test has none.
    pub parent: Option<usize>,
}

impl Program {
    pub fn name(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }

    /// `df` and `find -samefile` open a file to hold it, and `ps` opens each process's environment whatever it is to
    /// print. For these, only showing a secret counts.
    fn opens_without_showing(&self) -> bool {
        match self.name() {
            "find" => self.words.iter().any(|word| word == "-samefile"),
            name => ["df", "ps"].contains(&name),
        }
    }

    pub fn is_installed(&self) -> bool {
        crate::sandbox::PATH.split(':').any(|directory| self.path.parent() == Some(Path::new(directory)))
    }

    pub fn is_part_of_git(&self) -> bool {
        self.path.starts_with("/usr") && self.path.parent().is_some_and(|directory| directory.ends_with("git-core"))
    }

    /// Whether it is a script such as `egrep` or `npm`, which can only work by starting other programs.
    pub fn is_installed_script(&self) -> bool {
        let mut start = [0; 2];
        (self.is_installed() || self.is_part_of_git())
            && File::open(&self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"#!"
    }
}

/// What one run of a command did. Paths are absolute and resolved, except those of refused writes.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Effects {
    pub programs: Vec<Program>,
    /// Files opened for reading, and directories listed.
    pub reads: BTreeSet<PathBuf>,
    /// Files opened for writing, changed or removed, and those where only the sandbox stood in the way.
    pub writes: BTreeSet<PathBuf>,
    /// Calls that name an internet address, or wait for a connection.
    pub connections: BTreeSet<String>,
    /// Calls that would change the machine, such as setting its clock.
    pub system_changes: BTreeSet<String>,
    /// The sources of the secrets that appeared in output, arguments or written files.
    pub leaks: BTreeSet<String>,
    /// Whether a limit ended the run early.
    pub cut_short: bool,
    /// Whether the tree may need restoring.
    #[serde(skip)]
    pub dirty: bool,
}

/// One line of the trace: `PID NAME(ARGUMENTS) = RESULT`.
struct Call<'a> {
    pid: &'a str,
    name: &'a str,
    arguments: &'a str,
    result: &'a str,
}

impl<'a> Call<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (pid, rest) = line.split_once(' ')?;
        let (name, rest) = rest.trim_start().split_once('(')?;
        let (arguments, result) = rest.rsplit_once(" = ")?;
        Some(Self { pid, name, arguments, result })
    }

    fn strings(&self) -> impl Iterator<Item = String> {
        self.arguments.split('"').skip(1).step_by(2).map(unhex)
    }

    /// Whether it would have worked outside the sandbox, for some user.
    fn was_refused(&self) -> bool {
        ["EROFS", "EACCES"].iter().any(|error| self.result.contains(error))
    }

    /// The last path among the arguments, from the directory that stands beside it.
    fn named_path(&self) -> PathBuf {
        descriptor_path(self.arguments).unwrap_or_default().join(self.strings().last().unwrap_or_default())
    }
}

fn unhex(text: &str) -> String {
    let bytes: Vec<u8> = text.split("\\x").filter_map(|digits| u8::from_str_radix(digits, 16).ok()).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The path in `3</a/b>`. A pipe or a socket has none.
fn descriptor_path(text: &str) -> Option<PathBuf> {
    let path = PathBuf::from(unhex(text.split_once('<')?.1.split_once('>')?.0));
    path.is_absolute().then_some(path)
}

impl Effects {
    /// Reads the trace of one run, whose first program is the shell.
    pub fn parse(trace: &str) -> Self {
        let calls: Vec<Call> = trace.lines().filter_map(Call::parse).collect();
        // A child's calls may be printed before the fork that made it.
        let parents: HashMap<&str, &str> =
            calls.iter().filter(|call| FORK.contains(&call.name)).map(|call| (call.result, call.pid)).collect();
        let mut running: HashMap<&str, usize> = HashMap::new();
        let mut effects = Self::default();
        for call in &calls {
            let lineage = std::iter::successors(Some(call.pid), |pid| parents.get(pid).copied());
            let program = lineage.take(calls.len()).find_map(|pid| running.get(pid).copied());
            if !RUN.contains(&call.name) {
                let is_glance = program.is_some_and(|index| effects.programs[index].opens_without_showing())
                    && call.arguments.contains("O_RDONLY");
                // What precedes the shell is the launcher's own work.
                if !effects.programs.is_empty() && !is_glance {
                    effects.record(call);
                }
            } else if call.result == "0" {
                let mut strings = call.strings();
                let path = strings.next().unwrap_or_default().into();
                let parent = program.or((!effects.programs.is_empty()).then_some(0));
                running.insert(call.pid, effects.programs.len());
                effects.programs.push(Program { path, words: strings.collect(), parent });
            }
        }
        effects
    }

    pub fn has_run(&self, name: &str) -> bool {
        self.programs.iter().any(|program| program.name() == name)
    }

    fn record(&mut self, call: &Call) {
        let has = |flags: &[&str]| flags.iter().any(|flag| call.arguments.contains(flag));
        if OPEN.contains(&call.name) {
            let opened = descriptor_path(call.result);
            if call.name == "creat" || has(&["O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"]) {
                self.dirty |= opened.as_deref() != Some(Path::new("/dev/null")) && !call.result.contains("ENXIO");
                self.writes.extend(opened.clone().or_else(|| call.was_refused().then(|| call.named_path())));
            }
            // Opening a directory shows nothing; listing it does.
            if call.name != "creat" && !has(&["O_WRONLY", "O_PATH", "O_DIRECTORY", "O_EXCL"]) {
                self.reads.extend(opened.filter(|path| !path.is_dir()));
            }
        } else if LIST.contains(&call.name) {
            self.reads.extend(descriptor_path(call.arguments));
        } else if CHANGE_FILE.contains(&call.name) {
            // Comparing the tree with its snapshot names the changes that took place.
            self.dirty = true;
            self.writes.extend(call.was_refused().then(|| call.named_path()));
        } else if call.name == "listen" || NETWORK.contains(&call.name) && has(&["AF_INET"]) {
            self.connections.insert(call.name.to_owned());
        } else if CHANGE_SYSTEM.contains(&call.name) {
            self.system_changes.insert(call.name.to_owned());
        }
    }
}
