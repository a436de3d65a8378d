//! Lists, pipelines and compound commands.

use super::launch::Printed;
use super::state::{Flow, State};
use super::values::Value;
use super::{Clock, Code, PlaceId, Region, Walker, outline};
use crate::syntax::{Ast, Kind, Node, Span};

impl Walker<'_> {
    pub(super) fn script(&mut self, ast: &Ast<'_>, state: State) {
        if ast.exceeds_limit() {
            return self.doubt(Code::Limit, ast.root().span());
        }
        self.in_subshell(|walker| walker.statements(ast.root(), state, true));
        if self.context.outline {
            outline::write(&mut self.out.outline, ast, &[]);
            if self.origin.is_none() && !self.work.launches.is_empty() {
                self.work.launches.sort_unstable();
                outline::write(&mut self.out.outline, ast, &self.work.launches);
            }
        }
    }

    fn statements(&mut self, list: Node<'_>, state: State, is_top_level: bool) -> Flow {
        let enclosing = self.work.progress.statement;
        let mut flow = Flow::from(state);
        let (mut count, mut previous_end) = (0, 0);
        for statement in list.children() {
            let mut state = self.settle(flow);
            if is_top_level {
                state = self.resume(state, previous_end..statement.span().start as usize);
                previous_end = statement.span().end as usize;
            }
            self.work.progress.statement = (state, self.work.progress.clock);
            flow = self.command(statement, state);
            count += 1;
        }
        if count != 1 {
            self.work.progress.printed = Printed::Unknown;
        }
        self.work.progress.statement = enclosing;
        flow
    }

    /// The state at a top-level statement that follows the text at `gap`. After `echo ${#%}; cd src` bash goes on with
    /// the next line, and has not run the `cd`.
    fn resume(&mut self, state: State, gap: core::ops::Range<usize>) -> State {
        let Some(dropped) = self.work.progress.dropped else { return state };
        let gap = self.source.get(gap).unwrap_or("\\\n");
        let Some((line, _)) = gap.rsplit_once('\n') else { return state };
        // A backslash continues the line, unless it ends a comment.
        if !line.ends_with('\\') {
            self.work.progress.dropped = None;
        }
        self.join(state, dropped)
    }

    /// Notes that bash may give up on the top-level command here.
    pub(super) fn may_drop_rest(&mut self, state: State) {
        let dropped = self.work.progress.dropped.map_or(state, |dropped| self.join(dropped, state));
        self.work.progress.dropped = Some(dropped);
    }

    /// Walks commands that bash runs in a process of their own, which is all that a failed expansion there ends.
    pub(super) fn in_subshell<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let dropped = self.work.progress.dropped.take();
        let result = walk(self);
        self.work.progress.dropped = dropped;
        result
    }

    /// Walks any command. Afterwards `printed` describes its output.
    #[inline]
    pub(super) fn command(&mut self, node: Node<'_>, state: State) -> Flow {
        match node.kind() {
            Kind::Simple => self.simple(node, state),
            Kind::Pipeline => self.pipeline(node, state),
            Kind::List => {
                self.work.progress.depth += 1;
                let flow = self.statements(node, state, false);
                self.work.progress.depth -= 1;
                flow
            }
            _ => {
                let flow = self.compound(node, state);
                self.work.progress.printed = Printed::Unknown;
                flow
            }
        }
    }

    fn compound(&mut self, node: Node<'_>, state: State) -> Flow {
        match node.kind() {
            Kind::AndOr => self.and_or(node, state).0,
            Kind::Group | Kind::And | Kind::Or => self.contents(node, state),
            Kind::Subshell => {
                self.in_subshell(|walker| walker.contents(node, state));
                state.into()
            }
            Kind::Background => {
                self.run_unordered_from(self.work.progress.clock);
                let Some(chain) = node.first_child().filter(|child| child.kind() == Kind::AndOr) else {
                    self.contents(node, state);
                    return state.into();
                };
                // zsh sends only the last link to the background.
                let before_last = self.and_or(chain, state).1;
                self.settle_or_undo(before_last, state).into()
            }
            Kind::Not => {
                let flow = self.contents(node, state);
                Flow { succeeded: flow.failed, failed: flow.succeeded }
            }
            // dash has no such keyword, and hands the words to a program.
            Kind::Time => {
                let flow = self.contents(node, state);
                self.settle_or_undo(flow, state).into()
            }
            Kind::Redirected => self.redirected(node, state),
            Kind::If => self.branches(node, state),
            Kind::While | Kind::Until => self.while_loop(node, state).into(),
            Kind::For => self.for_loop(node, state).into(),
            Kind::Case => self.case(node, state).into(),
            Kind::Test => self.conditional(node, state),
            Kind::ArithmeticCommand => self.arithmetic_command(node, state),
            kind => {
                let (code, detail) = match kind {
                    Kind::Opaque(reason) => (Code::Syntax, Some(reason.message())),
                    Kind::Divergent(divergence) => (Code::ShellDifference, Some(divergence.message())),
                    Kind::Function => (Code::Definition, None),
                    Kind::ArithmeticFor => (Code::Arithmetic, None),
                    _ => (Code::Evaluation, None),
                };
                self.doubt_with(code, detail, node.span());
                self.contents(node, state);
                state.into()
            }
        }
    }

    /// Walks the commands in `node`, one after another, and the substitutions in anything else there.
    pub(super) fn contents(&mut self, node: Node<'_>, state: State) -> Flow {
        let mut flow = Flow::from(state);
        for child in node.children() {
            let state = self.settle(flow);
            if is_command(child.kind()) {
                flow = self.command(child, state);
            } else {
                self.glance(child, state);
            }
        }
        flow
    }

    /// Returns the flow after the chain, and that before its last link.
    fn and_or(&mut self, node: Node<'_>, state: State) -> (Flow, Flow) {
        let (mut flow, mut previous) = (Flow::from(state), Flow::from(state));
        for link in node.children() {
            previous = flow;
            flow = match link.kind() {
                Kind::And => {
                    let next = self.contents(link, flow.succeeded);
                    Flow { failed: self.join(flow.failed, next.failed), ..next }
                }
                Kind::Or => {
                    let next = self.contents(link, flow.failed);
                    Flow { succeeded: self.join(flow.succeeded, next.succeeded), ..next }
                }
                _ => {
                    let state = self.settle(flow);
                    self.command(link, state)
                }
            };
        }
        (flow, previous)
    }

    fn pipeline(&mut self, node: Node<'_>, mut state: State) -> Flow {
        let first = self.open_region(false);
        let mut flow = Flow::from(state);
        let mut previous: Option<Node<'_>> = None;
        let mut is_broken = false;
        for stage in node.children() {
            if let (Printed::Found(_), Kind::Simple, Some(previous)) =
                (self.work.progress.printed, stage.kind(), previous)
            {
                // `|&` would add error messages to the names.
                let pipe = self.source.get(previous.span().end as usize..stage.span().start as usize);
                if pipe.is_some_and(|pipe| !pipe.contains('&')) {
                    self.work.progress.piped = self.work.progress.printed;
                }
            }
            self.work.progress.has_pipe = previous.is_some() && stage.kind() == Kind::Simple;
            let earlier_reader = self.work.progress.script_reader.take();
            let was_detached = core::mem::take(&mut self.work.progress.detached);
            flow = self.command(stage, state);
            // In dash the later stages are then a new statement.
            if self.work.progress.detached {
                is_broken = true;
                state = self.join(state, self.work.progress.statement.0);
            }
            self.work.progress.detached |= was_detached;
            if let Some(previous) = previous
                && let Some(reader) = self.work.progress.script_reader.take()
            {
                self.run_printed_text(previous, reader);
                self.work.progress.printed = Printed::Unknown;
            }
            self.work.progress.script_reader = self.work.progress.script_reader.or(earlier_reader);
            previous = Some(stage);
        }
        self.close_region(first);
        // In dash `echo a &>F | wc -l` prints the `a` too.
        if is_broken {
            self.work.progress.printed = Printed::Unknown;
        }
        // zsh runs the last stage in the shell itself.
        self.settle_or_undo(flow, state).into()
    }

    fn branches(&mut self, node: Node<'_>, mut state: State) -> Flow {
        let mut taken = Flow::from(State { exited: true, ..state });
        let mut lists = node.children();
        let otherwise = loop {
            let Some(first) = lists.next() else { break state.into() };
            let flow = self.command(first, state);
            let Some(body) = lists.next() else { break flow };
            let body = self.command(body, flow.succeeded);
            taken = self.join_flows(taken, body);
            state = flow.failed;
        };
        self.join_flows(taken, otherwise)
    }

    fn case(&mut self, node: Node<'_>, state: State) -> State {
        let (mut after, mut next) = (state, state);
        for child in node.children() {
            if let Kind::CaseArm { falls_through } = child.kind() {
                let flow = self.contents(child, next);
                let end = self.settle(flow);
                after = self.join(after, end);
                if falls_through {
                    next = self.join(next, end);
                }
            } else {
                self.glance(child, state);
            }
        }
        after
    }

    fn while_loop(&mut self, node: Node<'_>, state: State) -> State {
        self.repeat(state, node.span(), |walker, top| {
            let mut lists = node.children();
            let test = lists.next().map_or(top.into(), |test| walker.command(test, top));
            let (enter, leave) = match node.kind() {
                Kind::While => (test.succeeded, test.failed),
                _ => (test.failed, test.succeeded),
            };
            let body = lists.fold(Flow::from(enter), |_, body| walker.command(body, enter));
            walker.settle_or_undo(body, leave)
        })
    }

    fn for_loop(&mut self, node: Node<'_>, state: State) -> State {
        let items = node.first_child().filter(|child| child.kind() == Kind::Items);
        let value = items.map_or(Value::INHERITED, |items| self.loop_items(items, state));
        self.repeat(state, node.span(), |walker, top| {
            let enter = walker.assign(top, node.text(), value, node.span());
            let bodies = node.children().skip(usize::from(items.is_some()));
            let body = bodies.fold(Flow::from(enter), |_, body| walker.command(body, enter));
            walker.settle(body)
        })
    }

    /// Walks a loop until the state at its top covers every round, and returns that state.
    fn repeat(&mut self, mut top: State, span: Span, round: impl Fn(&mut Self, State) -> State) -> State {
        let first = self.open_region(true);
        let (mark, jumps) = (self.out.mark(), self.work.progress.jumps);
        for count in 0.. {
            // With no steps left for another round, this one must assume nothing.
            if self.work.progress.steps_left == 0 {
                top = State { place: PlaceId::UNKNOWN, ..top.without_variables() };
            }
            self.work.progress.jumps = None;
            let mut end = round(self, top);
            if let Some(jump) = self.work.progress.jumps {
                end = self.join(end, jump);
            }
            let next = self.next_round(top, end, count);
            if next == top {
                break;
            }
            self.afford(span.range().len());
            self.out.rewind(mark);
            top = next;
        }
        // `break 2` leaves an outer loop too.
        if let Some(outer) = jumps {
            self.jump(outer);
        }
        self.close_region(first);
        top
    }

    pub(super) fn jump(&mut self, state: State) {
        let jumps = self.work.progress.jumps.map_or(state, |jumps| self.join(jumps, state));
        self.work.progress.jumps = Some(jumps);
    }

    fn open_region(&mut self, repeats: bool) -> Clock {
        let progress = &mut self.work.progress;
        progress.region_repeats = repeats || (progress.regions > 0 && progress.region_repeats);
        progress.regions += 1;
        progress.clock.next()
    }

    fn close_region(&mut self, first: Clock) {
        let progress = &mut self.work.progress;
        progress.regions -= 1;
        if progress.regions == 0 {
            self.out.regions.push(Region { first, last: progress.clock, repeats: progress.region_repeats });
        }
    }

    /// Notes that the commands after `clock` may still be running when later ones start.
    pub(super) fn run_unordered_from(&mut self, clock: Clock) {
        self.out.unordered_from = self.out.unordered_from.min(clock.next());
    }
}

#[rustfmt::skip]
pub(super) fn is_command(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, List | AndOr | And | Or | Background | Pipeline | Not | Time | Simple | Redirected | Subshell | Group
        | If | While | Until | For | Select | ArithmeticFor | Case | Function | Test | ArithmeticCommand | Coproc
        | Opaque(_) | Divergent(_))
}
