//! Judging what a command reads.

use super::access::File;
use super::places::Directory;
use super::{Basis, Finding, Judge, PathRecord, Route};
use crate::analysis::{Access, Act, Origin, path};
use crate::limits::{MAX_NAME_BYTES, MAX_PATH_BYTES};
use crate::policy::guards::{Guards, guards};
use crate::policy::rules::{PathUse, RuleId};
use crate::policy::wildcard::Matching;
use crate::policy::{Code, Decision, FileKind};
use crate::programs::Use;

impl Judge<'_> {
    pub(super) fn is_in_workspace(&self, path: &str) -> bool {
        self.gate.workspace().is_some_and(|workspace| path::is_within(path, workspace))
    }

    #[inline]
    pub(super) fn is_trusted(&self, path: &str) -> bool {
        self.is_in_workspace(path) || self.gate.trusted.iter().any(|directory| path::is_within(path, directory))
    }

    /// The command sees a file's name and metadata, or a directory's entries.
    #[inline]
    pub(super) fn inspect(&mut self, access: &Access, file: &File<'_>) {
        self.apply_path_rules(access, file, PathUse::Read);
        // A glob's covering directory stands for its matches.
        let is_tool = file.resolved.through_link
            && matches!(access.act, Act::Use { how: Use::Inspect, .. })
            && self.is_linked_tool(file);
        if (file.route != Route::Matched || file.resolved.through_link) && !is_tool {
            self.check_read_zone(access, file);
        }
    }

    /// The command sees a file's contents.
    #[inline]
    pub(super) fn read(&mut self, access: &Access, file: &File<'_>) {
        self.inspect(access, file);
        self.guard_contents(access, file);
    }

    pub(super) fn check_read_zone(&mut self, access: &Access, file: &File<'_>) {
        self.record_read(access, file);
        if !self.is_trusted(file.target)
            && self.afford_rules(access)
            && !self.is_allowed_path(access, file, PathUse::Read)
        {
            self.ask_to_read(access, file);
        }
    }

    fn record_read(&mut self, access: &Access, file: &File<'_>) {
        let path = self.out.keep_path(file.target);
        self.out.reads.push(PathRecord { path, segment: access.segment });
    }

    /// Applies the deny and ask rules of a class to every name of a file.
    #[inline]
    pub(super) fn apply_path_rules(&mut self, access: &Access, file: &File<'_>, class: PathUse) {
        let (gate, rules) = (self.gate, self.gate.path_rules(class).1);
        if rules.is_empty() {
            return;
        }
        for name in file.names() {
            let mut ask = None;
            let deny = rules.find(name, Matching::AnyCase, |id, _| {
                ask = Some(id);
                gate.rules[id as usize].decision() == Decision::Deny
            });
            let code = match (deny, ask, class) {
                (Some(_), _, PathUse::Read) => Code::ReadDenied,
                (Some(_), _, PathUse::Edit) => Code::DenyRule,
                (None, Some(_), _) => Code::AskRule,
                (None, None, _) => continue,
            };
            self.out.add(Finding { rule: ask, class, route: file.route, ..self.finding(code, access) }, name);
        }
    }

    /// Asks if the contents of a file are secret.
    #[inline]
    pub(super) fn guard_contents(&mut self, access: &Access, file: &File<'_>) {
        if file.guards() != Guards::NONE {
            self.guard_secret(access, file);
        }
    }

    fn guard_secret(&mut self, access: &Access, file: &File<'_>) {
        let secret = file.names().find(|name| self.is_secret(access, file, name, guards(name)));
        if let Some(name) = secret.filter(|_| !self.lifts(Guards::SECRET, file, PathUse::Read)) {
            let finding = Finding { class: PathUse::Read, route: file.route, ..self.finding(Code::SecretFile, access) };
            self.out.add(finding, name);
        }
    }

    fn is_secret(&mut self, access: &Access, file: &File<'_>, name: &str, guards: Guards) -> bool {
        if guards.has(Guards::SECRET) {
            // A directory named `.env` is a virtual environment.
            let is_environment = file.is_directory() && path::file_name(name).starts_with(".env");
            let is_named = matches!(file.route, Route::Named | Route::Mentioned);
            return !is_environment && (is_named || !self.is_tracked(name, access.clock));
        }
        guards.has(Guards::GIT_CONFIG) && file.resolved.kind == FileKind::File && self.holds_credential(file.target, 0)
    }

    /// Whether an allow rule of the user's names the guard, and matches the file. None does for the match of a glob.
    pub(super) fn lifts(&self, guard: Guards, file: &File<'_>, class: PathUse) -> bool {
        let names_guard = |id: RuleId, lifts: Guards| {
            !matches!(file.route, Route::Matched | Route::Listed)
                && lifts.has(guard)
                && self.gate.grant_dir(id).is_none()
                && self.gate.rules[id as usize].lifts_guards
        };
        self.gate.path_rules(class).0.find(file.target, Matching::Exact, names_guard).is_some()
    }

    /// A name in git's history, which need not be on the disk.
    pub(super) fn tracked(&mut self, access: &Access, start: Directory, written: &str) {
        self.with_buffer(|judge, name| {
            judge.spell(name, start.real, written);
            // `HEAD:a` and `:/a` start from the top of the work tree.
            let split = name.len();
            if let Some(workspace) = judge
                .gate
                .workspace()
                .filter(|&workspace| workspace != judge.space.places.str(start.real) || written.starts_with(":/"))
            {
                judge.with_buffer(|_, from_top| {
                    from_top.push_str(workspace);
                    path::follow(from_top, written.trim_start_matches([':', '/']));
                    name.push_str(from_top);
                });
            }
            let (name, from_top) = name.split_at(split);
            let file = File { aliases: [from_top, ""], ..File::entry(name, FileKind::Missing, Route::Named) };
            judge.apply_path_rules(access, &file, PathUse::Read);
            judge.guard_contents(access, &file);
        });
    }

    /// A word of unknown role may name a file itself, after `=` or `@`, or as the value of a short option.
    pub(super) fn mentions(&mut self, access: &Access, word: &str) {
        let has_mark = memchr::memchr2(b'=', b'@', word.as_bytes()).is_some();
        let after = |mark: char| if has_mark { word.split_once(mark).map_or("", |(_, rest)| rest) } else { "" };
        let whole = match word.as_bytes() {
            [b'-', letter, b'.' | b'/', _, ..] if letter.is_ascii_alphabetic() => &word[2..],
            [b'-', ..] => "",
            _ => word,
        };
        let (after_equals, after_at) = (after('='), after('@'));
        let value = if after_equals.len() > after_at.len() { after_equals } else { after_at };
        let last = value.bytes().rposition(|byte| matches!(byte, b'=' | b'@')).map_or("", |at| &value[at + 1..]);
        for part in [whole, after_equals, after_at, last].into_iter().filter(|part| may_name_file(part)) {
            match (part.strip_prefix("~/"), self.gate.home.as_deref()) {
                // Many programs expand the tilde that the shell left.
                (Some(rest), Some(home)) => self.with_buffer(|judge, expanded| {
                    expanded.extend([home, "/", rest]);
                    judge.named(access, Directory::default(), expanded);
                }),
                _ => self.in_each_directory(access, part, Self::named),
            }
        }
    }

    pub(super) fn mention(&mut self, access: &Access, file: &File<'_>) {
        let changes = self.space.changes.seen_at(access.clock, self.effects);
        // `missing/../.env` fails in the kernel, but counts, since many programs tidy it first.
        let is_nowhere = file.resolved.broken && file.resolved.kind == FileKind::Missing && !file.resolved.through_link;
        if is_nowhere && !changes.create_directory(path::parent(file.target)) {
            return;
        }
        let file = File { route: if file.route == Route::Named { Route::Mentioned } else { file.route }, ..*file };
        self.apply_path_rules(access, &file, PathUse::Read);
        let guards = file.guards();
        if guards != Guards::NONE {
            self.guard_secret(access, &file);
        }
        self.guard_own_files(access, &file, guards);
        // An allow rule vouches for the words of its program; a preset or a grant holds only in its directory.
        let is_vouched_for = |judge: &mut Self| {
            judge.afford_rules(access)
                && judge.allow_rule(access.segment, &|_| true).is_some()
                && (access.act != Act::Script || judge.is_spelled_out(access, &file))
        };
        if self.is_trusted(file.target) || is_vouched_for(self) {
            self.record_read(access, &file);
        } else {
            self.check_read_zone(access, &file);
        }
    }

    /// The command runs or builds the file, which a preset covers only inside the workspace.
    pub(super) fn execute(&mut self, access: &Access, file: &File<'_>) {
        // A virtual environment's interpreter is a link to the system's.
        let is_own = self.is_in_workspace(file.target) || (self.is_program_word(access) && self.is_linked_tool(file));
        if !is_own {
            self.withhold_catalog(access, Basis::Outside);
        }
        if !self.is_program_word(access) {
            self.mention(access, file);
        }
    }

    /// `npx` looks for a tool in each directory from here up.
    pub(super) fn installed_tool(&mut self, access: &Access, start: Directory, name: &str) {
        self.with_buffer(|judge, bin| {
            let directories = path::ancestors(judge.space.places.str(start.real));
            let is_installed = directories.take_while(|directory| judge.is_in_workspace(directory)).any(|directory| {
                bin.clear();
                bin.extend([directory, "/node_modules/.bin/", name]);
                !name.contains('/')
                    && !name.starts_with('.')
                    && judge.fs.kind(bin).is_ok_and(|kind| kind != FileKind::Missing)
            });
            if !is_installed {
                judge.withhold_catalog(access, Basis::NotInstalled);
            }
        });
    }

    fn is_program_word(&self, access: &Access) -> bool {
        let segment = self.effects.segment_of(access);
        access.origin != Origin::Default
            && segment
                .is_some_and(|segment| self.effects.word(segment.arguments().start) == self.effects.str(access.path))
    }

    fn is_linked_tool(&self, file: &File<'_>) -> bool {
        let is_interpreter = |name: &str| path::file_name(name).starts_with("python");
        file.resolved.kind == FileKind::File
            && self.is_in_workspace(file.aliases[0])
            && is_interpreter(file.aliases[0])
            && is_interpreter(file.target)
    }

    /// Notes why the catalog cannot vouch for the access's segment.
    pub(super) fn withhold_catalog(&mut self, access: &Access, why: Basis) {
        if let Some(segment) = access.segment {
            self.out.bases[segment.index()] = why;
        }
    }

    /// A shell runs the file, which a rule can vouch for only as it is now.
    pub(super) fn script(&mut self, access: &Access, file: &File<'_>) {
        if self.space.changes.seen_at(access.clock, self.effects).touch(file.target)
            || file.resolved.kind == FileKind::Other
        {
            self.report(Code::UnprovenPath, access, file.target);
        }
        self.mention(access, &File { route: Route::Named, ..*file });
    }
}

fn may_name_file(text: &str) -> bool {
    let fits = text.len() <= MAX_NAME_BYTES
        || (text.len() < MAX_PATH_BYTES && text.split('/').all(|name| name.len() <= MAX_NAME_BYTES));
    fits && !matches!(text, "" | "/dev/null" | "/dev/stdin" | "/dev/stdout" | "/dev/stderr")
}
