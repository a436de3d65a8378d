//! Typed positions in the tables of [`Effects`](super::Effects), and in time.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

use super::{Access, Place, Segment, WordSource};
use crate::programs::Word;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident indexes $($item:ty),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) struct $name(u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// For a table that is kept beside the effects' own.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl Index<$name> for Vec<$item> {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self[id.index()]
            }
        }

        impl IndexMut<$name> for Vec<$item> {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self[id.index()]
            }
        })+
    };
}

id!(WordId indexes Word, WordSource);
id!(SegmentId indexes Segment);
id!(AccessId indexes Access);
id!(PlaceId indexes Place);

impl PlaceId {
    pub const START: Self = Self(0);
    pub const UNKNOWN: Self = Self(1);
}

/// Words that follow one another, such as those of a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WordIds {
    pub start: WordId,
    pub end: WordId,
}

impl WordIds {
    pub fn range(self) -> Range<usize> {
        self.start.index()..self.end.index()
    }

    pub fn len(self) -> usize {
        self.range().len()
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn iter(self) -> impl Iterator<Item = WordId> + Clone {
        (self.start.0..self.end.0).map(WordId)
    }

    /// The word at `offset`, as the catalog counts them.
    pub fn at(self, offset: u32) -> WordId {
        WordId(self.start.0 + offset)
    }

    pub fn skip(self, count: u32) -> Self {
        Self { start: self.at(count), ..self }
    }

    pub fn take(self, count: u32) -> Self {
        Self { end: self.at(count), ..self }
    }
}

/// Counts simple commands and redirected compounds, in the order in which they start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Clock(u32);

impl Clock {
    /// Before every command.
    pub const START: Self = Self(0);
    /// After every command.
    pub const END: Self = Self(u32::MAX);

    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
