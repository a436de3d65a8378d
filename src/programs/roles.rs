//! What each role makes of a word.

use super::built_in::{SHELL_PLAIN, USUAL_SUFFIX};
use super::catalog::{Handler, Marker, Role, Slot};
use super::describer::Describer;
use super::handlers::{self, git, jq, ssh, url};
use super::{Class, Fact, Feed, Filter, GitName, Ignore, Into, Piece, Preset, Transfer, Use, Walk, WordKind, project};
use crate::text::glob::has_literal_part;

/// How many words after an unknown option are tried as the start of a command.
const MOST_GUESSES: usize = 4;

impl Describer<'_> {
    /// Leaves the use listed only if the slot's value accepts the piece, and gives it the slot's role.
    pub fn fill(&mut self, slot: Slot, piece: Piece) {
        if let Some(value) = slot.value {
            let catalog = self.catalog;
            self.require(piece, |text| catalog.accepts(value, text));
        }
        self.give(slot.role, piece);
    }

    pub fn give(&mut self, role: Role, piece: Piece) {
        let word = piece.word();
        match role {
            Role::Text => {}
            // Programs differ on which of two counts.
            Role::Kept => self.kept.replace(piece).into_iter().for_each(|earlier| self.refuse(earlier)),
            Role::Handled => handlers::read_value(self, piece),
            Role::ScriptFile => project::script_file(self, word),
            Role::Mention => self.uses(Use::Mention, piece),
            Role::Argument => project::argument(self, piece),
            Role::Inspect => self.uses(Use::Inspect, piece),
            Role::Read if self.has(Marker::Archives) => {
                self.input(Use::Read, piece);
                // To binutils, `-` is a file's name. To LLVM's tools it is their input, which may be a thin archive.
                self.uses(Use::Archive, piece);
                if self.literal(piece) == Some("-") {
                    self.unlisted(word);
                }
            }
            Role::Read => self.input(Use::Read, piece),
            Role::FileList => {
                self.needs_exact_rule(word);
                self.input(Use::Read, piece);
            }
            Role::Search => self.input(Use::Search(self.walk()), piece),
            Role::List => self.uses(Use::Find(self.walk()), piece),
            Role::Write => self.change(Use::Write, piece),
            Role::Overwrite => {
                self.change(Use::Write, piece);
                // It may be the input after all, as in `uniq +1 FILE`.
                if self.unsure {
                    self.uses(Use::Mention, piece);
                }
                if self.literal(piece).is_some_and(|path| !path.starts_with("/dev/")) {
                    self.push(Fact::Empties(piece));
                }
            }
            Role::Rewrite => {
                self.push(match self.backup_suffix {
                    Some(to) => Fact::Transfer { how: Transfer::Copy, from: piece, to, into: Into::Suffix },
                    None => Fact::Path(Use::Read, piece),
                });
                self.change(Use::Write, piece);
            }
            Role::CreateDirectory => self.change(Use::CreateDirectory, piece),
            Role::Remove => {
                // `rm *` throws work away wholesale.
                let name = self.words.piece(piece).rsplit('/').next().unwrap_or_default();
                if self.words.kind(word) == WordKind::Glob && !has_literal_part(name) {
                    self.unlisted(word);
                }
                self.change(Use::Remove, piece);
            }
            Role::RemoveTree => self.change(Use::RemoveTree, piece),
            Role::WriteTree => self.change(Use::WriteTree, piece),
            Role::Enter => self.enter(piece),
            Role::Execute => project::execute(self, piece),
            Role::Reformat => {
                project::execute(self, piece);
                self.change(Use::Write, piece);
                project::reformatted(self, piece);
            }
            Role::Module => project::module(self, piece),
            Role::PackageScript => project::package_script(self, word),
            Role::Task => project::task(self, piece),
            Role::Setting => project::setting(self, piece),
            Role::Runnable => project::runnable(self, word),
            Role::NodeTool => {
                self.uses(Use::InstalledTool, Piece::whole(word));
                project::tool(self, word, Marker::NodeTool);
            }
            Role::PythonTool => project::python_module(self, word),
            Role::Command => self.command(word),
            Role::JoinedScript => self.push(Fact::JoinedScript { start: word as u32 }),
            Role::Script => self.push(Fact::Script(piece)),
            Role::Helper => self.launch(piece),
            Role::Variable => self.push(Fact::PrintsVariable(piece)),
            Role::Include => self.filter(Filter::Include, piece),
            Role::Exclude => self.filter(Filter::Exclude, piece),
            Role::ExcludeDirectory => self.filter(Filter::ExcludeDirectory, piece),
            Role::Override => self.filter(Filter::Override, piece),
            Role::Suffix => self.suffix(piece),
            Role::Interpreted => {
                project::code_from_input(self, word);
                self.uses(Use::Mention, piece);
            }
            // What `gh api` may do with a method depends on its endpoint.
            Role::Method if self.entry.handler == Some(Handler::GhApi) => {}
            Role::Method => self.require(piece, is_reading_method),
            Role::LoopbackUrl => url::loopback(self, piece),
            Role::SshSetting => ssh::setting(self, piece),
            Role::JqFilter => self.program(piece, jq::read),
            Role::Revision => git::revision(self, piece),
            Role::Staged => git::staged(self, piece),
            Role::GitDirectory => {
                self.uses(Use::Inspect, piece);
                self.uses(Use::GitName(GitName::Directory), piece);
            }
            Role::GitSetting => git::setting(self, piece),
        }
    }

    /// Leaves the use listed only if the piece is a literal that passes `test`.
    pub fn require(&mut self, piece: Piece, test: impl FnOnce(&str) -> bool) {
        if !self.literal(piece).is_some_and(test) {
            self.refuse(piece);
        }
    }

    /// Reads a script in a program's own language. One whose text is not known may do anything.
    pub fn program(&mut self, piece: Piece, read: fn(&mut Describer, Piece, &str)) {
        match self.literal(piece) {
            Some(text) => read(self, piece, text),
            None => self.needs_exact_rule(piece.word()),
        }
    }

    fn input(&mut self, how: Use, piece: Piece) {
        self.uses(if self.literal(piece) == Some("-") { Use::Dash } else { how }, piece);
    }

    /// Records a change to a path. A known-safe use changes nothing.
    pub fn change(&mut self, how: Use, piece: Piece) {
        self.raise(Class::Preset(Preset::Edit), piece.word());
        self.uses(how, piece);
    }

    pub fn launch(&mut self, script: Piece) {
        self.needs_exact_rule(script.word());
        self.push(Fact::Script(script));
    }

    pub fn command(&mut self, start: usize) {
        let end = self.words.len();
        // `uv run -` reads a script from its input, and `-` is otherwise a wrapper of zsh's.
        if self.words.text(start) == "-" {
            self.needs_exact_rule(start);
        }
        // `flock FILE -c SCRIPT`
        if matches!(self.words.text(start), "-c" | "--command") && start + 1 < end {
            self.unlisted(start);
            return self.push(Fact::Script(Piece::whole(start + 1)));
        }
        let is_plain = |word| SHELL_PLAIN.accepts(self.words.text(word));
        if self.has(Marker::Reparses) && !(start..end).all(is_plain) {
            self.unlisted(start);
            self.push(Fact::JoinedScript { start: start as u32 });
        } else if self.has(Marker::ScriptWord) && self.words.text(start).contains(' ') {
            // `bundle exec 'a; b'`
            self.unlisted(start);
            self.push(Fact::Script(Piece::whole(start)));
        }
        let feed = if self.has(Marker::Elsewhere) { Feed::Unknown } else { Feed::None };
        self.runs(start, end, feed);
    }

    /// Records a command. In `sudo --bogus a rm x` the `a` may be the option's value, so later words are tried
    /// too. Stopping at the first that is catalogued keeps nested launchers linear.
    pub fn runs(&mut self, start: usize, end: usize, feed: Feed) {
        let words = self.words;
        let later = (start + 1..end).filter(|&word| !words.text(word).starts_with('-'));
        for start in [start].into_iter().chain(later).take(MOST_GUESSES) {
            self.push(Fact::Runs { start: start as u32, end: end as u32, feed });
            if !self.unsure || self.catalog.look_up(words.text(start)).is_some() {
                break;
            }
        }
    }

    pub fn walk(&self) -> Walk {
        let has = |mark| self.has(mark);
        let ignore = if !has(Marker::IgnoreFiles) || has(Marker::NoIgnore) {
            Ignore::None
        } else if has(Marker::PartialIgnore) || has(Marker::Unfiltered) {
            Ignore::Partial
        } else {
            Ignore::Ripgrep
        };
        Walk {
            hidden: has(Marker::Hidden) || has(Marker::Unfiltered),
            follow_links: has(Marker::Follow),
            ignore,
            depth: if has(Marker::Shallow) && !has(Marker::Recursive) { 1 } else { u8::MAX },
            files_only: false,
        }
    }

    fn filter(&mut self, filter: Filter, piece: Piece) {
        if !self.words.may_be_as_written(piece.word()) {
            self.marks.set(Marker::Unfiltered);
        }
        self.push(Fact::Filter(filter, piece));
    }

    fn suffix(&mut self, piece: Piece) {
        self.require(piece, |suffix| USUAL_SUFFIX.accepts(suffix));
        self.backup_suffix = match self.literal(piece) {
            // BSD's sed takes the script of a GNU command for the suffix, and fails.
            Some(suffix) if suffix.is_empty() || self.bsd && suffix.contains('/') => None,
            Some(suffix) if !suffix.contains('*') || self.bsd => Some(piece),
            // GNU's puts the file's name in place of each `*`, so the backup may be anywhere.
            _ => {
                self.push(Fact::UnseenBackup);
                None
            }
        };
    }
}

pub(super) fn is_reading_method(method: &str) -> bool {
    method.eq_ignore_ascii_case("GET") || method.eq_ignore_ascii_case("HEAD")
}
