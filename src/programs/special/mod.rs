//! Programs and values that have a language of their own.

pub(super) mod awk;
mod builtins;
mod files;
mod find;
pub(super) mod forge;
pub(super) mod git;
pub(super) mod jq;
mod launchers;
pub(super) mod project;
pub(super) mod sed;

use super::arguments::Arguments;
use super::name::is_made_of;
use super::reading::Reading;
use super::table::Shape;
use super::vocabulary::Handler;
use super::{Output, WordKind, Words, bare_name};

/// Reads what the options leave over. The handlers for `find`, `fd`, `printf` and `test` get every word.
pub(super) fn read_operands(reading: &mut Reading, handler: Handler, shape: &Shape, arguments: Arguments) {
    match handler {
        Handler::None => reading.operands(shape, arguments.operands()),
        Handler::Env => launchers::env(reading, arguments),
        Handler::Fd => find::fd(reading, shape, arguments),
        Handler::Find => find::find(reading, arguments),
        Handler::GhApi => forge::api(reading, shape, arguments),
        Handler::GitDiff => git::diff(reading, shape, arguments),
        Handler::Printf => builtins::printf(reading),
        Handler::Shell => launchers::shell(reading, arguments),
        Handler::Shvet => launchers::shvet(reading, shape, arguments),
        Handler::Tar => files::tar(reading, arguments),
        Handler::Test => builtins::test(reading),
        Handler::Transfer => files::transfer(reading, arguments),
        Handler::Xargs => launchers::xargs(reading, arguments),
    }
}

/// The shape of what a known-safe command prints. Only these exact forms are sure of it.
pub(super) fn output(words: Words, bsd: bool) -> Output {
    let mut buffer = [""; 5];
    let Some(texts) = buffer.get_mut(..words.len()) else {
        return Output::Unknown;
    };
    for (word, text) in texts.iter_mut().enumerate() {
        if !matches!(words.kind(word), WordKind::Literal | WordKind::Token) {
            return Output::Unknown;
        }
        *text = words.text(word);
    }
    texts[0] = bare_name(texts[0]);
    let is_revision = |text: &str| !text.starts_with(['-', '^']) && is_made_of(text, b"-_./~^@{}");
    match *texts {
        ["pwd"] | ["pwd", "-L"] => Output::WorkingDirectory,
        ["git", "rev-parse", "--show-toplevel"] => Output::WorkTree,
        ["nproc"] | ["nproc", "--all"] | ["id", "-u" | "-g"] | ["date", "+%s" | "+%Y" | "+%Y%m%d"] => Output::Token,
        // BSD's `wc` pads its number.
        ["wc", "-l" | "-c" | "-w" | "-m"] if !bsd => Output::Token,
        ["git", "merge-base", one, other] if is_revision(one) && is_revision(other) => Output::Token,
        ["git", "rev-list", "--count", range] if is_revision(range) => Output::Token,
        // Without one of these options, `rev-parse` echoes a name that it cannot resolve.
        ["git", "rev-parse", "--verify" | "--short", name] if is_revision(name) && !name.contains("..") => {
            Output::Token
        }
        _ => Output::Unknown,
    }
}

/// A position in a script.
struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), at: 0 }
    }

    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    fn take(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        self.at += 1;
        Some(byte)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn skip(&mut self, test: impl Fn(u8) -> bool) -> core::ops::Range<usize> {
        let start = self.at;
        while self.peek().is_some_and(&test) {
            self.at += 1;
        }
        start..self.at
    }

    fn skip_blanks(&mut self) {
        self.skip(|byte| matches!(byte, b' ' | b'\t'));
    }

    fn rest_of_line(&mut self) -> core::ops::Range<usize> {
        self.skip(|byte| byte != b'\n')
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
