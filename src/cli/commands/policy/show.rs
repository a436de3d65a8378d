//! `shvet policy show`

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use shvet::Settings;

use super::entries::{Entry, entries};
use crate::cli::dirs::Dirs;
use crate::cli::options::ScopeOptions;
use crate::cli::style::{self, CODE, STRONG, escape};
use crate::cli::warnings;

const BUILT_IN_DENIES: [&str; 2] = ["writing to .git", "wiping /, home or a disk"];

#[derive(Serialize)]
pub struct Listing {
    workspace: Option<String>,
    /// In the order in which they decide.
    rules: Vec<Entry>,
    settings: Vec<Entry>,
    /// What the project's file would loosen, if it were trusted.
    ignored: Vec<Entry>,
}

impl Listing {
    pub fn of(dirs: &Dirs, scope: &ScopeOptions) -> Result<Self> {
        let workspace = scope.location.workspace(dirs, &scope.location.cwd()?)?;
        let mut config = scope.policy.config(dirs)?;
        let layers = config.take_layers(workspace.as_deref())?;
        warnings::print_slips(layers.in_force.iter().chain(&layers.ignored).flat_map(|policy| &policy.rules));

        let entry = |key: &str, value: &str, origin: &str| Entry {
            key: key.into(),
            value: value.into(),
            origin: origin.into(),
        };
        let defaults = Settings::default();
        let mut all = Vec::from(BUILT_IN_DENIES.map(|what| entry("deny", what, "built in")));
        all.push(entry("analysis", &defaults.analysis.to_string(), "default"));
        all.push(entry("writes", &defaults.writes.to_string(), "default"));
        all.push(entry("log", "false", "default"));
        all.extend(layers.in_force.iter().flat_map(entries));
        let place = |dir: &str| format!("in {}", dirs.abbreviate(dir));
        all.extend(config.grants.iter().map(|grant| entry("grant", grant.rule(), &place(grant.dir()))));

        let mut take = |key: &'static str| all.extract_if(.., |entry| entry.key == key).collect::<Vec<_>>();
        let rules = ["deny", "ask", "allow", "preset", "trusted", "grant"].into_iter().flat_map(&mut take).collect();
        let settings = ["analysis", "writes", "log"].into_iter().filter_map(|key| take(key).pop()).collect();
        Ok(Self { workspace, rules, settings, ignored: layers.ignored.iter().flat_map(entries).collect() })
    }

    pub fn write_json(&self, out: &mut impl Write) -> Result<()> {
        Ok(style::write_json(out, self)?)
    }

    pub fn write(&self, out: &mut impl Write, dirs: &Dirs) -> Result<()> {
        match &self.workspace {
            Some(workspace) => writeln!(out, "{STRONG}In force in {}{STRONG:#}", escape(dirs.abbreviate(workspace)))?,
            None => writeln!(out, "{STRONG}In force here, outside any workspace{STRONG:#}")?,
        }
        style::write_table(out, &self.rules.iter().chain(&self.settings).map(Entry::row).collect::<Vec<_>>())?;
        if !self.ignored.is_empty() {
            writeln!(out, "\n{STRONG}Ignored until you run {STRONG:#}{CODE}shvet trust{CODE:#}")?;
            style::write_table(out, &self.ignored.iter().map(Entry::row).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
