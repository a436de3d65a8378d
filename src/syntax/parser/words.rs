//! Words: quotes, escapes, and the choice between a `Literal` and a `Word` with parts.

use core::ops::Range;

use memchr::memchr;

use super::cursor::Cursor;
use super::enclosed::Brackets;
use crate::syntax::arena::{Chain, Id, NONE, Text};
use crate::syntax::lexer::{BLANK, QUOTED, Token, UNQUOTED};
use crate::syntax::{Divergence, Kind, OpaqueReason, Span};

/// What a `(` or `|` means in a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordMode {
    Ordinary,
    /// After `==` in `[[ ]]`, where extended globs are always on.
    Pattern,
    /// After `=~`, where groups and bars belong to the word.
    Regex,
}

/// What surrounds a piece of a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Bare,
    /// Arithmetic or a subscript: not quoted, but expanded as if it were, so single quotes protect nothing.
    Evaluated,
    Double,
    Heredoc,
    /// Inside an expansion that is itself quoted. Shells agree least here.
    Nested,
}

impl Quoting {
    pub fn is_quoted(self) -> bool {
        !matches!(self, Self::Bare | Self::Evaluated)
    }
}

/// Whether a word as written has any quote or escape. A continuation is neither.
pub(super) fn is_quoted(written: &str) -> bool {
    let quotes = |(at, byte)| byte == b'\'' || byte == b'"' || (byte == b'\\' && !written[at..].starts_with("\\\n"));
    written.bytes().enumerate().any(quotes)
}

impl Cursor<'_> {
    /// The word that the token starts.
    pub fn word(&mut self) -> Id {
        let word = if self.token == Token::Plain {
            let text = Text::source(self.start..self.at);
            self.arena.add(Kind::Literal, text.span, text, Chain::EMPTY)
        } else {
            self.word_from(self.start, WordMode::Ordinary)
        };
        self.bump();
        word
    }

    pub fn required_word(&mut self) -> Id {
        if self.token.is_word() {
            return self.word();
        }
        let missing = self.missing();
        self.node(Kind::Word, self.start, Chain::of(missing))
    }

    /// Like [`word_from`](Self::word_from), for a word that stays out of the tree because nothing in it runs.
    pub fn unexpanded_word(&mut self) -> Id {
        let (counts, heredocs) = (self.arena.counts, self.work.heredocs.len());
        let word = self.word_from(self.start, WordMode::Ordinary);
        self.arena.counts = counts;
        self.work.heredocs.truncate(heredocs);
        word
    }

    /// The word at `start`, which may be empty. Leaves `at` at its end.
    pub fn word_from(&mut self, start: usize, mode: WordMode) -> Id {
        let mut parts = Chain::EMPTY;
        self.at = start;
        let may_expand = self.byte(self.past_continuations(start)) == Some(b'=');
        let may_expand = self.word_parts(&mut parts, mode) || may_expand;
        self.finish_word(Span::new(start, self.at), parts, may_expand)
    }

    /// Reads parts up to the end of the word, and tells whether any unquoted character may be more than text.
    pub fn word_parts(&mut self, parts: &mut Chain, mode: WordMode) -> bool {
        let (first, mut may_expand) = (self.at, false);
        while let Some(byte) = self.byte(self.at) {
            let start = self.at;
            match byte {
                b'\'' => {
                    let inside = self.single_quoted();
                    self.text_part(parts, Text::source(inside), Span::new(start, self.at), true);
                }
                b'"' => self.double_quoted(parts, Quoting::Double),
                b'\\' => self.escape(parts, Quoting::Bare),
                b'$' => self.dollar(parts, Quoting::Bare),
                b'`' => self.backticks(parts, Quoting::Bare),
                b'<' | b'>' if self.at_process_substitution() => self.process_substitution(parts),
                b'(' if mode == WordMode::Regex => self.regex_group(parts),
                b'(' if mode == WordMode::Pattern && self.follows_extglob_sign(*parts) => self.extended_glob(parts),
                // `f()` defines a function.
                b'(' if self.byte(BLANK.skip(self.bytes(), start + 1)) != Some(b')') => self.glob_group(parts),
                b'|' if mode == WordMode::Regex => {
                    self.diverge(Divergence::DashTest, start..start + 1);
                    self.bare_run(parts);
                }
                b' ' | b'\t' | b'\n' | b'|' | b'&' | b';' | b'(' | b')' | b'<' | b'>' => break,
                _ => {
                    may_expand |= byte == b'=' || !UNQUOTED.contains(byte);
                    self.bare_run(parts);
                }
            }
        }
        if self.scope.in_substitution && self.may_pass_for_syntax(*parts) {
            self.diverge(Divergence::SubstitutionEnd, first..self.at);
        }
        may_expand
    }

    /// Before 5.2, bash guesses where a substitution ends. It sees a comment in `$(a)#b`, and a keyword in `>| case`.
    fn may_pass_for_syntax(&self, parts: Chain) -> bool {
        let bare = self.arena.siblings(parts).filter(|part| part.kind == Kind::Text { quoted: false });
        bare.map(|part| self.arena.read(part.text(), self.source)).any(|text| text == "case" || text.contains('#'))
    }

    /// The byte at `at` and the ordinary ones after it.
    fn bare_run(&mut self, parts: &mut Chain) {
        let start = self.at;
        self.at = UNQUOTED.skip(self.bytes(), start + 1);
        self.source_part(parts, start..self.at, false);
    }

    /// Steps over `'…'`, and gives what stands inside.
    pub fn single_quoted(&mut self) -> Range<usize> {
        let start = self.at + 1;
        if let Some(length) = memchr(b'\'', &self.bytes()[start..]) {
            self.at = start + length + 1;
            return start..start + length;
        }
        self.at = self.source.len();
        self.reject(OpaqueReason::UnclosedQuote, start - 1..self.at);
        start..self.at
    }

    /// `"…"`
    pub fn double_quoted(&mut self, parts: &mut Chain, quoting: Quoting) {
        let start = self.at;
        self.at += 1;
        let before = parts.last;
        self.expanding_text(parts, quoting);
        if self.at < self.source.len() {
            self.at += 1;
        } else {
            self.reject(OpaqueReason::UnclosedQuote, start..self.at);
        }
        if parts.last == before {
            // `""` is a part of its own, unless quoted text is there for it to join.
            self.text_part(parts, Text::default(), Span::new(start, self.at), true);
        }
    }

    /// Text in which only `$`, backticks and backslashes are special. Stops at a `"`, except in a heredoc.
    pub fn expanding_text(&mut self, parts: &mut Chain, quoting: Quoting) {
        while let Some(byte) = self.byte(self.at) {
            match byte {
                b'"' if quoting != Quoting::Heredoc => break,
                b'\\' => self.escape(parts, quoting),
                b'$' => self.dollar(parts, quoting),
                b'`' => self.backticks(parts, quoting),
                _ => {
                    let start = self.at;
                    self.at = QUOTED.skip(self.bytes(), start + 1);
                    self.source_part(parts, start..self.at, true);
                }
            }
        }
    }

    /// A backslash and the character after it.
    pub fn escape(&mut self, parts: &mut Chain, quoting: Quoting) {
        let start = self.at;
        let next = self.source[start + 1..].chars().next();
        self.at = start + 1 + next.map_or(0, char::len_utf8);
        let keeps_backslash = match next {
            Some('\n') => return,
            Some('$' | '`' | '\\') => false,
            Some('"') => quoting == Quoting::Heredoc,
            Some('}') if quoting == Quoting::Nested => false,
            Some(_) => quoting != Quoting::Bare,
            None => {
                // dash keeps a final backslash and zsh drops it; bash does either.
                self.reject(OpaqueReason::UnexpectedEnd, start..self.at);
                true
            }
        };
        let text = Text::source(start + usize::from(!keeps_backslash)..self.at);
        self.text_part(parts, text, Span::new(start, self.at), true);
    }

    pub fn source_part(&mut self, parts: &mut Chain, range: Range<usize>, quoted: bool) {
        let text = Text::source(range);
        self.text_part(parts, text, text.span, quoted);
    }

    /// Adds text to a word. It joins the part before it if that is text of the same kind.
    pub fn text_part(&mut self, parts: &mut Chain, text: Text, span: Span, quoted: bool) {
        let kind = Kind::Text { quoted };
        match self.arena.slots.get_mut(parts.last as usize) {
            Some(last) if last.kind == kind => {
                last.span.end = span.end;
                if !last.buffered && !text.buffered && last.text.end == text.span.start {
                    last.text.end = text.span.end;
                } else {
                    self.append_text(parts.last, text);
                }
            }
            _ => self.child(parts, |this| this.arena.add(kind, span, text, Chain::EMPTY)),
        }
    }

    /// Lengthens a node's text, which moves to the end of the buffer unless it is there already.
    fn append_text(&mut self, id: Id, more: Text) {
        if more.span.start == more.span.end {
            return;
        }
        let text = self.arena[id].text();
        let mut start = text.span.start as usize;
        if !text.buffered || text.span.end as usize != self.arena.buffer.len() {
            start = self.arena.buffer.len();
            self.arena.copy(text, self.source);
        }
        self.arena.copy(more, self.source);
        let text = self.arena.buffered_since(start);
        self.arena[id].set_text(text);
    }

    /// Makes one `Literal` of parts that are all plain text, and a `Word` of any others.
    pub fn finish_word(&mut self, span: Span, parts: Chain, may_expand: bool) -> Id {
        let expands = may_expand && self.unquoted_text_expands(span, parts);
        if expands || self.arena.siblings(parts).any(|part| !matches!(part.kind, Kind::Text { .. })) {
            return self.arena.add(Kind::Word, span, Text::default(), parts);
        }
        if parts.is_empty() {
            return self.arena.add(Kind::Literal, span, Text::default(), Chain::EMPTY);
        }
        // Text parts have no children, so they are the last nodes of the arena.
        for part in parts.first + 1..=parts.last {
            self.append_text(parts.first, self.arena[part].text());
        }
        self.arena.slots.truncate(parts.first as usize + 1);
        let literal = &mut self.arena[parts.first];
        (literal.kind, literal.span, literal.next_sibling) = (Kind::Literal, span, NONE);
        parts.first
    }

    fn regex_group(&mut self, parts: &mut Chain) {
        let open = self.at;
        self.at += 1;
        self.source_part(parts, open..self.at, false);
        if self.nested(|this| this.enclosed(parts, open, Brackets::Round, Quoting::Bare)) {
            self.source_part(parts, self.at - 1..self.at, false);
        }
    }

    fn follows_extglob_sign(&self, parts: Chain) -> bool {
        self.arena.slots.get(parts.last as usize).is_some_and(|last| last.kind == Kind::Text { quoted: false })
            && b"@*+?!".contains(&self.bytes()[self.at - 1])
    }

    /// `@(a|b)`, at its `(`. The sign moves from the text before it into the new part.
    fn extended_glob(&mut self, parts: &mut Chain) {
        let (sign, mut inside) = (self.at - 1, Chain::EMPTY);
        let before = &mut self.arena[parts.last];
        before.span.end -= 1;
        before.text.end -= 1;
        self.at += 1;
        self.nested(|this| this.enclosed(&mut inside, sign, Brackets::Round, Quoting::Bare));
        self.part(parts, Kind::ExtendedGlob, sign, Text::source(sign..sign + 1), inside);
    }
}
