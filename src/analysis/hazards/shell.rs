//! What the shell itself does that matters to a hazard: expansions, assignments, builtins and functions.

use super::memory::{Memory, Variable};
use super::streams::Secret;
use super::{Load, Watched, code, directory, output};
use crate::analysis::invoke::Invocation;
use crate::analysis::{Code, Effects, Hazard, Run, Walker, is_name};
use crate::programs::Piece;
use crate::programs::flow::{holds_secret, prints_a_name};
use crate::syntax::{Kind, Node, ParameterOp, Span};

/// What an expansion carries, where `inner` is what its substitution printed or its own parts carry.
pub(crate) fn expansion_load(walker: &mut Walker<'_>, part: Node<'_>, inner: Load) -> Load {
    match part.kind() {
        Kind::Parameter { .. } => variable_load(walker, part.text()),
        Kind::ParameterOperation { op: ParameterOp::DefaultIfEmpty | ParameterOp::DefaultIfUnset, .. } => {
            variable_load(walker, part.text()) | inner
        }
        Kind::ParameterOperation { op: ParameterOp::Alternative, .. } => inner,
        Kind::ParameterOperation { .. } => {
            let operator = walker.written(part).get(2 + part.text().len()..).unwrap_or_default();
            if !(operator.starts_with(":?") || operator.starts_with(":=")) {
                return Load::default();
            }
            let load = variable_load(walker, part.text());
            walker.work.hazards.memory.assign(part.text(), load, true);
            load
        }
        Kind::CommandSubstitution { .. } | Kind::ProcessSubstitution { writes: false } => inner,
        _ => Load::default(),
    }
}

fn variable_load(walker: &mut Walker<'_>, name: &str) -> Load {
    let known = walker.work.hazards.memory.variable(name);
    known.map_or_else(|| inherited_load(name, walker.out, walker.context.inside), |variable| variable.load)
}

fn inherited_load(name: &str, out: &mut Effects, inside: bool) -> Load {
    let is_secret = !inside && holds_secret(name);
    if is_secret { Load::secret(Secret::Variable(Run::append(&mut out.text, name))) } else { Load::default() }
}

/// Whether the value of an assignment is known not to be empty.
pub(crate) fn is_filled(walker: &Walker<'_>, value: Node<'_>) -> bool {
    let fills = |part: Node<'_>| match part.kind() {
        Kind::Parameter { .. } => {
            matches!(part.text(), "HOME" | "PWD")
                || walker.work.hazards.memory.variable(part.text()).is_some_and(|variable| variable.is_filled)
        }
        Kind::ParameterOperation { op: ParameterOp::DefaultIfEmpty, .. } => part.first_child().is_some(),
        Kind::ParameterOperation { op, .. } => op == ParameterOp::Evaluating,
        Kind::CommandSubstitution { .. } => names_something(walker.written(part)),
        kind => kind == Kind::Arithmetic || !part.text().is_empty(),
    };
    value.kind() == Kind::Literal && !value.text().is_empty() || value.children().any(fills)
}

/// Whether a value as it is written starts with text, or with the output of a program that prints a name.
fn names_something(value: &str) -> bool {
    let Some(command) = value.strip_prefix("$(").or(value.strip_prefix('`')) else {
        return !value.is_empty() && (!value.starts_with('$') || value.contains(['/', ':']));
    };
    let program = command.trim_start().split(|c: char| !c.is_ascii_alphanumeric()).next();
    program.is_some_and(prints_a_name) || command.starts_with("git rev-parse --show-toplevel")
}

/// Takes a variable that `test` looks at for one that the command guards.
pub(super) fn note_tested(watched: &mut Watched<'_>) {
    let words = watched.out.view(watched.call.words);
    (2..words.len()).for_each(|word| note_guard(&mut watched.space.memory, words.text(word - 1), words.text(word)));
}

/// The same for `[[ … ]]`.
pub(crate) fn note_conditional(walker: &mut Walker<'_>, test: Node<'_>) {
    for (operator, operand) in test.children().zip(test.children().skip(1)) {
        let (operator, operand) = (walker.written(operator), walker.written(operand));
        note_guard(&mut walker.work.hazards.memory, operator, operand.trim_matches('"'));
    }
}

fn note_guard(memory: &mut Memory, operator: &str, operand: &str) {
    let name = operand.strip_prefix('$').unwrap_or_default().trim_matches(['{', '}']).trim_end_matches(":-");
    // A secret's name must go on meaning the inherited one.
    if matches!(operator, "-n" | "-z" | "-d" | "-e") && is_name(name) && !holds_secret(name) {
        let Variable { load, .. } = memory.variable(name).unwrap_or_default();
        memory.assign(name, load, true);
    }
}

/// Records the hazards of a builtin that changes the shell, or of a command whose name is not known.
pub(crate) fn watch_builtin(invocation: &mut Invocation<'_, '_>) {
    let first_fact = invocation.walker.work.facts.len();
    let watched = &mut Watched::new(invocation, first_fact);
    let (words, count) = (watched.out.view(watched.call.words), watched.call.words.len() as u32);
    let mut operands = (1..count).filter(|&word| !words.text(word as usize).starts_with(['-', '+']));
    let first = operands.next().map(Piece::Word);
    let has_option = |letters: &[char]| count > 1 && words.text(1).starts_with('-') && words.text(1).contains(letters);
    match (words.text(0), first) {
        ("cd" | "pushd" | "popd", _) => directory::change(watched, first),
        ("eval", Some(code)) => code::check_text(watched, code),
        ("source" | ".", Some(file)) => code::shell_file(watched, file),
        ("set", _) if count > 1 => {}
        ("set" | "export" | "declare" | "typeset", None) if !has_option(&['f', 'F', 'a', 'A']) => {
            output::emit(watched, Load::secret(Secret::Environment), Some(count))
        }
        ("declare" | "typeset", Some(name)) if has_option(&['p']) => output::print_variable(watched, name),
        ("export" | "declare" | "typeset" | "local" | "readonly", _) => {
            for word in watched.call.words.iter() {
                if let Some((name, value)) = watched.out.word(word).split_once('=') {
                    let load = watched.space.memory.word(word);
                    watched.space.memory.assign(name, load, names_something(value));
                }
            }
        }
        ("read", Some(_)) => {
            let load = watched.space.streams.input.load;
            for word in watched.call.words.skip(1).iter() {
                // Of `NAME=value`, only a later variable gets the value.
                let is_last = word.index() + 1 == watched.call.words.end.index();
                watched.space.memory.assign(watched.out.word(word), if is_last { load } else { Load::default() }, true);
            }
        }
        _ if watched.out.literal(watched.call.words.start).is_none() => {
            let is_whole = !words.text(0).contains('/') || words.text(0).ends_with([')', '`']);
            if watched.contents_of(Piece::Word(0)).download || is_whole && watched.load_of(Piece::Word(0)).download {
                code::runs_download(watched);
            }
        }
        _ => {}
    }
}

/// Records a function that starts itself twice whatever happens, and without waiting.
pub(crate) fn define_function(out: &mut Effects, function: Node<'_>, span: Span) {
    let (calls, forks) = own_calls(function, function.text());
    if calls > 1 && forks {
        let harm = "would start copies of itself until the machine stops answering";
        out.add_hazard(Hazard::new(Code::HarmsSystem, span), &[harm]);
    }
}

/// How often the commands in `node` call `name` under no condition, and whether any is in a pipeline or the background.
fn own_calls(node: Node<'_>, name: &str) -> (usize, bool) {
    node.children().fold((0, false), |(calls, forks), child| match child.kind() {
        Kind::Simple => (calls + usize::from(child.first_child().is_some_and(|word| word.text() == name)), forks),
        kind @ (Kind::List | Kind::Group | Kind::Subshell | Kind::Pipeline | Kind::Background) => {
            let (inner, inner_forks) = own_calls(child, name);
            (calls + inner, forks || inner_forks || inner > 0 && matches!(kind, Kind::Pipeline | Kind::Background))
        }
        _ => (calls, forks),
    })
}
