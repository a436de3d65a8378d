//! The gate as a WebAssembly module. An instance holds one gate; `js/instance.ts` is the other side of this interface.
//!
//! The host writes up to two texts, as UTF-8, where [`reserve`] says, and calls an export with their lengths. The export
//! returns the address of an [`Output`]: an answer, or for a setting an error message or null.
#![cfg(target_arch = "wasm32")]
#![no_std]

extern crate alloc;

mod host;
mod session;
mod tape;

use alloc::vec::Vec;
use core::cell::{RefCell, RefMut};

use session::Session;
use tape::Tape;

#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();

/// The host discards an instance that traps. Ignoring the message keeps all of its formatting out of the module.
#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}

/// Where the parts of a [`Tape`] stand.
#[repr(C)]
#[derive(Default)]
pub struct Output {
    tokens: usize,
    text: usize,
    text_length: usize,
}

#[derive(Default)]
struct State {
    inputs: [Vec<u8>; 2],
    session: Session,
    tape: Tape,
    output: Output,
}

struct OneThread(RefCell<Option<State>>);

// SAFETY: without the `atomics` feature, an instance cannot share its memory with another thread.
#[cfg(not(target_feature = "atomics"))]
unsafe impl Sync for OneThread {}

static STATE: OneThread = OneThread(RefCell::new(None));

/// Traps if a file-system callback calls back in.
fn state() -> RefMut<'static, State> {
    RefMut::map(STATE.0.borrow_mut(), Option::get_or_insert_default)
}

fn call(lengths: [usize; 2], export: fn(&mut Session, &str, &str, &mut Tape)) -> *const Output {
    let State { inputs, session, tape, output } = &mut *state();
    // SAFETY: these are the bytes that the host's `TextEncoder` wrote.
    let text = |input: usize| unsafe { str::from_utf8_unchecked(&inputs[input][..lengths[input]]) };
    export(session, text(0), text(1), tape);
    *output =
        Output { tokens: tape.tokens.as_ptr().addr(), text: tape.text.as_ptr().addr(), text_length: tape.text.len() };
    output
}

/// Makes room for `length` bytes of the first (0) or second (1) text, and returns their address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(input: usize, length: usize) -> *mut u8 {
    let input = &mut state().inputs[input];
    input.resize(length, 0);
    input.as_mut_ptr()
}

/// Takes one setting.
#[unsafe(no_mangle)]
pub extern "C" fn set(name: usize, value: usize) -> *const Output {
    call([name, value], Session::set)
}

/// Makes the gate from the settings so far.
#[unsafe(no_mangle)]
pub extern "C" fn start() -> *const Output {
    call([0, 0], |session, _, _, tape| session.start(tape))
}

/// Keeps a grant.
#[unsafe(no_mangle)]
pub extern "C" fn grant(rule: usize, dir: usize) -> *const Output {
    call([rule, dir], Session::grant)
}

/// Judges a command.
#[unsafe(no_mangle)]
pub extern "C" fn check(command: usize, cwd: usize) -> *const Output {
    call([command, cwd], |session, command, cwd, tape| session.judge(command, cwd, tape, |it, tape| tape.record(&it)))
}

/// Like [`check`], but the answer is the decision's name alone.
#[unsafe(no_mangle)]
pub extern "C" fn decide(command: usize, cwd: usize) -> *const Output {
    call([command, cwd], |session, command, cwd, tape| {
        session.judge(command, cwd, tape, |verdict, tape| tape.record(&verdict.decision().name()))
    })
}

/// Parses a command.
#[unsafe(no_mangle)]
pub extern "C" fn parse(command: usize) -> *const Output {
    call([command, 0], |session, command, _, tape| session.parse(command, tape))
}
