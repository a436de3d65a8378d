//! What the shell's directory and variables may be at a point of the command, and how branches come together.

use super::values::{Atom, BindingsId, Value};
use super::{Code, Place, PlaceId, Progress, Walker, path};
use crate::limits::{MAX_NAMED_CHANGES, MAX_PATH_BYTES, MAX_VARIABLES};
use crate::programs::{Variable, variable};
use crate::syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub place: PlaceId,
    pub bindings: BindingsId,
    /// Whether the shell has certainly exited. Commands there are still judged, but add nothing to another branch.
    pub exited: bool,
}

impl Default for State {
    fn default() -> Self {
        Self::START
    }
}

impl State {
    pub const START: Self = Self { place: PlaceId::START, bindings: 0, exited: false };

    /// The state of a new shell, or after a script that may have set any variable.
    pub fn without_variables(self) -> Self {
        Self { bindings: 0, ..self }
    }
}

/// The states after a command, by its exit status.
#[derive(Clone, Copy)]
pub(super) struct Flow {
    pub succeeded: State,
    pub failed: State,
}

impl From<State> for Flow {
    fn from(state: State) -> Self {
        Self { succeeded: state, failed: state }
    }
}

/// Variables that tell no secret, and that a command cannot assign without being opaque.
#[rustfmt::skip]
pub(super) fn is_harmless_variable(name: &str) -> bool {
    matches!(name, "HOME" | "PWD" | "OLDPWD" | "PATH" | "USER" | "LOGNAME" | "UID" | "EUID" | "PPID" | "SHELL"
        | "HOSTNAME" | "TMPDIR" | "OSTYPE" | "RANDOM" | "SECONDS" | "LINENO" | "PIPESTATUS" | "BASH_VERSION"
        | "ZSH_VERSION" | "VIRTUAL_ENV" | "?" | "$" | "#" | "!" | "-" | "0")
}

impl Walker<'_> {
    #[inline]
    pub(super) fn join(&mut self, one: State, other: State) -> State {
        if one == other { one } else { self.join_different(one, other) }
    }

    fn join_different(&mut self, one: State, other: State) -> State {
        if one.exited != other.exited {
            return if one.exited { other } else { one };
        }
        let place = self.join_places(one.place, other.place);
        let bindings = self.merge_bindings(one, other, |walker, one, other| walker.work.values.union(one, other));
        State { place, bindings, exited: one.exited }
    }

    fn join_places(&mut self, one: PlaceId, other: PlaceId) -> PlaceId {
        let (early, late) = (one.min(other), one.max(other));
        match self.out.places[late] {
            _ if early == late => late,
            _ if early == PlaceId::UNKNOWN || late == PlaceId::UNKNOWN => PlaceId::UNKNOWN,
            Place::Either(left, right) if left == early || right == early => late,
            _ => self.out.add_place(Place::Either(early, late)),
        }
    }

    fn merge_bindings(
        &mut self,
        one: State,
        other: State,
        merge: impl Fn(&mut Self, Value, Value) -> Value,
    ) -> BindingsId {
        if one.bindings == other.bindings {
            return one.bindings;
        }
        if !self.afford(MAX_VARIABLES) {
            return State::START.bindings;
        }
        let (own, others) = (self.work.values.bindings(one.bindings), self.work.values.bindings(other.bindings));
        let merged = core::array::from_fn(|slot| merge(self, own[slot], others[slot]));
        if merged == own { one.bindings } else { self.work.values.add_bindings(merged) }
    }

    /// The state after a command, whatever its status.
    #[inline]
    pub(super) fn settle(&mut self, flow: Flow) -> State {
        self.join(flow.succeeded, flow.failed)
    }

    /// The state after a command that some shell runs in a process of its own.
    pub(super) fn settle_or_undo(&mut self, flow: Flow, before: State) -> State {
        let after = self.settle(flow);
        self.join(before, after)
    }

    pub(super) fn join_flows(&mut self, one: Flow, other: Flow) -> Flow {
        Flow { succeeded: self.join(one.succeeded, other.succeeded), failed: self.join(one.failed, other.failed) }
    }

    /// The state at the top of a loop that started as `top` and came round as `next`. It is `top` once nothing grows.
    pub(super) fn next_round(&mut self, top: State, next: State, round: u32) -> State {
        if next.exited && !top.exited {
            return top;
        }
        let place = if top.place == next.place { top.place } else { PlaceId::UNKNOWN };
        let bindings = self.merge_bindings(top, next, |walker, top, next| match &mut walker.work.values {
            values if round == 0 || values.covers(top, next) => values.union(top, next),
            values => values.widen(top, next),
        });
        State { place, bindings, ..top }
    }

    /// The state after the command assigns a variable on its own.
    pub(super) fn assign(&mut self, state: State, name: &str, value: Value, span: Span) -> State {
        if is_harmless_variable(name) || variable(name) == Variable::Sensitive {
            self.doubt(Code::Assignment, span);
            return state;
        }
        let span = self.located(span);
        Self::note_locale(&mut self.work.progress, name, span);
        self.bind(state, name, value)
    }

    /// Notes `assignment`, a name with or without `=value`, if it may choose a locale that is not ASCII or UTF-8.
    pub(super) fn note_locale(progress: &mut Progress, assignment: &str, span: Span) {
        let (name, value) = assignment.split_once('=').unwrap_or((assignment, "?"));
        if matches!(name, "LANG" | "LC_ALL" | "LC_CTYPE")
            && !(matches!(value, "C" | "POSIX") || value.ends_with(".UTF-8") || value.ends_with(".utf8"))
        {
            progress.changed_encoding = Some(span);
        }
    }

    pub(super) fn bind(&mut self, state: State, name: &str, value: Value) -> State {
        if !self.context.deep || !self.afford(MAX_VARIABLES) {
            return state.without_variables();
        }
        State { bindings: self.work.values.bind(state.bindings, name, value), ..state }
    }

    /// The value of `$PWD`.
    pub(super) fn directory_name(&mut self, place: PlaceId) -> Value {
        self.place_names(place, MAX_NAMED_CHANGES).unwrap_or(Value::PLAIN)
    }

    fn place_names(&mut self, place: PlaceId, depth_left: u32) -> Option<Value> {
        let depth_left = depth_left.checked_sub(1)?;
        match self.out.places[place] {
            Place::Start => {
                self.work.pattern.clear();
                path::follow(&mut self.work.pattern, self.context.cwd?);
                self.keep_name()
            }
            // With a `..` the shell may fall back on the link's target, whose name is not known here.
            Place::Entered { from, to, logical: true, .. }
                if to.len() <= MAX_PATH_BYTES && !path::has_parent_step(self.out.str(to)) =>
            {
                let starts =
                    if self.out.str(to).starts_with('/') { Value::EMPTY } else { self.place_names(from, depth_left)? };
                let mut names = None;
                for index in 0..self.work.values.atoms(starts).len() {
                    let Atom::Text(start) = self.work.values.atoms(starts)[index] else { return None };
                    self.work.pattern.replace_range(.., self.work.values.str(start));
                    path::follow(&mut self.work.pattern, self.out.str(to));
                    let name = self.keep_name()?;
                    names = Some(names.map_or(name, |names| self.work.values.union(names, name)));
                }
                names
            }
            Place::Stayed { attempt } => match self.out.places[attempt] {
                Place::Entered { from, .. } => self.place_names(from, depth_left),
                _ => None,
            },
            Place::Either(one, other) => {
                let (one, other) = (self.place_names(one, depth_left)?, self.place_names(other, depth_left)?);
                Some(self.work.values.union(one, other))
            }
            _ => None,
        }
    }

    fn keep_name(&mut self) -> Option<Value> {
        self.afford(self.work.pattern.len()).then(|| self.work.values.text(&self.work.pattern))
    }
}
