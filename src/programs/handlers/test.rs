//! `test` and `[`, some of whose arguments the shells evaluate as code.

use TestOperator::*;

use super::*;

/// What an operator of `test`, `[` or `[[` does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TestOperator {
    ComparesText,
    ComparesNumbers,
    ComparesFiles,
    TestsText,
    TestsFile,
    /// Some shell evaluates its operand, and so runs the command in `-v 'a[$(id)]'`.
    Evaluates,
    Joins,
}

impl TestOperator {
    pub fn of(word: &str) -> Option<Self> {
        Some(match word.as_bytes() {
            b"=" | b"==" | b"!=" | b"<" | b">" => Self::ComparesText,
            b"-eq" | b"-ne" | b"-lt" | b"-le" | b"-gt" | b"-ge" => Self::ComparesNumbers,
            b"-nt" | b"-ot" | b"-ef" => Self::ComparesFiles,
            b"-n" | b"-z" => Self::TestsText,
            [b'-', letter] if b"fdesxrwLhbcgkpuGNOS".contains(letter) => Self::TestsFile,
            b"-v" | b"-t" | b"-R" => Self::Evaluates,
            b"-a" | b"-o" => Self::Joins,
            _ => return None,
        })
    }
}

pub(super) fn read(describer: &mut Describer) {
    let words = describer.words;
    let end = words.len() - usize::from(bare_name(words.text(0)) == "[" && words.text(words.len() - 1) == "]");
    let literal = |word: usize| (word < end && words.is_literal(word)).then(|| words.text(word));
    let is = |word: usize, operator| literal(word).and_then(TestOperator::of) == Some(operator);
    // With so few words, their number alone says which is the operator: `[ "$a" = b ]` compares, whatever `$a` is.
    let short =
        end - usize::from(literal(1) == Some("!")) <= 4 && (1..end).all(|word| words.kind(word) != WordKind::Unknown);
    let operand = |describer: &mut Describer, word: usize, role: Role| {
        // In a longer test the shells may take it for one, and so shift the rest: bash looks for `F` in `! = -o -a F`.
        let is_syntax = |text| matches!(text, "!" | "(" | ")") || TestOperator::of(text).is_some();
        let is_operator = || literal(word).is_some_and(is_syntax) && word + 1 < end;
        if !short && (describer.is_unknown(word) || is_operator()) {
            describer.may_be_any_option(word);
        } else if role == Role::Text && matches!(words.kind(word), WordKind::Shaped(_) | WordKind::UnknownOne) {
            describer.text(word);
        } else {
            describer.give(role, Piece::whole(word));
        }
    };
    let mut at = 1;
    while at < end {
        let compares_files = is(at + 1, ComparesFiles);
        if at + 2 < end && (compares_files || is(at + 1, ComparesText) || is(at + 1, ComparesNumbers)) {
            let role = if compares_files { Role::Inspect } else { Role::Text };
            operand(describer, at, role);
            operand(describer, at + 2, role);
            at += 3;
        } else if matches!(literal(at), Some("!" | "(")) {
            at += 1;
            continue;
        } else if at + 1 < end && (is(at, TestsText) || is(at, TestsFile)) {
            operand(describer, at + 1, if is(at, TestsText) { Role::Text } else { Role::Inspect });
            at += 2;
        } else if literal(at) == Some("-t") && literal(at + 1).is_some_and(|word| NUMBER.accepts(word)) {
            at += 2;
        } else if at + 1 == end || !is(at, Evaluates) && !describer.is_unknown(at) {
            operand(describer, at, Role::Text);
            at += 1;
        } else {
            break;
        }
        while literal(at) == Some(")") {
            at += 1;
        }
        if at < end && !is(at, Joins) {
            break;
        }
        at += 1;
    }
    if at < end {
        describer.unlisted(at);
        describer.mention_from(at);
    }
}
