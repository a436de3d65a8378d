//! Where the shell is likely to be, after a `cd` that the analysis cannot follow.

use super::{Watched, emptied};
use crate::analysis::{Access, Act, Effects, Origin, Place, PlaceId, Run};
use crate::programs::flow::Listed;
use crate::programs::{Loss, Piece, Use, WordKind};

/// How many later changes of directory are followed back.
const MOST_STEPS: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Whereabouts {
    /// Where the shell was before its latest change.
    previous: Option<PlaceId>,
    guess: Guess,
}

/// What the latest unknown directory is.
#[derive(Clone, Copy, Default)]
enum Guess {
    #[default]
    None,
    /// `mktemp` has just made it.
    Temporary,
    /// It is this one after a `cd -`, or if the variables in its name are empty.
    Perhaps(PlaceId),
}

/// Notes a `cd`, `pushd` or `popd`.
pub(super) fn change(watched: &mut Watched<'_>, operand: Option<Piece>) {
    let from = watched.place;
    let previous = watched.space.whereabouts.previous.replace(from);
    watched.space.whereabouts.guess = match operand.map(|piece| (piece, watched.out.kind(watched.call.word_of(piece))))
    {
        None => Guess::Perhaps(previous.unwrap_or(from)),
        Some((piece, _)) if watched.words().piece(piece).contains("..") => Guess::None,
        Some((piece, _)) if watched.load_of(piece).listed == Some(Listed::Temporary) => Guess::Temporary,
        Some((_, WordKind::Literal)) => return,
        Some((piece, kind)) => emptied::with(watched, piece, |watched, path| {
            // `cd $DIR` is then a bare `cd`, and `cd "$DIR"` stays where it is.
            let path = match path {
                "" if kind == WordKind::Unknown => watched.context.home.unwrap_or("."),
                "" => ".",
                path => path,
            };
            let (to, clock) = (Run::append(&mut watched.out.text, path), watched.out.now);
            Guess::Perhaps(watched.out.add_place(Place::Entered { from, to, logical: true, clock }))
        })
        .unwrap_or_default(),
    };
}

/// Has a program's removals judged where the shell may be, and drops its losses where there can be none.
pub(super) fn watch(watched: &mut Watched<'_>) {
    let (out, first) = (&mut *watched.out, watched.first_access);
    match watched.space.whereabouts.guess {
        Guess::Perhaps(place) if watched.place == PlaceId::UNKNOWN && !watched.context.inside => {
            for index in first..out.accesses.len() {
                let access = out.accesses[index];
                let (recursive, doer) = match access.act {
                    _ if access.origin == Origin::Unresolved || out.str(access.path).starts_with('/') => continue,
                    Act::Use { how: Use::RemoveTree, filtered_by } | Act::RemovesFound { filtered_by } => {
                        (true, filtered_by)
                    }
                    Act::Use { how: Use::Remove, filtered_by } => (false, filtered_by),
                    _ => continue,
                };
                if doer.is_some_and(|doer| out.segments[doer].filters.is_empty()) {
                    out.accesses.push(Access { act: emptied::act(recursive, doer), place, ..access });
                }
            }
        }
        Guess::Temporary if watched.place == watched.call.state.place && is_unknown(out, watched.place) => {
            let is_work = |of| matches!(of, Loss::Changes | Loss::Staged | Loss::Untracked { .. } | Loss::Stash);
            let is_loss = |it: &mut Access| matches!(it.act, Act::Use { how: Use::Loss { of, .. }, .. } if is_work(of));
            out.accesses.extract_if(first.., is_loss).for_each(drop);
        }
        _ => {}
    }
}

/// Whether a place is the unknown one, or lies below it.
fn is_unknown(effects: &Effects, place: PlaceId) -> bool {
    let earlier = |place: &PlaceId| match effects.places[place.index()] {
        Place::Entered { to, .. } if effects.str(to).starts_with('/') => None,
        Place::Entered { from, .. } | Place::Stayed { attempt: from } | Place::Either(from, _) => Some(from),
        _ => None,
    };
    core::iter::successors(Some(place), earlier).take(MOST_STEPS).any(|place| place == PlaceId::UNKNOWN)
}
