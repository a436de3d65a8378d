//! The hazards that follow from a program's words.

mod languages;
mod pattern;

use alloc::vec::Vec;

pub(super) use languages::picks_many_programs;
use pattern::Call;

use super::catalog::{Hazardous, KnownHarm, Marker, Subject, signature};
use super::program_name::lower_case;
use super::{BUILT_IN, Piece, Token, Words, bare_name};
use crate::code::Code;

/// No program with a hazard has a longer name.
const LONGEST_NAME: usize = 32;
/// How many programs may each start the next, as in `sail php artisan`.
const MOST_PROGRAMS: usize = 6;
/// A harm that takes more words than this is named only by all of them.
const LONGEST_PREFIX: usize = 24;

/// A harm that one use of a program does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Harm<'a> {
    pub code: Code,
    /// What would happen, to follow the program's name and "would": "drop the table".
    pub what: &'a str,
    /// What it would happen to, or nothing: `users`.
    pub subject: &'a str,
    /// The safer way, or nothing: "take a dump first".
    pub instead: &'a str,
    /// How many leading words it takes to make it so. If its input does, this is more than any command has.
    pub named_by: u32,
    /// The path, as its word has it, of a database that is harmless to destroy if it lies in a temporary directory.
    pub unless_temporary: Option<&'a str>,
}

/// Reports each harm of `words`, whose standard input is `input` if that is known. `tokens` is a buffer.
pub(crate) fn harms<'a>(
    words: Words<'a>,
    input: Option<&'a str>,
    tokens: &mut Vec<Token>,
    report: &mut dyn FnMut(Harm<'a>),
) {
    let mut start = 0;
    for _ in 0..MOST_PROGRAMS {
        let words = Words { list: &words.list[start..], ..words };
        let Some(program) = look_up(words) else { return };
        let call = read(program, words, input, tokens);
        let started = call.find(BUILT_IN.text(program.runs)).and_then(|taken| matched(call, taken));
        // The first harm that fits is the most exact.
        let first = harms_of(program, call).next();
        let is_harmless = || call.find(BUILT_IN.text(program.harmless)).is_some() || call.only_shows();
        if first.is_none() && started.is_none() || is_harmless() {
            return;
        }
        if let Some(harm) = first {
            let named_by = named_by(program, words, harm.code, tokens).map_or(u32::MAX, |count| (start + count) as u32);
            return report(Harm { named_by, ..harm });
        }
        let Some(name) = started else { return };
        start += name.word();
    }
}

/// The program, unless none of its words could be part of a hazard.
fn look_up(words: Words) -> Option<&'static Hazardous> {
    let (path, mut buffer) = (words.list.first().map(|_| words.text(0))?, [0; LONGEST_NAME]);
    let name = lower_case(bare_name(path), &mut buffer)?;
    let find = |name: &str| BUILT_IN.find(BUILT_IN.hazardous_programs, name.as_bytes());
    let unversioned = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let row = find(name).or_else(|| Some(unversioned).filter(|stem| stem.len() < name.len()).and_then(find))?;
    let program = &BUILT_IN.hazardous[row.target as usize];
    // A path may hold the subcommand, as `git-core/git-push` does.
    let may_match = program.signatures == u64::MAX
        || name.len() < path.len()
        || (1..words.len()).any(|word| signature(words.text(word)) & program.signatures != 0);
    may_match.then_some(program)
}

fn read<'a, 't>(
    program: &Hazardous,
    words: Words<'a>,
    input: Option<&'a str>,
    tokens: &'t mut Vec<Token>,
) -> Call<'a, 't> {
    let syntax = program.syntax.map(|row| &BUILT_IN.entries[row as usize]);
    tokens.clear();
    if syntax.is_some_and(|entry| entry.has(Marker::TextOnly)) {
        let operand = |word| Token::Operand { text: Piece::whole(word), maybe_value: false, is_subcommand: false };
        tokens.extend((1..words.len()).map(operand));
    } else {
        BUILT_IN.spell_as(syntax, words, tokens);
    }
    Call { words, input, syntax, tokens }
}

fn harms_of<'a>(program: &Hazardous, call: Call<'a, '_>) -> impl Iterator<Item = Harm<'a>> {
    let given = call.operands(0).fold(0, |bits, (text, _)| bits | signature(call.words.piece(text)));
    let may_match = move |known: &&KnownHarm| known.signatures == u64::MAX || known.signatures & given != 0;
    BUILT_IN.harms[program.harms.range()].iter().filter(may_match).filter_map(move |known| harm(known, call))
}

/// The fewest words from which on every prefix does a harm of this kind. There are none if it takes the input.
fn named_by(program: &Hazardous, words: Words, code: Code, tokens: &mut Vec<Token>) -> Option<usize> {
    let does_it = |&count: &usize| {
        let prefix = Words { list: &words.list[..count], ..words };
        harms_of(program, read(program, prefix, None, tokens)).any(|harm| harm.code == code)
    };
    let shorter = (1..words.len().min(LONGEST_PREFIX)).rev();
    [words.len()].into_iter().chain(shorter).take_while(does_it).last()
}

fn harm<'a>(known: &KnownHarm, call: Call<'a, '_>) -> Option<Harm<'a>> {
    let taken = call.find(BUILT_IN.text(known.when)).filter(|_| call.find(BUILT_IN.text(known.unless)).is_none())?;
    let subject = match known.subject {
        None => None,
        Some(Subject::Matched) => matched(call, taken),
        Some(Subject::Last) => call.operands(taken).rfind(|&(_, maybe_value)| !maybe_value).map(|(text, _)| text),
    };
    let ((what, subject), unless_temporary) = match known.reads {
        Some(language) => languages::loss(call, language)?,
        None if subject.is_none() && !known.otherwise.is_empty() => ((BUILT_IN.text(known.otherwise), ""), None),
        None => ((BUILT_IN.text(known.what), subject.map_or("", |text| call.words.piece(text))), None),
    };
    let (instead, named_by) = (BUILT_IN.text(known.instead), call.words.len() as u32);
    Some(Harm { code: known.code, what, subject, instead, named_by, unless_temporary })
}

/// The last operand among the tokens that a pattern took.
fn matched(call: Call, taken: usize) -> Option<Piece> {
    Call { tokens: &call.tokens[..taken], ..call }.operands(0).next_back().map(|(text, _)| text)
}
