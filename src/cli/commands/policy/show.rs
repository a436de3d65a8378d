//! `shvet policy show`

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use shvet::{Code, Settings};

use crate::cli::dirs::Dirs;
use crate::cli::options::ScopeOptions;
use crate::cli::policy_file::{Entry, Policy};
use crate::cli::style::{self, CODE, STRONG, escape};
use crate::cli::warnings;

const BUILT_IN_DENIES: [&str; 2] = ["writing to .git", "wiping /, home or a disk"];
const LISTS: [&str; 9] = ["deny", "ask", "allow", "ignore_hazards", "preset", "program", "trusted", "grant", "include"];

#[derive(Serialize)]
pub struct Listing {
    workspace: Option<String>,
    /// In the order in which they decide.
    rules: Vec<Entry>,
    settings: Vec<Entry>,
    /// The kinds of hazard that need a person.
    hazards: Vec<&'static str>,
    /// What the project's file would loosen, if it were trusted.
    ignored: Vec<Entry>,
}

impl Listing {
    pub fn of(dirs: &Dirs, scope: &ScopeOptions) -> Result<Self> {
        let workspace = scope.location.workspace(dirs, &scope.location.cwd()?)?;
        let mut config = scope.policy.config(dirs)?;
        let layers = config.take_layers(workspace.as_deref())?;
        warnings::print_slips(layers.in_force.iter().chain(&layers.ignored).flat_map(|policy| &policy.rules));

        let defaults = Settings::default();
        let mut all = Vec::from(BUILT_IN_DENIES.map(|what| Entry::new("deny", what, "built in")));
        all.push(Entry::new("analysis", defaults.analysis.name(), "default"));
        all.push(Entry::new("writes", defaults.writes.name(), "default"));
        all.extend(["headless", "log"].map(|key| Entry::new(key, "false", "default")));
        all.extend(layers.in_force.iter().flat_map(Policy::entries));
        for policy in &layers.in_force {
            let files = policy.included_files.iter().map(|file| dirs.abbreviate(&file.path));
            all.extend(files.map(|file| Entry::new("include", &file, &policy.origin)));
        }
        let place = |dir: &str| format!("in {}", dirs.abbreviate(dir));
        all.extend(config.grants.iter().map(|grant| Entry::new("grant", grant.rule(), &place(grant.dir()))));

        let resolved = config.combine(layers, workspace.clone()).whole()?;
        resolved.warnings.iter().for_each(style::warn);
        let hazards = Code::hazards().filter(|code| !resolved.settings.ignore_hazards.contains(code)).map(Code::name);
        let mut take = |key: &'static str| all.extract_if(.., |entry| entry.key == key).collect::<Vec<_>>();
        let rules = LISTS.into_iter().flat_map(&mut take).collect();
        let settings =
            ["analysis", "writes", "headless", "log"].into_iter().filter_map(|key| take(key).pop()).collect();
        let ignored = resolved.ignored.iter().flat_map(Policy::entries).collect();
        Ok(Self { workspace, rules, settings, hazards: hazards.collect(), ignored })
    }

    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        Ok(style::write_json(out, self)?)
    }

    pub fn write(&self, out: &mut impl Write, dirs: &Dirs) -> Result<()> {
        let indented = textwrap::Options::new(style::width().min(100))
            .initial_indent("  ")
            .subsequent_indent("  ")
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        match &self.workspace {
            Some(workspace) => writeln!(out, "{STRONG}In force in {}{STRONG:#}", escape(dirs.abbreviate(workspace)))?,
            None => writeln!(out, "{STRONG}In force here, outside any workspace{STRONG:#}")?,
        }
        style::write_table(out, &self.rules.iter().chain(&self.settings).map(Entry::row).collect::<Vec<_>>())?;
        let hazards = if self.hazards.is_empty() { "none".into() } else { self.hazards.join(", ") };
        writeln!(out, "\n{STRONG}Hazards that need a person{STRONG:#}\n{}", textwrap::fill(&hazards, indented))?;
        if !self.ignored.is_empty() {
            writeln!(out, "\n{STRONG}Ignored until you run {STRONG:#}{CODE}shvet trust{CODE:#}")?;
            style::write_table(out, &self.ignored.iter().map(Entry::row).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
