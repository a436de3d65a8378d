//! A project's files that can send a tool elsewhere. Where there are such files, the tool needs `dev` too.

use super::Basis;
use super::access::AccessJudge;
use super::findings::Outcome;
use crate::limits::MAX_TEXT_FILE_BYTES;
use crate::programs::{Preset, ToolSettings};
use crate::text::path;
use crate::world::fs::FileKind;
use crate::world::{Directory, Moment};

/// Docker's and Podman's names, each with any of the endings.
const COMPOSE_STEMS: [&str; 4] = ["compose", "docker-compose", "podman-compose", "container-compose"];
const COMPOSE_ENDINGS: [&str; 4] = [".yaml", ".yml", ".override.yaml", ".override.yml"];
/// Keys that name another file or an address, variables, and what lets YAML spell those otherwise.
const REACHES_FURTHER: [&str; 7] = ["include", "extends", "_file", "$", "\\", "!", "\0"];

pub(super) fn judge(judge: &mut AccessJudge<'_, '_>, start: Directory<'_>, of: ToolSettings) -> Outcome {
    let now = judge.now();
    let may_redirect = |directory| match of {
        ToolSettings::Npm => now.may_exist(&now.tree.child(directory, ".npmrc")),
        ToolSettings::Compose => {
            let reaches_further =
                |stem, ending| may_hold(now, directory, &now.tree.text(&[stem, ending]), &REACHES_FURTHER);
            may_hold(now, directory, ".env", &["COMPOSE_"])
                || COMPOSE_STEMS.iter().any(|stem| COMPOSE_ENDINGS.iter().any(|ending| reaches_further(stem, ending)))
        }
    };
    // Those in home are the user's own.
    let mut directories = path::ancestors(start.real).take_while(|directory| !now.holds_home(directory));
    if !judge.gate.presets.has(Preset::Dev) && (now.earlier.switch_anything() || directories.any(may_redirect)) {
        judge.withhold_catalog(Basis::Withheld("obeys settings of the project's, which only `dev` covers"));
    }
    Outcome::Proven
}

/// Whether the file may have one of these texts in it when the tool starts.
fn may_hold(now: Moment<'_, '_>, directory: &str, name: &str, texts: &[&str]) -> bool {
    let file = now.tree.child(directory, name);
    let is_free_of_them = |contents: &[u8]| {
        str::from_utf8(contents).is_ok_and(|contents| !texts.iter().any(|text| contents.contains(text)))
    };
    now.earlier.touch(&file)
        || match now.tree.kind(&file) {
            Ok(FileKind::Missing) => false,
            Ok(FileKind::File) => !now.tree.read(&file, MAX_TEXT_FILE_BYTES).is_ok_and(|it| is_free_of_them(&it)),
            _ => true,
        }
}
