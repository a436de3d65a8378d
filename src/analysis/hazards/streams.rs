//! What the standard input and output carry at the point that the walk has reached.

use alloc::string::String;
use core::ops::{BitOr, BitOrAssign};

use crate::analysis::{Run, WordId, outline};
use crate::limits::SPARE_COPY_BYTES;
use crate::programs::Words;
use crate::programs::flow::Listed;
use crate::syntax::Node;

/// What a stream, a word, a variable or a file may hold that matters to a hazard.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Load {
    pub(super) download: bool,
    pub(super) secret: Option<Secret>,
    pub(super) listed: Option<Listed>,
    /// The accesses of the program that made the list.
    pub(super) found: Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Secret {
    Environment,
    Credential,
    /// The variable whose name is this run of the effects' text.
    Variable(Run),
}

impl Load {
    pub fn is_empty(self) -> bool {
        !self.download && self.secret.is_none() && self.listed.is_none()
    }

    pub(super) fn secret(secret: Secret) -> Self {
        Self { secret: Some(secret), ..Self::default() }
    }

    pub(super) fn download(download: bool) -> Self {
        Self { download, ..Self::default() }
    }
}

impl BitOr for Load {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let Self { listed, found, .. } = if self.listed.is_some() { self } else { other };
        Self { download: self.download || other.download, secret: self.secret.or(other.secret), listed, found }
    }
}

impl BitOrAssign for Load {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Where output goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Sink {
    /// To whoever runs the command.
    #[default]
    Shown,
    Pipe,
    /// To a substitution, or nowhere.
    Kept,
    File(WordId),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Stream {
    pub load: Load,
    /// The text that the command itself gives for it, as a run of [`Streams::texts`].
    text: Run,
    /// Whether it is a heredoc or here-string.
    is_inline: bool,
    pub sink: Sink,
    /// Where the accesses start whose files may have gone into it.
    pub(super) first_access: Option<u32>,
}

/// Both streams, as they were outside a pipeline, a substitution or a redirect.
#[derive(Clone, Copy)]
pub(crate) struct Outer(Stream, Stream);

#[derive(Default)]
pub(crate) struct Streams {
    pub input: Stream,
    pub output: Stream,
    /// What the expansions have carried since somebody last took it.
    pub expanded: Load,
    texts: String,
    /// How much more text programs may be given, which keeps the work linear.
    bytes_left: usize,
}

impl Streams {
    pub(super) fn reset(&mut self, command: &str) {
        (self.input, self.output, self.expanded) = Default::default();
        self.texts.clear();
        self.bytes_left = 16 * (command.len() + SPARE_COPY_BYTES);
    }

    pub fn outer(&self) -> Outer {
        Outer(self.input, self.output)
    }

    /// Undoes a command's redirects.
    pub fn restore(&mut self, Outer(input, output): Outer) {
        self.input = input;
        if self.output.sink != output.sink {
            self.output = output;
        }
    }

    /// Keeps the output from here on, until [`Self::release`] returns what it carried.
    pub fn capture(&mut self) -> Outer {
        Outer(self.input, core::mem::replace(&mut self.output, Stream { sink: Sink::Kept, ..Stream::default() }))
    }

    pub fn release(&mut self, Outer(_, output): Outer) -> Load {
        core::mem::replace(&mut self.output, output).load
    }

    /// Begins a stage of a pipeline, whose accesses start at `first_access`.
    pub fn begin_stage(&mut self, outer: Outer, first_access: usize, is_first: bool, is_last: bool) {
        if !is_first {
            self.input = Stream { first_access: Some(first_access as u32), ..self.output };
        }
        self.output = if is_last { outer.1 } else { Stream { sink: Sink::Pipe, ..Stream::default() } };
    }

    /// Makes a file the input. Its access will be the one at `access`.
    pub fn read_file(&mut self, load: Load, access: usize) {
        self.input = Stream { load, first_access: Some(access as u32), ..Stream::default() };
    }

    /// Makes a heredoc or here-string the input.
    pub fn read_inline(&mut self, body: Node<'_>, source: &str, load: Load) {
        let start = self.texts.len();
        outline::write_word(&mut self.texts, body, source);
        self.input = Stream { load, text: Run::new(start, self.texts.len()), is_inline: true, ..Stream::default() };
    }

    /// Whether a pipe, a file or inline text is the input.
    pub fn has_input(&self) -> bool {
        self.input.first_access.is_some() || self.input.is_inline
    }

    pub(super) fn input_text(&self) -> Option<&str> {
        (!self.input.text.is_empty()).then(|| &self.texts[self.input.text.range()])
    }

    /// Leaves no text for the commands of a script that is itself the input.
    pub(super) fn use_up_text(&mut self) {
        self.input.text = Run::default();
    }

    pub(super) fn afford_input(&mut self) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(self.input.text.len());
        if self.bytes_left == 0 {
            self.use_up_text();
        }
        self.bytes_left > 0
    }

    pub(super) fn copy_text(&mut self) {
        self.output.text = self.input.text;
    }

    /// Notes the text that `echo` or `printf` writes to a pipe.
    pub(super) fn print_text(&mut self, words: Words<'_>) {
        let has_earlier = !self.output.text.is_empty() && self.output.text.range().end == self.texts.len();
        let start = if has_earlier { self.output.text.range().start } else { self.texts.len() };
        let is_option = |word: &&str| matches!(*word, "-n" | "-e" | "-ne" | "-en" | "--" | "%s" | "%s\\n");
        for word in (1..words.len()).map(|word| words.text(word)).skip_while(is_option) {
            word.split("\\n").for_each(|line| self.texts.extend([line, "\n"]));
            if words.text(0).ends_with("echo") {
                self.texts.pop();
                self.texts.push(' ');
            }
        }
        self.output.text = Run::new(start, self.texts.len());
    }
}
