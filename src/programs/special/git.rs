//! git's revisions, pathspecs and settings.

use crate::programs::arguments::{Arguments, Operand};
use crate::programs::name::{cut, is_made_of, is_one_of};
use crate::programs::reading::Reading;
use crate::programs::table::Shape;
use crate::programs::vocabulary::{Mark, Role};
use crate::programs::{Class, Fact, Filter, GitUse, Ignore, Piece, Use, Walk, WordKind};

pub(in crate::programs) fn revision(reading: &mut Reading, piece: Piece) {
    let text = reading.words.piece(piece);
    if reading.literal(piece).is_none_or(may_name_stash) {
        reading.marks.set(Mark::AllRefs);
    }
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
    if text.starts_with(":(") {
        reading.push(Fact::Path(Use::Tracked, piece));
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

/// `stash^3`, `main..refs/stash`, `:/untracked` or a hash, which `git log --all` shows for a stash too.
fn may_name_stash(revision: &str) -> bool {
    let is_hash = |part: &str| part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    // `git describe` writes a hash as `v1-2-g1a2b3c`.
    let is_stash = |part: &str| part.eq_ignore_ascii_case("stash") || is_hash(part.trim_start_matches('g'));
    revision.starts_with(":/") || revision.split(|c: char| !c.is_ascii_alphanumeric()).any(is_stash)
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

/// git moves to the top of its work tree, and only some options in some releases make up for that.
pub(in crate::programs) fn option_from_top(reading: &mut Reading, role: Role, value: Piece) {
    let how = match role {
        Role::Read => Use::Read,
        Role::Write => Use::Write,
        _ => return,
    };
    if reading.marks.has(Mark::Repository) && reading.literal(value).is_some_and(|path| path != "-") {
        reading.push(Fact::PathFromTop(how, value));
    }
}

/// Says what a subcommand does to the files of the work tree, as its marks have it.
pub(in crate::programs) fn work_tree(reading: &mut Reading, operands: impl Iterator<Item = Operand> + Clone) {
    let marks = reading.marks;
    let prints_lines = marks.has(Mark::Mode) || !marks.has(Mark::Summary) || reading.unsure;
    let is_dry_run = marks.has(Mark::List) && !marks.has(Mark::Change) && !reading.unsure;
    let uses = [
        (marks.has(Mark::AllRefs) && prints_lines, GitUse::ReadsStashes),
        (marks.has(Mark::ReadsChanged) && prints_lines, GitUse::ReadsChanged),
        (marks.has(Mark::Reverts) && !is_dry_run, GitUse::Reverts),
        (marks.has(Mark::Rewrites) && !is_dry_run, GitUse::Rewrites),
        (marks.has(Mark::Cleans) && !is_dry_run, GitUse::Cleans { ignored: marks.has(Mark::NoIgnore) }),
        (marks.has(Mark::Switches) && !is_dry_run, GitUse::Switches),
    ];
    let mut needs_pathspecs = !marks.has(Mark::WholeTree);
    for (_, how) in uses.into_iter().filter(|&(holds, _)| holds) {
        let otherwise = match how {
            GitUse::Cleans { .. } if !marks.has(Mark::Reverts) => ".",
            GitUse::Rewrites if !marks.has(Mark::WholeTree) => "",
            GitUse::Reverts if marks.has(Mark::Revisions) && !marks.has(Mark::WholeTree) => "",
            _ => ":/",
        };
        if !matches!(how, GitUse::ReadsStashes | GitUse::Switches) && core::mem::take(&mut needs_pathspecs) {
            pathspecs(reading, operands.clone(), otherwise);
        }
        reading.push(Fact::Path(Use::Git(how), Piece::Fixed(otherwise)));
    }
}

/// Gives the operands as filters. `otherwise` is the pathspec that holds if none of them is one.
fn pathspecs(reading: &mut Reading, operands: impl Iterator<Item = Operand> + Clone, otherwise: &'static str) {
    let has_dashes = (1..reading.words.len()).any(|word| reading.words.text(word) == "--");
    // An operand may really be an unknown option's value.
    if reading.unsure && !otherwise.is_empty() {
        reading.push(Fact::Filter(Filter::Pathspec, Piece::Fixed(otherwise)));
    }
    for operand in operands {
        let filter = match reading.marks.has(Mark::Revisions) && !operand.after_dashes {
            false => Filter::Pathspec,
            true if has_dashes && !reading.unsure => Filter::Revision,
            true => Filter::RevisionOrPathspec,
        };
        let piece = Piece::Word(operand.word as u32);
        reading.push(match reading.words.kind(operand.word) {
            WordKind::Literal | WordKind::Glob => Fact::Filter(filter, piece),
            WordKind::Token if filter != Filter::Pathspec => continue,
            _ => Fact::Filter(Filter::Pathspec, Piece::Fixed(":/")),
        });
    }
}

/// `git checkout` and `git switch` go to a branch, make one, or put files back, as their operands have it.
pub(super) fn checkout(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    let operands = arguments.operands();
    reading.operands(shape, operands.clone());
    let words = reading.words;
    let mut leading = operands.clone().filter(|operand| !operand.after_dashes);
    let names_commit = leading.next().is_some_and(|first| !matches!(words.text(first.word), "HEAD" | "."));
    if names_commit || reading.unsure {
        reading.marks.set(Mark::Switches);
    }
    if names_commit && operands.count() > 1 {
        reading.marks.set(Mark::Rewrites);
    }
}

/// `git grep` reads the tracked files under its pathspecs.
pub(super) fn grep(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    reading.operands(shape, arguments.clone().operands());
    pathspecs(reading, arguments.operands().skip(usize::from(!reading.marks.has(Mark::Given))), ".");
    reading.push(Fact::Path(Use::Git(GitUse::ReadsTracked), Piece::Fixed(".")));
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
    let is_pair = operands.clone().map(|operand| 1 + usize::from(is_several(operand.word))).sum::<usize>() >= 2;
    if reading.marks.has(Mark::List) || operands.clone().any(|operand| leaves(words.text(operand.word))) && is_pair {
        reading.marks.set(Mark::Hidden);
        operands.for_each(|operand| reading.give(Role::Search, Piece::Word(operand.word as u32)));
    } else {
        reading.operands(shape, operands.clone());
        for operand in operands.clone().filter(|operand| words.kind(operand.word) != WordKind::Token) {
            if is_pair {
                reading.push(Fact::Path(Use::Compared, Piece::Word(operand.word as u32)));
            }
        }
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
