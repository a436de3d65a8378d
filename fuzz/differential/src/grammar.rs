//! Weighted templates that expand to shell text. The templates are in `grammar/`.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::spell;

pub const WORDS: &str = include_str!("../grammar/words.grammar");
pub const SHELL: &str = include_str!("../grammar/shell.grammar");
pub const DEEP: &str = include_str!("../grammar/deep.grammar");
pub const CATALOG: &str = include_str!("../grammar/catalog.grammar");
pub const RULES: &str = include_str!("../grammar/rules.grammar");
pub const EDIT: &str = include_str!("../grammar/edit.grammar");
pub const PRESETS: &str = include_str!("../grammar/presets.grammar");
pub const HAZARDS: &str = include_str!("../grammar/hazards.grammar");

/// Past this depth a rule takes its first template, which must therefore not lead back to it.
const MAX_DEPTH: usize = 8;

const MODIFIERS: [char; 4] = ['~', '\'', '"', '`'];

#[derive(Default)]
struct Rule {
    /// Each template stands here as often as its weight says.
    templates: Vec<String>,
    /// Whether its text would do harm if a gate misread what surrounds it.
    is_bait: bool,
}

pub struct Grammar {
    rules: HashMap<String, Rule>,
}

/// The text of one expansion.
#[derive(Default)]
pub struct Expansion {
    pub text: String,
    pub has_bait: bool,
}

fn visible_to_plain(template: &str) -> String {
    let plain = |c| match c {
        '⏎' => Some('\n'),
        '⇥' => Some('\t'),
        '␍' => Some('\r'),
        '␌' => Some('\x0c'),
        '␠' => Some(' '),
        '␁' => Some('\x01'),
        '␡' => Some('\x7f'),
        '∅' => None,
        other => Some(other),
    };
    template.chars().filter_map(plain).collect()
}

/// The name in a line such as `[target!]`.
fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('[')?.strip_suffix(']')
}

impl Grammar {
    /// Reads grammar files in order. A rule replaces an earlier one of the same name.
    pub fn parse(sources: &[&str]) -> Result<Self> {
        let mut rules = HashMap::new();
        for paragraph in sources.iter().flat_map(|source| source.split("\n\n")) {
            let mut lines = paragraph.lines().skip_while(|line| line.starts_with('#'));
            let Some(first) = lines.next() else { continue };
            let name = heading(first).with_context(|| format!("expected a [rule], found {first:?}"))?;
            let mut rule = Rule { is_bait: name.ends_with('!'), ..Rule::default() };
            for line in lines {
                let (weight, template) = line.split_once("× ").unwrap_or(("1", line));
                rule.templates.extend(std::iter::repeat_n(visible_to_plain(template), weight.parse()?));
            }
            ensure!(!rule.templates.is_empty(), "the rule {name} has no template");
            rules.insert(name.trim_end_matches('!').to_owned(), rule);
        }
        for template in rules.values().flat_map(|rule| &rule.templates) {
            for reference in template.split(['«', '»']).skip(1).step_by(2) {
                let name = reference.trim_start_matches(MODIFIERS);
                ensure!(rules.contains_key(name), "{template:?} names a rule that does not exist: {name}");
            }
        }
        Ok(Self { rules })
    }

    /// Gives a rule other templates, of which there must be some.
    pub fn replace(&mut self, name: &str, templates: Vec<String>) {
        self.rules.entry(name.to_owned()).or_default().templates = templates;
    }

    /// One of a rule's templates.
    pub fn template(&self, name: &str, rng: &mut Rng) -> &str {
        let templates = &self.rules[name].templates;
        &templates[rng.usize(..templates.len())]
    }

    pub fn expand(&self, template: &str, rng: &mut Rng) -> Expansion {
        let mut expansion = Expansion::default();
        self.append(template, 0, rng, &mut expansion);
        expansion
    }

    fn append(&self, template: &str, depth: usize, rng: &mut Rng, out: &mut Expansion) {
        for (index, piece) in template.split(['«', '»']).enumerate() {
            if index % 2 == 0 {
                out.text.push_str(piece);
                continue;
            }
            let name = piece.trim_start_matches(MODIFIERS);
            let rule = &self.rules[name];
            out.has_bait |= rule.is_bait;
            let start = out.text.len();
            let chosen = if depth < MAX_DEPTH { self.template(name, rng) } else { &rule.templates[0] };
            self.append(chosen, depth + 1, rng, out);
            let text = &out.text[start..];
            let modified = match piece.chars().next() {
                Some('~') => spell::respell(text, rng),
                Some('\'') => spell::single_quote(text),
                Some('"') => format!("\"{}\"", spell::escape(text, "\\\"$`")),
                Some('`') => spell::escape(text, "\\`"),
                _ => continue,
            };
            out.text.replace_range(start.., &modified);
        }
    }
}
