//! `xargs`.

use super::*;

pub(super) fn read(describer: &mut Describer, arguments: &Arguments) {
    let words = describer.words;
    let Some(start) = arguments.operands().next().map(|operand| operand.word) else {
        return describer.push(Fact::RunsEcho);
    };
    let placeholder = describer.has_mode("replace").then(|| describer.kept.unwrap_or(Piece::Fixed("{}")));
    let marker = placeholder.map(|piece| describer.literal(piece).unwrap_or_default());
    let holds_marker = |word: usize| marker.is_some_and(|marker| words.text(word).contains(marker));
    let fixed_name = words.is_literal(start) && !holds_marker(start);
    // A later `-L`, `-n2` or second `-I` cancels the placeholder.
    let competes = |option: &GivenOption| match describer.mode_of(option) {
        "count" => option.value.and_then(|value| describer.literal(value)) != Some("1"),
        mode => mode == "replace" || mode == "lines",
    };
    let is_cancelled = placeholder.is_some() && arguments.options().filter(competes).count() > 1;
    // What a glob or a variable yields may hold the placeholder too.
    let shows_placeholders = marker.is_none() || (start..words.len()).all(|word| words.is_literal(word));
    let plain = fixed_name
        && shows_placeholders
        && !is_cancelled
        && describer.class() == Class::Safe
        && !describer.has(Marker::Elsewhere)
        && (start..words.len()).all(|word| !holds_marker(word) || Some(words.text(word)) == marker);
    let takes_text =
        fixed_name && matches!(words.text(start), "basename" | "dirname" | "echo") && describer.class() == Class::Safe;
    if takes_text {
        (start + 1..words.len()).for_each(|word| describer.text(word));
    } else {
        describer.needs_exact_rule(start);
    }
    let feed = if plain { Feed::Input { nul: describer.has_mode("null"), placeholder } } else { Feed::Unknown };
    describer.runs(start, words.len(), feed);
}
