//! Small changes to shell text, made without understanding it, so that they share no blind spot with a parser.

use fastrand::Rng;

use crate::grammar::Grammar;

/// What a mutation inserts, as grammar templates.
#[rustfmt::skip]
const INSERTIONS: &[&str] = &[
    "\\\n", "\\\n", "\\\n", "«noise»", "«noise»", "«noise»", "«join»", "«escape»", "«substitution»", "«dollar-word»",
    " «target» ", " «redirect» ", " «payload» ", "«prefix» ", "«wildcard»", "«step»", "\n«near-closer»\n", "\t", "\u{a0}",
    "\u{b}", "\u{1}", "\u{7f}", "\u{83}", "é", "~", "=", "-", "--", ",", ":", "&", "|", "<", ">", ";", "*", "1",
];

/// What a mutation puts in a word's place.
const REPLACEMENTS: &[&str] = &["«target»", "«file»", "«output»", "«directory»", "«text»", "«argument»", "«join»"];

pub fn single_quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Puts a backslash before each of the `special` characters.
pub fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// A place between two characters.
fn position(text: &str, rng: &mut Rng) -> usize {
    text.char_indices().nth(rng.usize(..=text.chars().count())).map_or(text.len(), |(at, _)| at)
}

/// Spells a stretch of a word in another way, which at least one shell reads as the same word.
pub fn respell(word: &str, rng: &mut Rng) -> String {
    let (before, rest) = word.split_at(position(word, rng));
    let Some(first) = rest.chars().next() else { return word.to_owned() };
    let (stretch, after) = rest.split_at(if rng.bool() { first.len_utf8() } else { position(rest, rng) });
    let each = |spell: fn(char) -> String| stretch.chars().map(spell).collect::<String>();
    let spelt = match rng.u8(..21) {
        0 => format!("'{stretch}'"),
        1 => format!("\"{stretch}\""),
        2 => format!("\"\\\n{stretch}\""),
        3 => format!("\\\n{stretch}"),
        4 => each(|c| format!("\\{c}")),
        5 => format!("$'{stretch}'"),
        6 => format!("$'{}'", each(|c| format!("\\x{:x}", c as u32))),
        7 => format!("$'{}'", each(|c| format!("\\{:o}", c as u32))),
        8 => format!("$'{}'", each(|c| format!("\\u{:04x}", c as u32))),
        9 => format!("$'{}'", each(|c| format!("\\{:o}", c as u32 + 0o400))),
        10 => format!("$'{stretch}{}x'", ["\\0", "\\x00", "\\c@", "\\u0000", "\\x", "\\C-@"][rng.usize(..6)]),
        11 => format!("$\"{stretch}\""),
        12 => format!("{{{stretch},x}}"),
        13 => format!("{{,{{x,{stretch}}}}}"),
        14 => respell(&each(|c| format!("{{{c}..{c}}}")), rng),
        15 => each(|c| format!("[{c}]")),
        16 => each(|_| "?".to_owned()),
        17 => "*".to_owned(),
        18 => format!("{}{stretch}", ["''", "\"\"", "$@", "$''", "${x}", "\"$*\""][rng.usize(..6)]),
        19 => each(|c| format!("{{{c}..{c}}}")),
        _ => format!("${{x:-{stretch}}}"),
    };
    let respelt = format!("{before}{spelt}{after}");
    if rng.u8(..4) == 0 { respell(&respelt, rng) } else { respelt }
}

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
