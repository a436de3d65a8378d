//! `grep`, where BSD's or ugrep reads a word in another way than GNU's.

use super::*;

pub(super) fn read(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    for option in arguments.options() {
        let value = option.value.map_or("", |value| describer.words.piece(value));
        let filters_alike = match option.known.slot.role {
            // BSD's also matches it against the whole path.
            Role::Include if describer.bsd => EXTENSION_GLOB.accepts(value),
            Role::Include => GREP_INCLUDE.accepts(value),
            Role::Exclude | Role::ExcludeDirectory => {
                GREP_EXCLUDE.accepts(value) && (!value.contains("**") || value.contains('/'))
            }
            _ => true,
        };
        if !filters_alike {
            describer.marks.set(Marker::Unfiltered);
        }
    }
    // To ugrep, `-Zbest` is `-Z` with a value, and not `-Z -b -e st`.
    let is_fuzzy =
        |&word: &usize| describer.words.text(word).starts_with('-') && describer.words.text(word).contains("Zb");
    if describer.has_mode("null")
        && let Some(word) = (1..describer.words.len()).find(is_fuzzy)
    {
        describer.may_be_any_option(word);
    }
    // ugrep takes a `-` for its input and never for the pattern, and expands a `~` in the name of a file of patterns.
    let words = describer.words;
    let pattern =
        arguments.operands().next().filter(|first| words.text(first.word) == "-" && !describer.has(Marker::Given));
    let has_tilde = |option: &GivenOption| {
        option.known.slot.role == Role::Read && option.value.is_some_and(|value| words.piece(value).starts_with('~'))
    };
    if let Some(word) =
        pattern.map(|first| first.word).or(arguments.options().find(has_tilde).map(|option| option.word))
    {
        describer.needs_exact_rule(word);
    }
    describer.operands(mode, arguments.operands());
    if arguments.options().any(|option| matches!(option.known.slot.role, Role::Exclude | Role::ExcludeDirectory)) {
        for fact in describer.facts() {
            if let Fact::Path(Use::Search(walk), _) | Fact::PathWithoutInput(Use::Search(walk), _) = fact {
                walk.ignore = Ignore::Ugrep;
            }
        }
    }
}
