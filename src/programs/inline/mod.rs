//! Inline Python and JavaScript: whether it only reads, computes and prints, and which shell commands it amounts to.

mod commands;
mod javascript;
mod python;
mod tokens;

use core::ops::Range;

pub(crate) use commands::{Shown, evaluates_input, shown_secret, write_commands};

use super::flow::is_python;
use super::program_name::{Provenance, provenance};
use super::{Language, Use, Words, bare_name};

/// Takes each file that code uses, as the bytes of the code that name it.
type Report<'r> = &'r mut dyn FnMut(Use, Range<usize>);

/// A use of Python or Node.js with nothing but inline code, harmless options and the code's own arguments.
#[derive(Clone, Copy)]
pub(crate) struct Plain {
    language: Language,
    /// The word that is the code, or none if its standard input is.
    pub word: Option<u32>,
}

impl Plain {
    pub fn of(words: Words<'_>) -> Option<Self> {
        let (language, harmless, code): (_, &[&str], &[&str]) = match bare_name(words.text(0)) {
            "node" => (Language::JavaScript, &[], &["-e", "-p", "--eval", "--print"]),
            name if is_python(name) => (Language::Python, &["-u", "-B", "-I"], &["-c"]),
            _ => return None,
        };
        let at = (1..words.len()).find(|&word| !harmless.contains(&words.text(word))).unwrap_or(words.len());
        let (word, arguments) = match (at < words.len()).then(|| words.text(at)) {
            None | Some("-") => (None, at + 1),
            Some(option) if code.contains(&option) && at + 1 < words.len() => (Some(at as u32 + 1), at + 2),
            Some(_) => return None,
        };
        let is_option = |word| words.text(word).starts_with('-');
        let is_plain = matches!(provenance(words.text(0)), Provenance::System | Provenance::ProjectTools)
            && (0..words.len()).all(|word| words.is_literal(word))
            // With no code Node runs its input, and a first argument of `inspect` starts its debugger.
            && word.is_none_or(|word| !words.text(word as usize).is_empty())
            && !(arguments < words.len() && words.text(arguments) == "inspect")
            && !(arguments..words.len()).chain(word.map(|word| word as usize)).any(is_option);
        is_plain.then_some(Self { language, word })
    }

    /// Whether the code only computes, reads and prints. What it has reported counts only if so.
    pub fn only_reads(self, code: &str, report: Report<'_>) -> bool {
        // Other line ends would end a comment sooner than it seems.
        let is_odd = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{2028}' | '\u{2029}');
        !code.contains(is_odd)
            && match self.language {
                Language::Python => python::check(code, report).is_some(),
                Language::JavaScript => javascript::check(code, report).is_some(),
            }
    }
}

/// Goes on only if something holds.
fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// The members that a table of modules lists for one.
fn members(table: &[(&str, &'static str)], module: &str) -> Option<&'static str> {
    table.iter().find(|(name, _)| *name == module).map(|(_, members)| *members)
}

/// The functions that the code defines itself.
#[derive(Default)]
struct Defined<'a> {
    names: [&'a str; 32],
    count: usize,
}

impl<'a> Defined<'a> {
    fn add(&mut self, name: &'a str) -> Option<()> {
        if !self.has(name) {
            *self.names.get_mut(self.count)? = name;
            self.count += 1;
        }
        Some(())
    }

    fn has(&self, name: &str) -> bool {
        self.names[..self.count].contains(&name)
    }
}
