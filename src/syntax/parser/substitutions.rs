//! Commands and arithmetic inside words.

use memchr::memchr2;

use super::cursor::{Cursor, Scope};
use super::enclosed::Brackets;
use super::reread::Step;
use super::words::Quoting;
use crate::syntax::arena::{Chain, Text};
use crate::syntax::lexer::{Token, Tokens};
use crate::syntax::{Divergence, Kind, OpaqueReason};

impl Cursor<'_> {
    /// `$(a)`, `$((1))` or `$((a) )`, from after its `$(`.
    pub fn dollar_parenthesis(&mut self, parts: &mut Chain, start: usize, quoting: Quoting) {
        let substitution = Kind::CommandSubstitution { quoted: quoting.is_quoted() };
        let (inside, checkpoint) = (self.at, self.checkpoint());
        if !self.take(b'(') {
            return self.commands_part(parts, substitution, start, Token::CloseParen);
        }
        if let Ok(expression) = self.nested(|this| this.arithmetic(start)) {
            return self.part(parts, Kind::Arithmetic, start, Text::default(), expression);
        }
        // Not arithmetic after all. bash still finds the end by counting parentheses, and parses the commands later.
        let closed =
            self.nested(|this| this.enclosed(&mut { Chain::EMPTY }, start, Brackets::Round, Quoting::Evaluated));
        let (end, failed) = (self.at, self.rejected_since(&checkpoint));
        self.rewind(&checkpoint);
        let list = self.region(inside..end - usize::from(closed), |this| this.nested(Self::script));
        self.at = end;
        if failed {
            self.reject(OpaqueReason::InvalidArithmetic, start..end);
        }
        self.diverge(Divergence::DoubleParenthesis, start..end);
        self.part(parts, substitution, start, Text::default(), Chain::of(list));
    }

    /// `$[1]`, from after its `$[`. To dash it is text, so it may hold operators.
    pub fn bracket_arithmetic(&mut self, parts: &mut Chain, start: usize) {
        let mut expression = Chain::EMPTY;
        self.nested(|this| this.enclosed(&mut expression, start, Brackets::Square, Quoting::Evaluated));
        self.diverge(Divergence::ExpansionEnd, start..self.at);
        self.part(parts, Kind::Arithmetic, start, Text::default(), expression);
    }

    pub fn at_process_substitution(&self) -> bool {
        matches!(self.rest(), [b'<' | b'>', ..]) && self.joined_byte(self.at + 1) == Some(b'(')
    }

    /// `<(a)` or `>(a)`.
    pub fn process_substitution(&mut self, parts: &mut Chain) {
        let start = self.at;
        self.at += 1;
        self.take(b'(');
        // bash finds the end of `<((a))` by counting parentheses.
        let is_counted = self.joined_byte(self.at) == Some(b'(');
        let kind = Kind::ProcessSubstitution { writes: self.bytes()[start] == b'>' };
        self.commands_part(parts, kind, start, Token::CloseParen);
        let written = &self.source[start..self.at];
        if is_counted && ["#", "<<", "case"].iter().any(|unpaired| written.contains(unpaired)) {
            self.reject(OpaqueReason::InvalidArithmetic, start..self.at);
        }
    }

    /// `a(b)` or `=(b)`, at its `(`. zsh may run what it holds, so that is read as commands.
    #[cold]
    pub fn glob_group(&mut self, parts: &mut Chain) {
        self.at += 1;
        self.commands_part(parts, Kind::Opaque(OpaqueReason::GlobGroup), self.at - 1, Token::CloseParen);
    }

    /// A part that holds the commands from `at` to `closer`.
    pub fn commands_part(&mut self, parts: &mut Chain, kind: Kind, start: usize, closer: Token) {
        let (outer, first_heredoc) = (self.scope, self.work.heredocs.len());
        self.scope = Scope {
            awaited: Tokens::default().with(&[closer]),
            first_heredoc,
            outer_heredocs: outer.outer_heredocs || first_heredoc > outer.first_heredoc,
            in_substitution: true,
            ..Scope::default()
        };
        let list = self.substituted_script();
        self.scope = outer;
        if self.token != closer {
            self.reject(OpaqueReason::UnclosedExpansion, start..self.at);
        } else if self.work.heredocs.len() > first_heredoc {
            // `$(cat <<EOF)`: the next lines are its body in bash, and commands in dash and zsh.
            self.diverge(Divergence::HeredocEnd, start..self.at);
            // bash takes that body after the next line break, even one inside a quote, an expansion or a continuation.
            let is_enclosed = self.depth > 0 || kind == Kind::CommandSubstitution { quoted: true };
            let next = self.rest().iter().find(|byte| b"\n([{'\"`\\".contains(byte));
            if is_enclosed || next.is_some_and(|&byte| byte != b'\n') {
                self.reject(OpaqueReason::UnclosedExpansion, start..self.at);
            }
        }
        self.part(parts, kind, start, Text::default(), Chain::of(list));
    }

    /// `` `a` ``. It ends at the next unescaped backtick, whatever stands between; that is unescaped and then parsed.
    pub fn backticks(&mut self, parts: &mut Chain, quoting: Quoting) {
        let (start, text) = (self.at, self.bytes());
        let (mut end, mut has_escape) = (start + 1, false);
        loop {
            end = memchr2(b'`', b'\\', &text[end..]).map_or(text.len(), |length| end + length);
            if text.get(end) != Some(&b'\\') {
                break;
            }
            (end, has_escape) = (text.len().min(end + 2), true);
        }
        if quoting == Quoting::Double && misleads_brace_expansion(&text[start..end]) {
            self.diverge(Divergence::NestedQuote, start..end);
        }
        let list = if has_escape {
            self.escaped_backticks(start, end, quoting)
        } else {
            Chain::of(self.region(start + 1..end, Self::substituted_script))
        };
        if end < text.len() {
            self.at += 1;
        } else {
            self.reject(OpaqueReason::UnclosedExpansion, start..end);
        }
        self.part(parts, Kind::CommandSubstitution { quoted: quoting.is_quoted() }, start, Text::default(), list);
    }

    #[cold]
    fn escaped_backticks(&mut self, start: usize, end: usize, quoting: Quoting) -> Chain {
        let written = &self.source[start..end];
        if written.contains("\\\"") && !matches!(quoting, Quoting::Bare | Quoting::Double) {
            self.diverge(Divergence::NestedQuote, start..end);
        }
        // Not every shell removes a continuation before it sees the quote, comment or heredoc around it.
        if written.contains("\\\n") && written.contains(['\'', '#', '<']) {
            self.diverge(Divergence::SplitToken, start..end);
        }
        let step = |rest: &[u8]| match rest {
            [b'\\', b'$' | b'`' | b'\\', ..] => Step::Unescape,
            [b'\\', b'"', ..] if quoting == Quoting::Double => Step::Unescape,
            [b'\\', b'\n', ..] => Step::Drop(2),
            _ => Step::Keep(1),
        };
        self.rewritten_region(start + 1..end, step, |cursor| Chain::of(cursor.substituted_script()))
    }
}

/// Whether backticks in double quotes hold an unescaped `"`, `$(` or `${`, which a continuation may split. bash's brace
/// expansion does not see such backticks, so it takes their `"` for the closing one, and may skip text after the others.
fn misleads_brace_expansion(mut written: &[u8]) -> bool {
    loop {
        written = match written {
            [] => return false,
            [b'"', ..] | [b'$', b'(' | b'{' | b'\\', ..] => return true,
            [b'\\', _, rest @ ..] | [_, rest @ ..] => rest,
        };
    }
}
