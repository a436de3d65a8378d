//! `cmake`.

use super::*;
use crate::programs::task_name::ships_or_wipes;

/// `cmake -E chdir DIR COMMAND…` runs a command, and the words after `--` are options of make's or ninja's.
pub(super) fn read(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    let words = describer.words;
    for operand in arguments.operands() {
        let (word, text) = (operand.word, words.text(operand.word));
        if describer.has_mode("command") && text == "chdir" && word + 2 < words.len() {
            return describer.runs(word + 2, words.len(), Feed::Unknown);
        } else if operand.after_dashes && text.starts_with('-') && !NATIVE_BUILD_FLAG.accepts(text) {
            describer.unlisted(word);
        } else if matches!(words.text(word - 1), "--version" | "--help") {
            // It overwrites the file with what it would have printed.
            describer.unlisted(word);
            describer.uses(Use::Write, operand.piece());
        }
    }
    // A build preset names targets. In its name, `release` is a kind of build.
    let is_task = |part: &str| !part.eq_ignore_ascii_case("release") && ships_or_wipes(part);
    for option in arguments.options() {
        if let Some(name) =
            option.value.filter(|_| describer.mode_of(&option) == "preset" && describer.has_mode("build"))
        {
            describer.require(name, |name| !name.split(['-', '_', '.', ',']).any(is_task));
        }
    }
    describer.operands(mode, arguments.operands());
}
