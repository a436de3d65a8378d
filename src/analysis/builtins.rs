//! The builtins that change the shell itself. Those that are merely programs, such as `echo`, are in the catalog.

use super::fields::{assigned_name, is_name};
use super::invoke::Call;
use super::redirect::is_standard_input;
use super::state::{Flow, State};
use super::values::{Value, is_number};
use super::{Act, Code, Need, Origin, Place, PlaceId, Run, SegmentId, Walker, WordId, WordIds};
use crate::programs::{Fact, Variable, WordKind, variable};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Builtin {
    Cd,
    Pushd,
    /// It moves to a directory that the text does not name.
    Popd,
    Eval,
    Source,
    Trap,
    Export,
    Unset,
    Read,
    Set,
    Exit,
    Jump,
    /// It is harmless with numbers for arguments; zsh would evaluate anything else.
    Numeric,
    Opaque(Code),
}

fn builtin_named(name: &str) -> Option<Builtin> {
    Some(match name {
        "cd" => Builtin::Cd,
        "pushd" | "chdir" => Builtin::Pushd,
        "popd" => Builtin::Popd,
        "eval" => Builtin::Eval,
        "source" | "." => Builtin::Source,
        "trap" => Builtin::Trap,
        "export" => Builtin::Export,
        "unset" => Builtin::Unset,
        "read" => Builtin::Read,
        "set" => Builtin::Set,
        "exit" => Builtin::Exit,
        "break" | "continue" => Builtin::Jump,
        "return" | "shift" | "wait" => Builtin::Numeric,
        "let" => Builtin::Opaque(Code::Arithmetic),
        "alias" | "unalias" | "hash" | "unhash" | "enable" | "disable" | "autoload" | "functions" | "unfunction"
        | "zmodload" => Builtin::Opaque(Code::Definition),
        "declare" | "typeset" | "local" | "readonly" | "integer" | "float" | "private" | "mapfile" | "readarray"
        | "getopts" | "getln" | "vared" | "zparseopts" | "zformat" | "zregexparse" | "zstyle" => {
            Builtin::Opaque(Code::Assignment)
        }
        "shopt" | "setopt" | "unsetopt" | "emulate" | "compgen" | "complete" | "bind" | "fc" | "r" | "sched"
        | "print" | "foreach" => Builtin::Opaque(Code::Evaluation),
        _ => return None,
    })
}

impl Walker<'_> {
    /// Like [`Walker::invoke`], if the call is to one of these builtins.
    #[inline]
    pub(super) fn builtin(&mut self, call: &Call<'_>) -> Option<(SegmentId, Flow)> {
        builtin_named(self.out.word(call.words.start)).map(|builtin| self.run_builtin(builtin, call))
    }

    #[inline(never)]
    fn run_builtin(&mut self, builtin: Builtin, call: &Call<'_>) -> (SegmentId, Flow) {
        let arguments = call.words.skip(1);
        let segment = self.add_builtin_segment(builtin, call);
        let state = call.state;
        let flow = match builtin {
            Builtin::Cd | Builtin::Pushd => Ok(self.change_directory(builtin, arguments, call)),
            Builtin::Popd => Ok(State { place: PlaceId::UNKNOWN, ..state }.into()),
            Builtin::Eval | Builtin::Trap => {
                let start = 1 + u32::from(!arguments.is_empty() && self.out.word(arguments.start) == "--");
                self.script_of(Fact::JoinedScript { start }, call, state);
                Err(Code::Evaluation)
            }
            Builtin::Source => self.source(arguments, segment, call),
            Builtin::Export => self.export(arguments, call),
            Builtin::Unset => self.assign_each(arguments, "-v", Value::EMPTY, call),
            Builtin::Read => self.assign_each(arguments, "-r", Value::UNKNOWN, call),
            Builtin::Set if arguments.is_empty() => Err(Code::PrintsSecret),
            Builtin::Set => self.sets_harmless_options(arguments).then_some(state.into()).ok_or(Code::Evaluation),
            Builtin::Exit | Builtin::Jump | Builtin::Numeric if !self.are_numbers(arguments) => Err(Code::Evaluation),
            Builtin::Exit => Ok(State { exited: state.exited || arguments.len() < 2, ..state }.into()),
            Builtin::Jump => {
                self.jump(state);
                Ok(state.into())
            }
            Builtin::Numeric => Ok(state.into()),
            Builtin::Opaque(doubt) => Err(doubt),
        };
        // An error message, or `$PWD` afterwards, would show what a glob matched.
        let has_glob = arguments.iter().any(|word| self.out.kind(word) == WordKind::Glob);
        if let Some(doubt) = flow.err().or(has_glob.then_some(Code::UnknownWord)) {
            self.doubt(doubt, call.span);
        }
        // `shift 1 2` is an error at which bash gives up.
        if matches!(builtin, Builtin::Exit | Builtin::Jump | Builtin::Numeric) && arguments.len() > 1 {
            self.may_drop_rest(state);
        }
        self.hand_to_owner(segment);
        (segment, flow.unwrap_or(state.into()))
    }

    fn add_builtin_segment(&mut self, builtin: Builtin, call: &Call<'_>) -> SegmentId {
        // `IFS= read -r line` is the usual way to read a line, and the assignment ends with it.
        let kept = &self.work.kept[call.first_kept..];
        let only_splits = builtin == Builtin::Read && kept.iter().all(|&word| self.out.word(word).starts_with("IFS="));
        let segment = self.add_segment(call, Need::NOTHING);
        if only_splits {
            self.out.segments[segment].need = Need::NOTHING;
        }
        segment
    }

    fn literal_word(&self, word: WordId) -> Option<&str> {
        (self.out.kind(word) == WordKind::Literal).then(|| self.out.word(word))
    }

    fn are_numbers(&self, words: WordIds) -> bool {
        words.iter().all(|word| {
            matches!(self.out.kind(word), WordKind::Literal | WordKind::Token) && is_number(self.out.word(word))
        })
    }

    fn change_directory(&mut self, builtin: Builtin, mut operands: WordIds, call: &Call<'_>) -> Flow {
        let (state, mut by_name, mut by_target) = (call.state, false, false);
        while let Some(option @ ("-L" | "-P" | "--")) =
            (!operands.is_empty()).then(|| self.literal_word(operands.start)).flatten()
        {
            operands = operands.skip(1);
            if option == "--" {
                break;
            }
            (by_name, by_target) = (by_name || option == "-L", by_target || option == "-P");
        }
        // The shells disagree on which of the two wins, and a logical change covers both.
        let logical = by_name || !by_target;
        let target = match (operands.len(), self.context.home) {
            // `CDPATH=x cd a` and `HOME=x cd` go elsewhere.
            _ if self.work.kept.len() > call.first_kept => None,
            (0, Some(home)) if builtin == Builtin::Cd => Some(Run::append(&mut self.out.text, home)),
            (1, _) => {
                let names_directory = |text: &str| !text.is_empty() && !text.starts_with(['-', '+']);
                self.literal_word(operands.start)
                    .is_some_and(names_directory)
                    .then(|| self.out.word_run(operands.start))
            }
            _ => None,
        };
        let Some(to) = target else {
            return Flow { succeeded: State { place: PlaceId::UNKNOWN, ..state }, failed: state };
        };
        let attempt =
            self.out.add_place(Place::Entered { from: state.place, to, logical, clock: self.work.progress.clock });
        // Each of the other spellings is missing from some shell.
        let stayed = if builtin == Builtin::Cd { self.out.add_place(Place::Stayed { attempt }) } else { state.place };
        Flow { succeeded: State { place: attempt, ..state }, failed: State { place: stayed, ..state } }
    }

    fn source(&mut self, arguments: WordIds, segment: SegmentId, call: &Call<'_>) -> Result<Flow, Code> {
        if !arguments.is_empty() && is_standard_input(self.out.word(arguments.start)) {
            self.script_of(Fact::ScriptInput, call, call.state);
        }
        let entry = &mut self.out.segments[segment];
        if !self.context.deep || arguments.is_empty() || !entry.literal || entry.assignments > 0 {
            return Err(Code::Evaluation);
        }
        entry.need = Need::RuleNaming(2);
        let file = arguments.start;
        if self.out.word(file).starts_with('-') {
            return Err(Code::Evaluation);
        }
        let owner = self.work.progress.owner.unwrap_or(segment);
        self.add_access(Act::Script, self.out.word_run(file), file, Origin::Argument, call.state.place, Some(owner));
        Ok(call.state.without_variables().into())
    }

    fn export(&mut self, arguments: WordIds, call: &Call<'_>) -> Result<Flow, Code> {
        if arguments.is_empty() || self.literal_word(arguments.start) == Some("-p") {
            return Err(Code::PrintsSecret);
        }
        let (mut state, mut name) = (call.state, core::mem::take(&mut self.work.pattern));
        for word in arguments.iter() {
            let text = self.literal_word(word).unwrap_or("");
            name.replace_range(.., assigned_name(text));
            let is_assigned = name.len() < text.len();
            if variable(&name) != Variable::OutputOnly {
                self.doubt(Code::Assignment, call.span);
            }
            Self::note_locale(&mut self.work.progress, self.out.word(word), call.span);
            if is_assigned && self.context.deep {
                // zsh would put a program's path in place of `=name`.
                let has_equals = self.out.word(word)[name.len() + 1..].contains('=');
                let value = if has_equals { Value::UNKNOWN } else { self.with_word(None, word, name.len() + 1, state) };
                state = self.bind(state, &name, value);
            }
        }
        self.work.pattern = name;
        Ok(state.into())
    }

    /// `read` and `unset`, with plain names and at most their one harmless `option`.
    fn assign_each(&mut self, arguments: WordIds, option: &str, value: Value, call: &Call<'_>) -> Result<Flow, Code> {
        let mut names = arguments;
        if !names.is_empty() && self.literal_word(names.start) == Some(option) {
            names = names.skip(1);
        }
        // With no name, `read` sets `REPLY`.
        let mut state = if names.is_empty() { call.state.without_variables() } else { call.state };
        let mut name = core::mem::take(&mut self.work.pattern);
        let mut all_names = true;
        for word in names.iter() {
            name.clear();
            name.push_str(self.literal_word(word).unwrap_or(""));
            all_names &= is_name(&name);
            state = self.assign(state, &name, value, call.span);
        }
        self.work.pattern = name;
        let failed = self.join(state, call.state);
        all_names.then_some(Flow { succeeded: state, failed }).ok_or(Code::Evaluation)
    }

    /// Whether `set` only changes how errors and traces are handled.
    fn sets_harmless_options(&self, arguments: WordIds) -> bool {
        let mut words = arguments.iter().map(|word| self.literal_word(word));
        while let Some(word) = words.next() {
            let Some(letters) =
                word.and_then(|word| word.strip_prefix(['-', '+'])).filter(|letters| !letters.is_empty())
            else {
                return false;
            };
            let flags = letters.strip_suffix('o').unwrap_or(letters);
            let named = flags.len() == letters.len()
                || matches!(words.next().flatten(), Some("pipefail" | "errexit" | "nounset" | "xtrace" | "verbose"));
            if !named || !flags.bytes().all(|flag| matches!(flag, b'e' | b'u' | b'x' | b'v')) {
                return false;
            }
        }
        true
    }
}
