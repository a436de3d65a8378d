//! Asking the person at the terminal.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anstream::AutoStream;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::termios::{QueueSelector, tcflush, tcgetsid, ttyname};
use signal_hook::consts::SIGINT;

use super::dirs::Dirs;
use super::files;
use super::style::STRONG;

const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;
/// Longer than any word that answers a question.
const MAX_ANSWER_BYTES: usize = 64;
/// Terminals share this many lock files, so that those do not pile up.
const MAX_LOCK_FILES: i32 = 1024;

/// The person's terminal, wherever standard input and output lead.
pub struct Terminal {
    device: File,
}

impl Terminal {
    pub fn open() -> Option<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let controlling = rustix::fs::open("/dev/tty", flags, Mode::empty());
        let device = controlling.or_else(|_| rustix::fs::open(ttyname(io::stdin(), [])?, flags, Mode::empty()));
        Some(Self { device: device.ok()?.into() })
    }

    /// Shows `intro` and asks until one of `words`, or its first letter, is typed. `None` is the end of input or Ctrl-C.
    pub fn choose(&mut self, intro: &str, question: &str, words: &[&str]) -> Option<usize> {
        let _turn = self.wait_for_turn();
        let interrupt = Interrupt::catch().ok()?;
        let mut intro = intro.to_owned();
        loop {
            // Whatever was typed before the question was on the screen cannot be an answer to it.
            tcflush(&self.device, QueueSelector::IFlush).ok()?;
            self.show(&format!("{intro}{STRONG}{question}{STRONG:#} ")).ok()?;
            let Some(answer) = self.read_line(&interrupt) else {
                let _ = self.show("\n");
                return None;
            };
            let answer = answer.trim().to_lowercase();
            let chosen = words.iter().position(|word| *word == answer || word.get(..1) == Some(&answer));
            if chosen.is_some() {
                return chosen;
            }
            intro = format!("Type one of: {}.\n", words.join(", ").trim_end_matches(", "));
        }
    }

    pub fn confirm(&mut self, intro: &str, question: &str) -> bool {
        self.choose(intro, &format!("{question} [y/n]"), &["yes", "no"]) == Some(0)
    }

    /// Yes or no, where Enter alone means `usual`. `None` is the end of input or Ctrl-C.
    pub fn confirm_or(&mut self, usual: bool, intro: &str, question: &str) -> Option<bool> {
        let keys = if usual { "Y/n" } else { "y/N" };
        Some([true, false, usual][self.choose(intro, &format!("{question} [{keys}]"), &["yes", "no", ""])?])
    }

    /// An agent may run commands side by side, and an answer to one must not be read by another.
    fn wait_for_turn(&self) -> anyhow::Result<File> {
        // The device itself cannot be locked: /dev/tty is one file for every terminal.
        let session = tcgetsid(&self.device).map_or(0, |leader| leader.as_raw_nonzero().get());
        files::lock(&Dirs::from_env().log_file()?.with_file_name(format!("terminals/{}", session % MAX_LOCK_FILES)))
    }

    fn show(&mut self, styled: &str) -> io::Result<()> {
        let mut text = AutoStream::new(Vec::new(), AutoStream::choice(&self.device));
        text.write_all(styled.as_bytes())?;
        self.device.write_all(&text.into_inner())
    }

    fn read_line(&mut self, interrupt: &Interrupt) -> Option<String> {
        let mut line = Vec::new();
        loop {
            let mut sources = [PollFd::new(&interrupt.wakeup, PollFlags::IN), PollFd::new(&self.device, PollFlags::IN)];
            match poll(&mut sources, None) {
                Err(Errno::INTR) => continue,
                Ok(_) if sources[0].revents().is_empty() => {}
                _ => return None,
            }
            let mut byte = [0];
            self.device.read_exact(&mut byte).ok()?;
            // A host may have left the terminal raw, and then keys arrive as they are.
            match byte {
                [b'\n' | b'\r'] => return Some(String::from_utf8_lossy(&line).into_owned()),
                [CTRL_C | CTRL_D] => return None,
                _ if line.len() < MAX_ANSWER_BYTES => line.extend(byte),
                _ => line.fill(b'?'),
            }
        }
    }
}

/// While one exists, Ctrl-C makes `wakeup` readable and does not end the process.
struct Interrupt {
    wakeup: UnixStream,
    handler: signal_hook::SigId,
}

/// Removing the handler would leave Ctrl-C ignored, so between questions a second handler ends the process.
static INTERRUPT_IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_fatal = Arc::new(AtomicBool::new(true));
    let _ = signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&is_fatal));
    is_fatal
});

impl Interrupt {
    fn catch() -> io::Result<Self> {
        let (wakeup, sender) = UnixStream::pair()?;
        let handler = signal_hook::low_level::pipe::register(SIGINT, sender)?;
        INTERRUPT_IS_FATAL.store(false, Ordering::SeqCst);
        Ok(Self { wakeup, handler })
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        INTERRUPT_IS_FATAL.store(true, Ordering::SeqCst);
        signal_hook::low_level::unregister(self.handler);
    }
}
