//! git's revisions, pathspecs and settings.

use crate::programs::arguments::Arguments;
use crate::programs::name::{cut, is_made_of, is_one_of};
use crate::programs::reading::Reading;
use crate::programs::table::Shape;
use crate::programs::vocabulary::{Mark, Role};
use crate::programs::{Class, Fact, Ignore, Piece, Use, Walk, WordKind};

pub(in crate::programs) fn revision(reading: &mut Reading, piece: Piece) {
    let text = reading.words.piece(piece);
    match reading.words.kind(piece.word()) {
        WordKind::Literal => {}
        WordKind::Token if is_hash_or_range(text) => return reading.text(piece.word()),
        _ => return reading.push(Fact::Path(Use::Tracked, piece)),
    }
    let Some(colon) = text.bytes().position(|byte| byte == b':') else {
        return reading.push(Fact::Path(Use::Tracked, piece));
    };
    // With a second colon it may be `-L:^function:FILE`.
    if excludes(text) && cut(&text[1..], b':').is_none() {
        return;
    }
    // `:(icase)F`, `:/F`, `HEAD:F`, `:2:F`, `HEAD@{10:30}:F`, `-L1,5:F`
    let first = path_start(text).max(colon + 1);
    let last = text.rfind(':').map_or(first, |colon| first.max(colon + 1));
    for start in [Some(first), (last > first).then_some(last)].into_iter().flatten() {
        if start < text.len() {
            reading.push(Fact::Path(Use::Tracked, piece.slice(start..text.len())));
        }
    }
}

/// Whether a word that holds a hash is sure to name commits, and no guarded file.
fn is_hash_or_range(text: &str) -> bool {
    let starts = text
        .strip_prefix("a1")
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['^', '~']) || rest.starts_with(".."));
    (starts || text.ends_with("..a1"))
        && is_made_of(text, b"-_./^~")
        && !text.contains("/.")
        && !text.starts_with(['.', '/'])
}

fn excludes(pathspec: &str) -> bool {
    pathspec.starts_with(":!") || pathspec.starts_with(":^") || pathspec.starts_with(":(exclude)")
}

/// Where the path starts after a pathspec's magic.
fn path_start(pathspec: &str) -> usize {
    match pathspec.as_bytes() {
        [b':', b'(', ..] => pathspec.find(')').map_or(1, |close| close + 1),
        [b':', b'/', ..] => 2,
        _ => 0,
    }
}

pub(in crate::programs) fn staged(reading: &mut Reading, piece: Piece) {
    let ignore = if reading.marks.has(Mark::NoIgnore) { Ignore::None } else { Ignore::Git };
    search(reading, piece, ignore);
}

/// `git grep` reads the tracked files under its pathspecs. An operand before `--` may be a revision instead.
#[inline(never)]
pub(super) fn grep(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    reading.operands(shape, arguments.clone().operands());
    let mut is_narrowed = false;
    for operand in arguments.operands().skip(usize::from(!reading.marks.has(Mark::Given))) {
        let text = reading.words.text(operand.word);
        if reading.words.kind(operand.word) != WordKind::Token && !excludes(text) {
            is_narrowed |= operand.after_dashes;
            search(reading, Piece::Word(operand.word as u32), Ignore::Tracked);
        }
    }
    if !is_narrowed {
        search(reading, Piece::Fixed("."), Ignore::Tracked);
    }
}

/// Searches a directory that holds all that a pathspec matches.
fn search(reading: &mut Reading, piece: Piece, ignore: Ignore) {
    let walk = Walk { hidden: true, follow_links: false, ignore, depth: u8::MAX, files_only: false };
    let path = match reading.literal(piece) {
        Some(text) if text.starts_with(':') => {
            // Magic can reach the whole work tree, whose top is not known here.
            let stays_below =
                excludes(text) || text.starts_with(":(glob)") && !text.contains("..") && !text.contains(")/");
            if !stays_below {
                reading.unlisted(piece.word());
            }
            Piece::Fixed(".")
        }
        // git's own wildcards match at any depth below the directory that precedes them.
        Some(text) => match text
            .bytes()
            .position(|byte| matches!(byte, b'*' | b'?' | b'[' | b'\\'))
            .map(|wildcard| text[..wildcard].rfind('/'))
        {
            Some(Some(slash)) => piece.slice(0..slash + 1),
            Some(None) => Piece::Fixed("."),
            None => piece,
        },
        None => piece,
    };
    reading.push(Fact::Path(Use::Search(walk), path));
}

/// `git diff` compares real files when told to, or when one of two paths is outside the repository.
#[inline(never)]
pub(super) fn diff(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    let words = reading.words;
    let operands = arguments.operands();
    let leaves =
        |text: &str| text.starts_with('/') || text.as_bytes().split(|&byte| byte == b'/').any(|part| part == b"..");
    let is_several = |word| matches!(words.kind(word), WordKind::Glob | WordKind::Found);
    let may_be_two = || operands.clone().map(|operand| 1 + usize::from(is_several(operand.word))).sum::<usize>() >= 2;
    if reading.marks.has(Mark::List) || operands.clone().any(|operand| leaves(words.text(operand.word))) && may_be_two()
    {
        reading.marks.set(Mark::Hidden);
        operands.for_each(|operand| reading.give(Role::Search, Piece::Word(operand.word as u32)));
    } else {
        reading.operands(shape, operands);
    }
}

/// `%G?`, also as `%+G?`, and `%(signature)` run gpg.
pub(in crate::programs) fn checks_no_signature(format: &str) -> bool {
    let checks = |placeholder: &[u8]| matches!(placeholder, [b'G', ..] | [b'+' | b'-' | b' ', b'G', ..]);
    !format.as_bytes().split(|&byte| byte == b'%').skip(1).any(checks) && !format.contains("signature")
}

/// `-c NAME=value`. A few settings only change how output looks, and many name a program.
pub(in crate::programs) fn setting(reading: &mut Reading, piece: Piece) {
    let word = piece.word();
    let Some(text) = reading.literal(piece) else {
        return reading.raise(Class::Launcher, word);
    };
    let (name, value) = cut(text, b'=').unwrap_or((text, ""));
    let cosmetic =
        name.starts_with("color.") || name.starts_with("advice.") || name.eq_ignore_ascii_case("core.quotepath");
    let is_pager = name == "core.pager" || name.starts_with("pager.");
    let is_off = value == "false" && is_one_of(name, "core.fsmonitor log.showSignature diff.renames");
    if cosmetic || is_off || is_pager && is_one_of(value, "cat false ") || is_one_of(name, "user.name user.email") {
        return;
    }
    reading.unlisted(word);
    reading.narrow = true;
    let (section, key) = (name.split('.').next().unwrap_or(name), name.rsplit('.').next().unwrap_or(name));
    let among = |part: &str, list: &str| list.split(' ').any(|known| known.eq_ignore_ascii_case(part));
    let start = text.len() - value.len();
    if value.starts_with('!') {
        reading.launch(piece.slice(start + 1..text.len()));
    } else if among(section, "alias include includeif") || among(key, "hookspath") {
        reading.raise(Class::Launcher, word);
    } else if (among(section, "pager") || among(key, PROGRAM_KEYS)) && !is_one_of(value, "true false : ") {
        reading.launch(piece.slice(start..text.len()));
    }
}

const PROGRAM_KEYS: &str = "pager editor fsmonitor sshcommand askpass gitproxy external textconv command cmd driver \
    clean smudge process helper program uploadpack receivepack difffilter packobjectshook alternaterefscommand";
