//! What a program fetches from the network, and what it sends there.

use super::streams::Secret;
use super::{Load, Watched, output};
use crate::analysis::{Access, Act, Code, Origin, PlaceId};
use crate::programs::flow::{Client, Given, Payload, Saved};
use crate::programs::{Use, Words};

/// How many downloads, and how many payloads, of one program are followed.
const MOST_FOLLOWED: usize = 16;

pub(super) fn watch(watched: &mut Watched<'_>, client: &Client) {
    let words: Words<'_> = watched.out.view(watched.call.words);
    let given = Given::read(words, &mut watched.space.tokens);
    let place = if client.saves_elsewhere(given) { PlaceId::UNKNOWN } else { watched.place };
    let (mut downloads, mut payloads) = ([None; MOST_FOLLOWED], [None; MOST_FOLLOWED]);
    client.downloads(given, &mut keep_in(&mut downloads));
    client.payloads(given, &mut keep_in(&mut payloads));
    for payload in payloads.into_iter().flatten() {
        send(watched, payload);
    }
    for saved in downloads.into_iter().flatten() {
        match saved {
            Saved::Output => output::emit(watched, Load::download(true), None),
            Saved::File(file) => {
                let path = watched.run_of(file);
                watched.space.memory.write(path, place, Load::download(true));
            }
        }
    }
}

fn keep_in<T>(slots: &mut [Option<T>]) -> impl FnMut(T) {
    let mut slots = slots.iter_mut();
    move |item| {
        if let Some(slot) = slots.next() {
            *slot = Some(item);
        }
    }
}

fn send(watched: &mut Watched<'_>, payload: Payload) {
    let load = match payload {
        Payload::Input => {
            let input = watched.space.streams.input;
            if let Some(first) = input.first_access {
                send_files_read(watched, |_, index| index >= first as usize);
            }
            input.load
        }
        Payload::File(file) => {
            watched.access(Act::Sends, file, watched.place);
            watched.contents_of(file)
        }
        Payload::Text(text) => {
            if watched.words().piece(text).contains(['(', '`']) {
                let start = watched.span.start;
                send_files_read(watched, |word_start, _| word_start >= start);
            }
            watched.load_of(text)
        }
    };
    if load.secret == Some(Secret::Environment) {
        let harm = "would send the environment, secrets included, to the network; send only the values that are needed";
        watched.hazard(Code::ExposesSecret, None, &[harm]);
    }
}

/// Takes the files that were last read for sent, as far back as `counts` holds of a word's start and an access's index.
fn send_files_read(watched: &mut Watched<'_>, counts: impl Fn(u32, usize) -> bool) {
    let out = &mut *watched.out;
    for index in (0..watched.first_access).rev().take(16 * MOST_FOLLOWED) {
        let access = out.accesses[index];
        if !counts(out.sources[access.word].span.start, index) || access.act == Act::Sends {
            break;
        }
        if matches!(access.act, Act::Use { how: Use::Read | Use::Search(_), .. })
            && matches!(access.origin, Origin::Argument | Origin::Redirect | Origin::Glob)
        {
            out.accesses.push(Access { act: Act::Sends, segment: Some(watched.segment), ..access });
        }
    }
}
