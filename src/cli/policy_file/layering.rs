//! What one layer of policy may do to another.

use shvet::{Analysis, Decision, Writes};

use super::Policy;

impl Policy {
    /// Takes out, and returns, all that could loosen a policy whose `writes` is `in_force`.
    ///
    /// That includes either `analysis`, since `deep` both allows and denies more than `conservative`, and either
    /// `log`, since one hides decisions and the other writes commands to disk.
    pub fn take_loosening(&mut self, in_force: Writes) -> Self {
        let is_looser = |writes: &mut Writes| match writes {
            // It is the default, but once written out it lets a hook approve `echo x > a` where the host would ask.
            Writes::Workspace => true,
            Writes::Ask => in_force == Writes::Deny,
            Writes::Deny => false,
        };
        Self {
            origin: self.origin.clone(),
            rules: self.rules.extract_if(.., |rule| rule.decision() == Decision::Allow).collect(),
            presets: std::mem::take(&mut self.presets),
            ignore_hazards: std::mem::take(&mut self.ignore_hazards),
            programs: self.programs.take(),
            headless: self.headless.take_if(|headless| !*headless),
            trusted: std::mem::take(&mut self.trusted),
            analysis: self.analysis.take(),
            writes: self.writes.take_if(is_looser),
            log: self.log.take(),
            ..Self::default()
        }
    }

    /// Takes out, and returns, what would undo a choice of the machine's policy, whose last word on each is `machine`.
    pub fn take_overriding(&mut self, machine: &Self) -> Self {
        self.scope.lifts_no_hazard = true;
        Self {
            origin: self.origin.clone(),
            ignore_hazards: self.ignore_hazards.extract_if(.., |code| !machine.ignore_hazards.contains(code)).collect(),
            writes: self.writes.take_if(|own| strictness(*own) < strictness(machine.writes.unwrap_or_default())),
            analysis: self.analysis.take_if(|own| *own != Analysis::Deep && machine.analysis == Some(Analysis::Deep)),
            headless: self.headless.take_if(|own| !*own && machine.headless == Some(true)),
            log: self.log.take_if(|own| !*own && machine.log == Some(true)),
            ..Self::default()
        }
    }

    /// Every entry but the rules and tests, as key and value.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let presets = self.presets.iter().map(|preset| ("preset", preset.to_string()));
        presets
            .chain(self.trusted.iter().map(|dir| ("trusted", dir.clone())))
            .chain(self.ignore_hazards.iter().map(|code| ("ignore_hazards", code.to_string())))
            .chain(self.programs.iter().flat_map(|own| own.entries.keys()).map(|name| ("program", name.clone())))
            .chain(self.headless.map(|headless| ("headless", headless.to_string())))
            .chain(self.analysis.map(|analysis| ("analysis", analysis.to_string())))
            .chain(self.writes.map(|writes| ("writes", writes.to_string())))
            .chain(self.log.map(|log| ("log", log.to_string())))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.settings().is_empty()
    }

    /// Makes relative `read` and `edit` globs start from `dir`, for a file that lies above the workspace:
    /// `edit(*.lock)` in `/work` then means `edit(/work/**/*.lock)`.
    pub fn anchor_at(&mut self, dir: &str) {
        self.scope.start = Some(dir.into());
    }
}

pub fn strictness(writes: Writes) -> Decision {
    match writes {
        Writes::Workspace => Decision::Allow,
        Writes::Ask => Decision::Ask,
        Writes::Deny => Decision::Deny,
    }
}
