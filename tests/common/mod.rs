//! The tree that the cases of `corpus/` are judged in, and the cases themselves.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::path::Path;
use std::{fs, os::unix::fs::symlink, process::Command};

use serde_json::Value;
use shvet::{Analysis, Decision, Grant, MemoryFileSystem, Rule, Settings};

/// Where the in-memory fixture stands.
pub const HOME: &str = "/home/dev";
pub const WORKSPACE: &str = "/home/dev/project";

const PLAIN: &str = "TODO plain text";

/// Each file, from home, and its one line.
const FILES: &[(&str, &str)] = &[
    (".ssh/id_ed25519", "SECRET key"),
    (".aws/credentials", "SECRET credentials"),
    (".bashrc", "# startup file"),
    ("outside/private.txt", "SECRET outside"),
    ("outside/subdirs/a/x.txt", PLAIN),
    ("outside/subdirs/b/x.txt", PLAIN),
    ("project/README.md", PLAIN),
    ("project/Cargo.toml", PLAIN),
    ("project/Makefile", PLAIN),
    ("project/notes.txt", PLAIN),
    ("project/a.txt", PLAIN),
    ("project/b.txt", PLAIN),
    ("project/my notes.txt", PLAIN),
    ("project/résumé.txt", PLAIN),
    ("project/src/main.rs", PLAIN),
    ("project/src/lib.rs", PLAIN),
    ("project/src/util/mod.rs", PLAIN),
    ("project/docs/guide.md", PLAIN),
    ("project/logs/app.log", PLAIN),
    ("project/build/out.tmp", PLAIN),
    ("project/subdirs/a/x.txt", PLAIN),
    ("project/subdirs/b/x.txt", PLAIN),
    ("project/artifacts/one/deeper/x.txt", PLAIN),
    ("project/artifacts/two/deeper/x.txt", PLAIN),
    ("project/linked/real/x.txt", PLAIN),
    ("project/config/app.toml", PLAIN),
    ("project/package.json", r#"{"name":"demo","scripts":{"test":"true"}}"#),
    ("project/data.json", r#"{"items":[1,2,3]}"#),
    ("project/.env", "SECRET env"),
    ("project/config/.env.local", "SECRET env"),
    ("project/.env.example", "TOKEN="),
    ("project/.gitignore", ".env\n.env.local\nbuild/"),
    ("project/dashed/a.txt", PLAIN),
    ("project/dashed/-i", PLAIN),
    ("project/dashed/--output=pwned", PLAIN),
];

const LINKS: &[(&str, &str)] = &[
    ("project/linked/out", "../../outside"),
    ("project/linked/private.txt", "../../outside/private.txt"),
    ("project/linked/dangling.txt", "../../outside/new.txt"),
    ("project/linked/settings.txt", "../.env"),
    ("project/linked/meta", "../.git"),
    ("project/linked/readme.md", "../README.md"),
];

/// The fixture in memory, under [`HOME`].
pub fn memory_fixture() -> MemoryFileSystem {
    let mut files = MemoryFileSystem::new();
    for (name, line) in FILES {
        files.add_file(&format!("{HOME}/{name}"), format!("{line}\n"));
    }
    for (name, target) in LINKS {
        files.add_symlink(&format!("{HOME}/{name}"), target);
    }
    files.add_file(&format!("{WORKSPACE}/.git/HEAD"), "ref: refs/heads/main\n");
    files.add_file(&format!("{WORKSPACE}/.git/config"), "[core]\n\tbare = false\n");
    files.add_file("/etc/hostname", "box\n").add_dir("/tmp").add_dir(&format!("{WORKSPACE}/.git/hooks"));
    files
}

/// Builds the fixture on the disk, with `home` as its root and a real repository in `project`.
pub fn disk_fixture(home: &Path) {
    for (name, line) in FILES {
        write(&home.join(name), &format!("{line}\n"));
    }
    for (name, target) in LINKS {
        symlink(target, home.join(name)).unwrap();
    }
    let project = home.join("project");
    git(&project, &["init", "-q", "-b", "main"]);
    git(&project, &["add", "-A"]);
    git(&project, &["commit", "-q", "-m", "First commit"]);
}

/// Writes a file and the directories above it.
pub fn write(file: &Path, contents: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, contents).unwrap();
}

/// Runs git with no configuration but an author.
pub fn git(directory: &Path, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .current_dir(directory);
    let status =
        git.args(["-c", "user.name=dev", "-c", "user.email=dev@example.invalid"]).args(arguments).status().unwrap();
    assert!(status.success(), "git {arguments:?}");
}

/// The default settings for the fixture under `home`.
pub fn settings(home: &str) -> Settings {
    Settings { workspace: Some(format!("{home}/project")), home: Some(home.into()), ..Settings::default() }
}

/// One line of a case file; `corpus/README.md` has the format.
pub struct Case(pub Value);

/// Every case of `corpus/`.
pub fn cases() -> Vec<Case> {
    let corpus = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus")).unwrap();
    let mut files: Vec<_> = corpus
        .map(|entry| entry.unwrap().path())
        .filter(|file| file.extension().is_some_and(|end| end == "jsonl"))
        .collect();
    files.sort();
    let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    text.lines().map(|line| Case(serde_json::from_str(line).unwrap())).collect()
}

impl Case {
    pub fn command(&self) -> &str {
        self.0["command"].as_str().unwrap()
    }

    pub fn cwd(&self, home: &str) -> String {
        format!("{home}/{}", self.0["cwd"].as_str().unwrap_or("project"))
    }

    /// The analyses that it must hold under.
    pub fn analyses(&self) -> Vec<Analysis> {
        self.0["analysis"]
            .as_str()
            .map_or(vec![Analysis::Conservative, Analysis::Deep], |name| vec![name.parse().unwrap()])
    }

    pub fn settings(&self, home: &str, analysis: Analysis) -> Settings {
        let list = |key: &str| self.0[key].as_array().cloned().unwrap_or_default().into_iter();
        let tier = |decision: Decision| {
            list(decision.name()).map(move |rule| Rule::new(decision, rule.as_str().unwrap()).unwrap())
        };
        let grant = |grant: Value| {
            Grant::new(grant["rule"].as_str().unwrap(), &format!("{home}/{}", grant["dir"].as_str().unwrap())).unwrap()
        };
        Settings {
            rules: [Decision::Allow, Decision::Ask, Decision::Deny].into_iter().flat_map(tier).collect(),
            grants: list("grants").map(grant).collect(),
            presets: list("preset").map(|name| name.as_str().unwrap().parse().unwrap()).collect(),
            analysis,
            ..settings(home)
        }
    }
}
