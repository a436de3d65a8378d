//! Names on the project's forge and registries. An address could lead anywhere, so none is listed.

use crate::programs::arguments::Arguments;
use crate::programs::name::{is_made_of, is_one_of};
use crate::programs::reading::Reading;
use crate::programs::table::Shape;
use crate::programs::vocabulary::Mark;

/// A number, a branch, a workflow or `owner/name`. gh takes the first of three parts for a host.
pub(in crate::programs) fn is_item(text: &str) -> bool {
    let names_host = text.matches('/').count() > 1
        && text.split('/').next().is_some_and(|first| first.contains('.') || first == "localhost");
    text.starts_with("https://github.com/") || is_made_of(text, b"-_./# ") && !names_host
}

pub(in crate::programs) fn is_endpoint(text: &str) -> bool {
    let path = text.split('?').next().unwrap_or(text).trim_start_matches('/');
    let first = path.split('/').next().unwrap_or(path);
    !text.contains("://") && !text.starts_with("//") && !path.contains(['%', '\\']) && !path.contains("/..")
        && is_one_of(first, "repos projects search user users orgs rate_limit advisories licenses meta")
        // Webhooks and variables hold credentials.
        && !path.split('/').any(|part| is_one_of(part, "hooks variables secrets secret-scanning triggers"))
}

/// `name`, `name@1.2` or `@scope/name`. npm takes `owner/name` for a git repository.
pub(in crate::programs) fn is_package(text: &str) -> bool {
    let name = text.strip_prefix('@').and_then(|scoped| scoped.split_once('/')).map_or(text, |(_, name)| name);
    !name.starts_with('.') && !text.contains(':') && is_made_of(name, b"-_.@^~<>=*")
}

/// `gh api` sends a POST once it has a field, unless a method is named.
pub(super) fn api(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    if reading.marks.has(Mark::Change) && !reading.marks.has(Mark::List) {
        reading.unlisted(1);
    }
    reading.operands(shape, arguments.operands());
}
