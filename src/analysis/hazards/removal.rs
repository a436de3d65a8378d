//! Removals whose paths are not written out: those that another program lists, and those that hang on a variable.

use super::{Load, Watched, emptied, shell};
use crate::analysis::{Access, Act, Code, Run, is_name};
use crate::programs::flow::{Listed, Part, Sieve, mirror_target, remote_path, reverts};
use crate::programs::{Fact, Loss, Piece, Use};

/// How many of a list's accesses are gone through for each removal.
const MOST_STARTS: usize = 16;

pub(super) fn watch(watched: &mut Watched<'_>, part: Part) {
    let (is_literal, input) = (watched.out.segments[watched.segment].literal, watched.space.streams.input.load);
    match (part, input.listed) {
        (Part::Find, _) => {
            let found = Run::new(watched.first_access, watched.out.accesses.len());
            hand_over(watched, Load { listed: Some(Listed::Found), found, ..Load::default() })
        }
        (Part::Xargs, Some(_)) => hand_over(watched, input),
        (Part::Test, _) if !is_literal => shell::note_tested(watched),
        (Part::Client(_), _) => mirror(watched),
        (_, Some(Listed::Patch)) if reverts(watched.words(), Listed::Patch) => lose(watched, input, Loss::Changes),
        _ => {}
    }
    if is_literal {
        return;
    }
    // `find "$dir"/ -name '*.o' -delete` takes only some files.
    let takes_all = !matches!(part, Part::Find) || watched.out.segments[watched.segment].filters.is_empty();
    for &fact in watched.facts.iter().take_while(|_| takes_all) {
        match (fact, part) {
            (Fact::Path(how @ (Use::Remove | Use::RemoveTree), piece), _) => {
                if is_one_expansion(watched.words().piece(piece).trim_end_matches(['/', '*'])) {
                    remove(watched, watched.load_of(piece));
                }
                emptied::check(watched, how, piece);
            }
            (Fact::Path(how @ Use::WriteTree, piece), Part::Modes) => emptied::check(watched, how, piece),
            _ => {}
        }
    }
}

/// `$file.bak` is another file than the one that was listed.
fn is_one_expansion(word: &str) -> bool {
    word.trim_start_matches("./")
        .strip_prefix(['$', '`'])
        .is_some_and(|rest| is_name(rest) || rest.ends_with([')', '`', '}']))
}

/// `rsync --delete`, where the disk cannot say what it takes.
fn mirror(watched: &mut Watched<'_>) {
    let Some(word) = mirror_target(watched.words()) else { return };
    match remote_path(watched.words().text(word as usize)) {
        Some(path) if path.strip_prefix("/tmp/").is_some_and(|name| !name.is_empty()) => {}
        Some(_) => {
            let harm = "would delete what the source lacks on another machine; `--dry-run` shows what would go";
            watched.hazard(Code::DeletesOutside, Some(word + 1), &[harm])
        }
        None => emptied::check(watched, Use::RemoveTree, Piece::Word(word)),
    }
}

/// `find` or `xargs` hands a list to a command.
fn hand_over(watched: &mut Watched<'_>, list: Load) {
    let Some(listed) = list.listed else { return };
    if watched.launches_a(|part| matches!(part, Part::Remove)) {
        remove(watched, list);
    } else if watched.launched().any(|words| reverts(words, listed)) {
        lose(watched, list, Loss::Changes);
    } else if listed == Listed::Found
        && watched.launches_a(|part| matches!(part, Part::Filter(Sieve::Whole | Sieve::Head)))
    {
        for_each_start(watched, list, |_, start| match start.act {
            Act::Use { how: Use::Find(_), filtered_by } => Some(Access {
                act: Act::Use { how: Use::Loss { of: Loss::Secrecy, named_by: 1 }, filtered_by },
                ..start
            }),
            _ => None,
        });
    }
}

fn remove(watched: &mut Watched<'_>, list: Load) {
    let Some(listed) = list.listed else { return };
    if matches!(listed, Listed::Untracked | Listed::Unsaved) {
        lose(watched, list, Loss::Untracked { ordinary: true, ignored: false, directories: true, repositories: false });
    }
    match listed {
        Listed::Changed | Listed::Unsaved => lose(watched, list, Loss::Changes),
        Listed::Found | Listed::Visible => for_each_start(watched, list, |watched, start| {
            let act = Act::RemovesFound { filtered_by: Some(watched.segment) };
            match start.act {
                Act::Use { how: Use::Find(_), filtered_by } => {
                    Some(Access { act: Act::RemovesFound { filtered_by }, ..start })
                }
                Act::Use { how: Use::Inspect, .. } if listed == Listed::Visible => {
                    let (word, origin) = watched.add_word("*");
                    Some(watched.out.access(act, word, origin, start.place))
                }
                Act::Use { how: Use::Inspect, .. } => Some(Access { act, ..start }),
                _ => None,
            }
        }),
        _ => {}
    }
}

/// The program takes this from the repository that the list is of.
fn lose(watched: &mut Watched<'_>, list: Load, of: Loss) {
    for_each_start(watched, list, |watched, start| {
        let act = Act::Use { how: Use::Loss { of, named_by: u8::MAX }, filtered_by: Some(watched.segment) };
        matches!(start.act, Act::Repository { .. }).then(|| Access {
            act,
            path: Run::append(&mut watched.out.text, "."),
            ..start
        })
    });
}

/// Gives the program an access for each of those that the list comes from.
fn for_each_start(watched: &mut Watched<'_>, list: Load, make: impl Fn(&mut Watched<'_>, Access) -> Option<Access>) {
    for index in list.found.range().take(MOST_STARTS) {
        if let Some(access) = watched.out.accesses.get(index).copied().and_then(|start| make(watched, start)) {
            watched.out.accesses.push(Access { segment: Some(watched.segment), clock: watched.out.now, ..access });
        }
    }
}
