//! The body of a `bash` rule: its words and its wildcards.

use alloc::{format, string::String, vec::Vec};

use super::Pattern;
use crate::analysis::{is_name, outline};
use crate::limits::MAX_DEPTH;
use crate::policy::{Decision, quote};
use crate::programs::{Class, Fact, Feed, Host, Use, Variable, Word, WordKind, Words, describe, is_wrapper, variable};
use crate::syntax::{Kind, Node, OpaqueReason, Parser};
use crate::text::wildcard::WILDCARD;

/// The home directory in a key. Like the wildcard, it does not occur in UTF-8.
const HOME: u8 = 0xFE;

const NO_PROGRAM: &str = "it names no program";
const HAS_OPERATOR: &str =
    "an allow rule names one command, without operators or redirects; write a rule for each, or quote the character";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CommandPattern {
    /// The unquoted words, with a NUL between each and the next: `git log 'a b'` is `git\0log\0a b`.
    pub(super) key: Vec<u8>,
    /// Whether more words may follow.
    pub(super) open: bool,
    /// How many of the words are assignments.
    pub(super) assignments: u32,
    /// A bit for each word that is a glob in quotes: `bash(rm 'a?')` does not match `rm a?`.
    pub(super) quoted_globs: u64,
}

pub(super) fn parse(decision: Decision, body: &str) -> Result<Pattern, &'static str> {
    match (parse_command(body), decision) {
        (Ok(pattern), Decision::Allow) => Ok(Pattern::Command(pattern.without_wrappers())),
        (Ok(pattern), _) => Ok(Pattern::Command(pattern)),
        (Err(cause), Decision::Allow) | (Err(cause @ NO_PROGRAM), _) => Err(cause),
        (Err(HAS_OPERATOR), _) => parse_outline(body),
        // The quote of `a | b # it's` is in a comment.
        (Err(cause), _) => parse_outline(body).or(Err(cause)),
    }
}

/// The body as the arguments of `:`, so that `if` is no keyword, with a `*` for each character that a rule reads otherwise
/// than a shell does, and those characters: `echo #\*` gives `: echo **`, with `#` and `*`.
fn mask(body: &str) -> (String, Vec<u8>) {
    let (mut line, mut masked) = (String::with_capacity(body.len() + 2) + ": ", Vec::new());
    let mut is_escaped = false;
    for (at, c) in body.char_indices() {
        let is_home = || body[at..].starts_with("$HOME") || body[at..].starts_with("${HOME}");
        let hidden = match c {
            '*' if line.ends_with('\\') => line.pop().and(Some(b'*')),
            '*' => Some(WILDCARD),
            '$' | '`' if !is_escaped && !is_home() => Some(c as u8),
            '\n' if is_escaped => Some(b'\n'),
            '\\' if !is_escaped && at + 1 == body.len() => Some(b'\\'),
            _ => (c == '#').then_some(b'#'),
        };
        is_escaped = c == '\\' && !is_escaped;
        masked.extend(hidden);
        line.push(if hidden.is_some() { '*' } else { c });
    }
    (line, masked)
}

fn has_open_quote(node: Node<'_>) -> bool {
    node.kind() == Kind::Opaque(OpaqueReason::UnclosedQuote) || node.children().any(has_open_quote)
}

/// The words of a body that is one command.
fn parse_command(body: &str) -> Result<CommandPattern, &'static str> {
    let ((line, masked), mut parser) = (mask(body), Parser::new());
    let (ast, end) = (parser.parse(&line), line.trim_end_matches([' ', '\t']).len() as u32);
    let command = ast.root().children().find(|node| node.kind() == Kind::Simple && node.span().start == 0);
    let Some(command) = command.filter(|command| ast.opaque_count() == 0 && command.span().end >= end) else {
        return Err(if has_open_quote(ast.root()) { "a quote is not closed" } else { HAS_OPERATOR });
    };
    let mut pattern = CommandPattern { key: Vec::with_capacity(body.len() + 1), ..CommandPattern::default() };
    let (mut masked, mut count, mut has_dropped) = (masked.into_iter(), 0, false);
    for word in command.children().skip(1).filter(|word| !matches!(word.kind(), Kind::Divergent(_))) {
        let (written, start) = (&line[word.span().range()], pattern.key.len());
        let is_quoted_glob = unquote(word, &line, &mut masked, &mut pattern.key).ok_or(HAS_OPERATOR)?;
        if matches!(written, "~" | "~:*") || written.starts_with("~/") {
            pattern.key[start] = HOME;
        }
        let (text, is_suffix) = (&pattern.key[start..], written == ":*" || (written == "*" && count > 0));
        if word.span().end >= end && (text.ends_with(&[b':', WILDCARD]) || (is_suffix && text == [WILDCARD])) {
            pattern.open = true;
            pattern.key.truncate(start + text.len().saturating_sub(2));
            if is_suffix {
                break;
            }
        }
        let assigned = written.split_once('=').filter(|(name, _)| count == pattern.assignments && is_name(name));
        // A segment's text leaves these out.
        if assigned.is_some_and(|(name, _)| variable(name) == Variable::OutputOnly) {
            pattern.key.truncate(start);
            has_dropped = true;
            continue;
        }
        pattern.assignments += u32::from(assigned.is_some());
        pattern.quoted_globs |= u64::from(is_quoted_glob) << count.min(63);
        pattern.key.push(0);
        count += 1;
    }
    pattern.key.pop().filter(|_| !(has_dropped && pattern.key == [WILDCARD])).ok_or(NO_PROGRAM)?;
    Ok(pattern)
}

/// Appends a word to `key`, and says whether it is a glob in quotes, as `'a?'` is. `None` if it is no plain word.
fn unquote(word: Node<'_>, line: &str, masked: &mut impl Iterator<Item = u8>, key: &mut Vec<u8>) -> Option<bool> {
    let (mut has_quoted_glob, mut has_glob) = (false, false);
    for part in [word].into_iter().chain(word.children()) {
        let (text, is_quoted) = match part.kind() {
            Kind::Word | Kind::Divergent(_) => continue,
            Kind::Literal | Kind::Text { quoted: true } => (part.text().as_bytes(), true),
            Kind::Parameter { .. } if part.text() == "HOME" => (&[HOME][..], true),
            Kind::Text { quoted: false } => (part.text().as_bytes(), false),
            Kind::Parameter { quoted } => (line[part.span().range()].as_bytes(), quoted),
            _ => return None,
        };
        for &byte in text {
            let byte = if byte == b'*' { masked.next().filter(|&byte| is_quoted || byte != b'`')? } else { byte };
            has_quoted_glob |= is_quoted && b"*?[".contains(&byte);
            has_glob |= byte == WILDCARD || (!is_quoted && b"*?[".contains(&byte));
            key.push(byte);
        }
    }
    Some(has_quoted_glob && !has_glob)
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
        return Err(NO_PROGRAM);
    }
    // In `curl * | sh:*`, either more words or the end of the command may follow `sh`.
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
    fn without_wrappers(mut self) -> Self {
        for _ in 0..MAX_DEPTH {
            if !self.key.split(|&byte| byte == 0).next().is_some_and(is_wrapper) {
                break;
            }
            let ((text, list), mut facts) = (key_words(&self.key), Vec::new());
            let usage = describe(Words { text: &text, list: &list }, Host::default(), &mut facts);
            let (Class::Wrapper, &[Fact::Runs { start, feed: Feed::None, .. }]) = (usage.class, &*facts) else { break };
            let program = list.get(start as usize).map(|word| word.start as usize);
            let Some(program) = program.filter(|&at| !text[at..].starts_with('*')) else { break };
            self.key.drain(..program);
            self.quoted_globs = self.quoted_globs.checked_shr(start).unwrap_or(0);
        }
        self
    }

    /// Whether the words that it leaves open are enough to run any program or script.
    pub(super) fn admits_any_code(&self) -> bool {
        // Each is put after the rule's words, to see whether the program would run that `x`.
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

    /// A command that it matches, such as `git log \x02` for `git log:*`. No rule names that character.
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
