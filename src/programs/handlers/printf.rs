//! `printf`, some of whose arguments the shells evaluate as code.

use super::*;

pub(super) fn read(describer: &mut Describer) {
    let words = describer.words;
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
    let format = describer.literal(Piece::whole(at)).filter(|format| !is_option(format));
    let Some((numeric, count)) = format.and_then(conversions) else {
        describer.unlisted(at);
        return describer.mention_from(at);
    };
    for word in arguments {
        let kind = words.kind(word);
        let is_numeric = numeric != 0 && numeric >> ((word - at - 1) % count) & 1 == 1;
        let shifts_the_rest = numeric != 0 && matches!(kind, WordKind::Glob | WordKind::Found | WordKind::Unknown);
        // zsh evaluates a numeric argument as arithmetic, where a name or a subscript can run a command.
        let is_plain = || words.text(word).bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
        if shifts_the_rest || is_numeric && !(matches!(kind, WordKind::Literal | WordKind::Shaped(_)) && is_plain()) {
            describer.may_be_any_option(word);
        } else {
            describer.text(word);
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
