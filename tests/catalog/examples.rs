//! Sweeps over every entry.

use shvet::Preset;

use crate::source::Entry;
use crate::{Policy, catalog};

/// The classes that an entry has in any of its modes.
pub fn classes(entry: &Entry) -> Vec<&str> {
    let options = format!("{} {}", entry.options, entry.unlisted);
    let alone = options.contains(":alone").then(|| if options.contains(":alone-dev") { "dev" } else { "safe" });
    let modes = entry.when.iter().map(|mode| mode.class.as_deref());
    [entry.class.as_deref(), alone].into_iter().chain(modes).flatten().collect()
}

#[test]
fn every_entry_has_its_examples() {
    for (name, entry) in catalog().iter().filter(|(name, _)| !name.starts_with('@')) {
        let is_covered =
            classes(entry).iter().any(|class| matches!(*class, "safe" | "wrapper" | "edit" | "dev" | "remote"));
        assert_eq!(entry.allow.is_some(), is_covered, "`{name}` needs an allowed example just if some use is covered");
        assert!(entry.refuse.is_some(), "`{name}` needs a refused example");
    }
}

#[test]
fn allowed_examples_pass_under_their_own_preset() {
    let catalog = catalog();
    for preset in [None].into_iter().chain(Preset::ALL.map(Some)) {
        let preset_of = |entry: &Entry| classes(entry).iter().find_map(|class| class.parse::<Preset>().ok());
        let entries = catalog.values().filter(|entry| preset_of(entry) == preset);
        let examples: Vec<_> = entries.filter_map(|entry| entry.allow.as_deref()).collect();
        assert!(!examples.is_empty());
        Policy::with_presets(preset.as_slice()).allows(&examples);
    }
}

#[test]
fn examples_of_a_preset_pass_under_no_other() {
    let catalog = catalog();
    for preset in Preset::ALL {
        let is_own = |entry: &&Entry| {
            entry.class.as_deref() == Some(preset.name())
                && entry.when.iter().all(|mode| mode.class.as_deref() != Some("safe"))
        };
        let examples: Vec<_> = catalog.values().filter(is_own).filter_map(|entry| entry.allow.as_deref()).collect();
        let others: Vec<_> = Preset::ALL.into_iter().filter(|other| *other != preset).collect();
        Policy::with_presets(&others).refuses(&examples);
    }
}

#[test]
fn refused_examples_pass_under_no_preset() {
    let catalog = catalog();
    let examples: Vec<_> = catalog.values().filter_map(|entry| entry.refuse.as_deref()).collect();
    Policy::with_presets(&Preset::ALL).refuses(&examples);
}

#[test]
fn an_unlisted_or_unknown_option_is_never_covered() {
    let mut commands = Vec::new();
    for (name, entry) in &catalog() {
        // These take any word as text, or read it as a format.
        if name.starts_with('@') || entry.marks.contains("text-only") || matches!(name.as_str(), "printf" | "test") {
            continue;
        }
        let options =
            entry.unlisted.split_whitespace().filter(|option| !option.starts_with('@') && !option.ends_with(":alone"));
        let spellings = options.flat_map(|option| option.split(['=', '[', ':']).next().unwrap().split('|'));
        commands.extend(spellings.chain(["--no-such-option"]).map(|option| format!("{name} {option} a.txt")));
    }
    Policy::with_presets(&Preset::ALL).refuses(&commands.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn no_reader_prints_a_secret_or_an_outside_file() {
    let mut commands = Vec::new();
    for (name, entry) in catalog().iter().filter(|(_, entry)| entry.operands.as_deref() == Some("read*")) {
        let parents = name.rsplit_once(' ').map_or("", |(parents, _)| parents);
        for program in entry.also.split_whitespace().map(|also| format!("{parents} {also}")).chain([name.clone()]) {
            commands.extend([".env", "-- linked/private.txt", "a.txt .e*"].map(|words| format!("{program} {words}")));
        }
    }
    Policy::with_presets(&Preset::ALL).refuses(&commands.iter().map(String::as_str).collect::<Vec<_>>());
}
