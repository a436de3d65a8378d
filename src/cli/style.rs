//! Colour, and text that is safe to show on a terminal or to paste into a shell.

use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use shvet::Decision;
use shvet::syntax::Escaped;
use textwrap::WordSplitter;

pub use crate::policy_text::nearest;

pub const ALLOW: Style = AnsiColor::Green.on_default().bold();
pub const ASK: Style = AnsiColor::Yellow.on_default().bold();
pub const DENY: Style = AnsiColor::Red.on_default().bold();
pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
/// Something to type or paste.
pub const CODE: Style = AnsiColor::Cyan.on_default();

pub fn of(decision: Decision) -> Style {
    match decision {
        Decision::Allow => ALLOW,
        Decision::Ask => ASK,
        Decision::Deny => DENY,
    }
}

/// Buffered standard output that keeps colour only where a terminal wants it. Flush it to learn of errors.
pub fn stdout() -> impl Write {
    BufWriter::new(anstream::stdout().lock())
}

/// Prints one JSON value on a line of its own.
pub fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

pub fn warn(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{ASK}warning:{ASK:#} {}", escape(message));
}

pub fn error(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{DENY}error:{DENY:#} {}", escape(message));
}

/// "1 rule", "2 rules".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The text on one line, with its control and bidirectional characters spelt out.
pub fn escape(text: impl Display) -> String {
    Escaped(&text.to_string()).to_string()
}

/// At most `room` characters, the last of which is `…` if the text is longer.
pub fn shorten(text: &str, room: usize) -> String {
    match text.chars().nth(room) {
        Some(_) => text.chars().take(room.saturating_sub(1)).chain(['…']).collect(),
        None => text.into(),
    }
}

/// As [`escape`], but line breaks stay.
pub fn escape_lines(text: &str) -> String {
    text.split('\n').map(escape).collect::<Vec<_>>().join("\n")
}

/// One shell word that is safe to show, and gives back exactly `text` when pasted.
pub fn shell_word(text: &str) -> String {
    if escape(text) == text {
        return shvet::quote(text).to_string();
    }
    let mut word = String::from("$'");
    for byte in text.bytes() {
        let _ = match byte {
            b'\'' | b'\\' | b'!' | ..=0x1f | 0x7f.. => write!(word, "\\x{byte:02x}"),
            _ => word.write_char(byte.into()),
        };
    }
    word + "'"
}

/// As [`shell_word`], for a path whose leading `~` stands for home.
pub fn shell_path(path: &str) -> String {
    match path.strip_prefix("~/") {
        Some(rest) => format!("~/{}", shell_word(rest)),
        None if path == "~" => path.into(),
        None => shell_word(path),
    }
}

/// The terminal's columns, or a comfortable number where output goes elsewhere.
pub fn width() -> usize {
    let columns = rustix::termios::tcgetwinsize(io::stdout()).ok().map(|size| usize::from(size.ws_col));
    columns.filter(|&columns| columns >= 40).unwrap_or(120)
}

/// A line of styled `text` after `lead`. On a terminal it wraps, and goes on under its own start.
pub fn hang(lead: &str, text: &str) -> String {
    let indent = " ".repeat(textwrap::core::display_width(lead));
    let layout = textwrap::Options::new(if io::stdout().is_terminal() { width() } else { usize::MAX });
    let layout = layout.initial_indent(lead).subsequent_indent(&indent).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, layout) + "\n"
}

/// Writes rows of escaped cells, indented, with each column as wide as its usual cell.
pub fn write_table<const N: usize>(out: &mut impl Write, rows: &[[(Style, String); N]]) -> io::Result<()> {
    const MAX_COLUMN: usize = 48;
    let widths = |column: usize| rows.iter().map(move |row| escape(&row[column].1).chars().count());
    let widths: [usize; N] =
        std::array::from_fn(|column| widths(column).filter(|&n| n <= MAX_COLUMN).max().unwrap_or(0));
    for row in rows {
        let used = row.iter().rposition(|(_, cell)| !cell.is_empty()).unwrap_or(0);
        for (column, (style, cell)) in row.iter().enumerate().take(used + 1) {
            let width = if column == used { 0 } else { widths[column] };
            write!(out, "  {style}{:<width$}{style:#}", escape(cell))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
