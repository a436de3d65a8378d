//! Whether a place in a script is reached for certain, as far as its `case` arms and functions go.

use crate::programs::Words;
use crate::syntax::{Ast, Kind, Node, Span};

/// How many functions deep a call is followed.
const MAX_CALLS: u32 = 4;

/// Whether a script that is given `arguments` comes to `place`. An arm counts if an argument names it, and a function if
/// something that is reached calls it.
pub(crate) fn is_reached(script: &Ast<'_>, place: Span, arguments: Words<'_>) -> bool {
    reaches(script.root(), script.root(), place, arguments, MAX_CALLS)
}

fn reaches(root: Node<'_>, node: Node<'_>, place: Span, arguments: Words<'_>, calls_left: u32) -> bool {
    let is_open = match node.kind() {
        Kind::CaseArm { .. } => {
            let is_given = |pattern: Node<'_>| (1..arguments.len()).any(|word| arguments.text(word) == pattern.text());
            node.children().filter(|pattern| pattern.kind() == Kind::Literal).any(is_given)
        }
        Kind::Function => {
            let is_called = &mut |call: Span| reaches(root, root, call, arguments, calls_left - 1);
            calls_left > 0 && any_call(root, node.text(), &mut 2, is_called)
        }
        _ => true,
    };
    let holder = node.children().find(|child| child.span().start <= place.start && place.end <= child.span().end);
    is_open && holder.is_none_or(|child| reaches(root, child, place, arguments, calls_left))
}

/// Whether `test` holds for one of the first few commands under `node` that have this name.
fn any_call(node: Node<'_>, name: &str, tries_left: &mut u32, test: &mut dyn FnMut(Span) -> bool) -> bool {
    if node.kind() == Kind::Simple && node.first_child().is_some_and(|first| first.text() == name) && *tries_left > 0 {
        *tries_left -= 1;
        return test(node.span());
    }
    node.children().any(|child| any_call(child, name, tries_left, test))
}
