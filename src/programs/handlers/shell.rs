//! The shells.

use super::*;

pub(super) fn read(describer: &mut Describer, arguments: &Arguments) {
    let words = describer.words;
    if !matches!(bare_name(words.text(0)), "sh" | "bash" | "dash" | "zsh") {
        describer.unlisted(0);
    }
    if describer.has_mode("syntax") {
        // zsh expands some words even so, and a later `+n` would switch running on again.
        let is_file = |word| words.may_be_as_written(word) && !words.text(word).starts_with(['+', '-', '*', '?', '[']);
        let names_script = words.len() > 2 && is_file(2);
        if names_script && words.text(1) == "-n" && bare_name(words.text(0)) != "zsh" {
            describer.instead = Some(Class::Safe);
            if !words.text(2).contains('/') {
                describer.uses(Use::OnPath, Piece::whole(2));
            }
            return (2..words.len()).for_each(|word| describer.give(Role::Read, Piece::whole(word)));
        }
        describer.unlisted(1);
    }
    let Some(mut word) = arguments.operands().next().map(|operand| operand.word) else {
        return describer.push(Fact::ScriptInput);
    };
    // `+x` is an option too, after which the parser sees no more of them.
    let mut has_script = describer.has_mode("script");
    while word < words.len() && words.text(word).starts_with(['+', '-']) {
        let option = words.text(word);
        describer.unlisted(word);
        has_script |= !option.starts_with("--") && option.contains('c');
        word += 1 + usize::from(!option.starts_with("--") && option.ends_with(['o', 'O']));
    }
    if has_script && word + 1 < words.len() {
        describer.unlisted(0);
    }
    let piece = Piece::whole(word);
    if word >= words.len() || !has_script && (describer.has_mode("stdin") || words.text(word) == "/dev/stdin") {
        describer.push(Fact::ScriptInput);
    } else {
        describer.push(if has_script { Fact::Script(piece) } else { Fact::ScriptFile(piece) });
    }
    describer.mention_from(word + 1);
}
