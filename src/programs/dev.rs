//! The general rules of the `dev` preset. Project tools hand their words on to other parsers, and expand some
//! themselves, so these hold for every option.

use super::arguments::Arguments;
use super::catalog::{Entry, Marker, Slot};
use super::describer::Describer;
use super::{Fact, Piece, Use};

/// Withdraws the preset from a use in which some word may mean more than its role says.
pub(super) fn screen(describer: &mut Describer, program: &Entry, arguments: &Arguments) {
    let words = describer.words;
    for index in 0..describer.facts().len() {
        match describer.facts()[index] {
            Fact::Path(how, piece) if how == Use::Text || !words.may_be_as_written(piece.word()) => {}
            Fact::Path(Use::Mention, piece) if words.piece(piece).split('=').any(starts_with_expansion) => {
                describer.unlisted(piece.word())
            }
            Fact::Path(Use::Mention, _) => {}
            // Nobody knows which path this is, so no wide rule can vouch for it either.
            Fact::Path(_, piece) | Fact::Enter(piece)
                if words.may_be_as_written(piece.word()) && may_be_expanded(words.piece(piece)) =>
            {
                describer.needs_exact_rule(piece.word())
            }
            _ => {}
        }
    }
    let values = arguments.options().filter_map(|option| Some((option.known, option.value?)));
    for (known, value) in values.filter(|(_, value)| words.may_be_as_written(value.word())) {
        let (text, is_whole_word) = (words.piece(value), matches!(value, Piece::Word(_)));
        let names_file = text.starts_with('@') && !program.has(Marker::AtNames) && !program.has(Marker::NodeTool);
        let is_reread = holds_option(text) && !known.marks.has(Marker::TakesFlags) || holds_substitution(text);
        if names_file || is_reread {
            describer.refuse(value);
        } else if program.has(Marker::PythonTool)
            && known.slot == Slot::ANY_TEXT
            && is_whole_word
            && text.contains(['/', '.'])
        {
            // argparse completes `--disable` to `--disable-noqa`, which leaves the value to be an operand.
            describer.uses(Use::Mention, value);
        }
    }
}

/// `~/x`, `$HOME/x` or `${HOME}/x`, which the shell has left alone.
fn starts_with_expansion(text: &str) -> bool {
    matches!(text.as_bytes(), [b'~'] | [b'~' | b'$', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'{' | b'/', ..])
}

/// Whether a tool may expand part of a path. What follows `::` is a test's name.
fn may_be_expanded(path: &str) -> bool {
    let path = path.split_once("::").map_or(path, |(file, _)| file);
    path.starts_with('~') || path.match_indices('$').any(|(at, _)| starts_with_expansion(&path[at..]))
}

/// `--output=F`, or pnpm's `[--output=F]`, which goes to git.
fn holds_option(value: &str) -> bool {
    value.split('[').any(|part| matches!(part.as_bytes(), [b'-', b'-' | b'a'..=b'z' | b'A'..=b'Z', ..]))
}

fn holds_substitution(value: &str) -> bool {
    value.contains("$(") || value.contains("${") || value.contains('`')
}
