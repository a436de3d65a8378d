//! The one mapping from a verdict to an answer, for every host.

use std::mem::ManuallyDrop;

use anyhow::Result;
use shvet::{Decision, FileUse, Gate, OsFileSystem, Preset, Scratch, Settings, Verdict, Writes};

use super::answer::Answer;
use super::call::{Action, Call, Mode};
use super::claude::Rules;
use super::file_tools;
use super::location::Location;
use super::opened::Opened;
use super::programs::waits_for_code;
use super::reply::Audience;
use super::watchdog::Watchdog;
use crate::cli::config::Resolved;
use crate::cli::dirs::Dirs;
use crate::cli::log::Entry;
use crate::cli::options::HookOptions;
use crate::cli::store::grants;

/// The session of `doctor`'s samples, which stay out of the log.
pub const SAMPLE_SESSION: &str = "shvet-doctor";

/// An answer, and what to log once it has been given.
type Outcome = (Answer, Option<Entry>);

/// If part of the policy cannot be loaded, what the rest denies is denied, and all else needs a person.
pub fn decide(call: &Call, audience: &mut Audience, dirs: &Dirs, watchdog: &Watchdog) -> Result<Outcome> {
    let location = Location::of(call, dirs);
    let resolved = HookOptions::config(dirs).resolve_partly(location.workspace.clone());
    let lapsed_trust = resolved.lapsed_trust();
    let Resolved { mut settings, writes_chosen, log, headless, fault, .. } = resolved;
    audience.is_headless = headless;
    if headless {
        watchdog.expect_nobody();
    }
    settings.own_files.extend(audience.protocol.host().guarded_files(dirs, call.project_dir()));

    let is_logged = log && call.session.as_deref() != Some(SAMPLE_SESSION);
    let case = Case { call, location: &location, dirs, log_source: is_logged.then(|| audience.protocol.name()) };
    let (mut answer, entry) = match &call.action {
        Action::Command(command) => {
            let is_chosen = writes_chosen || settings.presets.contains(&Preset::Edit);
            if settings.writes == Writes::Workspace && !is_chosen && call.mode != Mode::AcceptEdits {
                settings.writes = Writes::Ask;
            }
            case.command(command, settings)?
        }
        // `writes` is about what commands may write. Whether the agent may edit at all is for the host to say.
        Action::Files { tool, uses } => case.files(tool, uses, Settings { writes: Writes::Workspace, ..settings })?,
    };

    let fault = call.fault.clone().or_else(|| location.fault()).or(fault);
    if let Some(fault) = fault.filter(|_| !matches!(answer, Answer::Deny(_))) {
        answer = Answer::failure(fault);
    }
    match (&mut answer, lapsed_trust) {
        (Answer::NeedsPerson { reason, .. }, Some(lapsed)) => *reason = format!("{reason}. Also, {lapsed}"),
        // The host's own prompt may be about to appear, for a command that used to need none.
        (Answer::NoOpinion, Some(lapsed)) if !audience.is_file_tool => answer = Answer::Remark(lapsed),
        _ => {}
    }
    let told = answer.decision(audience.can_prompt());
    Ok((answer, entry.map(|entry| entry.with_hook(call.mode_name.as_deref(), call.session.as_deref(), told))))
}

struct Case<'a> {
    call: &'a Call,
    location: &'a Location,
    dirs: &'a Dirs,
    /// The host's name, if the call is to be logged.
    log_source: Option<&'static str>,
}

impl Case<'_> {
    fn command(&self, command: &str, mut settings: Settings) -> Result<Outcome> {
        let Self { call, location, dirs, .. } = *self;
        let session = call.session.as_deref();
        let grants_fault = grants::in_force(dirs, session).map(|grants| settings.grants = grants).err();
        let claude = call.claude.as_ref().map(|tool| Rules::load(tool, location, dirs)).unwrap_or_default();
        claude.tighten(&mut settings);
        let may_approve = call.may_approve && location.is_known;
        let to_loosen = (may_approve && claude.can_loosen()).then(|| settings.clone());
        let firm = claude.without_cautions(&settings);

        let (trusted, gate, mut scratch) = (settings.trusted.clone(), lasting_gate(settings)?, Scratch::new());
        let verdict = gate.check(command, &location.cwd, &OsFileSystem, &mut scratch);
        let outcome = |answer, verdict: &Verdict| Ok((answer, self.entry(command, verdict)));
        // A caution is no objection, and its reason may stand in the place of one that is.
        let (firm, mut spare) = (firm.filter(|_| verdict.needs_person()).map(lasting_gate).transpose()?, None);
        let firm =
            firm.as_ref().map(|gate| gate.check(command, &location.cwd, &OsFileSystem, spare.insert(Scratch::new())));
        let own = Answer::objection(firm.as_ref().unwrap_or(&verdict), |_| true, dirs);
        let objection = Answer::denial(&verdict).or_else(|| claude.objection(command, &verdict)).or(own);
        // Grants change only an ask, so only then does it matter that they are lost.
        match (objection, grants_fault.filter(|_| verdict.decision() == Decision::Ask)) {
            (Some(denial @ Answer::Deny(_)), _) => return outcome(denial, &verdict),
            (_, Some(error)) => return outcome(Answer::failure(format_args!("{error:#}")), &verdict),
            (Some(objection), None) => return outcome(objection, &verdict),
            (None, None) => {}
        }
        if may_approve && self.approves(command, &verdict, &claude, &trusted) {
            return outcome(Answer::Allow, &verdict);
        }

        // The host's allow rules and directories come last: they lift no objection, and most calls never need them.
        let Some(mut settings) = to_loosen.filter(|_| !verdict.needs_person()) else {
            return outcome(Answer::NoOpinion, &verdict);
        };
        claude.loosen(&mut settings, dirs);
        let (trusted, gate, mut scratch) = (settings.trusted.clone(), lasting_gate(settings)?, Scratch::new());
        let verdict = gate.check(command, &location.cwd, &OsFileSystem, &mut scratch);
        let is_approved = self.approves(command, &verdict, &claude, &trusted);
        outcome(if is_approved { Answer::Allow } else { Answer::NoOpinion }, &verdict)
    }

    fn approves(&self, command: &str, verdict: &Verdict, claude: &Rules, trusted: &[String]) -> bool {
        let Self { call, location, dirs, .. } = *self;
        verdict.decision() == Decision::Allow
            && verdict.segments().next().is_some()
            && (verdict.is_read_only() || (call.mode != Mode::ReadOnly && !verdict.segments().any(waits_for_code)))
            && claude.agree(command, verdict)
            && Opened::of(location, call.claude.is_some(), dirs).holds(verdict, &location.cwd, trusted)
            && !call.host_objects.is_some_and(|objects| objects(command, verdict))
    }

    /// Only an objection is logged, or reads would push the commands out of the log.
    fn files(&self, tool: &str, uses: &[(FileUse, String)], settings: Settings) -> Result<Outcome> {
        let (gate, cwd) = (lasting_gate(settings)?, &self.location.cwd);
        let Some((answer, (how, path))) = file_tools::objection(uses, &gate, cwd, &OsFileSystem, self.dirs) else {
            return Ok((Answer::NoOpinion, None));
        };
        let entry = self.log_source.and_then(|_| {
            self.entry(
                &format!("{tool}({path})"),
                &gate.check_path(*how, path, cwd, &OsFileSystem, &mut Scratch::new()),
            )
        });
        Ok((answer, entry.map(|entry| entry.of_file_tool(*how))))
    }

    fn entry(&self, what: &str, verdict: &Verdict) -> Option<Entry> {
        Some(Entry::new(self.log_source?, &self.location.cwd, what, verdict))
    }
}

/// The process is about to end, and freeing every rule would take longer than the check.
fn lasting_gate(settings: Settings) -> Result<ManuallyDrop<Gate>> {
    Ok(ManuallyDrop::new(Gate::new(settings, &OsFileSystem)?))
}
