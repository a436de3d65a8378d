//! Input at and past the limits.

use shvet::limits::{MAX_COMMAND_BYTES, MAX_DEPTH, MAX_WALK_ENTRIES};
use shvet::{Analysis, Code, Decision, FileKind, FileSystem, FsError, Preset, Rule, Settings};

use crate::common::{self, HOME, WORKSPACE};
use crate::{assert_allowed, assert_stopped, judge};

fn denying_rm(analysis: Analysis) -> Settings {
    Settings { rules: vec![Rule::new(Decision::Deny, "bash(rm -rf:*)").unwrap()], analysis, ..common::settings(HOME) }
}

#[test]
fn a_command_over_the_size_limit_is_denied() {
    let (settings, files) = (common::settings(HOME), common::memory_fixture());
    let command = format!("echo {}", "a".repeat(MAX_COMMAND_BYTES - 5));
    assert_allowed(&settings, &files, &command);
    assert_stopped(&settings, &files, &format!("{command}a"), Code::Limit);
}

#[test]
fn nesting_is_seen_through_up_to_the_limit_on_a_small_stack_and_denied_past_it() {
    let nests = [
        ("( ", " )"),
        ("{ ", "; }"),
        ("echo \"$(", ")\""),
        ("if true; then ", "; fi"),
        ("for i in 1; do cd a; ", "; done"),
        ("env ", ""),
        ("sudo ", ""),
        ("eval ", ""),
    ];
    let check = move || {
        let (settings, files) = (denying_rm(Analysis::Deep), common::memory_fixture());
        for (open, close) in nests {
            let nested = |depth: u32, inner: &str| {
                format!("{}{inner}{}", open.repeat(depth as usize), close.repeat(depth as usize))
            };
            assert_eq!(
                judge(&settings, &files, &nested(MAX_DEPTH, "rm -rf x")),
                (Decision::Deny, vec![Code::DenyRule]),
                "{open}"
            );
            assert_ne!(judge(&settings, &files, &nested(MAX_DEPTH, "cat $x")).0, Decision::Deny, "{open}");
            assert_stopped(&settings, &files, &nested(MAX_DEPTH + 1, "true"), Code::Limit);
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn scripts_on_standard_input_count_as_nesting() {
    let nested =
        (0..=MAX_DEPTH).fold("true".to_owned(), |inner, level| format!("cat <<'E{level}' | sh\n{inner}\nE{level}"));
    assert_stopped(&common::settings(HOME), &common::memory_fixture(), &nested, Code::Limit);
}

#[test]
fn no_budget_hides_a_denied_command() {
    let files = common::memory_fixture();
    let fillers = [
        "a;",
        "cd a;",
        "ls *;",
        "a=$a$a$HOME;",
        "echo {1..99};",
        "for i in a b; do cd $i; done;",
        "echo $'a';",
        "mv a b;",
        "sh -c 'ls';",
    ];
    for analysis in [Analysis::Conservative, Analysis::Deep] {
        for filler in fillers {
            let command = format!("{} rm -rf x", filler.repeat(60_000 / filler.len()));
            assert_eq!(judge(&denying_rm(analysis), &files, &command).0, Decision::Deny, "{filler}");
        }
    }
}

#[test]
fn values_past_the_budget_are_one_shot() {
    let (settings, files) = (denying_rm(Analysis::Deep), common::memory_fixture());
    let doubling = format!("a=x; {} cat $a", "a=$a$a; ".repeat(60));
    assert_stopped(&settings, &files, &doubling, Code::UnknownWord);
    let product = "for a in 1 2 3 4 5; do for b in 1 2 3 4 5; do for c in 1 2 3 4 5; do cat $a$b$c; done; done; done";
    assert_stopped(&settings, &files, product, Code::TooManyValues);
}

/// A workspace of this many ordinary files.
struct Wide(usize);

impl FileSystem for Wide {
    fn kind(&self, path: &str) -> Result<FileKind, FsError> {
        Ok(if common::WORKSPACE.starts_with(path) { FileKind::Directory } else { FileKind::Missing })
    }

    fn read_link(&self, _: &str, _: &mut String) -> Result<(), FsError> {
        Err(FsError::Unavailable)
    }

    fn list(&self, _: &str, each: &mut dyn FnMut(&str, FileKind)) -> Result<(), FsError> {
        (0..self.0).for_each(|_| each("a", FileKind::File));
        Ok(())
    }

    fn read(&self, _: &str, _: &mut Vec<u8>) -> Result<(), FsError> {
        Err(FsError::Unavailable)
    }
}

#[test]
fn a_walk_past_the_limit_is_one_shot() {
    for command in ["grep -r x .", "cat b*"] {
        assert_allowed(&common::settings(HOME), &Wide(MAX_WALK_ENTRIES - 10), command);
        assert_stopped(&common::settings(HOME), &Wide(MAX_WALK_ENTRIES + 1), command, Code::LargeWalk);
    }
}

#[test]
fn a_command_is_charged_for_one_search_for_nested_repositories() {
    let settings = Settings { presets: vec![Preset::Edit, Preset::Git], ..common::settings(HOME) };
    let mut files = common::memory_fixture();
    for number in 0..MAX_WALK_ENTRIES / 20 {
        files.add_file(&format!("{WORKSPACE}/docs/{number}"), "");
    }
    assert_allowed(&settings, &files, &format!("git reset; touch new; {}", "git status; ".repeat(30)));
}

#[test]
fn an_ignore_file_that_is_too_large_hides_nothing() {
    let (settings, mut files) = (common::settings(HOME), common::memory_fixture());
    files.add_file(&format!("{WORKSPACE}/docs/tls.pem"), "").add_file(&format!("{WORKSPACE}/docs/.ignore"), "*.pem\n");
    assert_allowed(&settings, &files, "rg x docs");
    files.add_file(&format!("{WORKSPACE}/docs/.ignore"), "*.pem\n".repeat(200_000).as_str());
    assert_stopped(&settings, &files, "rg x docs", Code::SecretFile);
}

#[test]
fn long_links_that_are_named_again_and_again_run_out_of_budget_and_hide_no_deny() {
    let (settings, mut files) = (denying_rm(Analysis::Conservative), common::memory_fixture());
    for link in 0..39 {
        files.add_symlink(&format!("{WORKSPACE}/link{link}"), &format!("{}link{}", "src/../".repeat(500), link + 1));
    }
    let command = format!("cat {}", "link0 ".repeat(1500));
    assert_stopped(&settings, &files, &command, Code::LargeWalk);
    assert_stopped(&settings, &files, &format!("{command}; rm -rf x"), Code::DenyRule);
}

#[test]
fn a_link_whose_path_is_too_long_to_look_up_is_not_taken_for_missing() {
    let (_directory, project, settings) = crate::on_disk("plain");
    let depth = (4096 - project.as_os_str().len() - 2) / 201;
    let deep = format!("{}/", "d".repeat(200)).repeat(depth);
    let name = "l".repeat(4096 - project.as_os_str().len() - 1 - deep.len());
    std::fs::create_dir_all(project.join(&deep)).unwrap();
    let directory = std::fs::File::open(project.join(&deep)).unwrap();
    rustix::fs::symlinkat(project.join(".env"), directory, &name).unwrap();
    std::os::unix::fs::symlink(deep + &name, project.join("long")).unwrap();
    assert!(std::fs::read(project.join("long")).is_ok());
    crate::assert_stopped(&settings, &shvet::OsFileSystem, "cat long", Code::UnprovenPath);
}

#[test]
fn a_budget_that_runs_out_on_the_way_to_a_guard_allows_nothing() {
    let (own, mut files) = (format!("{HOME}/policy.toml"), common::memory_fixture());
    let settings = Settings { own_files: vec![own.clone()], ..common::settings(HOME) };
    // Each of these takes about a hundredth of the budget to match.
    files.add_file(&format!("{WORKSPACE}/pad/{}", "a".repeat(1 << 14)), "");
    let glob = format!("pad/z{} ", "?".repeat(800));
    // The way to the policy costs more than one of them.
    let step = format!("{0}/../", "b".repeat(700));
    for link in 0..35 {
        files.add_symlink(&format!("{HOME}/link{link}"), &format!("{}link{}", step.repeat(80), link + 1));
    }
    files.add_symlink(&own, "link0").add_symlink(&format!("{HOME}/link35"), &format!("{WORKSPACE}/a.txt"));
    assert_stopped(&settings, &files, "echo x >> a.txt", Code::OwnSettings);
    for count in 95..105 {
        let command = format!("ls {}; echo x >> a.txt", glob.repeat(count));
        assert_eq!(judge(&settings, &files, &command).0, Decision::Ask, "{count}");
    }
}
