//! git's index, versions 2 to 4, as `gitformat-index` describes it.

use alloc::{string::String, vec::Vec};
use core::fmt::Write;

const SIGNATURE: &[u8] = b"DIRC";
/// The bytes of an entry before its hash: times, ids, mode and size.
const STAT_BYTES: usize = 40;
const MODE: core::ops::Range<usize> = 24..28;
const GITLINK: [u8; 4] = 0o160_000_u32.to_be_bytes();
/// SHA-1 and SHA-256. The index does not say which it uses, but only one gives entries that fit together.
const HASH_BYTES: [usize; 2] = [20, 32];
const EXTENDED: u16 = 0x4000;
const INTENT_TO_ADD: u16 = 0x2000;
const NAME_LENGTH: u16 = 0x0FFF;

struct Entry<'a> {
    name: &'a [u8],
    is_gitlink: bool,
    has_contents: bool,
}

/// Whether the index has the contents of `wanted`. An index that is not understood tracks nothing. `name` is a buffer.
pub(crate) fn tracks(index: &[u8], wanted: &str, name: &mut Vec<u8>) -> bool {
    HASH_BYTES.into_iter().any(|hash_bytes| {
        let mut is_tracked = false;
        read(index, hash_bytes, name, &mut |entry| {
            is_tracked = entry.name == wanted.as_bytes() && entry.has_contents;
            entry.name < wanted.as_bytes()
        });
        is_tracked
    })
}

/// Appends to `paths` each gitlink, the entry of a submodule, and a NUL. If the index is split, it appends the name of
/// the file with the other entries to `shared`. `None` if the index is not understood.
pub(crate) fn gitlinks(index: &[u8], name: &mut Vec<u8>, paths: &mut String, shared: &mut String) -> Option<()> {
    // git stops at a file that is no index at all.
    if !index.starts_with(SIGNATURE) {
        return Some(());
    }
    let start = paths.len();
    HASH_BYTES.into_iter().find_map(|hash_bytes| {
        paths.truncate(start);
        let mut rest = read(index, hash_bytes, name, &mut |entry| {
            // A split index leaves out the name of an entry that it replaces.
            let path = || str::from_utf8(entry.name).ok().filter(|path| !path.is_empty());
            !entry.is_gitlink || path().map(|path| paths.extend([path, "\0"])).is_some()
        })?;
        // Extensions follow, and then a checksum.
        while rest.len() != hash_bytes {
            let (signature, size) = (take(&mut rest)?, u32::from_be_bytes(take(&mut rest)?));
            let data = rest.split_off(..size as usize)?;
            if signature == *b"link" && data.get(..hash_bytes)?.iter().any(|&byte| byte != 0) {
                shared.push_str("sharedindex.");
                data[..hash_bytes].iter().try_for_each(|byte| write!(shared, "{byte:02x}")).ok()?;
            }
        }
        Some(())
    })
}

/// Calls `visit` with each entry for as long as it returns true. Returns what follows the entries, if it gets there.
fn read<'a>(
    index: &'a [u8],
    hash_bytes: usize,
    name: &mut Vec<u8>,
    visit: &mut dyn FnMut(Entry<'_>) -> bool,
) -> Option<&'a [u8]> {
    let mut rest = index.strip_prefix(SIGNATURE)?;
    let version = Some(u32::from_be_bytes(take(&mut rest)?)).filter(|version| (2..=4).contains(version))?;
    name.clear();
    for _ in 0..u32::from_be_bytes(take(&mut rest)?) {
        let entry_start = rest.len();
        let is_gitlink = rest.split_off(..STAT_BYTES + hash_bytes)?[MODE] == GITLINK;
        let flags = u16::from_be_bytes(take(&mut rest)?);
        let more_flags = if flags & EXTENDED == 0 { 0 } else { u16::from_be_bytes(take(&mut rest)?) };
        // Version 4 says how much of the previous name to drop, and has no padding.
        let kept = if version == 4 { name.len().checked_sub(take_varint(&mut rest)?)? } else { 0 };
        let end = memchr::memchr(0, rest)?;
        name.truncate(kept);
        name.extend_from_slice(&rest[..end]);
        let padding = if version == 4 { 1 } else { 8 - (entry_start - rest.len() + end) % 8 };
        rest = rest.get(end + padding..)?;
        let fits = name.len().min(NAME_LENGTH.into()) == usize::from(flags & NAME_LENGTH);
        (fits && visit(Entry { name, is_gitlink, has_contents: more_flags & INTENT_TO_ADD == 0 })).then_some(())?;
    }
    Some(rest)
}

fn take<const COUNT: usize>(rest: &mut &[u8]) -> Option<[u8; COUNT]> {
    rest.split_off(..COUNT)?.try_into().ok()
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
