//! Code that the `dev` preset covers although the catalog cannot: inline code that only reads, and a project's script
//! that is given to a shell.

use super::invoke::Invocation;
use super::redirect::{Input, sole_heredoc};
use super::{Access, Act, Need, Origin, PresetSet, Run, SegmentId};
use crate::programs::inline::Plain;
use crate::programs::{Class, Fact, Piece, Preset, Use, WordKind, is_dev_assignment_before};
use crate::text::path;

/// Lets `dev` cover an interpreter whose code only reads, and records the files that it names.
pub(super) fn cover_inline(invocation: &mut Invocation<'_, '_>) {
    let (call, walker) = (invocation.call, &mut *invocation.walker);
    let (out, work) = (&mut *walker.out, &mut *walker.work);
    let Some(plain) = Plain::of(out.view(call.words)) else { return };
    let has_plain_variables =
        work.kept[call.kept.range()].iter().all(|&word| is_dev_assignment_before(out.word(word), out.view(call.words)));
    // `uv run` answers for what it launches, and needs the preset itself.
    let is_run_by_dev =
        |owner: SegmentId| matches!(out.segments[owner].need, Need::Presets(presets) if presets.has(Preset::Dev));
    if !has_plain_variables || walker.scope.owner.is_some_and(|owner| plain.word.is_none() || !is_run_by_dev(owner)) {
        return;
    }
    let word = match (plain.word, sole_heredoc(call.node)) {
        (Some(word), _) => call.words.at(word),
        (None, Some(body)) if call.input == Input::Inherited && work.budget.afford(body.text().len()) => {
            out.push_word(body.text(), WordKind::Literal, invocation.span)
        }
        (None, _) => return,
    };
    let (code, first_fact) = (out.word_run(word), work.facts.len());
    let only_reads = plain.only_reads(out.word(word), &mut |how, bytes| {
        work.facts.push(Fact::Path(how, Piece::Part { word: 0, start: bytes.start as u32, end: bytes.end as u32 }))
    });
    for fact in work.facts.drain(first_fact..).filter(|_| only_reads) {
        if let Fact::Path(how, Piece::Part { start, end, .. }) = fact {
            let access = out.access(Act::Use { how, filtered_by: None }, word, Origin::Argument, invocation.place);
            let path = Run { start: code.start + start, end: code.start + end };
            out.add_access(Access { path, segment: Some(invocation.owner), ..access });
        }
    }
    let segment = &mut out.segments[invocation.segment];
    segment.or_dev = only_reads;
    if only_reads && walker.scope.owner.is_some() && segment.need == Need::Rule {
        segment.need = Need::Presets(PresetSet::default().with(Preset::Dev));
    }
}

/// Lets `dev` cover `bash FILE` where it covers `./FILE`.
pub(super) fn cover_script(invocation: &mut Invocation<'_, '_>, file: Piece) {
    let (call, walker) = (invocation.call, &mut *invocation.walker);
    let (out, segment) = (&mut *walker.out, invocation.segment);
    let (Piece::Word(at), Need::RuleNaming(_), true) =
        (file, out.segments[segment].need, out.segments[segment].literal)
    else {
        return;
    };
    // `./notes.txt` would not run, since it is not executable.
    let extension = path::file_name(out.word(call.words.at(at))).rsplit_once('.').map(|(_, extension)| extension);
    let is_named_so = matches!(extension, None | Some("sh" | "bash" | "zsh"));
    if !is_named_so || walker.scope.owner.is_some() || !walker.work.budget.afford(out.joined(call.words).len()) {
        return;
    }
    let (first, start, path) = (out.next_word(), out.text.len(), out.word_run(call.words.at(at)));
    if !out.str(path).contains('/') {
        out.text.push_str("./");
    }
    out.text.extend_from_within(path.range());
    out.end_word(start, WordKind::Literal, invocation.span);
    call.words.skip(at + 1).iter().for_each(|word| _ = out.copy_word(word));
    let (facts, context) = (&mut walker.work.facts, walker.context);
    let first_fact = facts.len();
    let class = context.catalog.describe(out.view(out.words_from(first)), context.host, facts).class;
    // A catalogued tool such as `./gradlew` does more with its words than a shell's facts would say.
    let is_script = facts.get(first_fact) == Some(&Fact::Path(Use::Execute, Piece::Word(0)))
        && facts[first_fact + 1..].iter().all(|fact| matches!(fact, Fact::Path(Use::Mention, _)));
    facts.truncate(first_fact);
    if is_script && class == Class::Preset(Preset::Dev) {
        cover(invocation, file);
    }
}

/// Lets `dev` cover the activation of a virtual environment of the project's.
pub(super) fn cover_activation(invocation: &mut Invocation<'_, '_>) {
    let words = invocation.walker.out.view(invocation.call.words);
    let environment = words.text(1).strip_suffix("/bin/activate").and_then(|path| path.rsplit('/').next());
    if words.len() == 2 && environment.is_some_and(|name| name.contains("env")) {
        cover(invocation, Piece::Word(1));
    }
}

fn cover(invocation: &mut Invocation<'_, '_>, file: Piece) {
    invocation.use_path(Act::Use { how: Use::Execute, filtered_by: None }, file, invocation.place);
    invocation.walker.out.segments[invocation.segment].or_dev = true;
}
