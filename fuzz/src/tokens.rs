//! Bytes as shell tokens, so that one mutation adds or removes a whole keyword or operator.

use std::sync::LazyLock;

static TOKENS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let entries = include_str!("../shell.dict").lines().filter_map(|line| line.strip_prefix('"')?.strip_suffix('"'));
    entries.map(|entry| entry.replace(r"\x0a", "\n").replace(r#"\""#, "\"").replace(r"\\", "\\")).collect()
});

/// ASCII stands for itself, and each other byte for an entry of the dictionary. NUL, which no argument can hold, is
/// left out.
pub fn spell(bytes: &[u8]) -> String {
    let mut text = String::new();
    for &byte in bytes {
        match byte {
            0 => {}
            1..0x80 => text.push(byte.into()),
            _ => text.push_str(&TOKENS[usize::from(byte - 0x80) % TOKENS.len()]),
        }
    }
    text
}
