//! Effects, rules, grants and a view of the file system to a verdict. This layer knows nothing of settings files or hosts.

mod fs;
mod gate;
mod git;
mod guards;
mod judge;
mod report;
mod rules;
mod settings;
mod wildcard;

#[cfg(feature = "std")]
pub use fs::OsFileSystem;
pub use fs::{FileKind, FileSystem, FsError, MemoryFileSystem, NoFileSystem};
pub use gate::{Gate, Scratch, default_workspace};
pub use report::{Code, Offer, Reason, Segment, Verdict, quote};
pub use rules::{Grant, Rule, RuleError};
pub use settings::{Analysis, Decision, Settings, SettingsError, UnknownName, Writes};

/// The hash of every table in this layer. Its keys are fixed, since the core has no source of randomness.
const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

/// Hashes bytes so that ASCII letters of either case agree.
fn hash_any_case(text: &[u8]) -> u64 {
    use core::hash::{BuildHasher, Hasher};
    let mut hasher = HASHER.build_hasher();
    let (words, rest) = text.as_chunks();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    for word in words.iter().map(|&word| u64::from_le_bytes(word)).chain([last]) {
        hasher.write_u64(word | 0x2020_2020_2020_2020);
    }
    hasher.finish()
}
