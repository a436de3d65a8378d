//! What the `dev` preset accepts as the project's own code: files, tasks and tools, but nothing inline or fetched.

use crate::programs::name::{
    cut, extension, is_made_of, is_number, is_one_of, is_plain_word, look_up, reaches_beyond_project,
};
use crate::programs::reading::Reading;
use crate::programs::vocabulary::Mark;
use crate::programs::{Class, Fact, Piece, Use, Variable, WordKind, Words, bare_name, is_dev_assignment, variable};

const USUAL_SCRIPTS: &str = "test tests build lint check typecheck type types format fmt dev start e2e coverage bench \
    docs generate codegen compile verify validate clean preview storybook fix";

/// Subcommands of a project's own tools that run inline code, print credentials or install the project.
const UNCOVERED_SUBCOMMANDS: &str = "runner tinker shell shell_plus dbshell console credentials secrets diffsettings \
    develop flush";

/// Settings that pick tests, packages or a kind of build.
const SELECTORS: &str = "test it.test includes TEST TESTS PKG PKGS PACKAGE FILTER BUILD_TYPE CMAKE_BUILD_TYPE \
    CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_C_STANDARD CMAKE_CXX_STANDARD";

/// How many of a script's plain words are taken for subcommands.
const MOST_SUBCOMMANDS: usize = 3;

pub(in crate::programs) fn execute(reading: &mut Reading, piece: Piece) {
    // `@FILE` holds further options.
    if reading.words.piece(piece).starts_with('@') {
        reading.unlisted(piece.word());
        reading.push(Fact::Path(Use::Mention, piece));
    }
    code(reading, piece);
}

fn code(reading: &mut Reading, piece: Piece) {
    let text = reading.words.piece(piece);
    let is_stream = text == "-" || text.starts_with("/dev/") || text.starts_with("/proc/");
    // `https://…`, `npm:x`, `data:…`; but `test.py::case` and `a.rb:12` are files.
    let has_scheme = cut(text, b':').is_some_and(|(scheme, _)| !scheme.contains(['.', '/']));
    // jest and ruff take settings where a file's name would stand.
    let is_inline = text.bytes().take_while(|&byte| byte != b':').any(|byte| matches!(byte, b'"' | b'=' | b'\n'));
    // `node inspect HOST:PORT`, `vitest init`
    let is_subcommand = matches!(text, "inspect" | "init");
    let strays = reading.words.kind(piece.word()) == WordKind::Literal && pattern_may_stray(text);
    if is_stream || has_scheme || is_inline || is_subcommand || strays {
        reading.unlisted(piece.word());
    }
    reading.push(Fact::Path(Use::Execute, piece));
}

/// Whether a pattern that the tool expands itself may name a hidden file, or one outside its first directories.
fn pattern_may_stray(text: &str) -> bool {
    let path = cut(text, b':').map_or(text, |(path, _)| path).as_bytes();
    let Some(wildcard) = path.iter().position(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{' | b'(')) else {
        return false;
    };
    let start = path[..wildcard].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
    let leads_away =
        |pair: &[u8]| matches!(pair, [b'/', b'.'] | [b'{' | b',' | b'(' | b'|' | b'[', b'.' | b'/' | b'~']);
    let in_hidden = path[..start].split(|&byte| byte == b'/').any(|name| matches!(name, [b'.', _, ..]));
    in_hidden || path[start] == b'.' || path[start..].windows(2).any(leads_away)
}

pub(in crate::programs) fn script_file(reading: &mut Reading, word: usize) {
    // An installed package may be npm or pip itself.
    let mut directories = reading.words.text(word).split('/');
    let is_installed = directories.any(|name| matches!(name, "node_modules" | "site-packages" | ".venv" | "venv"));
    if is_installed || script_reaches_beyond_project(reading.words, word) {
        reading.unlisted(word);
    }
    code_from_input(reading, word);
    execute(reading, Piece::Word(word as u32));
    reading.mention_from(word + 1);
}

/// The same words run other code each time that the code comes from a stream, so no grant can stand for them.
pub(in crate::programs) fn code_from_input(reading: &mut Reading, word: usize) {
    let text = reading.words.text(word);
    if text == "-" || text == "/dev/stdin" || text.starts_with("/dev/fd/") || text.starts_with("/proc/") {
        reading.raise(Class::Launcher, word);
    }
}

pub(in crate::programs) fn is_output_directory(path: &str) -> bool {
    let first = path.trim_start_matches("./").split('/').next().unwrap_or(path);
    is_one_of(first, "build dist out target coverage .output") && !path.contains("..")
}

/// unittest calls whatever a dotted name leads to, such as `os.environ.copy` or `http.server.test`.
pub(in crate::programs) fn is_test_name(name: &str) -> bool {
    let says_test = |part: &str| part != "test" && (part.contains("test") || part.contains("Test"));
    let Some((before, last)) = name.rsplit_once('.') else { return true };
    let is_class =
        last.starts_with(|first: char| first.is_ascii_uppercase()) && before.rsplit('.').next().is_some_and(says_test);
    name.contains('/') || last == "py" || before.is_empty() || says_test(last) || is_class
}

/// The harness writes the file that `--logfile` names.
pub(in crate::programs) fn harness_argument(reading: &mut Reading, word: usize) {
    let text = reading.words.text(word);
    if text.starts_with("--logfile=") {
        reading.change(Use::Write, Piece::part(word, "--logfile=".len()..text.len()));
    } else if reading.words.text(word - 1) == "--logfile" {
        reading.change(Use::Write, Piece::Word(word as u32));
    } else {
        reading.mention(word);
    }
}

/// Whether a script's name or subcommand says that it does what no preset covers: `./deploy.sh`, `setup.py install`.
pub(in crate::programs) fn script_reaches_beyond_project(words: Words, word: usize) -> bool {
    let name = bare_name(words.text(word));
    let is_uncovered = |text: &str| {
        reaches_beyond_project(text)
            || is_one_of(cut(text, b':').map_or(text, |(first, _)| first), UNCOVERED_SUBCOMMANDS)
    };
    // Options may come first, and `setup.py` takes several subcommands.
    let arguments = (word + 1..words.len()).map(|word| words.text(word));
    !name.starts_with("test") && reaches_beyond_project(name)
        || arguments.filter(|text| is_plain_word(text)).take(MOST_SUBCOMMANDS).any(is_uncovered)
}

pub(in crate::programs) fn module(reading: &mut Reading, piece: Piece) {
    // `example.com/tool@latest` is downloaded.
    if reading.words.piece(piece).bytes().skip(1).any(|byte| byte == b'@') {
        reading.unlisted(piece.word());
    }
    code(reading, piece);
}

pub(in crate::programs) fn task(reading: &mut Reading, piece: Piece) {
    if reading.words.piece(piece).contains('=') {
        return setting(reading, piece);
    }
    // Task runners paste their arguments into shell scripts, and `npm run env` prints the environment.
    reading.require(piece, |name| {
        is_made_of(name, b"-_:./#@+,") && name != "env" && !is_elsewhere(name) && !reaches_beyond_project(name)
    });
    if reading.words.piece(piece).contains(['/', '.']) {
        reading.push(Fact::Path(Use::Mention, piece));
    }
}

/// Whether a task is another project's: `https://…`, `npm:x`, `../x/build`, `@other//:x`.
fn is_elsewhere(task: &str) -> bool {
    let has_scheme =
        cut(task, b':').is_some_and(|(scheme, _)| is_one_of(scheme, "http https git npm jsr file data node"));
    has_scheme || task.starts_with("../") || task.contains("/../") || task.starts_with('@') && task.contains("//")
}

/// `V=1` is harmless where `SHELL=python` or `CMD=rm` is not.
pub(in crate::programs) fn setting(reading: &mut Reading, piece: Piece) {
    reading.require(piece, |text| {
        let (name, value) = cut(text, b'=').unwrap_or((text, ""));
        is_made_of(name, b"_.")
            && match variable(name) {
                _ if is_one_of(name, SELECTORS) => {
                    is_made_of(value, b"-_.,#*:/") && !value.starts_with(['-', '/']) && !is_elsewhere(value)
                }
                Variable::OutputOnly | Variable::Dev => is_made_of(value, b"-_."),
                Variable::Ordinary => is_number(value) || is_one_of(value, " true false ON OFF Debug Release"),
                Variable::Sensitive => is_dev_assignment(text),
            }
    });
}

fn is_tool(reading: &Reading, word: usize, mark: Mark) -> bool {
    reading
        .literal(Piece::Word(word as u32))
        .filter(|name| !name.contains(['/', '@']) && !name.starts_with('-'))
        .and_then(look_up)
        .is_some_and(|entry| entry.has(mark))
}

pub(in crate::programs) fn tool(reading: &mut Reading, word: usize, mark: Mark) {
    if !is_tool(reading, word, mark) {
        reading.unlisted(word);
    }
    reading.command(word);
}

/// `python -m`: a catalogued tool, or a module in a package whose name only projects use.
pub(in crate::programs) fn python_module(reading: &mut Reading, word: usize) {
    let name = reading.literal(Piece::Word(word as u32)).unwrap_or_default();
    let package = name.split('.').next().unwrap_or(name);
    if is_one_of(package, "src app tests scripts tools examples benchmarks") && is_made_of(name, b"_.") {
        script_file(reading, word);
    } else {
        tool(reading, word, Mark::PythonTool);
    }
}

pub(in crate::programs) fn package_script(reading: &mut Reading, word: usize) {
    let is_program = |name| look_up(name).is_some_and(|entry| entry.has(Mark::NodeTool) || entry.has(Mark::Narrow));
    let name = reading.words.text(word);
    if name.starts_with('-') {
        reading.unlisted(word);
    } else if bare_name(reading.words.text(0)) == "yarn" && name != "watch" && is_program(name) {
        return tool(reading, word, Mark::NodeTool);
    }
    task(reading, Piece::Word(word as u32));
    reading.mention_from(word + 1);
}

/// A name that is no script falls back to any program on the path, so only the usual names count as scripts.
pub(in crate::programs) fn runnable(reading: &mut Reading, word: usize) {
    let piece = Piece::Word(word as u32);
    let name = reading.words.text(word);
    let is_file = is_one_of(extension(name), "js mjs cjs jsx ts mts cts tsx py");
    let is_script = name.contains(':')
        || is_one_of(name, USUAL_SCRIPTS)
        || name.split_once(['-', '_']).is_some_and(|(first, _)| is_one_of(first, "test build lint check type format"));
    if name == "run" && word + 1 < reading.words.len() && bare_name(reading.words.text(0)) == "yarn" {
        return package_script(reading, word + 1);
    } else if is_file || name == "-" {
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
