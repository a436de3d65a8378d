//! What the build script and the reader of its tables must agree on.

/// In the first byte of a record in `OPTIONS`: the spelling is one letter.
pub const SHORT: u8 = 0x80;
/// In that byte: it is another spelling of the option before it. The lower bits hold the length of the name.
pub const SAME_OPTION: u8 = 0x40;
/// In place of a record: the end of a list.
pub const END: u8 = 0;
/// In place of a record: the next two bytes are the offset of a further list.
pub const INCLUDE: u8 = SHORT;

/// One byte that tells most names apart.
pub fn fingerprint(name: &[u8]) -> u8 {
    let [first, .., last] = *name else { return 0 };
    let middle = name[name.len() / 2];
    (u32::from_le_bytes([first, middle, last, name.len() as u8]).wrapping_mul(0x9e37_79b1) >> 24) as u8
}
