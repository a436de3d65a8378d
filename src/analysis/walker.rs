//! The walk over a script: what goes down into a command, and what comes back from it.

use alloc::{string::String, vec::Vec};

use super::budget::Budget;
use super::expand::WordSpace;
use super::hazards::HazardSpace;
use super::launch::{Launch, Printed};
use super::reading::Surveyed;
use super::state::{Flow, State, States};
use super::values::Values;
use super::{Clock, Code, Context, Effects, SegmentId, WordId, outline};
use crate::programs::Fact;
use crate::syntax::{Ast, Node, Parser, Span};

/// The buffers of the walk.
#[derive(Default)]
pub(super) struct Work {
    pub budget: Budget,
    pub values: Values,
    /// The catalog's facts for each command being invoked, innermost last.
    pub facts: Vec<Fact>,
    /// What those commands launch, innermost last.
    pub launches: Vec<Launch>,
    /// What each expansion of the commands being read may yield, innermost last.
    pub surveyed: Vec<Surveyed>,
    /// The words that are assignments for the commands being invoked, innermost last.
    pub kept: Vec<WordId>,
    pub word: WordSpace,
    pub hazards: HazardSpace,
    pub launched: Vec<outline::Launched>,
    /// A parser and room for the text of each inner script that is not being walked now.
    spare_scripts: Vec<(Parser, String)>,
}

/// What encloses a command.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a> {
    /// The script: the command itself, or one that it hands to a shell.
    pub source: &'a str,
    /// For an inner script, the span of the command that all its own spans are reported as.
    pub origin: Option<Span>,
    pub depth: u32,
    /// The state and the clock before the innermost statement, which dash sends to the background at an `&>`.
    pub statement: (State, Clock),
    /// The segment that launches the command and answers for it, like `xargs` in `xargs cat`.
    pub owner: Option<SegmentId>,
    /// One bit for each descriptor that the redirects of the compound commands around it have set.
    pub descriptors: u16,
}

/// What a command comes to.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub flow: Flow,
    pub printed: Printed,
}

impl<F: Into<Flow>> From<F> for Outcome {
    fn from(flow: F) -> Self {
        Self { flow: flow.into(), printed: Printed::Unknown }
    }
}

/// What commands leave for a construct around them to deal with, and the states in which they do.
#[derive(Clone, Copy, Default)]
pub(super) struct Escapes {
    /// For a loop: a `break` or `continue`.
    pub jumped: Option<State>,
    /// For a script: an expansion that may fail, at which bash drops the rest of the top-level command.
    pub dropped: Option<State>,
    /// For a pipeline or a redirect: a shell that runs its standard input, as in `echo ls | sh`.
    pub reads_script: Option<State>,
    /// For a pipeline: an `&>`, at which dash ends it.
    pub detached: bool,
}

/// Walks the commands of one scope, which never changes, and gathers their escapes for whoever opened it.
pub(super) struct Walker<'a> {
    pub context: &'a Context<'a>,
    pub out: &'a mut Effects,
    pub work: &'a mut Work,
    pub scope: &'a Scope<'a>,
    escapes: Escapes,
}

impl<'a> Walker<'a> {
    pub fn walk(command: &Ast<'_>, context: &Context<'_>, out: &mut Effects, work: &mut Work) {
        work.budget = Budget::new(command.source());
        work.values.clear();
        work.hazards.reset(command.source());
        work.facts.clear();
        work.surveyed.clear();
        work.kept.clear();
        work.launches.clear();
        work.launched.clear();
        let scope = &Scope { source: command.source(), ..Scope::default() };
        Walker { context, out, work, scope, escapes: Escapes::default() }.script(command, State::default());
    }

    /// Walks in a scope of its own, and returns what escapes from there.
    #[inline(always)]
    pub fn enclose<T>(&mut self, scope: &Scope<'_>, walk: impl FnOnce(&mut Walker<'_>) -> T) -> (T, Escapes) {
        let escapes = Escapes::default();
        let mut inner = Walker { context: self.context, out: self.out, work: self.work, scope, escapes };
        (walk(&mut inner), inner.escapes)
    }

    /// Walks in a scope that stops no escape.
    pub fn within<T>(&mut self, scope: &Scope<'_>, walk: impl FnOnce(&mut Walker<'_>) -> T) -> T {
        let (result, escapes) = self.enclose(scope, walk);
        self.escape(escapes);
        result
    }

    /// Walks commands that run in a process of their own, which is all that a failed expansion there ends.
    pub fn in_process<T>(&mut self, walk: impl FnOnce(&mut Walker<'_>) -> T) -> T {
        let (result, escapes) = self.enclose(self.scope, walk);
        self.escape(Escapes { dropped: None, ..escapes });
        result
    }

    #[inline(always)]
    pub fn escape(&mut self, Escapes { jumped, dropped, reads_script, detached }: Escapes) {
        self.escapes.detached |= detached;
        if jumped.or(dropped).or(reads_script).is_some() {
            self.escapes.jumped = self.join_any(self.escapes.jumped, jumped);
            self.escapes.dropped = self.join_any(self.escapes.dropped, dropped);
            self.escapes.reads_script = self.join_any(self.escapes.reads_script, reads_script);
        }
    }

    pub fn join_any(&mut self, one: Option<State>, other: Option<State>) -> Option<State> {
        one.into_iter().chain(other).reduce(|one, other| self.states().join(one, other))
    }

    #[inline(always)]
    pub fn states(&mut self) -> States<'_> {
        States { context: self.context, out: self.out, values: &mut self.work.values, budget: &mut self.work.budget }
    }

    pub fn written(&self, node: Node<'_>) -> &'a str {
        &self.scope.source[node.span().range()]
    }

    /// Where a node of this script is in the command.
    pub fn span(&self, node: Node<'_>) -> Span {
        self.scope.origin.unwrap_or(node.span())
    }

    pub fn doubt(&mut self, code: Code, node: Node<'_>) {
        self.out.doubt(code, self.span(node));
    }

    /// Pays for a copy, or marks the command as past the limit, since deny rules could not see into it.
    pub fn afford_copy(&mut self, bytes: usize, span: Span) -> bool {
        if !self.work.budget.afford_copy(bytes) {
            self.out.doubt(Code::Limit, span);
        }
        self.work.budget.can_copy()
    }

    fn script(&mut self, ast: &Ast<'_>, state: State) {
        if ast.exceeds_limit() {
            return self.doubt(Code::Limit, ast.root());
        }
        self.statements(ast.root(), state, true);
        if self.context.outline {
            outline::write(&mut self.out.outline, ast, &[]);
            if self.scope.origin.is_none() && !self.work.launched.is_empty() {
                self.work.launched.sort_unstable();
                outline::write(&mut self.out.outline, ast, &self.work.launched);
            }
        }
    }

    /// Walks the text that `write` gives as a script, which stands at `span`.
    pub fn inner_script(&mut self, span: Span, state: State, write: impl FnOnce(&Effects, &mut String)) {
        if !self.work.budget.can_copy() {
            return;
        }
        let (mut parser, mut source) = self.work.spare_scripts.pop().unwrap_or_default();
        source.clear();
        write(self.out, &mut source);
        if self.afford_copy(source.len(), span) {
            let scope = Scope { source: &source, origin: Some(span), depth: self.scope.depth + 1, ..*self.scope };
            self.within(&scope, |inner| inner.script(&parser.parse_nested(&source, scope.depth), state));
        }
        self.work.spare_scripts.push((parser, source));
    }
}
