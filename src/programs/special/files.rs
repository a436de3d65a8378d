//! Programs that copy, move, link or unpack files.

use crate::programs::arguments::{Argument, Arguments};
use crate::programs::name::is_usual_suffix;
use crate::programs::reading::Reading;
use crate::programs::table::{Arity, Shape};
use crate::programs::vocabulary::{Mark, Role};
use crate::programs::{Fact, Into, Piece, Transfer, Use, WordKind};

/// `cp`, `mv`, `ln` and their like. The kept value is that of `-t`.
#[inline(never)]
pub(super) fn transfer(reading: &mut Reading, arguments: Arguments) {
    // `install -d`
    if reading.marks.has(Mark::Mode) {
        return arguments
            .operands()
            .for_each(|operand| reading.give(Role::CreateDirectory, Piece::Word(operand.word as u32)));
    }
    // The backup of the destination may get a guarded name.
    if reading.backup_suffix.is_some_and(|suffix| !is_usual_suffix(reading.words.piece(suffix))) {
        reading.push(Fact::UnseenBackup);
    }
    let has = |mark| reading.marks.has(mark);
    let how = match () {
        () if has(Mark::Link) => Transfer::Link,
        () if has(Mark::Move) => Transfer::Move,
        () if has(Mark::Recursive) => Transfer::CopyTree,
        () => Transfer::Copy,
    };
    let operands = arguments.operands().map(|operand| Piece::Word(operand.word as u32));
    let count = operands.clone().count();
    let (sources, to, into) = match (reading.kept, operands.clone().last()) {
        (_, None) => return,
        (Some(directory), _) => (count, directory, Into::Always),
        (None, Some(_)) if count == 1 && how == Transfer::Link => (1, Piece::Fixed("."), Into::Always),
        (None, Some(last)) if has(Mark::NoTargetDirectory) => (count - 1, last, Into::Never),
        (None, Some(last)) => (count - 1, last, if count > 2 { Into::Always } else { Into::Maybe }),
    };
    // All but the last of the destination's words would be sources.
    if matches!(reading.words.kind(to.word()), WordKind::Glob | WordKind::Found | WordKind::Unknown) {
        reading.unlisted(to.word());
        reading.push(Fact::Transfer { how, from: to, to, into: Into::Maybe });
    }
    for from in operands.take(sources) {
        reading.push(Fact::Transfer { how, from, to, into });
        // The copy holds what the links lead to, under ordinary names.
        if how == Transfer::CopyTree && reading.marks.has(Mark::Follow) {
            reading.marks.set(Mark::Hidden);
            reading.give(Role::Search, from);
        }
        // To BSD's `cp`, a source that ends in `/` stands for its contents.
        if how == Transfer::CopyTree && reading.bsd && reading.words.piece(from).ends_with('/') {
            reading.push(Fact::Transfer { how, from, to, into: Into::Never });
        }
    }
}

/// The kept value is the archive, which a `-C` does not affect.
#[inline(never)]
pub(super) fn tar(reading: &mut Reading, arguments: Arguments) {
    let words = reading.words;
    let mut operands = arguments.clone().operands().map(|operand| operand.word).peekable();
    // `tar tzf FILE`
    if operands.next_if_eq(&1).is_some() {
        for letter in words.text(1).bytes() {
            let known = arguments.entry.and_then(|entry| entry.short_option(letter, false));
            let Some(action) = known.filter(|_| words.kind(1) == WordKind::Literal).map(|known| known.action) else {
                reading.doubt(1);
                continue;
            };
            reading.marks.add(action.marks);
            // A letter takes the next word whatever that looks like, so only the word right after is sure to be it.
            let value = (action.arity != Arity::None).then(|| operands.next());
            if !action.listed || value.is_some_and(|word| word != Some(2)) {
                reading.unlisted(1);
            }
            if let Some(word) = value.flatten() {
                reading.give(action.role, Piece::Word(word as u32));
            }
        }
    }
    let (creates, extracts) = (reading.marks.has(Mark::Mode), reading.marks.has(Mark::Change));
    if !reading.marks.has(Mark::List) {
        reading.unlisted(0);
    }
    if let Some(archive) = reading.kept {
        // `host:file` is fetched through a remote shell.
        if reading.literal(archive).is_none_or(|name| name.contains(':')) {
            reading.unlisted(archive.word());
        }
        if reading.literal(archive) != Some("-") {
            reading.give(if creates { Role::Write } else { Role::Read }, archive);
        }
    }
    for argument in Arguments::new(words, arguments.entry, false) {
        if let Argument::Option { known, value: Some(directory), .. } = argument
            && known.action.marks.has(Mark::Given)
        {
            match (extracts, creates) {
                (true, _) => reading.change(Use::WriteTree, directory),
                (_, true) => reading.push(Fact::Enter(directory)),
                _ => {}
            }
        }
    }
    if extracts && !reading.marks.has(Mark::Given) {
        reading.change(Use::WriteTree, Piece::Fixed("."));
    }
    for word in operands {
        reading.give(if creates { Role::Search } else { Role::Mention }, Piece::Word(word as u32));
    }
}

/// Unless it lists, `unzip` unpacks here, or into the directory of a `-d` that may follow the archive.
#[inline(never)]
pub(super) fn unzip(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    let words = reading.words;
    reading.operands(shape, arguments.operands());
    let option = (1..words.len()).find(|&word| words.text(word).starts_with("-d"));
    let directory = match option {
        Some(word) if words.text(word).len() > 2 => Piece::part(word, 2..words.text(word).len()),
        Some(word) if word + 1 < words.len() => Piece::Word(word as u32 + 1),
        _ if reading.marks.has(Mark::List) => return,
        _ => Piece::Fixed("."),
    };
    reading.unlisted(directory.word());
    reading.change(Use::WriteTree, directory);
}
