//! Names on the project's forge and registries. An address could lead anywhere, so none is listed.

use crate::programs::arguments::Arguments;
use crate::programs::name::{is_made_of, is_one_of};
use crate::programs::reading::Reading;
use crate::programs::table::Shape;
use crate::programs::vocabulary::Mark;
use crate::programs::{Fact, Piece, Use, WordKind};

/// A number, a branch, a workflow or `owner/name`. gh takes the first of three parts for a host.
pub(in crate::programs) fn is_item(text: &str) -> bool {
    let names_host = text.matches('/').count() > 1
        && text.split('/').next().is_some_and(|first| first.contains('.') || first == "localhost");
    text.starts_with("https://github.com/") || is_made_of(text, b"-_./# ") && !names_host
}

pub(in crate::programs) fn is_repository(text: &str) -> bool {
    is_item(text) && (text.matches('/').count() < 2 || text.starts_with("https://"))
}

/// `name=value`, where the value is no `@FILE` and no query.
pub(in crate::programs) fn is_plain_field(text: &str) -> bool {
    is_made_of(text, b"-_./={}") && !text.starts_with("query")
}

pub(in crate::programs) fn endpoint(reading: &mut Reading, piece: Piece) {
    let text = reading.words.piece(piece);
    // An unquoted `?` makes a glob, which with no fact of its own must match nothing.
    if reading.words.kind(piece.word()) != WordKind::Glob || !is_endpoint(text) {
        reading.require(piece, is_endpoint);
    }
    let path = text.split('?').next().unwrap_or(text);
    if let Some((before, _)) = path.split_once("/contents/").filter(|(_, file)| !file.is_empty()) {
        reading.push(Fact::Path(Use::Tracked, piece.slice(before.len() + "/contents/".len()..path.len())));
    }
}

fn is_endpoint(text: &str) -> bool {
    const GUARDED: &str = "hooks variables secrets secret-scanning triggers organization-variables organization-secrets credential-authorizations";
    let path = text.split('?').next().unwrap_or(text).trim_start_matches('/');
    let first = path.split('/').next().unwrap_or(path);
    !text.contains("://") && !text.starts_with("//") && !path.contains(['%', '\\', '#']) && !path.contains("/..")
        && is_one_of(first, "repos projects search user users orgs rate_limit advisories licenses meta")
        // Webhooks and variables hold credentials.
        && !path.split('/').any(|part| GUARDED.split(' ').any(|name| name.eq_ignore_ascii_case(part)))
}

/// `name`, `name@1.2` or `@scope/name`. npm takes `owner/name` for a git repository.
pub(in crate::programs) fn is_package(text: &str) -> bool {
    let name = text.strip_prefix('@').and_then(|scoped| scoped.split_once('/')).map_or(text, |(_, name)| name);
    !name.starts_with('.') && !text.contains(':') && is_made_of(name, b"-_.@^~<>=*")
}

/// `gh api` sends a POST once it has a field, unless a method is named.
#[inline(never)]
pub(super) fn api(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    let mut operands = arguments.clone().operands().map(|operand| reading.literal(Piece::Word(operand.word as u32)));
    if operands.next() == Some(Some("graphql")) && operands.next().is_none() && only_queries(reading) {
        return;
    }
    if reading.marks.has(Mark::Change) && !reading.marks.has(Mark::List) {
        reading.unlisted(1);
    }
    reading.operands(shape, arguments.operands());
}

/// Whether a GraphQL call only reads. A change needs the keyword `mutation`, which has no other spelling.
fn only_queries(reading: &Reading) -> bool {
    let mut texts = (1..reading.words.len()).map(|word| reading.literal(Piece::Word(word as u32)));
    let is_query = |query: &str| query.trim_start().starts_with('{') || query.trim_start().starts_with("query");
    let is_harmless = |text: &str| !text.contains("mutation") && !text.contains("Token") && !text.contains("ecret");
    texts.clone().all(|text| text.is_some_and(is_harmless))
        && texts.any(|text| text.and_then(|text| text.strip_prefix("query=")).is_some_and(is_query))
}
