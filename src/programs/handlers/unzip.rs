//! `unzip`.

use super::*;

/// Unless it lists, `unzip` unpacks here, or into the directory of a `-d` that may follow the archive.
pub(super) fn read(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    let words = describer.words;
    describer.operands(mode, arguments.operands());
    let option = (1..words.len()).find(|&word| words.text(word).starts_with("-d"));
    let directory = match option {
        Some(word) if words.text(word).len() > 2 => Piece::part(word, 2..words.text(word).len()),
        Some(word) if word + 1 < words.len() => Piece::whole(word + 1),
        _ if describer.has_mode("listing") => return,
        _ => Piece::Fixed("."),
    };
    describer.unlisted(directory.word());
    describer.change(Use::WriteTree, directory);
}
