//! What a `$` starts, and above all parameters.

use super::cursor::Cursor;
use super::enclosed::Brackets;
use super::operands;
use super::words::Quoting;
use crate::syntax::arena::{Chain, Text};
use crate::syntax::lexer::{DIGIT, NAME, SPECIAL_PARAMETER, Token};
use crate::syntax::{Divergence, Kind, OpaqueReason, ParameterOp};

/// The letters that start a modifier after `$name:` in zsh.
const ZSH_MODIFIERS: &[u8] = b"aAcefFghlPqQrsStuwW&";

impl Cursor<'_> {
    pub fn dollar(&mut self, parts: &mut Chain, quoting: Quoting) {
        let start = self.at;
        self.at += 1;
        let name = self.past_continuations(self.at);
        if self.take(b'(') {
            self.dollar_parenthesis(parts, start, quoting);
        } else if self.take(b'{') {
            self.braced_parameter(parts, start, quoting);
        } else if self.take(b'[') {
            self.bracket_arithmetic(parts, start);
        } else if quoting == Quoting::Bare && self.take(b'\'') {
            self.ansi_c(parts, start);
        } else if quoting == Quoting::Bare && self.take(b'"') {
            self.at -= 1;
            self.part(parts, Kind::LocaleMark, start, Text::default(), Chain::EMPTY);
        } else if self.parameter_end(name) > name {
            self.bare_parameter(parts, start, name, quoting);
        } else {
            self.lone_dollar(parts, start, quoting);
        }
    }

    /// The end of the name or special parameter at `start`.
    fn parameter_end(&self, start: usize) -> usize {
        match self.byte(start) {
            Some(byte) if SPECIAL_PARAMETER.contains(byte) => start + 1,
            _ => self.name_end(start),
        }
    }

    /// Whether zsh, which allows any letter in a name, would read one at `at`.
    fn continues_zsh_name(&self, at: usize) -> bool {
        self.source[self.past_continuations(at)..].starts_with(|c: char| c == '_' || c.is_alphanumeric())
    }

    /// `$a`, `$1`, `$?`.
    fn bare_parameter(&mut self, parts: &mut Chain, start: usize, name: usize, quoting: Quoting) {
        self.at = self.parameter_end(name);
        let text = self.joined_text(name..self.at);
        if text.buffered || name > start + 1 {
            self.diverge(Divergence::SplitToken, start..self.at);
        }
        let after = self.past_continuations(self.at);
        let zsh_reads_on = match (self.bytes()[name], self.byte(after)) {
            (_, Some(b'[')) => true,
            (_, Some(b':')) => self.joined_byte(after + 1).is_some_and(|letter| ZSH_MODIFIERS.contains(&letter)),
            // `$#a` is a length.
            (b'#', Some(next)) => self.continues_zsh_name(after) || b"@*#?-$!{+=~^".contains(&next),
            // zsh may pair the second `$` with what follows it.
            (b'$', Some(next)) => {
                b"({".contains(&next) || (next == b'\'' && !matches!(quoting, Quoting::Double | Quoting::Heredoc))
            }
            // `$10` is the tenth argument.
            (b'0'..=b'9', Some(next)) => DIGIT.contains(next),
            (first, _) => NAME.contains(first) && self.continues_zsh_name(after),
        };
        // bash pairs the brackets of `"$$(a)"` as if it were a substitution, and may refuse it.
        if quoting != Quoting::Bare
            && self.bytes()[name] == b'$'
            && matches!(self.byte(after), Some(b'(' | b'{' | b'['))
        {
            self.reject(OpaqueReason::UnexpectedToken, start..self.at);
        } else if zsh_reads_on {
            self.diverge(Divergence::ZshParameter, start..self.at);
        }
        self.part(parts, Kind::Parameter { quoted: quoting.is_quoted() }, start, text, Chain::EMPTY);
    }

    /// A `$` that bash takes as text.
    fn lone_dollar(&mut self, parts: &mut Chain, start: usize, quoting: Quoting) {
        let next = self.past_continuations(self.at);
        let zsh_expands = match self.byte(next) {
            Some(b'~' | b'=' | b'^') => true,
            Some(b'+') => self.continues_zsh_name(next + 1),
            _ => self.continues_zsh_name(next),
        };
        if zsh_expands {
            self.diverge(Divergence::ZshParameter, start..self.at);
        }
        self.source_part(parts, start..self.at, quoting.is_quoted());
    }

    /// `${…}`, from after its `${`.
    fn braced_parameter(&mut self, parts: &mut Chain, start: usize, quoting: Quoting) {
        if let [first @ (b' ' | b'\t' | b'\n' | b'|'), ..] = self.rest() {
            self.at += usize::from(*first == b'|');
            return self.commands_part(parts, Kind::Opaque(OpaqueReason::BraceSubstitution), start, Token::CloseBrace);
        }
        // `${#a}` and `${!a}`, but not `${#}` or `${!}`.
        let prefix =
            self.byte(self.at).filter(|byte| b"#!".contains(byte) && self.braced_name_end(self.at + 1) > self.at + 1);
        let name = self.at + usize::from(prefix.is_some());
        self.at = self.braced_name_end(name);
        let (text, quoted) = (self.joined_text(name..self.at), quoting.is_quoted());
        if text.buffered {
            self.diverge(Divergence::SplitToken, start..self.at);
        }
        let is_named = self.at > name;
        if is_named && prefix.is_none() && self.byte(self.at) == Some(b'}') {
            self.at += 1;
            return self.part(parts, Kind::Parameter { quoted }, start, text, Chain::EMPTY);
        }
        let (op, length) = if is_named { operator(prefix, self.rest()) } else { (ParameterOp::Evaluating, 0) };
        self.at += length;
        let inner = match quoting {
            _ if quoted => Quoting::Nested,
            _ if op == ParameterOp::Evaluating && length == 0 => Quoting::Evaluated,
            quoting => quoting,
        };
        let (mut operand, from) = (Chain::EMPTY, self.at);
        if self.nested(|this| this.enclosed(&mut operand, start, Brackets::Curly, inner))
            && let Some(divergence) = operands::divergence(&self.bytes()[from..self.at - 1], op, quoted)
        {
            self.diverge(divergence, start..self.at);
        }
        self.part(parts, Kind::ParameterOperation { op, quoted }, start, text, operand);
    }

    fn braced_name_end(&self, start: usize) -> usize {
        match self.bytes()[start..] {
            [b'0'..=b'9', ..] => DIGIT.skip(self.bytes(), start),
            // `${$(a)}` and `${${a}}` nest in zsh, and bash pairs their brackets too.
            [b'$', ..] if self.joined_byte(start + 1).is_some_and(|next| b"({['$".contains(&next)) => start,
            _ => self.parameter_end(start),
        }
    }
}

/// The operation that `rest`, the text after a name in braces, starts with, and how many bytes spell it.
fn operator(prefix: Option<u8>, rest: &[u8]) -> (ParameterOp, usize) {
    let subscript = match rest {
        [b'[', b'@' | b'*', b']', b'}', ..] => 3,
        [b'[', b'0'..=b'9', ..] if rest[DIGIT.skip(rest, 1)..].starts_with(b"]}") => DIGIT.skip(rest, 1) + 1,
        _ => 0,
    };
    match (prefix, rest) {
        (Some(b'#'), _) if rest.get(subscript) == Some(&b'}') => (ParameterOp::Length, 0),
        (Some(_), _) => (ParameterOp::Evaluating, 0),
        _ if subscript > 0 => (ParameterOp::Element, 0),
        (_, [b':', b'-', ..]) => (ParameterOp::DefaultIfEmpty, 2),
        (_, [b'-', ..]) => (ParameterOp::DefaultIfUnset, 1),
        (_, [b':', b'+', ..]) => (ParameterOp::Alternative, 2),
        (_, [b'+', ..]) => (ParameterOp::Alternative, 1),
        (_, [b':', b'=' | b'?', ..]) => (ParameterOp::Evaluating, 2),
        (_, [b'=' | b'?', ..]) => (ParameterOp::Evaluating, 1),
        (_, [first @ (b'#' | b'%' | b'/' | b'^' | b','), second, ..]) => {
            (ParameterOp::Edit, 1 + usize::from(first == second))
        }
        _ => (ParameterOp::Evaluating, 0),
    }
}
