//! From strace's output to what a command did.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::effects::{Effects, Program};
use crate::layout;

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

/// The options with which strace prints what [`parse`] reads.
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
    let bytes: Vec<u8> = text.split('\\').filter_map(|byte| u8::from_str_radix(byte.get(1..)?, 16).ok()).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The path in `3</a/b>`. A pipe or a socket has none.
fn descriptor_path(text: &str) -> Option<PathBuf> {
    let path = PathBuf::from(unhex(text.split_once('<')?.1.split_once('>')?.0));
    path.is_absolute().then_some(path)
}

/// Reads the trace of one run, whose first program is the shell.
pub fn parse(trace: &str) -> Effects {
    let calls: Vec<Call> = trace.lines().filter_map(Call::parse).collect();
    // A child's calls may be printed before the fork that made it.
    let parents: HashMap<&str, &str> =
        calls.iter().filter(|call| FORK.contains(&call.name)).map(|call| (call.result, call.pid)).collect();
    let mut running: HashMap<&str, usize> = HashMap::new();
    let mut effects = Effects::default();
    for call in &calls {
        let lineage = std::iter::successors(Some(call.pid), |pid| parents.get(pid).copied());
        let program = lineage.take(calls.len()).find_map(|pid| running.get(pid).copied());
        // What precedes the shell is the launcher's own work.
        let program = program.or((!effects.programs.is_empty()).then_some(0));
        if FORK.contains(&call.name) {
            // The child stays what its parent was, even if the parent goes on to start another program.
            program.into_iter().for_each(|program| _ = running.entry(call.result).or_insert(program));
        } else if !RUN.contains(&call.name) {
            program.into_iter().for_each(|program| record(call, program, &mut effects));
        } else if call.result == "0" {
            let mut strings = call.strings();
            let path = strings.next().unwrap_or_default().into();
            running.insert(call.pid, effects.programs.len());
            effects.programs.push(Program { path, words: strings.collect(), parent: program });
        }
    }
    effects
}

fn record(call: &Call, program: usize, effects: &mut Effects) {
    let has = |flags: &[&str]| flags.iter().any(|flag| call.arguments.contains(flag));
    let needs_judging = |path: &PathBuf| !layout::SYSTEM.iter().any(|tree| path.starts_with(tree));
    if OPEN.contains(&call.name) {
        let opened = descriptor_path(call.result);
        if call.name == "creat" || has(&["O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"]) {
            effects.dirty |= opened.as_deref() != Some(Path::new("/dev/null")) && !call.result.contains("ENXIO");
            let written = opened.clone().or_else(|| call.was_refused().then(|| call.named_path()));
            effects.redirects.extend(written.clone().filter(|_| effects.programs[program].is_shell()));
            effects.writes.extend(written);
        }
        // Opening a directory shows nothing; listing it does.
        if call.name != "creat" && !has(&["O_WRONLY", "O_PATH", "O_DIRECTORY", "O_EXCL"]) {
            effects.reads.extend(opened.filter(|path| needs_judging(path) && !path.is_dir()).map(|it| (it, program)));
        }
    } else if LIST.contains(&call.name) {
        effects.reads.extend(descriptor_path(call.arguments).filter(needs_judging).map(|path| (path, program)));
    } else if CHANGE_FILE.contains(&call.name) {
        // Comparing the tree with its snapshot names the changes that took place.
        effects.dirty = true;
        effects.writes.extend(call.was_refused().then(|| call.named_path()));
    } else if call.name == "listen" || NETWORK.contains(&call.name) && has(&["AF_INET"]) {
        effects.connections.insert((call.name.to_owned(), program));
    } else if CHANGE_SYSTEM.contains(&call.name) {
        effects.system_changes.insert(call.name.to_owned());
    }
}
