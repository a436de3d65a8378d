//! `shvet grant`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use clap::{ArgGroup, Args, Subcommand, ValueHint};
use shvet::{Decision, Gate, Grant, OsFileSystem, Rule};

use crate::cli::dirs::{self, Dirs};
use crate::cli::options::{self, LocationOptions};
use crate::cli::store::grants::{self, Entry};
use crate::cli::style::{self, CODE, DIM, PLAIN, STRONG, escape};
use crate::cli::{config, status, warnings};

#[derive(Subcommand)]
pub enum GrantCommand {
    /// Allow a rule in one directory, from now on or for a session
    Add(AddArgs),
    /// List the grants, by directory
    List(ListArgs),
    /// Take back every grant that matches all that is given
    Revoke(RevokeArgs),
}

#[derive(Args)]
pub struct AddArgs {
    /// What to allow, such as 'bash(cargo test:*)'
    rule: String,
    /// Where it holds [default: the workspace]
    #[arg(long, value_hint = ValueHint::DirPath, value_parser = dirs::named_dir)]
    dir: Option<PathBuf>,
    /// Keep it for this session of the host only
    #[arg(long, value_name = "ID", value_parser = options::session_id())]
    session: Option<String>,
}

#[derive(Args)]
pub struct ListArgs {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    /// Leave out the grants of other sessions
    #[arg(long, value_name = "ID", value_parser = options::session_id())]
    session: Option<String>,
}

#[derive(Args)]
#[command(group = ArgGroup::new("which").required(true).multiple(true))]
pub struct RevokeArgs {
    /// The rule, as `shvet grant list` shows it
    #[arg(group = "which")]
    rule: Option<String>,
    /// The grant's directory
    #[arg(long, group = "which", value_hint = ValueHint::DirPath, value_parser = dirs::named_dir)]
    dir: Option<PathBuf>,
    /// The grant's session
    #[arg(long, group = "which", value_name = "ID", value_parser = options::session_id())]
    session: Option<String>,
    /// Every grant
    #[arg(long, group = "which", conflicts_with_all = ["rule", "dir", "session"])]
    all: bool,
}

pub fn run(command: GrantCommand) -> Result<ExitCode> {
    let (dirs, mut out) = (Dirs::from_env(), style::stdout());
    let status = match command {
        GrantCommand::Add(args) => add(&mut out, &dirs, &args)?,
        GrantCommand::List(args) => list(&mut out, &dirs, &args)?,
        GrantCommand::Revoke(args) => revoke(&mut out, &dirs, &args)?,
    };
    out.flush()?;
    Ok(status)
}

fn add(out: &mut impl Write, dirs: &Dirs, args: &AddArgs) -> Result<ExitCode> {
    let dir =
        args.dir.as_deref().map_or_else(|| LocationOptions::default().project(dirs), dirs::resolve_planned_dir)?;
    let grant = Grant::new(&args.rule, &dir)?;
    let is_new = grants::add(dirs, std::slice::from_ref(&grant), args.session.as_deref())? > 0;
    let verb = if is_new { "granted" } else { "already granted" };
    writeln!(out, "{verb} {}", describe(dirs, grant.rule(), grant.dir(), args.session.as_deref()))?;
    out.flush()?;
    warn_about(dirs, &grant).unwrap_or_else(|error| style::warn(format_args!("{error:#}")));
    Ok(ExitCode::SUCCESS)
}

fn warn_about(dirs: &Dirs, grant: &Grant) -> Result<()> {
    if !Path::new(grant.dir()).exists() {
        style::warn(format_args!("the directory {} does not exist yet", dirs.abbreviate(grant.dir())));
    }
    let rule = Rule::new(Decision::Allow, grant.rule())?;
    let mut settings = config::load(dirs, grant.dir(), None, None)?.settings;
    settings.rules.push(rule.clone());
    warnings::about(&rule, &Gate::new(settings, &OsFileSystem)?).for_each(style::warn);
    Ok(())
}

fn list(out: &mut impl Write, dirs: &Dirs, args: &ListArgs) -> Result<ExitCode> {
    let mut entries = grants::list(dirs)?;
    entries.retain(|entry| args.session.is_none() || entry.holds_in(args.session.as_deref()));
    if args.json {
        style::write_json(out, &entries)?;
        return Ok(ExitCode::SUCCESS);
    }
    if entries.is_empty() {
        writeln!(out, "no grants")?;
    }
    entries.sort_by(|a, b| a.dir.cmp(&b.dir));
    for group in entries.chunk_by(|a, b| a.dir == b.dir) {
        writeln!(out, "{STRONG}{}{STRONG:#}", escape(dirs.abbreviate(group[0].dir.as_ref())))?;
        let row = |entry: &Entry| {
            let session = entry.session.as_ref().map(|id| format!("session {id}")).unwrap_or_default();
            [(CODE, entry.rule.to_string()), (DIM, date(entry.added)), (PLAIN, session)]
        };
        style::write_table(out, &group.iter().map(row).collect::<Vec<_>>())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn revoke(out: &mut impl Write, dirs: &Dirs, args: &RevokeArgs) -> Result<ExitCode> {
    // The directory may be a link by now, so the name as typed counts too.
    let real = |dir| dirs::resolve_planned_dir(dir).ok().map(PathBuf::from);
    let names = args.dir.as_deref().map(|dir| [real(dir), std::path::absolute(dir).ok()]);
    let revoked = grants::revoke(dirs, |entry| {
        args.rule.as_ref().is_none_or(|rule| rule.trim() == entry.rule.trim())
            && names.as_ref().is_none_or(|names| names.contains(&Some(entry.dir.as_ref().into())))
            && (args.session.is_none() || args.session == entry.session)
    })?;
    for entry in &revoked {
        writeln!(out, "revoked {}", describe(dirs, &entry.rule, &entry.dir, entry.session.as_deref()))?;
    }
    if revoked.is_empty() && !args.all {
        style::error("no grant matches; `shvet grant list` shows them all");
        return Ok(status::FAILED.into());
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(dirs: &Dirs, rule: &str, dir: &str, session: Option<&str>) -> String {
    let session = session.map(|id| format!(" for session {}", escape(id))).unwrap_or_default();
    format!("{CODE}{}{CODE:#} in {}{session}", escape(rule), escape(dirs.abbreviate(dir)))
}

fn date(seconds: u64) -> String {
    const END_OF_YEAR_9999: u64 = 253_402_300_799;
    let time = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds.min(END_OF_YEAR_9999)));
    time.to_string()[.."YYYY-MM-DD".len()].into()
}
