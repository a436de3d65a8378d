//! Words and paths as shell text and as rules.

use core::cell::LazyCell;
use core::fmt::{self, Display, Formatter, Write};

use crate::analysis::{Effects, WordIds};
use crate::policy::rules::PathUse;
use crate::programs::{Word, WordKind};
use crate::text::path;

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

/// The bytes of most words, which need no second look, and a blank for the NUL between words. Any other is 0.
const PLAIN_OR_BLANK: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 128u8 {
        if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'/' | b'-') {
            table[byte as usize] = byte;
        }
        byte += 1;
    }
    table[0] = b' ';
    table
};

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '@' | '%' | '+' | '=' | ':' | ',' | '.' | '/' | '-')
}

fn needs_quotes(text: &str) -> bool {
    let (may_be_braces, has_bracket) =
        (LazyCell::new(|| text.contains(',') || text.contains("..")), LazyCell::new(|| text.contains(']')));
    let is_special = |at: usize, c: char| match c {
        '#' => at == 0,
        '=' => at == 0 && text.bytes().any(|byte| byte != b'='),
        '~' => at == 0 || text[..at].ends_with(['=', ':']),
        '{' | '}' => *may_be_braces || text.len() == 1,
        '[' => *has_bracket,
        '!' => at == 0 && text.len() > 1,
        ']' | '^' => false,
        _ => !is_plain(c),
    };
    let unusual = |&(_, byte): &(usize, u8)| PLAIN_OR_BLANK[usize::from(byte)] <= b' ';
    let mut starts = text.bytes().enumerate().filter(unusual);
    text.is_empty()
        || starts.any(|(at, _)| text.get(at..).and_then(|rest| rest.chars().next()).is_some_and(|c| is_special(at, c)))
}

pub(super) fn write_word(out: &mut Formatter<'_>, text: &str) -> fmt::Result {
    if !needs_quotes(text) {
        return out.write_str(text);
    }
    out.write_char('\'')?;
    let mut rest = text;
    while let Some(at) = memchr::memchr(b'\'', rest.as_bytes()) {
        out.write_str(&rest[..at])?;
        out.write_str(r"'\''")?;
        rest = &rest[at + 1..];
    }
    out.write_str(rest)?;
    out.write_char('\'')
}

/// Writes a glob with its wildcards bare and anything else that is special quoted.
fn write_glob(out: &mut Formatter<'_>, pattern: &str) -> fmt::Result {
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

/// Writes in one piece the leading words that are plain literals, as most are, and returns how many they are.
fn write_plain_words(out: &mut Formatter<'_>, effects: &Effects, words: WordIds) -> Result<u32, fmt::Error> {
    let (list, mut line) = (effects.view(words).list, [0; 96]);
    let Some(first) = list.first() else { return Ok(0) };
    let mut plain = 0;
    for (slot, &byte) in
        line.iter_mut().zip(&effects.text.as_bytes()[first.start as usize..list[list.len() - 1].end as usize])
    {
        *slot = PLAIN_OR_BLANK[usize::from(byte)];
        if *slot == 0 {
            break;
        }
        plain += 1;
    }
    let is_plain =
        |word: &&Word| word.kind == WordKind::Literal && word.start < word.end && word.end - first.start <= plain;
    let count = list.iter().take_while(is_plain).count();
    let length = list[..count].last().map_or(0, |last| last.end - first.start);
    out.write_str(str::from_utf8(&line[..length as usize]).or(Err(fmt::Error))?)?;
    Ok(count as u32)
}

/// Writes words as a rule must name them. The first `assignments` are `NAME=value`.
pub(super) fn write_words(out: &mut Formatter<'_>, effects: &Effects, words: WordIds, assignments: u32) -> fmt::Result {
    let plain = write_plain_words(out, effects, words)?;
    for (index, word) in (plain..).zip(words.skip(plain).iter()) {
        let text = effects.word(word);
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
            (WordKind::Shaped(_), _) if effects.pattern(word).contains(' ') => {
                write!(out, "\"{}\"", effects.pattern(word))
            }
            (WordKind::Shaped(_), _) if !effects.pattern(word).is_empty() => out.write_str(effects.pattern(word)),
            (WordKind::UnknownOne, Some((name, value))) if index < assignments => write!(out, "{name}=\"{value}\""),
            (WordKind::UnknownOne, _) if !text.starts_with('~') => write!(out, "\"{text}\""),
            _ => out.write_str(text),
        }?;
    }
    Ok(())
}

/// Puts a backslash before each ASCII character that its function finds.
struct Protecting<'a>(&'a mut dyn Write, fn(&[u8]) -> Option<usize>);

impl Write for Protecting<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let (mut written, mut searched) = (0, 0);
        while let Some(length) = self.1(&text.as_bytes()[searched..]) {
            self.0.write_str(&text[written..searched + length])?;
            self.0.write_char('\\')?;
            (written, searched) = (searched + length, searched + length + 1);
        }
        self.0.write_str(&text[written..])
    }
}

/// Writes the `bash` rule for these words alone or, if `open`, for any command that starts with them.
pub(super) fn write_command_rule(
    out: &mut Formatter<'_>,
    effects: &Effects,
    words: WordIds,
    assignments: u32,
    open: bool,
) -> fmt::Result {
    out.write_str("bash(")?;
    let words = Shown(|f: &mut Formatter<'_>| write_words(f, effects, words, assignments));
    write!(Protecting(out, |text| memchr::memchr(b'*', text)), "{words}")?;
    out.write_str(if open { ":*)" } else { ")" })
}

/// Writes the rule for an absolute path, followed by `glob`.
pub(super) fn write_path_rule(
    out: &mut Formatter<'_>,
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
    Protecting(out, |text| text.iter().position(|byte| br"*?[{\".contains(byte))).write_str(trimmed)?;
    path[trimmed.len()..].chars().try_for_each(|blank| write!(out, "[{blank}]"))?;
    write!(out, "{glob})")
}
