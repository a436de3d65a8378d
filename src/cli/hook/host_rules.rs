//! A host's own rules, for `--host`: commands are judged as its hook would judge them in the host's default mode.

use shvet::{Decision, Settings, Verdict};

use super::answer::Answer;
use super::call::ClaudeTool;
use super::claude::Rules;
use super::host::Host;
use super::location::Location;
use crate::cli::dirs::Dirs;

/// What a gate cannot hold of a host's rules. Only Claude Code has any that shvet reads.
pub struct HostRules(Rules);

/// Adds to `settings` the rules and guarded files of `host`, for a session begun in `cwd`. Make a gate of them, and
/// pass each of its verdicts to [`HostRules::overrule`].
pub fn apply_host_rules(host: Host, settings: &mut Settings, cwd: &str, dirs: &Dirs) -> HostRules {
    settings.own_files.extend(host.guarded_files(dirs, Some(cwd)));
    if host != Host::Claude {
        return HostRules(Rules::default());
    }
    let tool = ClaudeTool { name: "Bash".into(), input: String::new(), heeds_allow_rules: true };
    let rules = Rules::load(&tool, &Location::at(cwd, dirs), dirs);
    rules.tighten(settings);
    rules.loosen(settings, dirs);
    HostRules(rules)
}

impl HostRules {
    /// A stricter decision than the verdict's, and why, where the host's own reading of its rules calls for one.
    pub fn overrule(&self, command: &str, verdict: &Verdict) -> Option<(Decision, String)> {
        let stricter = match self.0.objection(command, verdict) {
            Some(Answer::Deny(reason)) => (Decision::Deny, reason),
            Some(Answer::NeedsPerson { reason, .. }) => (Decision::Ask, reason),
            _ if self.0.agree(command, verdict) => return None,
            _ => (Decision::Ask, "Claude Code's rules, as it reads them, do not allow it".into()),
        };
        (stricter.0 > verdict.decision()).then_some(stricter)
    }
}
