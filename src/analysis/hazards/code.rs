//! The code that a program runs: whether it was downloaded, and what can be read of it.

use super::streams::Secret;
use super::{Load, Watched, output};
use crate::analysis::{Access, Act, Code, HandedOn, Origin, Place, Run};
use crate::programs::flow::{Given, Interpreter, Machine, Part, Program, runs_input, script_file, task};
use crate::programs::inline::{Shown, evaluates_input, shown_secret, write_commands};
use crate::programs::{Fact, Language, Piece, Use, bare_name};

pub(super) fn watch(watched: &mut Watched<'_>, part: Part) {
    let name = watched.words().text(0);
    if name.contains('/') {
        let is_system = ["/bin/", "/sbin/", "/usr/"].iter().any(|directory| name.starts_with(directory));
        let may_be_script = !is_system && matches!(part, Part::Other);
        check_file(watched, Piece::Word(0));
        if may_be_script {
            watched.access(Act::HandsOn(HandedOn::File { to_shell: false }), Piece::Word(0), watched.call.state.place);
        }
    }
    for &fact in watched.facts {
        match fact {
            Fact::ScriptInput => {
                // `bash -n` only checks the syntax.
                if watched.words().len() != 2 || watched.words().text(1) != "-n" {
                    check_input(watched);
                    hand_on_input(watched);
                }
                watched.space.streams.use_up_text();
            }
            Fact::ScriptFile(file) => shell_file(watched, file),
            Fact::Script(script) => check_text(watched, script),
            Fact::Runs { start, .. } | Fact::JoinedScript { start } => {
                watched.space.machine = Machine::of(watched.words(), start as usize).unwrap_or(watched.space.machine)
            }
            _ => {}
        }
    }
    match part {
        Part::Tasks | Part::Other if watched.space.streams.input.load.download && runs_input(watched.words()) => {
            runs_download(watched)
        }
        Part::Interpreter(interpreter) => interpret(watched, interpreter),
        Part::Tasks => run_task(watched),
        Part::Client(_) if bare_name(watched.words().text(0)) == "ssh" => hand_on_session(watched),
        Part::Other => script_file(watched.words()).into_iter().for_each(|file| check_file(watched, file)),
        _ => {}
    }
}

pub(super) fn runs_download(watched: &mut Watched<'_>) {
    let harm = "would run code straight from the network; save it to a file, read it, and run it in another command";
    watched.hazard(Code::RunsDownload, None, &[harm]);
}

fn check_input(watched: &mut Watched<'_>) {
    if watched.space.streams.input.load.download {
        runs_download(watched);
    }
}

fn check_file(watched: &mut Watched<'_>, file: Piece) {
    let is_address = ["https://", "http://"].iter().any(|scheme| watched.words().piece(file).starts_with(scheme));
    if is_address || watched.contents_of(file).download {
        runs_download(watched);
    }
    if let Some(script) = watched.space.memory.script(watched.out, watched.words().piece(file)) {
        hand_on_commands(watched, script);
    }
}

fn hand_on_commands(watched: &mut Watched<'_>, text: Run) {
    let access =
        watched.out.access(Act::HandsOn(HandedOn::Commands), watched.call.words.start, Origin::Default, watched.place);
    watched.out.accesses.push(Access { path: text, segment: Some(watched.segment), ..access });
}

/// With no command, `ssh` gives its input to a shell.
fn hand_on_session(watched: &mut Watched<'_>) {
    let is_command =
        |fact: &Fact| matches!(*fact, Fact::JoinedScript { start } if (start as usize) < watched.call.words.len());
    if let Some(script) = watched.space.streams.input_text().filter(|_| !watched.facts.iter().any(is_command)) {
        let text = Run::append(&mut watched.out.text, script);
        hand_on_commands(watched, text);
    }
}

/// `bash < FILE` and `cat FILE | bash`.
fn hand_on_input(watched: &mut Watched<'_>) {
    let Some(first) = watched.space.streams.input.first_access else { return };
    if let Some(&[read]) = watched.out.accesses.get(first as usize..watched.first_access)
        && matches!((read.act, read.origin), (Act::Use { how: Use::Read, .. }, Origin::Argument | Origin::Redirect))
    {
        let act = Act::HandsOn(HandedOn::File { to_shell: true });
        watched.out.accesses.push(Access { act, segment: Some(watched.segment), clock: watched.out.now, ..read });
    }
}

/// A download further on in the code, such as a version in a string, is taken for data.
pub(super) fn check_text(watched: &mut Watched<'_>, code: Piece) {
    if watched.load_of(code).download && watched.words().piece(code).trim_start().starts_with(['$', '`']) {
        runs_download(watched);
    }
}

pub(super) fn shell_file(watched: &mut Watched<'_>, file: Piece) {
    if matches!(watched.words().piece(file), "/dev/stdin" | "/dev/fd/0") {
        return check_input(watched);
    }
    check_file(watched, file);
    watched.access(Act::HandsOn(HandedOn::File { to_shell: true }), file, watched.place);
}

fn interpret(watched: &mut Watched<'_>, interpreter: &Interpreter) {
    let given = Given::read(watched.out.view(watched.call.words), &mut watched.space.tokens);
    let prints_value = interpreter.prints_value(given);
    let code = match interpreter.program(given) {
        None => return,
        Some(Program::File(file)) => return check_file(watched, file),
        Some(Program::Input) => {
            // In a heredoc of its own, a download is taken for data too.
            if watched.space.streams.input_text().is_none_or(|text| text.trim_start().starts_with(['$', '`'])) {
                check_input(watched);
            }
            None
        }
        Some(Program::Inline(code)) => {
            check_text(watched, code);
            Some(code)
        }
    };
    if let Some(language) = interpreter.language {
        read_inline(watched, language, code, prints_value);
    }
}

/// Reads the code in a word, or else in the input.
fn read_inline(watched: &mut Watched<'_>, language: Language, piece: Option<Piece>, prints_value: bool) {
    let (out, space) = (&mut *watched.out, &mut *watched.space);
    let code = piece.map(|piece| out.view(watched.call.words).piece(piece));
    let is_fed = space.streams.input.load.download && code.is_some_and(|code| evaluates_input(language, code));
    let shown = code.or(space.streams.input_text()).and_then(|code| shown_secret(language, code, prints_value));
    space.text.clear();
    write_commands(language, code.or(space.streams.input_text()).unwrap_or_default(), &mut space.text);
    if !space.text.is_empty() {
        let text = Run::append(&mut out.text, &space.text);
        hand_on_commands(watched, text);
    }
    if let Some(shown) = shown {
        let secret = if matches!(shown, Shown::Environment) { Secret::Environment } else { Secret::Credential };
        output::emit(watched, Load::secret(secret), Some(watched.call.words.len() as u32));
    }
    if is_fed {
        runs_download(watched);
    }
}

fn run_task(watched: &mut Watched<'_>) {
    let words = watched.out.view(watched.call.words);
    let is_bun = bare_name(words.text(0)) == "bun";
    if let Some((name, package)) = task(Given::read(words, &mut watched.space.tokens)) {
        let (from, clock) = (watched.place, watched.out.now);
        let to = package.map(|package| watched.run_of(package));
        let place = to.map_or(from, |to| watched.out.add_place(Place::Entered { from, to, logical: false, clock }));
        watched.access(Act::HandsOn(HandedOn::Task), name, place);
    }
    if is_bun {
        interpret(watched, Interpreter::BUN);
    }
}
