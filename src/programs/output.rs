//! The shape of what a known-safe command prints.

use super::name::is_made_of;
use super::{Output, WordKind, Words, bare_name};

/// The shape for a use of an entry that is marked `shaped`.
pub(super) fn shape(words: Words, bsd: bool) -> Output {
    let arguments = (1..words.len()).map(|word| words.text(word));
    let program = bare_name(words.text(0));
    let has = |wanted: &str| arguments.clone().any(|text| text == wanted);
    let is_plain = match program {
        "pwd" => false,
        "git" if has("branch") => has("--show-current"),
        "git" if has("rev-list") => has("--count"),
        // A directory's name may hold anything, and a ref's may not.
        "git" => !arguments
            .clone()
            .any(|text| ["--show-", "--git-", "--absolute-"].into_iter().any(|start| text.starts_with(start))),
        // With `--label` or files, names are printed too.
        "grep" => words.len() == 3 && words.text(1) == "-c" && !words.text(2).starts_with('-'),
        _ => true,
    };
    exact_shape(words, program, bsd).unwrap_or(if is_plain { Output::Plain } else { Output::Unknown })
}

fn exact_shape(words: Words, program: &str, bsd: bool) -> Option<Output> {
    let mut buffer = [program; 4];
    let texts = buffer.get_mut(..words.len())?;
    for (word, text) in texts.iter_mut().enumerate().skip(1) {
        *text = matches!(words.kind(word), WordKind::Literal | WordKind::Token).then(|| words.text(word))?;
    }
    let is_revision = |text: &str| {
        !text.starts_with(['-', '^']) && !text.contains("^@") && !text.contains("^-") && is_made_of(text, b"-_./~^@{}")
    };
    Some(match *texts {
        ["pwd"] | ["pwd", "-L"] => Output::WorkingDirectory,
        ["git", "rev-parse", "--show-toplevel"] => Output::WorkTree,
        ["nproc"] | ["nproc", "--all"] | ["id", "-u" | "-g"] | ["date", "+%s" | "+%Y" | "+%Y%m%d"] => Output::Number,
        // BSD's `wc` pads its number.
        ["wc", "-l" | "-c" | "-w" | "-m"] if !bsd => Output::Number,
        ["git", "rev-list", "--count", range] if is_revision(range) => Output::Number,
        ["git", "merge-base", one, other] if is_revision(one) && is_revision(other) => Output::Hash,
        // Without one of these options, `rev-parse` echoes a name that it cannot resolve.
        ["git", "rev-parse", "--verify" | "--short", name] if is_revision(name) && !name.contains("..") => Output::Hash,
        _ => return None,
    })
}
