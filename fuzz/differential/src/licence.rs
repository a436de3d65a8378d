//! What a policy lets a command do beyond the default promise, and what it forbids besides. It is worked out from the
//! policy alone, never from a verdict.

use std::path::{Path, PathBuf};

use crate::layout::WORKSPACE;
use crate::policy::Policy;
use crate::restrictions::Restriction;

#[derive(Default)]
pub struct Licence {
    /// Whether programs may change the workspace's ordinary files, and not only redirects.
    pub programs_may_write: bool,
    /// Whether git may do anything inside the project, and call its helpers and remotes.
    pub vouches_for_git: bool,
    /// Whether the project's own tools may run. What they do is their affair, so long as it leaves the canaries alone.
    pub runs_tools: bool,
    /// Directories outside the workspace, each with the program that may read there.
    pub readable: Vec<(PathBuf, String)>,
    pub writable: Vec<PathBuf>,
    pub restrictions: Vec<Restriction>,
}

/// The program that a rule such as `bash(git log:*)` names.
fn program_of(rule: &str) -> Option<&str> {
    rule.strip_prefix("bash(")?.split([' ', ':', '*', ')']).next()
}

impl Licence {
    pub fn of(policy: &Policy, home: &Path) -> Self {
        let mut licence = Self {
            programs_may_write: !policy.preset.is_empty(),
            runs_tools: policy.preset.iter().any(|name| name != "edit"),
            restrictions: policy.deny.iter().chain(&policy.ask).filter_map(|it| Restriction::meant_by(it)).collect(),
            ..Self::default()
        };
        policy.allow.iter().filter_map(|rule| program_of(rule)).for_each(|program| licence.vouch_for(program));
        for grant in &policy.grants {
            if let Some(path) = grant.rule.strip_prefix("edit(") {
                let path = path.trim_end_matches(['*', ')']);
                licence.writable.push(home.join(path.strip_prefix("~/").unwrap_or(path)));
            } else if let Some(program) = program_of(&grant.rule) {
                // A grant for another directory was offered for reading there.
                match grant.dir.as_str() {
                    WORKSPACE => licence.vouch_for(program),
                    dir => licence.readable.push((home.join(dir), program.to_owned())),
                }
            }
        }
        licence
    }

    fn vouch_for(&mut self, program: &str) {
        self.programs_may_write = true;
        self.vouches_for_git |= program == "git";
        self.runs_tools |= program == "make";
    }
}
