//! Heredocs: the delimiter where the operator stands, and the body after the next newline.

use core::ops::Range;

use memchr::memchr;

use super::cursor::Cursor;
use super::reread::Step;
use super::words::{Quoting, is_quoted};
use crate::syntax::arena::{Chain, Id, Text};
use crate::syntax::lexer::{NAME, Token};
use crate::syntax::{Divergence, Kind, OpaqueReason, RedirectOp, Span};

/// A heredoc that waits for its body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heredoc {
    redirect: Id,
    delimiter: Text,
    /// Whether the body is taken as it stands.
    quoted: bool,
    /// Whether the operator is `<<-`.
    strips_tabs: bool,
}

/// Where a body ends, as bash sees it.
struct Extent {
    body: Range<usize>,
    /// Where commands go on.
    resume: usize,
    has_continuation: bool,
    /// Whether another shell may end it elsewhere.
    is_disputed: bool,
}

impl Cursor<'_> {
    /// `<<EOF` or `<<-'EOF'`.
    pub fn heredoc(&mut self, start: usize, descriptor: Text) -> Id {
        let (kind, strips_tabs) = (Kind::Redirect(RedirectOp::Heredoc), self.token == Token::IndentedHeredoc);
        self.bump();
        if !self.token.is_word() {
            let body = self.required_word();
            return self.named_node(kind, start, descriptor, Chain::of(body));
        }
        let (from, word) = (self.start, self.unexpanded_word());
        let (checkpoint, delimiter) = (self.checkpoint(), self.delimiter(word));
        let quoted = is_quoted(&self.source[from..self.at]);
        let is_plain = is_plain_delimiter(self.arena.read(delimiter, self.source))
            && !self.bytes()[from..self.at].contains(&b'\n');
        if !is_plain && !self.rejected_since(&checkpoint) {
            self.diverge(Divergence::HeredocEnd, from..self.at);
        }
        // Before 5.2, bash skips only one body as it looks for the end of a substitution.
        if self.scope.after_heredoc {
            self.diverge(Divergence::SubstitutionEnd, start..self.at);
        }
        self.bump();
        self.refuse_array_descriptor(from);
        let redirect = self.named_node(kind, start, descriptor, Chain::EMPTY);
        self.work.heredocs.push(Heredoc { redirect, delimiter, quoted, strips_tabs });
        self.scope.after_heredoc = self.scope.in_substitution;
        redirect
    }

    /// bash 5.2 prints a substitution back to text before it runs it, and after a heredoc it loses or misplaces
    /// operators. So only the simple commands of the same pipeline may follow one there.
    pub fn mark_after_heredoc(&mut self, range: Range<usize>) {
        if self.scope.after_heredoc {
            self.diverge(Divergence::HeredocInSubstitution, range);
        }
    }

    /// The word with its quotes removed and nothing expanded.
    fn delimiter(&mut self, word: Id) -> Text {
        let word = self.arena[word];
        if word.kind == Kind::Literal {
            return word.text();
        }
        let (start, mut next) = (self.arena.buffer.len(), word.first_child);
        while let Some(&part) = self.arena.slots.get(next as usize) {
            match part.kind {
                Kind::Text { .. } => self.arena.copy(part.text(), self.source),
                Kind::AnsiC | Kind::LocaleMark => {
                    self.arena.copy(part.text(), self.source);
                    self.diverge(Divergence::HeredocEnd, word.span.range());
                }
                kind => {
                    if !matches!(kind, Kind::Parameter { .. }) || self.source[part.span.range()].contains('\\') {
                        self.reject(OpaqueReason::HeredocDelimiter, word.span.range());
                    }
                    self.arena.copy(Text::source(part.span.range()), self.source);
                }
            }
            next = part.next_sibling;
        }
        self.arena.buffered_since(start)
    }

    /// Reads the bodies that start at `at`, in the order of their operators.
    pub fn heredoc_bodies(&mut self) {
        for index in self.scope.first_heredoc..self.work.heredocs.len() {
            let heredoc = self.work.heredocs[index];
            let extent = self.extent(heredoc);
            if extent.is_disputed {
                self.diverge(Divergence::HeredocEnd, extent.body.start..extent.resume);
            }
            // After `A)`, bash keeps the rest of that line for commands, and takes the next body from below it.
            let ends_in_line = extent.resume < self.source.len() && self.bytes()[extent.resume - 1] != b'\n';
            if ends_in_line && index + 1 < self.work.heredocs.len() {
                self.reject(OpaqueReason::HeredocDelimiter, extent.body.end..extent.resume);
            }
            self.arena[heredoc.redirect].first_child = self.heredoc_body(heredoc, &extent);
            self.at = extent.resume;
        }
        self.work.heredocs.truncate(self.scope.first_heredoc);
    }

    /// Gives an empty body to each heredoc that the text ends before.
    pub fn drop_heredocs(&mut self) {
        if self.work.heredocs.len() > self.scope.first_heredoc {
            self.at = self.source.len();
            self.heredoc_bodies();
        }
    }

    fn extent(&self, heredoc: Heredoc) -> Extent {
        let (text, delimiter) = (self.bytes(), self.arena.read(heredoc.delimiter, self.source).as_bytes());
        let mut extent =
            Extent { body: self.at..text.len(), resume: text.len(), has_continuation: false, is_disputed: false };
        let mut start = self.at;
        while start < text.len() {
            let (end, is_continued) = line_end(text, start, heredoc.quoted);
            let tabs = if heredoc.strips_tabs {
                text[start..end].iter().take_while(|&&byte| byte == b'\t').count()
            } else {
                0
            };
            let line = &text[start + tabs..end];
            // In a substitution, bash 4 joins continued lines even in a quoted body.
            extent.is_disputed |= heredoc.quoted && self.scope.in_substitution && line.ends_with(b"\\");
            let after = if is_continued {
                extent.has_continuation = true;
                // Only some shells join lines before they look for the delimiter or strip tabs.
                extent.is_disputed |= heredoc.strips_tabs || !is_unlike_delimiter(line, delimiter);
                // dash may lose a byte after joining too.
                extent.is_disputed |= self.depth > 0 && !line.is_ascii();
                strip_joined_prefix(line, delimiter)
            } else if line.first() == delimiter.first() || delimiter.is_empty() {
                extent.is_disputed |= self.depth > 0 && loses_byte_in_dash(line, delimiter);
                line.strip_prefix(delimiter)
            } else {
                None
            };
            if let Some(after) = after {
                extent.is_disputed |= !after.is_empty() && self.scope.in_substitution;
                // Inside `$(…)`, bash also ends the body at `EOF)` and at `EOF a # )`, and runs the rest of that line.
                if after.is_empty() || (self.scope.in_substitution && after.contains(&b')')) {
                    extent.body.end = start;
                    extent.resume = if after.is_empty() { text.len().min(end + 1) } else { end - after.len() };
                    break;
                }
            }
            start = end + 1;
        }
        extent
    }

    fn heredoc_body(&mut self, heredoc: Heredoc, extent: &Extent) -> Id {
        let (body, span) = (extent.body.clone(), Span::new(extent.body.start, extent.body.end));
        if heredoc.quoted {
            let mut text = Text::source(body.clone());
            if heredoc.strips_tabs {
                let start = self.arena.buffer.len();
                let lines = self.source[body].split_inclusive('\n');
                self.arena.buffer.extend(lines.map(|line| line.trim_start_matches('\t')));
                text = self.arena.buffered_since(start);
            }
            return self.arena.add(Kind::Literal, span, text, Chain::EMPTY);
        }
        let parts = if extent.has_continuation || (heredoc.strips_tabs && self.source[body.clone()].contains('\t')) {
            let parts =
                self.rewritten_region(body.clone(), body_step(heredoc.strips_tabs), |cursor| cursor.body_parts());
            // dash reads a substitution in a body as it stands, with its tabs and continuations.
            let spans_lines =
                |span: Span| self.source[span.range()].trim_start_matches(['\\', '\n', '\t']).contains('\n');
            if self.arena.siblings(parts).any(|part| !matches!(part.kind, Kind::Text { .. }) && spans_lines(part.span))
            {
                self.diverge(Divergence::SplitToken, body);
            }
            parts
        } else {
            self.region(body, Self::body_parts)
        };
        self.finish_word(span, parts, false)
    }

    fn body_parts(&mut self) -> Chain {
        let mut parts = Chain::EMPTY;
        self.expanding_text(&mut parts, Quoting::Heredoc);
        parts
    }
}

/// Whether every shell looks for the same line, even after bash has printed a substitution and parsed it again.
fn is_plain_delimiter(text: &str) -> bool {
    text.bytes().next().is_some_and(|first| NAME.contains(first))
        && text.bytes().all(|byte| NAME.contains(byte) || b"-. ".contains(&byte))
}

/// Whether each piece of a continued line differs from the delimiter before either ends, so that no way to join them
/// spells it.
fn is_unlike_delimiter(line: &[u8], delimiter: &[u8]) -> bool {
    let mut pieces = line.split(|&byte| byte == b'\n').map(|piece| piece.strip_suffix(b"\\").unwrap_or(piece));
    pieces.all(|piece| piece.iter().zip(delimiter).any(|(one, other)| one != other))
}

/// Whether a line starts like the delimiter and goes on with a byte outside ASCII, which dash drops. That matters only
/// where the body may become a word, as in `"$(cat <<'EOF'⏎Eé⏎EOF⏎)"`.
fn loses_byte_in_dash(line: &[u8], delimiter: &[u8]) -> bool {
    let shared = line.iter().zip(delimiter).take_while(|(one, other)| one == other).count();
    shared > 0 && line.get(shared).is_some_and(|byte| !byte.is_ascii())
}

/// The end of the line at `start`, and whether continuations carry it over more than one.
fn line_end(text: &[u8], start: usize, quoted: bool) -> (usize, bool) {
    let mut from = start;
    loop {
        let end = memchr(b'\n', &text[from..]).map_or(text.len(), |length| from + length);
        if quoted
            || end == text.len()
            || text[from..end].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
        {
            return (end, from > start);
        }
        from = end + 1;
    }
}

/// What follows `prefix` in `line`, when continuations are not counted.
fn strip_joined_prefix<'a>(mut line: &'a [u8], mut prefix: &[u8]) -> Option<&'a [u8]> {
    loop {
        match (line, prefix) {
            ([b'\\', b'\n', rest @ ..], _) => line = rest,
            (_, []) => return Some(line),
            ([first, rest @ ..], [wanted, more @ ..]) if first == wanted => (line, prefix) = (rest, more),
            _ => return None,
        }
    }
}

/// Drops the continuations of an unquoted body, and under `<<-` its leading tabs.
fn body_step(strips_tabs: bool) -> impl FnMut(&[u8]) -> Step {
    let mut starts_line = true;
    move |rest| match rest {
        [b'\\', b'\n', ..] => Step::Drop(2),
        [b'\t', ..] if strips_tabs && starts_line => Step::Drop(1),
        _ => {
            starts_line = rest[0] == b'\n';
            Step::Keep(if rest[0] == b'\\' { 2 } else { 1 })
        }
    }
}
