//! The words of one reading to a segment and its accesses, by way of the catalog.

use super::launch::{Found, Printed};
use super::redirect::{Input, is_standard_input};
use super::state::{Flow, State, is_harmless_variable};
use super::{
    Access, Act, Code, FoundUse, Listing, Need, Origin, Place, PlaceId, PresetSet, Run, Segment, SegmentId, Walker,
    WordId, WordIds,
};
use crate::limits::MAX_DEPTH;
use crate::programs::{Class, Fact, Piece, Preset, Usage, Use, WordKind, describe, is_dev_assignment};
use crate::syntax::{Node, Span};

const UNSEEN_BACKUP: &str = "With this suffix, the backup could be any file; use `.bak`.";

/// A program about to be run.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    /// The simple command that it is, or is launched by.
    pub node: Node<'a>,
    pub words: WordIds,
    pub span: Span,
    pub state: State,
    /// Where the shell expanded its globs, which a wrapper's change of directory leaves behind.
    pub shell_place: PlaceId,
    pub listing: Listing,
    /// Its first entry of `kept`.
    pub first_kept: usize,
    /// Whether a wrapper had an option, such as `env -i`, and so may have changed its variables.
    pub may_lack_variables: bool,
    pub piped: Printed,
    pub input: Input,
    /// What its [`WordKind::Found`] words stand for.
    pub found: Option<Found>,
}

impl<'a> Call<'a> {
    /// A simple command as the shell itself runs it, with nothing stripped or fed to it.
    #[inline]
    pub fn new(node: Node<'a>, words: WordIds, span: Span, state: State, first_kept: usize, piped: Printed) -> Self {
        let (shell_place, listing) = (state.place, Listing::Segment);
        Self {
            node,
            words,
            span,
            state,
            shell_place,
            listing,
            first_kept,
            may_lack_variables: false,
            piped,
            input: Input::Inherited,
            found: None,
        }
    }
}

/// The segment whose facts are being applied.
pub(super) struct Subject {
    pub segment: SegmentId,
    /// The segment whose rule or grant answers for the paths.
    pub owner: SegmentId,
    pub place: PlaceId,
    /// Its first entry of `facts`, and its first access.
    pub first_fact: usize,
    pub first_access: usize,
}

impl Walker<'_> {
    /// Returns the segment that stands for the call, and the state after it.
    pub(super) fn invoke(&mut self, call: &Call<'_>) -> (SegmentId, Flow) {
        if self.work.progress.depth > MAX_DEPTH {
            self.doubt(Code::Limit, call.span);
            return (self.add_segment(call, Need::Delegated), call.state.into());
        }
        if self.out.kind(call.words.start) != WordKind::Literal {
            self.out.doubt(Code::CommandName, self.out.sources[call.words.start].span);
            return (self.add_segment(call, Need::Delegated), call.state.into());
        }
        if let Some(result) = self.builtin(call) {
            return result;
        }
        let first_fact = self.work.facts.len();
        let usage = describe(self.out.view(call.words), self.context.host, &mut self.work.facts);
        let result = self.apply(call, &usage, first_fact);
        self.work.facts.truncate(first_fact);
        result
    }

    fn apply(&mut self, call: &Call<'_>, usage: &Usage, first_fact: usize) -> (SegmentId, Flow) {
        let wraps = usage.class == Class::Wrapper
            && self.work.facts[first_fact..].iter().any(|fact| matches!(fact, Fact::Runs { .. }));
        let segment = if wraps {
            self.add_bare_segment(call.words, call.span, Listing::Hidden, Need::NOTHING, call.state.place)
        } else {
            let need = self.need(call, usage, first_fact);
            self.add_segment(call, need)
        };
        let owner = self.work.progress.owner.unwrap_or(segment);
        let first_access = self.out.accesses.len();
        let mut subject = Subject { segment, owner, place: call.state.place, first_fact, first_access };
        let first_filter = self.out.filters.len();
        let mut launches = false;
        for index in first_fact..self.work.facts.len() {
            launches |= !self.apply_fact(self.work.facts[index], call, &mut subject);
        }
        let entry = &mut self.out.segments[segment];
        (entry.cause, entry.place) = (usage.cause, subject.place);
        entry.filters = Run::new(first_filter, self.out.filters.len());
        entry.wider = usage.wider;
        let literal = entry.literal;

        self.work.progress.printed =
            if self.context.deep { self.printed(call, usage, &subject) } else { Printed::Unknown };
        let result = if launches { self.launch(call, usage, &subject) } else { (segment, call.state.into()) };
        if !literal {
            self.check_unexplained(call, usage, &subject);
        }
        self.hand_to_owner(segment);
        result
    }

    fn need(&mut self, call: &Call<'_>, usage: &Usage, first_fact: usize) -> Need {
        match usage.class {
            Class::Safe | Class::Wrapper => Need::NOTHING,
            Class::Preset(preset) => Need::Presets(PresetSet::default().with(preset)),
            // What keeps these builtins off the list is that they evaluate text or assign to a variable.
            Class::Unlisted if matches!(self.out.word(call.words.start), "printf" | "test" | "[") => {
                self.doubt(Code::Evaluation, call.span);
                Need::Delegated
            }
            Class::Unlisted => Need::Rule,
            Class::Launcher => Need::ExactRule,
            Class::OwnSettings => Need::Person,
            Class::UnknownWrapper => {
                self.doubt(Code::WrapperOption, call.span);
                Need::Delegated
            }
            Class::Shell => self.shell_need(call, first_fact),
        }
    }

    /// Adds the segment of a call, with its kept assignments, which raise its need.
    #[inline]
    pub(super) fn add_segment(&mut self, call: &Call<'_>, need: Need) -> SegmentId {
        if call.first_kept < self.work.kept.len() && self.afford_copy(self.out.joined(call.words).len(), call.span) {
            return self.add_assigning_segment(call, need);
        }
        self.add_bare_segment(call.words, call.span, call.listing, need, call.state.place)
    }

    fn add_assigning_segment(&mut self, call: &Call<'_>, mut need: Need) -> SegmentId {
        let (kept, mut words) = (call.first_kept..self.work.kept.len(), call.words);
        let first = self.out.next_word();
        for &word in &self.work.kept[kept.clone()] {
            if let Need::Presets(presets) = need
                && !(presets.has(Preset::Dev) && is_dev_assignment(self.out.word(word)))
            {
                need = Need::Rule;
            }
            self.out.copy_word(word);
        }
        words.iter().for_each(|word| self.out.copy_word(word));
        words = self.out.words_from(first);
        let segment = self.add_bare_segment(words, call.span, call.listing, need, call.state.place);
        self.out.segments[segment].assignments = kept.len() as u32;
        segment
    }

    #[inline]
    pub(super) fn add_bare_segment(
        &mut self,
        words: WordIds,
        span: Span,
        listing: Listing,
        need: Need,
        place: PlaceId,
    ) -> SegmentId {
        let literal = self.out.words[words.range()].iter().all(|word| word.kind == WordKind::Literal);
        let filters = Run::default();
        self.out.segments.push(Segment {
            span,
            words,
            assignments: 0,
            listing,
            need,
            cause: 0,
            raised_by: None,
            wider: 0,
            literal,
            fed: false,
            place,
            filters,
        });
        SegmentId::new(self.out.segments.len() - 1)
    }

    /// Makes the program that launches a segment answer for it.
    pub(super) fn hand_to_owner(&mut self, segment: SegmentId) {
        let Some(owner) = self.work.progress.owner else { return };
        let launched = &mut self.out.segments[segment];
        let need = core::mem::replace(&mut launched.need, Need::Delegated);
        if launched.listing == Listing::Segment {
            launched.listing = Listing::Reading;
        }
        let owner = &mut self.out.segments[owner];
        if matches!(owner.need, Need::Presets(_)) && need == Need::Rule {
            owner.raised_by = Some(segment);
        }
        owner.need = owner.need.with(need);
    }

    /// Returns whether the fact is dealt with; those that launch something are left for later.
    fn apply_fact(&mut self, fact: Fact, call: &Call<'_>, subject: &mut Subject) -> bool {
        match fact {
            Fact::PathWithoutInput(..) if self.has_input(call) => {}
            Fact::Path(how, piece) | Fact::PathWithoutInput(how, piece) => {
                self.use_path(Act::Use { how, filtered_by: Some(subject.segment) }, piece, call, subject)
            }
            Fact::PathFromTop(how, piece) => {
                let place =
                    self.out.add_place(Place::WorkTree { around: subject.place, clock: self.work.progress.clock });
                self.use_path(
                    Act::Use { how, filtered_by: Some(subject.segment) },
                    piece,
                    call,
                    &Subject { place, ..*subject },
                )
            }
            Fact::Transfer { how, from, to, into } => match self.literal(to, call) {
                Some(to) => self.use_path(Act::Transfer { how, to, into }, from, call, subject),
                None => self.doubt(Code::UnknownWord, call.span),
            },
            Fact::ScriptFile(piece) => {
                if self.literal(piece, call).is_some_and(|file| is_standard_input(self.out.str(file))) {
                    self.script_of(Fact::ScriptInput, call, call.state);
                }
                self.use_path(Act::Script, piece, call, subject);
            }
            Fact::Filter(filter, piece) => {
                // A glob that matches nothing reaches the program as it is written.
                let text = self.piece(piece, call);
                self.out.filters.push((filter, text));
            }
            Fact::Enter(piece) => {
                let (from, clock) = (subject.place, self.work.progress.clock);
                subject.place = match self.literal(piece, call) {
                    Some(to) if to.is_empty() => from,
                    Some(to) => self.out.add_place(Place::Entered { from, to, logical: false, clock }),
                    None => PlaceId::UNKNOWN,
                };
            }
            Fact::Repository { submodules } => {
                self.add_default_access(Act::Repository { submodules }, subject.owner, subject.place)
            }
            Fact::GitConfig => self.add_default_access(Act::GitConfig, subject.owner, subject.place),
            Fact::PrintsSecret => self.doubt(Code::PrintsSecret, call.span),
            Fact::PrintsVariable(piece) => {
                if !self.literal(piece, call).is_some_and(|name| is_harmless_variable(self.out.str(name))) {
                    self.doubt(Code::PrintsSecret, call.span);
                }
            }
            Fact::WipesDisk => self.doubt(Code::Wipe, call.span),
            Fact::UnseenBackup => self.doubt_with(Code::UnprovenPath, Some(UNSEEN_BACKUP), call.span),
            Fact::EmptiesInput => self.doubt(Code::EmptiesInput, call.span),
            Fact::RunsEcho => {
                let echo = self.add_implied("echo", call.span, subject.place);
                self.out.segments[echo].fed = true;
            }
            Fact::ShellOptions => {}
            _ => return false,
        }
        true
    }

    /// The word that a piece lies in, or else the program's name.
    pub(super) fn word_of(piece: Piece, call: &Call<'_>) -> WordId {
        match piece {
            Piece::Word(word) | Piece::Part { word, .. } => call.words.at(word),
            Piece::Fixed(_) => call.words.start,
        }
    }

    pub(super) fn piece(&mut self, piece: Piece, call: &Call<'_>) -> Run {
        let whole = self.out.word_run(Self::word_of(piece, call));
        match piece {
            Piece::Word(_) => whole,
            Piece::Part { start, end, .. } => Run { start: whole.start + start, end: whole.start + end },
            Piece::Fixed(text) => Run::append(&mut self.out.text, text),
        }
    }

    pub(super) fn literal(&mut self, piece: Piece, call: &Call<'_>) -> Option<Run> {
        (self.out.kind(Self::word_of(piece, call)) == WordKind::Literal).then(|| self.piece(piece, call))
    }

    pub(super) fn use_path(&mut self, act: Act, piece: Piece, call: &Call<'_>, subject: &Subject) {
        let word = Self::word_of(piece, call);
        let path = self.piece(piece, call);
        let origin = match (self.out.kind(word), piece) {
            (WordKind::Literal, Piece::Fixed(_)) => Origin::Default,
            // Unless the whole word is explained it must match nothing, and then its part is literal.
            (WordKind::Literal, _) | (WordKind::Glob, Piece::Part { .. }) => Origin::Argument,
            (WordKind::Glob, _) => Origin::Glob,
            _ => return self.use_inexact_path(act, word, call, subject),
        };
        if origin == Origin::Glob && subject.place != call.shell_place {
            // The shell expands it in one directory and the program would use the matches in another.
            return self.add_access(act, path, word, Origin::Argument, subject.place, Some(subject.owner));
        }
        self.out.sources[word].explained |= origin == Origin::Glob;
        self.add_access(act, path, word, origin, subject.place, Some(subject.owner));
    }

    fn use_inexact_path(&mut self, act: Act, word: WordId, call: &Call<'_>, subject: &Subject) {
        let source = &mut self.out.sources[word];
        source.explained = true;
        let (span, stream) = (source.span, source.stream);
        let then = match (act, self.out.kind(word)) {
            (Act::Use { how: Use::Text, .. }, WordKind::Found) => FoundUse::Inspect,
            (Act::Use { how: Use::Text, .. }, _) => return,
            (Act::Use { how: Use::Mention | Use::Tracked, .. }, WordKind::Token)
                if !self.out.word(word).contains(['/', '.', ':']) =>
            {
                return;
            }
            (Act::Use { how: Use::Read | Use::Search(_) | Use::Inspect, .. }, _) if stream => return,
            (Act::Use { how: Use::Inspect, .. }, WordKind::Found) => FoundUse::Inspect,
            (Act::Use { how: Use::Read, .. }, WordKind::Found) => FoundUse::Read,
            (Act::Use { how: Use::Search(_), .. }, WordKind::Found) => FoundUse::Search,
            _ => {
                self.add_access(
                    act,
                    self.out.word_run(word),
                    word,
                    Origin::Unresolved,
                    subject.place,
                    Some(subject.owner),
                );
                return self.out.doubt(Code::UnknownWord, span);
            }
        };
        match call.found {
            Some(found) => self.use_found(found, then, subject),
            None => self.out.doubt(Code::UnknownWord, span),
        }
    }

    /// Deals with each word that is not literal and that no fact has placed.
    #[inline(never)]
    fn check_unexplained(&mut self, call: &Call<'_>, usage: &Usage, subject: &Subject) {
        for word in call.words.skip(1).iter() {
            let source = self.out.sources[word];
            let act = match self.out.kind(word) {
                WordKind::Literal => continue,
                _ if source.explained => continue,
                WordKind::Glob if usage.text_only => Act::Use { how: Use::Text, filtered_by: Some(subject.segment) },
                WordKind::Glob => Act::MatchNothing,
                _ if usage.text_only => continue,
                WordKind::Token if matches!(usage.class, Class::Unlisted | Class::Preset(_)) && !source.stream => {
                    continue;
                }
                _ => {
                    let doubt = if usage.class == Class::Wrapper { Code::WrapperOption } else { Code::UnknownWord };
                    self.out.doubt(doubt, source.span);
                    continue;
                }
            };
            self.add_access(act, self.out.word_run(word), word, Origin::Glob, call.shell_place, Some(subject.owner));
        }
    }

    #[inline]
    pub(super) fn add_access(
        &mut self,
        act: Act,
        path: Run,
        word: WordId,
        origin: Origin,
        place: PlaceId,
        segment: Option<SegmentId>,
    ) {
        if let Act::Use { how, .. } = act
            && self.out.str(path).starts_with("/dev/")
            && self.skip_stream(path, how, word)
        {
            return;
        }
        self.out.accesses.push(Access { act, path, word, origin, place, segment, clock: self.work.progress.clock });
    }

    /// Adds an access to the directory that a segment works in.
    pub(super) fn add_default_access(&mut self, act: Act, segment: SegmentId, place: PlaceId) {
        let word = self.out.segments[segment].arguments().start;
        self.add_access(act, Run::default(), word, Origin::Default, place, Some(segment));
    }
}
