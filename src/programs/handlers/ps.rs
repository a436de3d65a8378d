//! `ps`, whose letters need no dash.

use super::*;

/// Process numbers, or letters such as `aux`. An `e` among them prints each environment.
pub(super) fn processes(describer: &mut Describer, piece: Piece) {
    describer.require(piece, |text| PS_LETTERS.accepts(text));
    // After an unknown option the word may be a value, such as a user's name.
    if !describer.unsure && describer.words.piece(piece).contains('e') {
        describer.push(Fact::PrintsSecret);
    }
}
