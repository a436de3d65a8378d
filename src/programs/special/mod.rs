//! Programs and values that have a language of their own.

pub(super) mod awk;
pub(super) mod build;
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
use super::reading::Reading;
use super::table::Shape;
use super::vocabulary::Handler;

/// Reads what the options leave over. The handlers for `find`, `fd`, `printf` and `test` get every word.
pub(super) fn read_operands(reading: &mut Reading, handler: Handler, shape: &Shape, arguments: Arguments) {
    match handler {
        Handler::None => reading.operands(shape, arguments.operands()),
        Handler::AfterOption => launchers::after_option(reading),
        Handler::Cmake => build::cmake(reading, shape, arguments),
        Handler::Env => launchers::env(reading, arguments),
        Handler::Fd => find::fd(reading, shape, arguments),
        Handler::Find => find::find(reading, arguments),
        Handler::GhApi => forge::api(reading, shape, arguments),
        Handler::GitCheckout => git::checkout(reading, shape, arguments),
        Handler::GitDiff => git::diff(reading, shape, arguments),
        Handler::GitGrep => git::grep(reading, shape, arguments),
        Handler::Printf => builtins::printf(reading),
        Handler::Shell => launchers::shell(reading, arguments),
        Handler::Shvet => launchers::shvet(reading, shape, arguments),
        Handler::Tar => files::tar(reading, arguments),
        Handler::Test => builtins::test(reading),
        Handler::Transfer => files::transfer(reading, arguments),
        Handler::Unzip => files::unzip(reading, shape, arguments),
        Handler::Xargs => launchers::xargs(reading, arguments),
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

    #[inline(never)]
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

    #[inline(never)]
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
