//! Claude Code's own permission rules, brought to bear on a verdict.
//!
//! The two programs read a rule differently. An allow rule counts only where both readings match. A deny or ask rule
//! stops an approval where either does, but denies only where Claude Code's does. Another spelling of a denied command
//! needs a person.

use std::path::Path;

use shvet::{Decision, Rule, Segment, Settings, Verdict};

use super::settings::{self, Scope, Source};
use super::spelling::{absolute_glob, is_relative, matches_command, matches_wildcard, split};
use crate::cli::dirs::Dirs;
use crate::cli::hook::answer::Answer;
use crate::cli::hook::call::ClaudeTool;
use crate::cli::hook::location::Location;
use crate::cli::hook::programs::program_name;
use crate::cli::style;

/// The origin of a rule that is wider here than in Claude Code, and so only stops an approval: to shvet, but not to
/// Claude Code, `Bash(git push:*)` matches `git -C . push`.
const CAUTION: &str = "Claude Code's settings";
/// The origin of an allow rule, which must also match as Claude Code reads it.
const ALLOWANCE: &str = "Claude Code's allow rules";

/// The default has no rules, as on every other host.
#[derive(Default)]
pub struct Rules {
    sources: Vec<Source>,
    call: Option<(ClaudeTool, Location)>,
    restrictions: Vec<Rule>,
    /// The most that may be approved, given the rules that shvet has no form for. After a bare `Edit`, no write is.
    limit: Limit,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Limit {
    #[default]
    None,
    NoWrites,
    NoFiles,
    Nothing,
}

impl Rules {
    pub fn load(tool: &ClaudeTool, location: &Location, dirs: &Dirs) -> Self {
        let mut rules = Self { call: Some((tool.clone(), location.clone())), ..Self::default() };
        for source in settings::sources(location, dirs) {
            match source {
                Ok(source) => {
                    rules.restrict(&source, &source.permissions.deny, Decision::Deny, tool, location);
                    rules.restrict(&source, &source.permissions.ask, Decision::Ask, tool, location);
                    rules.sources.push(source);
                }
                Err(error) => {
                    style::warn(format_args!("nothing is approved: {error:#}"));
                    rules.limit = Limit::Nothing;
                }
            }
        }
        rules
    }

    fn restrict(
        &mut self,
        source: &Source,
        list: &[String],
        decision: Decision,
        tool: &ClaudeTool,
        location: &Location,
    ) {
        // `Read(!main.rs)` makes an exception to a relative rule before it, such as `Read(*.rs)`.
        let [read_exception, edit_exception] =
            ["Read(!", "Edit(!"].map(|start| list.iter().rposition(|rule| rule.trim().starts_with(start)));
        for (index, rule) in list.iter().enumerate() {
            let (class, pattern) = split(rule);
            match class {
                "Read" | "Edit" if pattern.starts_with('!') => {}
                "Read" if rule.trim() == class => self.limit = self.limit.max(Limit::NoFiles),
                "Edit" if rule.trim() == class => self.limit = self.limit.max(Limit::NoWrites),
                "Read" | "Edit" => {
                    let exception = if class == "Read" { read_exception } else { edit_exception };
                    let origin = if is_relative(&pattern) && exception > Some(index) { CAUTION } else { &source.name };
                    // The model can `cd`, so a relative rule is held to the project as well.
                    let has_moved = is_relative(&pattern) && location.cwd != location.project;
                    for base in [&location.cwd].into_iter().chain(has_moved.then_some(&location.project)) {
                        let glob = absolute_glob(&pattern, decision, &source.root, base);
                        if class == "Read" {
                            self.add(decision, &format!("read({glob})"), origin, Limit::NoFiles);
                        }
                        // A `Read` rule also stops some writes, and which is for Claude Code to say.
                        let is_firm = class == "Edit" && origin != CAUTION;
                        let (decision, origin) = if is_firm { (decision, origin) } else { (Decision::Ask, CAUTION) };
                        self.add(decision, &format!("edit({glob})"), origin, Limit::NoWrites);
                    }
                }
                _ if class != "Bash" && !matches_wildcard(class, &tool.name) => {}
                _ if pattern == "*" || names_argument(&pattern, tool) => self.limit = Limit::Nothing,
                // If shvet cannot read the pattern, `objection` still matches it as text.
                _ => {
                    let denied = (decision == Decision::Deny).then(|| format!("the deny rules of {}", source.name));
                    self.add(
                        Decision::Ask,
                        &format!("bash({pattern})"),
                        denied.as_deref().unwrap_or(CAUTION),
                        Limit::None,
                    );
                }
            }
        }
    }

    fn add(&mut self, decision: Decision, text: &str, origin: &str, otherwise: Limit) {
        match Rule::new(decision, text) {
            Ok(rule) => self.restrictions.push(rule.with_origin(origin)),
            Err(_) => self.limit = self.limit.max(otherwise),
        }
    }

    /// Adds the deny and ask rules.
    pub fn tighten(&self, settings: &mut Settings) {
        settings.rules.extend_from_slice(&self.restrictions);
    }

    /// The settings without the rules that only stop an approval, if they have any.
    pub fn without_cautions(&self, settings: &Settings) -> Option<Settings> {
        let is_caution = |rule: &Rule| rule.origin() == Some(CAUTION);
        let mut firm = self.restrictions.iter().any(is_caution).then(|| settings.clone())?;
        firm.rules.retain(|rule| !is_caution(rule));
        Some(firm)
    }

    /// What Claude Code's `Bash` deny and ask rules say, as it reads them.
    pub fn objection(&self, command: &str, verdict: &Verdict) -> Option<Answer> {
        let has_rules = |source: &Source| !source.permissions.deny.is_empty() || !source.permissions.ask.is_empty();
        self.call.as_ref().filter(|(tool, _)| tool.name != "PowerShell" && self.sources.iter().any(has_rules))?;
        let mut texts: Vec<String> = verdict.segments().flat_map(|segment| spellings(command, &segment)).collect();
        texts.push(command.trim().into());
        let first_match = |list: fn(&Source) -> &Vec<String>| {
            let mut rules = self.sources.iter().flat_map(|source| list(source).iter().map(move |rule| (rule, source)));
            let (rule, source) = rules.find(|(rule, _)| matches_any(rule, &texts))?;
            Some(format!("it matches `{rule}` in {}", source.name))
        };
        first_match(|source| &source.permissions.deny).map(Answer::Deny).or_else(|| {
            first_match(|source| &source.permissions.ask).map(|reason| Answer::NeedsPerson { reason, remedy: None })
        })
    }

    /// The files whose allow rules and extra directories Claude Code heeds, given trust.
    fn loosening(&self) -> impl Iterator<Item = &Source> {
        let is_heeded = self.call.as_ref().is_some_and(|(tool, _)| tool.heeds_allow_rules);
        let is_managed_only = self.sources.iter().any(|source| source.excludes_others);
        let heeded = move |source: &&Source| is_heeded && (source.scope == Scope::Managed || !is_managed_only);
        self.sources.iter().filter(heeded).filter(|source| source.permissions.can_loosen())
    }

    pub fn can_loosen(&self) -> bool {
        self.loosening().next().is_some()
    }

    /// Adds the allow rules and extra directories. They lift no guard, and a rule that shvet cannot spell allows nothing.
    pub fn loosen(&self, settings: &mut Settings, dirs: &Dirs) {
        let Some((_, location)) = &self.call else { return };
        let is_trusted = std::cell::LazyCell::new(|| {
            settings::is_trusted(location.workspace.as_deref().unwrap_or(&location.project), dirs)
        });
        for source in self.loosening().filter(|source| source.scope != Scope::Project || *is_trusted) {
            for rule in &source.permissions.allow {
                let text = match split(rule) {
                    ("Bash", pattern) => format!("bash({pattern})"),
                    (class @ ("Read" | "Edit"), pattern) if rule.trim() != class && !pattern.starts_with('!') => {
                        format!("{class}({})", absolute_glob(&pattern, Decision::Allow, &source.root, &location.cwd))
                    }
                    _ => continue,
                };
                let rule = Rule::new(Decision::Allow, &text);
                settings.rules.extend(rule.map(|rule| rule.with_origin(ALLOWANCE).lifting_no_guard()));
            }
            settings.trusted.extend(source.permissions.additional_directories.iter().map(|dir| {
                if is_relative(dir) {
                    Path::new(&location.project).join(dir).to_string_lossy().into_owned()
                } else {
                    dir.clone()
                }
            }));
        }
    }

    /// Whether Claude Code's reading of its rules allows the command too. To shvet `Bash(find:*)` covers
    /// `find . -delete`, and to Claude Code it does not.
    pub fn agree(&self, command: &str, verdict: &Verdict) -> bool {
        let is_within_limit = match self.limit {
            Limit::None => true,
            Limit::NoWrites => verdict.writes().next().is_none(),
            Limit::NoFiles => verdict.writes().chain(verdict.reads()).next().is_none(),
            Limit::Nothing => false,
        };
        is_within_limit && verdict.segments().all(|segment| is_allowed_in_both_readings(command, &segment))
    }
}

/// True also of a segment that something else allows, such as the catalog or a grant.
fn is_allowed_in_both_readings(command: &str, segment: &Segment) -> bool {
    let rule = segment.basis().and_then(|basis| basis.rule()).filter(|rule| rule.origin() == Some(ALLOWANCE));
    rule.and_then(|rule| rule.text().strip_prefix("bash(")?.strip_suffix(')')).is_none_or(|pattern| {
        !(pattern.contains('*') && needs_exact_rule(segment))
            && spellings(command, segment).iter().any(|text| matches_command(pattern, text))
    })
}

fn matches_any(rule: &str, texts: &[String]) -> bool {
    matches!(split(rule), ("Bash", pattern) if texts.iter().any(|text| matches_command(&pattern, text)))
}

/// A segment as it was typed, and without its wrappers.
fn spellings(command: &str, segment: &Segment) -> [String; 2] {
    [command.get(segment.span().range()).unwrap_or("").into(), segment.text().to_string()]
}

/// `Bash(run_in_background:true)` is about an argument of the tool. Any value is taken to match.
fn names_argument(pattern: &str, tool: &ClaudeTool) -> bool {
    let name = pattern.split_once(':').map(|(name, _)| name.trim()).filter(|name| *name != "command");
    name.is_some_and(|name| {
        tool.input.contains(name)
            && serde_json::from_str::<serde_json::Value>(&tool.input).is_ok_and(|input| input.get(name).is_some())
    })
}

/// What Claude Code lets no wildcard allow.
fn needs_exact_rule(segment: &Segment) -> bool {
    let mut words = segment.words();
    match words.next().map(program_name) {
        Some("watch" | "setsid" | "ionice" | "flock") => true,
        Some("find") => words.any(|word| matches!(word, "-delete" | "-exec" | "-execdir" | "-ok" | "-okdir")),
        _ => false,
    }
}
