use std::fs;

use serde_json::json;

use crate::sandbox::{GRANTS, Sandbox, USER_POLICY, finish};

fn rules(sandbox: &Sandbox) -> Vec<String> {
    let list = sandbox.shvet(&["grant", "list", "--json"]).exits(0).json();
    list.as_array().unwrap().iter().map(|entry| entry["rule"].as_str().unwrap().into()).collect()
}

#[test]
fn a_grant_is_kept_listed_and_taken_back() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["grant", "list"]).exits(0).says("no grants");
    sandbox.shvet(&["grant", "add", "bash(deploy:*)", "--dir", "."]).exits(0);
    sandbox.shvet(&["grant", "add", "bash(deploy:*)", "--dir", "src/.."]).exits(0).says("already granted");
    assert_eq!((sandbox.mode(GRANTS), sandbox.mode(".local/share/shvet")), (0o600, 0o700));
    sandbox.expect(&[], "deploy now", "allow");
    sandbox.expect(&["--cwd", "../notes"], "deploy now", "ask");
    sandbox.shvet(&["grant", "list"]).says("~/project\n  bash(deploy:*)");

    sandbox.shvet(&["grant", "revoke", "bash(deploy)"]).exits(1).warns("no grant matches");
    sandbox.shvet(&["grant", "revoke", "bash(deploy:*)"]).exits(0).says("revoked bash(deploy:*) in ~/project");
    sandbox.expect(&[], "deploy now", "ask");
}

#[test]
fn keeping_the_grants_on_offer_allows_the_command() {
    let commands =
        ["cargo test 2>&1 | tail", "ls ../notes/*", "ls > ../notes/list", "deploy '*' \"it's\"", "ls ../gone/away"];
    for command in commands {
        let sandbox = Sandbox::new();
        let answer = sandbox.answer(&[], command);
        assert_eq!(answer["decision"], "ask");
        for offer in answer["grants"].as_array().unwrap() {
            sandbox
                .shvet(&["grant", "add", offer["exact"].as_str().unwrap(), "--dir", offer["dir"].as_str().unwrap()])
                .exits(0);
        }
        sandbox.expect(&[], command, "allow");
    }
}

#[test]
fn revoke_picks_by_directory_session_or_all() {
    let sandbox = Sandbox::new();
    let grants = [["bash(a)", "--dir", "."], ["bash(b)", "--dir", "../notes"], ["bash(c)", "--session", "s1"]];
    for grant in grants {
        sandbox.shvet(&[&["grant", "add"], &grant[..]].concat()).exits(0);
    }
    sandbox.shvet(&["grant", "revoke"]).fails("required");
    fs::remove_dir_all(sandbox.path("notes")).unwrap();
    sandbox.shvet(&["grant", "revoke", "--dir", "../notes"]).exits(0);
    assert_eq!(rules(&sandbox), ["bash(a)", "bash(c)"]);
    sandbox.shvet(&["grant", "revoke", "--session", "s1"]).exits(0);
    assert_eq!(rules(&sandbox), ["bash(a)"]);
    sandbox.shvet(&["grant", "revoke", "--all"]).exits(0);
    assert!(rules(&sandbox).is_empty());
}

#[test]
fn a_bad_grant_is_refused_and_a_doubtful_one_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["grant", "add", "deploy", "--dir", "."]).fails("deploy");
    sandbox.shvet(&["grant", "add", "bash(a)", "--dir", "README.md"]).fails("Not a directory");
    sandbox.shvet(&["grant", "add", "bash(a)", "--session", ""]).fails("--session");
    assert!(!sandbox.exists(GRANTS));
    sandbox.shvet(&["grant", "add", "bash(python3:*)"]).exits(0).warns("allows any code");
    sandbox.write(USER_POLICY, "ask = ['bash(deploy:*)']");
    sandbox.shvet(&["grant", "add", "bash(deploy now)"]).exits(0).warns("is shadowed");
}

#[test]
fn a_session_grant_holds_in_that_session_alone() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["grant", "add", "bash(deploy)", "--session", "../One"]).exits(0);
    sandbox.expect(&["--session", "../One"], "deploy", "allow");
    finish(sandbox.command(&["check", "deploy"]).env("SHVET_SESSION", "../One"), b"").exits(0);
    sandbox.expect(&["--session", "../one"], "deploy", "ask");
    sandbox.expect(&[], "deploy", "ask");
}

#[test]
fn old_session_grants_lapse_and_are_cleared() {
    let sandbox = Sandbox::new();
    let dir = sandbox.path("project");
    let entries = json!([{"rule": "bash(old)", "dir": dir, "session": "s", "added": 1}, {"rule": "bash(kept)", "dir": dir, "added": 1}]);
    sandbox.write(GRANTS, json!({"version": 1, "entries": entries}).to_string());
    sandbox.expect(&["--session", "s"], "old", "ask");
    sandbox.expect(&["--session", "s"], "kept", "allow");
    sandbox.shvet(&["grant", "add", "bash(new)"]).exits(0);
    assert!(!sandbox.read(GRANTS).contains("bash(old)"));
    assert_eq!((rules(&sandbox), sandbox.mode(GRANTS)), (vec!["bash(kept)".into(), "bash(new)".into()], 0o600));
}

#[test]
fn forty_writers_lose_nothing_and_readers_see_whole_stores() {
    let sandbox = &Sandbox::new();
    std::thread::scope(|scope| {
        for number in 0..40 {
            scope.spawn(move || {
                sandbox.shvet(&["grant", "add", &format!("bash(job {number})")]).exits(0);
            });
        }
        (0..20).for_each(|_| sandbox.expect(&[], "ls", "allow"));
    });
    let mut expected: Vec<_> = (0..40).map(|number| format!("bash(job {number})")).collect();
    let mut kept = rules(sandbox);
    expected.sort();
    kept.sort();
    assert_eq!(kept, expected);
}

/// A limit on file size stops the write part-way. The kernel then kills the writer or, if that signal is ignored,
/// fails the write as a full disk does.
#[test]
fn a_kill_or_a_full_disk_in_mid_write_leaves_the_old_store_whole() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["grant", "add", &format!("bash(job {})", "x".repeat(5000))]).exits(0);
    let before = sandbox.read(GRANTS);
    let files = || fs::read_dir(sandbox.path(".local/share/shvet")).unwrap().count();
    let usual_files = files();

    let killed = sandbox.bash("ulimit -c 0 -f 2; exec shvet grant add 'bash(new)'");
    assert_eq!((killed.status.code(), files()), (None, usual_files + 1), "{killed:?}");
    assert_eq!(sandbox.read(GRANTS), before);

    sandbox.bash("trap '' XFSZ; ulimit -f 2; exec shvet grant add 'bash(new)'").fails("cannot write");
    assert_eq!((sandbox.read(GRANTS), files()), (before, usual_files));

    sandbox.shvet(&["grant", "add", "bash(new)"]).exits(0);
    assert_eq!(rules(&sandbox).len(), 2);
}

#[test]
fn a_damaged_or_newer_store_is_reported_and_never_overwritten() {
    let stores = [
        ("", "damaged"),
        (r#"{"version":1,"entries":[{"rule":"bash(a)","#, "damaged"),
        (r#"{"version":1,"entries":[{"rule":"oops","dir":"/a","added":1}]}"#, "damaged"),
        (r#"{"version":1,"entries":[{"rule":"bash(a)","dir":"a","added":1}]}"#, "damaged"),
        (r#"{"version":1,"entries":[{"rule":"bash(a)","dir":"/a","added":1,"until":2}]}"#, "damaged"),
        (r#"{"version":2,"entries":[]}"#, "newer shvet"),
        (r#"{"grants":{},"version":7}"#, "newer shvet"),
    ];
    for (store, complaint) in stores {
        let sandbox = Sandbox::new();
        sandbox.write(GRANTS, store);
        for args in
            [&["check", "ls"][..], &["grant", "list"], &["grant", "add", "bash(a)"], &["grant", "revoke", "--all"]]
        {
            sandbox.shvet(args).fails("grants.json").fails(complaint);
            assert_eq!(sandbox.read(GRANTS), store);
        }
    }
}
