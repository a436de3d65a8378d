//! git's index, versions 2 to 4, as `gitformat-index` describes it.

use alloc::vec::Vec;

/// The bytes of an entry before its flags: times, ids, size and a SHA-1.
const STAT_BYTES: usize = 60;
const EXTENDED: u16 = 0x4000;
const INTENT_TO_ADD: u16 = 0x2000;
const NAME_LENGTH: u16 = 0x0FFF;

/// Whether the index has the contents of `wanted`. An index that is not understood tracks nothing. `name` is a buffer.
pub(crate) fn tracks(index: &[u8], wanted: &str, name: &mut Vec<u8>) -> bool {
    find(index, wanted.as_bytes(), name).is_some()
}

fn find(index: &[u8], wanted: &[u8], name: &mut Vec<u8>) -> Option<()> {
    let (version, rest) = index.strip_prefix(b"DIRC")?.split_first_chunk()?;
    let (count, mut rest) = rest.split_first_chunk()?;
    let version = Some(u32::from_be_bytes(*version)).filter(|version| (2..=4).contains(version))?;
    name.clear();
    for _ in 0..u32::from_be_bytes(*count) {
        let entry_start = rest.len();
        rest = rest.get(STAT_BYTES..)?;
        let flags = take_flags(&mut rest)?;
        let more_flags = if flags & EXTENDED == 0 { 0 } else { take_flags(&mut rest)? };
        // Version 4 says how much of the previous name to drop, and has no padding.
        let kept = if version == 4 { name.len().checked_sub(take_varint(&mut rest)?)? } else { 0 };
        let end = memchr::memchr(0, rest)?;
        name.truncate(kept);
        name.extend_from_slice(&rest[..end]);
        let padding = if version == 4 { 1 } else { 8 - (entry_start - rest.len() + end) % 8 };
        rest = rest.get(end + padding..)?;
        // This also stops at the longer hashes of a SHA-256 repository.
        if name.len().min(NAME_LENGTH.into()) != usize::from(flags & NAME_LENGTH) || name.as_slice() > wanted {
            return None;
        }
        if name == wanted {
            return (more_flags & INTENT_TO_ADD == 0).then_some(());
        }
    }
    None
}

fn take_flags(rest: &mut &[u8]) -> Option<u16> {
    let (flags, tail) = rest.split_first_chunk()?;
    *rest = tail;
    Some(u16::from_be_bytes(*flags))
}

fn take_varint(rest: &mut &[u8]) -> Option<usize> {
    let mut value = 0usize;
    loop {
        let byte = *rest.split_off_first()?;
        value = value.checked_add(usize::from(byte & 0x7F))?;
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}
