//! aws, gcloud and az, which name a call in several words.

use smallvec::SmallVec;

use super::*;
use crate::programs::task_name::is_plain_word;

/// How many words the longest listed call has.
const MOST_WORDS: usize = 5;

pub(super) fn read(describer: &mut Describer, arguments: &Arguments) {
    let selections = || arguments.options().filter(|option| describer.mode_of(option) == "selects");
    let picks_no_values = selections().all(|option| {
        option.value.and_then(|value| describer.literal(value)).is_some_and(|text| HARMLESS_SELECTION.accepts(text))
    });
    // With no selection, aws prints everything and gcloud a table.
    let (reads, narrowed, secrets) = match describer.catalog.text(describer.entry.name) {
        "aws" => (AWS_READ, selections().next().map(|_| AWS_READ_WITH_VALUES), AWS_SECRET),
        "gcloud" => (GCLOUD_READ, Some(GCLOUD_READ_WITH_VALUES), GCLOUD_SECRET),
        _ => (AZ_READ, None, AZ_SECRET),
    };
    // After an unknown option, the call may start at a later operand.
    if (0..MOST_WORDS).any(|skipped| end_of_call(describer, arguments.operands().skip(skipped), secrets).is_some()) {
        describer.push(Fact::PrintsSecret);
    }
    let mut covered = [reads].into_iter().chain(narrowed.filter(|_| picks_no_values));
    let Some(end) = covered.find_map(|calls| end_of_call(describer, arguments.operands(), calls)) else {
        let name = arguments.operands().take(MOST_WORDS).map(|operand| operand.word);
        let last = name.reduce(
            |last, word| {
                if word == last + 1 && is_plain_word(describer.words.text(word)) { word } else { last }
            },
        );
        describer.unlisted(last.unwrap_or(0));
        return arguments.operands().for_each(|operand| describer.mention(operand.word));
    };
    // The program does not know a call's own options yet, and would take their values for its name.
    if let Some(early) =
        arguments.options().find(|it| it.word < end && !matches!(describer.mode_of(it), "global" | "selects"))
    {
        describer.unlisted(early.word);
    }
    for operand in arguments.operands().filter(|operand| operand.word > end) {
        describer.require(operand.piece(), |text| CLOUD_OPERAND.accepts(text));
    }
}

/// The word with which the first operands spell one of `calls`.
fn end_of_call(describer: &Describer, operands: impl Iterator<Item = Operand>, calls: NamedValue) -> Option<usize> {
    let mut call = SmallVec::<[u8; 256]>::new();
    for operand in operands.take(MOST_WORDS) {
        let word = describer.literal(operand.piece()).filter(|word| word.len() < 48 && is_plain_word(word))?;
        call.extend_from_slice(word.as_bytes());
        if core::str::from_utf8(&call).is_ok_and(|call| calls.accepts(call)) {
            return Some(operand.word);
        }
        call.push(b'.');
    }
    None
}
