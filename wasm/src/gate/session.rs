//! The gate of an instance, and what each export does with them.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::{fmt::Display, mem};

use shvet::{Code, Decision, Gate, Grant, NoFileSystem, Preset, Rule, Scratch, Settings, Verdict};

use super::host::HostFileSystem;
use super::tape::Tape;

#[derive(Default)]
pub struct Session {
    settings: Settings,
    warnings: Vec<String>,
    gate: Option<Gate>,
    files: HostFileSystem,
    scratch: Scratch,
}

impl Session {
    pub fn set(&mut self, name: &str, value: &str, tape: &mut Tape) {
        report(self.apply(name, value), tape);
    }

    pub fn start(&mut self, tape: &mut Tape) {
        let made = Gate::new(mem::take(&mut self.settings), &self.files).map_err(message);
        report(made.map(|gate| self.gate = Some(gate)), tape);
    }

    pub fn grant(&mut self, rule: &str, dir: &str, tape: &mut Tape) {
        let gate = self.gate.as_mut().expect("`start` comes first");
        let grant = Grant::new(rule, dir).map_err(message);
        report(grant.map(|grant| gate.add_grant(grant, &self.files)), tape);
    }

    pub fn judge(&mut self, command: &str, cwd: &str, tape: &mut Tape, answer: fn(Verdict<'_>, &mut Tape)) {
        let gate = self.gate.as_ref().expect("`start` comes first");
        self.files.take_failure();
        let mut verdict = gate.check(command, cwd, &self.files, &mut self.scratch);
        // The host's code has gone wrong, so its other answers are no proof either.
        if self.files.take_failure() && verdict.decision() == Decision::Allow {
            verdict = gate.check(command, cwd, &NoFileSystem, &mut self.scratch);
        }
        answer(verdict, tape);
    }

    pub fn warnings(&self, tape: &mut Tape) {
        tape.record(&self.warnings);
    }

    /// The names are those of the JavaScript options. A list comes one item at a time, and a flag only if it is set.
    fn apply(&mut self, name: &str, value: &str) -> Result<(), String> {
        let Self { settings, warnings, .. } = self;
        match name {
            "workspace" => settings.workspace = Some(value.into()),
            "home" => settings.home = Some(value.into()),
            "presets" => settings.presets.extend(Preset::named(value).map_err(message)?),
            "ignoreHazards" => {
                let hazard = Code::hazards().find(|code| code.name().eq_ignore_ascii_case(value));
                settings.ignore_hazards.push(hazard.ok_or_else(|| ["`", value, "` is not a kind of hazard"].concat())?);
            }
            #[cfg(feature = "policy")]
            "exported" => (*settings, *warnings) = Settings::from_export(value).map_err(message)?,
            #[cfg(feature = "policy")]
            "policy" => warnings.extend(settings.add_policy(value).map_err(message)?),
            #[cfg(not(feature = "policy"))]
            "exported" | "policy" => {
                return Err(["the option `", name, "` needs the module of `shvet/policy`"].concat());
            }
            "temporary" => settings.temporary.push(value.into()),
            "trusted" => settings.trusted.push(value.into()),
            "ownFiles" => settings.own_files.push(value.into()),
            "analysis" => settings.analysis = value.parse().map_err(message)?,
            "writes" => settings.writes = value.parse().map_err(message)?,
            "headless" => settings.headless = true,
            "bsdTools" => settings.bsd_tools = true,
            tier => {
                let rule = Rule::new(tier.parse().map_err(message)?, value).map_err(message)?;
                warnings.extend(rule.warning().map(String::from));
                settings.rules.push(rule);
            }
        }
        Ok(())
    }
}

fn report(outcome: Result<(), String>, tape: &mut Tape) {
    tape.record(&outcome.err().as_deref());
}

fn message(error: impl Display) -> String {
    error.to_string()
}
