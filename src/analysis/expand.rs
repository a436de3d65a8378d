//! The second pass over a word: it puts one reading's values in place of the expansions.

use super::fields::{self, Splitter, Uncertainty};
use super::reading::{Reading, Shell};
use super::state::State;
use super::survey::is_expansion;
use super::values::Atom;
use super::{Act, Code, Origin, PlaceId, Run, Walker, WordId, WordSource, glob, outline};
use crate::programs::WordKind;
use crate::syntax::{BraceError, Kind, Node, ParameterOp, expand_braces};

/// The longest expansion that is shown as written. Nested ones would otherwise be copied once for each level.
const MAX_WRITTEN_BYTES: usize = 256;

/// What a word that braces add costs beyond its text.
const STEPS_PER_WORD: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode<'a> {
    /// Braces, splitting and globs apply, and the word may become any number of words.
    Arguments,
    /// It stays one word, as inside `[[ ]]`.
    Single,
    /// It is the value of this variable, and becomes the one word `NAME=value`.
    Assignment(&'a str),
}

/// What the parts of a word have added up to, besides its pattern.
#[derive(Default)]
struct Built {
    uncertainty: Uncertainty,
    /// Whether it has an unquoted `{`, and whether it has an expansion that braces could change the meaning of.
    has_brace: bool,
    has_fragile_expansion: bool,
    /// Whether anything in it is unquoted, and so may split it or be a wildcard or a tilde.
    has_unquoted: bool,
    has_bracket: bool,
}

impl Walker<'_> {
    /// Appends the words that `word` becomes in this reading.
    #[inline]
    pub(super) fn expand(&mut self, word: Node<'_>, mode: Mode<'_>, state: State, reading: &mut Reading) {
        if word.kind() == Kind::Literal && !matches!(mode, Mode::Assignment(_)) {
            self.out.push_word(word.text(), WordKind::Literal, self.located(word.span()));
        } else {
            self.expand_parts(word, mode, state, reading);
        }
    }

    fn expand_parts(&mut self, word: Node<'_>, mode: Mode<'_>, state: State, reading: &mut Reading) {
        self.work.pattern.clear();
        if let Mode::Assignment(name) = mode {
            self.work.pattern.extend([name, "="]);
        }
        let mut built = Built::default();
        match word.kind() {
            Kind::Literal => fields::push_quoted(&mut self.work.pattern, word.text()),
            Kind::Word => {
                let alone = !matches!(mode, Mode::Assignment(_)) && sole_expansion(word).is_some();
                let mut parts = word.children();
                while let Some(part) = parts.next() {
                    if !is_expansion(part.kind()) {
                        self.add_text(part, &mut built, reading);
                        continue;
                    }
                    // bash expands braces first, so in `$a{b,c}` the names are `ab` and `ac`.
                    let ends_at_slash = parts.clone().find(|next| !is_empty_text(*next)).is_some_and(starts_with_slash);
                    built.has_fragile_expansion |= built.has_brace || !ends_at_slash;
                    let splits = mode == Mode::Arguments && !is_quoted(part.kind());
                    built.has_unquoted |= splits;
                    let atom = self.next_atom(reading);
                    if alone && self.add_whole_word(atom, word, part, splits, state) {
                        return;
                    }
                    // With no match the variable holds the glob itself, which `~/.ssh/$f` would expand elsewhere.
                    if let (Atom::Match { word: glob, place }, true) = (atom, splits)
                        && !(self.work.pattern.is_empty()
                            && self.names_same_files(glob, place, state)
                            && parts
                                .clone()
                                .all(|next| matches!(next.kind(), Kind::Text { .. }) && !next.text().contains('/')))
                    {
                        self.doubt(Code::UnknownWord, part.span());
                    }
                    self.add_value(part, atom, splits, &mut built, reading);
                }
            }
            _ => self.add_written(word, Uncertainty::ManyWords, &mut built),
        }
        let (first, has_stand_in) = (self.out.next_word(), built.uncertainty == Uncertainty::Digits);
        self.finish(word, mode, built, reading);
        let is_short = word.span().range().len() <= MAX_WRITTEN_BYTES;
        if has_stand_in
            && is_short
            && mode == Mode::Arguments
            && self.out.words_from(first).len() == 1
            && self.out.kind(first) == WordKind::Token
        {
            let start = self.out.patterns.len();
            outline::write_word(&mut self.out.patterns, word, self.source);
            self.out.sources[first].pattern = Run::new(start, self.out.patterns.len());
        }
    }

    fn add_text(&mut self, part: Node<'_>, built: &mut Built, reading: &mut Reading) {
        let pattern = &mut self.work.pattern;
        match part.kind() {
            Kind::Text { quoted: false } => {
                built.has_unquoted = true;
                built.has_brace |= part.text().contains('{');
                built.has_bracket |= part.text().contains('[');
                // In `{,$}A` bash makes a parameter of what was a lone `$`.
                built.has_fragile_expansion |= part.text().contains('$');
                fields::push_unquoted(pattern, part.text());
            }
            Kind::AnsiC if reading.shell() == Shell::Dash => {
                pattern.push('$');
                fields::push_quoted(pattern, part.first_child().map_or("", |raw| raw.text()));
            }
            // Outside a UTF-8 locale, bash passes the escape on as it is written.
            Kind::AnsiC if has_unicode_escape(part) => {
                fields::push_quoted(pattern, part.text());
                built.uncertainty = built.uncertainty.max(Uncertainty::OneWord);
            }
            Kind::LocaleMark if reading.shell() == Shell::Bash => {}
            Kind::LocaleMark => pattern.push('$'),
            _ => fields::push_quoted(pattern, part.text()),
        }
    }

    /// Handles the values that only make sense as a word of their own, and the long constant of a commit message.
    fn add_whole_word(&mut self, atom: Atom, word: Node<'_>, part: Node<'_>, splits: bool, state: State) -> bool {
        let span = self.located(word.span());
        match atom {
            Atom::Text(run) if part.kind() == (Kind::CommandSubstitution { quoted: true }) => {
                self.out.push_word(self.work.values.str(run), WordKind::Literal, span)
            }
            Atom::Stream => self.out.push_word("/dev/fd/1", WordKind::Token, span),
            Atom::Match { word: glob, place }
                if self.names_same_files(glob, place, state) && self.afford(self.out.word(glob).len()) =>
            {
                if splits {
                    self.require_plain_matches(glob, place);
                }
                self.out.copy_word(glob);
            }
            _ => return false,
        }
        if let Some(source) = self.out.sources.last_mut() {
            let one_match = matches!(atom, Atom::Match { .. });
            *source = WordSource { span, stream: atom == Atom::Stream, one_match, explained: false, ..*source };
        }
        true
    }

    fn names_same_files(&self, glob: WordId, expanded_in: PlaceId, state: State) -> bool {
        (expanded_in == state.place && expanded_in != PlaceId::UNKNOWN) || self.out.word(glob).starts_with('/')
    }

    fn require_plain_matches(&mut self, glob: WordId, place: PlaceId) {
        // With no match the glob itself is split and globbed again, this time without its quotes: `'.env '*`.
        if !self.afford(self.out.pattern(glob).len()) || fields::relies_on_quotes(self.out.pattern(glob)) {
            self.out.doubt(Code::UnknownWord, self.out.sources[glob].span);
        }
        self.add_access(Act::PlainMatches, self.out.word_run(glob), glob, Origin::Glob, place, None);
    }

    fn add_value(&mut self, part: Node<'_>, atom: Atom, splits: bool, built: &mut Built, reading: &mut Reading) {
        let many = splits || may_be_a_list(part);
        let unknown = if many { Uncertainty::ManyWords } else { Uncertainty::OneWord };
        match atom {
            Atom::Text(run) => {
                // A long value that is used many times must not make the work quadratic.
                let is_copy = !matches!(part.kind(), Kind::CommandSubstitution { .. });
                if is_copy && !self.afford(run.len()) {
                    self.doubt(Code::TooManyValues, part.span());
                    return self.add_written(part, unknown, built);
                }
                let (text, pattern) = (self.work.values.str(run), &mut self.work.pattern);
                if !splits {
                    fields::push_quoted(pattern, text);
                } else if !(text.bytes().any(fields::is_active_in_value)
                    || (built.has_bracket && text.contains(['!', '^', '-'])))
                {
                    fields::push_value(pattern, text);
                } else if text.contains('\\') {
                    // The shells disagree on whether it protects a wildcard after it.
                    self.doubt(Code::UnknownWord, part.span());
                    self.add_written(part, unknown, built);
                } else if reading.shell() != Shell::Zsh {
                    fields::push_value(pattern, text);
                } else if matches!(part.kind(), Kind::CommandSubstitution { .. }) {
                    // zsh splits the output of a command, but not a variable, and globs neither.
                    fields::push_split(pattern, text);
                } else {
                    fields::push_quoted(pattern, text);
                }
            }
            Atom::Number | Atom::Negative | Atom::Hash => {
                self.work.pattern.push_str(match atom {
                    Atom::Hash => "a1",
                    Atom::Negative => "-1",
                    _ => "1",
                });
                built.uncertainty = built.uncertainty.max(Uncertainty::Digits);
            }
            _ => {
                match atom {
                    Atom::Match { word, place } if splits => self.require_plain_matches(word, place),
                    // Its text would be globbed, and could list any directory.
                    Atom::Unknown if splits => self.doubt(Code::UnknownWord, part.span()),
                    _ => {}
                }
                self.add_written(part, unknown, built);
            }
        }
    }

    fn add_written(&mut self, part: Node<'_>, uncertainty: Uncertainty, built: &mut Built) {
        let written = &self.source[part.span().range()];
        fields::push_quoted(&mut self.work.pattern, if written.len() > MAX_WRITTEN_BYTES { "$(…)" } else { written });
        built.uncertainty = built.uncertainty.max(uncertainty);
    }

    fn finish(&mut self, word: Node<'_>, mode: Mode<'_>, mut built: Built, reading: &mut Reading) {
        let span = self.located(word.span());
        let arguments = mode == Mode::Arguments;
        if arguments && !built.has_unquoted && !self.work.pattern.is_empty() {
            return fields::add_quoted(self.out, &self.work.pattern, built.uncertainty, span);
        }
        let mut doubt = None;
        if arguments && built.uncertainty != Uncertainty::None && glob::first_wildcard(&self.work.pattern).is_some() {
            (doubt, built.uncertainty) = (Some(Code::UnknownWord), Uncertainty::ManyWords);
        }
        let pattern = self.work.pattern.as_str();
        if arguments && built.has_brace && fields::has_quoted_range(pattern) {
            doubt = Some(Code::ShellDifference);
        }
        let mut splitter =
            Splitter { out: self.out, home: self.context.home, mode, span, uncertainty: built.uncertainty };
        let has_list = arguments && built.has_brace && (pattern.contains(',') || pattern.contains(".."));
        let mut steps = 0;
        if !has_list || reading.shell() == Shell::Dash {
            splitter.split(pattern, reading);
        } else {
            let has_steps = self.work.progress.steps_left > 0;
            match if has_steps { expand_braces(pattern, &mut self.work.braces) } else { Err(BraceError::TooLarge) } {
                Ok(results) if !built.has_fragile_expansion => results.for_each(|result| {
                    steps += result.len() + STEPS_PER_WORD;
                    // zsh keeps an empty result as an argument.
                    let keeps = result.is_empty() && reading.shell() == Shell::Zsh;
                    splitter.split(if keeps { "\"" } else { result }, reading);
                }),
                refused => {
                    doubt = Some(match refused {
                        Err(BraceError::TooLarge) => Code::TooManyValues,
                        _ => Code::ShellDifference,
                    });
                    splitter.uncertainty = Uncertainty::ManyWords;
                    splitter.split(pattern, reading);
                }
            }
        }
        if let Some(doubt) = doubt {
            self.doubt(doubt, word.span());
        }
        self.afford(steps);
    }
}

/// The only part of a word, empty quotes aside, if that is an expansion.
pub(super) fn sole_expansion(word: Node<'_>) -> Option<Node<'_>> {
    let mut parts = word.children().filter(|part| !is_empty_text(*part));
    parts.next().filter(|part| is_expansion(part.kind()) && parts.next().is_none())
}

fn has_unicode_escape(ansi_c: Node<'_>) -> bool {
    let written = ansi_c.first_child().map_or("", |raw| raw.text());
    !ansi_c.text().is_ascii() && written.as_bytes().windows(2).any(|pair| matches!(pair, b"\\u" | b"\\U"))
}

pub(super) fn is_empty_text(part: Node<'_>) -> bool {
    matches!(part.kind(), Kind::Text { .. }) && part.text().is_empty()
}

fn starts_with_slash(part: Node<'_>) -> bool {
    matches!(part.kind(), Kind::Text { .. }) && part.text().starts_with('/')
}

pub(super) fn is_quoted(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Text { quoted: true }
            | Kind::Parameter { quoted: true }
            | Kind::ParameterOperation { quoted: true, .. }
            | Kind::CommandSubstitution { quoted: true }
    )
}

/// Whether it may give several words even inside double quotes, as `"$@"` does.
fn may_be_a_list(part: Node<'_>) -> bool {
    match part.kind() {
        Kind::ParameterOperation { op: ParameterOp::Element | ParameterOp::Evaluating, .. } => true,
        Kind::Parameter { .. } | Kind::ParameterOperation { .. } => part.text() == "@",
        _ => false,
    }
}
