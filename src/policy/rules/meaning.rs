//! Whether a segment is what a deny or ask rule means: through the program's directory, through the order and spelling
//! of its options, and wherever the rule's stars stand.

use alloc::{string::String, vec, vec::Vec};

use smallvec::SmallVec;

use super::CommandPattern;
use super::command::{key_list, key_text, key_words};
use super::comparison::{Comparison, bare_operand, operand_word, operands, undotted};
use crate::analysis::SegmentWords;
use crate::programs::{Catalog, Fact, Host, Piece, Token, Word, Words, bare_name};
use crate::text::wildcard::{WILDCARD, matches_key};

/// Each of so many stars is tried both in its word and apart from it (`-f*`, `-f *`). Later ones go with the last.
const MAX_VARIED_STARS: usize = 4;

/// The deepest subcommand that a star may stand for.
const MAX_SUBCOMMANDS: usize = 4;

/// A program with a longer name has no options that the catalog knows.
const MAX_NAME: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    Certain,
    /// A glob or a word of unknown value could turn out to be the word that the rule names.
    Possible,
    /// The command is too long to try this rule, and those after it, in time.
    PastLimit,
}

/// The forms of a rule's command, the first being as written: `git reset --hard*` also has `git reset --hard *`.
pub(super) struct Meaning(Vec<Form>);

/// A key, as the option parser reads it.
struct Form {
    key: Vec<u8>,
    text: String,
    list: Vec<Word>,
    tokens: Vec<Token>,
    /// The star of `git * -f`: it may be the program or a subcommand, and so decides what `-f` means.
    starred_name: Option<Word>,
    /// The word that starts the command which it launches, as the `rm` of `sudo rm -rf` does.
    launched: Option<usize>,
}

fn subcommands(tokens: &[Token]) -> impl Iterator<Item = Piece> {
    tokens.iter().filter_map(|token| match *token {
        Token::Operand { text, is_subcommand: true, .. } => Some(text),
        _ => None,
    })
}

fn tokens_before(tokens: &[Token], word: usize) -> &[Token] {
    &tokens[..tokens.iter().position(|token| operand_word(token) == Some(word)).unwrap_or(tokens.len())]
}

/// The key with each star that has its bit in `stars` as a word of its own: `push*--force` gives `push * --force`.
fn with_stars_apart(key: &[u8], stars: usize) -> Vec<u8> {
    let (mut apart, mut count) = (Vec::new(), 0);
    for (at, &byte) in key.iter().enumerate() {
        let is_apart = byte == WILDCARD && stars >> count.min(MAX_VARIED_STARS - 1) & 1 == 1;
        count += usize::from(byte == WILDCARD);
        apart.extend((is_apart && apart.last().is_some_and(|&last| last != 0)).then_some(0));
        apart.push(byte);
        apart.extend((is_apart && key.get(at + 1).is_some_and(|&next| next != 0)).then_some(0));
    }
    // A first star may be nothing: `*rm` and `* rm -rf` name `rm`, but `* test` is not about the program `test`.
    let names_program = !key.starts_with(&[WILDCARD, 0]) || key.windows(2).skip(2).any(|pair| pair == b"\0-");
    if stars & 1 == 1 && names_program && apart.starts_with(&[WILDCARD, 0]) {
        apart.drain(..2);
    }
    apart
}

impl Meaning {
    pub fn new(catalog: &Catalog, key: Option<&[u8]>) -> Self {
        let Some(key) = key else { return Self(Vec::new()) };
        let stars = memchr::memchr_iter(WILDCARD, key).take(MAX_VARIED_STARS).count();
        let mut forms = vec![Form::new(catalog, key.into())];
        for key in (1..1 << stars).map(|stars| with_stars_apart(key, stars)) {
            if forms.iter().all(|form| form.key != key) {
                forms.push(Form::new(catalog, key));
            }
        }
        Self(forms)
    }

    /// The bare name of the program that every match has, and its first operand, or the empty text if that may vary.
    pub fn program_and_operand(&self) -> Option<(&str, &str)> {
        let form = self.0.first()?;
        let (words, first_star) = (form.words(), memchr::memchr(WILDCARD, &form.key).unwrap_or(usize::MAX));
        let precedes_stars = |word: u32| (form.list[word as usize].end as usize) < first_star;
        let is_spelt_out = |name| first_star == usize::MAX || form.text.split('\0').nth(1) == Some(name);
        let operand = match operands(&form.tokens).next().filter(|_| form.launched.is_none()) {
            Some((Piece::Word(word), false)) if precedes_stars(word) => words.text(word as usize),
            Some((Piece::Fixed(name), false)) if is_spelt_out(name) => name,
            _ => "",
        };
        precedes_stars(0).then(|| (bare_name(words.text(0)), bare_operand(operand)))
    }

    /// Roughly how many passes over a segment it takes to match it.
    pub fn cost(&self) -> usize {
        let spells_again = |form: &&Form| form.starred_name.is_some() || form.launched.is_some();
        self.0.len().max(1) + 7 * self.0.iter().filter(spells_again).count()
    }

    /// Whether the segment, which `tokens` spell, matches the pattern that this was made from.
    pub fn matches(
        &self,
        catalog: &Catalog,
        pattern: &CommandPattern,
        segment: &SegmentWords<'_>,
        tokens: &mut Vec<Token>,
    ) -> Option<Certainty> {
        let is_assigned = |wanted: &[u8]| {
            let mut given = (0..segment.assignments).map(|word| segment.all.text(word));
            wanted.is_empty() || given.any(|given| matches_key(wanted, given.as_bytes(), &[]))
        };
        if !pattern.split_assignments().0.split(|&byte| byte == 0).all(is_assigned) {
            return None;
        }
        let Some(written) = self.0.first() else { return Some(Certainty::Certain) };
        let matches_text = written.matches_text(pattern, segment);
        // The text of `-j$(nproc)` is `-j1`, which is not its value.
        if matches_text && (segment.literal || segment.all.list.iter().all(|word| !word.kind.is_shaped())) {
            return Some(Certainty::Certain);
        }
        let mut is_possible = matches_text;
        let mut is_certain = |comparison: Comparison<'_>| {
            is_possible = is_possible || (!segment.literal && comparison.could_match(segment));
            comparison.matches(pattern.open, pattern.is_exact())
        };
        let words = segment.arguments();
        let matches = self.0.iter().any(|form| {
            let comparison = Comparison::new(&form.key, form.words(), &form.tokens, words, tokens);
            (comparison.has_same_program()
                && (is_certain(comparison) || form.matches_launched(catalog, pattern, words, tokens)))
                || form.any_with_names_of(catalog, words, tokens, &mut is_certain)
        });
        if matches { Some(Certainty::Certain) } else { is_possible.then_some(Certainty::Possible) }
    }
}

impl Form {
    fn new(catalog: &Catalog, key: Vec<u8>) -> Self {
        let ((text, list), mut tokens, mut facts) = (key_words(&key), Vec::new(), Vec::new());
        catalog.spell(Words { text: &text, list: &list }, &mut tokens);
        catalog.describe(Words { text: &text, list: &list }, Host::default(), &mut facts);
        let mut names = [0].into_iter().chain(tokens.iter().filter_map(operand_word)).map(|word| list[word]);
        let starred_name = names.find(|word| key[word.start as usize..word.end as usize].contains(&WILDCARD));
        let starred_name = starred_name.filter(|word| (word.end as usize) < key.len());
        let launched = facts.iter().find_map(|fact| match *fact {
            Fact::Runs { start, .. } => Some(start as usize).filter(|start| (1..list.len()).contains(start)),
            _ => None,
        });
        Self { key, text, list, tokens, starred_name, launched }
    }

    fn words(&self) -> Words<'_> {
        Words { text: &self.text, list: &self.list }
    }

    /// Whether the segment reads as this form does, word for word, but for the program's directory.
    fn matches_text(&self, pattern: &CommandPattern, segment: &SegmentWords<'_>) -> bool {
        let matches = |key: &[u8], text: &str| matches_key(key, text.as_bytes(), pattern.stops());
        let (whole, name) = (segment.joined(0..segment.all.len()), segment.all.text(segment.assignments));
        let command = segment.joined(segment.assignments..segment.all.len());
        let (program, arguments) = self.key.split_at(self.list[0].end as usize);
        if !program.contains(&WILDCARD) {
            return matches(arguments, &command[name.len()..]);
        }
        let bare = &command[name.rfind('/').map_or(0, |slash| slash + 1)..];
        [whole, command, bare].into_iter().any(|text| matches(&self.key, text))
            || (name.contains('/') && matches(undotted(&self.key), command.trim_start_matches("./")))
    }

    /// Matches the launcher and the command that it launches apart, so that `sudo rm -rf` names `sudo -n /bin/rm -fr`.
    fn matches_launched(
        &self,
        catalog: &Catalog,
        pattern: &CommandPattern,
        command: Words<'_>,
        tokens: &mut Vec<Token>,
    ) -> bool {
        let Some(start) = self.launched else { return false };
        let (rule, spelt) = (self.words(), tokens.len());
        let (inner_rule, name) = (Words { list: &self.list[start..], ..rule }, bare_name(rule.text(start)));
        let is_name = |word: &usize| bare_name(command.text(*word)).eq_ignore_ascii_case(name);
        let Some(word) = tokens.iter().filter_map(operand_word).find(is_name) else { return false };
        let (wanted, given) = (tokens_before(&self.tokens, start), tokens_before(tokens, word));
        // In `sudo echo rm -rf`, the `rm` is only data.
        let is_data = operands(given).filter(|&(_, maybe_value)| !maybe_value).count() > operands(wanted).count();
        if is_data || !Comparison::new(&self.key, rule, wanted, command, given).matches(true, true) {
            return false;
        }
        let command = Words { list: &command.list[word..], ..command };
        catalog.spell(command, tokens);
        let both = tokens.len();
        catalog.spell(inner_rule, tokens);
        let inner = Comparison::new(&self.key, inner_rule, &tokens[both..], command, &tokens[spelt..both]);
        let matches = inner.matches(pattern.open, pattern.is_exact());
        tokens.truncate(spelt);
        matches
    }

    /// Tries this form with the command's own program and subcommands in place of its starred name. Against
    /// `git push -f`, the rule `git * --force` is read as `git push --force` and as `git push * --force`.
    fn any_with_names_of(
        &self,
        catalog: &Catalog,
        command: Words<'_>,
        tokens: &mut Vec<Token>,
        test: &mut dyn FnMut(Comparison<'_>) -> bool,
    ) -> bool {
        let Some(Word { start, end, .. }) = self.starred_name.filter(|_| !tokens.is_empty()) else { return false };
        let (before, starred, after) =
            (&self.key[..start as usize], &self.key[start as usize..end as usize], &self.key[end as usize + 1..]);
        let below = subcommands(tokens).take(MAX_SUBCOMMANDS).map(|name| command.piece(name));
        let names: SmallVec<[&str; MAX_SUBCOMMANDS + 1]> =
            [bare_name(command.text(0))].into_iter().chain(below).collect();
        let spelt_out = if start == 0 { 0 } else { 1 + subcommands(&self.tokens).count() };
        if start > 0 && !bare_name(self.words().text(0)).eq_ignore_ascii_case(names[0]) || names[0].len() > MAX_NAME {
            return false;
        }
        let mut test_key = |parts: [&[u8]; 3]| {
            let key: SmallVec<[u8; 256]> = parts.into_iter().flatten().copied().collect();
            let text: SmallVec<[u8; 256]> = key_text(&key).collect();
            let list: SmallVec<[Word; 32]> = key_list(&key).collect();
            let (rule, spelt) = (Words { text: str::from_utf8(&text).unwrap_or_default(), list: &list }, tokens.len());
            catalog.spell(rule, tokens);
            let matches = test(Comparison::new(&key, rule, &tokens[spelt..], command, &tokens[..spelt]));
            tokens.truncate(spelt);
            matches
        };
        (spelt_out.max(1)..=names.len()).any(|count| {
            let mut head = SmallVec::<[u8; 256]>::from_slice(before);
            head.extend(names[spelt_out..count].iter().flat_map(|name| name.bytes().chain([0])));
            matches_key(starred, head[before.len()..].strip_suffix(b"\0").unwrap_or_default(), &[])
                && (test_key([&head, &[], after])
                    || (starred.ends_with(&[WILDCARD]) && test_key([&head, &[WILDCARD, 0], after])))
        })
    }
}
