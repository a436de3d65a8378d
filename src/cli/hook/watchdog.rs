//! Seeing that the host gets exactly one reply, and in time. Most hosts run the command if a hook crashes or is slow.

use std::fmt::Display;
use std::io::{self, BufRead, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Once, PoisonError, RwLock, mpsc};
use std::time::Duration;
use std::{panic, process, thread};

use anyhow::{Context, Result};

use super::adapters::{Content, MAX_PAYLOAD_BYTES, Request};
use super::answer::Answer;
use super::fallback;
use super::host::Host;
use super::payload::Protocol;
use super::reply::Audience;
use crate::cli::dirs::Dirs;

/// The time for the usual work, and then for the fallback. Together they stay under the 5 seconds that are promised.
const DEADLINE: Duration = Duration::from_secs(4);
const GRACE: Duration = Duration::from_millis(700);

/// The hook's standard input and output, shared with a thread that takes over at the deadline.
///
/// A timer's signal would not do: a read from a stuck network disk does not return for one.
pub struct Watchdog {
    host: Host,
    /// The payload so far.
    input: RwLock<Vec<u8>>,
    /// The shape of the reply, as far as the payload has shown it.
    audience: Mutex<Audience>,
    replied: Once,
    is_giving_up: AtomicBool,
    is_headless: AtomicBool,
}

impl Watchdog {
    /// Starts the clock, and takes over panics. `host` is the one on the hook line.
    pub fn start(host: Host) -> &'static Self {
        let watchdog: &Self = Box::leak(Box::new(Self {
            host,
            input: RwLock::default(),
            audience: Audience::of(Protocol::usual(host)).into(),
            replied: Once::new(),
            is_giving_up: false.into(),
            is_headless: std::env::args_os().any(|word| word == "--headless").into(),
        }));
        // Exiting from the panic hook works with or without unwinding.
        panic::set_hook(Box::new(|panic| {
            watchdog.give_up(format_args!("shvet has a bug, which it would help to report: {panic}"))
        }));
        // Where no thread can be had, an answer with no deadline is still better than none.
        let _ = thread::Builder::new().spawn(|| {
            thread::sleep(DEADLINE);
            watchdog.give_up(format_args!("the host or the disk kept shvet waiting for {DEADLINE:?}"))
        });
        watchdog
    }

    /// Reads the payload to its end. What is past the limit is dropped, but read all the same: a host whose write
    /// fails may count the hook as crashed, and run the command.
    pub fn receive(&self, mut stream: impl BufRead) -> Result<()> {
        loop {
            let chunk = match stream.fill_buf() {
                Ok([]) => return Ok(()),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                chunk => chunk.context("cannot read the host's payload")?,
            };
            let (mut input, length) = (self.input.write().unwrap_or_else(PoisonError::into_inner), chunk.len());
            if input.len() <= MAX_PAYLOAD_BYTES {
                input.extend_from_slice(chunk);
            }
            stream.consume(length);
        }
    }

    /// What has been received so far, read as a payload.
    pub fn request(&self, dirs: &Dirs) -> Request {
        let request = Request::read(&self.input.read().unwrap_or_else(PoisonError::into_inner), self.host, dirs);
        *self.audience.lock().unwrap_or_else(PoisonError::into_inner) = request.audience;
        request
    }

    fn audience(&self) -> Audience {
        let audience = *self.audience.lock().unwrap_or_else(PoisonError::into_inner);
        Audience { is_headless: self.is_headless.load(Ordering::SeqCst), ..audience }
    }

    /// Notes that the policy says that nobody can answer, so that a failure denies.
    pub fn expect_nobody(&self) {
        self.is_headless.store(true, Ordering::SeqCst);
    }

    /// Gives the host its answer, unless it has had one.
    pub fn reply(&self, audience: Audience, answer: &Answer) {
        self.replied.call_once(|| {
            if let Some(object) = audience.reply(answer) {
                // A host that has stopped listening cannot be told anything.
                let _ = io::stdout().write_all((object + "\n").as_bytes());
            }
        });
    }

    /// Ends the process, having denied the command if the fallback can, and otherwise called for a person.
    pub fn give_up(&'static self, cause: impl Display) -> ! {
        // A second failure, such as the same panic again in the fallback, leaves the reply to the first.
        if self.is_giving_up.swap(true, Ordering::SeqCst) {
            loop {
                thread::park();
            }
        }
        if !self.replied.is_completed() {
            let answer = self.ask_fallback().unwrap_or_else(|| Answer::failure(cause));
            self.reply(self.audience(), &answer);
        }
        process::exit(0)
    }

    /// The work is done on other threads, since it may meet whatever stopped the usual work.
    fn ask_fallback(&'static self) -> Option<Answer> {
        let (answers, first) = mpsc::channel();
        let work = move || {
            let dirs = Dirs::from_env();
            match self.request(&dirs).content {
                Ok(Content::Call(call)) => fallback::send_denials(&call, &dirs, &answers),
                Ok(Content::Settled(answer)) => drop(answers.send(answer)),
                Err(_) => {}
            }
        };
        thread::Builder::new().spawn(work).ok()?;
        first.recv_timeout(GRACE).ok()
    }
}

#[cfg(test)]
mod tests {
    use std::env;
    use std::process::Command;

    use super::*;

    /// No input is known to cause a panic, so this test runs itself as a child that does.
    #[test]
    fn after_a_panic_a_deny_rule_holds_and_anything_else_needs_a_person() {
        if let Ok(command) = env::var("SHVET_TEST_PANIC") {
            let payload = serde_json::json!({"toolName": "bash", "toolArgs": {"command": command}});
            Watchdog::start(Host::Copilot).receive(payload.to_string().as_bytes()).unwrap();
            panic!("planted");
        }
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("shvet")).unwrap();
        std::fs::write(home.path().join("shvet/policy.toml"), "deny = ['bash(git push:*)']").unwrap();
        for (command, decision, reason) in [("ls", "ask", "planted"), ("git push", "deny", "bash(git push:*)")] {
            let mut child = Command::new(env::current_exe().unwrap());
            child.arg("after_a_panic").env_clear().env("XDG_CONFIG_HOME", home.path());
            let output = child.env("SHVET_TEST_PANIC", command).output().unwrap();
            let stdout = String::from_utf8(output.stdout).unwrap();
            let reply: serde_json::Value = serde_json::from_str(&stdout[stdout.find('{').unwrap()..]).unwrap();
            assert_eq!((output.status.code(), reply["permissionDecision"].as_str()), (Some(0), Some(decision)));
            assert!(reply["permissionDecisionReason"].as_str().unwrap().contains(reason), "{reply}");
        }
    }
}
