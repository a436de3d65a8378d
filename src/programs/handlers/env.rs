//! `env` and `sudo`: assignments, then a command.

use super::*;
use crate::programs::flow::is_secret_name;
use crate::programs::{Variable, variable};

pub(super) fn read(describer: &mut Describer, arguments: &Arguments) {
    let words = describer.words;
    // Without a token, a program can only do less.
    let is_spare = |name: &str| variable(name) != Variable::Sensitive || is_secret_name(name);
    let drops_settings = |option: GivenOption| {
        describer.mode_of(&option) == "unsets"
            && !option.value.and_then(|name| describer.literal(name)).is_some_and(is_spare)
    };
    if describer.has_mode("clears") || arguments.options().any(drops_settings) {
        describer.push(Fact::DropsSettings);
    }
    for word in arguments.operands().map(|operand| operand.word) {
        let text = words.text(word);
        if text == "-" {
            describer.push(Fact::DropsSettings);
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
