//! Programs that start others in ways of their own: `env`, `xargs`, the shells and shvet itself.

use crate::programs::arguments::{Argument, Arguments};
use crate::programs::name::is_one_of;
use crate::programs::reading::Reading;
use crate::programs::table::Shape;
use crate::programs::vocabulary::Mark;
use crate::programs::{Class, Fact, Feed, Piece, WordKind, bare_name};

/// `env` and `sudo`: assignments, then a command.
#[inline(never)]
pub(super) fn env(reading: &mut Reading, arguments: Arguments) {
    let words = reading.words;
    for word in arguments.operands().map(|operand| operand.word) {
        let text = words.text(word);
        if text == "-" {
            continue;
        }
        if !text.contains('=') {
            return reading.command(word);
        }
        if words.kind(word) != WordKind::Literal {
            reading.unlisted(word);
        }
        reading.push(Fact::Assigns(word as u32));
    }
    if reading.marks.has(Mark::Mode) {
        reading.push(Fact::ScriptInput);
    } else if !reading.marks.has(Mark::Elsewhere) && !reading.marks.has(Mark::Given) {
        reading.push(Fact::PrintsSecret);
    }
}

/// `nix develop … -c COMMAND…`
pub(super) fn after_option(reading: &mut Reading) {
    let words = reading.words;
    reading.mention_from(1);
    if let Some(option) = (1..words.len() - 1).find(|&word| is_one_of(words.text(word), "-c --command")) {
        reading.command(option + 1);
    }
}

#[inline(never)]
pub(super) fn xargs(reading: &mut Reading, arguments: Arguments) {
    let words = reading.words;
    let program = arguments.entry;
    let Some(start) = arguments.operands().next().map(|operand| operand.word) else {
        return reading.push(Fact::RunsEcho);
    };
    let placeholder = reading.marks.has(Mark::Replace).then(|| reading.kept.unwrap_or(Piece::Fixed("{}")));
    let marker = placeholder.map(|piece| reading.literal(piece).unwrap_or_default());
    let holds_marker = |word: usize| marker.is_some_and(|marker| words.text(word).contains(marker));
    let fixed_name = words.kind(start) == WordKind::Literal && !holds_marker(start);
    // A later `-L`, `-n2` or second `-I` cancels the placeholder.
    let competes = |argument: &Argument| match *argument {
        Argument::Option { known, value, .. } => {
            let is_one = value.is_some_and(|value| reading.literal(value) == Some("1"));
            known.action.marks.has(Mark::Replace)
                || known.action.marks.has(Mark::Mode)
                || known.action.marks.has(Mark::List) && !is_one
        }
        _ => false,
    };
    let is_cancelled = placeholder.is_some() && Arguments::new(words, program, false).filter(competes).count() > 1;
    let plain = fixed_name
        && !is_cancelled
        && reading.class() == Class::Safe
        && !reading.marks.has(Mark::Elsewhere)
        && (start..words.len()).all(|word| !holds_marker(word) || Some(words.text(word)) == marker);
    let takes_text =
        fixed_name && is_one_of(words.text(start), "basename dirname echo") && reading.class() == Class::Safe;
    if takes_text {
        (start + 1..words.len()).for_each(|word| reading.text(word));
    } else {
        reading.raise(Class::Launcher, start);
    }
    let feed = if plain { Feed::Input { nul: reading.marks.has(Mark::Null), placeholder } } else { Feed::Unknown };
    reading.runs(start, words.len(), feed);
}

#[inline(never)]
pub(super) fn shell(reading: &mut Reading, arguments: Arguments) {
    let words = reading.words;
    if !is_one_of(bare_name(words.text(0)), "sh bash dash zsh") {
        reading.unlisted(0);
    }
    let Some(mut word) = arguments.operands().next().map(|operand| operand.word) else {
        return reading.push(Fact::ScriptInput);
    };
    // `+x` is an option too, after which the parser sees no more of them.
    let mut has_script = reading.marks.has(Mark::Given);
    while word < words.len() && words.text(word).starts_with(['+', '-']) {
        let option = words.text(word);
        reading.unlisted(word);
        has_script |= !option.starts_with("--") && option.contains('c');
        word += 1 + usize::from(!option.starts_with("--") && option.ends_with(['o', 'O']));
    }
    if has_script && word + 1 < words.len() {
        reading.unlisted(0);
    }
    let piece = Piece::Word(word as u32);
    if word >= words.len() || !has_script && (reading.marks.has(Mark::Mode) || words.text(word) == "/dev/stdin") {
        reading.push(Fact::ScriptInput);
    } else {
        reading.push(if has_script { Fact::Script(piece) } else { Fact::ScriptFile(piece) });
    }
    reading.mention_from(word + 1);
}

/// An option that is not known, such as `check --prompt`, may store a grant.
pub(super) fn shvet(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    if reading.unsure {
        reading.raise(Class::OwnSettings, 1);
    }
    reading.operands(shape, arguments.operands());
}
