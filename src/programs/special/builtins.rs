//! `printf` and `test`, some of whose arguments the shells evaluate as code.

use super::Cursor;
use crate::programs::name::{is_number, is_one_of};
use crate::programs::reading::Reading;
use crate::programs::vocabulary::Role;
use crate::programs::{Piece, WordKind, bare_name};

#[inline(never)]
pub(super) fn printf(reading: &mut Reading) {
    let words = reading.words;
    let at = if words.len() > 1 && words.text(1) == "--" { 2 } else { 1 };
    if at == words.len() {
        return;
    }
    let arguments = at + 1..words.len();
    // `-v NAME` assigns, and evaluates a subscript in the name.
    let is_option = |format: &str| {
        at == 1
            && format.starts_with('-')
            && !format.starts_with("---")
            && (format.starts_with("-v") || !arguments.is_empty())
    };
    let format = reading.literal(Piece::Word(at as u32)).filter(|format| !is_option(format));
    let Some((numeric, count)) = format.and_then(conversions) else {
        reading.unlisted(at);
        return reading.mention_from(at);
    };
    for word in arguments {
        let kind = words.kind(word);
        let is_numeric = numeric != 0 && numeric >> ((word - at - 1) % count) & 1 == 1;
        let shifts_the_rest = numeric != 0 && matches!(kind, WordKind::Glob | WordKind::Found | WordKind::Unknown);
        // zsh evaluates a numeric argument as arithmetic, where a name or a subscript can run a command.
        let is_plain = || words.text(word).bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
        if shifts_the_rest || is_numeric && !(matches!(kind, WordKind::Literal | WordKind::Token) && is_plain()) {
            reading.doubt(word);
        } else {
            reading.text(word);
        }
    }
}

/// One bit for each argument that a format takes as a number, and how many arguments it takes.
fn conversions(format: &str) -> Option<(u64, usize)> {
    let mut cursor = Cursor::new(format);
    let (mut numeric, mut count) = (0, 0);
    while let Some(byte) = cursor.take() {
        match byte {
            // In zsh these escapes can spell a `%`, or hide one.
            b'\\' if matches!(cursor.take(), Some(b'%' | b'u' | b'U' | b'C' | b'M')) => return None,
            b'%' if cursor.eat(b'%') => {}
            b'%' => loop {
                cursor.skip(|byte| byte.is_ascii_digit() || b"-+ #'.".contains(&byte));
                let conversion = cursor.take()?;
                if b"*diouxXeEfFgG".contains(&conversion) {
                    numeric |= 1_u64.checked_shl(count)?;
                } else if !b"sbcq".contains(&conversion) {
                    return None;
                }
                count += 1;
                if conversion != b'*' {
                    break;
                }
            },
            _ => {}
        }
    }
    (numeric == 0 || count <= u64::BITS).then_some((numeric, count as usize))
}

#[inline(never)]
pub(super) fn test(reading: &mut Reading) {
    let words = reading.words;
    let end = words.len()
        - usize::from(words.len() > 1 && bare_name(words.text(0)) == "[" && words.text(words.len() - 1) == "]");
    let is = |word: usize, list: &str| {
        word < end && words.kind(word) == WordKind::Literal && is_one_of(words.text(word), list)
    };
    // With so few words, their number alone says which is the operator.
    let short = end - usize::from(is(1, "!")) <= 4 && (1..end).all(|word| words.kind(word) != WordKind::Unknown);
    let operand = |reading: &mut Reading, word: usize, role: Role| {
        let is_operator = || is(word, "-v -t -R") && word + 1 < end;
        if !short && (reading.is_unknown(word) || is_operator()) {
            reading.doubt(word);
        } else if role == Role::Text && matches!(words.kind(word), WordKind::Token | WordKind::UnknownOne) {
            reading.text(word);
        } else {
            reading.give(role, Piece::Word(word as u32));
        }
    };
    let mut at = 1;
    while at < end {
        let compares_files = is(at + 1, "-nt -ot -ef");
        if at + 2 < end && (compares_files || is(at + 1, "= == != -eq -ne -lt -le -gt -ge < >")) {
            let role = if compares_files { Role::Inspect } else { Role::Text };
            operand(reading, at, role);
            operand(reading, at + 2, role);
            at += 3;
        } else if is(at, "! (") {
            at += 1;
            continue;
        } else if at + 1 < end && is(at, "-n -z -f -d -e -s -x -r -w -L -h -b -c -g -k -p -u -G -N -O -S") {
            operand(reading, at + 1, if is(at, "-n -z") { Role::Text } else { Role::Inspect });
            at += 2;
        } else if at + 1 < end
            && is(at, "-t")
            && words.kind(at + 1) == WordKind::Literal
            && is_number(words.text(at + 1))
        {
            at += 2;
        } else if at + 1 == end || !is(at, "-v -t -R") && !reading.is_unknown(at) {
            operand(reading, at, Role::Text);
            at += 1;
        } else {
            break;
        }
        while is(at, ")") {
            at += 1;
        }
        if at < end && !is(at, "-a -o") {
            break;
        }
        at += 1;
    }
    if at < end {
        reading.unlisted(at);
        reading.mention_from(at);
    }
}
