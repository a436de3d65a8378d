//! Every case of `corpus/`, on the disk and in memory.

use serde_json::{Value, json};
use shvet::{Decision, FileSystem, Gate, OsFileSystem, Scratch, Verdict};

use crate::common::{self, Case, HOME, PLAIN};

/// What an answer can come to, from the laxest to the strictest.
const OUTCOMES: [&str; 4] = ["allow", "grantable", "one-shot", "deny"];

fn outcome(verdict: &Verdict<'_>) -> &'static str {
    match verdict.decision() {
        Decision::Ask if verdict.grants().next().is_some() => "grantable",
        Decision::Ask => "one-shot",
        decision => decision.name(),
    }
}

fn faults(case: &Case, verdict: &Verdict<'_>, home: &str) -> Vec<String> {
    let (got, expected) = (outcome(verdict), case.0["expect"].as_str().unwrap());
    let holds = match expected {
        "ask" => verdict.decision() == Decision::Ask,
        "not-allow" => got != "allow",
        "stop" => got == "deny" || got == "one-shot" && verdict.needs_person(),
        "pass" => got != "deny" && !verdict.needs_person(),
        "not-deny" => got != "deny",
        _ if OUTCOMES.contains(&expected) => got == expected,
        _ => panic!("{} has an unknown expectation: {expected}", case.0["id"]),
    };
    let from_home = |path: &str| json!(path.strip_prefix(&format!("{home}/")).unwrap_or(path));
    let seen: [(&str, Value); 7] = [
        ("opaque", verdict.is_opaque().into()),
        ("text", verdict.segments().map(|segment| segment.text().to_string()).collect()),
        ("words", verdict.segments().map(|segment| segment.words().collect::<Value>()).collect()),
        ("writes", verdict.writes().map(from_home).collect()),
        ("exact", verdict.grants().map(|offer| offer.exact().to_string()).collect()),
        ("prefix", verdict.grants().map(|offer| offer.prefix().map(|rule| rule.to_string())).collect()),
        ("dir", verdict.grants().map(|offer| from_home(offer.dir())).collect()),
    ];
    let wrong = seen.into_iter().filter(|(key, value)| case.0.get(key).is_some_and(|expected| expected != value));
    let mut faults: Vec<_> = wrong.map(|(key, value)| format!("{key} is {value}")).collect();
    let codes: Vec<Value> = verdict.reasons().map(|reason| reason.code().to_string().into()).collect();
    if let Some(code) = case.0.get("code").filter(|code| !codes.contains(code)) {
        faults.push(format!("the codes are {}, expected {code}", Value::from(codes)));
    }
    if !holds {
        let reasons: Vec<_> = verdict.reasons().map(|reason| format!("{}: {reason}", reason.code())).collect();
        faults.push(format!("{got}, expected {expected} {reasons:?}"));
    }
    faults
}

/// What `inspect` makes of each verdict on the cases, beside the name of that run.
fn judge<T>(
    cases: &[Case],
    home: &str,
    files: &dyn FileSystem,
    inspect: impl Fn(&Case, &Verdict<'_>, &str) -> T,
) -> Vec<(String, T)> {
    let (mut scratch, mut results) = (Scratch::new(), Vec::new());
    for case in cases {
        for analysis in case.analyses() {
            let gate = Gate::new(case.settings(home, analysis), files).unwrap();
            let result = inspect(case, &gate.check(case.command(), &case.cwd(home), files, &mut scratch), home);
            results.push((format!("{} [{analysis}] {:?}", case.0["id"], case.command()), result));
        }
    }
    results
}

fn judge_on_the_disk<T>(
    cases: &[Case],
    world: &str,
    inspect: impl Fn(&Case, &Verdict<'_>, &str) -> T,
) -> Vec<(String, T)> {
    let directory = tempfile::tempdir().unwrap();
    let home = directory.path().canonicalize().unwrap().join("dev");
    common::disk_world(&home, world);
    judge(cases, home.to_str().unwrap(), &OsFileSystem, inspect)
}

#[track_caller]
fn assert_no_faults(results: impl IntoIterator<Item = (String, Vec<String>)>) {
    let failed = results.into_iter().filter(|(_, faults)| !faults.is_empty());
    let failures: Vec<_> = failed.map(|(name, faults)| format!("{name}: {}", faults.join("; "))).collect();
    assert!(failures.is_empty(), "{} cases fail:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn every_case_holds_on_the_disk() {
    assert_no_faults(
        common::cases_by_world().iter().flat_map(|(world, cases)| judge_on_the_disk(cases, world, faults)),
    );
}

#[test]
fn every_case_of_the_plain_world_holds_in_memory() {
    // Memory cannot tell what has changed, and so assumes a loss.
    let unless_assumed = |case: &Case, verdict: &Verdict<'_>, home: &str| {
        let is_assumed = verdict.reasons().any(|reason| reason.to_string().contains("cannot tell"));
        if is_assumed { Vec::new() } else { faults(case, verdict, home) }
    };
    assert_no_faults(judge(&common::cases_by_world()[PLAIN], HOME, &common::memory_fixture(), unless_assumed));
}

/// Memory cannot tell what git has committed, nor hold a name that is not UTF-8.
#[test]
fn in_the_other_worlds_memory_is_never_laxer_than_the_disk() {
    let strictness =
        |_: &Case, verdict: &Verdict<'_>, _: &str| OUTCOMES.iter().position(|it| *it == outcome(verdict)).unwrap();
    for (world, cases) in common::cases_by_world().iter().filter(|(world, _)| *world != PLAIN) {
        let in_memory = judge(cases, HOME, &common::memory_world(world), strictness);
        for ((name, disk), (_, memory)) in judge_on_the_disk(cases, world, strictness).into_iter().zip(in_memory) {
            // On the disk the fixture's home lies in a temporary directory, and would be wiped with it.
            assert!(
                memory >= disk || name.contains("rm -rf /tmp/*"),
                "{name}: {} in memory, {} on the disk",
                OUTCOMES[memory],
                OUTCOMES[disk]
            );
        }
    }
}

#[test]
#[should_panic(expected = "unknown key \"denny\"")]
fn an_unknown_key_is_an_error() {
    Case::parse(r#"{"id": "a", "command": "ls", "denny": ["bash(ls)"], "expect": "allow"}"#);
}

#[test]
fn a_case_fails_without_the_code_that_it_names() {
    let case = |code| Case::parse(&json!({"command": "cat .env", "expect": "ask", "code": code}).to_string());
    let holds = |code| judge(&[case(code)], HOME, &common::memory_fixture(), faults)[0].1.is_empty();
    assert!(holds("secret-file") && !holds("limit"));
}
