//! One reading of a catalogued program's words, as the GNU tool or as the BSD one would take them.

use alloc::vec::Vec;

use super::arguments::{Argument, Arguments};
use super::name::{is_plain_word, look_up};
use super::table::{Action, Arity, Entry, Shape};
use super::vocabulary::{Handler, Mark, Marks, Role};
use super::{Class, Fact, Filter, Output, Piece, Preset, Usage, Use, WordKind, Words};
use super::{dev, output, special};

/// How many `-C` options are moved ahead of earlier facts. Each move takes time linear in their number.
const MOST_MOVED_ENTERS: usize = 16;

pub(super) struct Reading<'a> {
    pub words: Words<'a>,
    pub bsd: bool,
    pub marks: Marks,
    pub output: Output,
    /// The last value with the role `kept`.
    pub kept: Option<Piece>,
    /// The last value with the role `suffix`, if it asks for a backup.
    pub backup_suffix: Option<Piece>,
    /// Whether an unknown option or word leaves the places of the operands in doubt.
    pub unsure: bool,
    /// Whether it runs other commands or removes trees, so that no wider grant is offered.
    pub narrow: bool,
    /// What the arguments demand, whatever the class of the entry.
    class: Class,
    cause: usize,
    facts: &'a mut Vec<Fact>,
    first_fact: usize,
    enters: usize,
}

/// The class of a use that is both `one` and `other`.
pub(super) fn worse(one: Class, other: Class) -> Class {
    if other == Class::Safe {
        return one;
    }
    let rank = |class| match class {
        Class::Safe => 0,
        Class::Wrapper => 1,
        Class::Preset(_) => 2,
        Class::Unlisted => 3,
        Class::Launcher => 4,
        Class::UnknownWrapper => 5,
        Class::Shell => 6,
        Class::OwnSettings => 7,
    };
    match if rank(one) <= rank(other) { (one, other) } else { (other, one) } {
        (Class::Wrapper, Class::Preset(_) | Class::Unlisted | Class::Launcher) => Class::UnknownWrapper,
        (Class::Preset(_), Class::Preset(_)) if one != other => Class::Unlisted,
        (_, higher) => higher,
    }
}

impl<'a> Reading<'a> {
    pub fn new(words: Words<'a>, bsd: bool, facts: &'a mut Vec<Fact>) -> Self {
        Self {
            words,
            bsd,
            marks: Marks::default(),
            output: Output::Unknown,
            kept: None,
            backup_suffix: None,
            unsure: false,
            narrow: false,
            class: Class::Safe,
            cause: 0,
            first_fact: facts.len(),
            facts,
            enters: 0,
        }
    }

    pub fn read(mut self, program: &'static Entry) -> Usage {
        let mut arguments = Arguments::new(self.words, Some(program), self.bsd);
        let mut named = 1;
        if !program.has_subcommands() {
            self.marks = program.shape().marks;
        }
        let operands = match program.handler {
            Handler::Find | Handler::Fd | Handler::Printf | Handler::Test => Some(arguments.clone()),
            _ => self.read_options(&mut arguments, &mut named),
        };
        let is_safe_alone = self.marks.has(Mark::Alone);
        if self.words.len() == 2 && (is_safe_alone || self.marks.has(Mark::AloneDev)) && self.is_one_option(program) {
            let class = if is_safe_alone { Class::Safe } else { Class::Preset(Preset::Dev) };
            return Usage { class, cause: 0, wider: 0, output: Output::Unknown, text_only: false };
        }
        if program.has(Mark::ResponseFiles)
            && let Some(word) = (1..self.words.len()).find(|&word| self.may_start_with_at(word))
        {
            self.doubt(word);
        }
        let entry = arguments.entry.unwrap_or(program);
        self.marks.add(entry.shape().marks);
        self.marks.set(if operands.is_none() { Mark::Bare } else { Mark::HasOperands });
        let shape = entry.shape_under(self.marks);
        self.marks.add(shape.marks);
        // With no operands, `arguments` is spent and yields none.
        let operands = operands.unwrap_or(arguments);
        special::read_operands(&mut self, entry.handler, shape, operands.clone());
        if self.marks.has(Mark::Repository) {
            special::git::work_tree(&mut self, operands.operands());
        }
        if shape.class == Class::Preset(Preset::Dev) {
            dev::screen(&mut self, program);
        }
        self.finish(entry, shape, named)
    }

    /// Whether the first argument is a single option, and no cluster of several.
    fn is_one_option(&self, entry: &Entry) -> bool {
        let text = self.words.text(1);
        !self.unsure && (text.len() == 2 || text.starts_with("--") || entry.has(Mark::SingleDash))
    }

    fn may_start_with_at(&self, word: usize) -> bool {
        let text = self.words.text(word);
        text.starts_with('@')
            || self.words.kind(word) != WordKind::Literal
                && (self.is_unknown(word) || text.starts_with(['*', '?', '[']))
    }

    /// Reads subcommands and options, and returns the parser as it stood before the first operand.
    fn read_options(&mut self, arguments: &mut Arguments<'a>, named: &mut usize) -> Option<Arguments<'a>> {
        let mut operands = None;
        while operands.is_none() || !arguments.only_operands_remain() {
            match arguments.next() {
                None => break,
                Some(Argument::Subcommand { word, doubtful, .. }) => {
                    // `--version` means nothing beside a subcommand, so programs differ on what they make of it.
                    let follows_alone = self.marks.has(Mark::Alone) || self.marks.has(Mark::AloneDev);
                    if doubtful || follows_alone || operands.take().is_some() {
                        self.unlisted(word);
                    }
                    operands = None;
                    *named = word + 1;
                }
                Some(Argument::Operand(operand)) => {
                    if operand.maybe_value {
                        self.mention(operand.word);
                    } else if arguments.wants_subcommand() {
                        // A glob may give any subcommand.
                        self.unlisted(operand.word);
                        self.mention(operand.word);
                    }
                    if operand.among_options && self.is_unknown(operand.word) {
                        self.doubt(operand.word);
                    }
                    operands.get_or_insert_with(|| arguments.rewound_to(operand));
                }
                Some(option) => self.option(option, arguments.word),
            }
        }
        operands
    }

    /// Takes in an option whose words end before the word `end`.
    pub fn option(&mut self, argument: Argument, end: usize) {
        match argument {
            Argument::Option { word, known, value, doubtful } => {
                // A program may fill in a missing value from words of its own, as `git stash list --output` does.
                let lacks_value =
                    known.action.arity == Arity::One && known.action.role != Role::Text && value.is_none();
                if doubtful {
                    self.doubt(word);
                    self.mention(value.map_or(word, Piece::word));
                } else if !known.action.listed || lacks_value {
                    self.unlisted(word);
                }
                if known.action.marks.has(Mark::Unrestricted) && self.marks.has(Mark::Unrestricted) {
                    self.marks.set(Mark::Hidden);
                }
                self.marks.add(known.action.marks);
                for index in word..end.max(word + 1) {
                    if self.words.kind(index) != WordKind::Literal {
                        self.variable_option(index, index > word, known.action, value);
                    }
                }
                if let Some(value) = value.filter(|_| known.action.role != Role::Text) {
                    self.give(known.action.role, value);
                    special::git::option_from_top(self, known.action.role, value);
                }
            }
            Argument::Count { word, .. } if self.words.kind(word) == WordKind::Literal => {}
            Argument::Count { word, .. }
                if self.words.kind(word) == WordKind::Token && self.words.text(word) == "-1" =>
            {
                self.text(word)
            }
            Argument::Count { word, .. } | Argument::Unknown { word, .. } => self.doubt(word),
            Argument::Subcommand { .. } | Argument::Operand(_) => {}
        }
    }

    /// Judges a word that is not a literal, and is either an option or the `separate` value of one.
    fn variable_option(&mut self, word: usize, separate: bool, action: &Action, value: Option<Piece>) {
        // This also keeps a long cluster linear, since each of its letters comes here.
        if self.unsure && !separate {
            return self.mention(word);
        }
        let text = self.words.text(word);
        let before_value = match value {
            Some(Piece::Part { start, .. }) => &text[..start as usize],
            _ => text,
        };
        let has_role = action.role != Role::Text
            && (action.arity == Arity::One || value.is_some_and(|value| value.word() == word));
        let is_filter = matches!(action.role, Role::Include | Role::Exclude | Role::ExcludeDirectory | Role::Override);
        match self.words.kind(word) {
            // With no fact, it must match nothing and so stay as it is.
            WordKind::Glob if !has_role || is_filter => {}
            WordKind::Token if separate || !before_value.contains('1') && !before_value.ends_with('a') => {
                self.text_unless(has_role, word)
            }
            WordKind::UnknownOne if separate || text.starts_with("--") && before_value.ends_with('=') => {
                self.text_unless(has_role, word);
            }
            _ => self.doubt(word),
        }
    }

    fn text_unless(&mut self, has_role: bool, word: usize) {
        if !has_role {
            self.text(word);
        }
    }

    fn finish(mut self, entry: &Entry, shape: &Shape, named: usize) -> Usage {
        // A project's tools write its files as a matter of course.
        let covered = shape.class == Class::Preset(Preset::Dev) && self.class == Class::Preset(Preset::Edit);
        let class = if covered { shape.class } else { worse(shape.class, self.class) };
        if self.marks.has(Mark::Repository) {
            self.facts.insert(
                self.first_fact + self.enters,
                Fact::Repository { submodules: self.marks.has(Mark::Submodules) },
            );
        }
        if self.enters > 0 && class == Class::Preset(Preset::Dev) {
            self.push(Fact::Path(Use::Execute, Piece::Fixed(".")));
        }
        if self.marks.has(Mark::GitConfig) {
            self.push(Fact::GitConfig);
        }
        if self.marks.has(Mark::PrintsSecret) {
            self.push(Fact::PrintsSecret);
        }
        if self.marks.has(Mark::Quiet) && self.marks.has(Mark::Change) && !self.marks.has(Mark::Prints) {
            self.push(Fact::EmptiesInput);
        }
        if self.marks.has(Mark::WipesDisk) {
            self.push(Fact::WipesDisk);
        }
        if class == Class::Shell && self.class != Class::Safe {
            self.push(Fact::ShellOptions);
        }
        if self.marks.has(Mark::Unfiltered) {
            Self::drop_filters(self.facts, self.first_fact);
        }
        if self.marks.has(Mark::Shaped) && class == Class::Safe {
            self.output = output::shape(self.words, self.bsd);
        }
        Usage {
            class,
            cause: if class == shape.class && self.class != class { named - 1 } else { self.cause } as u32,
            wider: self.wider(entry, class, named),
            output: if class == Class::Safe { self.output } else { Output::Unknown },
            text_only: false,
        }
    }

    /// How many words the wider grant names, where `named` words end with the innermost subcommand.
    fn wider(&self, entry: &Entry, class: Class, named: usize) -> u8 {
        if class == Class::Preset(Preset::Dev) && self.runs_tool(named) {
            return u8::try_from(named + 1).unwrap_or(0);
        }
        if self.narrow
            || self.marks.has(Mark::Narrow)
            || !matches!(class, Class::Safe | Class::Preset(_) | Class::Unlisted)
        {
            return 0;
        }
        let is_literal = |word| self.words.kind(word) == WordKind::Literal;
        let count = if !entry.has_subcommands() && !self.marks.has(Mark::Tasks) {
            named
        } else if named < self.words.len() && is_plain_word(self.words.text(named)) {
            named + 1
        } else {
            0
        };
        if (0..count).all(is_literal) { u8::try_from(count).unwrap_or(0) } else { 0 }
    }

    /// Whether the command at `word` is a tool whose name bounds what it does, as in `npx tsc` or `uv run pytest`.
    fn runs_tool(&self, word: usize) -> bool {
        let is_bounded = |tool: &Entry| {
            (tool.has(Mark::NodeTool) || tool.has(Mark::PythonTool))
                && !tool.has(Mark::Narrow)
                && !tool.has_subcommands()
        };
        let is_run = |fact: &Fact| matches!(*fact, Fact::Runs { start, .. } if start as usize == word);
        self.facts[self.first_fact..].iter().any(is_run)
            && (0..=word).all(|word| self.words.kind(word) == WordKind::Literal)
            && look_up(self.words.text(word)).is_some_and(is_bounded)
    }

    pub fn drop_filters(facts: &mut Vec<Fact>, start: usize) {
        let narrows_walk = |fact: &mut Fact| match fact {
            Fact::Filter(filter, _) => !matches!(filter, Filter::Pathspec | Filter::RevisionOrPathspec),
            _ => false,
        };
        facts.extract_if(start.., narrows_walk).for_each(drop);
    }

    /// The facts of this use so far.
    pub fn facts(&mut self) -> &mut [Fact] {
        &mut self.facts[self.first_fact..]
    }

    pub fn class(&self) -> Class {
        self.class
    }

    /// Makes the use at least as demanding as `class`, on account of `word`.
    #[inline(never)]
    pub fn raise(&mut self, class: Class, word: usize) {
        let raised = worse(self.class, class);
        if raised != self.class {
            (self.class, self.cause) = (raised, word);
        }
    }

    pub fn unlisted(&mut self, word: usize) {
        self.raise(Class::Unlisted, word);
    }

    /// Notes a word that may be any option, and so may change what the others mean.
    #[inline(never)]
    pub fn doubt(&mut self, word: usize) {
        self.unlisted(word);
        self.mention(word);
        self.unsure = true;
        self.marks.set(Mark::Unfiltered);
    }

    #[inline(never)]
    pub fn mention(&mut self, word: usize) {
        let fact = Fact::Path(Use::Mention, Piece::Word(word as u32));
        // Every letter of an unknown cluster comes here.
        if self.facts[self.first_fact..].last() != Some(&fact) {
            self.push(fact);
        }
    }

    pub fn mention_from(&mut self, start: usize) {
        (start..self.words.len()).for_each(|word| self.mention(word));
    }

    /// Says that a word is mere text, which goes without saying for a literal.
    pub fn text(&mut self, word: usize) {
        if self.words.kind(word) != WordKind::Literal {
            self.push(Fact::Path(Use::Text, Piece::Word(word as u32)));
        }
    }

    /// Records a change of directory, which holds for the whole command wherever the option stands.
    pub fn enter(&mut self, directory: Piece) {
        if self.enters > 0 && !self.marks.has(Mark::Chained) {
            self.raise(Class::Launcher, directory.word());
        } else if self.enters < MOST_MOVED_ENTERS || self.facts.len() == self.first_fact + self.enters {
            self.facts.insert(self.first_fact + self.enters, Fact::Enter(directory));
            self.enters += 1;
        } else {
            self.raise(Class::Launcher, directory.word());
        }
    }

    #[inline(never)]
    pub fn push(&mut self, fact: Fact) {
        self.narrow |= matches!(
            fact,
            Fact::Runs { .. } | Fact::Script(_) | Fact::JoinedScript { .. } | Fact::Path(Use::RemoveTree, _)
        );
        self.facts.push(fact);
    }

    pub fn is_unknown(&self, word: usize) -> bool {
        matches!(self.words.kind(word), WordKind::UnknownOne | WordKind::Unknown)
    }

    /// The text of a piece, if that is exactly what the program gets.
    pub fn literal(&self, piece: Piece) -> Option<&'a str> {
        (self.words.kind(piece.word()) == WordKind::Literal).then(|| self.words.piece(piece))
    }
}
