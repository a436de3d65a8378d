//! Sweeps over every entry.

use std::collections::{BTreeMap, BTreeSet};

use shvet::Preset;

use crate::programs::loader::Table;
use crate::{Policy, catalog};

/// The classes that an entry has in any of its modes.
pub fn classes(entry: &Table) -> Vec<&str> {
    let options = format!("{} {}", entry.options, entry.unlisted);
    let alone = options.contains(":alone").then(|| if options.contains(":alone-dev") { "dev" } else { "safe" });
    let modes = entry.when.iter().map(|mode| mode.class.as_deref());
    [entry.class.as_deref(), alone].into_iter().chain(modes).flatten().collect()
}

/// Whether it needs `dev` as well as its class.
pub fn needs_dev(entry: &Table) -> bool {
    entry.marks.split_whitespace().any(|mark| mark == "and-dev")
}

/// The preset that an entry's example needs: that of its class, or else of a mode or an option.
fn preset_of(entry: &Table) -> Option<Preset> {
    classes(entry).iter().find_map(|class| class.parse().ok())
}

#[test]
fn every_entry_has_its_examples() {
    for (name, entry) in catalog().iter().filter(|(name, _)| !name.starts_with('@')) {
        let is_covered =
            classes(entry).iter().any(|class| matches!(*class, "safe" | "wrapper") || class.parse::<Preset>().is_ok());
        assert_eq!(entry.allow.is_some(), is_covered, "`{name}` needs an allowed example just if some use is covered");
        assert!(entry.refuse.is_some(), "`{name}` needs a refused example");
    }
}

#[test]
fn allowed_examples_pass_under_their_own_preset() {
    let catalog = catalog();
    let presets_of = |entry| preset_of(entry).into_iter().chain(needs_dev(entry).then_some(Preset::Dev)).collect();
    let mut examples: Vec<(Vec<Preset>, Vec<&str>)> = Vec::new();
    for entry in catalog.values() {
        let presets = presets_of(entry);
        match examples.iter_mut().find(|(known, _)| *known == presets) {
            Some((_, commands)) => commands.extend(entry.allow.as_deref()),
            None => examples.push((presets, entry.allow.as_deref().into_iter().collect())),
        }
    }
    for (presets, commands) in examples {
        Policy::with_presets(&presets).allows(&commands);
    }
}

#[test]
fn examples_of_a_preset_pass_under_no_other() {
    let catalog = catalog();
    for preset in Preset::ALL {
        let is_own = |entry: &&Table| {
            entry.class.as_deref() == Some(preset.name())
                && !entry.marks.contains("or-")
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

/// Where the words of an entry's name end in its example: after `build` in `./gradlew build -q`.
fn end_of_name(name: &str, entry: &Table, example: &str) -> Option<usize> {
    let own = name.rsplit(' ').next().unwrap();
    let names: Vec<_> = entry.also.split_whitespace().chain(entry.aliases.split_whitespace()).chain([own]).collect();
    let mut end = 0;
    example.split(' ').find_map(|word| {
        end += word.len() + 1;
        names
            .contains(&word.rsplit('/').next().unwrap().trim_end_matches('3'))
            .then_some(end - 1)
            .or(names.contains(&word).then_some(end - 1))
    })
}

#[test]
fn an_unlisted_or_unknown_option_is_never_covered() {
    let mut commands = Vec::new();
    let catalog = catalog();
    for (name, entry) in &catalog {
        // These take any word as text, or read it as a format.
        if entry.marks.contains("text-only") || matches!(name.as_str(), "printf" | "test") {
            continue;
        }
        let Some(example) = &entry.allow else { continue };
        let end = end_of_name(name, entry, example).unwrap_or_else(|| panic!("`{example}` does not run `{name}`"));
        let sets =
            entry.options.split_whitespace().filter_map(|word| catalog.get(word).filter(|_| word.starts_with('@')));
        let options = [entry].into_iter().chain(sets).flat_map(|entry| entry.unlisted.split_whitespace());
        let spellings = options.filter(|option| !option.starts_with('@')).flat_map(spellings);
        let (program, rest) = example.split_at(end);
        // The word after the option keeps it from swallowing a word of the example.
        commands.extend(
            spellings
                .chain(["--no-such-option"])
                .flat_map(|option| [format!("{program} {option}{rest}"), format!("{program} {option} a.txt{rest}")]),
        );
    }
    Policy::with_presets(&Preset::ALL).refuses(&commands.iter().map(String::as_str).collect::<Vec<_>>());
}

fn spellings(option: &str) -> impl Iterator<Item = &str> {
    option.split(['=', '[', ':']).next().unwrap().split('|')
}

/// A program that lacks an option may take its value for the subcommand, or the subcommand for its value. So each
/// shared option that may precede one is named in `shared-options.txt`, with why the same subcommand runs.
#[test]
fn an_option_before_a_subcommand_is_shared_only_where_it_has_been_checked() {
    fn expand<'a>(catalog: &'a BTreeMap<String, Table>, list: &'a str) -> Vec<&'a str> {
        let words = list.split_whitespace();
        words
            .flat_map(|word| if word.starts_with('@') { expand(catalog, &catalog[word].options) } else { vec![word] })
            .collect()
    }
    let catalog = catalog();
    let checked = include_str!("shared-options.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let checked: BTreeSet<_> = checked.map(String::from).collect();
    let mut shared = BTreeSet::new();
    for (name, entry) in
        catalog.iter().filter(|(name, _)| catalog.keys().any(|other| other.starts_with(&format!("{name} "))))
    {
        let parents = name.match_indices(' ').map(|(end, _)| &catalog[&name[..end]]);
        let inherited =
            parents.flat_map(|parent| parent.inherit.split_whitespace()).filter(|word| word.starts_with('@'));
        let own = entry.options.split_whitespace().filter(|word| word.starts_with('@') || !entry.also.is_empty());
        let overridden: Vec<_> = entry.unlisted.split_whitespace().flat_map(spellings).collect();
        // An `alone` option is never covered before a subcommand.
        let options =
            own.chain(inherited).flat_map(|word| expand(&catalog, word)).filter(|option| !option.contains(":alone"));
        let options: BTreeSet<_> =
            options.flat_map(spellings).filter(|spelling| !overridden.contains(spelling)).collect();
        if !options.is_empty() {
            let names: Vec<_> = [name.as_str()].into_iter().chain(entry.also.split_whitespace()).collect();
            let (any, names) = (format!("{name}: *"), names.join(", "));
            shared.insert(if checked.contains(&any) {
                any
            } else {
                format!("{names}: {}", Vec::from_iter(options).join(" "))
            });
        }
    }
    let faults: Vec<_> = shared.symmetric_difference(&checked).map(String::as_str).collect();
    assert!(
        faults.is_empty(),
        "check these against each program, then update shared-options.txt:\n{}",
        faults.join("\n")
    );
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
