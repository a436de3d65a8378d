//! The one mapping from a verdict to an answer, for every host.

use std::mem::ManuallyDrop;

use anyhow::Result;
use shvet::{Decision, Gate, OsFileSystem, Preset, Reason, Scratch, Verdict, Writes};

use super::call::{Answer, Call, Mode};
use super::claude::Rules;
use super::location::Location;
use super::payload::Protocol;
use super::programs::waits_for_code;
use crate::cli::config::Resolved;
use crate::cli::dirs::Dirs;
use crate::cli::log;
use crate::cli::store::grants;

/// The session of `doctor`'s samples, which stay out of the log.
pub const SAMPLE_SESSION: &str = "shvet-doctor";

/// The answer, and what to log once it has been given.
///
/// If part of the policy cannot be loaded, what the rest denies is denied, and all else needs a person.
pub fn decide(call: &Call, protocol: Protocol, dirs: &Dirs) -> Result<(Answer, Option<log::Entry>)> {
    let location = Location::of(call, dirs);
    let may_approve = call.may_approve && location.is_known;
    let Resolved { mut settings, log, fault, .. } = load(call, protocol, &location, dirs);
    let grants_fault = grants::in_force(dirs, call.session.as_deref()).map(|grants| settings.grants = grants).err();
    let claude = call.claude.as_ref().map(|tool| Rules::load(tool, &location, dirs)).unwrap_or_default();
    claude.tighten(&mut settings);
    if may_approve && grants_fault.is_none() {
        claude.loosen(&mut settings, dirs);
    }

    // The process is about to end, and freeing every rule would take longer than the check.
    let (gate, mut scratch) = (ManuallyDrop::new(Gate::new(settings, &OsFileSystem)?), Scratch::new());
    let verdict = gate.check(&call.command, &location.cwd, &OsFileSystem, &mut scratch);

    // Grants change only an ask, so only then does it matter that they are lost.
    let grants_fault = grants_fault.filter(|_| verdict.decision() == Decision::Ask).map(|error| format!("{error:#}"));
    let fault = call.fault.clone().or_else(|| location.fault()).or(fault).or(grants_fault);
    let answer = match (objection(call, &verdict, &claude, protocol, dirs), fault) {
        (Some(denial @ Answer::Deny(_)), _) => denial,
        (_, Some(fault)) => return Ok((Answer::failure(fault, protocol), None)),
        (Some(prompt), None) => prompt,
        (None, None) if may_approve && is_approvable(call, &verdict) && claude.agree(&call.command, &verdict) => {
            Answer::Allow
        }
        (None, None) => Answer::NoOpinion,
    };
    // Codex sends a call twice if it is about to prompt, and the first time is enough.
    let is_logged = log && call.session.as_deref() != Some(SAMPLE_SESSION) && protocol != Protocol::CodexPrompt;
    Ok((answer, is_logged.then(|| log::Entry::new(protocol.host().name(), &location.cwd, &call.command, &verdict))))
}

fn load(call: &Call, protocol: Protocol, location: &Location, dirs: &Dirs) -> Resolved {
    let mut resolved = crate::cli::options::HookOptions::config(dirs).resolve_partly(location.workspace.clone());
    let settings = &mut resolved.settings;
    settings.own_files.extend(protocol.host().guarded_files(dirs, call.project_dir()));
    let is_chosen = resolved.writes_chosen || settings.presets.contains(&Preset::Edit);
    if settings.writes == Writes::Workspace && !is_chosen && call.mode != Mode::AcceptEdits {
        settings.writes = Writes::Ask;
    }
    resolved
}

/// A deny or a forced prompt. Any other ask is left to the host, whose own rules may allow it.
fn objection(call: &Call, verdict: &Verdict, claude: &Rules, protocol: Protocol, dirs: &Dirs) -> Option<Answer> {
    Answer::denial(verdict).or_else(|| claude.objection(&call.command, verdict, protocol)).or_else(|| {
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
