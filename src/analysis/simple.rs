//! Simple commands: their assignments, words and redirects, under each reading.

use super::expand::{Mode, sole_expansion};
use super::fields::{assigned_name, is_name};
use super::invoke::Call;
use super::launch::Printed;
use super::reading::Reading;
use super::redirect::{Input, Redirects};
use super::state::{Flow, State};
use super::survey::has_wildcard;
use super::values::{Atom, Value};
use super::{Act, Code, Listing, Origin, Walker, WordId};
use crate::limits::MAX_PATH_BYTES;
use crate::programs::{Use, Variable, WordKind, variable};
use crate::syntax::{Kind, Node};

/// The children of a simple command that are neither redirects nor leading assignments.
fn arguments(command: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let children = command.children().filter(|child| !matches!(child.kind(), Kind::Redirect(_)));
    children.skip_while(|child| is_assignment(*child))
}

fn leading_assignments(command: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let children = command.children().filter(|child| !matches!(child.kind(), Kind::Redirect(_)));
    children.take_while(|child| is_assignment(*child))
}

fn is_assignment(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Assignment { .. })
}

fn is_brace_list(part: Node<'_>) -> bool {
    part.kind() == Kind::Text { quoted: false } && part.text().contains('{')
}

/// The value of `a=b`. Arrays and subscripts evaluate text, and dash takes `a+=b` for a command.
fn plain_value(assignment: Node<'_>) -> Option<Node<'_>> {
    let value = assignment.first_child().filter(|value| matches!(value.kind(), Kind::Literal | Kind::Word));
    value.filter(|_| assignment.kind() == Kind::Assignment { append: false })
}

impl Walker<'_> {
    #[inline]
    pub(super) fn simple(&mut self, node: Node<'_>, state: State) -> Flow {
        let piped = core::mem::take(&mut self.work.progress.piped);
        let input = if core::mem::take(&mut self.work.progress.has_pipe) { Input::Pipe } else { Input::Inherited };
        if node.first_child().is_none() || node.children().any(|child| child.kind() != Kind::Literal) {
            return self.each_reading(node, state, piped, input);
        }
        // Most commands are plain words, which have one reading.
        let (first_word, first_kept, span) = (self.out.next_word(), self.work.kept.len(), self.located(node.span()));
        node.children().for_each(|word| self.out.push_word(word.text(), WordKind::Literal, self.located(word.span())));
        self.work.progress.clock = self.work.progress.clock.next();
        self.work.progress.printed = Printed::Unknown;
        self.invoke(&Call { input, ..Call::new(node, self.out.words_from(first_word), span, state, first_kept, piped) })
            .1
    }

    #[inline(never)]
    fn each_reading(&mut self, node: Node<'_>, state: State, piped: Printed, input: Input) -> Flow {
        let clock = self.work.progress.clock;
        let (mut has_words, mut has_assignments, mut has_redirects, mut has_expansions) = (false, false, false, false);
        for child in node.children() {
            match child.kind() {
                Kind::Literal => has_words = true,
                Kind::Redirect(_) => has_redirects = true,
                Kind::Assignment { .. } if !has_words => has_assignments = true,
                _ => (has_words, has_expansions) = (true, true),
            }
        }
        if !has_words && !has_redirects {
            return self.assignments(node, state).into();
        }

        // The shells disagree on whether a command's own assignments reach its redirects and later assignments.
        let mut shadowed = state;
        if has_assignments {
            shadowed =
                leading_assignments(node).fold(state, |state, each| self.bind(state, each.text(), Value::INHERITED));
        }
        let mut reading = Reading::new(self.work.surveyed.len());
        let redirects = if has_redirects { self.survey_redirects(node, shadowed) } else { Redirects::none(state) };
        if has_assignments {
            leading_assignments(node).for_each(|assignment| self.survey_assignment(assignment, shadowed));
        }
        if has_expansions {
            arguments(node).for_each(|word| self.survey(word, state));
            if let Some(name) = arguments(node).next().filter(|name| name.children().any(is_brace_list)) {
                self.doubt(Code::CommandName, name.span());
            }
        }
        // A substitution shares the command's input, and may have taken a bite out of it.
        let piped =
            if redirects.replaces_input || self.work.progress.clock != clock { Printed::Unknown } else { piped };

        self.work.progress.clock = self.work.progress.clock.next();
        let span = self.located(node.span());
        let mut result: Option<(Flow, Printed)> = None;
        loop {
            let first_redirect = self.out.accesses.len();
            if has_redirects {
                self.open_redirects(node, &redirects, &mut reading);
            }
            let redirect_accesses = first_redirect..self.out.accesses.len();
            let first_kept = self.work.kept.len();
            if has_assignments {
                self.expand_assignments(node, shadowed, &mut reading);
            }
            let first_word = self.out.next_word();
            arguments(node).for_each(|word| self.expand(word, Mode::Arguments, state, &mut reading));
            let words = self.out.words_from(first_word);

            self.work.progress.printed = Printed::Unknown;
            // Assignments outlast the command when it is missing, and in dash when it is a special builtin.
            let lasting = has_assignments && (words.is_empty() || keeps_assignments(self.out.word(words.start)));
            if lasting {
                for each in leading_assignments(node) {
                    self.assign(state, each.text(), Value::INHERITED, each.span());
                }
            }
            let mut flow = Flow::from(shadowed);
            if !words.is_empty() {
                let listing = if reading.is_first() { Listing::Segment } else { Listing::Reading };

                let call = Call { listing, input, ..Call::new(node, words, span, shadowed, first_kept, piped) };
                let (segment, after) = self.invoke(&call);
                self.out.accesses[redirect_accesses].iter_mut().for_each(|access| access.segment = Some(segment));
                flow = after;
            } else if has_redirects {
                self.null_command(node, state);
            }
            self.work.kept.truncate(first_kept);

            let printed = self.work.progress.printed;
            result = Some(match result {
                None => (flow, printed),
                Some((flows, same)) => {
                    (self.join_flows(flows, flow), if same == printed { same } else { Printed::Unknown })
                }
            });
            if !self.next_reading(&mut reading, node.span()) {
                break;
            }
        }
        let (flow, printed) = result.unwrap_or((state.into(), Printed::Unknown));
        self.work.progress.printed = match printed {
            _ if redirects.changes_output => Printed::Unknown,
            // `pwd ${e:?}` ends before it prints, and so does `pwd $e` under `set -u`.
            _ if redirects.may_fail || has_expansions || has_assignments => printed.or_nothing(),
            _ => printed,
        };
        if has_redirects { self.after_redirects(&redirects, flow, state) } else { flow }
    }

    fn survey_assignment(&mut self, assignment: Node<'_>, state: State) {
        match plain_value(assignment) {
            Some(value) => self.survey(value, state),
            None => {
                self.doubt(Code::Assignment, assignment.span());
                self.glance(assignment, state);
            }
        }
    }

    fn expand_assignments(&mut self, command: Node<'_>, state: State, reading: &mut Reading) {
        for assignment in leading_assignments(command) {
            let Some(value) = plain_value(assignment) else { continue };
            self.expand(value, Mode::Assignment(assignment.text()), state, reading);
            self.keep_assignment(self.out.last_word());
        }
    }

    /// Makes the word `NAME=value` part of the next segment, unless it only changes output.
    pub(super) fn keep_assignment(&mut self, word: WordId) {
        let (name, span) = (assigned_name(self.out.word(word)), self.out.sources[word].span);
        // `env` sets any name, and bash defines a function for some.
        if !is_name(name) {
            return self.out.doubt(Code::Assignment, span);
        }
        if variable(name) != Variable::OutputOnly {
            self.work.kept.push(word);
        }
        Self::note_locale(&mut self.work.progress, self.out.word(word), span);
        if self.out.kind(word) != WordKind::Literal {
            self.out.doubt(Code::UnknownWord, span);
        }
    }

    /// A command that only assigns.
    fn assignments(&mut self, command: Node<'_>, mut state: State) -> State {
        for assignment in command.children() {
            let first = self.work.surveyed.len();
            self.survey_assignment(assignment, state);
            let value = match plain_value(assignment).filter(|_| self.context.deep) {
                Some(word) if sole_expansion(word).is_some() => self.work.surveyed[first].value,
                Some(word) => self.assigned_value(assignment.text(), word, first, state),
                None => Value::INHERITED,
            };
            self.work.surveyed.truncate(first);
            state = self.assign(state, assignment.text(), value, assignment.span());
        }
        self.work.progress.printed = Printed::Unknown;
        state
    }

    fn assigned_value(&mut self, name: &str, word: Node<'_>, first_surveyed: usize, state: State) -> Value {
        let mut reading = Reading::new(first_surveyed);
        let mut value = None;
        loop {
            self.expand(word, Mode::Assignment(name), state, &mut reading);
            value = Some(self.with_word(value, self.out.last_word(), name.len() + 1, state));
            if !self.next_reading(&mut reading, word.span()) {
                return value.unwrap_or(Value::UNKNOWN);
            }
        }
    }

    /// The values that a `for` loop gives its variable.
    pub(super) fn loop_items(&mut self, items: Node<'_>, state: State) -> Value {
        let first_surveyed = self.work.surveyed.len();
        let mut reading = Reading::new(first_surveyed);
        items.children().for_each(|item| self.survey(item, state));
        let yields_no_wildcard =
            self.work.surveyed[first_surveyed..].iter().all(|each| self.has_no_wildcard(each.value));
        self.work.progress.clock = self.work.progress.clock.next();
        let mut value = None;
        loop {
            let first = self.out.next_word();
            items.children().for_each(|item| self.expand(item, Mode::Arguments, state, &mut reading));
            for word in self.out.words_from(first).iter() {
                if self.out.kind(word) == WordKind::Glob {
                    let act = Act::Use { how: Use::Text, filtered_by: None };
                    self.add_access(act, self.out.word_run(word), word, Origin::Glob, state.place, None);
                }
                if !self.context.deep || value == Some(Value::UNKNOWN) {
                    continue;
                }
                let is_plain = yields_no_wildcard
                    && self.out.kind(word) == WordKind::Unknown
                    && !has_wildcard(self.out.word(word));
                value = Some(if is_plain {
                    value.map_or(Value::PLAIN, |value| self.work.values.union(value, Value::PLAIN))
                } else {
                    self.with_word(value, word, 0, state)
                });
            }
            if !self.next_reading(&mut reading, items.span()) {
                return value.unwrap_or(Value::UNKNOWN);
            }
        }
    }

    /// `value`, or else the text of `word` after its first `skip` bytes.
    pub(super) fn with_word(&mut self, value: Option<Value>, word: WordId, skip: usize, state: State) -> Value {
        let values = &mut self.work.values;
        let new = match (self.out.kind(word), &self.out.word(word)[skip..]) {
            (_, text) if text.len() > MAX_PATH_BYTES => Value::UNKNOWN,
            (WordKind::Literal, text) => values.text(text),
            (WordKind::Glob, _) => values.one(Atom::Match { word, place: state.place }),
            (WordKind::Token, "1") => Value::NUMBER,
            (WordKind::Token, "-1") => Value::INTEGER,
            _ => Value::UNKNOWN,
        };
        value.map_or(new, |value| values.union(value, new))
    }
}

/// Whether assignments before a command of this name outlast it, in some shell.
#[rustfmt::skip]
fn keeps_assignments(name: &str) -> bool {
    matches!(name, ":" | "." | "break" | "builtin" | "command" | "continue" | "eval" | "exec" | "exit" | "export"
        | "local" | "readonly" | "return" | "set" | "shift" | "source" | "times" | "trap" | "unset")
}
