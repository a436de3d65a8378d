//! Options that several subcommands share.

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use shvet::limits::MAX_COMMAND_BYTES;
use shvet::{Analysis, Decision, Preset, Rule};

use super::config::{self, Config};
use super::dirs::{self, Dirs};
use super::policy_file::Policy;

/// The origin that is shown for a rule or setting given as a flag.
pub const COMMAND_LINE: &str = "the command line";

/// Rules and settings given as flags.
#[derive(Args, Clone)]
#[command(next_help_heading = "Policy")]
pub struct RuleOptions {
    /// Allow what RULE matches, such as 'bash(cargo test:*)' (repeatable)
    #[arg(long, value_name = "RULE")]
    allow: Vec<String>,
    /// Always ask about what RULE matches (repeatable)
    #[arg(long, value_name = "RULE")]
    ask: Vec<String>,
    /// Deny what RULE matches (repeatable)
    #[arg(long, value_name = "RULE")]
    deny: Vec<String>,
    /// Switch on a preset: edit, dev or remote (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    preset: Vec<Preset>,
    /// How much to prove: conservative (the default) or deep
    #[arg(long, value_name = "LEVEL")]
    analysis: Option<Analysis>,
}

impl RuleOptions {
    pub fn policy(&self) -> Result<Policy> {
        let mut rules = Vec::new();
        for (decision, texts) in
            [(Decision::Deny, &self.deny), (Decision::Ask, &self.ask), (Decision::Allow, &self.allow)]
        {
            for text in texts {
                rules.push(Rule::new(decision, text).with_context(|| format!("--{decision}"))?);
            }
        }
        let (presets, analysis) = (self.preset.clone(), self.analysis);
        Ok(Policy { origin: COMMAND_LINE.into(), rules, presets, analysis, ..Policy::default() })
    }
}

/// What is added to the user's and the project's policy.
#[derive(Args, Clone)]
#[command(next_help_heading = "Policy")]
pub struct PolicyOptions {
    /// Also use this policy file, which needs no trust (repeatable)
    #[arg(long, value_name = "FILE")]
    pub policy: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
    /// Also honour the grants of this session of the host
    #[arg(long, value_name = "ID", env = "SHVET_SESSION", hide_env_values = true)]
    session: Option<String>,
}

impl PolicyOptions {
    pub fn config(&self, dirs: &Dirs) -> Result<Config> {
        let flags = self.rules.policy()?;
        let mut config = Config::load(dirs, self.session())?;
        for file in &self.policy {
            config.add_file(file)?;
        }
        config.add_policy(flags);
        Ok(config)
    }

    pub fn session(&self) -> Option<&str> {
        self.session.as_deref().filter(|id| !id.is_empty())
    }
}

pub fn session_id() -> NonEmptyStringValueParser {
    NonEmptyStringValueParser::new()
}

/// Where a command runs.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Place")]
pub struct LocationOptions {
    /// The directory that the command runs in [default: the current one]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    cwd: Option<PathBuf>,
    /// The tree that may be read and written [default: the enclosing git work tree, else the working directory]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    workspace: Option<PathBuf>,
}

impl LocationOptions {
    pub fn cwd(&self) -> Result<String> {
        self.cwd.as_deref().map_or_else(dirs::current_dir, dirs::working_dir)
    }

    /// The workspace of a command that runs in `cwd`, by its real name.
    pub fn workspace(&self, dirs: &Dirs, cwd: &str) -> Result<Option<String>> {
        match &self.workspace {
            Some(dir) => dirs::resolve_dir(dir).map(Some),
            None => Ok(config::default_workspace(dirs, cwd)),
        }
    }

    /// The workspace, for a subcommand that makes no sense without one.
    pub fn project(&self, dirs: &Dirs) -> Result<String> {
        self.workspace(dirs, &self.cwd()?)?
            .context("home and / are never a workspace: go to a project's directory first")
    }
}

/// All that decides which policy is in force.
#[derive(Args)]
pub struct ScopeOptions {
    #[command(flatten)]
    pub location: LocationOptions,
    #[command(flatten)]
    pub policy: PolicyOptions,
}

/// All that decides how a command is judged.
#[derive(Args, Clone)]
pub struct GateOptions {
    /// Nobody can answer, so ask becomes deny
    #[arg(long)]
    pub headless: bool,
    #[command(flatten)]
    pub location: LocationOptions,
    #[command(flatten)]
    pub policy: PolicyOptions,
}

/// The command that the last arguments give. `-` stands for standard input.
pub fn command_text(words: &[String]) -> Result<String> {
    match words {
        [dash] if dash == "-" => read_command(),
        [command] => Ok(command.clone()),
        // `ls src` means one thing however it is split. `echo 'a; rm b'` as two arguments could be one command or two.
        _ => match words.iter().find(|word| shvet::quote(word).to_string() != **word) {
            Some(word) => bail!("`{word}` could be plain text or shell syntax: give the whole command as one argument"),
            None => Ok(words.join(" ")),
        },
    }
}

/// Standard input, of which no more is read than it takes to pass the size limit.
pub fn read_command() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_COMMAND_BYTES as u64 + 1).read_to_end(&mut bytes).context("cannot read standard input")?;
    ensure!(bytes.len() > MAX_COMMAND_BYTES || str::from_utf8(&bytes).is_ok(), "the command is not UTF-8");
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
