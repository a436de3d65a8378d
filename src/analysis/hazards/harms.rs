//! The harms that follow from one program's words.

use super::Watched;
use crate::analysis::{Code, Hazard, Need, Run};
use crate::programs::Words;
use crate::programs::hazards::{Harm, harms};

pub(super) fn record(watched: &mut Watched<'_>) {
    let reads_input = watched.space.streams.input_text().is_some()
        && watched.out.segments[watched.segment].need != Need::NOTHING
        && !watched.launches();
    let Watched { out, space, call, segment, span, .. } = watched;
    if reads_input && !space.streams.afford_input() {
        out.doubt(Code::Limit, *span);
    }
    let (text, hazards, base) = (&mut space.text, &mut out.hazards, out.text.len());
    let words = Words { text: &out.text, list: &out.words[call.words.range()] };
    let input = space.streams.input_text().filter(|_| reads_input);
    text.clear();
    space.tokens.clear();
    harms(words, input, &mut space.tokens, &mut |Harm { code, what, subject, instead, named_by, unless_temporary }| {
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
