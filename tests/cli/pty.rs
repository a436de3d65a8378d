//! A process on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

use crate::sandbox::PATIENCE;

pub struct Pty {
    keyboard: File,
    device: Option<File>,
    child: Option<Child>,
    /// All that has been shown.
    pub screen: String,
    /// How much of `screen` earlier waits have used up.
    seen: usize,
}

impl Pty {
    pub fn new() -> Self {
        let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&keyboard, rustix::io::FdFlags::CLOEXEC).unwrap();
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = rustix::fs::open(ptsname(&keyboard, []).unwrap(), flags, Mode::empty()).unwrap();
        Self { keyboard: keyboard.into(), device: Some(device.into()), child: None, screen: String::new(), seen: 0 }
    }

    pub fn running(command: Command) -> Self {
        Self::new().start(command)
    }

    /// As a full-screen program leaves its terminal.
    pub fn raw(self) -> Self {
        let device = self.device.as_ref().unwrap();
        let mut modes = tcgetattr(device).unwrap();
        modes.make_raw();
        tcsetattr(device, OptionalActions::Now, &modes).unwrap();
        self
    }

    /// Starts a command of the sandbox, which leads a session of its own, with this as its terminal.
    pub fn start(mut self, mut command: Command) -> Self {
        let device = self.device.take().unwrap();
        let copy = || device.try_clone().unwrap();
        command.stdin(copy()).stdout(copy()).stderr(copy());
        // SAFETY: the closure makes one system call.
        unsafe { command.pre_exec(move || Ok(rustix::process::ioctl_tiocsctty(&device)?)) };
        self.child = Some(command.spawn().unwrap());
        self
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        while !self.screen[self.seen..].contains(text) {
            assert!(self.read_more(), "ended without {text:?}:\n{}", self.screen);
        }
        self.seen += self.screen[self.seen..].find(text).unwrap() + text.len();
        self
    }

    /// Waits for the next question, and types `keys`.
    #[track_caller]
    pub fn answer(&mut self, keys: &str) -> &mut Self {
        self.wait_for("it? [").press(keys)
    }

    #[track_caller]
    pub fn exits(&mut self, code: i32) -> &str {
        while self.read_more() {}
        assert_eq!(self.child.take().unwrap().wait().unwrap().code(), Some(code), "{}", self.screen);
        &self.screen
    }

    /// Waits for more of the screen. False means that the process has ended.
    #[track_caller]
    pub fn read_more(&mut self) -> bool {
        let patience = Timespec::try_from(PATIENCE).unwrap();
        let ready = poll(&mut [PollFd::new(&self.keyboard, PollFlags::IN)], Some(&patience)).unwrap();
        assert_eq!(ready, 1, "hung after:\n{}", self.screen);
        let mut buffer = [0; 4096];
        let length = self.keyboard.read(&mut buffer).unwrap_or(0);
        self.screen += &String::from_utf8_lossy(&buffer[..length]);
        length > 0
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
