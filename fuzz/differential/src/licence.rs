//! What a policy lets a command do beyond the default promise, and what it forbids besides. It is worked out from the
//! policy and the command's text, never from a verdict.

use std::path::{Path, PathBuf};

use crate::case::Input;
use crate::layout::WORKSPACE;
use crate::restrictions::Restriction;

/// Where the fixture keeps what `deps` may read, from home.
const DEPENDENCIES: [&str; 3] = [".cargo/registry", "go/pkg/mod", ".claude/skills"];

/// How a command starts that hands code to an interpreter. `dev` lets that only compute, read and print.
const INLINE_CODE: [&str; 4] = ["python3 -c ", "python3 - ", "node -e ", "node -p "];

#[derive(Default)]
pub struct Licence {
    /// Whether `rm -r` may take any tree that it may write, and not only output.
    pub may_remove_trees: bool,
    /// Whether git may bring any file into the project, make a work tree beside it, and pull.
    pub has_everyday_git: bool,
    /// Whether what lies in the temporary directory, but not in or above home, counts as the workspace's.
    pub has_scratch: bool,
    /// Directories outside the workspace that any program may read.
    pub dependencies: Vec<PathBuf>,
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
    pub fn of(Input { command, policy, .. }: &Input, home: &Path) -> Self {
        let is_inline = INLINE_CODE.iter().any(|start| command.starts_with(start));
        let runs_tools = policy.has_preset("dev") && !is_inline || policy.has_preset("remote");
        let mut licence = Self {
            programs_may_write: runs_tools || policy.has_preset("edit"),
            runs_tools,
            has_everyday_git: policy.has_preset("git"),
            has_scratch: policy.has_preset("scratch"),
            dependencies: DEPENDENCIES.iter().filter(|_| policy.has_preset("deps")).map(|it| home.join(it)).collect(),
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
        self.may_remove_trees |= ["rm", "find"].contains(&program);
        self.vouches_for_git |= program == "git" || program.contains("/git-core/");
        self.runs_tools |= program == "make";
    }
}
