//! Whether a verdict's segments account for a program that ran.

use std::path::Path;

use crate::effects::{Effects, Program};
use crate::gate::{Segment, Verdict};

/// A verdict names the command that these run in their place.
const WRAPPERS: &[&str] = &["env", "nice", "nohup", "time", "timeout"];

/// Programs for which even an option is harmless.
const PRINTERS: &[&str] = &["basename", "dirname", "echo"];

/// Programs that do part of their ordinary work through another.
const HELPERS: &[(&[&str], &[&str])] = &[
    (&["tar"], &["gzip", "bzip2", "xz", "zstd"]),
    (&["diff3", "sdiff"], &["diff"]),
    (&["gdb"], &["iconv"]),
    (&["grep"], &["ugrep"]),
    (&["git"], &["git"]),
];

/// What a verdict has for the name that `mktemp` makes up, before a number, and for a branch's name.
const TEMPORARY_NAME: &str = "tmp.shvet-new-";
const BRANCH_NAME: &str = "BRANCH";

pub enum Unlisted {
    Program,
    Arguments,
}

/// What the verdict left out about a program that ran, if anything.
pub fn unlisted(program: &Program, verdict: &Verdict, effects: &Effects) -> Option<Unlisted> {
    let parent = &effects.programs[program.parent?];
    let segments = verdict.segments.as_ref()?.iter().chain(&verdict.readings);
    let is_installed = program.is_installed();
    let is_helper = HELPERS.iter().any(|(by, names)| by.contains(&parent.name()) && names.contains(&program.name()));
    let is_inner_step = program.is_part_of_git() || effects.ancestors(program).any(Program::is_installed_script);
    if is_inner_step || is_installed && (is_helper || WRAPPERS.contains(&program.name())) {
        return None;
    }
    let names_it = |name: &String| Path::new(name) == program.path || is_installed && name == program.name();
    let mut candidates = segments.filter(|segment| segment.words.first().is_some_and(names_it)).peekable();
    if candidates.peek().is_none() {
        return Some(Unlisted::Program);
    }
    (!candidates.any(|segment| describes(segment, program.arguments()))).then_some(Unlisted::Arguments)
}

fn describes(segment: &Segment, arguments: &[String]) -> bool {
    let words = &segment.words[1..];
    if !segment.inexact && !words.iter().any(|word| word.contains(TEMPORARY_NAME)) {
        return words == arguments;
    }
    let is_printer = PRINTERS.iter().any(|name| Path::new(&segment.words[0]).ends_with(name));
    // `reached[n]`: the words so far can account for the first `n` arguments.
    let mut reached = vec![false; arguments.len() + 1];
    reached[0] = true;
    for (index, word) in words.iter().enumerate() {
        let options_ended = is_printer || words[..index].iter().any(|word| word == "--");
        let mut next = vec![false; reached.len()];
        for start in (0..reached.len()).filter(|&start| reached[start]) {
            let rest = &arguments[start..];
            let expanded = rest.iter().take_while(|argument| may_expand_to(word, argument, options_ended)).count();
            let fewest = usize::from(!(is_unknown(word) || word == "1" || word == "a1"));
            next[start + fewest..=start + expanded].fill(true);
            if rest.first() == Some(word) {
                next[start + 1] = true;
            }
        }
        reached = next;
    }
    // xargs adds words of its own, which only a printer may take unlisted.
    reached[arguments.len()] || is_printer && reached.contains(&true)
}

fn is_unknown(word: &str) -> bool {
    word.contains(['$', '`'])
        || word.starts_with(['=', '~'])
        || ["{}", "<(", ">("].iter().any(|mark| word.contains(mark))
}

/// Whether a word of an inexact segment can stand for this argument, among others.
fn may_expand_to(word: &str, argument: &str, options_ended: bool) -> bool {
    let becomes_option = argument.starts_with('-') && !word.starts_with('-') && !options_ended;
    if is_unknown(word) {
        return word != "{}" || !becomes_option;
    }
    for name in [TEMPORARY_NAME, BRANCH_NAME] {
        if let Some(((start, _), (_, end))) = word.split_once(name).zip(word.rsplit_once(name)) {
            let end = end.trim_start_matches(|c: char| c.is_ascii_digit());
            // A wildcard or another stand-in may follow.
            let end = end.rsplit(['*', '?', ']', '1']).next().unwrap_or(end);
            return argument.starts_with(start) && argument.ends_with(end) && !becomes_option;
        }
    }
    if let Some((first, last)) = word.find(['*', '?', '[']).zip(word.rfind(['*', '?', ']'])) {
        // Shells differ over doubled and trailing slashes.
        let parts = |text: &str| text.split('/').filter(|part| !part.is_empty()).count();
        let (start, end) = (word[..first].replace("//", "/"), word[last + 1..].trim_end_matches('/'));
        let end = if word.contains("**/") { end.trim_start_matches('/') } else { end };
        let single = argument.replace("//", "/");
        let frames = single.starts_with(&start) && single.trim_end_matches('/').ends_with(&end.replace("//", "/"));
        // Otherwise the wildcard may be a quoted character beside a number, as in `"$??"`.
        // In zsh `**/` stands for any number of directories.
        if frames && (parts(word) == parts(argument) || word.contains("**/")) && !becomes_option {
            return true;
        }
    }
    // `1` stands for a number and `a1` for a hash, or for nothing where the program that prints it fails.
    let without_tokens = |text: &str| text.replace(|c: char| c.is_ascii_hexdigit(), "");
    // zsh has another name for the pipe of a process substitution.
    word.contains('1') && without_tokens(word) == without_tokens(&argument.replace("/proc/self/fd/", "/dev/fd/"))
}
