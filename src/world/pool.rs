//! Values that are lent out and come back with their capacity, so that a warm check allocates nothing.

use alloc::string::String;
use core::cell::Cell;
use core::ops::{Deref, DerefMut};

/// Where a pool's values stay between checks.
#[derive(Default)]
pub(super) struct Shelf<T> {
    items: [T; u32::BITS as usize],
    /// A bit for each item that is out.
    lent: u32,
}

impl<T> Shelf<T> {
    pub fn open(&mut self) -> Pool<'_, T> {
        Pool { items: Cell::from_mut(&mut self.items[..]).as_slice_of_cells(), lent: Cell::from_mut(&mut self.lent) }
    }
}

#[derive(Clone)]
pub(super) struct Pool<'a, T> {
    items: &'a [Cell<T>],
    lent: &'a Cell<u32>,
}

impl<'a, T: Default> Pool<'a, T> {
    /// The first free value, as its last user left it. So the same command always meets the same, warm, values.
    pub fn take(&self) -> Lent<'a, T> {
        let index = self.lent.get().trailing_ones();
        let (home, bit) = (self.items.get(index as usize), 1_u32.checked_shl(index).unwrap_or(0));
        self.lent.set(self.lent.get() | bit);
        Lent { value: home.map(Cell::take).unwrap_or_default(), home, lent: self.lent, bit }
    }
}

/// A value that goes back to its pool when it is dropped.
pub(crate) struct Lent<'a, T: Default> {
    value: T,
    home: Option<&'a Cell<T>>,
    lent: &'a Cell<u32>,
    bit: u32,
}

impl<T: Default> Drop for Lent<'_, T> {
    fn drop(&mut self) {
        if let Some(home) = self.home {
            home.set(core::mem::take(&mut self.value));
        }
        self.lent.set(self.lent.get() & !self.bit);
    }
}

impl<T: Default> Deref for Lent<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Default> DerefMut for Lent<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

pub(crate) type Text<'a> = Lent<'a, String>;

/// A list of paths, each ended by a NUL in one string.
pub(crate) struct Paths<'a>(pub(super) Text<'a>);

impl Paths<'_> {
    pub fn push(&mut self, path: &str) {
        self.0.extend([path, "\0"]);
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + use<'_> {
        let mut start = 0;
        memchr::memchr_iter(0, self.0.as_bytes()).map(move |end| &self.0[core::mem::replace(&mut start, end + 1)..end])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn last(&self) -> Option<&str> {
        self.0.split_terminator('\0').next_back()
    }

    /// The first that is not less than `wanted`, where they are in order.
    pub fn seek(&self, wanted: &str) -> Option<&str> {
        let (bytes, mut low, mut high) = (self.0.as_bytes(), 0, self.0.len());
        let end_of = |start: usize| start + memchr::memchr(0, &bytes[start..]).unwrap_or(0);
        while low < high {
            let start = memchr::memrchr(0, &bytes[low..low.midpoint(high)]).map_or(low, |end| low + end + 1);
            if self.0[start..end_of(start)] < *wanted { low = end_of(start) + 1 } else { high = start }
        }
        (low < bytes.len()).then(|| &self.0[low..end_of(low)])
    }

    /// What it costs to go through them all, in steps of the budget.
    pub fn steps(&self) -> usize {
        self.0.len() / 4
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_comes_back_to_its_place_in_whatever_order_it_is_dropped() {
        let mut shelf = Shelf::<String>::default();
        let pool = shelf.open();
        let (mut first, mut second) = (pool.take(), pool.take());
        first.push_str("first");
        second.push_str("second");
        drop(first);
        drop(second);
        let again = [pool.take(), pool.take()];
        assert_eq!([&**again[0], &**again[1]], ["first", "second"]);
    }

    #[test]
    fn an_empty_pool_lends_new_values() {
        let mut shelf = Shelf::<String>::default();
        let pool = shelf.open();
        let mut all: alloc::vec::Vec<_> = (0..40).map(|_| pool.take()).collect();
        all.iter_mut().for_each(|text| text.push('x'));
        assert!(all.iter().all(|text| **text == "x"));
    }
}
