//! A command is approved only within the directories that the host has opened.

use serde_json::json;

use crate::payloads::Sender::Claude;
use crate::payloads::merged;
use crate::sandbox::{PROJECT_POLICY, Sandbox, USER_POLICY};

#[track_caller]
fn expect(sandbox: &Sandbox, [start, cwd]: [&str; 2], cases: &[(&str, &str)]) {
    for (command, decision) in cases {
        let payload = merged(Claude.payload(command, &sandbox.path(cwd)), json!({"permission_mode": "acceptEdits"}));
        let reply =
            sandbox.send(Claude, payload.to_string().as_bytes(), &[("CLAUDE_PROJECT_DIR", &sandbox.path(start))]);
        assert_eq!(reply.decision, *decision, "{command} in {cwd}: {}", reply.reason);
    }
}

fn add_worktree(sandbox: &Sandbox, dir: &str) {
    let own = "project/.git/worktrees/other";
    sandbox.write(&format!("{own}/HEAD"), "ref: refs/heads/other\n");
    sandbox.write(&format!("{own}/commondir"), "../..\n");
    sandbox.write(&format!("{own}/gitdir"), format!("{}/.git\n", sandbox.path(dir)));
    sandbox.write(&format!("{dir}/.git"), format!("gitdir: {}\n", sandbox.path(own)));
    sandbox.write(&format!("{dir}/README.md"), "text\n");
}

#[test]
fn a_session_begun_in_a_subdirectory_gets_only_that() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_POLICY, "deny = ['bash(make deploy)']");
    let session = ["project/src"; 2];
    let above = |decision| expect(&sandbox, session, &[("cat ../README.md", decision), ("echo x > ../new", decision)]);
    expect(&sandbox, session, &[("cat main.rs > copy.rs", "allow"), ("git status", "allow"), ("make deploy", "deny")]);
    above("none");
    sandbox.write(".claude/settings.json", r#"{"permissions": {"additionalDirectories": [".."]}}"#);
    above("allow");
    sandbox.write(".claude/settings.json", "{}");
    sandbox.write(USER_POLICY, "trusted = ['~/project']");
    above("allow");
}

#[test]
fn in_a_worktree_the_main_checkout_is_closed() {
    for dir in ["project/.claude/worktrees/other", "beside"] {
        let sandbox = Sandbox::new();
        add_worktree(&sandbox, dir);
        sandbox.write(PROJECT_POLICY, "deny = ['bash(make deploy)']");
        let cases = [("cat README.md > copy.md", "allow"), ("echo x > ~/project/new", "none"), ("make deploy", "deny")];
        expect(&sandbox, ["project", dir], &cases);
    }
}

#[test]
fn a_worktree_that_the_session_has_not_entered_is_closed() {
    let sandbox = Sandbox::new();
    add_worktree(&sandbox, "beside");
    expect(&sandbox, ["project"; 2], &[("echo x > ../beside/new", "none"), ("cat ../beside/README.md", "none")]);
}
