//! Resolved settings as JSON. The command line writes it, and a host that cannot read the user's files itself reads it.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::policy::{Policy, Scope};
use crate::{Grant, ProgramTables, Rule, Settings};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    /// Only this version of shvet reads it.
    version: String,
    workspace: Option<String>,
    home: Option<String>,
    layers: Vec<Layer>,
    /// Each is a rule and its directory.
    grants: Vec<(String, String)>,
    presets: Vec<String>,
    ignore_hazards: Vec<String>,
    temporary: Vec<String>,
    trusted: Vec<String>,
    own_files: Vec<String>,
    analysis: String,
    writes: String,
    headless: bool,
    bsd_tools: bool,
    warnings: Vec<String>,
}

/// What `Settings` holds only in compiled form, as one file wrote it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
    rules: Vec<WrittenRule>,
    scope: Scope,
    programs: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRule {
    decision: String,
    rule: String,
    except: Vec<String>,
    message: Option<String>,
    origin: Option<String>,
}

impl Export {
    /// `policies` are those that `settings` were made from.
    pub fn new(settings: Settings, policies: &[Policy], warnings: Vec<String>) -> Self {
        // With every field named, a new one cannot be left behind.
        let Settings {
            rules: _,
            programs: _,
            workspace,
            home,
            grants,
            presets,
            ignore_hazards,
            temporary,
            trusted,
            own_files,
            analysis,
            writes,
            headless,
            bsd_tools,
        } = settings;
        Self {
            version: VERSION.into(),
            workspace,
            home,
            layers: policies.iter().map(Layer::of).collect(),
            grants: grants.iter().map(|grant| (grant.rule().into(), grant.dir().into())).collect(),
            presets: presets.iter().map(|preset| preset.name().into()).collect(),
            ignore_hazards: ignore_hazards.iter().map(|code| code.name().into()).collect(),
            temporary,
            trusted,
            own_files,
            analysis: analysis.name().into(),
            writes: writes.name().into(),
            headless,
            bsd_tools,
            warnings,
        }
    }

    /// The settings and their warnings.
    pub fn read(json: &str) -> Result<(Settings, Vec<String>)> {
        let other = "this is not the output of `shvet policy export`";
        let json: Value = serde_json::from_str(json).context(other)?;
        let version = json["version"].as_str().context(other)?;
        ensure!(version == VERSION, "the policy was exported by shvet {version}, but the library is {VERSION}");
        let export = Self::deserialize(json).context(other)?;
        let mut settings = Settings {
            workspace: export.workspace,
            home: export.home,
            grants: export.grants.iter().map(|(rule, dir)| Grant::new(rule, dir)).collect::<Result<_, _>>()?,
            presets: export.presets.iter().map(|name| name.parse()).collect::<Result<_, _>>()?,
            ignore_hazards: export.ignore_hazards.iter().map(|name| name.parse()).collect::<Result<_, _>>()?,
            temporary: export.temporary,
            trusted: export.trusted,
            own_files: export.own_files,
            analysis: export.analysis.parse()?,
            writes: export.writes.parse()?,
            headless: export.headless,
            bsd_tools: export.bsd_tools,
            ..Settings::default()
        };
        for Layer { rules, scope, programs } in export.layers {
            settings.programs = settings.programs.with(&ProgramTables::deserialize(programs)?)?.0;
            let rules = rules.into_iter().map(WrittenRule::into_rule).collect::<Result<_>>()?;
            Policy { rules, scope, ..Policy::default() }.apply_to(&mut settings);
        }
        Ok((settings, export.warnings))
    }
}

impl Layer {
    fn of(policy: &Policy) -> Self {
        let entries = policy.programs.iter().flat_map(|own| &own.entries);
        Self {
            rules: policy.rules.iter().map(WrittenRule::of).collect(),
            scope: policy.scope.clone(),
            programs: entries.map(|(name, entry)| (name.clone(), entry.meaning.clone())).collect(),
        }
    }
}

impl WrittenRule {
    fn of(rule: &Rule) -> Self {
        Self {
            decision: rule.decision().name().into(),
            rule: rule.text().into(),
            except: rule.exceptions().iter().map(Rule::to_string).collect(),
            message: rule.message().map(Into::into),
            origin: rule.origin().map(Into::into),
        }
    }

    fn into_rule(self) -> Result<Rule> {
        let rule = Rule::new(self.decision.parse()?, &self.rule)?;
        let rule = self.except.iter().try_fold(rule, |rule, exception| rule.except(exception))?;
        let rule = self.message.as_deref().into_iter().fold(rule, Rule::with_message);
        Ok(self.origin.into_iter().fold(rule, Rule::with_origin))
    }
}
