//! The hashes of this layer, and its tables.

use alloc::boxed::Box;
use core::hash::{BuildHasher, BuildHasherDefault, Hasher};

use hashbrown::{HashMap, HashTable};

/// Its keys are fixed, since the core has no source of randomness.
pub(super) const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

/// Hashes `text` together with `seed`, which may be another hash.
pub(super) fn hash(seed: u64, text: &[u8]) -> u64 {
    HASHER.hash_one((seed, text))
}

/// Hashes bytes so that ASCII letters of either case agree.
pub(super) fn hash_any_case(text: &[u8]) -> u64 {
    let mut hasher = HASHER.build_hasher();
    for chunk in text.chunks(8) {
        hasher.write_u64(chunk.iter().fold(0, |word, byte| word << 8 | u64::from(byte.to_ascii_lowercase())));
    }
    hasher.finish()
}

pub(super) type Map<K, V> = HashMap<K, V, BuildHasherDefault<ahash::AHasher>>;

/// A map from names, in which `README` and `readme` are the same.
#[derive(Default)]
pub(super) struct AnyCaseMap<V>(HashTable<(Box<str>, V)>);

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

/// Numbers filed under hashes. Whoever needs to be sure of a match compares what the number stands for.
#[derive(Default)]
pub(super) struct Filing(HashTable<(u64, u32)>);

fn hash_of(entry: &(u64, u32)) -> u64 {
    entry.0
}

impl Filing {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, hash: u64, number: u32) {
        self.0.insert_unique(hash, (hash, number), hash_of);
    }

    /// Notes a hash alone, and says whether it is new.
    pub fn add_new(&mut self, hash: u64) -> bool {
        let is_new = !self.has(hash);
        if is_new {
            self.add(hash, 0);
        }
        is_new
    }

    pub fn has(&self, hash: u64) -> bool {
        self.find(hash, &mut |_| true).is_some()
    }

    /// Offers `accept` each number under `hash`, until it returns true.
    pub fn find(&self, hash: u64, accept: &mut dyn FnMut(u32) -> bool) -> Option<u32> {
        self.0.find(hash, |&(held, number)| held == hash && accept(number)).map(|entry| entry.1)
    }
}
