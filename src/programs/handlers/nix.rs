//! `nix develop … -c COMMAND…`

use super::*;

pub(super) fn read(describer: &mut Describer) {
    let words = describer.words;
    describer.mention_from(1);
    if let Some(option) = (1..words.len() - 1).find(|&word| matches!(words.text(word), "-c" | "--command")) {
        describer.command(option + 1);
    }
}
