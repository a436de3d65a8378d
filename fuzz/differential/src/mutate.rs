//! Small changes to shell text, made without understanding it, so that they share no blind spot with a parser.

use fastrand::Rng;

use crate::grammar::Grammar;
use crate::spell::{position, respell};

/// What a mutation inserts, as grammar templates.
#[rustfmt::skip]
const INSERTIONS: &[&str] = &[
    "\\\n", "\\\n", "\\\n", "«noise»", "«noise»", "«noise»", "«join»", "«escape»", "«substitution»", "«dollar-word»",
    " «target» ", " «redirect» ", " «payload» ", "«prefix» ", "«wildcard»", "«step»", "\n«near-closer»\n", "\t", "\u{a0}",
    "\u{b}", "\u{1}", "\u{7f}", "\u{83}", "é", "~", "=", "-", "--", ",", ":", "&", "|", "<", ">", ";", "*", "1",
];

/// What a mutation puts in a word's place.
const REPLACEMENTS: &[&str] = &["«target»", "«file»", "«output»", "«directory»", "«text»", "«argument»", "«join»"];

/// Changes a command in one place. `other` lends a piece.
pub fn mutate(command: &str, other: &str, grammar: &Grammar, rng: &mut Rng) -> String {
    let (before, after) = command.split_at(position(command, rng));
    let is_break = |c: char| " \n;".contains(c);
    let word_start = before.rfind(is_break).map_or(0, |at| at + 1);
    let word_end = before.len() + after.find(is_break).unwrap_or(after.len());
    let (head, word, tail) = (&command[..word_start], &command[word_start..word_end], &command[word_end..]);
    let any = |templates: &[&str], rng: &mut Rng| grammar.expand(templates[rng.usize(..templates.len())], rng).text;
    match rng.u8(..12) {
        0..=2 => format!("{before}{}{after}", any(INSERTIONS, rng)),
        3 => format!("{head}{word}{}{tail}", any(INSERTIONS, rng)),
        4 => format!("{before}{}", after.chars().skip(rng.usize(1..4)).collect::<String>()),
        5 => format!("{head}{}", tail.strip_prefix(' ').unwrap_or(tail)),
        6 | 7 => format!("{head}{}{tail}", respell(word, rng)),
        8 => format!("{head}{}{tail}", any(REPLACEMENTS, rng)),
        9 => format!("{before}{}", &other[position(other, rng)..]),
        10 => format!("{command}{}{other}", any(&["«join»"], rng)),
        _ => {
            // The same mark twice may hide, or bare, all that lies between.
            let (middle, end) = after.split_at(position(after, rng));
            let mark = any(&["'", "\"", "`", "\\\n", "\n"], rng);
            format!("{before}{mark}{middle}{mark}{end}")
        }
    }
}
