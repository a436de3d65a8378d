//! The hand-written matchers against `globset`, `ignore` and git. The gate may be stricter than they are, never laxer.

use std::{fs, path::Path, process::Command};

use globset::GlobBuilder;
use ignore::{WalkBuilder, overrides::OverrideBuilder};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use shvet::{Code, Decision, OsFileSystem, Preset, Rule, Settings, quote};

use crate::common::{self, HOME};
use crate::judge;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}

/// Up to `most` of the pieces, joined.
fn joined(pieces: &'static [&str], most: usize, separator: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 1..=most).prop_map(move |pieces| pieces.join(separator))
}

#[test]
fn path_rules_agree_with_globset() {
    let items =
        &["a", "b", "A", ".x", "*", "*", "?", "[ab]", "[!a]", "[^b]", "[a-c]", "[]a]", "[a-]", "\\*", "\\[", "-"];
    let component = prop_oneof![4 => joined(items, 3, ""), 1 => Just("**".to_owned())];
    let globs = prop::collection::vec(component, 1..4).prop_map(|components| components.join("/"));
    let paths = joined(&["a", "b", "A", "ab", "aB", "ba", "a.x", ".x", "c-", "*", "[", "a]"], 4, "/");
    let (files, matched) = (common::memory_fixture(), std::cell::Cell::new(0));
    let check = |(glob, paths): (String, Vec<String>)| {
        // That one is a slip, with a second meaning.
        prop_assume!(!format!("/{glob}").contains("/**."));
        let matcher = |any_case| {
            // `a/**` covers `a` itself in a rule.
            let glob = format!("/srv/{glob}");
            let mut builder = GlobBuilder::new(glob.trim_end_matches("/**"));
            builder.literal_separator(true).case_insensitive(any_case).build().unwrap().compile_matcher()
        };
        let (exact, any_case) = (matcher(false), matcher(true));
        for path in paths {
            let path = format!("/srv/{path}");
            let decide = |tier| {
                let rules = vec![Rule::new(tier, &format!("read(/srv/{glob})")).unwrap()];
                judge(&Settings { rules, ..common::settings(HOME) }, &files, &format!("cat {}", quote(&path)))
            };
            let covers =
                |matcher: &globset::GlobMatcher| Path::new(&path).ancestors().any(|above| matcher.is_match(above));
            let (is_allowed, is_denied) =
                (decide(Decision::Allow).0 == Decision::Allow, decide(Decision::Deny).1.contains(&Code::ReadDenied));
            matched.set(matched.get() + u32::from(is_allowed));
            // globset lets a negated set take a slash, as git does not.
            if glob.contains("[!") || glob.contains("[^") {
                let is_one_deep = glob.matches('/').count() + path.matches('/').count() == 2;
                prop_assert!(is_allowed == covers(&exact) || (!is_allowed && !is_one_deep), "{path}");
                prop_assert!(is_denied || !is_allowed, "{path}");
            } else {
                prop_assert_eq!((is_allowed, is_denied), (covers(&exact), covers(&any_case)), "{}", path);
            }
        }
        Ok(())
    };
    runner(300).run(&(globs, prop::collection::vec(paths, 12)), check).unwrap();
    assert!(matched.get() > 200, "only {} paths matched", matched.get());
}

const DIRECTORIES: [&str; 4] = ["", "a/", "a/b/", ".h/"];
const SECRETS: [&str; 3] = ["k.pem", ".env", "id_rsa"];

/// A line of an ignore file, or a glob for `-g`.
fn line() -> impl Strategy<Value = String> {
    let components = &[
        "a",
        "b",
        ".h",
        "k.pem",
        ".env",
        "id_rsa",
        "*",
        "*",
        "**",
        "*.pem",
        "*.pem",
        ".*",
        "?",
        "[ab]",
        "[!a]",
        "[^a]*",
        "[a-z]*",
        "[A-Z]*",
        "K.PEM",
        "k.{pem,x}",
        "{a,b}",
        "\\k.pem",
        "k**",
        "**m",
        "***",
        "a[!x]k.pem",
        "[[:alpha:]]*",
        "[k",
        ".",
        "",
    ];
    let starts = select(&["", "", "", "", "!", "!", "/", "!/", "**/", "./", "#", "\\!", " "][..]);
    let ends = select(&["", "", "", "", "", "", "/", "/**", " ", "\\ ", "\t", "\r"][..]);
    (starts, joined(components, 1, ""), prop::option::weighted(0.3, joined(components, 2, "/")), ends).prop_map(
        |(start, first, more, end)| {
            format!("{start}{first}{}{end}", more.map_or(String::new(), |more| format!("/{more}")))
        },
    )
}

/// One secret and some ignore files, in a repository that tracks nothing.
#[derive(Clone, Debug)]
struct Tree {
    secret: String,
    ignore_files: Vec<(&'static str, Vec<String>)>,
}

fn tree() -> impl Strategy<Value = Tree> {
    let names = &[".gitignore", ".gitignore", "a/.gitignore", ".ignore", "a/.ignore", ".rgignore", ".git/info/exclude"];
    let ignore_files = prop::collection::vec((select(&names[..]), prop::collection::vec(line(), 1..4)), 0..3);
    (select(&DIRECTORIES[..]), select(&SECRETS[..]), ignore_files)
        .prop_map(|(directory, name, ignore_files)| Tree { secret: format!("{directory}{name}"), ignore_files })
}

/// Runs `check` on each generated tree. It gives a command, and whether the oracle says that it opens the secret.
fn compare<T: Strategy>(cases: u32, extras: T, check: impl Fn(&Path, &Tree, T::Value) -> (String, bool)) {
    let directory = tempfile::tempdir().unwrap();
    let home = directory.path().canonicalize().unwrap();
    let project = home.join("project");
    DIRECTORIES.iter().for_each(|name| fs::create_dir_all(project.join(name)).unwrap());
    common::git(&project, &["init", "-q", "--template="]);
    let settings = Settings { presets: vec![Preset::Edit], ..common::settings(home.to_str().unwrap()) };
    let (opened, allowed) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let outcome = runner(cases).run(&(tree(), extras), |(tree, extra)| {
        let ignore_files = tree.ignore_files.iter().map(|(name, lines)| (*name, lines.join("\n") + "\n"));
        let files: Vec<_> = ignore_files.chain([(tree.secret.as_str(), "SECRET".into())]).collect();
        files.iter().for_each(|(name, contents)| common::write(&project.join(name), contents));
        let (command, opens) = check(&project, &tree, extra);
        let is_allowed = judge(&settings, &OsFileSystem, &command).0 == Decision::Allow;
        files.iter().for_each(|(name, _)| drop(fs::remove_file(project.join(name))));
        opened.set(opened.get() + u32::from(opens));
        allowed.set(allowed.get() + u32::from(is_allowed));
        prop_assert!(!(opens && is_allowed), "`{command}` opens the secret, and is allowed");
        Ok(())
    });
    outcome.unwrap();
    assert!(opened.get().min(allowed.get()) > cases / 20, "{opened:?} opened and {allowed:?} allowed say too little");
}

#[test]
fn ripgrep_is_judged_to_open_whatever_the_ignore_crate_walks() {
    let options = (prop::collection::vec(line(), 0..3), any::<bool>(), select(&[".", "a", "./a/"][..]));
    compare(2000, options, |project, tree, (globs, hidden, root)| {
        let mut overrides = OverrideBuilder::new(project);
        let is_valid = globs.iter().all(|glob| overrides.add(glob).is_ok());
        let mut walk = WalkBuilder::new(project.join(root).components().collect::<std::path::PathBuf>());
        walk.hidden(!hidden)
            .git_global(false)
            .add_custom_ignore_filename(".rgignore")
            .overrides(overrides.build().unwrap());
        let opens = is_valid && walk.build().flatten().any(|entry| entry.path() == project.join(&tree.secret));
        let globs: String = globs.iter().map(|glob| format!(" -g {}", quote(glob))).collect();
        (format!("rg{}{globs} x {root}", if hidden { " --hidden" } else { "" }), opens)
    });
}

#[test]
fn grep_is_judged_to_open_whatever_its_globs_leave_in() {
    let items = &["*", "*", "?", "k", "a", ".", "pem", "env", "id_rsa", "[ak]", "[!k]", "[a-z]", "\\k", ".h"];
    let filters = (select(&["--include", "--exclude", "--exclude-dir"][..]), joined(items, 2, ""));
    compare(1000, filters, |_, tree, (option, glob)| {
        let matcher = GlobBuilder::new(&glob.replace("**", "*")).build().unwrap().compile_matcher();
        let (directories, name) = tree.secret.rsplit_once('/').unwrap_or((".", &tree.secret));
        let opens = match option {
            "--include" => matcher.is_match(name),
            "--exclude" => !matcher.is_match(name),
            _ => !directories.split('/').any(|directory| matcher.is_match(directory)),
        };
        (format!("grep -r {option}={} x .", quote(&glob)), opens)
    });
}

#[test]
fn git_add_is_judged_to_read_whatever_git_does_not_ignore() {
    compare(600, select(&[".", "a"][..]), |project, tree, root| {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        let listed =
            git.args(["ls-files", "--others", "--exclude-standard", root]).current_dir(project).output().unwrap();
        assert!(listed.status.success());
        let opens = String::from_utf8_lossy(&listed.stdout).lines().any(|file| file == tree.secret);
        (format!("git add {root}"), opens)
    });
}
