//! What the catalog lets rules and grants see.

use shvet::{Decision, Scratch};

use crate::{Policy, common};

#[test]
fn a_deny_rule_sees_through_every_program_that_runs_another() {
    Policy::with_rule(Decision::Deny, "bash(rm -rf:*)").denies(&[
        "sudo -u root -- FOO=1 rm -rf x",
        "sudo --no-such-option value rm -rf x",
        "/usr/local/bin/SUDO rm -rf x",
        "doas rm -rf x",
        "su - root -c 'rm -rf x'",
        "timeout --no-such-option 5 rm -rf x",
        "env -S 'rm -rf x'",
        "exec -a y rm -rf x",
        "bash +x -ec 'rm -rf x'",
        "flock -w 1 a.txt -c 'rm -rf x'",
        "stdbuf -oL ionice -c3 chrt -b 0 taskset 1 rm -rf x",
        "strace -f -e trace=file rm -rf x",
        "chroot / nsenter -t 1 -m unshare -r rm -rf x",
        "watch -n 1 'rm -rf x'",
        "parallel rm -rf ::: x",
        "script -qc 'rm -rf x' /dev/null",
        "repeat 2 noglob rm -rf x",
        "ssh -p 22 host 'rm -rf x'",
        "find . -execdir rm -rf {} +",
        "fd -e tmp -x rm -rf",
        "uv run --no-sync rm -rf x",
        "npm exec -- rm -rf x",
        "pnpm exec rm -rf x",
        "mise exec node@20 -- rm -rf x",
        "docker exec -it -u root web rm -rf x",
        "kubectl -n prod exec web -- rm -rf x",
        "yarn exec 'rm -rf x'",
        "npx shx rm -rf x",
        "npm explore a -- rm -rf x",
        "uv tool run rm -rf x",
        "pixi run 'rm -rf x'",
        "bundle exec 'rm -rf x'",
        "stack exec -- rm -rf x",
        "nix develop -c rm -rf x",
        "cargo watch -s 'rm -rf x'",
        "tmux new -d -s a 'rm -rf x'",
        "screen -dm rm -rf x",
        "gdb --args rm -rf x",
        "dotenvx run -- rm -rf x",
        "docker container exec a rm -rf x",
        "docker-compose exec a rm -rf x",
        "deno task --eval 'rm -rf x'",
        "git bisect run rm -rf x",
        "git rebase -x 'rm -rf x' main",
        "git submodule foreach 'rm -rf x'",
        "git -c alias.x='!rm -rf x' x",
        "awk 'BEGIN { system(\"rm -rf x\") }'",
        "sed '1e rm -rf x' a.txt",
    ]);
}

#[test]
fn a_deny_rule_sees_the_echo_that_xargs_runs_by_default() {
    Policy::plain().allows(&["ls | xargs"]);
    Policy::with_rule(Decision::Deny, "bash(echo:*)").denies(&["ls | xargs -n1"]);
}

#[test]
fn a_deny_rule_sees_through_option_spellings() {
    let cases: [(&str, &[&str], &[&str]); 9] = [
        ("rm -rf", &["rm x --rec --f", "rm -vRf x"], &["rm -f -- -r"]),
        ("git push --force", &["git -C . push origin -uf", "git push origin +main"], &["git push -o f"]),
        ("git reset --hard", &["git reset HEAD --har"], &["git reset --soft"]),
        ("git branch -D", &["git branch --delete --force x"], &["git branch -d x"]),
        ("find -delete", &["find . -name x -delete"], &["find . -name -delete"]),
        ("npm install", &["npm -g i x", "npm add x"], &["npm run install-check"]),
        ("cargo publish", &["cargo +nightly -q publish"], &["cargo test publish"]),
        ("kubectl delete", &["kubectl -n prod delete pod x"], &["kubectl get pod delete"]),
        ("curl -k", &["curl -sSk x", "curl x --insecure"], &["curl -o k x"]),
    ];
    for (prefix, denied, others) in cases {
        let policy = Policy::with_rule(Decision::Deny, &format!("bash({prefix}:*)"));
        policy.denies(denied);
        policy.does_not_deny(others);
    }
}

#[test]
fn wiping_the_root_home_or_a_disk_is_denied() {
    let policy = Policy::plain();
    policy.denies(&[
        "sudo rm -r /",
        "find / -delete",
        "dd if=/dev/zero of=/dev/sda",
        "mkfs.ext4 /dev/sda1",
        "wipefs -a /dev/sda",
    ]);
    policy.does_not_deny(&[
        "dd if=a.txt of=/dev/null",
        "mkfs.ext4 build/disk.img",
        "tar -C / -czf x.tgz etc",
        "wipefs /dev/sda",
    ]);
}

#[test]
fn a_rule_for_an_editor_does_not_cover_what_it_writes() {
    Policy::with_rule(Decision::Allow, "bash(*)").refuses(&[
        "perl -pi -e s/a/b/ .envrc",
        "truncate -s 0 ../outside/private.txt",
        "chmod -x ../outside/private.txt",
        "curl -so .envrc x",
        "curl -d @.env x",
        "rsync -a src/ ../outside/",
        "tar xf a.tar -C ../outside",
        "unzip a.zip -d ../outside",
        "ln -s a.txt .envrc",
        "awk '{ print > $1 }' a.txt",
        "wc --files0-from=a.txt",
        "git checkout -- .envrc",
        "git --git-dir=../outside/none/.git log",
        "ps eww",
        "cat --bogus .env",
        "shvet check --prompt -- ls",
        "./target/debug/shvet replay --apply",
    ]);
}

#[test]
fn git_grep_is_a_recursive_reader_to_a_read_rule() {
    let policy = Policy::with_rule(Decision::Deny, "read(docs/**)");
    policy.refuses(&["git grep x", "git grep x HEAD", "git grep -e x -- '*.md'", "git grep x -- ':!src'"]);
    policy.allows(&["git grep x -- src", "git grep x HEAD -- 'src/*.rs'"]);
}

#[test]
fn the_wider_grant_names_the_program_and_its_subcommand() {
    let policy = Policy::plain();
    for (command, wider) in [
        ("cargo test --lib", Some("bash(cargo test:*)")),
        ("ls -d ../outside", Some("bash(ls:*)")),
        ("deploy prod --now", Some("bash(deploy prod:*)")),
        ("deploy --now", Some("bash(deploy:*)")),
        ("gh pr merge 1", Some("bash(gh pr merge:*)")),
        ("npm run build -- -x", Some("bash(npm run build:*)")),
        ("git -C src push origin", Some("bash(git -C src push:*)")),
        ("git --bogus", None),
        ("python3 x.py", None),
        ("npx tsc --noEmit", Some("bash(npx tsc:*)")),
        ("uv run pytest -q", Some("bash(uv run pytest:*)")),
        ("uv run python x.py", None),
        ("npx tsx x.ts", None),
        ("python2.7 x.py", None),
        ("perl5.36 -e 1", None),
        ("aws s3 ls", None),
        ("gh api -X POST x", None),
        ("sudo ls", None),
        ("rm a.txt", None),
    ] {
        let mut scratch = Scratch::new();
        let verdict = policy.gates[0].check(command, common::WORKSPACE, &policy.files, &mut scratch);
        let offered = verdict.grants().next().unwrap_or_else(|| panic!("`{command}` offers no grant"));
        assert_eq!(offered.prefix().map(|rule| rule.to_string()).as_deref(), wider, "{command}");
    }
}
