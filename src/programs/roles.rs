//! What each role makes of a word.

use super::name::{cut, extension, is_made_of, is_number, is_one_of, is_usual_suffix, look_up};
use super::reading::Reading;
use super::special::{awk, build, forge, git, jq, project, sed};
use super::vocabulary::{Mark, Role};
use super::{Class, Fact, Feed, Filter, Ignore, Into, Piece, Preset, Transfer, Use, Walk, WordKind};

/// How many words after an unknown option are tried as the start of a command.
const MOST_GUESSES: usize = 4;

impl Role {
    /// Whether an operand in this role makes all later words its own.
    pub fn takes_the_rest(self) -> bool {
        matches!(
            self,
            Self::Command
                | Self::NodeTool
                | Self::PythonTool
                | Self::Runnable
                | Self::ScriptFile
                | Self::JoinedScript
                | Self::GoProgram
                | Self::PackageScript
        )
    }
}

impl Reading<'_> {
    pub fn give(&mut self, role: Role, piece: Piece) {
        let word = piece.word();
        match role {
            Role::Text => {}
            Role::Kept => self.kept = Some(piece),
            Role::Number => self.require(piece, is_number),
            Role::Name => self.require(piece, |name| !name.starts_with('.') && is_made_of(name, b"-_.,")),
            Role::Word => self.require(piece, |text| is_made_of(text, b"-_:")),
            Role::Archive => {
                self.require(piece, is_archive);
                self.input(Use::Read, piece);
            }
            Role::ScriptFile => project::script_file(self, word),
            Role::Mention => self.push(Fact::Path(Use::Mention, piece)),
            Role::Inspect => self.push(Fact::Path(Use::Inspect, piece)),
            Role::Read => self.input(Use::Read, piece),
            Role::FileList => {
                self.raise(Class::Launcher, word);
                self.marks.set(Mark::Prints);
                self.input(Use::Read, piece);
            }
            Role::Search => self.input(Use::Search(self.walk()), piece),
            Role::List => self.push(Fact::Path(Use::Find(self.walk()), piece)),
            Role::Write => self.change(Use::Write, piece),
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
            }
            Role::Module => project::module(self, piece),
            Role::Project => {
                self.require(piece, |path| is_made_of(path, b"-_./ ") && !path.starts_with("github.com"));
                project::execute(self, piece);
            }
            Role::GoProgram => {
                self.require(piece, |path| path.starts_with(['.', '/']) || extension(path) == "go");
                project::script_file(self, word);
            }
            Role::Goal => self.require(piece, build::is_maven_goal),
            Role::GradleTask => self.require(piece, build::is_gradle_task),
            Role::LinkerFlags => self.require(piece, build::are_plain_linker_flags),
            Role::TestLogger => self.require(piece, |logger| {
                logger == "trx" || logger.strip_prefix("console;verbosity=").is_some_and(|level| is_made_of(level, b""))
            }),
            Role::CoverageReport => {
                self.require(piece, |kind| is_made_of(kind.trim_end_matches(":skip-covered"), b"-"))
            }
            Role::Lint => self.require(piece, build::is_lint),
            Role::CompilerFlag => self.require(Piece::Word(word as u32), build::is_compiler_flag),
            Role::PackageScript => project::package_script(self, word),
            Role::Vendoring => self.require(piece, |mode| is_one_of(mode, "vendor readonly")),
            Role::GoVariable => {
                self.require(piece, |name| is_made_of(name, b"_") && !name.contains("PROXY") && name != "GOAUTH")
            }
            Role::Task => project::task(self, piece),
            Role::Setting => project::setting(self, piece),
            Role::Runnable => project::runnable(self, word),
            Role::NodeTool => {
                self.push(Fact::Path(Use::InstalledTool, Piece::Word(word as u32)));
                project::tool(self, word, Mark::NodeTool);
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
            Role::FileType => self.file_type(piece),
            Role::Suffix => self.suffix(piece),
            Role::DateFormat => self.require(piece, |format| format.starts_with('+')),
            Role::Date => self.require(piece, |date| !date.contains("TZ=")),
            Role::SedScript => self.program(piece, sed::read),
            Role::AwkProgram => self.program(piece, awk::read),
            Role::JqFilter => self.program(piece, jq::read),
            Role::YqFilter => self.program(piece, jq::read_yq),
            Role::Revision => git::revision(self, piece),
            Role::Staged => git::staged(self, piece),
            Role::RemovedPath => {
                self.require(piece, |path| !path.contains([':', '*', '?', '[', '\\']));
                self.change(Use::Remove, piece);
            }
            Role::GitFormat => self.require(piece, git::checks_no_signature),
            Role::GitSetting => git::setting(self, piece),
            Role::Refspec => self.require(piece, |name| is_made_of(name, b"-_./*~^@")),
            Role::ForgeItem => self.require(piece, forge::is_item),
            Role::ForgeRepository => self.require(piece, forge::is_repository),
            Role::ForgeField => self.require(piece, forge::is_plain_field),
            Role::Endpoint => forge::endpoint(self, piece),
            Role::Method => self.require(piece, |method| method.eq_ignore_ascii_case("GET")),
            Role::Header => self
                .require(piece, |header| header.starts_with("Accept:") || header.starts_with("X-GitHub-Api-Version:")),
            Role::Processes => self.processes(piece),
            Role::ProcessColumns => self.require(piece, are_process_columns),
            Role::Package => self.require(piece, forge::is_package),
            Role::ShellOption => self.require(piece, |name| is_one_of(name, "pipefail errexit nounset")),
            Role::Emptied => {
                self.require(piece, project::is_output_directory);
                self.change(Use::RemoveTree, piece);
            }
            Role::TestName => {
                self.require(piece, project::is_test_name);
                project::execute(self, piece);
            }
            Role::HarnessArgument => project::harness_argument(self, word),
            Role::Interpreted => {
                project::code_from_input(self, word);
                self.push(Fact::Path(Use::Mention, piece));
            }
            Role::SshSetting => self.ssh_setting(piece),
            Role::PushedRef => self.push(Fact::Path(Use::Mention, piece)),
            Role::DdOperand => self.dd_operand(piece),
        }
    }

    /// Leaves the use listed only if the piece is a literal that passes `test`.
    pub fn require(&mut self, piece: Piece, test: fn(&str) -> bool) {
        if !self.literal(piece).is_some_and(test) {
            self.unlisted(piece.word());
            self.push(Fact::Path(Use::Mention, piece));
        }
    }

    fn program(&mut self, piece: Piece, read: fn(&mut Reading, Piece, &str)) {
        match self.literal(piece) {
            Some(text) => read(self, piece, text),
            None => self.raise(Class::Launcher, piece.word()),
        }
    }

    fn input(&mut self, how: Use, piece: Piece) {
        if self.literal(piece) != Some("-") {
            self.push(Fact::Path(how, piece));
        }
    }

    /// Records a change to a path. A known-safe use changes nothing.
    pub fn change(&mut self, how: Use, piece: Piece) {
        self.raise(Class::Preset(Preset::Edit), piece.word());
        self.push(Fact::Path(how, piece));
    }

    pub fn launch(&mut self, script: Piece) {
        self.raise(Class::Launcher, script.word());
        self.push(Fact::Script(script));
    }

    pub fn command(&mut self, start: usize) {
        let end = self.words.len();
        // `uv run -` reads a script from its input, and `-` is otherwise a wrapper of zsh's.
        if self.words.text(start) == "-" {
            self.raise(Class::Launcher, start);
        }
        // `flock FILE -c SCRIPT`
        if matches!(self.words.text(start), "-c" | "--command") && start + 1 < end {
            self.unlisted(start);
            return self.push(Fact::Script(Piece::Word(start as u32 + 1)));
        }
        let is_plain = |word| is_made_of(self.words.text(word), b"-_./:=,+@");
        if self.marks.has(Mark::Reparses) && !(start..end).all(is_plain) {
            self.unlisted(start);
            self.push(Fact::JoinedScript { start: start as u32 });
        } else if self.marks.has(Mark::ScriptWord) && self.words.text(start).contains(' ') {
            // `bundle exec 'a; b'`
            self.unlisted(start);
            self.push(Fact::Script(Piece::Word(start as u32)));
        }
        let feed = if self.marks.has(Mark::Elsewhere) { Feed::Unknown } else { Feed::None };
        self.runs(start, end, feed);
    }

    /// Records a command. After an unknown option its first word may be that option's value, so later ones are tried
    /// too. Stopping at the first that is catalogued keeps nested launchers linear.
    pub fn runs(&mut self, start: usize, end: usize, feed: Feed) {
        let words = self.words;
        let later = (start + 1..end).filter(|&word| !words.text(word).starts_with('-'));
        for start in [start].into_iter().chain(later).take(MOST_GUESSES) {
            self.push(Fact::Runs { start: start as u32, end: end as u32, feed });
            if !self.unsure || look_up(words.text(start)).is_some() {
                break;
            }
        }
    }

    pub fn walk(&self) -> Walk {
        let has = |mark| self.marks.has(mark);
        let ignore =
            if !has(Mark::IgnoreFiles) || has(Mark::NoIgnore) || has(Mark::Unrestricted) || has(Mark::Unfiltered) {
                Ignore::None
            } else if has(Mark::PartialIgnore) {
                Ignore::Partial
            } else {
                Ignore::Ripgrep
            };
        Walk {
            hidden: has(Mark::Hidden) || has(Mark::Unfiltered),
            follow_links: has(Mark::Follow),
            ignore,
            depth: if has(Mark::Shallow) && !has(Mark::Recursive) { 1 } else { u8::MAX },
            files_only: false,
        }
    }

    fn filter(&mut self, filter: Filter, piece: Piece) {
        // BSD grep also matches `--include` against the whole path.
        let is_extension = || self.words.piece(piece).strip_prefix('*').is_some_and(|rest| is_made_of(rest, b"._-"));
        let exact = matches!(self.words.kind(piece.word()), WordKind::Literal | WordKind::Glob);
        // ugrep reads these as lines of an ignore file, and has no `[:class:]`.
        let text = self.words.piece(piece);
        let differs = match filter {
            Filter::Override => false,
            Filter::Include => text.is_empty() || text.contains('/') || text.contains("[:"),
            _ => text.starts_with(['!', '^']) || text.contains("**") && !text.contains('/') || text.contains("[:"),
        };
        if !exact || differs || self.bsd && filter == Filter::Include && !is_extension() {
            self.marks.set(Mark::Unfiltered);
        }
        self.push(Fact::Filter(filter, piece));
    }

    /// Each list holds at least the globs that any release of ripgrep has for the type.
    fn file_type(&mut self, piece: Piece) {
        let globs = match self.literal(piece).unwrap_or_default() {
            "rust" => "*.rs",
            "go" => "*.go",
            "py" | "python" => "*.py *.pyi",
            "js" => "*.js *.jsx *.vue *.cjs *.mjs",
            "ts" | "typescript" => "*.ts *.tsx *.cts *.mts",
            "md" | "markdown" => "*.markdown *.md *.mdown *.mdwn *.mkd *.mkdn *.mdx",
            "json" => "*.json composer.lock *.sarif",
            "yaml" => "*.yaml *.yml",
            "toml" => "*.toml Cargo.lock",
            "c" => "*.c *.h *.H *.c.in *.h.in *.H.in *.cats",
            "cpp" => "*.C *.h *.H *.cc *.hh *.cpp *.hpp *.cxx *.hxx *.inl *.in",
            "java" => "*.java *.jsp *.jspx *.properties",
            "kotlin" => "*.kt *.kts",
            "cs" | "csharp" => "*.cs",
            "swift" => "*.swift",
            "sql" => "*.sql *.psql",
            "html" => "*.htm *.html *.ejs",
            "css" => "*.css *.scss",
            _ => "*",
        };
        globs.split(' ').for_each(|glob| self.push(Fact::Filter(Filter::Type, Piece::Fixed(glob))));
    }

    fn suffix(&mut self, piece: Piece) {
        self.require(piece, is_usual_suffix);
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

    fn processes(&mut self, piece: Piece) {
        self.require(piece, |text| text.split(',').all(is_number) || is_one_of(text, "aux auxw auxww auxf ax axww"));
        // After an unknown option the word may be a value, such as a user's name.
        if !self.unsure && self.words.piece(piece).contains('e') {
            self.push(Fact::PrintsSecret);
        }
    }

    fn ssh_setting(&mut self, piece: Piece) {
        let text = self.words.piece(piece);
        let name = text.trim_start().split(['=', ' ', '\t']).next().unwrap_or_default();
        let value = text.trim_start()[name.len()..].trim_start_matches(['=', ' ', '\t']);
        if name.as_bytes().last_chunk::<7>().is_some_and(|end| end.eq_ignore_ascii_case(b"command")) {
            self.launch(piece.slice(text.len() - value.len()..text.len()));
        }
    }

    fn dd_operand(&mut self, piece: Piece) {
        let text = self.words.piece(piece);
        match cut(text, b'=') {
            Some(("if", _)) => self.push(Fact::Path(Use::Read, piece.slice(3..text.len()))),
            Some(("of", _)) => self.change(Use::Write, piece.slice(3..text.len())),
            _ => self.push(Fact::Path(Use::Mention, piece)),
        }
    }
}

/// Whether a glob has more than wildcards, brackets and dots: `*.tmp` has, and `[!.]*` has not.
fn has_literal_part(glob: &str) -> bool {
    let (before, rest) = glob.split_once('[').unwrap_or((glob, ""));
    let after = rest.rsplit_once(']').map_or(rest, |(_, after)| after);
    before.bytes().chain(after.bytes()).any(|byte| !b"*?.".contains(&byte))
}

fn is_archive(name: &str) -> bool {
    // unzip expands wildcards itself.
    is_one_of(extension(name), "gz tgz bz2 xz zst zip jar war whl apk vsix docx xlsx")
        && !name.starts_with('-')
        && !name.contains(['*', '?', '[', '\\'])
}

fn are_process_columns(text: &str) -> bool {
    const KNOWN: &str = "pid ppid pgid user stat etime time comm command cmd args rss vsz %cpu %mem pcpu pmem";
    text.split(',').all(|part| is_one_of(part.trim_start_matches('-').trim_end_matches('='), KNOWN))
}
