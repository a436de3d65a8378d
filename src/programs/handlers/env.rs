//! `env` and `sudo`: assignments, then a command.

use super::*;

pub(super) fn read(describer: &mut Describer, arguments: &Arguments) {
    let words = describer.words;
    for word in arguments.operands().map(|operand| operand.word) {
        let text = words.text(word);
        if text == "-" {
            continue;
        }
        if !text.contains('=') {
            return describer.command(word);
        }
        if !words.is_literal(word) {
            describer.unlisted(word);
        }
        describer.push(Fact::Assigns(word as u32));
    }
    if describer.has_mode("shell") {
        describer.push(Fact::ScriptInput);
    } else if !describer.has(Marker::Elsewhere) && !describer.has_mode("script") {
        describer.push(Fact::PrintsSecret);
    }
}
