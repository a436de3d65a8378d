//! Files that a release has stored. They must open in every later one, so add to `formats/` and never edit it.

use crate::sandbox::{GRANTS, LOG, PROJECT_POLICY, Sandbox, TRUST, USER_POLICY};

fn stored(file: &str, fixture: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let text = fixture.replace("/home/dev/", &sandbox.path(""));
    sandbox.write(file, &text);
    (sandbox, text)
}

#[test]
fn a_policy_with_every_key_of_the_first_release() {
    let (sandbox, _) = stored(USER_POLICY, include_str!("formats/policy-1.toml"));
    sandbox.expect(&[], "f=../notes/todo.txt; cat .env $f > out; lint; mkdir a; cargo test; gh pr view", "allow");
    sandbox.expect(&[], "make deploy", "ask");
    sandbox.expect(&[], "git push -f", "deny");
    sandbox.shvet(&["policy", "test"]).exits(0).says("1 passed, 0 failed, 0 warnings");
    assert!(sandbox.exists(LOG));
}

#[test]
fn grants_of_version_1() {
    let (sandbox, text) = stored(GRANTS, include_str!("formats/grants-1.json"));
    sandbox.expect(&["--session", "s1"], "cargo test --lib > ../notes/out; deploy 'é \"x\"'", "allow");
    sandbox.expect(&[], "deploy 'é \"x\"'", "ask");
    sandbox.bash("shvet grant add 'bash(a)' && shvet grant revoke 'bash(a)'").exits(0);
    assert_eq!(sandbox.read(GRANTS), text);
}

#[test]
fn trust_of_version_1() {
    let (sandbox, text) = stored(TRUST, include_str!("formats/trust-1.json"));
    sandbox.write(PROJECT_POLICY, "allow = [\"bash(release)\"]\r\n");
    sandbox.expect(&[], "release", "allow");
    sandbox.bash("shvet trust --revoke && shvet trust").exits(0);
    assert_eq!(sandbox.read(TRUST), text);
}

#[test]
fn a_newer_trust_store_is_left_alone() {
    let (sandbox, text) = stored(TRUST, r#"{"version":2,"entries":[]}"#);
    sandbox.write(PROJECT_POLICY, "allow = ['bash(release)']");
    sandbox.shvet(&["trust"]).fails("newer shvet");
    assert_eq!(sandbox.read(TRUST), text);
}

#[test]
fn log_of_version_1() {
    let (sandbox, text) = stored(LOG, include_str!("formats/log-1.jsonl"));
    assert_eq!(sandbox.shvet(&["log", "--json"]).stdout, text);
    sandbox.shvet(&["log"]).exits(0).says("ls  (claude)").says("answered once");
}
