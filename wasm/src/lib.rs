//! The gate as a WebAssembly module. An instance holds one gate; `js/instance.ts` is the other side of this interface.
//!
//! The host writes UTF-8 text where [`reserve`] says and calls an export with its length. An export returns the length
//! of its output, which stands at [`output`]: JSON for an answer, and for a setting an error message or nothing.
#![cfg(target_arch = "wasm32")]
#![no_std]

extern crate alloc;

mod host;
mod session;

use core::cell::RefCell;

use session::Session;

#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();

/// The host discards an instance that traps. Ignoring the message keeps all of its formatting out of the module.
#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}

struct OneThread(RefCell<Option<Session>>);

// SAFETY: without the `atomics` feature, an instance cannot share its memory with another thread.
#[cfg(not(target_feature = "atomics"))]
unsafe impl Sync for OneThread {}

static SESSION: OneThread = OneThread(RefCell::new(None));

/// Traps if a file-system callback calls back in.
#[inline(never)]
fn session() -> core::cell::RefMut<'static, Session> {
    core::cell::RefMut::map(SESSION.0.borrow_mut(), Option::get_or_insert_default)
}

/// Makes room for `length` bytes of input, and returns their address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    let input = &mut session().input;
    input.resize(length, 0);
    input.as_mut_ptr()
}

/// The address of the last output.
#[unsafe(no_mangle)]
pub extern "C" fn output() -> *const u8 {
    session().output.as_ptr()
}

/// Takes one setting. The input is its name, up to `middle`, and then its value.
#[unsafe(no_mangle)]
pub extern "C" fn set(middle: usize, end: usize) -> usize {
    session().set(middle, end)
}

/// Makes the gate from the settings so far.
#[unsafe(no_mangle)]
pub extern "C" fn start() -> usize {
    session().start()
}

/// Keeps a grant. The input is its rule, up to `middle`, and then its directory.
#[unsafe(no_mangle)]
pub extern "C" fn grant(middle: usize, end: usize) -> usize {
    session().grant(middle, end)
}

/// Judges a command. The input is the command, up to `middle`, and then its working directory.
#[unsafe(no_mangle)]
pub extern "C" fn check(middle: usize, end: usize) -> usize {
    session().check(middle, end)
}

/// Like [`check`], but the output is the decision's name alone.
#[unsafe(no_mangle)]
pub extern "C" fn decide(middle: usize, end: usize) -> usize {
    session().decide(middle, end)
}

/// Parses the input.
#[unsafe(no_mangle)]
pub extern "C" fn parse(end: usize) -> usize {
    session().parse(end)
}
