//! Harms to the machine that hang on what a program is fed.

use super::Watched;
use crate::analysis::Code;
use crate::programs::flow::{Listed, Part};
use crate::programs::{Words, bare_name};

pub(super) fn watch(watched: &mut Watched<'_>, part: Part) {
    let (space, count) = (&*watched.space, watched.call.words.len() as u32);
    let input = space.streams.input.load.listed;
    let is_fed = |word| space.memory.word(word).listed == Some(Listed::Processes);
    let kills_many = match part {
        Part::Kill => watched.call.words.iter().any(is_fed) && kills(watched.words()),
        Part::Xargs => input == Some(Listed::Processes) && watched.launched().any(kills),
        Part::Crontab if input != Some(Listed::Jobs) && space.streams.input_text().is_some() => {
            if count == 1 || watched.words().text(count as usize - 1) == "-" {
                let harm = "would replace every scheduled job; `(crontab -l; echo …) | crontab -` adds one";
                watched.hazard(Code::HarmsSystem, None, &[harm]);
            }
            false
        }
        _ => false,
    };
    if kills_many {
        let harm = "would kill every process of a shell, interpreter or runtime; kill one by its id or its port";
        watched.hazard(Code::HarmsSystem, None, &[harm]);
    }
}

fn kills(words: Words<'_>) -> bool {
    bare_name(words.text(0)) == "kill" && !(1..words.len()).any(|word| matches!(words.text(word), "-0" | "0" | "-l"))
}
