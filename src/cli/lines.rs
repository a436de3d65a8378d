//! Lines of a stream, in bounded memory.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use shvet::limits::MAX_COMMAND_BYTES;

/// Room for the longest command with every byte written as `\u00XX`, and for the fields around it.
const MAX_LINE_BYTES: usize = 6 * MAX_COMMAND_BYTES + (64 << 10);

#[derive(Clone, Copy)]
pub enum Line<'a> {
    /// A line without its line feed.
    Whole(&'a [u8]),
    /// The first six megabytes or so of a longer line. The rest is dropped.
    TooLong(&'a [u8]),
}

pub struct Lines<R> {
    input: BufReader<R>,
    line: Vec<u8>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::with_capacity(64 << 10, input), line: Vec::new() }
    }

    /// The next line, or `None` at the end. `before_waiting` runs before each read that might block.
    pub fn next(&mut self, mut before_waiting: impl FnMut() -> io::Result<()>) -> io::Result<Option<Line<'_>>> {
        self.line.clear();
        loop {
            if self.input.buffer().is_empty() {
                before_waiting()?;
            }
            let chunk = match self.input.fill_buf() {
                Ok([]) if self.line.is_empty() => return Ok(None),
                Ok([]) => break,
                Ok(chunk) => chunk,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            let end = memchr::memchr(b'\n', chunk);
            let length = end.unwrap_or(chunk.len());
            let room = MAX_LINE_BYTES + 1 - self.line.len();
            self.line.extend_from_slice(&chunk[..length.min(room)]);
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Ok(Some(if self.line.len() > MAX_LINE_BYTES { Line::TooLong(&self.line) } else { Line::Whole(&self.line) }))
    }
}
