//! The gate: settings compiled once, and the one call that judges a command.

use alloc::{string::String, vec::Vec};
use core::fmt;

use super::judge::{self, Findings, Pass, Space, Venue};
use super::report::Tier;
use super::rules::{Allowing, Anchors, Certainty, PathRules, PathUse, Pattern, Restricting, RuleId};
use super::{Analysis, Code, Decision, Grant, Programs, Rule, Settings, SettingsError, Verdict, Writes};
use crate::analysis::{Analyzer, Clock, Context, Effects, PresetSet};
use crate::programs::{Host, Ignore, Use, Walk};
use crate::text::path;
use crate::text::wildcard::Matching;
use crate::world::fs::{FileKind, FileSystem};
use crate::world::{Budget, World, Zones, canonical, real_directory};

/// Compiled settings. A gate does not change while it judges, so threads can share one.
///
/// ```
/// use shvet::{Decision, Gate, MemoryFileSystem, Scratch, Settings};
///
/// let mut files = MemoryFileSystem::new();
/// files.add_file("/app/README.md", "").add_file("/app/.env", "");
/// let gate = Gate::new(Settings { workspace: Some("/app".into()), ..Settings::default() }, &files)?;
/// let mut scratch = Scratch::new();
///
/// assert_eq!(gate.check("head README.md", "/app", &files, &mut scratch).decision(), Decision::Allow);
/// assert_eq!(gate.check("head .env", "/app", &files, &mut scratch).decision(), Decision::Ask);
/// # Ok::<(), shvet::SettingsError>(())
/// ```
pub struct Gate {
    /// Resolved, like `trusted`.
    pub(super) workspace: Option<String>,
    pub(super) is_workspace_seen: bool,
    pub(super) trusted: Vec<String>,
    pub(super) trusted_names: Vec<String>,
    pub(super) home: Option<String>,
    pub(super) own_files: Vec<String>,
    pub(super) presets: PresetSet,
    pub(super) ignored_hazards: Vec<Code>,
    /// As they are given, and resolved only when a command needs them.
    pub(super) temporary: Vec<String>,
    pub(super) programs: Programs,
    pub(super) writes: Writes,
    pub(super) headless: bool,
    pub(super) host: Host,
    pub(super) analysis: Analysis,
    /// The rules of the settings, then those of the grants, whose directories are `grant_dirs`.
    pub(super) rules: Vec<Rule>,
    grant_dirs: Vec<String>,
    pub(super) allowing: Allowing,
    pub(super) restricting: Restricting,
    /// Indexed by [`PathUse`].
    pub(super) allowed_paths: [PathRules; 2],
    pub(super) restricted_paths: [PathRules; 2],
}

/// What a host's file tool does with a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileUse {
    /// It reads the file.
    Read,
    /// It reads the file, or the files under the directory that ripgrep's ignore files leave, hidden ones too.
    Search,
    /// It creates, changes or removes the file.
    Write,
}

/// The space that a check works in. Keep one for each thread and reuse it: once it is warm, a check allocates nothing.
#[derive(Default)]
pub struct Scratch {
    analyzer: Analyzer,
    space: Space,
    findings: Findings,
}

impl Scratch {
    /// An empty scratch, which grows to fit the commands that it meets.
    pub fn new() -> Self {
        Self::default()
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate").field("workspace", &self.workspace).field("rules", &self.rules).finish_non_exhaustive()
    }
}

fn absolute(path: String) -> Result<String, SettingsError> {
    if path.starts_with('/') { Ok(path) } else { Err(SettingsError::NotAbsolute(path)) }
}

impl Gate {
    /// Compiles `settings`. Their directories are resolved through `fs` now, and taken to stay where they are.
    pub fn new(settings: Settings, fs: &dyn FileSystem) -> Result<Self, SettingsError> {
        let home = settings.home.map(absolute).transpose()?;
        let trusted = settings.trusted.into_iter().map(|directory| match (directory.strip_prefix('~'), &home) {
            (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with('/') => Ok([home, rest].concat()),
            (Some(_), None) => Err(SettingsError::NoHome(directory)),
            _ => absolute(directory),
        });
        let trusted_names: Vec<_> = trusted.collect::<Result<_, _>>()?;
        let workspace = settings.workspace.map(absolute).transpose()?;
        let seen = workspace.as_deref().and_then(|workspace| real_directory(fs, workspace));
        let mut gate = Self {
            is_workspace_seen: seen.is_some(),
            workspace: seen.or_else(|| workspace.map(|workspace| canonical(fs, &workspace))),
            trusted: trusted_names.iter().map(|name| canonical(fs, name)).collect(),
            trusted_names,
            home,
            own_files: settings.own_files.into_iter().map(absolute).collect::<Result<_, _>>()?,
            presets: settings.presets.into_iter().fold(PresetSet::default(), PresetSet::with),
            ignored_hazards: settings.ignore_hazards,
            temporary: settings.temporary.into_iter().map(absolute).collect::<Result<_, _>>()?,
            restricting: Restricting::new(&settings.programs),
            programs: settings.programs,
            writes: settings.writes,
            headless: settings.headless,
            host: Host { bsd_tools: settings.bsd_tools },
            analysis: settings.analysis,
            rules: settings.rules,
            grant_dirs: Vec::with_capacity(settings.grants.len()),
            allowing: Allowing::default(),
            allowed_paths: Default::default(),
            restricted_paths: Default::default(),
        };
        for id in 0..gate.rules.len() {
            gate.index(id, fs)?;
        }
        for grant in settings.grants {
            gate.add_grant(grant, fs);
        }
        Ok(gate)
    }

    /// Keeps a grant for as long as this gate lives, such as for one session.
    pub fn add_grant(&mut self, grant: Grant, fs: &dyn FileSystem) {
        self.rules.push(grant.rule);
        self.grant_dirs.push(grant.dir);
        // The one failure is a grant under `~` with no home, which then covers nothing.
        let _ = self.index(self.rules.len() - 1, fs);
    }

    fn index(&mut self, index: usize, fs: &dyn FileSystem) -> Result<(), SettingsError> {
        self.rules[index].set_home(self.home.as_deref());
        let (id, rule) = (index as RuleId, &self.rules[index]);
        let allows = rule.decision() == Decision::Allow;
        for (position, pattern) in rule.patterns.iter().enumerate() {
            match pattern {
                Pattern::Command(pattern) if allows => self.allowing.add(id, pattern),
                Pattern::Command(_) | Pattern::Outline(_) => self.restricting.add(id, position, pattern),
                Pattern::Path(class, glob) => {
                    let anchors = Anchors { workspace: self.workspace.as_deref(), home: self.home.as_deref(), fs };
                    let rules = if allows { &mut self.allowed_paths } else { &mut self.restricted_paths };
                    rules[*class as usize].add(id, rule, glob, &anchors)?;
                }
            }
        }
        Ok(())
    }

    /// Judges `command` as if a shell were to run it in `cwd`. A `cwd` that is not absolute means that the directory is
    /// not known. Nothing is executed.
    pub fn check<'a>(&'a self, command: &str, cwd: &str, fs: &dyn FileSystem, scratch: &'a mut Scratch) -> Verdict<'a> {
        let cwd = Some(cwd).filter(|cwd| cwd.starts_with('/'));
        let mut context = self.context(cwd);
        let Scratch { analyzer, space, findings } = scratch;
        let budget = Budget::default();
        loop {
            analyzer.analyze(command, &context);
            let pass = if context.deep { Pass::Deep } else { Pass::Conservative(command) };
            judge::judge(self, Venue { view: fs, cwd, budget: &budget, pass }, &analyzer.effects, space, findings);
            // Only a one-shot answer can gain from more proofs, so `deep` never overturns an allow or a deny.
            let is_one_shot = matches!(findings.worst, Tier::OneShot | Tier::Opaque | Tier::Hazard);
            if context.deep || self.analysis == Analysis::Conservative || !is_one_shot {
                return Verdict::new(self, &analyzer.effects, findings);
            }
            context.deep = true;
        }
    }

    /// Judges what a host's own file tool does with `path`, which is taken from `cwd` unless it is absolute. No `~` or glob
    /// in it is expanded.
    pub fn check_path<'a>(
        &'a self,
        how: FileUse,
        path: &str,
        cwd: &str,
        fs: &dyn FileSystem,
        scratch: &'a mut Scratch,
    ) -> Verdict<'a> {
        let search =
            Walk { hidden: true, follow_links: false, ignore: Ignore::Ripgrep, depth: u8::MAX, files_only: false };
        let how = match how {
            FileUse::Read => Use::Read,
            FileUse::Search => Use::Search(search),
            FileUse::Write => Use::Write,
        };
        let Scratch { analyzer, space, findings } = scratch;
        let venue = Venue {
            view: fs,
            cwd: Some(cwd).filter(|cwd| cwd.starts_with('/')),
            budget: &Budget::default(),
            pass: Pass::Deep,
        };
        analyzer.use_path(how, path);
        judge::judge(self, venue, &analyzer.effects, space, findings);
        Verdict::new(self, &analyzer.effects, findings)
    }

    pub(super) fn context<'a>(&'a self, cwd: Option<&'a str>) -> Context<'a> {
        let (home, work_tree) = (self.home.as_deref(), self.workspace.as_deref());
        Context {
            cwd,
            home,
            work_tree,
            catalog: self.programs.catalog(),
            host: self.host,
            deep: false,
            inside: false,
            outline: self.restricting.needs_outline(),
        }
    }

    /// The workspace, with its symlinks resolved.
    pub fn workspace(&self) -> Option<&str> {
        self.workspace.as_deref()
    }

    /// A path as a message shows it, in two parts: from the workspace or from home, where it lies in one.
    pub(super) fn shorten<'a>(&self, full: &'a str) -> (&'static str, &'a str) {
        let below = |directory: Option<&str>| {
            directory.and_then(|directory| path::below(full, directory)).filter(|rest| !rest.is_empty())
        };
        match (below(self.workspace()), below(self.home.as_deref())) {
            (None, Some(rest)) => ("~/", rest),
            (rest, _) => ("", rest.unwrap_or(full)),
        }
    }

    /// The rules of the settings, without the grants.
    pub fn rules(&self) -> &[Rule] {
        &self.rules[..self.rules.len() - self.grant_dirs.len()]
    }

    /// The directory of rule `id`, if it is a grant's.
    pub(super) fn grant_dir(&self, id: RuleId) -> Option<&str> {
        (id as usize).checked_sub(self.rules().len()).map(|index| self.grant_dirs[index].as_str())
    }

    /// A deny or ask rule that matches whatever `allow`, one of this gate's rules, does, and so leaves it with no effect.
    pub fn shadowing(&self, allow: &Rule) -> Option<&Rule> {
        let is_same = |rule: &Rule| rule.decision() == Decision::Allow && rule.text() == allow.text();
        self.shadow_of(self.rules().iter().position(is_same)?)
    }

    /// What [`shadowing`](Self::shadowing) gives for each of the [`rules`](Self::rules), in their order.
    pub fn shadowings(&self) -> impl Iterator<Item = Option<&Rule>> {
        let allows = |&id: &usize| self.rules[id].decision() == Decision::Allow;
        (0..self.rules().len()).map(move |id| self.shadow_of(Some(id).filter(allows)?))
    }

    fn shadow_of(&self, id: usize) -> Option<&Rule> {
        let shadow = match self.rules[id].patterns.first()? {
            Pattern::Command(pattern) => {
                let mut analyzer = Analyzer::default();
                analyzer.analyze(&pattern.example(), &self.context(None));
                let (effects, mut shadow) = (&analyzer.effects, None);
                let words = effects.words_of(effects.segments.first()?);
                self.restricting.each_match(&self.rules, &words, &mut Vec::new(), &mut |id, certainty| {
                    shadow = shadow.or(Some(id).filter(|_| certainty == Certainty::Certain));
                });
                shadow
            }
            &Pattern::Path(class, _) => {
                let example = self.allowed_paths[class as usize].example(id as RuleId)?;
                self.restricted_paths[class as usize].find(&example, Matching::AnyCase, |_, _| true)
            }
            Pattern::Outline(_) => None,
        };
        shadow.map(|id| &self.rules[id as usize])
    }

    pub(super) fn path_rules(&self, class: PathUse) -> (&PathRules, &PathRules) {
        (&self.allowed_paths[class as usize], &self.restricted_paths[class as usize])
    }
}

/// The workspace for a command that runs in `cwd`: the git work tree around it, or else `cwd` itself. Home and the
/// directories above it are never a workspace by default.
pub fn default_workspace(cwd: &str, home: Option<&str>, fs: &dyn FileSystem) -> Option<String> {
    if !cwd.starts_with('/') {
        return None;
    }
    let (cwd, home) = (canonical(fs, cwd), home.filter(|home| home.starts_with('/')).map(|home| canonical(fs, home)));
    let may_be_workspace = |directory: &&str| !path::is_within_any_case(home.as_deref().unwrap_or("/"), directory);
    let has_git = |directory: &&str| match fs.kind(&[directory, "/.git"].concat()) {
        // git passes over one that holds no repository.
        Ok(FileKind::Directory) => !matches!(fs.kind(&[directory, "/.git/HEAD"].concat()), Ok(FileKind::Missing)),
        kind => kind.is_ok_and(|kind| kind != FileKind::Missing),
    };
    let mut candidates = path::ancestors(&cwd).take_while(may_be_workspace).peekable();
    let own = *candidates.peek()?;
    Some(candidates.find(has_git).unwrap_or(own).into())
}

/// The other work trees of the repository at `workspace`, which are one project with it: each points at the repository, and
/// the repository's record at each. Home and the directories above it are never among them.
pub fn linked_worktrees(workspace: &str, home: Option<&str>, fs: &dyn FileSystem) -> Vec<String> {
    let (workspace, effects, budget) = (canonical(fs, workspace), Effects::default(), Budget::default());
    let (zones, mut space) = (Zones { workspace: Some(&workspace), home, ..Zones::default() }, Default::default());
    let world = World::new(fs, zones, &effects, &budget, &mut space);
    world.at(Clock::START).worktrees().iter().filter(|top| *top != workspace).map(String::from).collect()
}
