//! The syntax tree to segments, paths read and written, and reasons for being opaque. This layer knows nothing of rules,
//! and never looks at a file: what depends on the disk is left to the policy as an [`Access`] or a [`Place`].
//!
//! One walk serves both analyses. `walk` follows the compound commands; for each simple one, `survey` finds what its
//! expansions may yield, `expand` builds its words once for each reading, and `invoke` asks the catalog what they do.

mod arithmetic;
mod builtins;
mod conditional;
mod effects;
mod expand;
mod fields;
pub(crate) mod glob;
mod ids;
mod invoke;
mod launch;
pub(crate) mod outline;
pub(crate) mod path;
mod reading;
mod redirect;
mod simple;
mod state;
mod survey;
mod values;
mod walk;

use alloc::{string::String, vec::Vec};

pub(crate) use effects::*;
pub(crate) use fields::{assigned_name, is_name};
pub(crate) use ids::*;

use crate::code::Code;
use crate::limits::{MAX_EXTRA_STEPS, SPARE_COPY_BYTES};
use crate::programs::{Fact, Host, Use};
use crate::syntax::{Braces, Parser, Span};
use state::State;
use values::{Value, Values};

/// What is known of the shell before the command starts.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub cwd: Option<&'a str>,
    pub home: Option<&'a str>,
    /// What `git rev-parse --show-toplevel` is taken to print. Each use leaves an [`Act::WorkTree`] to be proved.
    pub work_tree: Option<&'a str>,
    pub host: Host,
    pub deep: bool,
    /// Whether to record [`Effects::outline`].
    pub outline: bool,
}

/// The reusable space of the analysis.
#[derive(Default)]
pub(crate) struct Analyzer {
    parser: Parser,
    work: Work,
    pub effects: Effects,
}

impl Analyzer {
    /// Replaces `self.effects` with those of `command`.
    pub fn analyze(&mut self, command: &str, context: &Context<'_>) {
        self.effects.clear();
        self.work.reset(command.len());
        let ast = self.parser.parse(command);
        let mut walker =
            Walker { context, out: &mut self.effects, work: &mut self.work, source: command, origin: None };
        walker.script(&ast, State::START);
        walker.check_streams();
        walker.check_work_tree();
        // In GBK or Big5, a backslash after a byte of UTF-8 text escapes nothing.
        if let Some(span) = walker.work.progress.changed_encoding.filter(|_| !command.is_ascii()) {
            walker.doubt(Code::Assignment, span);
        }
    }
}

/// One script being walked: the command itself, or one that it hands to a shell.
struct Walker<'a> {
    context: &'a Context<'a>,
    out: &'a mut Effects,
    work: &'a mut Work,
    source: &'a str,
    /// For an inner script, the place in the command that all its spans are reported as.
    origin: Option<Span>,
}

/// What the walk keeps besides its results.
#[derive(Default)]
struct Work {
    values: Values,
    /// The catalog's facts for each command being invoked, innermost last.
    facts: Vec<Fact>,
    /// What each expansion of the commands being read may yield, innermost last.
    surveyed: Vec<Surveyed>,
    /// The words that are assignments for the commands being invoked, innermost last.
    kept: Vec<WordId>,
    /// The word being expanded, in the notation of `fields`.
    pattern: String,
    braces: Braces,
    /// For the outline: each simple command that launches another, outside inner scripts.
    launches: Vec<outline::Launch>,
    /// A parser and a copy of the text for each level of inner script.
    inner_scripts: Vec<(Parser, String)>,
    progress: Progress,
}

/// The values of one expansion, and the variable slot that ties it to other expansions of the same variable.
#[derive(Clone, Copy)]
struct Surveyed {
    value: Value,
    slot: Option<u8>,
}

/// Where the walk has got to.
#[derive(Default)]
struct Progress {
    depth: u32,
    script_depth: usize,
    clock: Clock,
    /// How many loops and pipelines enclose this point.
    regions: u32,
    region_repeats: bool,
    /// The state and the clock before the innermost statement, which dash may send to the background.
    statement: (State, Clock),
    /// Whether an `&>` has done so since the stage of the innermost pipeline began.
    detached: bool,
    /// Every state in which a `break` or `continue` of the enclosing loops ran.
    jumps: Option<State>,
    /// Every state in which bash may have dropped the rest of this top-level command.
    dropped: Option<State>,
    /// Whether a `>(…)` has been started, which prints to the output of the command that holds it.
    shares_output: bool,
    /// Whether the command about to be walked follows a `|`.
    has_pipe: bool,
    /// The segment that answers for the commands being walked, if they are launched by another.
    owner: Option<SegmentId>,
    /// What the command just walked prints.
    printed: launch::Printed,
    /// What the command about to be walked reads from its pipe.
    piped: launch::Printed,
    /// A redirect that opens a standard stream by name, and whether any may hold a file opened the other way.
    reopened_stream: Option<Span>,
    streams_crossed: bool,
    /// The state of a shell that runs its standard input, which is not among its own redirects.
    script_reader: Option<State>,
    /// An assignment that may switch the shell to an encoding in which a later byte is part of a character.
    changed_encoding: Option<Span>,
    steps_left: usize,
    copy_bytes_left: usize,
}

impl Work {
    fn reset(&mut self, command_bytes: usize) {
        self.values.clear();
        self.facts.clear();
        self.surveyed.clear();
        self.kept.clear();
        self.launches.clear();
        self.progress = Progress {
            steps_left: MAX_EXTRA_STEPS,
            copy_bytes_left: 2 * command_bytes + SPARE_COPY_BYTES,
            ..Progress::default()
        };
    }
}

impl Walker<'_> {
    /// Where `span` of this script is in the command.
    fn located(&self, span: Span) -> Span {
        self.origin.unwrap_or(span)
    }

    #[inline(never)]
    fn doubt(&mut self, code: Code, span: Span) {
        self.doubt_with(code, None, span);
    }

    fn doubt_with(&mut self, code: Code, detail: Option<&'static str>, span: Span) {
        self.out.doubts.push(Doubt { code, span: self.located(span), detail });
    }

    /// git prints no work tree in a directory that `rmdir` has removed.
    fn check_work_tree(&mut self) {
        let accesses = || self.out.accesses.iter();
        let Some(work_tree) = accesses().rfind(|access| self.context.deep && access.act == Act::WorkTree) else {
            return;
        };
        let last = self.out.when(work_tree.clock).last;
        if accesses().any(|access| access.clock <= last && matches!(access.act, Act::Use { how: Use::Remove, .. })) {
            self.doubt(Code::UnknownWord, self.out.sources[work_tree.word].span);
        }
    }

    /// Takes `steps` from the budget for extra work, if it has them.
    fn afford(&mut self, steps: usize) -> bool {
        let left = self.work.progress.steps_left.checked_sub(steps);
        self.work.progress.steps_left = left.unwrap_or(0);
        left.is_some()
    }

    /// Takes `bytes` from the budget for copies, or marks the command as past the limit.
    fn afford_copy(&mut self, bytes: usize, span: Span) -> bool {
        let left = self.work.progress.copy_bytes_left.checked_sub(bytes).filter(|&left| left > 0);
        self.work.progress.copy_bytes_left = left.unwrap_or(0);
        if left.is_none() {
            self.doubt(Code::Limit, span);
        }
        left.is_some()
    }
}
