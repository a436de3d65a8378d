//! The exports of the gate. Each returns the address of an [`Output`]: an answer, or for a setting an error message or null.

mod host;
mod session;
mod tape;

use crate::{INPUTS, Kept};
use session::Session;
use tape::Tape;

/// Where the parts of a [`Tape`] stand.
#[repr(C)]
#[derive(Default)]
struct Output {
    tokens: usize,
    text: usize,
    text_length: usize,
}

static STATE: Kept<(Session, Tape, Output)> = Kept::new();

fn call([first, second]: [usize; 2], export: fn(&mut Session, &str, &str, &mut Tape)) -> *const Output {
    let (inputs, (session, tape, output)) = (INPUTS.get(), &mut *STATE.get());
    export(session, inputs.text(0, first), inputs.text(1, second), tape);
    *output =
        Output { tokens: tape.tokens.as_ptr().addr(), text: tape.text.as_ptr().addr(), text_length: tape.text.len() };
    output
}

/// Takes one setting.
#[unsafe(no_mangle)]
extern "C" fn set(name: usize, value: usize) -> *const Output {
    call([name, value], Session::set)
}

/// Makes the gate from the settings so far.
#[unsafe(no_mangle)]
extern "C" fn start() -> *const Output {
    call([0, 0], |session, _, _, tape| session.start(tape))
}

/// Lists what is doubtful in the settings so far.
#[unsafe(no_mangle)]
extern "C" fn warnings() -> *const Output {
    call([0, 0], |session, _, _, tape| session.warnings(tape))
}

/// Keeps a grant.
#[unsafe(no_mangle)]
extern "C" fn grant(rule: usize, dir: usize) -> *const Output {
    call([rule, dir], Session::grant)
}

/// Judges a command.
#[unsafe(no_mangle)]
extern "C" fn check(command: usize, cwd: usize) -> *const Output {
    call([command, cwd], |session, command, cwd, tape| session.judge(command, cwd, tape, |it, tape| tape.record(&it)))
}

/// Like [`check`], but the answer is the decision's name alone.
#[unsafe(no_mangle)]
extern "C" fn decide(command: usize, cwd: usize) -> *const Output {
    call([command, cwd], |session, command, cwd, tape| {
        session.judge(command, cwd, tape, |verdict, tape| tape.record(&verdict.decision().name()))
    })
}
