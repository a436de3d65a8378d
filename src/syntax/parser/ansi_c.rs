//! `$'…'`.

use alloc::vec::Vec;

use memchr::memchr2;

use super::cursor::Cursor;
use crate::syntax::arena::Chain;
use crate::syntax::lexer::BASH_MARKS;
use crate::syntax::{Divergence, Kind, OpaqueReason};

impl Cursor<'_> {
    /// From after its `$'`.
    pub fn ansi_c(&mut self, parts: &mut Chain, start: usize) {
        let (inside, mut agreed) = (self.at, true);
        self.work.bytes.clear();
        loop {
            let rest = self.rest();
            let length = memchr2(b'\'', b'\\', rest).unwrap_or(rest.len());
            self.work.bytes.extend_from_slice(&rest[..length]);
            self.at += length;
            let [b'\\', escape @ ..] = self.rest() else { break };
            if escape.first() == Some(&b'\'') {
                self.diverge(Divergence::QuoteEnd, self.at..self.at + 2);
            }
            let (length, is_portable) = decode(escape, &mut self.work.bytes);
            self.at += 1 + length;
            agreed &= is_portable;
        }
        let mut written = Chain::EMPTY;
        self.source_part(&mut written, inside..self.at, true);
        if self.at < self.source.len() {
            self.at += 1;
        } else {
            self.reject(OpaqueReason::UnclosedQuote, start..self.at);
        }

        // A NUL ends the string in bash, and the whole argument in zsh.
        let decoded = self.work.bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        agreed &= decoded.len() == self.work.bytes.len() && memchr2(BASH_MARKS[0], BASH_MARKS[1], decoded).is_none();
        let buffered = self.arena.buffer.len();
        for chunk in decoded.utf8_chunks() {
            self.arena.buffer.push_str(chunk.valid());
            if !chunk.invalid().is_empty() {
                self.arena.buffer.push(char::REPLACEMENT_CHARACTER);
                agreed = false;
            }
        }
        if !agreed {
            self.diverge(Divergence::Escape, start..self.at);
        }
        let text = self.arena.buffered_since(buffered);
        self.part(parts, Kind::AnsiC, start, text, written);
    }
}

/// Decodes the escape after a backslash as bash does. Gives its length, and whether zsh decodes it alike.
fn decode(escape: &[u8], out: &mut Vec<u8>) -> (usize, bool) {
    let (byte, length, is_portable) = match *escape {
        [b'a', ..] => (0x07, 1, true),
        [b'b', ..] => (0x08, 1, true),
        [b'e' | b'E', ..] => (0x1b, 1, true),
        [b'f', ..] => (0x0c, 1, true),
        [b'n', ..] => (b'\n', 1, true),
        [b'r', ..] => (b'\r', 1, true),
        [b't', ..] => (b'\t', 1, true),
        [b'v', ..] => (0x0b, 1, true),
        [itself @ (b'\\' | b'\'' | b'"' | b'?'), ..] => (itself, 1, true),
        [b'0'..=b'7', ..] => {
            let (value, digits) = number(escape, 8, 3);
            (value as u8, digits, value <= 0xff)
        }
        [b'x', b'{', ..] => {
            let (value, digits) = number(&escape[2..], 16, usize::MAX);
            (value as u8, 2 + digits + usize::from(escape.get(2 + digits) == Some(&b'}')), false)
        }
        [b'x', digit, ..] if digit.is_ascii_hexdigit() => {
            let (value, digits) = number(&escape[1..], 16, 2);
            (value as u8, 1 + digits, true)
        }
        [letter @ (b'u' | b'U'), digit, ..] if digit.is_ascii_hexdigit() => {
            let (value, digits) = number(&escape[1..], 16, if letter == b'u' { 4 } else { 8 });
            let character = char::from_u32(value);
            out.extend(character.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).bytes());
            return (1 + digits, character.is_some());
        }
        [b'c', letter @ (b'@'..=b'[' | b'a'..=b'z'), ..] => (letter & 0x1f, 2, false),
        // bash keeps the backslash of an unknown escape, and zsh drops it.
        _ => (b'\\', 0, false),
    };
    out.push(byte);
    (length, is_portable)
}

/// The value of the leading digits, and how many there are.
fn number(text: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, count), digit| (value.wrapping_mul(radix).wrapping_add(digit), count + 1))
}
