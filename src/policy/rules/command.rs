//! The body of a `bash` rule: its words, its wildcards, and matching them against a segment's.

use alloc::{format, string::String, vec::Vec};

use super::Pattern;
use crate::analysis::{is_name, outline};
use crate::policy::wildcard::WILDCARD;
use crate::policy::{Decision, quote};
use crate::programs::{Class, Fact, Feed, Host, Use, Variable, Word, WordKind, Words, describe, is_wrapper, variable};
use crate::syntax::Parser;

/// The home directory in a key. Like the wildcard, it does not occur in UTF-8.
const HOME: u8 = 0xFE;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CommandPattern {
    /// The unquoted words, with a NUL between each and the next.
    pub(super) key: Vec<u8>,
    /// Whether more words may follow.
    pub(super) open: bool,
    /// How many of the words are assignments.
    pub(super) assignments: u32,
    /// A bit for each word whose wildcard characters are all quoted, which a glob therefore does not match.
    pub(super) quoted_globs: u64,
}

pub(super) fn parse(decision: Decision, body: &str) -> Result<Pattern, &'static str> {
    match split_words(body)? {
        Some(mut pattern) => {
            if decision == Decision::Allow {
                pattern.strip_wrappers();
            }
            Ok(Pattern::Command(pattern))
        }
        None if decision == Decision::Allow => Err(
            "an allow rule names one command, without operators or redirects; write a rule for each, or quote the character",
        ),
        None => parse_outline(body),
    }
}

/// Unquotes the words of one command. `None` if there is an unquoted operator.
fn split_words(body: &str) -> Result<Option<CommandPattern>, &'static str> {
    let mut pattern = CommandPattern { key: Vec::with_capacity(body.len()), ..CommandPattern::default() };
    let mut rest = body.as_bytes();
    let (mut count, mut leading, mut has_dropped) = (0, true, false);
    loop {
        while let [b' ' | b'\t', tail @ ..] = rest {
            rest = tail;
        }
        if rest.is_empty() {
            break;
        }
        let name = &rest[..if leading { rest.iter().take_while(|&&byte| is_name_byte(byte)).count() } else { 0 }];
        let assigned = (rest.get(name.len()) == Some(&b'='))
            .then(|| str::from_utf8(name).ok())
            .flatten()
            .filter(|name| is_name(name));
        let (word_start, is_only_suffix) = (pattern.key.len(), matches!(rest.trim_ascii_end(), b"*" | b":*"));
        let Some(quoted_glob) = take_word(&mut rest, &mut pattern.key)? else { return Ok(None) };
        let is_last = rest.iter().all(|byte| matches!(byte, b' ' | b'\t'));
        let word = &pattern.key[word_start..];
        if is_last && (word.ends_with(&[b':', WILDCARD]) || (is_only_suffix && count > 0)) {
            pattern.open = true;
            pattern.key.truncate(word_start + word.len().saturating_sub(2));
            if is_only_suffix {
                break;
            }
        }
        leading = assigned.is_some();
        // A segment's text leaves these out.
        if assigned.is_some_and(|name| variable(name) == Variable::OutputOnly) {
            pattern.key.truncate(word_start);
            has_dropped = true;
            continue;
        }
        pattern.assignments += u32::from(leading);
        pattern.quoted_globs |= u64::from(quoted_glob) << count.min(63);
        pattern.key.push(0);
        count += 1;
    }
    pattern.key.pop().filter(|_| !(has_dropped && pattern.key == [WILDCARD])).ok_or("it names no program")?;
    Ok(Some(pattern))
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Moves one word from `rest` to `key`, and says whether its wildcard characters are all quoted.
fn take_word(rest: &mut &[u8], key: &mut Vec<u8>) -> Result<Option<bool>, &'static str> {
    let start = key.len();
    let mut quote = None;
    let (mut quoted_glob, mut unquoted_glob) = (false, false);
    let is_end_of_name = |tail: &[u8]| !tail.first().is_some_and(|&byte| is_name_byte(byte));
    loop {
        let plain = rest.iter().take_while(|&&byte| is_name_byte(byte) || byte == b'-').count();
        key.extend_from_slice(&rest[..plain]);
        *rest = &rest[plain..];
        let (byte, tail) = match (quote, *rest) {
            (None, [] | [b' ' | b'\t', ..]) => return Ok(Some(quoted_glob && !unquoted_glob)),
            (Some(_), []) => return Err("a quote is not closed"),
            (None, [b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')' | b'`' | b'\n', ..]) => return Ok(None),
            (None, [opening @ (b'\'' | b'"'), tail @ ..]) => {
                (quote, *rest) = (Some(*opening), tail);
                continue;
            }
            (Some(opening), [closing, tail @ ..]) if *closing == opening => {
                (quote, *rest) = (None, tail);
                continue;
            }
            (_, [b'\\', b'*', tail @ ..]) => (b'*', tail),
            (_, [b'*', tail @ ..]) => (WILDCARD, tail),
            (None, [b'\\', byte, tail @ ..])
            | (Some(b'"'), [b'\\', byte @ (b'"' | b'\\' | b'$' | b'`'), tail @ ..]) => (*byte, tail),
            (None, [b'~', tail @ ..])
                if key.len() == start && matches!(tail, [] | [b'/' | b' ', ..] | [b':', b'*']) =>
            {
                (HOME, tail)
            }
            (None | Some(b'"'), [b'$', b'{', b'H', b'O', b'M', b'E', b'}', tail @ ..]) => (HOME, tail),
            (None | Some(b'"'), [b'$', b'H', b'O', b'M', b'E', tail @ ..]) if is_end_of_name(tail) => (HOME, tail),
            (_, [byte, tail @ ..]) => (*byte, tail),
        };
        if matches!(byte, b'*' | b'?' | b'[' | WILDCARD) {
            *(if quote.is_some() && byte != WILDCARD { &mut quoted_glob } else { &mut unquoted_glob }) = true;
        }
        key.push(byte);
        *rest = tail;
    }
}

fn parse_outline(body: &str) -> Result<Pattern, &'static str> {
    let closed =
        body.strip_suffix(":*").or(body.strip_suffix(" *").filter(|head| !head.ends_with(['|', '&', ';', '>', '<'])));
    let (mut parser, mut text) = (Parser::new(), String::new());
    let ast = parser.parse(closed.unwrap_or(body));
    if ast.opaque_count() > 0 {
        return Err("it is not valid shell; quote any operator that is part of a word");
    }
    outline::write(&mut text, &ast, &[]);
    let mut key: Vec<u8> = text.bytes().map(|byte| if byte == b'*' { WILDCARD } else { byte }).collect();
    if !key.contains(&(outline::EDGE as u8)) {
        return Err("it names no program");
    }
    // More words follow after a NUL, and the end of a command is an edge: `open` accepts either.
    key.pop_if(|last| *last == outline::EDGE as u8 && closed.is_some());
    key.insert(0, WILDCARD);
    if closed.is_none() {
        key.push(WILDCARD);
    }
    Ok(Pattern::Outline(key))
}

/// The text of a key as the catalog takes it, with a `*` for each wildcard.
pub(super) fn key_text(key: &[u8]) -> impl Iterator<Item = u8> {
    key.iter().map(|&byte| match byte {
        WILDCARD => b'*',
        HOME => b'~',
        _ => byte,
    })
}

/// Where each word is, in a key and in its text alike.
pub(super) fn key_list(key: &[u8]) -> impl Iterator<Item = Word> {
    key.split(|&byte| byte == 0).scan(0, |start, word| {
        let word = Word { start: *start, end: *start + word.len() as u32, kind: WordKind::Literal };
        *start = word.end + 1;
        Some(word)
    })
}

pub(super) fn key_words(key: &[u8]) -> (String, Vec<Word>) {
    (String::from_utf8(key_text(key).collect()).unwrap_or_default(), key_list(key).collect())
}

impl CommandPattern {
    pub fn is_exact(&self) -> bool {
        !self.open && !self.key.contains(&WILDCARD)
    }

    /// The bytes of a segment's text before which a match of the key may end: the NUL after a word, if more may follow.
    pub(super) fn stops(&self) -> &'static [u8] {
        if self.open { b"\0" } else { b"" }
    }

    /// The key of its assignments, and that of the command after them if it names one.
    #[inline(never)]
    pub(super) fn split_assignments(&self) -> (&[u8], Option<&[u8]>) {
        let Some(last) = self.assignments.checked_sub(1) else { return (&[], Some(&self.key)) };
        memchr::memchr_iter(0, &self.key)
            .nth(last as usize)
            .map_or((&self.key, None), |end| (&self.key[..end], Some(&self.key[end + 1..])))
    }

    /// The leading words that have no wildcard, and how many they are.
    pub fn literal_prefix(&self) -> (&[u8], usize) {
        let end = match self.key.iter().position(|&byte| byte == WILDCARD) {
            Some(wildcard) => self.key[..wildcard].iter().rposition(|&byte| byte == 0),
            None => Some(self.key.len()),
        };
        end.map_or((&[], 0), |end| (&self.key[..end], 1 + self.key[..end].iter().filter(|&&byte| byte == 0).count()))
    }

    /// Puts the home directory in place of `~` and `$HOME`.
    pub fn set_home(&mut self, home: Option<&str>) {
        if self.key.contains(&HOME) {
            let parts: Vec<&[u8]> = self.key.split(|&byte| byte == HOME).collect();
            self.key = parts.join(home.unwrap_or("~").as_bytes());
        }
    }

    /// A segment's text has no wrappers, so `bash(timeout 60 make)` must be read as `bash(make)`.
    fn strip_wrappers(&mut self) {
        let starts_with_wrapper = |key: &[u8]| key.split(|&byte| byte == 0).next().is_some_and(is_wrapper);
        while starts_with_wrapper(&self.key) {
            let ((text, list), mut facts) = (key_words(&self.key), Vec::new());
            let usage = describe(Words { text: &text, list: &list }, Host::default(), &mut facts);
            let (Class::Wrapper, [Fact::Runs { start, feed: Feed::None, .. }]) = (usage.class, facts.as_slice()) else {
                return;
            };
            let Some(program) = list.get(*start as usize).filter(|word| !text[word.start as usize..].starts_with('*'))
            else {
                return;
            };
            self.key.drain(..program.start as usize);
            self.quoted_globs = self.quoted_globs.checked_shr(*start).unwrap_or(0);
        }
    }

    /// Whether the words that it leaves open are enough to run any program or script.
    pub(super) fn admits_any_code(&self) -> bool {
        const ENDINGS: [&str; 4] = ["x", "run\0x", "exec\0x", "bisect\0run\0x"];
        let (prefix, count) = self.literal_prefix();
        let count = count.saturating_sub(self.assignments as usize);
        !self.is_exact()
            && (count == 0
                || ENDINGS.iter().any(|ending| {
                    let ((text, list), mut facts) = (key_words(&[prefix, ending.as_bytes()].join(&0)), Vec::new());
                    let words = Words { text: &text, list: &list[self.assignments as usize..] };
                    let usage = describe(words, Host::default(), &mut facts);
                    let names_code = |fact: &Fact| match *fact {
                        Fact::Runs { start, .. } | Fact::JoinedScript { start } => start as usize >= count,
                        Fact::Script(_) | Fact::ScriptInput => true,
                        Fact::Path(Use::Execute, piece) => usage.wider == 0 && words.piece(piece) == "x",
                        _ => false,
                    };
                    // A launcher needs an exact rule, so this one would not cover it.
                    !matches!(usage.class, Class::Launcher | Class::Shell) && facts.iter().any(names_code)
                }))
    }

    /// A command that it matches, with a character that no rule names for whatever it leaves open.
    pub fn example(&self) -> String {
        let open: &[u8] = if self.open { b"\0\x02" } else { b"" };
        let key: Vec<u8> = self.key.iter().chain(open).map(|&byte| if byte == WILDCARD { 2 } else { byte }).collect();
        let words = String::from_utf8_lossy(&key);
        let written = words.split('\0').enumerate().map(|(index, word)| match word.split_once('=') {
            Some((name, value)) if index < self.assignments as usize => format!("{name}={} ", quote(value)),
            _ => format!("{} ", quote(word)),
        });
        written.collect()
    }
}
