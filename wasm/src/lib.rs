//! shvet as a WebAssembly module: the parser, and with the feature `gate` one gate for each instance, which with
//! `policy` also reads policy text.
//!
//! The host writes up to two texts, as UTF-8, where [`reserve`] says, and calls an export with their lengths. The export
//! returns the address of its answer. `js/module.ts` is the other side of this interface.
#![cfg(target_arch = "wasm32")]
#![cfg_attr(not(feature = "policy"), no_std)]

extern crate alloc;

#[cfg(feature = "gate")]
mod gate;
mod tree;
mod unused;

use alloc::vec::Vec;
use core::cell::{RefCell, RefMut};

use shvet::syntax::Parser;
use tree::Tree;

#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();

/// The host discards an instance that traps. Ignoring the message keeps all of its formatting out of the module.
#[cfg(not(feature = "policy"))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}

/// A value that an instance keeps between calls.
struct Kept<T>(RefCell<Option<T>>);

// SAFETY: without the `atomics` feature, an instance cannot share its memory with another thread.
#[cfg(not(target_feature = "atomics"))]
unsafe impl<T> Sync for Kept<T> {}

impl<T: Default> Kept<T> {
    const fn new() -> Self {
        Self(RefCell::new(None))
    }

    /// Traps if a file-system callback calls back in.
    fn get(&self) -> RefMut<'_, T> {
        RefMut::map(self.0.borrow_mut(), Option::get_or_insert_default)
    }
}

#[derive(Default)]
struct Inputs([Vec<u8>; 2]);

impl Inputs {
    fn text(&self, input: usize, length: usize) -> &str {
        // SAFETY: these are the bytes that the host's `TextEncoder` wrote.
        unsafe { str::from_utf8_unchecked(&self.0[input][..length]) }
    }
}

static INPUTS: Kept<Inputs> = Kept::new();
static SYNTAX: Kept<(Parser, Tree)> = Kept::new();

/// Makes room for `length` bytes of the first (0) or second (1) text, and returns their address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(input: usize, length: usize) -> *mut u8 {
    let input = &mut INPUTS.get().0[input];
    input.resize(length, 0);
    input.as_mut_ptr()
}

/// Parses a command, and returns the words of a [`Tree`].
#[unsafe(no_mangle)]
pub extern "C" fn parse(command: usize) -> *const u32 {
    let (inputs, (parser, tree)) = (INPUTS.get(), &mut *SYNTAX.get());
    tree.record(&parser.parse(inputs.text(0, command))).as_ptr()
}
