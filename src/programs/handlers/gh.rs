//! `gh api`.

use super::*;

pub(super) fn endpoint(describer: &mut Describer, piece: Piece) {
    let text = describer.words.piece(piece);
    // An unquoted `?` makes a glob, which with no fact of its own must match nothing.
    if describer.words.kind(piece.word()) != WordKind::Glob || !is_endpoint(text) {
        describer.require(piece, is_endpoint);
    }
    let path = text.split('?').next().unwrap_or(text);
    if let Some((before, _)) = path.split_once("/contents/").filter(|(_, file)| !file.is_empty()) {
        describer.uses(Use::Tracked, piece.slice(before.len() + "/contents/".len()..path.len()));
    }
}

fn is_endpoint(text: &str) -> bool {
    let path = text.split('?').next().unwrap_or(text).trim_start_matches('/');
    let is_guarded = |part: &str| GUARDED_ENDPOINT.words().any(|name| name.eq_ignore_ascii_case(part));
    !text.contains("://") && !text.starts_with("//") && ENDPOINT.accepts(path) && !path.split('/').any(is_guarded)
}

/// `gh api` sends a POST once it has a field, unless a method is named.
pub(super) fn api(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    let mut operands = arguments.operands().map(|operand| describer.literal(operand.piece()));
    if operands.next() == Some(Some("graphql")) && operands.next().is_none() && only_queries(describer) {
        return;
    }
    if describer.has_mode("fields") && !describer.has_mode("named-method") {
        describer.unlisted(1);
    }
    describer.operands(mode, arguments.operands());
}

/// Whether a GraphQL call only reads. A change needs the keyword `mutation`, which has no other spelling.
fn only_queries(describer: &Describer) -> bool {
    let mut texts = (1..describer.words.len()).map(|word| describer.literal(Piece::whole(word)));
    let is_query = |query: &str| query.trim_start().starts_with('{') || query.trim_start().starts_with("query");
    let is_harmless = |text: &str| !text.contains("mutation") && !text.contains("Token") && !text.contains("ecret");
    texts.clone().all(|text| text.is_some_and(is_harmless))
        && texts.any(|text| text.and_then(|text| text.strip_prefix("query=")).is_some_and(is_query))
}
