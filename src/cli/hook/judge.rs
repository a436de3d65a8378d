//! The one mapping from a verdict to an answer, for every host.

use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::Result;
use shvet::{Code, Decision, Gate, OsFileSystem, Preset, Reason, Scratch, Segment, Settings, Verdict, Writes};

use super::call::{Answer, Call, Mode, is_among, program_name};
use super::claude::Rules;
use super::payload::Protocol;
use crate::cli::config::{self, Resolved};
use crate::cli::dirs::Dirs;
use crate::cli::store::grants;
use crate::cli::{log, style};

/// The session of `doctor`'s samples, which stay out of the log.
pub const SAMPLE_SESSION: &str = "shvet-doctor";

/// Programs that run what is typed to them when they have no operand. Hosts do not show a hook what is typed later.
const INTERPRETERS: &str = "bun deno ghci irb ipython julia lua node perl php pwsh pypy python R ruby tclsh";

pub fn judge(call: &Call, protocol: Protocol, dirs: &Dirs) -> Result<Answer> {
    let place = Place::of(call, dirs);
    // The process is about to end, and freeing every rule would take longer than the check.
    let mut scratch = ManuallyDrop::new(Scratch::new());
    let load = || load(call, protocol, &place, dirs);
    let Resolved { mut settings, log, .. } = match load() {
        Ok(resolved) => resolved,
        Err(error) => return shipped_denial(call, &place, dirs).ok_or(error),
    };
    let claude = call.claude.as_ref().map(|tool| Rules::load(tool, &place, dirs)).unwrap_or_default();
    claude.tighten(&mut settings);
    let mut gate = ManuallyDrop::new(Gate::new(settings, &OsFileSystem)?);
    let mut verdict = gate.check(&call.command, place.cwd, &OsFileSystem, &mut scratch);
    // Grants take longer to read than a check takes, and only an ask can gain by them.
    let grants = || grants::in_force(dirs, call.session.as_deref());
    if verdict.decision() == Decision::Ask {
        grants()?.into_iter().for_each(|grant| gate.add_grant(grant, &OsFileSystem));
        verdict = gate.check(&call.command, place.cwd, &OsFileSystem, &mut scratch);
    }
    if log && call.session.as_deref() != Some(SAMPLE_SESSION) && protocol != Protocol::CodexPrompt {
        // Codex has sent this call once already. A full disk must not change the answer.
        log::record(dirs, protocol.host().name(), place.cwd, &call.command, &verdict).unwrap_or_else(style::warn);
    }
    if let Some(objection) = objection(call, &verdict, &claude, protocol, dirs) {
        return Ok(objection);
    }
    if !call.may_approve || !place.is_known {
        return Ok(Answer::NoOpinion);
    }

    let approves = |verdict: &Verdict| is_approvable(call, verdict) && claude.agree(&call.command, verdict);
    let mut is_approved = approves(&verdict);
    // Allow rules come second, so that they lift no objection, and most calls never read Claude Code's record of trust.
    if verdict.decision() == Decision::Ask && !verdict.is_opaque() && claude.can_loosen() {
        let mut settings = Settings { grants: grants()?, ..load()?.settings };
        claude.tighten(&mut settings);
        claude.loosen(&mut settings, dirs);
        let gate = Gate::new(settings, &OsFileSystem)?;
        is_approved = approves(&gate.check(&call.command, place.cwd, &OsFileSystem, &mut scratch));
    }
    Ok(if is_approved { Answer::Allow } else { Answer::NoOpinion })
}

/// Where a call is judged.
pub struct Place<'a> {
    /// The project stands in for an unknown directory: a good guess to object by, never to approve by.
    pub cwd: &'a str,
    is_known: bool,
    pub project: &'a str,
    pub workspace: Option<String>,
}

impl<'a> Place<'a> {
    fn of(call: &'a Call, dirs: &Dirs) -> Self {
        let absolute = |dir: &'a Option<String>| dir.as_deref().filter(|dir| dir.starts_with('/'));
        let (cwd, project) = (absolute(&call.cwd), absolute(&call.project));
        // Hosts differ on whether `..` after a link leaves the link or its target.
        let is_known = cwd.is_some_and(|cwd| cwd.split('/').all(|name| name != "..") && Path::new(cwd).is_dir());
        let (cwd, project) = (cwd.or(project).unwrap_or(""), project.or(cwd).unwrap_or(""));
        // A session begun at home has no workspace until it enters a directory below.
        let below = || config::default_workspace(dirs, cwd).filter(|dir| Path::new(dir).starts_with(project));
        let workspace = config::default_workspace(dirs, project).or_else(below);
        Self { cwd, is_known, project, workspace }
    }
}

fn load(call: &Call, protocol: Protocol, place: &Place, dirs: &Dirs) -> Result<Resolved> {
    let mut resolved = config::Config::without_grants(dirs)?.resolve(place.workspace.clone())?;
    let settings = &mut resolved.settings;
    settings.own_files.extend(protocol.host().guarded_files(dirs, Some(place.project).filter(|dir| !dir.is_empty())));
    let is_chosen = resolved.writes_chosen || settings.presets.contains(&Preset::Edit);
    if settings.writes == Writes::Workspace && !is_chosen && call.mode != Mode::AcceptEdits {
        settings.writes = Writes::Ask;
    }
    Ok(resolved)
}

/// A broken policy means a prompt, but what the shipped rules deny stays denied.
fn shipped_denial(call: &Call, place: &Place, dirs: &Dirs) -> Option<Answer> {
    let settings = Settings { workspace: place.workspace.clone(), home: dirs.home.clone(), ..Settings::default() };
    let gate = Gate::new(settings, &OsFileSystem).ok()?;
    denial(&gate.check(&call.command, place.cwd, &OsFileSystem, &mut Scratch::new()))
}

fn denial(verdict: &Verdict) -> Option<Answer> {
    let reason = || verdict.reasons().next().map_or_else(String::new, |reason| reason.to_string());
    (verdict.decision() == Decision::Deny).then(|| Answer::deny(reason()))
}

/// A deny or a forced prompt. Any other ask is left to the host, whose own rules may allow it.
fn objection(call: &Call, verdict: &Verdict, claude: &Rules, protocol: Protocol, dirs: &Dirs) -> Option<Answer> {
    denial(verdict).or_else(|| claude.objection(&call.command, verdict, protocol)).or_else(|| {
        let reason = verdict.reasons().find(|reason| reason.needs_person() && !Rules::is_caution(reason))?;
        Some(Answer::needs_person(reason, remedy(&reason, dirs), protocol))
    })
}

fn remedy(reason: &Reason, dirs: &Dirs) -> String {
    let policy = dirs.policy_file().map(|path| dirs.abbreviate(path)).unwrap_or_default();
    match (reason.rule(), reason.lifting_rule()) {
        (Some(rule), _) => {
            format!("run it, or to take the rule `{}` out of {}", rule.text(), rule.origin().unwrap_or(&policy))
        }
        (None, Some(rule)) => format!("run it, or to add `{rule}` to `allow` in {policy}"),
        (None, None) => "run it".into(),
    }
}

fn is_approvable(call: &Call, verdict: &Verdict) -> bool {
    verdict.decision() == Decision::Allow
        && verdict.segments().next().is_some()
        && (verdict.is_read_only() || (call.mode != Mode::ReadOnly && !verdict.segments().any(waits_for_code)))
        && !call.host_objects.as_ref().is_some_and(|objects| objects(call, verdict))
}

fn waits_for_code(segment: Segment) -> bool {
    let program = program_name(segment.words().next().unwrap_or(""));
    let is_known_safe = segment.basis().is_some_and(|basis| basis.code() == Code::KnownSafe);
    if is_known_safe || !is_among(program, INTERPRETERS) {
        return false;
    }
    let options = || segment.words().skip(1).take_while(|word| word.starts_with('-'));
    let has_work = segment.words().count() > 1 + options().count() || options().any(|word| word == "--version");
    // To Perl and Ruby, `-i` means in place.
    let has_i = |option: &str| !option.starts_with("--") && option.contains('i') && !is_among(program, "perl ruby");
    !has_work || options().any(|option| matches!(option, "-" | "--interactive") || has_i(option))
}
