//! `dd`, whose operands are `NAME=value`.

use super::*;

pub(super) fn operand(describer: &mut Describer, piece: Piece) {
    let text = describer.words.piece(piece);
    match text.split_once('=') {
        Some(("if", _)) => describer.uses(Use::Read, piece.slice(3..text.len())),
        Some(("of", _)) => describer.change(Use::Write, piece.slice(3..text.len())),
        _ => describer.uses(Use::Mention, piece),
    }
}
