//! Hashes of text, and tables that are keyed by it.

use alloc::boxed::Box;
use core::hash::{BuildHasher, BuildHasherDefault, Hasher};

use hashbrown::{HashMap, HashTable};

/// Its keys are fixed, since the core has no source of randomness.
pub(crate) const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

/// Hashes `text` together with `seed`, which may be another hash.
pub(crate) fn hash(seed: u64, text: &[u8]) -> u64 {
    HASHER.hash_one((seed, text))
}

/// Hashes bytes so that ASCII letters of either case agree.
pub(crate) fn hash_any_case(text: &[u8]) -> u64 {
    let mut hasher = HASHER.build_hasher();
    for chunk in text.chunks(8) {
        hasher.write_u64(chunk.iter().fold(0, |word, byte| word << 8 | u64::from(byte.to_ascii_lowercase())));
    }
    hasher.finish()
}

pub(crate) type Map<K, V> = HashMap<K, V, BuildHasherDefault<ahash::AHasher>>;

/// A map from names, in which `README` and `readme` are the same.
#[derive(Default)]
pub(crate) struct AnyCaseMap<V>(HashTable<(Box<str>, V)>);

impl<V: Default> AnyCaseMap<V> {
    pub fn get(&self, name: &str) -> Option<&V> {
        let found = self.0.find(hash_any_case(name.as_bytes()), |(held, _)| held.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value)
    }

    pub fn get_or_default(&mut self, name: &str) -> &mut V {
        let hash = |name: &str| hash_any_case(name.as_bytes());
        let entry = self.0.entry(hash(name), |(held, _)| held.eq_ignore_ascii_case(name), |(held, _)| hash(held));
        &mut entry.or_insert_with(|| (name.into(), V::default())).into_mut().1
    }
}
