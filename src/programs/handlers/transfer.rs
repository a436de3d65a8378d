//! `cp`, `mv`, `ln` and their like. The kept value is that of `-t`.

use super::*;

pub(super) fn read(describer: &mut Describer, usual: Transfer, arguments: &Arguments) {
    // An unknown option may take the next word, even an option: `rsync --unknown --exclude a b` copies `a` to `b`.
    if describer.unsure || describer.has_mode("unseen") {
        describer.needs_exact_rule(describer.words.len() - 1);
    }
    // `install -d`
    if describer.has_mode("directories") {
        return arguments.operands().for_each(|operand| describer.give(Role::CreateDirectory, operand.piece()));
    }
    // The backup of the destination may get a guarded name.
    if describer.backup_suffix.is_some_and(|suffix| !USUAL_SUFFIX.accepts(describer.words.piece(suffix))) {
        describer.push(Fact::UnseenBackup);
    }
    let copy = if describer.has(Marker::Recursive) { Transfer::CopyTree } else { Transfer::Copy };
    // A hard link gives what a copy gives, and `cp -rs` makes a link for each file of a tree.
    let hows: &[Transfer] = match usual {
        Transfer::Link if describer.has_mode("symbolic") => &[usual],
        Transfer::Link => &[usual, copy],
        Transfer::Copy if describer.has_mode("link") => &[Transfer::Link, copy],
        Transfer::Copy => &[copy],
        _ => &[usual],
    };
    let copies_tree = hows.contains(&Transfer::CopyTree);
    let operands = arguments.operands().map(|operand| operand.piece());
    let count = operands.clone().count();
    let (sources, to, into) = match (describer.kept, operands.clone().last()) {
        (_, None) => return,
        (Some(directory), _) => (count, directory, Into::Always),
        (None, Some(_)) if count == 1 && usual == Transfer::Link => (1, Piece::Fixed("."), Into::Always),
        (None, Some(last)) if describer.has_mode("no-target-directory") => (count - 1, last, Into::Never),
        (None, Some(last)) => (count - 1, last, if count > 2 { Into::Always } else { Into::Maybe }),
    };
    if describer.has_mode("parents") {
        create_parents(describer, to);
    }
    let is_rsync = describer.entry.handler == Some(Handler::Rsync);
    // In `cp a *.txt`, all but the last match would be sources.
    if describer.words.may_be_several(to.word()) {
        describer.unlisted(to.word());
        describer.push(Fact::Transfer { how: hows[0], from: to, to, into: Into::Maybe });
    }
    for from in operands.take(sources) {
        let ends_in_slash = |piece| describer.words.piece(piece).ends_with('/');
        // To rsync and to BSD's `cp`, a source that ends in `/` stands for its contents. rsync makes a missing destination
        // to put a directory in.
        let places: &[Into] = match (is_rsync, ends_in_slash(from)) {
            (true, true) => &[Into::Never],
            (true, false) if into == Into::Always || ends_in_slash(to) => &[Into::Always],
            (true, false) => &[Into::Maybe, Into::Always],
            (false, true) if copies_tree && describer.bsd => &[into, Into::Never],
            // `ln -n` replaces a link to a directory.
            (false, _) if into == Into::Maybe && describer.has_mode("replaces-link") && !ends_in_slash(to) => {
                &[into, Into::Never]
            }
            (false, _) => &[into],
        };
        for &how in hows {
            places.iter().for_each(|&into| describer.push(Fact::Transfer { how, from, to, into }));
        }
        // The copy holds what the links lead to, under ordinary names.
        if copies_tree && describer.has(Marker::Follow) {
            describer.marks.set(Marker::Hidden);
            describer.give(Role::Search, from);
        }
    }
}

/// `install -D` first makes the directory of its destination, or that of `-t`.
fn create_parents(describer: &mut Describer, to: Piece) {
    let text = describer.words.piece(to);
    let end = if describer.kept.is_some() { Some(text.len()) } else { text.rfind('/').filter(|&end| end > 0) };
    if let Some(end) = end {
        describer.give(Role::CreateDirectory, to.slice(0..end));
    }
}
