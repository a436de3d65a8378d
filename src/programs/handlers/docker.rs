//! docker, podman and nerdctl, where they differ.

use super::*;

/// Only docker prints its version without setting up its state.
pub(super) fn read(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    if describer.has_mode("version") && describer.words.len() > 2 {
        describer.unlisted(1);
    } else if describer.has_mode("version") && bare_name(describer.words.text(0)) != "docker" {
        describer.instead = Some(Class::Preset(Preset::Dev));
    }
    describer.operands(mode, arguments.operands());
}

/// A hash, a number or a branch may follow the name's colon: `app:$(git rev-parse --short HEAD)`.
pub(super) fn tag(describer: &mut Describer, piece: Piece) {
    let (words, word) = (describer.words, piece.word());
    let is_name_known = words.is_literal(word)
        || matches!(words.kind(word), WordKind::Shaped(_)) && words.text(word)[..words.known_start(word)].contains(':');
    if is_name_known && IMAGE_TAG.accepts(words.piece(piece)) {
        describer.text(word);
    } else {
        describer.refuse(piece);
    }
}
