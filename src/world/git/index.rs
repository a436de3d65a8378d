//! git's index, versions 2 to 4, as `gitformat-index` describes it.

use alloc::vec::Vec;
use core::fmt::Write;

use super::super::pool::Lent;
use super::super::{Obstacle, Seen, Text, Tree};
use crate::limits::{MAX_INDEX_BYTES, MAX_PATH_BYTES};

const SIGNATURE: &[u8] = b"DIRC";
/// The bytes of an entry before its hash: times, ids, mode and size.
const STAT_BYTES: usize = 40;
const MODE: core::ops::Range<usize> = 24..28;
/// The bits of a mode that give the kind of an entry, and two kinds.
const KIND: u32 = 0o170_000;
const GITLINK: u32 = 0o160_000;
const DIRECTORY: u32 = 0o040_000;
/// SHA-1 and SHA-256. The index does not say which it uses, but only one gives entries that fit together.
const HASH_BYTES: [usize; 2] = [20, 32];
const EXTENDED: u16 = 0x4000;
const INTENT_TO_ADD: u16 = 0x2000;
const NAME_LENGTH: u16 = 0x0FFF;

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// Its path from the top. A split index leaves out that of an entry which replaces one of the shared file's.
    pub name: &'a [u8],
    /// Whether it stands for a submodule.
    pub is_gitlink: bool,
    /// Whether the index is sure to have its contents. An entry of a shared file may have been removed since.
    pub has_contents: bool,
}

pub(super) struct Index<'a> {
    own: Lent<'a, Vec<u8>>,
    /// The file with the other entries, if the index is split.
    shared: Option<Lent<'a, Vec<u8>>>,
    hash_bytes: usize,
    pub has_gitlinks: bool,
    /// Whether an entry, with a `/` at the end of its name, stands for a whole directory.
    pub is_sparse: bool,
    /// Whether it has a table that tells git's threads where the entries are, which could lead them to others.
    pub has_offsets: bool,
}

impl<'a> Index<'a> {
    pub fn load(tree: &Tree<'a>, git_dir: &str) -> Seen<Self> {
        let mut own = tree.read_in(git_dir, "index", MAX_INDEX_BYTES)?;
        // git stops at a file that is no index at all.
        if !own.starts_with(SIGNATURE) {
            own.clear();
            return Ok(Self {
                own,
                shared: None,
                hash_bytes: 0,
                has_gitlinks: false,
                is_sparse: false,
                has_offsets: false,
            });
        }
        let mut fitting = HASH_BYTES.into_iter().filter_map(|bytes| Some((bytes, Survey::of(&own, bytes, tree)?)));
        let (Some((hash_bytes, survey)), None) = (fitting.next(), fitting.next()) else { return Err(Obstacle::Unseen) };
        let Survey { mut has_gitlinks, mut is_sparse, mut has_offsets, shared_name } = survey;
        let shared =
            (!shared_name.is_empty()).then(|| tree.read_in(git_dir, &shared_name, MAX_INDEX_BYTES)).transpose()?;
        if let Some(shared) = shared.as_ref().filter(|shared| !shared.is_empty()) {
            let other = Survey::of(shared, hash_bytes, tree).ok_or(Obstacle::Unseen)?;
            has_gitlinks |= other.has_gitlinks;
            is_sparse |= other.is_sparse;
            has_offsets |= other.has_offsets;
        }
        Ok(Self { own, shared, hash_bytes, has_gitlinks, is_sparse, has_offsets })
    }

    pub fn bytes(&self) -> usize {
        self.own.len() + self.shared.as_ref().map_or(0, |shared| shared.len())
    }

    pub fn each(&self, tree: &Tree<'_>, visit: &mut dyn FnMut(Entry<'_>)) -> Seen<()> {
        for (file, is_own) in [(Some(&self.own), true), (self.shared.as_ref(), false)] {
            let Some(file) = file.filter(|file| !file.is_empty()) else { continue };
            tree.budget.spend(file.len() / 8)?;
            let visit = &mut |entry: Entry<'_>| visit(Entry { has_contents: entry.has_contents && is_own, ..entry });
            read(file, self.hash_bytes, &mut tree.bytes(), visit).ok_or(Obstacle::Unseen)?;
        }
        Ok(())
    }
}

/// What one pass over an index file shows.
struct Survey<'a> {
    has_gitlinks: bool,
    is_sparse: bool,
    has_offsets: bool,
    /// The name of a split index's other file, or nothing.
    shared_name: Text<'a>,
}

impl<'a> Survey<'a> {
    /// `None` if the file does not fit together, or has a name that git would not write.
    fn of(index: &[u8], hash_bytes: usize, tree: &Tree<'a>) -> Option<Self> {
        let mut survey =
            Self { has_gitlinks: false, is_sparse: false, has_offsets: false, shared_name: tree.text(&[]) };
        let mut is_clean = true;
        let mut extensions = read(index, hash_bytes, &mut tree.bytes(), &mut |entry| {
            let directory = entry.name.strip_suffix(b"/");
            survey.has_gitlinks |= entry.is_gitlink;
            survey.is_sparse |= directory.is_some();
            is_clean &= entry.name.is_empty() || stays_in_work_tree(directory.unwrap_or(entry.name));
        })?;
        // The checksum comes last.
        while extensions.len() != hash_bytes {
            let (signature, size) = (take(&mut extensions)?, u32::from_be_bytes(take(&mut extensions)?));
            let data = extensions.split_off(..size as usize)?;
            survey.has_offsets |= signature == *b"IEOT";
            if signature == *b"link" && data.get(..hash_bytes)?.iter().any(|&byte| byte != 0) {
                survey.shared_name.push_str("sharedindex.");
                data[..hash_bytes].iter().try_for_each(|byte| write!(survey.shared_name, "{byte:02x}")).ok()?;
            }
        }
        is_clean.then_some(survey)
    }
}

/// git checks a name when it adds an entry, but not when it reads one.
fn stays_in_work_tree(name: &[u8]) -> bool {
    !name
        .split(|&byte| byte == b'/')
        .any(|part| matches!(part, b"" | b"." | b"..") || part.eq_ignore_ascii_case(b".git"))
}

/// Calls `visit` with each entry, and returns what follows them. `name` is a buffer.
fn read<'a>(
    index: &'a [u8],
    hash_bytes: usize,
    name: &mut Vec<u8>,
    visit: &mut dyn FnMut(Entry<'_>),
) -> Option<&'a [u8]> {
    let mut rest = index.strip_prefix(SIGNATURE)?;
    let version = Some(u32::from_be_bytes(take(&mut rest)?)).filter(|version| (2..=4).contains(version))?;
    name.clear();
    for _ in 0..u32::from_be_bytes(take(&mut rest)?) {
        let entry_start = rest.len();
        let kind = u32::from_be_bytes(rest.split_off(..STAT_BYTES + hash_bytes)?[MODE].try_into().ok()?) & KIND;
        let flags = u16::from_be_bytes(take(&mut rest)?);
        let more_flags = if flags & EXTENDED == 0 { 0 } else { u16::from_be_bytes(take(&mut rest)?) };
        // Version 4 says how much of the previous name to drop, and has no padding.
        let kept = if version == 4 { name.len().checked_sub(take_varint(&mut rest)?)? } else { 0 };
        let end = memchr::memchr(0, rest)?;
        name.truncate(kept);
        name.extend_from_slice(&rest[..end]);
        let padding = if version == 4 { 1 } else { 8 - (entry_start - rest.len() + end) % 8 };
        rest = rest.get(end + padding..)?;
        let fits = name.len().min(NAME_LENGTH.into()) == usize::from(flags & NAME_LENGTH)
            && name.len() <= MAX_PATH_BYTES
            && (kind == DIRECTORY) == name.ends_with(b"/");
        fits.then(|| {
            visit(Entry { name, is_gitlink: kind == GITLINK, has_contents: more_flags & INTENT_TO_ADD == 0 })
        })?;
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
