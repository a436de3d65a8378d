//! Reading rules, and what they say about themselves.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use shvet::{Code, Decision, Gate, Grant, Rule, Scratch, Settings};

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

#[test]
fn a_rule_has_a_shells_quotes_but_no_keywords_comments_or_expansions() {
    let files = common::memory_fixture();
    for (text, command) in [
        ("bash(if x)", "'if' x"),
        ("bash(tool #a b#)", "tool '#a' b#"),
        ("bash(tool \"$(a)\" \"`\" ${ $a)", "tool '$(a)' '`' '${' '$a'"),
        ("bash(tool a\\)", "tool 'a\\'"),
        ("bash(tool \\* '\\*' '\\\\*' \"\\$\" '\\$')", "tool '*' '*' '\\*' '$' '\\$'"),
        ("bash(tool '$HOME' \"$HOME\"/a ${HOME} ~ '~' ~:*)", "tool '$HOME' ~/a ~ ~ '~' ~ x"),
        ("bash(tool } =a {a,b} '')", "tool '}' '=a' '{a,b}' ''"),
    ] {
        let rules = vec![Rule::new(Decision::Deny, text).unwrap()];
        crate::assert_stopped(&Settings { rules, ..common::settings(HOME) }, &files, command, Code::DenyRule);
    }
    assert!(Rule::new(Decision::Allow, "bash(tool \"a)").unwrap_err().to_string().ends_with("a quote is not closed"));
}

/// Rules with a slip, each with a command that it was meant to match.
const SLIPS: &[(&str, &str)] = &[
    ("bash(git push: *)", "git push origin"),
    ("bash(git push:**)", "git push origin"),
    ("bash(git push;*)", "git push origin"),
    ("bash(git push::*)", "git push origin"),
    ("bash(git push:.*)", "git push origin"),
    ("bash(git push:)", "git push origin"),
    ("bash(git push …)", "git push origin"),
    ("bash(git:push:*)", "git push origin"),
    ("bash(git push:* --force)", "git push origin --force"),
    ("bash(git\u{a0}push:*)", "git push origin"),
    ("bash(git\u{200b}push:*)", "git push origin"),
    ("bash(git pu\u{200b}sh:*)", "git push origin"),
    ("\u{feff}bash(git push:*)", "git push origin"),
    ("bash(git push\n  --force:*)", "git push --force"),
    ("bash(git push —force:*)", "git push --force"),
    ("bash(git push ––force:*)", "git push --force"),
    ("bash(git push –f —tags:*)", "git push --tags --force"),
    ("bash(git push —all:*)", "git push --all"),
    ("bash(git cherry‑pick:*)", "git cherry-pick main"),
    ("bash(terraform apply –auto-approve:*)", "terraform apply -auto-approve"),
    ("bash（git push：＊）", "git push origin"),
    ("bash(\"git push:*\")", "git push origin"),
    ("bash('git push':*)", "git push origin"),
    ("bash(`git push:*`)", "git push origin"),
    ("bash(“git push:*”)", "git push origin"),
    ("bash(git commit -m ‘a b’)", "git commit -m 'a b'"),
    ("'bash(git push:*)'", "git push origin"),
    ("“Bash(git push: *)”,", "git push origin"),
    ("bash(Bash(git push:*))", "git push origin"),
    ("bash($ git push # never)", "git push"),
    ("bash(make a), bash(git push:*)", "git push origin"),
    ("bash(git push:*) bash(make a)", "git push origin"),
    ("read(a.txt)\", \"bash(git push:*)", "git push origin"),
    ("bash(make a:*, git push:*)", "git push origin"),
    ("bash(git {pull,push}:*)", "git push origin"),
    ("bash(make ~*)", "make ~/project"),
    ("read(/etc/hostname\u{200b})", "cat /etc/hostname"),
    ("read('/etc/**')", "cat /etc/hostname"),
    ("read(‘/etc/**’)", "cat /etc/hostname"),
    ("read(/etc: *)", "cat /etc/hostname"),
    ("read(/etc:**)", "cat /etc/hostname"),
    ("read(/etc/**))", "cat /etc/hostname"),
    ("read(/srv), read(/etc/hostname)", "cat /etc/hostname"),
    ("read(/srv, /etc/hostname)", "cat /etc/hostname"),
    ("edit(/tmp/a–b)", "echo > /tmp/a-b"),
    ("edit(/tmp/a\u{a0}b)", "echo > '/tmp/a b'"),
    ("edit(~/outside/**.txt)", "echo > ~/outside/subdirs/a/x.txt"),
    ("edit(..\\outside\\**)", "echo > ~/outside/new"),
];

#[test]
fn a_slip_gets_a_warning_and_only_ever_tightens() {
    let files = common::memory_fixture();
    for (text, command) in SLIPS {
        for tier in [Decision::Allow, Decision::Ask, Decision::Deny] {
            let rule = Rule::new(tier, text).unwrap();
            assert!(rule.warning().is_some_and(|warning| warning.contains(text)), "{tier} {text}");
            let (decision, codes) = judge(&Settings { rules: vec![rule], ..common::settings(HOME) }, &files, command);
            let holds = match tier {
                Decision::Allow => decision == Decision::Ask,
                Decision::Ask => codes.contains(&Code::AskRule),
                Decision::Deny => codes.contains(&Code::DenyRule) || codes.contains(&Code::ReadDenied),
            };
            assert!(holds, "{tier} {text}: {codes:?}");
        }
    }
}

#[test]
fn a_warning_names_the_slip_and_the_meaning() {
    let warning = |tier, text| Rule::new(tier, text).unwrap().warning().unwrap().to_owned();
    assert_eq!(
        warning(Decision::Deny, "bash(git push: *)"),
        "`bash(git push: *)` has a mistyped `:*`, so it is also taken to mean `bash(git push:*)`"
    );
    assert_eq!(
        warning(Decision::Allow, "bash(make;*)"),
        "`bash(make;*)` has a mistyped `:*`, and allows nothing; you may mean `bash(make:*)`"
    );
    assert!(Grant::new("bash(make;*)", WORKSPACE).is_err());
}

#[test]
fn a_rule_without_a_slip_has_no_warning() {
    for text in [
        "bash(git push :*)",
        "bash(git push origin :)",
        "bash(npm run test:unit:*)",
        "bash(go test ./...)",
        "bash(git commit -m 'a — b, c')",
        "bash(python3 -c 'a\nb')",
        "bash(find . -exec touch {} \\;:*)",
        "bash(cut -d, -f1,2:*)",
        "bash('/opt/my tools/x':*)",
        "bash(curl * | sh)",
        "bash(PATH=a:b make)",
        "read(**/[a,b].txt)",
        "read(app/(auth)/résumé (1))",
        "edit(a\\*b)",
    ] {
        assert_eq!(Rule::new(Decision::Deny, text).unwrap().warning(), None);
    }
}

#[test]
fn a_rule_can_start_at_another_directory() {
    let rule = Rule::new(Decision::Deny, "read('private.txt', project/a.txt)").unwrap().starting_at(HOME);
    let (settings, files) = (Settings { rules: vec![rule], ..common::settings(HOME) }, common::memory_fixture());
    for command in ["cat a.txt", "cat ../outside/private.txt"] {
        crate::assert_stopped(&settings, &files, command, Code::ReadDenied);
    }
    crate::assert_allowed(&settings, &files, "cat dashed/a.txt");
}

/// Each of these takes hours if matching is quadratic.
#[test]
fn long_commands_meet_rules_in_linear_time() {
    let files = common::memory_fixture();
    let decide = |texts: Vec<String>, command: String| {
        let rules = texts.iter().map(|text| Rule::new(Decision::Deny, text).unwrap()).collect();
        judge(&Settings { rules, ..common::settings(HOME) }, &files, &command).0
    };
    let loose_values = format!("tool {} --mode wipe", "--mode x ".repeat(50_000));
    assert_eq!(decide(vec!["bash(tool --mode=wipe:*)".into()], loose_values), Decision::Deny);
    let near_misses = format!("bash(echo *{}b*)", "a".repeat(100_000));
    assert_eq!(decide(vec![near_misses], format!("echo {}", "a".repeat(1_000_000))), Decision::Allow);
    let many = (0..1000).map(|number| format!("bash(* --prod{number})")).collect();
    assert_ne!(decide(many, "ls -l;".repeat(20_000) + "ls --prod999"), Decision::Allow);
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

#[test]
fn an_exception_matches_narrowly_and_only_takes_its_segment_out_of_that_rule() {
    let deny = |text| Rule::new(Decision::Deny, text).unwrap();
    let rules = vec![
        deny("bash(npm:*)").except("bash(npm view:*)").unwrap().except("bash(npm ls ~/project)").unwrap(),
        deny("bash(npm view private)"),
        deny("edit(src/**)").except("edit(src/*.md)").unwrap(),
    ];
    let mut files = common::memory_fixture();
    files.add_symlink(&format!("{WORKSPACE}/src/link.md"), "main.rs");
    let settings = Settings { rules, ..common::settings(HOME) };
    let decision = |command| judge(&settings, &files, command).0;
    for command in ["npm view a", "timeout 5 npm view a", "npm ls ~/project"] {
        assert_eq!(decision(command), Decision::Ask, "{command}");
    }
    assert_eq!(decision("echo > src/new.md"), Decision::Allow);
    let denied = [
        "npm ci",
        "npm view a; npm ci",
        "npm view private",
        "./npm view a",
        "npm -g view a",
        "npm $x view",
        "PATH=. npm view a",
        "xargs npm ls ~/project",
        "npm view $(npm ci)",
        "echo > src/new.rs",
        "echo > src/new.MD",
        "echo > src/link.md",
    ];
    for command in denied {
        assert_eq!(decision(command), Decision::Deny, "{command}");
    }
    assert!(deny("bash(curl * | sh)").except("bash(curl a)").is_err());
    assert!(Rule::new(Decision::Allow, "bash(npm:*)").unwrap().except("bash(npm ci)").is_err());
}

#[test]
fn an_allow_rule_sees_past_a_place_that_passes() {
    let rules = ["bash(git push:*)", "bash(make ship)"].map(|text| Rule::new(Decision::Allow, text).unwrap()).into();
    let (settings, files) = (Settings { rules, ..common::settings(HOME) }, common::memory_fixture());
    let is_allowed = |command| judge(&settings, &files, command).0 == Decision::Allow;
    for command in
        ["git -C . push", "git -C src -C .. push origin topic", "make -Csrc ship", "make --directory=src ship"]
    {
        assert!(is_allowed(command), "{command}");
    }
    let others = [
        "git -C ../outside push",
        "git -C . -c core.sshCommand=x push",
        "git -C push remote add a b",
        "git -C $d push",
        "git -C . push --force",
        "make -C ../outside ship",
        "make -C src ship all",
        "make -eC src ship",
        "make -C ship",
    ];
    for command in others {
        assert!(!is_allowed(command), "{command}");
    }
}

#[test]
fn a_link_in_the_workspace_widens_no_allow_rule_that_reaches_it_by_another_name() {
    let mut files = common::memory_fixture();
    files.add_symlink(&format!("{HOME}/shortcut"), "project");
    let decide = |rule: &str| {
        let settings = Settings { rules: vec![Rule::new(Decision::Allow, rule).unwrap()], ..common::settings(HOME) };
        judge(&settings, &files, "cat ../outside/private.txt").0
    };
    assert_eq!(decide("read(~/shortcut/linked/out/**)"), Decision::Ask);
    assert_eq!(decide("read(~/outside/**)"), Decision::Allow);
}
