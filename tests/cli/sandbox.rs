//! A throwaway home with a project in it, and the binary run there with an empty environment and no terminal.

use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub const SHVET: &str = env!("CARGO_BIN_EXE_shvet");
pub const USER_POLICY: &str = ".config/shvet/policy.toml";
pub const PROJECT_POLICY: &str = "project/.shvet.toml";
pub const GRANTS: &str = ".local/share/shvet/grants.json";
pub const TRUST: &str = ".local/share/shvet/trust.json";
pub const LOG: &str = ".local/state/shvet/log.jsonl";

/// How long to wait before calling it a hang.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Sandbox {
    pub home: PathBuf,
    _root: tempfile::TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let sandbox = Self { home: root.path().canonicalize().unwrap().join("dev"), _root: root };
        sandbox.repository("project");
        for file in ["project/README.md", "project/src/main.rs", "project/.env", "notes/todo.txt", ".ssh/id_ed25519"] {
            sandbox.write(file, "text\n");
        }
        sandbox
    }

    pub fn repository(&self, dir: &str) {
        self.write(&format!("{dir}/.git/HEAD"), "ref: refs/heads/main\n");
        self.write(&format!("{dir}/.git/config"), "[core]\n\trepositoryformatversion = 0\n");
        for inner in ["objects", "refs"] {
            fs::create_dir_all(self.home.join(dir).join(".git").join(inner)).unwrap();
        }
    }

    /// The absolute name of a path under home.
    pub fn path(&self, path: &str) -> String {
        self.home.join(path).to_str().unwrap().to_owned()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.home.join(path)).unwrap()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.home.join(path).exists()
    }

    pub fn mode(&self, path: &str) -> u32 {
        std::os::unix::fs::MetadataExt::mode(&self.home.join(path).metadata().unwrap()) & 0o777
    }

    pub fn link(&self, path: &str, target: &str) {
        fs::create_dir_all(self.home.join(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.home.join(path)).unwrap();
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let path = format!("{}:/usr/bin:/bin", SHVET.strip_suffix("/shvet").unwrap());
        command.env_clear().env("HOME", &self.home).env("PATH", path).current_dir(self.home.join("project"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: `setsid` is one system call. It parts the child from the terminal of whoever runs the tests.
        unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(SHVET);
        command.args(args);
        command
    }

    pub fn shvet(&self, args: &[&str]) -> Output {
        finish(&mut self.command(args), b"")
    }

    /// A line of bash, with the binary on its `PATH`.
    pub fn script(&self, script: &str) -> Command {
        let mut command = self.program("bash");
        command.args(["-c", script]);
        command
    }

    pub fn bash(&self, script: &str) -> Output {
        finish(&mut self.script(script), b"")
    }

    /// The JSON answer for `command`.
    pub fn answer(&self, flags: &[&str], command: &str) -> Value {
        self.shvet(&[&["check", "--json"], flags, &["--", command]].concat()).json()
    }

    #[track_caller]
    pub fn expect(&self, flags: &[&str], command: &str, decision: &str) {
        let answer = self.answer(flags, command);
        assert_eq!(answer["decision"], decision, "{command} with {flags:?}: {answer}");
    }
}

/// Feeds `input` to the command and waits for its end, failing if it hangs or panics.
pub fn finish(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.spawn().unwrap();
    let (pid, stdin) = (Pid::from_child(&child), child.stdin.take());
    let (sender, receiver) = mpsc::channel();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        scope.spawn(move || sender.send(child.wait_with_output().unwrap()));
        receiver.recv_timeout(PATIENCE).inspect_err(|_| kill_process(pid, Signal::KILL).unwrap())
    });
    let output = output.unwrap_or_else(|_| panic!("{command:?} hung"));
    let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
    let output = Output { status: output.status, stdout: text(output.stdout), stderr: text(output.stderr) };
    assert!(!output.stderr.contains("panicked"), "{output:?}");
    output
}

#[derive(Debug)]
pub struct Output {
    pub status: std::process::ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.status.code(), Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn omits(&self, text: &str) -> &Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "{text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn warns(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// Exit 2, no answer, and a message that holds `text`.
    #[track_caller]
    pub fn fails(&self, text: &str) -> &Self {
        assert_eq!(self.stdout, "", "{self:#?}");
        self.exits(2).warns(text)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:#?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
