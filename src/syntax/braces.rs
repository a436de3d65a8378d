//! Brace expansion, for the shapes on which bash and zsh agree.

use alloc::{string::String, vec::Vec};
use core::fmt::Write;

/// The most words that one pattern may give.
const MAX_WORDS: usize = 256;

/// The words may take this many times the pattern's length plus [`SPARE_BYTES`], which keeps memory linear.
const MAX_GROWTH: usize = 16;
const SPARE_BYTES: usize = 4096;

/// Why a pattern was not expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BraceError {
    /// It gives too many words, or too much text.
    TooLarge,
    /// bash and zsh may expand it differently.
    Divergent,
}

/// Reusable space for [`expand_braces`].
#[derive(Debug, Default)]
pub(crate) struct Braces {
    delimiters: Vec<Delimiter>,
    /// Indices of delimiters: first the braces still open, later the groups that the current word passed through.
    stack: Vec<u32>,
    text: String,
    ends: Vec<usize>,
}

/// An unprotected `{`, `,` or `}`.
#[derive(Clone, Copy, Debug)]
struct Delimiter {
    at: u32,
    role: Role,
    /// The next comma or the closing brace of the same group.
    next: u32,
    /// For a list, the delimiter before its current alternative. For a range, how many values are behind it.
    choice: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Text,
    List,
    Range,
    Comma,
    Close,
}

/// The words that `pattern` expands to, in order. A backslash protects the next character, and stays in the words.
pub(crate) fn expand_braces<'a>(
    pattern: &str,
    scratch: &'a mut Braces,
) -> Result<impl Iterator<Item = &'a str> + use<'a>, BraceError> {
    scratch.find_groups(pattern)?;
    scratch.text.clear();
    scratch.ends.clear();
    loop {
        scratch.write_word(pattern);
        if scratch.ends.len() > MAX_WORDS || scratch.text.len() > MAX_GROWTH * pattern.len() + SPARE_BYTES {
            return Err(BraceError::TooLarge);
        }
        if !scratch.choose_next(pattern) {
            break;
        }
    }
    let Braces { text, ends, .. } = &*scratch;
    Ok(ends.iter().scan(0, move |start, &end| Some(&text[core::mem::replace(start, end)..end])))
}

impl Braces {
    fn find_groups(&mut self, pattern: &str) -> Result<(), BraceError> {
        self.delimiters.clear();
        self.stack.clear();
        let (mut commas, mut separated, mut may_expand, mut balanced) = (0, false, false, true);
        let mut bytes = pattern.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            let index = self.delimiters.len() as u32;
            let delimiter = |role| Delimiter { at: at as u32, role, next: index, choice: index };
            separated |= index > 0 && (byte == b',' || pattern.as_bytes()[at..].starts_with(b".."));
            may_expand |= separated && byte == b'}';
            match (byte, self.stack.last()) {
                (b'\\', _) => drop(bytes.next()),
                (b'{', _) => {
                    self.delimiters.push(delimiter(Role::Text));
                    self.stack.push(index);
                }
                (b',', Some(&open)) => {
                    self.delimiters.push(delimiter(Role::Comma));
                    self.extend_group(open, index);
                }
                (b'}', Some(&open)) => {
                    self.delimiters.push(delimiter(Role::Close));
                    self.extend_group(open, index);
                    self.stack.pop();
                    commas += self.close_group(pattern, open as usize)?;
                }
                (b'}', None) => balanced = false,
                _ => {}
            }
        }
        if !balanced || !self.stack.is_empty() {
            // `{a}b,c}`: each shell has its own way to pair these.
            self.delimiters.clear();
            return if may_expand { Err(BraceError::Divergent) } else { Ok(()) };
        }
        if commas >= MAX_WORDS { Err(BraceError::TooLarge) } else { Ok(()) }
    }

    /// Links a comma or closing brace to its group. Until the group closes, its `choice` is its latest delimiter.
    fn extend_group(&mut self, open: u32, index: u32) {
        let latest = core::mem::replace(&mut self.delimiters[open as usize].choice, index);
        self.delimiters[latest as usize].next = index;
    }

    /// Settles the role of the group that the last delimiter closes, and counts its commas.
    fn close_group(&mut self, pattern: &str, open: usize) -> Result<usize, BraceError> {
        let close = self.delimiters.len() - 1;
        let commas = self.later_marks(open).count() - 1;
        let (role, choice) = if commas > 0 {
            (Role::List, open as u32)
        } else if close == open + 1 && Sequence::parse(self.inside(pattern, open)).is_some() {
            (Role::Range, 0)
        } else if self.is_plain_text(pattern, open) {
            self.delimiters[close].role = Role::Text;
            (Role::Text, 0)
        } else {
            return Err(BraceError::Divergent);
        };
        self.delimiters[open] = Delimiter { role, choice, ..self.delimiters[open] };
        Ok(commas)
    }

    /// Whether both shells leave the braces of a group that is neither a list nor a sequence.
    fn is_plain_text(&self, pattern: &str, open: usize) -> bool {
        let close = self.delimiters[open].next as usize;
        let between = |delimiter: usize| {
            &pattern[self.delimiters[delimiter].at as usize + 1..self.delimiters[delimiter + 1].at as usize]
        };
        if close > open + 1 {
            // `{1..{2,3}}`. Each inner group is stepped over, so that no text is searched twice.
            let mut delimiter = open;
            while delimiter < close && !between(delimiter).contains("..") {
                delimiter = self.later_marks(delimiter + 1).last().unwrap_or(close);
            }
            return delimiter == close;
        }
        // zsh counts between any two characters, and drops the braces from some malformed numeric ranges.
        let inside = || between(open).chars().filter(|&c| c != '\\');
        let dots = inside().zip(inside().skip(1)).filter(|&pair| pair == ('.', '.')).count();
        dots == 0 || (dots == 1 && inside().count() > 4 && inside().any(|c| c.is_ascii_alphabetic()))
    }

    /// The commas and the closing brace that follow `delimiter` in its group.
    fn later_marks(&self, delimiter: usize) -> impl Iterator<Item = usize> {
        let next =
            |&delimiter: &usize| Some(self.delimiters[delimiter].next as usize).filter(|&next| next != delimiter);
        core::iter::successors(next(&delimiter), next)
    }

    fn inside<'p>(&self, pattern: &'p str, open: usize) -> &'p str {
        let Delimiter { at, next, .. } = self.delimiters[open];
        &pattern[at as usize + 1..self.delimiters[next as usize].at as usize]
    }

    /// Writes the word that the current choices give.
    fn write_word(&mut self, pattern: &str) {
        self.stack.clear();
        let (mut index, mut from) = (0, 0);
        while let Some(&delimiter) = self.delimiters.get(index) {
            if delimiter.role != Role::Text {
                self.text.push_str(&pattern[from..delimiter.at as usize]);
                index = match delimiter.role {
                    Role::List => {
                        self.stack.push(index as u32);
                        delimiter.choice as usize
                    }
                    Role::Range => {
                        self.stack.push(index as u32);
                        if let Some(sequence) = Sequence::parse(self.inside(pattern, index)) {
                            sequence.write(delimiter.choice, &mut self.text);
                        }
                        delimiter.next as usize
                    }
                    _ => self.later_marks(index).last().unwrap_or(index),
                };
                from = self.delimiters[index].at as usize + 1;
            }
            index += 1;
        }
        self.text.push_str(&pattern[from..]);
        self.ends.push(self.text.len());
    }

    /// Steps the choices on like an odometer, the rightmost first. False once all have been used.
    fn choose_next(&mut self, pattern: &str) -> bool {
        while let Some(open) = self.stack.pop() {
            let Delimiter { role, choice, .. } = self.delimiters[open as usize];
            let (next, first) = if role == Role::List {
                let next = self.delimiters[choice as usize].next;
                ((self.delimiters[next as usize].role == Role::Comma).then_some(next), open)
            } else {
                let sequence = Sequence::parse(self.inside(pattern, open as usize));
                (sequence.filter(|sequence| choice < sequence.steps).map(|_| choice + 1), 0)
            };
            self.delimiters[open as usize].choice = next.unwrap_or(first);
            if next.is_some() {
                return true;
            }
        }
        false
    }
}

/// `1..9`, `01..10..3` or `a..e`.
struct Sequence {
    first: i32,
    step: i32,
    /// One less than the number of values.
    steps: u32,
    /// The width that numbers are padded to, or `None` for letters.
    width: Option<usize>,
}

impl Sequence {
    fn parse(text: &str) -> Option<Self> {
        let new = |first: i32, last: i32, step: i32, width| {
            let steps = first.abs_diff(last) / step.unsigned_abs();
            Some(Self { first, step: if last < first { -step } else { step }, steps, width })
        };
        if let &[first, b'.', b'.', last] = text.as_bytes()
            && [u8::is_ascii_lowercase, u8::is_ascii_uppercase].iter().any(|case| case(&first) && case(&last))
        {
            return new(first.into(), last.into(), 1, None);
        }
        let (first, rest) = text.split_once("..")?;
        let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
        let step = number(step).filter(|&value| value > 0 && !is_padded(step))?;
        let widest = first.len().max(last.len());
        let width = match [first, last].into_iter().find(|end| is_padded(end)) {
            // bash pads to the wider end, and zsh to the first that starts with a zero.
            Some(padded) if padded.len() < widest || first == "0" || text.contains('-') => return None,
            Some(_) => widest,
            None => 0,
        };
        new(number(first)?, number(last)?, step, Some(width))
    }

    fn write(&self, index: u32, text: &mut String) {
        let value = self.first + self.step * index as i32;
        match self.width {
            Some(width) => drop(write!(text, "{value:0width$}")),
            None => text.push(char::from(value as u8)),
        }
    }
}

/// A number short enough that no sum of two overflows.
fn number(text: &str) -> Option<i32> {
    text.parse().ok().filter(|_| text.len() <= 9 && !text.starts_with('+'))
}

fn is_padded(number: &str) -> bool {
    number.starts_with("-0") || (number.starts_with('0') && number.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(pattern: &str) -> Result<String, BraceError> {
        Ok(expand_braces(pattern, &mut Braces::default())?.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn expands_as_bash_and_zsh_do() {
        for (pattern, words) in [
            ("a{b,c}{d,é}", "abd abé acd acé"),
            ("{a,{b,c}d,}", "a bd cd "),
            ("{{a,b}}", "{a} {b}"),
            (r"{a\,b,\}}", r"a\,b \}"),
            ("{-1..1}{b..a}", "-1b -1a 0b 0a 1b 1a"),
            ("{10..1..4}", "10 6 2"),
            ("{08..10}", "08 09 10"),
        ] {
            assert_eq!(expand(pattern).as_deref(), Ok(words));
        }
    }

    #[test]
    fn leaves_other_braces_alone() {
        for pattern in ["", "{}", "{a,b", r"\{a,b}", "@{1}..@{2}", "{main..next}"] {
            assert_eq!(expand(pattern).as_deref(), Ok(pattern));
        }
    }

    #[test]
    fn refuses_what_the_shells_expand_differently() {
        for pattern in ["{a}b,c}", "{a..Z}", "{+../}", "{a..e..2}", "{1..9..-2}", "{01..100}", "{0..03}", "{1..{2,3}}"]
        {
            assert_eq!(expand(pattern), Err(BraceError::Divergent), "{pattern}");
        }
    }

    #[test]
    fn refuses_too_much_output() {
        assert!(expand("{1..256}").is_ok());
        for pattern in ["{1..257}".into(), "{,}".repeat(300_000), "a".repeat(1000) + "{1..99}"] {
            assert_eq!(expand(&pattern), Err(BraceError::TooLarge));
        }
    }
}
