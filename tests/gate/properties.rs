//! Properties of every command, over a seeded mix of the corpus's commands and fragments of shell.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use shvet::{
    Analysis, Decision, Gate, Grant, MemoryFileSystem, Preset, Rule, Scratch, Settings, Verdict, Writes, quote,
};

use crate::common::{self, HOME, WORKSPACE};

static FILES: LazyLock<MemoryFileSystem> = LazyLock::new(common::memory_fixture);
static COMMANDS: LazyLock<Vec<String>> =
    LazyLock::new(|| common::cases().iter().map(|case| case.command().into()).collect());

const PROGRAMS: &[&str] = &[
    "ls",
    "cat",
    "grep -r x",
    "make",
    "cargo test",
    "cp",
    "mv",
    "rm -r",
    "deploy",
    "git log",
    "cd",
    "FOO=1 make",
    "sudo make",
    "echo",
    "tee",
    "env -C src",
    "bash",
];
const WORDS: &[&str] = &[
    "a.txt",
    "src",
    "..",
    "../outside",
    "../outside/private.txt",
    "~/outside/subdirs/*",
    "src/*.rs",
    "linked/out",
    "linked/private.txt",
    "'a b'",
    "'*'",
    "\\\\",
    "\"it's\"",
    "-v",
    "--x=../outside/y",
    "/tmp/new",
    "'/tmp/a [b] {c,d} '",
    ">out",
    ">../outside/o",
    "<../outside/private.txt",
    "{a,b}",
    "$'a\\tb'",
    "é",
    "''",
    "a:*",
    "'~'",
    "$HOME",
    "$?",
    "'a\nb'",
];
const FRAGMENTS: &[&str] = &[
    "\"", "'", "$(", ")", "`", "${", "}", "\\", "\n", "<<E\n", "((", "[[", "é", "\0", "$", "{", ",", "~", "=", "*",
    "&>", ";", "|",
];

fn built_command() -> impl Strategy<Value = String> {
    let simple = (select(PROGRAMS), prop::collection::vec(select(WORDS), 0..4))
        .prop_map(|(program, words)| format!("{program} {}", words.join(" ")));
    prop::collection::vec((simple, select(&["; ", " && ", " || ", " | "][..])), 1..4)
        .prop_map(|parts| parts.iter().map(|(simple, joint)| format!("{simple}{joint}")).collect::<String>() + "true")
}

fn command() -> impl Strategy<Value = String> {
    let case = || select(COMMANDS.as_slice());
    let damaged = (case(), select(FRAGMENTS), any::<prop::sample::Index>()).prop_map(|(mut command, fragment, at)| {
        let boundaries: Vec<_> = command.char_indices().map(|(at, _)| at).collect();
        command.insert_str(*at.get(&boundaries), fragment);
        command
    });
    prop_oneof![built_command(), damaged, (case(), case()).prop_map(|(one, other)| format!("{one}\n{other}")), case()]
}

fn settings() -> impl Strategy<Value = Settings> {
    (any::<[bool; 4]>()).prop_map(|[deep, presets, asks, bsd_tools]| Settings {
        analysis: if deep { Analysis::Deep } else { Analysis::Conservative },
        presets: if presets { Preset::ALL.to_vec() } else { Vec::new() },
        writes: if asks { Writes::Ask } else { Writes::Workspace },
        bsd_tools,
        ..common::settings(HOME)
    })
}

fn check<T>(settings: &Settings, command: &str, look: impl FnOnce(Verdict<'_>) -> T) -> T {
    let gate = Gate::new(settings.clone(), &*FILES).unwrap();
    look(gate.check(command, WORKSPACE, &*FILES, &mut Scratch::new()))
}

fn decide(settings: &Settings, command: &str) -> Decision {
    check(settings, command, |verdict| verdict.decision())
}

fn offers(verdict: Verdict<'_>, wider: bool) -> Vec<Grant> {
    let rule = |offer: &shvet::Offer<'_>| {
        offer.prefix().filter(|_| wider).map_or(offer.exact().to_string(), |prefix| prefix.to_string())
    };
    verdict.grants().map(|offer| Grant::new(&rule(&offer), offer.dir()).unwrap()).collect()
}

fn quoted(words: &[String]) -> String {
    words.iter().fold("deploy".into(), |command, word| format!("{command} {}", quote(word)))
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gets_a_whole_answer_with_spans_on_character_boundaries(
        command in prop_oneof![command(), any::<String>(), prop::collection::vec(select(FRAGMENTS), 0..12).prop_map(|parts| parts.concat())],
        settings in settings(),
    ) {
        check(&settings, &command, |verdict| {
            assert!(verdict.decision() == Decision::Allow || verdict.reasons().next().is_some());
            assert!(verdict.reasons().all(|reason| !reason.to_string().is_empty()));
            let spans = verdict.reasons().map(|reason| reason.span()).chain(verdict.segments().map(|segment| segment.span()));
            assert!(spans.into_iter().all(|span| command.get(span.range()).is_some()));
        });
    }

    #[test]
    fn a_deny_or_ask_rule_never_allows_more(
        command in command(),
        settings in settings(),
        tier in select(&[Decision::Ask, Decision::Deny][..]),
        rule in select(&["bash(ls:*)", "bash(rm -r *)", "bash(* a.txt)", "bash(cat * | *)", "read(*.txt)", "read(src/**)", "edit(**)"][..]),
    ) {
        let stricter = Settings { rules: vec![Rule::new(tier, rule).unwrap()], ..settings.clone() };
        prop_assert!(decide(&stricter, &command) >= decide(&settings, &command));
    }

    #[test]
    fn keeping_the_grants_on_offer_allows_the_command(command in command(), settings in settings(), wider: bool) {
        let (grants, is_grantable) = check(&settings, &command, |verdict| {
            (offers(verdict, wider), verdict.decision() == Decision::Ask && !verdict.is_one_shot())
        });
        prop_assert_eq!(is_grantable, !grants.is_empty());
        if is_grantable {
            prop_assert_eq!(decide(&Settings { grants: grants.clone(), ..settings }, &command), Decision::Allow, "{:?}", grants);
        }
    }

    #[test]
    fn an_exact_grant_matches_only_its_own_words(
        own in prop::collection::vec("[a*:?\\\\' \"~$\\[\\]]{0,3}", 0..3),
        other in prop::collection::vec("[a*:?\\\\' \"~$\\[\\]]{0,3}", 0..3),
    ) {
        let plain = common::settings(HOME);
        let granted = Settings { grants: check(&plain, &quoted(&own), |verdict| offers(verdict, false)), ..plain };
        prop_assert_eq!(decide(&granted, &quoted(&own)), Decision::Allow);
        prop_assert_eq!(decide(&granted, &quoted(&other)) == Decision::Allow, own == other);
    }

    #[test]
    fn a_trailing_slash_changes_nothing_about_a_glob(
        program in select(&["ls -d", "cat", "echo", "deploy", "grep -r x", "du -s", "for f in"][..]),
        directory in select(&["subdirs/", "linked/", "../outside/subdirs/", "~/outside/", "artifacts/*/", "missing/"][..]),
        name in select(&["*", "?", "[ab]", "a*"][..]),
        rule in select(&["bash(make)", "bash(ls:*)", "read(subdirs/a)"][..]),
        tier in select(&[Decision::Allow, Decision::Deny][..]),
        settings in settings(),
    ) {
        let settings = Settings { rules: vec![Rule::new(tier, rule).unwrap()], ..settings };
        let answer = |slashes: &str| {
            let end = if program == "for f in" { "; do true; done" } else { "" };
            check(&settings, &format!("{program} {directory}{name}{slashes}{end}"), |verdict| {
                (verdict.decision(), verdict.is_one_shot(), verdict.grants().map(|offer| offer.dir().to_owned()).collect::<Vec<_>>())
            })
        };
        prop_assert_eq!(answer("/"), answer(""));
        prop_assert_eq!(answer("//"), answer(""));
    }

    #[test]
    fn deep_allows_and_denies_whatever_conservative_does(command in command(), settings in settings()) {
        let settings = Settings { rules: vec![Rule::new(Decision::Deny, "bash(rm -r:*)").unwrap()], ..settings };
        let conservative = decide(&Settings { analysis: Analysis::Conservative, ..settings.clone() }, &command);
        if conservative != Decision::Ask {
            prop_assert_eq!(decide(&Settings { analysis: Analysis::Deep, ..settings }, &command), conservative);
        }
    }

    #[test]
    fn a_used_scratch_answers_like_a_new_one(earlier in command(), command in command(), settings in settings()) {
        let (gate, mut scratch) = (Gate::new(settings.clone(), &*FILES).unwrap(), Scratch::new());
        let json = |verdict: Verdict<'_>| serde_json::to_string(&verdict).unwrap();
        gate.check(&earlier, WORKSPACE, &*FILES, &mut scratch);
        prop_assert_eq!(json(gate.check(&command, WORKSPACE, &*FILES, &mut scratch)), check(&settings, &command, json));
    }
}
