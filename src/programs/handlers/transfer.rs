//! `cp`, `mv`, `ln` and their like. The kept value is that of `-t`.

use super::*;

pub(super) fn read(describer: &mut Describer, usual: Transfer, arguments: &Arguments) {
    // `install -d`
    if describer.has_mode("directories") {
        return arguments.operands().for_each(|operand| describer.give(Role::CreateDirectory, operand.piece()));
    }
    // The backup of the destination may get a guarded name.
    if describer.backup_suffix.is_some_and(|suffix| !USUAL_SUFFIX.accepts(describer.words.piece(suffix))) {
        describer.push(Fact::UnseenBackup);
    }
    let how = match usual {
        _ if describer.has_mode("link") => Transfer::Link,
        Transfer::Copy if describer.has(Marker::Recursive) => Transfer::CopyTree,
        _ => usual,
    };
    let operands = arguments.operands().map(|operand| operand.piece());
    let count = operands.clone().count();
    let (sources, to, into) = match (describer.kept, operands.clone().last()) {
        (_, None) => return,
        (Some(directory), _) => (count, directory, Into::Always),
        (None, Some(_)) if count == 1 && how == Transfer::Link => (1, Piece::Fixed("."), Into::Always),
        (None, Some(last)) if describer.has_mode("no-target-directory") => (count - 1, last, Into::Never),
        (None, Some(last)) => (count - 1, last, if count > 2 { Into::Always } else { Into::Maybe }),
    };
    // In `rsync a b --unknown 5`, the destination may be `b`.
    let may_end_earlier = count > 2 && arguments.operands().last().is_some_and(|last| last.maybe_value);
    if may_end_earlier || describer.has_mode("unseen") {
        describer.needs_exact_rule(to.word());
    }
    let is_rsync = describer.entry.handler == Some(Handler::Rsync);
    // In `cp a *.txt`, all but the last match would be sources.
    if describer.words.may_be_several(to.word()) {
        describer.unlisted(to.word());
        describer.push(Fact::Transfer { how, from: to, to, into: Into::Maybe });
    }
    for from in operands.take(sources) {
        let ends_in_slash = |piece| describer.words.piece(piece).ends_with('/');
        // To rsync and to BSD's `cp`, a source that ends in `/` stands for its contents. rsync makes a missing destination
        // to put a directory in.
        let places: &[Into] = match (is_rsync, ends_in_slash(from)) {
            (true, true) => &[Into::Never],
            (true, false) if into == Into::Always || ends_in_slash(to) => &[Into::Always],
            (true, false) => &[Into::Maybe, Into::Always],
            (false, true) if how == Transfer::CopyTree && describer.bsd => &[into, Into::Never],
            (false, _) => &[into],
        };
        places.iter().for_each(|&into| describer.push(Fact::Transfer { how, from, to, into }));
        // The copy holds what the links lead to, under ordinary names.
        if how == Transfer::CopyTree && describer.has(Marker::Follow) {
            describer.marks.set(Marker::Hidden);
            describer.give(Role::Search, from);
        }
    }
}
