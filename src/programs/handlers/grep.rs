//! `grep`, where BSD's or ugrep reads a word in another way than GNU's.

use super::*;

pub(super) fn read(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    let words = describer.words;
    for option in arguments.options() {
        let Some(piece) = option.value else { continue };
        let (value, role, is_known) =
            (words.piece(piece), option.known.slot.role, words.may_be_as_written(piece.word()));
        let filters_alike = match role {
            // BSD's also matches it against the whole path.
            Role::Include if describer.bsd => EXTENSION_GLOB.accepts(value),
            Role::Include => GREP_INCLUDE.accepts(value) && has_plain_brackets(value),
            Role::Exclude | Role::ExcludeDirectory => {
                GREP_EXCLUDE.accepts(value)
                    && has_plain_brackets(value)
                    && (!value.contains("**") || value.contains('/'))
            }
            _ => true,
        };
        if !filters_alike {
            describer.marks.set(Marker::Unfiltered);
        }
        // To ugrep, a filter with a `/` implies `-r`.
        if role == Role::Include && (value.contains('/') || !is_known) {
            describer.marks.set(Marker::Recursive);
            describer.marks.set(Marker::Here);
        }
        // If nothing follows the `=` of `--regexp=` or `-e=`, ugrep takes the next word for the value.
        let text = words.text(option.word);
        let may_be_empty = if is_known { text.find('=') == Some(text.len() - 1) } else { text.contains('=') };
        if option.known.arity == Arity::One && option.taken == 0 && may_be_empty {
            describer.may_be_any_option(option.word);
        }
        // ugrep expands a `~` in the name of a file of patterns, and seeks a missing one from a directory of its own.
        if role == Role::Read && (value.starts_with('~') || value.contains("../")) {
            describer.needs_exact_rule(option.word);
        }
    }
    // To ugrep, `-Zbest` is `-Z` with a value, and not `-Z -b -e st`.
    let is_fuzzy = |&word: &usize| words.text(word).starts_with('-') && words.text(word).contains("Zb");
    if describer.has_mode("null")
        && let Some(word) = (1..words.len()).find(is_fuzzy)
    {
        describer.may_be_any_option(word);
    }
    // ugrep takes a `-` for its input and never for the pattern or a path, so `grep -r x -` searches `.` too.
    let is_dash = |operand: &Operand| words.text(operand.word) == "-";
    if let Some(pattern) = arguments.operands().next().filter(|first| is_dash(first) && !describer.has(Marker::Given)) {
        describer.needs_exact_rule(pattern.word);
    }
    describer.operands(mode, arguments.operands());
    if describer.has(Marker::Recursive) && arguments.operands().any(|operand| is_dash(&operand)) {
        describer.give(Role::Search, Piece::Fixed("."));
    }
    if arguments.options().any(|option| matches!(option.known.slot.role, Role::Exclude | Role::ExcludeDirectory)) {
        for fact in describer.facts() {
            if let Fact::Path(Use::Search(walk), _) | Fact::PathWithoutInput(Use::Search(walk), _) = fact {
                walk.ignore = Ignore::Ugrep;
            }
        }
    }
}

/// Whether each `[` opens a set that every grep reads alike. ugrep has no `[:class:]`, and ends `[]a]` at the first `]`.
fn has_plain_brackets(glob: &str) -> bool {
    glob.split('[').skip(1).all(|rest| {
        let members = rest.strip_prefix(['!', '^']).unwrap_or(rest);
        members.split_once(']').is_some_and(|(set, _)| GREP_SET.accepts(set))
    })
}
