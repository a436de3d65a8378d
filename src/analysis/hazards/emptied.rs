//! What a path comes to if the variables in it are empty.

use alloc::string::String;

use super::Watched;
use super::memory::Memory;
use crate::analysis::state::is_harmless_variable;
use crate::analysis::{Access, Act, Code, SegmentId};
use crate::programs::flow::{Machine, is_system_directory, prints_a_name};
use crate::programs::{Loss, Piece, Use, WordKind};
use crate::text::path;

pub(super) fn act(recursive: bool, filtered_by: Option<SegmentId>) -> Act {
    Act::Use { how: Use::Loss { of: Loss::IfEmpty { recursive }, named_by: 1 }, filtered_by }
}

/// Calls `then` with the emptied text of a piece, if it has variables and all of them may be empty.
pub(super) fn with<T>(
    watched: &mut Watched<'_>,
    piece: Piece,
    then: impl FnOnce(&mut Watched<'_>, &str) -> T,
) -> Option<T> {
    let kind = watched.out.kind(watched.call.word_of(piece));
    if watched.context.inside || !matches!(kind, WordKind::UnknownOne | WordKind::Unknown) {
        return None;
    }
    let mut emptied = core::mem::take(&mut watched.space.text);
    emptied.clear();
    let has_variables = without_variables(watched.words().piece(piece), &watched.space.memory, &mut emptied);
    let result = (has_variables == Some(true)).then(|| then(watched, &emptied));
    watched.space.text = emptied;
    result
}

/// A path that would be the root or home is a hazard by its text. Any other is left to the disk.
pub(super) fn check(watched: &mut Watched<'_>, how: Use, piece: Piece) {
    with(watched, piece, |watched, emptied| {
        let is_wild = |name: &&str| name.contains('*') && name.bytes().all(|byte| b"*.?".contains(&byte));
        let mut names = path::components(emptied).filter(|name| !is_wild(name) && *name != ".");
        let is_home = watched.context.home.is_some_and(|home| path::components(home).eq(names.clone()));
        let is_top = names.next().is_none_or(|first| is_system_directory(first) && names.next().is_none());
        if emptied.is_empty() || how == Use::Remove && !emptied.contains('*') {
            return;
        }
        if emptied.starts_with('/') && (is_home || is_top) {
            let harm = [
                if how == Use::WriteTree { "would change all of `" } else { "would delete `" },
                emptied,
                "` if a variable were empty; `${NAME:?}` stops the shell instead",
            ];
            watched.hazard(Code::DeletesOutside, None, &harm);
        } else if matches!(how, Use::Remove | Use::RemoveTree) && watched.space.machine == Machine::This {
            let ((word, origin), segment) = (watched.add_word(emptied), Some(watched.segment));
            let access = watched.out.access(act(how == Use::RemoveTree, segment), word, origin, watched.place);
            watched.out.accesses.push(Access { segment, ..access });
        }
    });
}

/// Writes a word without its expansions, or with their defaults, and says whether it had any. It fails at one that cannot be empty.
fn without_variables(mut word: &str, memory: &Memory, out: &mut String) -> Option<bool> {
    let mut has_any = false;
    if let Some(rest) = ["$PWD/", "${PWD}/", "$(pwd)/"].iter().find_map(|start| word.strip_prefix(start)) {
        out.push_str("./");
        word = rest;
    }
    while let Some((text, rest)) = word.split_once('$') {
        out.push_str(text);
        let name_of =
            |text: &str| text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
        let name = match rest.as_bytes().first()? {
            b'(' => {
                let (command, after) = rest[1..].rsplit_once(')')?;
                (word, has_any) = (after, true);
                if command.starts_with('(')
                    || prints_a_name(&command[..name_of(command)])
                    || command.contains("--show-toplevel")
                {
                    return None;
                }
                continue;
            }
            b'{' => {
                let (inside, after) = rest[1..].split_once('}')?;
                let (name, operator) = inside.split_at(name_of(inside));
                word = after;
                if let Some(default) =
                    operator.strip_prefix(":-").filter(|it| !it.is_empty() && !it.contains(['$', '`', '"', '\'', '~']))
                {
                    out.push_str(default);
                } else if !(matches!(operator, "" | ":-" | "-") || operator.starts_with(['%', '#', '/'])) {
                    return None;
                }
                name
            }
            _ => {
                let name;
                (name, word) = rest.split_at(name_of(rest));
                name
            }
        };
        let is_set = is_harmless_variable(name) && !matches!(name, "TMPDIR" | "VIRTUAL_ENV" | "OLDPWD");
        if name.is_empty() || is_set || memory.variable(name).is_some_and(|variable| variable.is_filled) {
            return None;
        }
        has_any = true;
    }
    out.push_str(word);
    Some(has_any)
}
