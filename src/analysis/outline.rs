//! A script as one line of words and operators, free of its quoting, spacing, comments and heredocs. A deny rule that
//! names more than one command is outlined in the same way, and matched against it.

use alloc::string::String;

use crate::programs::bare_name;
use crate::syntax::{Ast, Kind, Node, RedirectOp};

/// Stands before and after each command.
pub(crate) const EDGE: char = '\u{1}';

pub(crate) fn write(out: &mut String, ast: &Ast<'_>) {
    write_command(out, ast.root(), ast.source());
}

fn write_command(out: &mut String, node: Node<'_>, source: &str) {
    let (before, between, after) = match node.kind() {
        Kind::Simple => return write_simple(out, node, source),
        Kind::Redirect(op) => return write_redirect(out, node, op, source),
        Kind::List => ("", ";", ""),
        Kind::Pipeline => ("", "|", ""),
        Kind::And => ("&&", "", ""),
        Kind::Or => ("||", "", ""),
        Kind::Background => ("", "", "&"),
        Kind::Subshell | Kind::CommandSubstitution { .. } | Kind::ProcessSubstitution { .. } => ("(", "", ")"),
        _ => ("", "", ""),
    };
    out.push_str(before);
    for (index, child) in node.children().enumerate() {
        if index > 0 {
            out.push_str(between);
        }
        write_command(out, child, source);
    }
    out.push_str(after);
}

fn write_simple(out: &mut String, command: Node<'_>, source: &str) {
    let words = command.children().filter(|child| matches!(child.kind(), Kind::Literal | Kind::Word));
    out.push(EDGE);
    for (index, word) in words.enumerate() {
        if index > 0 {
            out.push('\0');
        }
        match word.kind() {
            Kind::Literal if index == 0 => out.push_str(bare_name(word.text())),
            _ => write_nested_word(out, word, source),
        }
    }
    out.push(EDGE);
    for child in command.children() {
        match child.kind() {
            Kind::Redirect(op) => write_redirect(out, child, op, source),
            Kind::Assignment { .. } => write_command(out, child, source),
            _ => {}
        }
    }
}

fn write_redirect(out: &mut String, redirect: Node<'_>, op: RedirectOp, source: &str) {
    let Some(target) = redirect.first_child() else { return };
    let operator = match op {
        RedirectOp::Heredoc | RedirectOp::HereString => return write_command(out, target, source),
        // Copying a descriptor or dropping errors does not make it another command.
        _ if target.kind() == Kind::Literal && matches!(target.text(), "1" | "2" | "/dev/null") => return,
        RedirectOp::Read | RedirectOp::CopyInput => '<',
        _ => '>',
    };
    out.push(operator);
    write_nested_word(out, target, source);
    out.push(EDGE);
}

fn write_nested_word(out: &mut String, word: Node<'_>, source: &str) {
    write_parts(out, word, |out, part| match part.kind() {
        Kind::Parameter { .. } => out.extend(["$", part.text()]),
        _ => write_command(out, part, source),
    });
}

/// Appends a word without its quotes, and with its expansions as they are written.
pub(super) fn write_word(out: &mut String, word: Node<'_>, source: &str) {
    write_parts(out, word, |out, part| out.push_str(&source[part.span().range()]));
}

fn write_parts(out: &mut String, word: Node<'_>, expansion: impl Fn(&mut String, Node<'_>)) {
    if word.kind() == Kind::Literal {
        out.push_str(word.text());
    }
    for part in word.children() {
        match part.kind() {
            Kind::Text { .. } | Kind::AnsiC => out.push_str(part.text()),
            Kind::LocaleMark => {}
            _ => expansion(out, part),
        }
    }
}
