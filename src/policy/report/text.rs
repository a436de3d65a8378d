//! Words and paths as shell text and as rules.

use core::fmt::{self, Display, Formatter, Write};

use crate::analysis::{Effects, Run, path};
use crate::policy::rules::PathUse;
use crate::programs::WordKind;

/// Shows whatever a closure writes.
pub(super) struct Shown<F>(pub F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Shown<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

/// `text` as one shell word, in single quotes only if it needs them.
///
/// ```
/// assert_eq!(shvet::quote("src/main.rs").to_string(), "src/main.rs");
/// assert_eq!(shvet::quote("it's here").to_string(), r"'it'\''s here'");
/// ```
pub fn quote(text: &str) -> impl Display + '_ {
    Shown(move |f: &mut Formatter<'_>| write_word(f, text))
}

/// The bytes of most words, which need no second look.
const PLAIN_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128u8 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'/' | b'-');
        byte += 1;
    }
    table
};

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '@' | '%' | '+' | '=' | ':' | ',' | '.' | '/' | '-')
}

fn needs_quotes(text: &str) -> bool {
    let Some(first) = text.bytes().position(|byte| !PLAIN_BYTES[usize::from(byte)]) else { return text.is_empty() };
    let is_special = |(at, c): (usize, char)| match c {
        '#' => at == 0,
        '=' => at == 0 && text.bytes().any(|byte| byte != b'='),
        '~' => at == 0 || text[..at].ends_with(['=', ':']),
        '{' | '}' => text.contains(',') || text.contains("..") || text.len() == 1,
        '[' => text.contains(']'),
        '!' => at == 0 && text.len() > 1,
        ']' | '^' => false,
        _ => !is_plain(c),
    };
    text[first..].char_indices().map(|(at, c)| (first + at, c)).any(is_special)
}

fn write_word(out: &mut dyn Write, text: &str) -> fmt::Result {
    if !needs_quotes(text) {
        return out.write_str(text);
    }
    out.write_char('\'')?;
    for (index, piece) in text.split('\'').enumerate() {
        if index > 0 {
            out.write_str(r"'\''")?;
        }
        out.write_str(piece)?;
    }
    out.write_char('\'')
}

/// Writes a glob with its wildcards bare and anything else that is special quoted.
fn write_glob(out: &mut dyn Write, pattern: &str) -> fmt::Result {
    let (mut chars, mut quoting) = (pattern.char_indices(), false);
    while let Some((at, c)) = chars.next() {
        let protected = c == '\\';
        let c = if protected { chars.next().map_or(c, |(_, c)| c) } else { c };
        let is_bare =
            is_plain(c) || (!protected && matches!(c, '*' | '?' | '[' | ']' | '!' | '^')) || (c == '~' && at > 0);
        let wants_quotes = !is_bare && c != '\'';
        if wants_quotes != quoting {
            out.write_char('\'')?;
            quoting = wants_quotes;
        }
        if c == '\'' { out.write_str(r"\'") } else { out.write_char(c) }?;
    }
    out.write_str(if quoting { "'" } else { "" })
}

/// Writes words as a rule must name them. The first `assignments` are `NAME=value`.
pub(super) fn write_words(out: &mut dyn Write, effects: &Effects, words: Run, assignments: u32) -> fmt::Result {
    for word in words.start..words.end {
        let (text, index) = (effects.word(word), word - words.start);
        if index > 0 {
            out.write_char(' ')?;
        }
        let assignment =
            if index <= assignments && text.as_bytes().contains(&b'=') { text.split_once('=') } else { None };
        match (effects.kind(word), assignment) {
            (WordKind::Glob, _) => write_glob(out, effects.pattern(word)),
            (WordKind::Literal, Some((name, value))) if index < assignments => {
                write!(out, "{name}=")?;
                if value.is_empty() { Ok(()) } else { write_word(out, value) }
            }
            // Bare, this program's name would read as an assignment.
            (WordKind::Literal, Some(_)) if index == assignments && !needs_quotes(text) => write!(out, "'{text}'"),
            (WordKind::Literal, _) => write_word(out, text),
            (WordKind::Token, _) if effects.pattern(word).contains(' ') => write!(out, "\"{}\"", effects.pattern(word)),
            (WordKind::Token, _) if !effects.pattern(word).is_empty() => out.write_str(effects.pattern(word)),
            (WordKind::UnknownOne, Some((name, value))) if index < assignments => write!(out, "{name}=\"{value}\""),
            (WordKind::UnknownOne, _) if !text.starts_with('~') => write!(out, "\"{text}\""),
            _ => out.write_str(text),
        }?;
    }
    Ok(())
}

/// Puts a backslash before each character of a set.
struct Protecting<'a, Set>(&'a mut dyn Write, Set);

impl<Set: Fn(&u8) -> bool> Write for Protecting<'_, Set> {
    fn write_str(&mut self, mut text: &str) -> fmt::Result {
        while let Some(at) = text.as_bytes().iter().position(&self.1) {
            write!(self.0, "{}\\{}", &text[..at], &text[at..=at])?;
            text = &text[at + 1..];
        }
        self.0.write_str(text)
    }
}

/// Writes the `bash` rule for these words alone or, if `open`, for any command that starts with them.
pub(super) fn write_command_rule(
    out: &mut dyn Write,
    effects: &Effects,
    words: Run,
    assignments: u32,
    open: bool,
) -> fmt::Result {
    out.write_str("bash(")?;
    write_words(&mut Protecting(out, |&byte: &u8| byte == b'*'), effects, words, assignments)?;
    out.write_str(if open { ":*)" } else { ")" })
}

/// Writes the rule for an absolute path, followed by `glob`.
pub(super) fn write_path_rule(
    out: &mut dyn Write,
    class: PathUse,
    path: &str,
    glob: &str,
    home: Option<&str>,
) -> fmt::Result {
    let under_home = home.filter(|home| home.len() > 1).and_then(|home| path::below(path, home));
    out.write_str(if class == PathUse::Read { "read(" } else { "edit(" })?;
    out.write_str(if under_home.is_some() { "~/" } else { "" })?;
    let path = under_home.unwrap_or(path);
    let trimmed = path.trim_end_matches([' ', '\t']);
    Protecting(out, |byte: &u8| br"*?[{\".contains(byte)).write_str(trimmed)?;
    path[trimmed.len()..].chars().try_for_each(|blank| write!(out, "[{blank}]"))?;
    write!(out, "{glob})")
}
