//! Every case of `corpus/`, on the disk and in memory.

use serde_json::{Value, json};
use shvet::{Decision, FileSystem, Gate, OsFileSystem, Scratch, Verdict};

use crate::common::{self, Case};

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
        "not-deny" => got != "deny",
        _ => got == expected,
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
    if !holds {
        let reasons: Vec<_> = verdict.reasons().map(|reason| format!("{}: {reason}", reason.code())).collect();
        faults.push(format!("{got}, expected {expected} {reasons:?}"));
    }
    faults
}

fn run_corpus(home: &str, files: &dyn FileSystem) {
    let (mut scratch, mut failures) = (Scratch::new(), Vec::new());
    for case in common::cases() {
        for analysis in case.analyses() {
            let gate = Gate::new(case.settings(home, analysis), files).unwrap();
            let faults = faults(&case, &gate.check(case.command(), &case.cwd(home), files, &mut scratch), home);
            if !faults.is_empty() {
                failures.push(format!("{} [{analysis}] {:?}: {}", case.0["id"], case.command(), faults.join("; ")));
            }
        }
    }
    assert!(failures.is_empty(), "{} cases fail:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn every_case_holds_on_the_disk() {
    let directory = tempfile::tempdir().unwrap();
    let home = directory.path().canonicalize().unwrap().join("dev");
    common::disk_fixture(&home);
    run_corpus(home.to_str().unwrap(), &OsFileSystem);
}

#[test]
fn every_case_holds_in_memory() {
    run_corpus(common::HOME, &common::memory_fixture());
}
