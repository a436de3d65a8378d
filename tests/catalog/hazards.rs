//! The examples beside each hazard.

use std::collections::BTreeMap;

use shvet::{Decision, Scratch};

use crate::programs::Catalog;
use crate::programs::loader::hazards::HazardTable;
use crate::programs::sql::only_reads;
use crate::{Policy, common, tables_in};

fn programs() -> BTreeMap<String, HazardTable> {
    tables_in("src/programs/catalog/hazards").into_values().flatten().collect()
}

/// The code and message of each hazard, under each analysis.
fn hazards(policy: &Policy, command: &str) -> [Vec<(&'static str, String)>; 2] {
    policy.gates.each_ref().map(|gate| {
        let mut scratch = Scratch::new();
        let verdict = gate.check(command, common::WORKSPACE, &policy.files, &mut scratch);
        let hazards = verdict.reasons().filter(|reason| reason.code().is_hazard());
        hazards.map(|reason| (reason.code().name(), reason.to_string())).collect()
    })
}

#[test]
fn each_harm_stops_its_examples() {
    let (policy, mut faults) = (Policy::plain(), Vec::new());
    for harm in programs().values().flat_map(|program| &program.harms) {
        for command in &harm.stops {
            let found = hazards(&policy, command);
            let is_own = |(code, message): &(&str, String)| {
                *code == harm.code && message.contains(&harm.what) && message.contains(&harm.instead)
            };
            if !found.iter().all(|found| found.iter().any(is_own)) {
                faults.push(format!("{command}: {:?}", found[0]));
            }
        }
    }
    assert!(faults.is_empty(), "should be stopped: {faults:#?}");
}

#[test]
fn each_program_passes_its_examples() {
    let (policy, mut faults) = (Policy::plain(), Vec::new());
    for (name, program) in programs() {
        assert!(!program.passes.is_empty(), "`{name}` needs an example that passes");
        faults.extend(program.passes.into_iter().filter(|it| hazards(&policy, it).iter().any(|it| !it.is_empty())));
    }
    assert!(faults.is_empty(), "should pass: {faults:#?}");
}

#[test]
fn only_a_rule_whose_own_words_do_the_harm_lifts_it() {
    for (command, enough, too_wide) in [
        ("git push --force origin topic", "git push --force", "git push"),
        ("kubectl delete pod --all -n shop", "kubectl delete pod --all", "kubectl delete pod"),
        ("terraform destroy -auto-approve", "terraform destroy", "terraform"),
        ("php artisan migrate:fresh --seed", "php artisan migrate:fresh", "php artisan"),
        ("psql -c 'DROP TABLE t' shop", "psql -c 'DROP TABLE t'", "psql -c"),
    ] {
        Policy::with_rule(Decision::Allow, &format!("bash({enough}:*)")).allows(&[command]);
        Policy::with_rule(Decision::Allow, &format!("bash({too_wide}:*)")).refuses(&[command]);
    }
    Policy::with_rule(Decision::Allow, "bash(psql:*)").refuses(&["echo 'DROP TABLE t' | psql"]);
}

#[test]
fn a_faulty_harm_names_its_word() {
    let sound = "[[a.harms]]\ncode = 'publishes'\nwhen = ['b']\nwhat = 'c'\ninstead = 'd'\nstops = ['a b']\n";
    let load = |text: &str| Catalog::default().with_hazards(&toml::from_str(text).unwrap()).map(drop);
    assert_eq!(load(sound), Ok(()));
    for (old, new, word) in [
        ("publishes", "unlisted", "unlisted"),
        ("what = 'c'", "reads = 'cobol'", "cobol"),
        ("what = 'c'", "", "publishes"),
        ("['b']", "['1 2 3 4 5 6 7 8 9']", "1 2 3 4 5 6 7 8 9"),
    ] {
        assert_eq!(load(&sound.replace(old, new)).unwrap_err().word, word);
    }
}

#[test]
fn a_script_for_sqlite_only_reads_if_every_part_does() {
    let reading = [
        "SELECT count(*), replace(name, 'a', 'b') FROM users WHERE note = 'delete; .shell id';",
        "WITH recent AS (SELECT * FROM orders) SELECT max(id) FROM recent -- drop",
        ".headers on\r\n.mode column\r\nselect 1;\r\n.schema users",
        "PRAGMA main.table_info('users'); PRAGMA user_version; EXPLAIN QUERY PLAN SELECT 1",
        "SELECT name FROM pragma_table_info('users')",
    ];
    let other = [
        "SELECT 1; DROP TABLE users",
        "WITH a AS (SELECT 1) DELETE FROM users",
        "WITH a AS (SELECT 1) REPLACE INTO users SELECT * FROM a",
        "SELECT writefile('a', 'b')",
        "SELECT \"readfile\" /**/ ('/etc/passwd')",
        "SELECT data FROM 'fsdir' WHERE path = '/'",
        "SELECT * FROM pragma_optimize",
        "SELECT $a(');DROP/**/TABLE/**/users;--'",
        "SELECT 1\ngo\nDROP TABLE users",
        "SELECT 1\n/\nDROP TABLE users",
        "PRAGMA user_version = 2",
        "PRAGMA journal_mode(WAL)",
        "EXPLAIN PRAGMA user_version = 2",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'copy.db'",
        ".tables\n.shell id",
        ".output a.txt",
    ];
    reading.iter().for_each(|script| assert!(only_reads(script), "{script}"));
    other.iter().for_each(|script| assert!(!only_reads(script), "{script}"));
}

#[test]
fn a_harm_behind_another_program_is_reported_once() {
    let policy = Policy::plain();
    for (command, count) in [
        ("pnpm lerna publish", 1),
        ("yarn lerna publish", 1),
        ("yarn run lerna publish", 1),
        ("bun lerna publish", 1),
        ("minikube kubectl -- delete namespace shop", 1),
        ("fly ssh console -a shop -C 'rails db:drop'", 1),
        ("gcloud compute ssh web --command 'sudo reboot'", 1),
        ("vagrant ssh -c 'dropdb shop'", 1),
        ("yarn shutdown", 0),
        ("yarn run reboot", 0),
    ] {
        assert_eq!(hazards(&policy, command).map(|found| found.len()), [count; 2], "{command}");
    }
}

#[test]
fn a_deny_rule_sees_a_platforms_remote_command() {
    let policy = Policy::with_rule(Decision::Deny, "bash(whoami:*)");
    for command in ["flyctl ssh console -C whoami", "gcloud compute ssh web --command=whoami", "vagrant ssh -c whoami"]
    {
        for gate in &policy.gates {
            let mut scratch = Scratch::new();
            let verdict = gate.check(command, common::WORKSPACE, &policy.files, &mut scratch);
            assert_eq!(verdict.decision(), Decision::Deny, "{command}");
        }
    }
}
