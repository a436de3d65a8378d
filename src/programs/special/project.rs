//! What the `dev` preset accepts as the project's own code: files, tasks and tools, but nothing inline or fetched.

use crate::programs::name::{
    cut, extension, is_made_of, is_number, is_one_of, is_plain_word, look_up, reaches_beyond_project,
};
use crate::programs::reading::Reading;
use crate::programs::vocabulary::Mark;
use crate::programs::{Fact, Piece, Use, Variable, Words, bare_name, variable};

const USUAL_SCRIPTS: &str = "test tests build lint check typecheck type types format fmt dev start e2e coverage bench \
    docs generate codegen compile verify validate clean preview storybook";

pub(in crate::programs) fn execute(reading: &mut Reading, piece: Piece) {
    let text = reading.words.piece(piece);
    let is_stream = text == "-" || text.starts_with("/dev/") || text.starts_with("/proc/");
    // `https://…`, `npm:x`, `data:…`; but `test.py::case` and `a.rb:12` are files.
    let has_scheme = cut(text, b':').is_some_and(|(scheme, _)| !scheme.contains(['.', '/']));
    // jest and ruff take settings where a file's name would stand.
    let is_inline = text.bytes().take_while(|&byte| byte != b':').any(|byte| matches!(byte, b'"' | b'=' | b'\n'));
    if is_stream || has_scheme || is_inline {
        reading.unlisted(piece.word());
    }
    reading.push(Fact::Path(Use::Execute, piece));
}

pub(in crate::programs) fn script_file(reading: &mut Reading, word: usize) {
    if script_reaches_beyond_project(reading.words, word) {
        reading.unlisted(word);
    }
    execute(reading, Piece::Word(word as u32));
    reading.mention_from(word + 1);
}

/// Whether a script's name or subcommand says that it does what no preset covers: `./deploy.sh`, `setup.py install`.
pub(in crate::programs) fn script_reaches_beyond_project(words: Words, word: usize) -> bool {
    let name = bare_name(words.text(word));
    let subcommand = (word + 1 < words.len()).then(|| words.text(word + 1)).filter(|text| is_plain_word(text));
    !name.starts_with("test") && reaches_beyond_project(name) || subcommand.is_some_and(reaches_beyond_project)
}

pub(in crate::programs) fn module(reading: &mut Reading, piece: Piece) {
    // `example.com/tool@latest` is downloaded.
    if reading.words.piece(piece).bytes().skip(1).any(|byte| byte == b'@') {
        reading.unlisted(piece.word());
    }
    execute(reading, piece);
}

pub(in crate::programs) fn task(reading: &mut Reading, piece: Piece) {
    if reading.words.piece(piece).contains('=') {
        return setting(reading, piece);
    }
    // Task runners paste their arguments into shell scripts, and `npm run env` prints the environment.
    reading.require(piece, |name| is_made_of(name, b"-_:./#@+,") && name != "env" && !reaches_beyond_project(name));
    if reading.words.piece(piece).contains(['/', '.']) {
        reading.push(Fact::Path(Use::Mention, piece));
    }
}

/// `V=1` is harmless where `SHELL=python` or `CMD=rm` is not.
pub(in crate::programs) fn setting(reading: &mut Reading, piece: Piece) {
    reading.require(piece, |text| {
        let (name, value) = cut(text, b'=').unwrap_or((text, ""));
        is_made_of(name, b"_.")
            && match variable(name) {
                _ if is_one_of(name, "test it.test CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS") => {
                    is_made_of(value, b"-_.,#*")
                }
                Variable::OutputOnly | Variable::Dev => is_made_of(value, b"-_."),
                Variable::Ordinary => is_number(value) || is_one_of(value, " true false ON OFF Debug Release"),
                Variable::Sensitive => false,
            }
    });
}

fn is_tool(reading: &Reading, word: usize, mark: Mark) -> bool {
    reading
        .literal(Piece::Word(word as u32))
        .filter(|name| !name.contains('/'))
        .and_then(look_up)
        .is_some_and(|entry| entry.has(mark))
}

pub(in crate::programs) fn tool(reading: &mut Reading, word: usize, mark: Mark) {
    if !is_tool(reading, word, mark) {
        reading.unlisted(word);
    }
    reading.command(word);
}

/// A name that is no script falls back to any program on the path, so only the usual names count as scripts.
pub(in crate::programs) fn runnable(reading: &mut Reading, word: usize) {
    let piece = Piece::Word(word as u32);
    let name = reading.words.text(word);
    let is_file = is_one_of(extension(name), "js mjs cjs jsx ts mts cts tsx py");
    let is_script = name.contains(':')
        || is_one_of(name, USUAL_SCRIPTS)
        || name.split_once(['-', '_']).is_some_and(|(first, _)| is_one_of(first, "test build lint check type format"));
    if is_file {
        return script_file(reading, word);
    } else if reading.marks.has(Mark::Mode) {
        // `uv run` is meant to run any command, which is then judged on its own.
        return reading.command(word);
    } else if is_script && !name.contains('/') {
        task(reading, piece);
    } else if look_up(name).is_some() {
        return tool(reading, word, Mark::NodeTool);
    } else {
        reading.unlisted(word);
    }
    reading.mention_from(word + 1);
}

pub(in crate::programs) fn is_maven_goal(goal: &str) -> bool {
    is_one_of(
        goal,
        "clean validate compile test-compile test package verify dependency:tree spotless:check spotless:apply checkstyle:check",
    )
}

/// Other flags can name an external linker to run.
pub(in crate::programs) fn are_plain_linker_flags(flags: &str) -> bool {
    flags.split(' ').all(|flag| is_one_of(flag, "-s -w -X") || !flag.starts_with('-') && is_made_of(flag, b"-_./=+"))
}
