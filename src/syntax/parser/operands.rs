//! The operands of `${…}` that every shell reads alike.
//!
//! Shells go over an operand several times, and each pass strips quotes and backslashes by rules of its own: bash runs
//! `b` in `"${a:-"$"(b)}"`. So only the forms listed here go unmarked.

use crate::syntax::lexer::NAME;
use crate::syntax::{Divergence, ParameterOp};

/// Why the shells may disagree on an operand, as written. `None` if it is plain.
pub(super) fn divergence(operand: &[u8], op: ParameterOp, quoted: bool) -> Option<Divergence> {
    if is_plain(operand, op, quoted) {
        return None;
    }
    let has_quoting = operand.iter().any(|byte| b"'\"\\`".contains(byte));
    Some(if has_quoting { Divergence::NestedQuote } else { Divergence::ExpansionEnd })
}

fn is_plain(operand: &[u8], op: ParameterOp, quoted: bool) -> bool {
    // The quotes around an expansion cover a default or an alternative, but not a pattern.
    let is_text =
        quoted && matches!(op, ParameterOp::DefaultIfEmpty | ParameterOp::DefaultIfUnset | ParameterOp::Alternative);
    let takes_single_quotes = !quoted && !operand.iter().any(|byte| b"$\"".contains(byte));
    let (mut braces, mut parentheses) = (0usize, 0usize);
    // The byte before this one, and the last that is no double quote.
    let (mut previous, mut last_kept) = (b' ', b' ');
    for (at, &byte) in operand.iter().enumerate() {
        let next = operand.get(at + 1).copied().unwrap_or(b'}');
        let fits = match byte {
            // Without its quotes, `"$a"b` would be `$ab`.
            _ if is_in_name(byte) => previous != b'"' || !is_in_name(last_kept),
            b'$' => NAME.contains(next) || b"{(@*#?".contains(&next),
            b'\\' => b"/.*?[]".contains(&next),
            b'\'' => takes_single_quotes,
            b'{' => previous == b'$',
            b'(' => matches!(previous, b'$' | b'(') || (is_text && last_kept == b' '),
            b'}' => braces > 0,
            b')' => parentheses > 0,
            _ => b"\" \t!#%&*+,-./:;<=>?@[]^|~".contains(&byte),
        };
        if !fits {
            return false;
        }
        braces = braces + usize::from(byte == b'{') - usize::from(byte == b'}');
        parentheses = parentheses + usize::from(byte == b'(') - usize::from(byte == b')');
        previous = byte;
        if byte != b'"' {
            last_kept = byte;
        }
    }
    braces == 0 && parentheses == 0
}

/// zsh allows any letter in a name.
pub(super) fn is_in_name(byte: u8) -> bool {
    NAME.contains(byte) || !byte.is_ascii()
}
