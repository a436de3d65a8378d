//! The commands of a substitution that every shell reads alike.
//!
//! bash prints a substitution back to text and parses that again, which loses or moves parts of many forms. Before 5.2
//! it guesses where one ends. So only the forms listed here go unmarked, in backticks too.

use super::cursor::Cursor;
use crate::syntax::arena::{Chain, Id, Slot};
use crate::syntax::lexer::DIGIT;
use crate::syntax::{Divergence, Kind, RedirectOp};

impl Cursor<'_> {
    /// The list inside `$(…)`, `<(…)` or backticks.
    pub fn substituted_script(&mut self) -> Id {
        let list = self.nested(Self::script);
        if !self.is_plain_command(&self.arena[list]) {
            self.diverge(Divergence::Reprinted, self.arena[list].span.range());
        }
        list
    }

    /// Lists and pipelines of simple commands. A substitution in one of their words answers for itself.
    fn is_plain_command(&self, command: &Slot) -> bool {
        match command.kind {
            Kind::List | Kind::AndOr | Kind::And | Kind::Or | Kind::Pipeline => {
                self.children(command).all(|child| self.is_plain_command(child))
            }
            Kind::Simple => self.is_plain_simple(command),
            // These are marks already.
            Kind::Opaque(_) | Kind::Divergent(_) => true,
            _ => false,
        }
    }

    /// Redirects are printed last, and a heredoc's body after the next `|`. Either can make a keyword of a name.
    fn is_plain_simple(&self, command: &Slot) -> bool {
        let is_redirect = |child: &Slot| matches!(child.kind, Kind::Redirect(_));
        let mut rest = self.children(command).skip_while(|child| matches!(child.kind, Kind::Assignment { .. }));
        let has_plain_start = rest.next().is_none_or(|first| {
            if is_redirect(first) {
                rest.all(is_redirect)
            } else {
                self.arena.read(first.text(), self.source) != "time"
            }
        });
        has_plain_start && self.children(command).all(|child| self.is_plain_child(child))
    }

    fn is_plain_child(&self, child: &Slot) -> bool {
        match child.kind {
            // `1<>f` is printed as `<> f`.
            Kind::Redirect(RedirectOp::ReadWrite) => false,
            Kind::Redirect(RedirectOp::CopyInput | RedirectOp::CopyOutput) => self.children(child).all(|target| {
                matches!(self.source[target.span.range()].as_bytes(), &[byte] if byte == b'-' || DIGIT.contains(byte))
            }),
            _ => true,
        }
    }

    fn children(&self, parent: &Slot) -> impl Iterator<Item = &Slot> {
        self.arena.siblings(Chain::of(parent.first_child))
    }
}
