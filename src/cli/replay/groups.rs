//! Commands that were stopped or still ask, gathered by their cause.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;
use shvet::{Code, Reason};

use crate::cli::dirs::Dirs;
use crate::cli::{mask, style};

const MAX_PART_CHARS: usize = 200;
const MAX_NAME_CHARS: usize = 40;
/// How many directories name a place, from home or the root.
const PLACE_DEPTH: usize = 3;

#[derive(Serialize)]
pub struct Group {
    /// A reason code, a program or a place.
    pub name: String,
    pub count: usize,
    /// The code and the part that asked, in the first of the commands.
    pub code: &'static str,
    pub part: String,
}

#[derive(Default)]
pub struct Groups(HashMap<String, Group>);

impl Groups {
    pub fn add(&mut self, name: String, code: &'static str, part: impl FnOnce() -> String) {
        self.0.entry(name.clone()).or_insert_with(|| Group { name, count: 0, code, part: part() }).count += 1;
    }

    /// The largest first.
    pub fn sorted(self) -> Vec<Group> {
        let mut groups: Vec<_> = self.0.into_values().collect();
        groups.sort_by(|a, b| (Reverse(a.count), &a.name).cmp(&(Reverse(b.count), &b.name)));
        groups
    }
}

/// The place that is read or written, or else the program, or else the reason's code.
pub fn name_of(reason: &Reason, dirs: &Dirs) -> String {
    let name = match (reason.code(), reason.path(), reason.segment().and_then(|segment| segment.words().next())) {
        (Code::ReadOutside | Code::WriteOutside | Code::ForeignRepository, Some(path), _) => {
            let path = Path::new(path);
            let dir = dirs.abbreviate(path.parent().filter(|_| !path.is_dir()).unwrap_or(path));
            dir.split('/').take(PLACE_DEPTH).collect::<Vec<_>>().join("/")
        }
        (Code::Unlisted | Code::Launcher, _, Some(program)) => program.into(),
        (code, ..) => code.name().into(),
    };
    style::shorten(&name, MAX_NAME_CHARS)
}

/// The simple command that a reason is about, or else the text that it points at.
pub fn part_of(command: &str, reason: Option<&Reason>) -> String {
    let span = reason.map(|reason| reason.segment().map_or(reason.span(), |segment| segment.span()));
    let part = span.and_then(|span| command.get(span.range())).filter(|part| !part.trim().is_empty());
    mask::credentials(&style::shorten(part.unwrap_or(command).trim(), MAX_PART_CHARS))
}
