//! Python's `unittest`.

use super::*;

pub(super) fn test_name(describer: &mut Describer, piece: Piece) {
    describer.require(piece, is_test_name);
    describer.give(Role::Execute, piece);
}

/// unittest calls whatever a dotted name leads to, such as `os.environ.copy` or `http.server.test`.
fn is_test_name(name: &str) -> bool {
    let says_test = |part: &str| part != "test" && (part.contains("test") || part.contains("Test"));
    let Some((before, last)) = name.rsplit_once('.') else { return true };
    let is_class =
        last.starts_with(|first: char| first.is_ascii_uppercase()) && before.rsplit('.').next().is_some_and(says_test);
    name.contains('/') || last == "py" || before.is_empty() || says_test(last) || is_class
}
