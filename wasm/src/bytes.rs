//! A faster `memcmp` than the compiler's own for this target, which takes one byte at a time.

/// # Safety
/// Both runs must have `length` readable bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn memcmp(one: *const u8, other: *const u8, length: usize) -> i32 {
    let mut at = 0;
    // SAFETY: no read goes past `length`.
    unsafe {
        let word = |run: *const u8, at: usize| run.add(at).cast::<u64>().read_unaligned();
        while at + 8 <= length && word(one, at) == word(other, at) {
            at += 8;
        }
        if length >= 8 && at + 8 > length && word(one, length - 8) == word(other, length - 8) {
            return 0;
        }
        while at < length && *one.add(at) == *other.add(at) {
            at += 1;
        }
        if at == length { 0 } else { i32::from(*one.add(at)) - i32::from(*other.add(at)) }
    }
}
