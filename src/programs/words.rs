//! The words of one command, as a program will get them.

/// How much is known of a word's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordKind {
    /// Exactly its text.
    Literal,
    /// The names that its text matches, or its text if there are none. The policy refuses a match that starts with `-`.
    Glob,
    /// Its text, except that a `1` in it stands for a run of hexadecimal digits: `-j$(nproc)` is `-j1`.
    Token,
    /// One or more paths that `find` printed. None starts with `-`.
    Found,
    /// One word of unknown value, which may start with `-`. The text is as written.
    UnknownOne,
    /// Any number of words of unknown value. The text is as written.
    Unknown,
}

/// A word, as a range of the text that [`Words`] holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub start: u32,
    pub end: u32,
    pub kind: WordKind,
}

/// A program's name and its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub text: &'a str,
    pub list: &'a [Word],
}

impl<'a> Words<'a> {
    pub fn len(self) -> usize {
        self.list.len()
    }

    pub fn text(self, index: usize) -> &'a str {
        let word = self.list[index];
        &self.text[word.start as usize..word.end as usize]
    }

    pub fn kind(self, index: usize) -> WordKind {
        self.list[index].kind
    }
}

/// Text that a fact is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    /// A whole word, by index. It may be of any kind.
    Word(u32),
    /// Bytes `start..end` of a word's own text, such as the `F` of `--file=F`.
    Part { word: u32, start: u32, end: u32 },
    /// Text that the program supplies itself, such as the `.` that `ls` lists by default.
    Fixed(&'static str),
}
