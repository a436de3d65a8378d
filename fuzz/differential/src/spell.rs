//! Other ways to write the same word.

use fastrand::Rng;

pub fn single_quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Puts a backslash before each of the `special` characters.
pub fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// A place between two characters.
pub fn position(text: &str, rng: &mut Rng) -> usize {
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
