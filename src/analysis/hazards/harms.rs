//! The harms that follow from one program's words.

use super::Watched;
use crate::analysis::{Code, Hazard, Need, Run, WordId};
use crate::programs::Words;
use crate::programs::flow::{Listed, chosen_database};
use crate::programs::hazards::{Harm, harms};

pub(super) fn record(watched: &mut Watched<'_>) {
    let reads_input = watched.space.streams.input_text().is_some()
        && watched.out.segments[watched.segment].need != Need::NOTHING
        && !watched.launches();
    let Watched { out, space, call, assignments, segment, span, .. } = watched;
    if reads_input && !space.streams.afford_input() {
        out.doubt(Code::Limit, *span);
    }
    let (text, hazards, base) = (&mut space.text, &mut out.hazards, out.text.len());
    let words = Words { text: &out.text, list: &out.words[call.words.range()] };
    let input = space.streams.input_text().filter(|_| reads_input);
    text.clear();
    space.tokens.clear();
    harms(words, input, &mut space.tokens, &mut |Harm { code, what, subject, instead, named_by, unless_temporary }| {
        let all = Words { text: &out.text, list: &out.words };
        let chosen = assignments.iter().rev().find_map(|it| chosen_database(words.text(0), all.text(it.index())));
        let database = unless_temporary.or(chosen.filter(|_| code == Code::DestroysData));
        let is_new = |word: WordId| {
            database == Some(all.text(word.index())) && space.memory.word(word).listed == Some(Listed::Temporary)
        };
        if database == Some(":memory:") || call.words.iter().any(is_new) {
            return;
        }
        let unless_temporary = database.filter(|path| !path.contains(['$', '`']));
        let mut append = |parts: &[&str]| {
            let start = base + text.len();
            text.extend(parts.iter().copied());
            Run::new(start, base + text.len())
        };
        let (open, close) = if subject.is_empty() { ("", "") } else { (" `", "`") };
        let harm = append(&["would ", what, open, subject, close, if instead.is_empty() { "" } else { "; " }, instead]);
        let unless_temporary = unless_temporary.map(|path| append(&[path]));
        let (segment, named_by) = (Some(*segment), Some(named_by));
        hazards.push(Hazard { code, span: *span, segment, named_by, harm, unless_temporary });
    });
    out.text.push_str(text);
}
