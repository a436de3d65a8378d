//! `tar`. The kept value is the archive, which a `-C` does not affect.

use super::*;

pub(super) fn read(describer: &mut Describer, arguments: &Arguments) {
    let words = describer.words;
    let mut operands = arguments.operands().map(|operand| operand.word).peekable();
    // `tar tzf FILE`
    if operands.next_if_eq(&1).is_some() {
        for letter in words.text(1).bytes() {
            let catalog = describer.catalog;
            let row = catalog.option(describer.entry, &[b'-', letter], false).filter(|_| words.is_literal(1));
            let Some(known) = row.map(|row| &catalog.options[row as usize]) else {
                describer.may_be_any_option(1);
                continue;
            };
            describer.marks.add(known.marks);
            describer.switch_on(catalog.text(known.mode));
            // A letter takes the next word whatever that looks like, so only the `F` of `tar tf F` is sure to be it.
            let value = (known.arity != Arity::Nothing).then(|| operands.next());
            if !known.listed || value.is_some_and(|word| word != Some(2)) {
                describer.unlisted(1);
            }
            if let Some(word) = value.flatten() {
                describer.fill(known.slot, Piece::whole(word));
            }
        }
    }
    let (creates, extracts) = (describer.has_mode("create"), describer.has_mode("extract"));
    if !describer.has_mode("listing") {
        describer.unlisted(0);
    }
    if let Some(archive) = describer.kept {
        // `host:file` is fetched through a remote shell.
        if describer.literal(archive).is_none_or(|name| name.contains(':')) {
            describer.unlisted(archive.word());
        }
        if describer.literal(archive) != Some("-") {
            describer.give(if creates { Role::Write } else { Role::Read }, archive);
        }
    }
    for option in arguments.options() {
        if let Some(directory) = option.value.filter(|_| describer.mode_of(&option) == "directory") {
            match (extracts, creates) {
                (true, _) => describer.change(Use::WriteTree, directory),
                (_, true) => describer.push(Fact::Enter(directory)),
                _ => {}
            }
        }
    }
    if extracts && !describer.has_mode("directory") {
        describer.change(Use::WriteTree, Piece::Fixed("."));
    }
    for word in operands {
        describer.give(if creates { Role::Search } else { Role::Mention }, Piece::whole(word));
    }
}
