//! The syntax tree to segments, paths read and written, and reasons for being opaque. This layer knows nothing of rules,
//! and never looks at a file: what depends on the disk is left to the policy as an [`Access`] or a [`Place`].
//!
//! One walk serves both analyses. `compound` follows lists, branches and loops. For each `simple` command, `survey` finds
//! what its expansions may yield, `expand` builds its words once for each reading, and `invoke` asks the catalog what
//! they do. The few `inline(always)` hints save about 1% of the instructions of a check.

mod arithmetic;
mod budget;
mod builtins;
mod compound;
mod conditional;
mod effects;
mod expand;
mod fields;
mod hazards;
mod ids;
mod invoke;
mod launch;
pub(crate) mod outline;
mod pairing;
mod project_code;
mod reading;
mod record;
mod redirect;
mod simple;
mod state;
mod survey;
mod values;
mod walker;

pub(crate) use effects::*;
pub(crate) use fields::{assigned_name, is_name};
pub(crate) use hazards::reach::is_reached;
pub(crate) use ids::*;

use crate::code::Code;
use crate::programs::{Catalog, Host, Use, WordKind};
use crate::syntax::{Parser, Span};
use walker::{Walker, Work};

/// What is known of the shell before the command starts.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub cwd: Option<&'a str>,
    pub home: Option<&'a str>,
    /// What `git rev-parse --show-toplevel` is taken to print. Each use leaves an [`Act::WorkTree`] to be proved.
    pub work_tree: Option<&'a str>,
    pub catalog: &'a Catalog,
    pub host: Host,
    pub deep: bool,
    /// Whether the text is a script that a command hands on, whose own variables are no hazard.
    pub inside: bool,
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
        Walker::walk(&self.parser.parse(command), context, &mut self.effects, &mut self.work);
        self.effects.doubt_combinations(command, context);
    }

    /// Replaces `self.effects` with one use of one path, and no command.
    pub fn use_path(&mut self, how: Use, path: &str) {
        self.effects.clear();
        let word = self.effects.push_word(path, WordKind::Literal, Span::default());
        self.effects.use_word(how, word, Origin::Argument, PlaceId::START);
    }
}
