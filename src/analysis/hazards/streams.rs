//! What the standard input and output carry at the point that the walk has reached.

use alloc::string::String;

use crate::analysis::{Run, outline};
use crate::limits::SPARE_COPY_BYTES;
use crate::programs::{Words, bare_name};
use crate::syntax::Node;

/// What a stream carries.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stream {
    /// The text that the command itself gives for it, as a run of [`Streams::texts`].
    text: Run,
    /// Whether it leads to another program.
    is_pipe: bool,
}

#[derive(Default)]
pub(crate) struct Streams {
    pub input: Stream,
    pub output: Stream,
    texts: String,
    /// How much more text programs may be given, which keeps the work linear.
    bytes_left: usize,
}

impl Streams {
    pub fn reset(&mut self, command: &str) {
        (self.input, self.output) = Default::default();
        self.texts.clear();
        self.bytes_left = 16 * (command.len() + SPARE_COPY_BYTES);
    }

    pub fn input_text(&self) -> Option<&str> {
        (!self.input.text.is_empty()).then(|| &self.texts[self.input.text.range()])
    }

    pub fn afford_input(&mut self) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(self.input.text.len());
        if self.bytes_left == 0 {
            self.input.text = Run::default();
        }
        self.bytes_left > 0
    }

    /// Makes a heredoc or here-string the input.
    pub fn read_inline(&mut self, body: Node<'_>, source: &str) {
        let start = self.texts.len();
        outline::write_word(&mut self.texts, body, source);
        self.input.text = Run::new(start, self.texts.len());
    }

    /// Begins a stage of a pipeline, whose output goes to the next stage or else to `last_output`.
    pub fn begin_stage(&mut self, is_first: bool, last_output: Option<Stream>) {
        if !is_first {
            self.input = self.output;
        }
        self.output = last_output.unwrap_or(Stream { is_pipe: true, ..Stream::default() });
    }

    /// Notes the text that a program writes to a pipe, where its words or its input say what that is.
    pub fn note_printed(&mut self, words: Words<'_>) {
        if !self.output.is_pipe {
            return;
        }
        match bare_name(words.text(0)) {
            "cat" | "tee" => self.output.text = self.input.text,
            name @ ("echo" | "printf") => {
                let has_earlier = !self.output.text.is_empty() && self.output.text.range().end == self.texts.len();
                let start = if has_earlier { self.output.text.range().start } else { self.texts.len() };
                let is_option = |word: &&str| matches!(*word, "-n" | "-e" | "-ne" | "-en" | "--" | "%s" | "%s\\n");
                for word in (1..words.len()).map(|word| words.text(word)).skip_while(is_option) {
                    word.split("\\n").for_each(|line| self.texts.extend([line, "\n"]));
                    if name == "echo" {
                        self.texts.pop();
                        self.texts.push(' ');
                    }
                }
                self.output.text = Run::new(start, self.texts.len());
            }
            _ => {}
        }
    }
}
