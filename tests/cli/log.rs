use std::fs;

use crate::pty::Pty;
use crate::sandbox::{LOG, Sandbox, USER_POLICY, finish};

fn logging() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(USER_POLICY, "log = true");
    sandbox
}

#[test]
fn nothing_is_logged_by_default() {
    let sandbox = Sandbox::new();
    sandbox.expect(&[], "ls", "allow");
    assert!(!sandbox.exists(LOG));
    sandbox.shvet(&["log"]).exits(0).says("log = true");
}

#[test]
fn decisions_are_logged_privately_and_shown() {
    let sandbox = logging();
    sandbox.expect(&[], "ls", "allow");
    sandbox.shvet(&["explain", "--", "pwd"]).exits(0);
    finish(&mut sandbox.command(&["check", "--batch"]), br#"{"command": "deploy '\u001b[2J\n'"}"#).exits(0);
    Pty::running(sandbox.command(&["run", "--", "touch a"])).answer("o\n").exits(0);
    assert_eq!(sandbox.mode(LOG), 0o600);

    let entries = sandbox.shvet(&["log", "--json"]).json_lines();
    let field = |name| entries.iter().map(|entry| entry[name].as_str().unwrap_or("-")).collect::<Vec<_>>();
    assert_eq!(field("decision"), ["allow", "ask", "ask"]);
    assert_eq!(field("source"), ["check", "check", "run"]);
    assert_eq!(field("answer"), ["-", "-", "once"]);
    sandbox.shvet(&["log"]).says("~/project").says("allow  ls").says(r"deploy '\u{1b}[2J\n'").says("answered once");
    sandbox.shvet(&["log", "-n", "1"]).says("touch a").omits("deploy");
    sandbox.shvet(&["log", "--decision", "allow"]).says("ls").omits("deploy");
}

#[test]
fn the_log_is_capped_and_its_lines_stay_whole_among_writers() {
    let sandbox = &logging();
    let input = &format!("{{\"command\": \"echo {}\"}}\n", "é".repeat(20_000)).repeat(100);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(move || finish(&mut sandbox.command(&["check", "--batch"]), input.as_bytes()));
        }
    });
    sandbox.expect(&[], "pwd", "allow");
    let files = fs::read_dir(sandbox.path(".local/state/shvet")).unwrap();
    let size: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!((3 << 20..9 << 20).contains(&size), "{size}");
    let entries = sandbox.shvet(&["log", "--all", "--json"]).omits("damaged").json_lines();
    assert_eq!((&entries[0]["truncated"], &entries.last().unwrap()["command"]), (&true.into(), &"pwd".into()));
}

#[test]
fn a_damaged_line_is_counted_and_an_unwritable_log_changes_no_answer() {
    let sandbox = logging();
    sandbox.write(LOG, "{\"version\": 1, \"ti\n");
    sandbox.expect(&[], "pwd", "allow");
    sandbox.shvet(&["log"]).exits(0).says("pwd").warns("1 damaged line");
    fs::remove_file(sandbox.path(LOG)).unwrap();
    fs::create_dir(sandbox.path(LOG)).unwrap();
    sandbox.shvet(&["check", "rm -rf /"]).exits(3).warns("cannot write");
}

#[test]
fn a_torn_line_does_not_take_the_next_entry_with_it() {
    let sandbox = logging();
    sandbox.write(LOG, "{\"version\": 1, \"ti");
    sandbox.expect(&[], "pwd", "allow");
    sandbox.shvet(&["log"]).exits(0).says("pwd").warns("1 damaged line");
}

#[test]
fn credentials_are_masked_and_nothing_else_is() {
    // Each `@@` stands for a credential.
    let commands = [
        "API_TOKEN=@@ DB_PASSWORD='@@' AWS_SECRET_ACCESS_KEY=\"@@\" deploy --token @@ --api-key=@@",
        "curl -H 'Authorization: Bearer @@' -H \"X-Api-Key: @@\" -u sam:@@ 'https://sam:@@@example.com/?access_token=@@&a=1'",
        "curl -d '{\"user\": \"sam\", \"password\": \"@@\"}' -d \"{\\\"secret\\\":\\\"@@\\\"}\" example.com",
        "mysql -u root -p@@ app; mkdir -p out; redis-cli -a @@ ping; aws configure set aws_secret_access_key @@",
        "aws configure set aws_secret_access_key @@; gh secret set KEY --body @@",
        "TOKEN=$OTHER gh auth token --hostname é | grep -r password src; docker login --password-stdin; git push -u origin a",
    ];
    let sandbox = logging();
    for command in commands {
        sandbox.answer(&[], &command.replace("@@", "hunter2"));
    }
    sandbox.answer(&[], &format!("deploy ghp_{}", "hunter2".repeat(5)));
    assert!(!sandbox.read(LOG).contains("hunter2"), "{}", sandbox.read(LOG));
    let entries = sandbox.shvet(&["log", "--json"]).json_lines();
    for (entry, command) in entries.iter().zip(commands) {
        assert_eq!(entry["command"], command.replace("@@", "REDACTED"));
    }
}

#[test]
fn it_says_what_ran_unreviewed_and_filters_by_date_project_and_session() {
    let sandbox = logging();
    let old = |day, cwd: &str| {
        let (time, cwd) = (format!("2020-01-0{day}T23:59:59Z"), sandbox.path(cwd));
        serde_json::json!({"version": 1, "time": time, "source": "run", "cwd": cwd, "command": day, "decision": "ask"})
    };
    sandbox.write(LOG, format!("{}\n{}\n", old("1", "project/src"), old("2", "project-two")));
    for (mode, command) in [("bypassPermissions", "unseen"), ("default", "prompted"), ("bypassPermissions", "ls")] {
        sandbox.claude_hook(&[], mode, command).exits(0);
    }
    let commands = |flags: &[&str]| {
        let entries = sandbox.shvet(&[&["log", "--json"], flags].concat()).exits(0).json_lines();
        entries.iter().map(|entry| entry["command"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(commands(&["--unreviewed"]), "unseen");
    assert_eq!(commands(&["--since", "2020-01-02", "--until", "2020-01-02"]), "2");
    assert_eq!(commands(&["--until", "7d", "--project"]), "1");
    assert_eq!(commands(&["--since", "1h", "--session", "s1"]), "unseen prompted ls");
    sandbox.shvet(&["log"]).says("bypassPermissions mode, left to the host");
    sandbox.shvet(&["log", "--since", "01/02/2020"]).fails("2027-01-31");
}
