//! Programs that run other commands: wrappers, shells, `sudo`, `xargs`, `find -exec` and their like.

use alloc::string::String;

use super::invoke::{Call, Subject};
use super::redirect::{Input, inline_inputs};
use super::state::{Flow, State};
use super::survey::has_wildcard;
use super::{Access, AccessId, Act, Code, FoundUse, Listing, Need, PlaceId, Run, SegmentId, Walker, outline};
use crate::programs::{Class, Fact, Feed, Output, Piece, Usage, Use, WordKind};
use crate::syntax::{Kind, Node, Span};

/// What is known of a command's output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Printed {
    #[default]
    Unknown,
    /// Text without a wildcard.
    Plain,
    Number,
    Hash,
    Directory(PlaceId),
    WorkTree {
        segment: SegmentId,
        place: PlaceId,
    },
    Found(Found),
}

impl Printed {
    /// The output of a command that may never get to run. A path could then be missing from the start of another.
    pub fn or_nothing(self) -> Self {
        if matches!(self, Self::Directory(_) | Self::WorkTree { .. }) { Self::Plain } else { self }
    }
}

/// The names that a `find` yields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Found {
    /// Its accesses, among which are its starting points.
    accesses: Run,
    /// Whether the names travel as lines, to be split at blanks and quotes.
    split: bool,
}

impl Walker<'_> {
    pub(super) fn printed(&self, call: &Call<'_>, usage: &Usage, subject: &Subject) -> Printed {
        let segment = &self.out.segments[subject.segment];
        match usage.output {
            _ if segment.need != Need::NOTHING || self.work.progress.shares_output => Printed::Unknown,
            Output::Found { nul } => Printed::Found(self.found_by(subject, !nul)),
            Output::Number => Printed::Number,
            Output::Hash => Printed::Hash,
            Output::Plain if segment.literal && !has_wildcard(self.out.joined(call.words)) => Printed::Plain,
            // `/bin/pwd` resolves links, and prints nothing in a directory that has been removed.
            Output::WorkingDirectory if self.out.word(call.words.start).contains('/') => Printed::Plain,
            Output::WorkingDirectory => Printed::Directory(subject.place),
            Output::WorkTree => Printed::WorkTree { segment: subject.owner, place: subject.place },
            _ => Printed::Unknown,
        }
    }

    fn found_by(&self, find: &Subject, split: bool) -> Found {
        Found { accesses: Run::new(find.first_access, self.out.accesses.len()), split }
    }

    pub(super) fn use_found(&mut self, found: Found, then: FoundUse, reader: &Subject) {
        for source in found.accesses.range() {
            let start = self.out.accesses[source];
            if !self.afford(1) {
                return self.out.doubt(Code::TooManyValues, self.out.sources[start.word].span);
            }
            if let Act::Use { how: Use::Find(_), .. } = start.act {
                // Relative names mean other files to a program that starts elsewhere.
                if start.place != reader.place {
                    self.out.doubt(Code::UnknownWord, self.out.sources[start.word].span);
                }
                let act = Act::Found { source: AccessId::new(source), then, split: found.split };
                self.out.accesses.push(Access {
                    act,
                    segment: Some(reader.owner),
                    clock: self.work.progress.clock,
                    ..start
                });
            }
        }
    }

    /// What a shell needs: only the deep analysis sees into one, and only into a literal script or a named file.
    pub(super) fn shell_need(&mut self, call: &Call<'_>, first_fact: usize) -> Need {
        let facts = &self.work.facts[first_fact..];
        let is_plain = self.context.deep
            && !call.may_lack_variables
            && self.work.kept.len() == call.first_kept
            && !facts.iter().any(|fact| matches!(fact, Fact::ShellOptions | Fact::ScriptInput));
        let is_literal = |word: u32| self.out.kind(call.words.at(word)) == WordKind::Literal;
        let need = facts.iter().find_map(|fact| match *fact {
            Fact::Script(Piece::Word(word)) if is_literal(word) => Some(Need::NOTHING),
            Fact::ScriptFile(Piece::Word(word)) if is_literal(word) => {
                u8::try_from(word + 1).ok().map(Need::RuleNaming)
            }
            _ => None,
        });
        need.filter(|_| is_plain).unwrap_or_else(|| {
            self.doubt(Code::Shell, call.span);
            Need::Delegated
        })
    }

    /// Walks whatever the facts of a call say that it runs.
    #[inline(never)]
    pub(super) fn launch(&mut self, call: &Call<'_>, usage: &Usage, subject: &Subject) -> (SegmentId, Flow) {
        let facts = subject.first_fact..self.work.facts.len();
        let state = State { place: subject.place, ..call.state };
        let own_finds = self.found_by(subject, false);
        let is_wrapper = usage.class == Class::Wrapper;
        let proves_feed = usage.class == Class::Launcher
            && self.context.deep
            && self.work.kept.len() == call.first_kept
            && self.work.facts[facts.clone()].iter().all(|fact| feed_is_known(*fact, call.piped));
        if proves_feed {
            self.out.segments[subject.segment].need = Need::NOTHING;
        }

        let (enclosing_owner, own_kept) = (self.work.progress.owner, self.work.kept.len());
        if !matches!(usage.class, Class::Wrapper | Class::Shell) {
            self.work.progress.owner = Some(subject.owner);
        }
        let mut result = (subject.segment, call.state.into());
        for index in facts {
            match self.work.facts[index] {
                Fact::Assigns(word) => self.keep_assignment(call.words.at(word)),
                Fact::Runs { start, end, feed } if start < end => {
                    let words = call.words.take(end).skip(start);
                    let inner = if is_wrapper {
                        let has_option =
                            call.words.take(start).skip(1).iter().any(|word| self.out.word(word).starts_with('-'));
                        Call { words, state, may_lack_variables: call.may_lack_variables || has_option, ..*call }
                    } else {
                        Call {
                            words,
                            state,
                            first_kept: own_kept,
                            listing: Listing::Reading,
                            piped: Printed::Unknown,
                            input: Input::Unknown,
                            ..*call
                        }
                    };
                    if self.context.outline && self.origin.is_none() {
                        let inner_word = self.out.sources[words.start].span;
                        self.work.launches.push((call.node.span().start, inner_word.start));
                    }
                    self.work.progress.depth += 1;
                    if proves_feed {
                        self.feed_names(&inner, feed, call, own_finds);
                    } else {
                        let (segment, flow) = self.invoke(&inner);
                        self.out.segments[segment].fed |= feed != Feed::None;
                        if is_wrapper {
                            // Whether a builtin still acts on the shell depends on the wrapper and on the shell.
                            result = (segment, self.settle_or_undo(flow, call.state).into());
                        }
                    }
                    self.work.progress.depth -= 1;
                    self.out.sources[words.range()].iter_mut().for_each(|source| source.explained = true);
                }
                fact @ (Fact::Script(_) | Fact::JoinedScript { .. } | Fact::ScriptInput) => {
                    if !matches!(usage.class, Class::Shell | Class::Launcher | Class::UnknownWrapper) {
                        self.doubt(Code::Shell, call.span);
                    }
                    self.script_of(fact, call, state.without_variables());
                }
                _ => {}
            }
        }
        self.work.progress.owner = enclosing_owner;
        self.work.kept.truncate(own_kept);

        self.work.progress.printed =
            if is_wrapper { self.work.progress.printed.or_nothing() } else { Printed::Unknown };
        if proves_feed && self.out.segments[subject.owner].need != Need::NOTHING {
            let need = &mut self.out.segments[subject.owner].need;
            *need = need.with(Need::ExactRule);
        }
        result
    }

    /// Invokes a command with the names from `find` among its words.
    fn feed_names(&mut self, inner: &Call<'_>, feed: Feed, launcher: &Call<'_>, own_finds: Found) {
        let (found, placeholder) = match (feed, launcher.piped) {
            (Feed::Input { placeholder, .. }, Printed::Found(found)) => (found, placeholder),
            _ => (own_finds, Some(Piece::Fixed("{}"))),
        };
        let placeholder = placeholder.map(|piece| self.piece(piece, launcher));
        if placeholder.is_none() {
            // Given no names, xargs still runs the command once.
            self.invoke(inner);
        }
        if !self.afford_copy(self.out.joined(inner.words).len(), inner.span) {
            return;
        }
        let first = self.out.next_word();
        for word in inner.words.iter() {
            if placeholder.is_some_and(|placeholder| self.out.str(placeholder) == self.out.word(word)) {
                self.out.push_word("{}", WordKind::Found, self.out.sources[word].span);
            } else {
                self.out.copy_word(word);
            }
        }
        if placeholder.is_none() {
            self.out.push_word("{}", WordKind::Found, inner.span);
        }
        self.invoke(&Call { words: self.out.words_from(first), found: Some(found), ..*inner });
    }

    pub(super) fn script_of(&mut self, fact: Fact, call: &Call<'_>, state: State) {
        match fact {
            Fact::Script(piece) => {
                let (text, word) = (self.piece(piece, call), Self::word_of(piece, call));
                let span = self.out.sources[word].span;
                self.inner_script(span, state, &mut |walker, script| script.push_str(walker.out.str(text)));
            }
            Fact::JoinedScript { start } if (start as usize) < call.words.len() => {
                let words = call.words.skip(start);
                self.inner_script(call.span, state, &mut |walker, script| {
                    script.extend(walker.out.joined(words).chars().map(|c| if c == '\0' { ' ' } else { c }));
                });
            }
            Fact::ScriptInput => {
                let has_own_input = self.run_inline_inputs(call.node, state);
                self.work.progress.script_reader =
                    self.work.progress.script_reader.or((!has_own_input).then_some(state));
            }
            _ => {}
        }
    }

    /// Walks the heredocs and here-strings of a command as scripts, and says whether it has any.
    pub(super) fn run_inline_inputs(&mut self, command: Node<'_>, state: State) -> bool {
        for body in inline_inputs(command) {
            self.inner_script(self.located(body.span()), state, &mut |walker, script| {
                outline::write_word(script, body, walker.source)
            });
        }
        inline_inputs(command).next().is_some()
    }

    /// Walks what a stage of a pipeline prints as a script, where that is written in the stage itself.
    pub(super) fn run_printed_text(&mut self, stage: Node<'_>, state: State) {
        let mut words = stage.children().filter(|child| matches!(child.kind(), Kind::Literal | Kind::Word));
        match words.next().filter(|_| stage.kind() == Kind::Simple).map(|name| name.text()) {
            Some("cat") => drop(self.run_inline_inputs(stage, state)),
            Some("echo") => self.inner_script(self.located(stage.span()), state, &mut |walker, script| {
                for word in words.by_ref().skip_while(|word| matches!(word.text(), "-n" | "-e")) {
                    outline::write_word(script, word, walker.source);
                    script.push(' ');
                }
            }),
            _ => {}
        }
    }

    fn inner_script(&mut self, span: Span, state: State, write: &mut dyn FnMut(&Self, &mut String)) {
        let level = self.work.progress.script_depth;
        if self.work.progress.copy_bytes_left == 0 {
            return;
        }
        if self.work.inner_scripts.len() == level {
            self.work.inner_scripts.push(Default::default());
        }
        let (mut parser, mut script) = core::mem::take(&mut self.work.inner_scripts[level]);
        script.clear();
        write(self, &mut script);
        if self.afford_copy(script.len(), span) {
            self.work.progress.script_depth += 1;
            self.work.progress.depth += 1;
            let ast = parser.parse_nested(&script, self.work.progress.depth);
            Walker { context: self.context, out: self.out, work: self.work, source: &script, origin: Some(span) }
                .script(&ast, state);
            self.work.progress.depth -= 1;
            self.work.progress.script_depth -= 1;
        }
        self.work.inner_scripts[level] = (parser, script);
    }
}

/// Whether a fact of a launcher leaves no doubt about the words of what it runs.
fn feed_is_known(fact: Fact, piped: Printed) -> bool {
    match (fact, piped) {
        (Fact::Runs { feed: Feed::Found, .. }, _) => true,
        (Fact::Runs { feed: Feed::Input { nul, .. }, .. }, Printed::Found(found)) => nul != found.split,
        (Fact::Runs { .. } | Fact::Script(_) | Fact::JoinedScript { .. } | Fact::ScriptInput | Fact::Assigns(_), _) => {
            false
        }
        _ => true,
    }
}
