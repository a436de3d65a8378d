//! The first pass over a command's words: it walks their substitutions, once, and notes what each expansion may yield.

use super::expand::{is_empty_text, is_quoted};
use super::launch::Printed;
use super::state::{State, is_harmless_variable};
use super::values::{Atom, Value};
use super::walk::is_command;
use super::{Act, Code, Listing, Need, PlaceId, SegmentId, Surveyed, Walker, is_name};
use crate::programs::WordKind;
use crate::syntax::{Kind, Node, ParameterOp, RedirectOp, Span};

impl Walker<'_> {
    /// Adds an entry to `surveyed` for each part of `word` that [`is_expansion`].
    #[inline]
    pub(super) fn survey(&mut self, word: Node<'_>, state: State) {
        match word.kind() {
            Kind::Literal => {}
            Kind::Word => self.survey_parts(word, state),
            _ => self.glance(word, state),
        }
    }

    fn survey_parts(&mut self, word: Node<'_>, state: State) {
        self.refuse_markdown(word);
        for part in word.children().filter(|part| is_expansion(part.kind())) {
            self.survey_part(part, state);
        }
    }

    /// Backticks among other text in double quotes, as in "Fix `ls`", are nearly always not meant to run.
    fn refuse_markdown(&mut self, word: Node<'_>) {
        let mut quoted = word.children().filter(|part| is_quoted(part.kind()) && !is_empty_text(*part));
        if !self.context.deep || quoted.nth(1).is_none() {
            return;
        }
        for part in word.children().filter(|part| part.kind() == Kind::CommandSubstitution { quoted: true }) {
            if self.source[part.span().range()].starts_with('`') {
                self.doubt(Code::Substitution, part.span());
            }
        }
    }

    pub(super) fn survey_part(&mut self, part: Node<'_>, state: State) {
        let surveyed = self.expansion(part, state);
        self.work.surveyed.push(surveyed);
    }

    /// Walks all that is inside a node whose value does not matter.
    pub(super) fn glance(&mut self, node: Node<'_>, state: State) {
        match node.kind() {
            kind if is_command(kind) => drop(self.command(node, state)),
            Kind::Redirect(_) => self.lone_redirect(node, state),
            kind if is_expansion(kind) => drop(self.expansion(node, state)),
            _ => {
                self.refuse_markdown(node);
                self.contents(node, state);
            }
        }
    }

    fn expansion(&mut self, part: Node<'_>, state: State) -> Surveyed {
        let value = match part.kind() {
            Kind::Parameter { .. } => return self.parameter(part, state),
            Kind::ParameterOperation { op, .. } => self.operation(part, op, state),
            Kind::CommandSubstitution { quoted } => self.substitution(part, quoted, state),
            Kind::ProcessSubstitution { writes } => {
                self.work.progress.shares_output |= writes;
                self.run_unordered_from(self.work.progress.clock);
                self.substitute(part, state);
                // In bash an empty one gives no word at all.
                if part.first_child().and_then(|list| list.first_child()).is_none() {
                    self.doubt(Code::Substitution, part.span());
                }
                Value::STREAM
            }
            Kind::Arithmetic => {
                self.may_drop_rest(state);
                self.arithmetic(part, state)
            }
            Kind::ExtendedGlob => {
                self.doubt(Code::ShellDifference, part.span());
                self.contents(part, state);
                Value::PLAIN
            }
            _ => {
                self.command(part, state);
                Value::PLAIN
            }
        };
        Surveyed { value, slot: None }
    }

    fn parameter(&mut self, part: Node<'_>, state: State) -> Surveyed {
        let (value, slot) = self.lookup(part.text(), state);
        if value == Value::INHERITED {
            self.doubt(Code::SecretVariable, part.span());
            return Surveyed { value: Value::PLAIN, slot: None };
        }
        Surveyed { value, slot }
    }

    /// A variable's value, and its slot if the command may have assigned it.
    pub(super) fn lookup(&mut self, name: &str, state: State) -> (Value, Option<u8>) {
        let value = match name {
            "HOME" => self.context.home.map_or(Value::PLAIN, |home| self.work.values.text(home)),
            "PWD" => self.directory_name(state.place),
            "?" | "$" | "#" => Value::NUMBER,
            "!" => Value::NUMBER_OR_EMPTY,
            _ if is_harmless_variable(name) => Value::PLAIN,
            _ => match self.work.values.slot(name) {
                Some(slot) => {
                    let value = self.work.values.bindings(state.bindings)[slot];
                    // Whoever asks will look through all its text.
                    let affordable = self.afford(self.work.values.text_bytes(value));
                    return (if affordable { value } else { Value::INHERITED }, Some(slot as u8));
                }
                None => Value::INHERITED,
            },
        };
        (value, None)
    }

    fn operation(&mut self, part: Node<'_>, op: ParameterOp, state: State) -> Value {
        // Which operators a name takes depends on the name and on the release of bash.
        let is_portable =
            matches!(op, ParameterOp::DefaultIfEmpty | ParameterOp::DefaultIfUnset | ParameterOp::Alternative);
        if !(is_portable && is_name(part.text())) {
            self.may_drop_rest(state);
        }
        self.refuse_markdown(part);
        // `${a:?b}` is `$a`, or else the shell stops with a message.
        let operator =
            self.source[part.span().range()].strip_prefix("${").and_then(|rest| rest.strip_prefix(part.text()));
        let insists = !part.text().is_empty() && operator.is_some_and(|operator| operator.starts_with(":?"));
        if op == ParameterOp::Evaluating && !insists {
            self.doubt(Code::Evaluation, part.span());
        }
        let subject = self.parameter(part, state).value;
        self.contents(part, state);
        let plain = |walker: &Self| part.children().all(is_plain_text) && walker.has_no_wildcard(subject);
        match op {
            _ if insists => subject,
            ParameterOp::Length => Value::NUMBER,
            ParameterOp::DefaultIfEmpty | ParameterOp::DefaultIfUnset if self.is_known_and_filled(subject) => subject,
            _ if plain(self) => Value::PLAIN,
            _ => Value::UNKNOWN,
        }
    }

    fn is_known_and_filled(&self, value: Value) -> bool {
        self.work.values.atoms(value).iter().all(|atom| matches!(atom, Atom::Text(run) if !run.is_empty()))
    }

    pub(super) fn has_no_wildcard(&self, value: Value) -> bool {
        self.work.values.atoms(value).iter().all(|&atom| match atom {
            Atom::Text(run) => !has_wildcard(self.work.values.str(run)),
            Atom::Inherited | Atom::Unknown | Atom::Match { .. } => false,
            _ => true,
        })
    }

    fn substitution(&mut self, part: Node<'_>, quoted: bool, state: State) -> Value {
        if let Some(body) = constant_heredoc(part).filter(|_| quoted || self.context.deep) {
            self.add_implied("cat", part.span(), state.place);
            return self.work.values.text(body.trim_end_matches('\n'));
        }
        self.substitute(part, state);
        if !self.context.deep {
            return Value::PLAIN;
        }
        let value = match (self.work.progress.printed, self.context.work_tree) {
            (Printed::Number, _) => Value::NUMBER_OR_EMPTY,
            (Printed::Hash, _) => Value::HASH_OR_EMPTY,
            (Printed::Plain, _) => Value::PLAIN,
            (Printed::Directory(place), _) => self.directory_name(place),
            (Printed::WorkTree { segment, place }, Some(work_tree)) => {
                self.add_default_access(Act::WorkTree, segment, place);
                self.work.values.text(work_tree)
            }
            _ => Value::UNKNOWN,
        };
        // The shell strips a newline that ends the name of a directory.
        let values = &self.work.values;
        let is_cut =
            values.atoms(value).iter().any(|atom| matches!(*atom, Atom::Text(run) if values.str(run).ends_with('\n')));
        if is_cut { Value::UNKNOWN } else { value }
    }

    /// Walks the commands of a substitution, which run in a process of their own.
    fn substitute(&mut self, part: Node<'_>, state: State) {
        if !self.context.deep {
            self.doubt(Code::Substitution, part.span());
        }
        self.work.progress.printed = Printed::Unknown;
        self.in_subshell(|walker| match file_contents(part) {
            Some(command) => walker.redirected(command, state),
            None => walker.contents(part, state),
        });
    }

    /// Notes a `cat` or `echo` that is not written and only passes on its input, for deny rules to see.
    pub(super) fn add_implied(&mut self, name: &str, span: Span, place: PlaceId) -> SegmentId {
        let (first, span) = (self.out.next_word(), self.located(span));
        self.out.push_word(name, WordKind::Literal, span);
        self.add_bare_segment(self.out.words_from(first), span, Listing::Reading, Need::NOTHING, place)
    }
}

/// Whether a part of a word has a value that is not written in it.
#[rustfmt::skip]
pub(super) fn is_expansion(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Parameter { .. } | ParameterOperation { .. } | CommandSubstitution { .. }
        | ProcessSubstitution { .. } | Arithmetic | ExtendedGlob | Opaque(_) | Divergent(_))
}

/// Whether unquoted text could be taken as a glob.
pub(super) fn has_wildcard(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'\\'))
}

fn is_plain_text(part: Node<'_>) -> bool {
    matches!(part.kind(), Kind::Text { .. } | Kind::Literal) && !has_wildcard(part.text())
}

/// The body of `$(cat <<'EOF' … EOF)`.
fn constant_heredoc<'a>(substitution: Node<'a>) -> Option<&'a str> {
    let mut children = only_command(substitution)?.children();
    let (name, redirect, None) = (children.next()?, children.next()?, children.next()) else { return None };
    let body = only_child(redirect)?;
    let is_cat = name.kind() == Kind::Literal && name.text() == "cat";
    let is_heredoc = redirect.kind() == Kind::Redirect(RedirectOp::Heredoc) && redirect.text().is_empty();
    (is_cat && is_heredoc && body.kind() == Kind::Literal).then(|| body.text())
}

/// The command of `$(<F)`, for which no shell runs a program.
fn file_contents(substitution: Node<'_>) -> Option<Node<'_>> {
    let command =
        only_command(substitution).filter(|_| matches!(substitution.kind(), Kind::CommandSubstitution { .. }))?;
    only_child(command)
        .filter(|only| only.kind() == Kind::Redirect(RedirectOp::Read) && only.text().is_empty())
        .map(|_| command)
}

fn only_command(substitution: Node<'_>) -> Option<Node<'_>> {
    only_child(only_child(substitution)?).filter(|command| command.kind() == Kind::Simple)
}

fn only_child(node: Node<'_>) -> Option<Node<'_>> {
    let mut children = node.children();
    children.next().filter(|_| children.next().is_none())
}
