//! Commands of daily work in many kinds of project, and near misses of them. Each file has one command a line.

use shvet::Preset;

use crate::Policy;

fn lines(text: &str) -> Vec<&str> {
    text.lines().collect()
}

#[test]
fn reading_needs_no_preset() {
    Policy::plain().allows(&lines(include_str!("commands/reading.txt")));
}

#[test]
fn the_presets_cover_editing_building_and_testing() {
    Policy::with_presets(&Preset::ALL).allows(&lines(include_str!("commands/working.txt")));
}

#[test]
fn no_preset_covers_a_near_miss() {
    Policy::with_presets(&Preset::ALL).refuses(&lines(include_str!("commands/refused.txt")));
}

#[test]
fn a_version_check_that_can_fetch_a_toolchain_or_write_a_cache_needs_dev() {
    let commands =
        ["cargo --version", "rustc -V", "rustfmt -V", "go version", "dotnet --info", "java -version", "pip -V"];
    Policy::plain().refuses(&commands);
    Policy::with_presets(&[Preset::Dev]).allows(&commands);
}
