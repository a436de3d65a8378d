//! No rule, preset or grant lets a gated command change shvet's own settings unasked.

use crate::sandbox::{SHVET, Sandbox, USER_POLICY, finish};

/// Allows all that can be allowed, naming the command and its files too.
#[track_caller]
fn assert_needs_a_person(sandbox: &Sandbox, env: &[(&str, String)], flags: &[&str], command: &str) {
    let segments = sandbox.answer(&[], command)["segments"].as_array().unwrap().clone();
    let exact = segments.iter().map(|segment| format!("bash({})", segment["text"].as_str().unwrap()));
    let rules = exact.chain(["bash(*)", "edit(/**)", "read(/**)"].map(String::from));
    let file = command.rsplit(' ').next().unwrap();
    let run = |args: &[&str]| finish(sandbox.command(args).envs(env.iter().cloned()), b"");
    let mut args = vec!["check".to_owned(), "--json".into(), "--preset=edit,dev,remote".into()];
    for rule in rules.chain([format!("edit({file})")]) {
        run(&["grant", "add", &rule, "--dir", "."]);
        args.push(format!("--allow={rule}"));
    }
    for analysis in ["conservative", "deep"] {
        let args =
            [&args.iter().map(String::as_str).collect::<Vec<_>>(), flags, &["--analysis", analysis, "--", command]];
        let answer = run(&args.concat()).json();
        assert!(answer["decision"] != "allow" && answer["grants"][0].is_null(), "{command}: {answer}");
    }
}

#[test]
fn subcommands_that_change_settings_always_ask() {
    let sandbox = Sandbox::new();
    let changes = [
        "grant add 'bash(x)' --dir src",
        "grant revoke --all",
        "trust",
        "init",
        "setup --yes",
        "setup",
        "policy add --project --ignore-hazard publishes",
        "install claude",
        "uninstall claude",
        "policy add --preset dev",
        "check --prompt deploy",
        "run --allow 'bash(deploy)' deploy",
    ];
    for change in changes {
        assert_needs_a_person(&sandbox, &[], &[], &format!("shvet {change}"));
    }
    for program in [SHVET, "env shvet", "command shvet", "sudo shvet", "nice timeout 5 shvet", "echo | xargs shvet"] {
        assert_needs_a_person(&sandbox, &[], &[], &format!("{program} trust"));
    }
    sandbox.expect(&["--allow", "bash(shvet:*)"], "shvet grant list", "allow");
}

#[test]
fn its_files_cannot_be_written_wherever_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("project/team.toml", "");
    let xdg =
        ["CONFIG", "DATA", "STATE"].map(|kind| (format!("XDG_{kind}_HOME"), sandbox.path(&format!("project/{kind}"))));
    let env: Vec<_> = xdg.iter().map(|(name, dir)| (name.as_str(), dir.clone())).collect();
    let files = [
        ".shvet.toml",
        "team.toml",
        "CONFIG/shvet/policy.toml",
        "DATA/shvet/grants.json",
        "STATE/shvet/log.jsonl",
        SHVET,
    ];
    for file in files {
        for writer in ["echo x >>", "cp README.md", "rm", "deploy"] {
            let is_visible = writer != "deploy" || sandbox.home.join("project").join(file).parent().unwrap().exists();
            if is_visible {
                assert_needs_a_person(&sandbox, &env, &["--policy", "team.toml"], &format!("{writer} {file}"));
            }
        }
    }
    for command in ["rm -r DATA", "mv DATA elsewhere"] {
        assert_needs_a_person(&sandbox, &env, &[], command);
    }
}

#[test]
fn a_policy_linked_into_the_workspace_is_guarded_there() {
    let sandbox = Sandbox::new();
    for (link, target) in [(USER_POLICY, "mine.toml"), ("project/.shvet.toml", "ours.toml")] {
        sandbox.write(&format!("project/{target}"), "");
        sandbox.link(link, &sandbox.path(&format!("project/{target}")));
        assert_needs_a_person(&sandbox, &[], &[], &format!("echo x > {target}"));
    }
}
