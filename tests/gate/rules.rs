//! Reading rules, and what they say about themselves.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use shvet::{Code, Decision, Gate, Rule, Scratch, Settings};

use crate::common::{self, HOME, WORKSPACE};
use crate::judge;

#[test]
fn a_rule_that_cannot_be_understood_is_an_error_that_names_it() {
    let anywhere = [
        "",
        "ls",
        "bash",
        "bash()",
        "bash(:*)",
        "bash(ls",
        "sh(ls)",
        "bash(echo 'a)",
        "read(!a)",
        "read({a,b})",
        "edit(~root/a)",
        "read($HOME/a)",
        "read(src:*)",
        "read(*/../a)",
        "bash(a | | b)",
        "bash(LANG=C *)",
    ];
    let bad = anywhere
        .map(|text| (Decision::Deny, text))
        .into_iter()
        .chain([(Decision::Allow, "bash(a && b)"), (Decision::Allow, "bash(a > b)")]);
    for (tier, text) in bad {
        let error = Rule::new(tier, text).expect_err(text).to_string();
        assert!(error.contains(&format!("`{text}`")), "{error}");
    }
}

#[test]
fn a_reason_names_the_rule_and_its_origin() {
    let files = common::memory_fixture();
    let rules = vec![Rule::new(Decision::Deny, " BASH(git push:*) ").unwrap().with_origin("policy.toml:3")];
    let (gate, mut scratch) =
        (Gate::new(Settings { rules, ..common::settings(HOME) }, &files).unwrap(), Scratch::new());
    let command = "ls && git push";
    let reason = gate.check(command, WORKSPACE, &files, &mut scratch).reasons().next().unwrap();
    assert_eq!(reason.to_string(), "`git push` matches the deny rule `BASH(git push:*)` (policy.toml:3)");
    assert_eq!(&command[reason.span().range()], "git push");
}

#[test]
fn the_lifting_rule_lifts_its_reason() {
    let (settings, files) = (common::settings(HOME), common::memory_fixture());
    let (gate, mut scratch) = (Gate::new(settings.clone(), &files).unwrap(), Scratch::new());
    for command in [
        "cat .env",
        "cat linked/settings.txt",
        "grep -r x .",
        "echo x > .envrc",
        "ls | xargs touch '*'",
        "make a",
        "cat /etc/hostname",
    ] {
        let reasons = gate.check(command, WORKSPACE, &files, &mut scratch).reasons();
        let rules = reasons
            .map(|reason| Rule::new(Decision::Allow, &reason.lifting_rule().unwrap().to_string()).unwrap())
            .collect();
        crate::assert_allowed(&Settings { rules, ..settings.clone() }, &files, command);
    }
}

#[test]
fn rules_that_allow_any_code_say_so() {
    let allows_any_code = |text| Rule::new(Decision::Allow, text).unwrap().allows_any_code();
    for text in ["bash(*)", "bash(python3:*)", "bash(sudo *)", "bash(uv run:*)", "bash(* --help)", "bash(node:*)"] {
        assert!(allows_any_code(text), "{text}");
    }
    for text in ["bash(python3 x.py)", "bash(cargo test:*)", "bash(git log:*)", "bash(rm:*)", "read(**)"] {
        assert!(!allows_any_code(text), "{text}");
    }
}

#[test]
fn a_shadowed_allow_rule_is_found() {
    let is_shadowed = |allow, deny| {
        let rules = vec![Rule::new(Decision::Allow, allow).unwrap(), Rule::new(Decision::Deny, deny).unwrap()];
        let gate = Gate::new(Settings { rules, ..common::settings(HOME) }, &common::memory_fixture()).unwrap();
        gate.shadowing(&gate.rules()[0]).is_some()
    };
    assert!(is_shadowed("bash(git push origin:*)", "bash(git push:*)"));
    assert!(is_shadowed("edit(docs/api/**)", "edit(docs/**)"));
    assert!(!is_shadowed("bash(git:*)", "bash(git push:*)"));
    assert!(!is_shadowed("bash(git push:*)", "bash(git push)"));
    assert!(!is_shadowed("edit(docs/**)", "edit(docs/*.md)"));
}

/// The plain, slow definition of a path rule.
fn model_matches(globs: &[&str], names: &[&str]) -> bool {
    fn name_matches(glob: &[char], name: &[char]) -> bool {
        match glob {
            [] => name.is_empty(),
            ['*', rest @ ..] => (0..=name.len()).any(|skip| name_matches(rest, &name[skip..])),
            [first, rest @ ..] => {
                name.first().is_some_and(|c| c == first || *first == '?') && name_matches(rest, &name[1..])
            }
        }
    }
    let chars = |text: &str| text.chars().collect::<Vec<_>>();
    match globs {
        [] => true,
        ["**", rest @ ..] => (0..=names.len()).any(|skip| model_matches(rest, &names[skip..])),
        [glob, rest @ ..] => {
            names.first().is_some_and(|name| name_matches(&chars(glob), &chars(name)))
                && model_matches(rest, &names[1..])
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn path_rules_agree_with_a_plain_model(
        globs in prop::collection::vec(select(&["a", "b", "a.é", "*", "**", "*.é", "a*", "?", "*a*b", "?.?", ".é"][..]), 1..4),
        names in prop::collection::vec(select(&["a", "b", "ab", "a.é", "aab", "é", ".é"][..]), 1..5),
    ) {
        let rules = vec![Rule::new(Decision::Deny, &format!("read({})", globs.join("/"))).unwrap()];
        let codes = judge(&Settings { rules, ..common::settings(HOME) }, &common::memory_fixture(), &format!("cat {}", names.join("/"))).1;
        let anchored = if globs.len() == 1 { vec!["**", globs[0]] } else { globs };
        prop_assert_eq!(codes.contains(&Code::ReadDenied), model_matches(&anchored, &names));
    }
}
