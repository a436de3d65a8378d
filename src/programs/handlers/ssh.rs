//! The settings of `ssh` and `scp`.

use super::*;

/// `-o 'ProxyCommand nc %h %p'` and its like run a script.
pub(crate) fn setting(describer: &mut Describer, piece: Piece) {
    let text = describer.words.piece(piece);
    let name = text.trim_start().split(['=', ' ', '\t']).next().unwrap_or_default();
    let value = text.trim_start()[name.len()..].trim_start_matches(['=', ' ', '\t']);
    if name.as_bytes().last_chunk::<7>().is_some_and(|end| end.eq_ignore_ascii_case(b"command")) {
        describer.launch(piece.slice(text.len() - value.len()..text.len()));
    }
}
