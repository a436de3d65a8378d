//! Options that several subcommands share.

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, ValueHint};
use shvet::limits::MAX_COMMAND_BYTES;
use shvet::{Analysis, Code, Decision, Rule};

use super::config::{self, Config};
use super::dirs::{self, Dirs};
use super::hook::Host;
use super::policy_file::{Policy, PresetName, hazard_named};

/// The origin that is shown for a rule or setting given as a flag.
pub const COMMAND_LINE: &str = "the command line";

/// Rules and settings given as flags.
#[derive(Args, Clone, Default)]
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
    /// Switch on a preset: standard, cloud, share, or one of those in standard (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    preset: Vec<PresetName>,
    /// Treat this directory like the workspace (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = dirs::named_dir)]
    trusted: Vec<PathBuf>,
    /// Make this kind of hazard an ordinary ask, which a rule may allow (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = hazard_named, alias = "ignore-hazards")]
    ignore_hazard: Vec<Code>,
    /// How much to prove: conservative (the default) or deep
    #[arg(long, value_name = "LEVEL")]
    analysis: Option<Analysis>,
}

impl RuleOptions {
    pub fn policy(&self) -> Result<Policy> {
        self.policy_partly().whole()
    }

    /// Goes on past a bad flag, so that it does not take the deny rules with it.
    fn policy_partly(&self) -> Policy {
        let mut policy = Policy {
            origin: COMMAND_LINE.into(),
            presets: self.preset.clone(),
            ignore_hazards: self.ignore_hazard.clone(),
            analysis: self.analysis,
            ..Policy::default()
        };
        for (decision, texts) in
            [(Decision::Deny, &self.deny), (Decision::Ask, &self.ask), (Decision::Allow, &self.allow)]
        {
            for text in texts {
                match Rule::new(decision, text).with_context(|| format!("--{decision}")) {
                    Ok(rule) => policy.rules.push(rule),
                    Err(fault) => policy.note_fault(fault),
                }
            }
        }
        for dir in &self.trusted {
            match dirs::resolve_dir(dir).context("--trusted") {
                Ok(dir) => policy.trusted.push(dir),
                Err(fault) => policy.note_fault(fault),
            }
        }
        policy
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
        self.added_to(Config::load(dirs, self.session())?)
    }

    pub fn added_to(&self, mut config: Config) -> Result<Config> {
        let flags = self.rules.policy()?;
        self.policy.iter().for_each(|file| config.add_file(file));
        config.add_policy(flags);
        config.whole()
    }

    pub fn session(&self) -> Option<&str> {
        self.session.as_deref().filter(|id| !id.is_empty())
    }
}

/// The flags after `shvet hook HOST`.
#[derive(Parser, Default)]
#[command(name = "shvet hook HOST", no_binary_name = true, next_help_heading = "Policy", about = None)]
pub struct HookOptions {
    /// Nobody can answer, so what needs a person is denied
    #[arg(long)]
    headless: bool,
    /// Also use this policy file, which needs no trust (repeatable)
    #[arg(long, value_name = "FILE")]
    policy: Vec<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
}

impl HookOptions {
    /// The user's policy with the flags of this process, and no grants. A bad flag or file leaves a fault in it.
    pub fn config(dirs: &Dirs) -> Config {
        let mut config = Config::of_user(dirs);
        let mut words = std::env::args_os().skip(1).peekable();
        let mut flags = words.next_if(|word| word == "hook").map(|_| words.skip(1)).into_iter().flatten().peekable();
        // With no flags, clap is not started: it takes longer than the hook does to answer.
        if flags.peek().is_some() {
            match Self::try_parse_from(flags) {
                Ok(options) => options.add_to(&mut config),
                Err(usage) => {
                    let usage = usage.to_string();
                    let cause = usage.lines().next().unwrap_or_default().trim_start_matches("error: ");
                    config.add_policy(Policy::failed(anyhow!("the hook's flags are wrong: {cause}")));
                }
            }
        }
        config
    }

    fn add_to(&self, config: &mut Config) {
        for file in &self.policy {
            config.add_file(file);
        }
        config.add_policy(Policy { headless: self.headless.then_some(true), ..self.rules.policy_partly() });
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
    /// Also apply this agent's own rules, as its hook would
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub host: Option<Host>,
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
