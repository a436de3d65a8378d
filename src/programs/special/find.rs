//! `find` expressions, and `fd`, whose commands also end at a `;`.

use crate::programs::arguments::{Argument, Arguments};
use crate::programs::name::is_one_of;
use crate::programs::reading::Reading;
use crate::programs::table::Shape;
use crate::programs::vocabulary::{Mark, Role};
use crate::programs::{Class, Fact, Feed, Filter, Ignore, Output, Piece, Use, Walk, WordKind, Words};

/// What the expression so far says about the names that reach its actions.
#[derive(Default)]
struct Expression {
    /// How many parentheses are open.
    nesting: usize,
    /// Whether the next test is negated.
    negated: bool,
    /// Whether `-o` or `,` stands outside all parentheses, so that no test is sure to hold.
    alternatives: bool,
    actions: usize,
    /// Whether `Include` filters have been given. Further ones would widen them.
    named: bool,
    files_only: bool,
    depth: Option<u8>,
    deletes: bool,
    /// Whether it prints anything but names.
    formats: bool,
    nul: bool,
}

#[inline(never)]
pub(super) fn find(reading: &mut Reading, mut arguments: Arguments) {
    let words = reading.words;
    let from_the_top = arguments.clone();
    let mut expression = Expression::default();
    let mut first = 1;
    while first < words.len() && is_one_of(words.text(first), "-H -L -P -E -X -s -x --") {
        first += 1;
    }
    let is_start = |&word: &usize| !matches!(words.text(word).as_bytes(), [b'-', _, ..] | b"(" | b"!");
    let starts = first..first + (first..words.len()).take_while(is_start).count();

    while let Some(argument) = arguments.next() {
        match argument {
            Argument::Operand(operand) if starts.contains(&operand.word) && !reading.is_unknown(operand.word) => {}
            Argument::Operand(operand) => expression.operator(reading, operand.word),
            Argument::Option { word, known, value, .. } => {
                reading.option(argument, arguments.word);
                expression.primary(reading, word, value);
                if known.action.marks.has(Mark::Mode) {
                    arguments.word = end_of_command(words, word + 1, true).min(words.len() - 1) + 1;
                }
            }
            _ => reading.option(argument, arguments.word),
        }
    }

    if expression.alternatives {
        reading.marks.set(Mark::Unfiltered);
    }
    let walk = Walk {
        hidden: true,
        follow_links: reading.marks.has(Mark::Follow),
        ignore: Ignore::None,
        depth: expression.depth.filter(|_| !reading.unsure).unwrap_or(u8::MAX),
        files_only: expression.files_only && !reading.marks.has(Mark::Unfiltered),
    };

    let here = starts.is_empty().then_some(Piece::Fixed("."));
    for start in starts.map(|word| Piece::Word(word as u32)).chain(here) {
        reading.push(Fact::Path(Use::Find(walk), start));
        if expression.deletes {
            reading.change(Use::RemoveTree, start);
        }
    }
    if !expression.formats && expression.actions <= 1 {
        reading.output = Output::Found { nul: expression.nul };
    }
    if reading.marks.has(Mark::Mode) {
        commands(reading, from_the_top);
    }
}

impl Expression {
    fn operator(&mut self, reading: &mut Reading, word: usize) {
        match reading.literal(Piece::Word(word as u32)) {
            Some("!") => return self.negated = !self.negated,
            Some("(") => {
                if self.nesting == 0 && self.actions == 0 && !self.negated && !self.named {
                    self.named = include_any_of(reading, word + 1);
                }
                self.nesting += 1;
            }
            Some(")") if self.nesting > 0 => self.nesting -= 1,
            Some(",") => self.alternatives |= self.nesting == 0,
            _ => reading.doubt(word),
        }
        self.negated = false;
    }

    fn primary(&mut self, reading: &mut Reading, word: usize, value: Option<Piece>) {
        let negated = core::mem::take(&mut self.negated);
        let holds = self.nesting == 0 && self.actions == 0;
        let pattern =
            value.filter(|value| matches!(reading.words.kind(value.word()), WordKind::Literal | WordKind::Glob));
        let literal = value.and_then(|value| reading.literal(value));
        match &reading.words.text(word)[1..] {
            "not" => self.negated = !negated,
            "o" | "or" => self.alternatives |= self.nesting == 0,
            "name" if holds && !negated && !self.named => {
                self.named = pattern.is_some();
                pattern.into_iter().for_each(|pattern| reading.push(Fact::Filter(Filter::Include, pattern)));
            }
            "path" | "wholename" if holds && negated => {
                pattern.into_iter().for_each(|pattern| reading.push(Fact::Filter(Filter::ExcludePath, pattern)));
            }
            "type" if holds && !negated => self.files_only |= literal == Some("f"),
            "maxdepth" => self.depth = literal.and_then(|depth| depth.parse().ok()),
            "print" | "exec" | "execdir" | "ok" | "okdir" => self.actions += 1,
            "print0" => (self.nul, self.actions) = (true, self.actions + 1),
            "delete" => (self.deletes, self.actions) = (true, self.actions + 1),
            "ls" | "printf" | "fls" | "fprint" | "fprint0" | "fprintf" | "-help" | "-version" => {
                (self.formats, self.actions) = (true, self.actions + 1);
            }
            // find takes no `--name`, and fails.
            other if other.starts_with('-') => reading.doubt(word),
            _ => {}
        }
    }
}

/// If the words from `start` are `-name A -o -name B … )`, gives each pattern as a filter.
fn include_any_of(reading: &mut Reading, start: usize) -> bool {
    let words = reading.words;
    let literal = |word: usize| (word < words.len() && words.kind(word) == WordKind::Literal).then(|| words.text(word));
    let mut at = start;
    while literal(at) == Some("-name") && literal(at + 1).is_some() {
        match literal(at + 2) {
            Some("-o") => at += 3,
            Some(")") => {
                (start + 1..at + 2)
                    .step_by(3)
                    .for_each(|word| reading.push(Fact::Filter(Filter::Include, Piece::Word(word as u32))));
                return true;
            }
            _ => break,
        }
    }
    false
}

/// Records each `-exec`, once it is known whether anything else about the use is unlisted.
fn commands(reading: &mut Reading, mut arguments: Arguments) {
    let words = reading.words;
    let listed = reading.class() == Class::Safe;
    while let Some(argument) = arguments.next() {
        let Argument::Option { word, known, .. } = argument else { continue };
        if known.action.marks.has(Mark::Mode) {
            let (start, end) = (word + 1, end_of_command(words, word + 1, true));
            // A word of unknown value may be the `;`, which makes the rest part of the expression.
            let is_plain = |word| {
                words.kind(word) == WordKind::Literal && (words.text(word) == "{}" || !words.text(word).contains("{}"))
            };
            let plain = listed && words.text(word) == "-exec" && (start..end).all(is_plain);
            reading.raise(Class::Launcher, word);
            if start < end {
                reading.runs(start, end, if plain { Feed::Found } else { Feed::Unknown });
            }
            arguments.word = words.len().min(end + 1);
        }
    }
}

/// The word that ends a command, or the number of words if none does.
fn end_of_command(words: Words, start: usize, plus_ends: bool) -> usize {
    let ends = |&word: &usize| match words.text(word) {
        ";" => true,
        "+" => plus_ends && words.text(word - 1) == "{}",
        _ => false,
    };
    (start..words.len()).find(ends).unwrap_or(words.len())
}

#[inline(never)]
pub(super) fn fd(reading: &mut Reading, shape: &Shape, mut arguments: Arguments) {
    let words = reading.words;
    let operands = arguments.clone().operands();
    let mut first_command = words.len();
    while let Some(argument) = arguments.next() {
        reading.option(argument, arguments.word);
        match argument {
            Argument::Option { word, known, value: Some(value), .. } if known.action.marks.has(Mark::Mode) => {
                let end = end_of_command(words, value.word(), false);
                reading.raise(Class::Launcher, word);
                match value {
                    Piece::Word(start) if (start as usize) < end => reading.runs(start as usize, end, Feed::Unknown),
                    _ => reading.give(Role::Script, value),
                }
                first_command = first_command.min(word);
                arguments.word = words.len().min(end + 1);
            }
            Argument::Operand(operand) if operand.among_options && reading.is_unknown(operand.word) => {
                reading.doubt(operand.word)
            }
            Argument::Operand(operand) if operand.word > first_command => reading.mention(operand.word),
            _ => {}
        }
    }
    reading.operands(shape, operands.take_while(|operand| operand.word < first_command));
}
