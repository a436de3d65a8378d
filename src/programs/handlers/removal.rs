//! Programs that can remove a whole tree, or change all in it.

use super::*;

pub(super) fn chmod(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    describer.operands(mode, arguments.operands());
    let paths = arguments.operands().skip(usize::from(!describer.has(Marker::Given)));
    for path in paths {
        // It also changes what the links in the tree lead to.
        if describer.has(Marker::Follow) {
            describer.needs_exact_rule(path.word);
        }
        if mode.needed_marks.has(Marker::Recursive) {
            loses(describer, Loss::Modes, path);
        // A plain write to `/dev/null` or a standard stream does not count, but a new mode there lasts.
        } else if describer.words.text(path.word).starts_with("/dev/") {
            describer.uses(Use::WriteTree, path.piece());
        }
    }
}

/// With `--delete`, rsync removes from its destination what the sources lack.
pub(super) fn rsync(describer: &mut Describer, arguments: &Arguments) {
    transfer::read(describer, Transfer::Copy, arguments);
    let words = describer.words;
    let is_local = |path: &Operand| !words.text(path.word).split('/').next().is_some_and(|host| host.contains(':'));
    let Some(destination) = arguments.operands().skip(1).last().filter(is_local) else { return };
    if !describer.has_mode("delete") || describer.has_mode("dry-run") {
        return;
    }
    for option in arguments.options() {
        if let Some(name) = option.value.filter(|_| describer.mode_of(&option) == "spared") {
            let (text, name) = (words.piece(name), name.slice(0..words.piece(name).trim_end_matches('/').len()));
            let name = name.slice(usize::from(text.len() > 1 && text.starts_with('/'))..words.piece(name).len());
            describer.push(Fact::Filter(Filter::Exclude, name));
            describer.push(Fact::Filter(Filter::ExcludeDirectory, name));
        }
    }
    for source in arguments.operands().filter(|source| source.word != destination.word) {
        describer.push(Fact::Filter(Filter::Source, source.piece()));
    }
    loses(describer, Loss::Extra, destination);
}

/// A rule names the loss only by spelling out the path.
fn loses(describer: &mut Describer, of: Loss, path: Operand) {
    if describer.words.may_be_as_written(path.word) {
        describer.uses(Use::Loss { of, named_by: u8::try_from(path.word + 1).unwrap_or(u8::MAX) }, path.piece());
    }
}
