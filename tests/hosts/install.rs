//! `install` and `uninstall`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use serde_json::{Value, json};

use crate::sandbox::{SHVET, Sandbox, finish};

pub const FILES: [(&str, &str, &str); 9] = [
    ("claude", ".claude/settings.json", "project/.claude/settings.json"),
    ("codex", ".codex/hooks.json", "project/.codex/hooks.json"),
    ("gemini", ".gemini/settings.json", "project/.gemini/settings.json"),
    ("cursor", ".cursor/hooks.json", "project/.cursor/hooks.json"),
    ("copilot", ".copilot/hooks/shvet.json", "project/.github/hooks/shvet.json"),
    ("opencode", ".config/opencode/plugins/shvet.js", "project/.opencode/plugins/shvet.js"),
    ("pi", ".pi/agent/extensions/shvet.js", "project/.pi/extensions/shvet.js"),
    ("qwen", ".qwen/settings.json", "project/.qwen/settings.json"),
    ("droid", ".factory/hooks.json", "project/.factory/hooks.json"),
];
const CLAUDE: &str = FILES[0].1;

/// Runs with no program on `PATH`, so that no host of this machine's is found.
fn without_path(sandbox: &Sandbox, args: &[&str]) -> crate::sandbox::Output {
    finish(sandbox.command(args).env_remove("PATH"), b"")
}

#[test]
fn a_new_file_is_made_once_and_taken_away_again() {
    let sandbox = Sandbox::new();
    for (host, user_file, project_file) in FILES {
        for (file, flags) in [(user_file, &[][..]), (project_file, &["--project"])] {
            let run = |action, more: &[&str]| sandbox.shvet(&[&[action, host], flags, more].concat());
            run("install", &["--dry-run"]).exits(0).says("would install").says("  + ");
            assert!(!sandbox.exists(file));
            run("install", &[]).exits(0).says(file).says("cannot").says("to do");
            let text = sandbox.read(file);
            assert_eq!(text.contains(SHVET), flags.is_empty(), "only the user's file names an absolute path: {text}");
            run("install", &[]).exits(0).says("already installed");
            run("uninstall", &["--dry-run"]).exits(0).says("would remove");
            assert_eq!(sandbox.read(file), text);
            run("uninstall", &[]).exits(0).says("  - ");
            assert!(!sandbox.exists(file));
            run("uninstall", &[]).exits(0).says("Nothing to remove");
        }
    }
}

#[test]
fn each_host_gets_its_own_shape() {
    let sandbox = Sandbox::new();
    for ((host, _, file), lines) in FILES.into_iter().zip([
        &["/hooks/PreToolUse/0/hooks/0/command"][..],
        &["/hooks/PreToolUse/0/hooks/0/command"],
        &["/hooks/BeforeTool/0/hooks/0/command"],
        &["/hooks/beforeShellExecution/0/command", "/hooks/preToolUse/0/command"],
        &["/hooks/preToolUse/0/bash"],
    ]) {
        sandbox.shvet(&["install", host, "--project"]).exits(0);
        let settings: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
        for line in lines {
            assert_eq!(settings.pointer(line), Some(&json!(format!("shvet hook {host}"))), "{settings}");
        }
        assert_eq!(settings["version"] == 1, matches!(host, "cursor" | "copilot"));
    }
}

#[test]
fn uninstall_gives_back_every_byte() {
    let other = r#"{"matcher": "Edit", "hooks": [{"type": "command", "command": "format-it"}]}"#;
    let originals = [
        String::new(),
        "{}".into(),
        "{ }\n".into(),
        "// only a comment\n".into(),
        r#"{"z":1,"a":{"b":[]}}"#.into(),
        r#"{"hooks": {}, "version": 1}"#.into(),
        "{\n  \"hooks\": {\n    \"PreToolUse\": [],\n    \"Stop\": []\n  }\n}\n".into(),
        "\u{feff}{\r\n\t// why\r\n\t\"z\": \"é\", /* and */\r\n\t\"a\": 1e3, // last\r\n}\r\n".into(),
        format!(
            "{{\n    \"hooks\": {{\n        \"PreToolUse\": [\n            {other}\n        ]\n    }},\n    \"a\": 1\n}}"
        ),
    ];
    let sandbox = Sandbox::new();
    for (host, file, _) in &FILES[..5] {
        for original in &originals {
            sandbox.write(file, original);
            sandbox.shvet(&["install", host]).exits(0);
            let installed = sandbox.read(file);
            let mut rest = installed.chars();
            assert!(original.chars().filter(|c| !c.is_whitespace()).all(|c| rest.any(|kept| kept == c)), "{installed}");
            assert_eq!(installed.matches('\n').count() == installed.matches("\r\n").count(), original.contains('\r'));
            sandbox.shvet(&["install", host]).says("already installed");
            sandbox.shvet(&["uninstall", host]).exits(0);
            assert_eq!(&sandbox.read(file), original, "{host}");
        }
    }
    assert!(!sandbox.exists(".local/state/shvet/before-install"));
}

#[test]
fn edits_made_since_install_survive_uninstall() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE, "{}");
    sandbox.shvet(&["install", "claude"]).exits(0);
    let mut settings: Value = serde_json::from_str(&sandbox.read(CLAUDE)).unwrap();
    let added = json!({"type": "command", "command": "shvet hook claude | tee record"});
    settings["hooks"]["PreToolUse"][0]["hooks"].as_array_mut().unwrap().push(added.clone());
    settings["model"] = "m".into();
    sandbox.write(CLAUDE, settings.to_string());
    sandbox.shvet(&["uninstall", "claude"]).exits(0);
    let settings: Value = serde_json::from_str(&sandbox.read(CLAUDE)).unwrap();
    assert_eq!((&settings["model"], &settings["hooks"]["PreToolUse"][0]["hooks"]), (&json!("m"), &json!([added])));
}

#[test]
fn a_moved_binary_is_brought_up_to_date_in_place() {
    let sandbox = Sandbox::new();
    let old = r#"{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"\"/old place/shvet\" hook claude --deny \"bash(x)\"","timeout":3}]}]}}"#;
    sandbox.write(CLAUDE, old);
    sandbox.shvet(&["install", "claude"]).exits(0);
    assert_eq!(sandbox.read(CLAUDE), old.replace(r#"\"/old place/shvet\""#, &shvet::quote(SHVET).to_string()));
}

#[test]
fn a_path_that_a_shell_would_read_is_quoted() {
    let sandbox = Sandbox::new();
    let dir = "it's $(touch ran) \"é\"";
    sandbox.write(&format!("{dir}/note"), "");
    let copy = sandbox.path(&format!("{dir}/shvet"));
    let run = |action: &str| finish(sandbox.script(&format!("\"$COPY\" {action}")).env("COPY", &copy), b"");
    finish(sandbox.script("cp \"$(command -v shvet)\" \"$COPY\"").env("COPY", &copy), b"").exits(0);
    for host in ["claude", "opencode"] {
        run(&format!("install {host}")).exits(0).says("é");
        run(&format!("doctor {host}")).exits(0);
    }
    assert!(!sandbox.exists("project/ran"));
}

#[test]
fn a_symlink_and_a_mode_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("dotfiles/claude.json", "{\n  \"env\": {\"TOKEN\": \"hidden\"},\n  \"a\": 1\n}\n");
    fs::set_permissions(sandbox.path("dotfiles/claude.json"), fs::Permissions::from_mode(0o640)).unwrap();
    sandbox.link(CLAUDE, "../dotfiles/claude.json");
    for action in ["install", "uninstall"] {
        sandbox.shvet(&[action, "claude"]).exits(0).omits("hidden");
        assert!(sandbox.home.join(CLAUDE).is_symlink());
        assert_eq!(sandbox.mode("dotfiles/claude.json"), 0o640);
        assert_eq!(sandbox.read("dotfiles/claude.json").contains("hook claude"), action == "install");
    }
}

#[test]
fn a_repositorys_link_does_not_lead_install_out_of_it() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/settings.json", "{}");
    sandbox.link("project/.claude", "../notes");
    sandbox.shvet(&["install", "claude", "--project"]).exits(2).warns("outside the project");
    assert_eq!(sandbox.read("notes/settings.json"), "{}");
}

#[test]
fn a_file_that_cannot_be_parsed_is_refused_and_the_rest_go_on() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/config.toml", "");
    let broken: [&[u8]; 8] = [
        b"{\"a\": ",
        b"{\"a\": 1 \"b\": 2}",
        b"{a: 1}",
        b"[]",
        b"{\"hooks\": []}",
        b"{\"hooks\": {\"PreToolUse\": {}}}",
        b"{\"hooks\": {}, \"hooks\": {}}",
        b"{\"a\": \"\xff\"}",
    ];
    for text in broken {
        sandbox.write(CLAUDE, text);
        without_path(&sandbox, &["install"]).exits(2).warns(CLAUDE).says("Codex");
        assert_eq!(fs::read(sandbox.path(CLAUDE)).unwrap(), text);
    }
    sandbox.write(FILES[5].1, "export const Mine = 1;");
    sandbox.shvet(&["install", "opencode"]).exits(2).warns("not the plugin");
    sandbox.shvet(&["uninstall", "opencode"]).exits(0);
    assert_eq!(sandbox.read(FILES[5].1), "export const Mine = 1;");
}

#[test]
fn with_no_host_named_those_present_are_found() {
    let sandbox = Sandbox::new();
    without_path(&sandbox, &["install"]).fails("shvet install claude");
    sandbox.write(".gemini/installation_id", "");
    sandbox.write("moved/config.toml", "");
    finish(sandbox.command(&["install"]).env_remove("PATH").env("CODEX_HOME", sandbox.path("moved")), b"").exits(0);
    assert!(
        sandbox.exists(".gemini/settings.json") && sandbox.exists("moved/hooks.json") && !sandbox.exists(".claude")
    );
}

#[test]
fn nothing_of_the_users_own_is_printed() {
    let sandbox = Sandbox::new();
    for text in [
        r#"{"env":{"API_KEY":"hidden","hidden":1},"pin":4711}"#,
        "{\n  \"apiKey\": \"hidden\"\n}\n",
        "\u{feff}{\r\n  \"hooks\": {} /* hidden\r\n hidden */ // hidden\r\n}\r\n",
        r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "TOKEN=hidden /old/shvet hook claude"}]}]}}"#,
    ] {
        sandbox.write(CLAUDE, text);
        for args in [&["install", "claude", "--dry-run"][..], &["install", "claude"], &["uninstall", "claude"]] {
            sandbox.shvet(args).exits(0).says("shvet hook claude").omits("hidden").omits("\"pin\"");
        }
    }
}

#[test]
fn what_the_first_release_installed_is_brought_up_to_date() {
    let sandbox = Sandbox::new();
    let group = |matcher, host| json!([{"matcher": matcher, "hooks": [{"command": format!("shvet hook {host}")}]}]);
    let codex = json!({"PreToolUse": group("^Bash$", "codex"), "PermissionRequest": group("^Bash$", "codex")});
    sandbox.write(CLAUDE, json!({"hooks": {"PreToolUse": group("Bash|Monitor|PowerShell", "claude")}}).to_string());
    sandbox.write(FILES[1].1, json!({"hooks": codex}).to_string());
    sandbox.write(FILES[5].1, include_str!("opencode-plugin-0.1.js"));
    for (host, status) in [("claude", 0), ("codex", 0), ("opencode", 1)] {
        sandbox.shvet(&["doctor", host]).exits(status).says("out of date");
        sandbox.shvet(&["install", host]).exits(0);
        sandbox.shvet(&["doctor", host]).exits(0).omits("out of date");
    }
    assert!(sandbox.read(CLAUDE).contains("|Read|") && sandbox.read(CLAUDE).contains("onFailure"));
    assert!(!sandbox.read(FILES[1].1).contains("PermissionRequest"));
}

#[test]
fn hand_edits_to_a_plugin_are_never_lost() {
    let sandbox = Sandbox::new();
    for (host, file, _) in &FILES[5..7] {
        sandbox.shvet(&["install", host]).exits(0);
        let fresh = sandbox.read(file);
        let edited = fresh.replace("60_000", "5_000");
        sandbox.write(file, &edited);
        for action in ["install", "uninstall"] {
            sandbox.shvet(&[action, host]).exits(2).warns("edited by hand");
            assert_eq!(sandbox.read(file), edited);
        }
        sandbox.write(file, format!("\u{feff}{}", fresh.replace('\n', "\r\n")));
        sandbox.shvet(&["uninstall", host]).exits(0);
        assert!(!sandbox.exists(file));
    }
}

#[test]
fn kimis_toml_is_given_back_as_it_was() {
    const FILE: &str = ".kimi-code/config.toml";
    let sandbox = Sandbox::new();
    for original in [
        "",
        "# mine\nmodel = 'm' # why\n\n[providers.a]\napi_key = 'hidden'\n# last\n",
        "\u{feff}hooks = []\r\n[a]\r\nb = 1\r\n",
        "hooks = [{ event = 'Stop', command = 'other' }]\n",
        "[[hooks]]\nevent = 'Stop'\ncommand = 'other'",
    ] {
        sandbox.write(FILE, original);
        sandbox.shvet(&["install", "kimi"]).exits(0).omits("hidden");
        let installed: Value = toml::from_str(sandbox.read(FILE).trim_start_matches('\u{feff}')).unwrap();
        assert_eq!(installed["hooks"].as_array().unwrap().len(), 1 + original.matches("other").count());
        sandbox.shvet(&["install", "kimi"]).says("already installed");
        sandbox.shvet(&["doctor", "kimi"]).exits(0);
        sandbox.shvet(&["uninstall", "kimi"]).exits(0);
        assert_eq!(sandbox.read(FILE), original);
    }
    sandbox.shvet(&["install", "kimi", "--project"]).fails("leave out --project");
}

#[test]
fn a_repeated_comment_key_is_kept_and_old_drafts_are_swept() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE, r#"{"//": "one", "//": "two", "hooks": {"//": "three", "//": "four"}}"#);
    sandbox.write(".claude/.shvet-draft-abc123", "half");
    sandbox.shvet(&["install", "claude"]).exits(0);
    assert_eq!(sandbox.read(CLAUDE).matches(r#""//""#).count(), 4);
    assert!(!sandbox.exists(".claude/.shvet-draft-abc123"));
}

#[test]
fn a_file_keeps_its_owner_and_a_projects_file_can_be_shared() {
    let sandbox = Sandbox::new();
    sandbox.write(CLAUDE, "{}");
    // Only root can give these away. For anyone else the owner to keep is their own.
    for path in [CLAUDE, "project"] {
        let _ = chown(sandbox.path(path), Some(4711), Some(4711));
    }
    let owner = |path| fs::metadata(sandbox.path(path)).map(|found| (found.uid(), found.gid())).unwrap();
    let before = owner(CLAUDE);
    sandbox.shvet(&["install", "claude"]).exits(0);
    sandbox.shvet(&["install", "claude", "--project"]).exits(0);
    assert_eq!([CLAUDE, "project/.claude", FILES[0].2].map(owner), [before; 3]);
    assert_eq!(sandbox.mode(FILES[0].2), 0o644);
}

#[test]
fn the_plugin_manifest_has_the_hook_that_install_writes() {
    let sandbox = Sandbox::new();
    sandbox.shvet(&["install", "claude", "--project"]).exits(0);
    let [installed, manifest] = [&sandbox.read(FILES[0].2), include_str!("../../.claude-plugin/hooks.json")]
        .map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert_eq!(installed, manifest);
}

#[test]
fn droids_hooks_in_its_settings_are_not_shadowed() {
    const SETTINGS: &str = ".factory/settings.json";
    let sandbox = Sandbox::new();
    let original = r#"{"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}}"#;
    sandbox.write(SETTINGS, original);
    sandbox.shvet(&["install", "droid"]).exits(0).says(SETTINGS);
    let settings: Value = serde_json::from_str(&sandbox.read(SETTINGS)).unwrap();
    assert!(settings["hooks"]["PreToolUse"].is_array() && !sandbox.exists(".factory/hooks.json"));
    sandbox.shvet(&["uninstall", "droid"]).exits(0);
    assert_eq!(sandbox.read(SETTINGS), original);
}
