//! The catalog's tables as they are written. `docs/adding-a-program.md` describes each key.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::fmt;

use serde::Deserialize;

/// One program, subcommand or shared set.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Table {
    pub also: String,
    pub aliases: String,
    pub class: Option<String>,
    pub marks: String,
    pub modes: String,
    pub inherit: String,
    pub handler: Option<String>,
    pub options: String,
    pub unlisted: String,
    pub bsd: String,
    pub means: BTreeMap<String, String>,
    pub operands: Option<String>,
    pub values: BTreeMap<String, Pattern>,
    pub prints: Option<String>,
    pub prints_after: BTreeMap<String, String>,
    pub when: Vec<Clause>,
    pub allow: Option<String>,
    pub refuse: Option<String>,
}

/// What changes in one mode.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clause {
    pub mode: String,
    pub class: Option<String>,
    pub operands: Option<String>,
    pub prints: Option<String>,
    pub marks: Option<String>,
}

/// The words that a value accepts.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Pattern {
    pub after: String,
    pub split: Option<char>,
    pub words: Option<List>,
    pub except: Option<List>,
    #[serde(rename = "any-case")]
    pub any_case: bool,
    pub chars: Option<String>,
    pub without: String,
    pub or: String,
    pub role: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "words with blanks between them, or an array of words")]
pub(crate) enum List {
    Spaced(String),
    Array(Vec<String>),
}

/// What is wrong with a word of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub table: String,
    pub word: String,
    pub problem: &'static str,
}

impl Fault {
    /// The line that holds the word, in TOML text where the table's name starts at the byte `table_start`.
    pub fn line(&self, text: &str, table_start: usize) -> usize {
        let (rest, is_part) = (&text[table_start..], |letter: char| letter.is_alphanumeric() || letter == '-');
        let stands_alone =
            |&at: &usize| !rest[..at].ends_with(is_part) && !rest[at + self.word.len()..].starts_with(is_part);
        let offset = rest.match_indices(&self.word).map(|(at, _)| at).find(stands_alone).unwrap_or(0);
        1 + text[..table_start + offset].matches('\n').count()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "in `{}`, `{}` {}", self.table, self.word, self.problem)
    }
}
