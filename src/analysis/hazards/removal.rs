//! Removals whose paths are not written out: those that `find` yields, and those that hang on a variable.

use alloc::string::String;

use super::memory::Memory;
use super::{Watched, shell};
use crate::analysis::state::is_harmless_variable;
use crate::analysis::{Access, Act, Code, Run};
use crate::programs::flow::{Part, is_system_directory, mirror_target, prints_a_name};
use crate::programs::{Fact, Loss, Piece, Use, WordKind};
use crate::text::path;

pub(super) fn watch(watched: &mut Watched<'_>, part: Part) {
    let is_literal = watched.out.segments[watched.segment].literal;
    match part {
        Part::Find if launches_removal(watched) => {
            remove_found(watched, Run::new(watched.first_access, watched.out.accesses.len()))
        }
        Part::Xargs if launches_removal(watched) => remove_found(watched, watched.space.streams.input.load.found),
        Part::Test if !is_literal => shell::note_tested(watched),
        _ => {}
    }
    if is_literal {
        return;
    }
    if let Some(word) = mirror_target(watched.words()) {
        check_empty_variables(watched, Use::RemoveTree, Piece::Word(word));
    }
    // `find "$dir"/ -name '*.o' -delete` takes only some files.
    let takes_all = !matches!(part, Part::Find) || watched.out.segments[watched.segment].filters.is_empty();
    for &fact in watched.facts.iter().take_while(|_| takes_all) {
        match (fact, part) {
            (Fact::Path(how @ (Use::Remove | Use::RemoveTree), piece), _) => {
                remove_found(watched, watched.load_of(piece).found);
                check_empty_variables(watched, how, piece);
            }
            (Fact::Path(how @ Use::WriteTree, piece), Part::Modes) => check_empty_variables(watched, how, piece),
            _ => {}
        }
    }
}

fn launches_removal(watched: &Watched<'_>) -> bool {
    let words = watched.words();
    watched.facts.iter().any(|fact| {
        let Fact::Runs { start, end, .. } = *fact else { return false };
        let program =
            (start..end).map(|word| words.text(word as usize)).find(|word| !matches!(*word, "sudo" | "command"));
        program.is_some_and(|program| matches!(Part::of(program), Part::Remove))
    })
}

fn remove_found(watched: &mut Watched<'_>, accesses: Run) {
    /// How many of a `find`'s accesses are gone through for each removal.
    const MOST_STARTS: usize = 16;
    let out = &mut *watched.out;
    for index in accesses.range().take(MOST_STARTS) {
        let Some(&start) = out.accesses.get(index) else { break };
        let (act, path) = match start.act {
            Act::Use { how: Use::Find(_) | Use::Inspect, filtered_by } => {
                (Act::RemovesFound { filtered_by }, start.path)
            }
            Act::Repository { .. } => {
                let of = Loss::Untracked { ordinary: true, ignored: false, directories: true, repositories: false };
                let how = Use::Loss { of, named_by: u8::MAX };
                (Act::Use { how, filtered_by: Some(watched.segment) }, Run::append(&mut out.text, "."))
            }
            _ => continue,
        };
        out.accesses.push(Access { act, path, segment: Some(watched.segment), clock: out.now, ..start });
    }
}

fn check_empty_variables(watched: &mut Watched<'_>, how: Use, piece: Piece) {
    let kind = watched.out.kind(watched.call.word_of(piece));
    if watched.context.inside || !matches!(kind, WordKind::UnknownOne | WordKind::Unknown) {
        return;
    }
    let mut emptied = core::mem::take(&mut watched.space.text);
    emptied.clear();
    if without_variables(watched.words().piece(piece), &watched.space.memory, &mut emptied) == Some(true) {
        let is_wild = |name: &&str| name.contains('*') && name.bytes().all(|byte| b"*.?".contains(&byte));
        let mut names = path::components(&emptied).filter(|name| !is_wild(name) && *name != ".");
        let is_home = watched.context.home.is_some_and(|home| path::components(home).eq(names.clone()));
        let is_top = names.next().is_none_or(|first| is_system_directory(first) && names.next().is_none());
        drop(names);
        if emptied.starts_with('/') && (is_home || is_top) && (how != Use::Remove || emptied.contains('*')) {
            let harm = [
                if how == Use::WriteTree { "would change all of `" } else { "would delete `" },
                &emptied,
                "` if a variable were empty; `${NAME:?}` stops the shell instead",
            ];
            watched.hazard(Code::DeletesOutside, None, &harm);
        }
    }
    watched.space.text = emptied;
}

/// Writes a word without its expansions, and says whether it had any. It fails at one that cannot be empty.
fn without_variables(mut word: &str, memory: &Memory, out: &mut String) -> Option<bool> {
    let mut has_any = false;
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
                let keeps_empty = matches!(operator, "" | ":-" | "-") || operator.starts_with(['%', '#', '/']);
                Some(name).filter(|_| keeps_empty)?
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
