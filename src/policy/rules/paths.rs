//! `read` and `edit` rules: gitignore-style globs, indexed by their literal directory and last name.

use alloc::{borrow::ToOwned, format, string::String, vec::Vec};

use smallvec::SmallVec;

use super::{Pattern, Rule, RuleId};
use crate::policy::guards::{Guards, write_guards};
use crate::policy::{Decision, SettingsError};
use crate::text::hashing::AnyCaseMap;
use crate::text::wildcard::{Extent, Matching, is_plain, matches_path};
use crate::text::{glob::first_wildcard, path};
use crate::world::canonical_from;
use crate::world::fs::FileSystem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathUse {
    Read,
    Edit,
}

/// Refuses what looks like a glob but would not do what its writer meant.
pub(super) fn check(glob: &str) -> Result<(), &'static str> {
    let has_unprotected = |wanted: &str| glob.match_indices(wanted).any(|(at, _)| !glob[..at].ends_with('\\'));
    match first_wildcard(glob) {
        _ if glob.starts_with('!') => Err("`!` is not supported; use a rule of another tier"),
        _ if glob.starts_with('~') && !(glob == "~" || glob.starts_with("~/")) => Err("only `~/` is expanded"),
        _ if glob.starts_with('$') => Err("variables are not expanded; start with `~/` or `/`"),
        _ if glob.ends_with(":*") && !glob.ends_with("\\:*") => {
            Err("`:*` belongs to `bash` rules; a directory is `dir/**`")
        }
        _ if has_unprotected("{") && glob.contains(',') => Err("braces are not supported; write a rule for each name"),
        Some(at) if path::has_parent_step(&glob[at..]) => Err("`..` cannot follow a wildcard"),
        _ => Ok(()),
    }
}

fn without_final_blanks(glob: &str) -> &str {
    if glob.ends_with("\\ ") { glob } else { glob.trim_end_matches([' ', '\t']) }
}

/// Whether a relative glob is one name, such as `*.pem` or `build/`, which matches at any depth.
fn is_bare(glob: &str) -> bool {
    let name = glob.trim_end_matches('/');
    !name.contains('/') && !matches!(name, "." | "..")
}

/// The absolute glob for what `glob` would match if `directory` were the workspace.
pub(super) fn starting_at(glob: &str, directory: &str) -> String {
    if glob.starts_with(['/', '~']) {
        return glob.into();
    }
    let protected: String =
        directory.chars().flat_map(|c| "*?[\\".contains(c).then_some('\\').into_iter().chain([c])).collect();
    format!("{protected}/{}{glob}", if is_bare(without_final_blanks(glob)) { "**/" } else { "" })
}

/// The directories that globs start from.
pub(crate) struct Anchors<'a> {
    pub workspace: Option<&'a str>,
    pub home: Option<&'a str>,
    pub fs: &'a dyn FileSystem,
}

impl Anchors<'_> {
    /// Where a clean path really is. The workspace is already resolved, and so is every directory above it.
    fn canonical(&self, path: &str) -> String {
        let known = self.workspace.and_then(|workspace| {
            path::ancestors(workspace).find_map(|above| Some((above, path::below(path, above)?)))
        });
        let (start, rest) = known.unwrap_or(("/", path));
        canonical_from(self.fs, start, rest)
    }

    /// The same, but through no link of the workspace's, by whatever name the path gets there.
    fn canonical_outside(&self, path: &str) -> String {
        let is_inside = |at: &str| self.workspace.is_some_and(|workspace| path::is_within(at, workspace));
        if is_inside(path) || self.canonical(path) == path {
            return path.into();
        }
        path::components(path).fold(String::from("/"), |mut at, name| {
            if !is_inside(&at) {
                return canonical_from(self.fs, &at, name);
            }
            path::push(&mut at, name);
            at
        })
    }
}

struct PathRule {
    id: RuleId,
    /// The literal directory or file, and the glob for what lies below it: `/app/docs` and `*.md`.
    base: String,
    glob: String,
    /// The guards that the rule names, and so lifts.
    lifts: Guards,
}

/// The rules of one class that either allow or restrict.
#[derive(Default)]
pub(crate) struct PathRules {
    rules: Vec<PathRule>,
    /// Each of `rules`, under a name or an extension that every path it matches must have.
    table: AnyCaseMap<Vec<u32>>,
    unindexed: Vec<u32>,
    /// The exceptions of the rules that have any, in the order of the rules.
    exceptions: Vec<(RuleId, PathRules)>,
}

impl PathRules {
    pub fn add(&mut self, id: RuleId, rule: &Rule, body: &str, anchors: &Anchors<'_>) -> Result<(), SettingsError> {
        self.add_exceptions(id, rule, body, anchors)?;
        let body = without_final_blanks(body);
        let allows = rule.decision() == Decision::Allow;
        let (root, relative, is_absolute) = match body.as_bytes() {
            [b'/', ..] => ("/", body, true),
            [b'~', ..] => (anchors.home.ok_or_else(|| SettingsError::NoHome(rule.text().into()))?, &body[1..], true),
            _ => match anchors.workspace {
                Some(workspace) => (workspace, body, false),
                None if allows => return Ok(()),
                None => ("/", body, false),
            },
        };
        let any_depth = !is_absolute && (is_bare(relative) || anchors.workspace.is_none());
        let literal_end = match first_wildcard(relative) {
            _ if any_depth => 0,
            Some(wildcard) => relative[..wildcard].rfind('/').unwrap_or(0),
            None => relative.len(),
        };
        let mut base = root.to_owned();
        path::follow(&mut base, unprotect(&relative[..literal_end]).trim_start_matches('/'));
        let rest = relative[literal_end..].trim_matches('/');
        let glob = if any_depth { format!("**/{rest}") } else { rest.into() };
        let lifts = if allows { named_guards(&base, &glob, root) } else { Guards::NONE };
        // A project that makes `docs` a link to `~` must not widen the allow rule `edit(docs/**)`.
        let target = if allows { anchors.canonical_outside(&base) } else { anchors.canonical(&base) };
        if target != base {
            self.insert(PathRule { id, base: target, glob: glob.clone(), lifts });
        }
        self.insert(PathRule { id, base, glob, lifts });
        Ok(())
    }

    fn add_exceptions(
        &mut self,
        id: RuleId,
        rule: &Rule,
        body: &str,
        anchors: &Anchors<'_>,
    ) -> Result<(), SettingsError> {
        if rule.exceptions.is_empty() || self.exceptions.last().is_some_and(|(last, _)| *last == id) {
            return Ok(());
        }
        let is_own = |pattern: &&Pattern| matches!(pattern, Pattern::Path(_, glob) if glob == body);
        let (own_class, mut excepted) =
            (rule.patterns.iter().find(is_own).and_then(Pattern::path_use), Self::default());
        for exception in &rule.exceptions {
            if let [Pattern::Path(class, glob)] = &*exception.patterns
                && Some(*class) == own_class
            {
                excepted.add(id, exception, glob, anchors)?;
            }
        }
        self.exceptions.push((id, excepted));
        Ok(())
    }

    fn is_excepted(&self, id: RuleId, path: &str) -> bool {
        let Ok(index) = self.exceptions.binary_search_by_key(&id, |(id, _)| *id) else { return false };
        self.exceptions[index].1.rules.iter().any(|exception| exception.matches(path, Matching::Exact))
    }

    fn insert(&mut self, rule: PathRule) {
        let is_literal = |text: &str| !text.is_empty() && is_plain(text);
        let names = || path::components(&rule.glob);
        let literal = names().filter(|name| is_literal(name)).last();
        let extension =
            names().filter_map(|name| name.rfind('.').map(|dot| &name[dot..])).filter(|end| is_literal(end)).last();
        let index = self.rules.len() as u32;
        match literal.or(extension).or(Some(path::file_name(&rule.base)).filter(|name| !name.is_empty())) {
            Some(key) => self.table.get_or_default(key).push(index),
            None => self.unindexed.push(index),
        }
        self.rules.push(rule);
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Offers `visit` each rule that matches the clean `path`, with the guards that it lifts, until it returns true.
    pub fn find(
        &self,
        path: &str,
        matching: Matching,
        mut visit: impl FnMut(RuleId, Guards) -> bool,
    ) -> Option<RuleId> {
        if self.is_empty() {
            return None;
        }
        // `a/a/a/…` must not try the rules under `a` again for each component.
        let mut tried = SmallVec::<[u32; 32]>::new();
        let is_new = |filed: &&Vec<u32>| (!tried.contains(&filed[0])).then(|| tried.push(filed[0])).is_some();
        let filed = path::components(path).flat_map(|name| self.filed_under(name)).filter(is_new);
        let mut rules = filed.chain([&self.unindexed]).flatten().map(|&index| &self.rules[index as usize]);
        rules
            .find(|rule| rule.matches(path, matching) && !self.is_excepted(rule.id, path) && visit(rule.id, rule.lifts))
            .map(|rule| rule.id)
    }

    /// The rules under a name, and those under its extension.
    fn filed_under(&self, name: &str) -> impl Iterator<Item = &Vec<u32>> {
        let extension = name.bytes().rposition(|byte| byte == b'.').filter(|&dot| dot > 0).map(|dot| &name[dot..]);
        [name].into_iter().chain(extension).filter_map(|key| self.table.get(key))
    }

    /// Whether some rule looks for this name, as `*.pem` does for `a.pem`. A path with no such name matches no rule.
    pub fn may_turn_on(&self, name: &str) -> bool {
        !self.is_empty() && (!self.unindexed.is_empty() || self.filed_under(name).next().is_some())
    }

    /// Whether some rule could match a path under the clean `directory`.
    pub fn may_match_below(&self, directory: &str) -> bool {
        let overlaps =
            |base: &str| path::is_within_any_case(base, directory) || path::is_within_any_case(directory, base);
        self.rules.iter().any(|rule| overlaps(&rule.base))
    }

    /// The rules that spell out the clean `path`, or its name, with no wildcard of the user's.
    pub fn naming(&self, path: &str) -> impl Iterator<Item = RuleId> {
        let names = move |rule: &&PathRule| match rule.glob.strip_prefix("**/") {
            Some(name) => name == path::file_name(path) && path::is_within(path, &rule.base),
            None => rule.glob.is_empty() && rule.base == path,
        };
        self.rules.iter().filter(names).map(|rule| rule.id)
    }

    /// The literal directory or file of each rule.
    pub fn bases(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|rule| rule.base.as_str())
    }

    /// A path that rule `id` matches, if it is one of these.
    pub fn example(&self, id: RuleId) -> Option<String> {
        let rule = self.rules.get(self.rules.partition_point(|rule| rule.id < id)).filter(|rule| rule.id == id)?;
        let mut example = rule.base.clone();
        path::follow(&mut example, &rule.glob.replace(['*', '?'], "\u{1}"));
        Some(example)
    }
}

impl PathRule {
    fn matches(&self, path: &str, matching: Matching) -> bool {
        let within = if matching == Matching::AnyCase { path::is_within_any_case } else { path::is_within };
        within(path, &self.base) && matches_path(&self.glob, &path[self.base.len()..], matching, Extent::AndBelow)
    }
}

fn unprotect(glob: &str) -> String {
    let mut protected = false;
    let keeps = |&c: &char| {
        protected = !protected && c == '\\';
        !protected
    };
    glob.chars().filter(keeps).collect()
}

/// The guards that a glob spells out, rather than happens to match: `.env*` and `~/.ssh/**` do, `**` does not.
fn named_guards(base: &str, glob: &str, root: &str) -> Guards {
    let guards_of = |star: &str| {
        let mut example = base.to_owned();
        for name in path::components(glob) {
            path::push(
                &mut example,
                &if name == "**" { "x".into() } else { name.replace('\\', "").replace('*', star) },
            );
        }
        write_guards(&example)
    };
    let named = guards_of("x") | if glob.contains('*') && glob != "**" { guards_of("") } else { Guards::NONE };
    let named = if named.has(Guards::GIT_CONFIG | Guards::CONVENTIONAL) { named | Guards::SECRET } else { named };
    // A workspace inside a guarded directory does not make `**` name it.
    named.without(write_guards(root))
}
