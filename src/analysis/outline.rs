//! A script as one line of words and operators, free of its quoting, spacing, comments and heredocs. A deny rule that
//! names more than one command is outlined in the same way, and matched against it.

use alloc::string::String;

use crate::programs::bare_name;
use crate::syntax::{Ast, Kind, Node, RedirectOp, Span};

/// Stands before and after each command.
pub(crate) const EDGE: char = '\u{1}';

/// Where a simple command starts, and where the name of a command that it launches does.
pub(crate) type Launched = (u32, u32);

/// Appends the outline of a script, in which each of the sorted `launches` turns `sudo sh` into `sh`.
pub(crate) fn write(out: &mut String, ast: &Ast<'_>, launches: &[Launched]) {
    write_command(out, ast.root(), launches);
}

fn write_command(out: &mut String, node: Node<'_>, launches: &[Launched]) {
    let (before, between, after) = match node.kind() {
        Kind::Simple => return write_simple(out, node, launches),
        Kind::Redirect(op) => return write_redirect(out, node, op, launches),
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
        write_command(out, child, launches);
    }
    out.push_str(after);
}

fn write_simple(out: &mut String, command: Node<'_>, launches: &[Launched]) {
    let words = command.children().filter(|child| matches!(child.kind(), Kind::Literal | Kind::Word));
    let Span { start, end } = command.span();
    let name_start = match launches[..launches.partition_point(|&(launcher, _)| launcher <= start)] {
        [.., (launcher, inner_name)] if launcher == start && inner_name < end => inner_name,
        _ => 0,
    };
    out.push(EDGE);
    for (index, word) in words.skip_while(|word| word.span().start < name_start).enumerate() {
        if index > 0 {
            out.push('\0');
        }
        match word.kind() {
            Kind::Literal if index == 0 => out.push_str(bare_name(word.text())),
            _ => write_nested_word(out, word, launches),
        }
    }
    out.push(EDGE);
    for child in command.children() {
        match child.kind() {
            Kind::Redirect(op) => write_redirect(out, child, op, launches),
            Kind::Assignment { .. } => write_command(out, child, launches),
            _ => {}
        }
    }
}

fn write_redirect(out: &mut String, redirect: Node<'_>, op: RedirectOp, launches: &[Launched]) {
    let Some(target) = redirect.first_child() else { return };
    let operator = match op {
        RedirectOp::Heredoc | RedirectOp::HereString => return write_command(out, target, launches),
        // Copying a descriptor or dropping errors does not make it another command.
        _ if target.kind() == Kind::Literal && matches!(target.text(), "1" | "2" | "/dev/null") => return,
        RedirectOp::Read | RedirectOp::CopyInput => '<',
        _ => '>',
    };
    out.push(operator);
    write_nested_word(out, target, launches);
    out.push(EDGE);
}

fn write_nested_word(out: &mut String, word: Node<'_>, launches: &[Launched]) {
    write_parts(out, word, |out, part| match part.kind() {
        Kind::Parameter { .. } => out.extend(["$", part.text()]),
        _ => write_command(out, part, launches),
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
