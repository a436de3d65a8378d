//! The parser, through its public API.

mod limits;
mod notes;
mod printing;
mod properties;
mod trees;

use shvet::syntax::{Kind, Node, Parser};

/// Calls `visit` on `node` and everything under it, parents first.
fn walk<'a>(node: Node<'a>, visit: &mut impl FnMut(Node<'a>)) {
    visit(node);
    node.children().for_each(|child| walk(child, visit));
}

/// What `pick` finds among the nodes of a command.
fn collect<T>(command: &str, mut pick: impl FnMut(Node<'_>) -> Option<T>) -> Vec<T> {
    let mut found = Vec::new();
    walk(Parser::new().parse(command).root(), &mut |node| found.extend(pick(node)));
    found
}

/// The codes of a command's `Opaque` nodes and `Divergent` markers.
fn codes(command: &str) -> Vec<&'static str> {
    collect(command, |node| match node.kind() {
        Kind::Opaque(reason) => Some(reason.code()),
        Kind::Divergent(divergence) => Some(divergence.code()),
        _ => None,
    })
}

/// The literal words of each simple command, joined by spaces.
fn simple_commands(command: &str) -> Vec<String> {
    collect(command, |node| {
        let words = node.children().filter(|word| word.kind() == Kind::Literal).map(Node::text);
        (node.kind() == Kind::Simple).then(|| words.collect::<Vec<_>>().join(" "))
    })
}
