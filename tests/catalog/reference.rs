//! Generates `docs/programs.md`, and fails if that page or the guide is out of date.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use shvet::Preset;

use crate::examples::{classes, needs_dev};
use crate::families;
use crate::programs::catalog::{Handler, Marker, Role};
use crate::programs::loader::Table;

const INTRODUCTION: &str = "# Programs

<!-- Generated from src/programs/catalog by `UPDATE_DOCS=1 cargo test --test catalog`. -->

This page lists what shvet knows of each program. A use is covered only with the options listed here, and only if its
paths pass too. Anything else needs a rule or a grant. [Adding a program](adding-a-program.md) takes one data entry.

| covered by | meaning |
| --- | --- |
| default | known-safe. If an option or operand makes it write a file, it needs `edit` |
| `edit` | file changes inside the workspace, `git add`, `git commit` and new branches |
| `dev` | builds, tests, linters, tasks and script files. **This runs the project's code**, which can do whatever you can, and build tools fetch the dependencies that the project names |
| `remote` | read-only calls to the project's forge and registries |
| `scratch` | making temporary files |
| `deps` | installing what the project's manifest or lock file names. **This runs the dependencies' install scripts** |
| `git` | everyday local git that loses nothing |
| `services` | looking at what runs on this machine |
| `cloud` | the listed read-only calls to clusters and clouds. **`terraform plan` runs the project's providers** |
| `share` | pushing a branch, and opening, editing and commenting on the repository's pull requests and issues |
| wrapper | it is stripped, and the command inside is judged |
| rule | it needs a rule or a grant. Its entry lets shvet judge its paths, and lets deny rules see its spellings and the command inside |
| exact rule | it starts other programs, so only an exact rule allows it |
| deep | a shell, which only the deep analysis sees into |
| nothing | it changes shvet's own settings |

Where an entry has several, its options decide, as in `git branch` or `node --version`. `dev` also covers an executable
file of the project's, such as `./scripts/check.sh`, but no task or script whose name says that it deploys, publishes,
releases, pushes, installs or resets. `npx` and `bunx` are covered only for the tools on this page, and only once the
project has installed them. A version check needs `dev` where it can fetch a toolchain, load plug-ins or write a cache, as
`cargo --version` and `go version` can.
";

fn title(family: &str) -> &str {
    match family {
        "binary" => "Encodings, checksums and archives",
        "builtins" => "Builtins",
        "cloud" => "Clusters and clouds",
        "containers" => "Containers",
        "removal" => "Removing and changing trees",
        "services" => "Local services",
        "files" => "Changing files",
        "forge" => "Forges",
        "go" => "Go",
        "javascript" => "JavaScript and TypeScript",
        "launchers" => "Shells and launchers",
        "python" => "Python",
        "rust" => "Rust",
        "search" => "Listing and searching",
        "system" => "File and system information",
        "tasks" => "Task runners and other languages",
        "text" => "Text",
        "wrappers" => "Wrappers",
        other => other,
    }
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace('|', "\\|"))
}

fn covered_by(entry: &Table) -> String {
    let label = |class: &str| match class {
        "safe" => "default".to_owned(),
        _ if needs_dev(entry) => format!("{} with `dev`", code(class)),
        _ if class.parse::<Preset>().is_ok() => code(class),
        "unlisted" => "rule".to_owned(),
        "launcher" => "exact rule".to_owned(),
        "shell" => "deep".to_owned(),
        "own-settings" => "nothing".to_owned(),
        other => other.to_owned(),
    };
    let mut seen = BTreeSet::new();
    let all = [entry.class.as_deref().unwrap_or("unlisted")].into_iter().chain(classes(entry));
    all.filter(|class| seen.insert(*class)).map(label).collect::<Vec<_>>().join(", ")
}

fn listed_options(entry: &Table) -> String {
    let inherited = entry.inherit.split_whitespace().filter(|word| word.starts_with('@'));
    let mut seen = BTreeSet::new();
    let options = entry.options.split_whitespace().chain(inherited).filter(|option| seen.insert(*option));
    let spellings: Vec<_> =
        options.map(|option| option.split(['=', '[', ':']).next().unwrap().replace('|', " ")).collect();
    if spellings.is_empty() { String::new() } else { code(&spellings.join(" ")) }
}

fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    let shown = |(name, entry): &(&String, &Table)| !(name.starts_with('@') && entry.options.is_empty());
    let families = families().into_iter().filter(|(_, catalog)| catalog.iter().any(|entry| shown(&entry)));
    let families: BTreeMap<_, _> = families.map(|family| (title(&family.0).to_lowercase(), family)).collect();
    for (family, catalog) in families.values() {
        writeln!(page, "\n## {}\n", title(family)).unwrap();
        page.push_str(
            "| program | covered by | listed options | allowed | refused |\n| --- | --- | --- | --- | --- |\n",
        );
        for (name, entry) in catalog.iter().filter(shown) {
            let others = entry.aliases.split_whitespace().chain(entry.also.split_whitespace());
            let names: Vec<_> = [name.as_str()].into_iter().chain(others).map(code).collect();
            let class = if name.starts_with('@') { "shared options".to_owned() } else { covered_by(entry) };
            let [allowed, refused] =
                [&entry.allow, &entry.refuse].map(|example| example.as_deref().map(code).unwrap_or_default());
            writeln!(page, "| {} | {class} | {} | {allowed} | {refused} |", names.join(", "), listed_options(entry))
                .unwrap();
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/programs.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page()).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap();
    assert!(
        stored.lines().eq(page().lines()),
        "run `UPDATE_DOCS=1 cargo test --test catalog` to update docs/programs.md"
    );
}

#[test]
fn the_guide_explains_every_role_mark_and_handler_and_no_other() {
    let guide = include_str!("../../docs/adding-a-program.md");
    let explained = |heading: &str| -> BTreeSet<String> {
        let section = guide.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
        let first_cells = section.lines().filter_map(|row| row.strip_prefix("| `")?.split(" | ").next());
        first_cells.flat_map(|cell| cell.split(", ")).map(|word| word.replace(['`', '-'], "")).collect()
    };
    let lower = |names: &mut dyn Iterator<Item = &str>| names.map(str::to_lowercase).collect::<BTreeSet<_>>();
    assert_eq!(explained("Roles"), lower(&mut Role::ALL.iter().map(|role| role.name())));
    assert_eq!(explained("Marks"), lower(&mut Marker::ALL.iter().map(|mark| mark.name())));
    assert_eq!(explained("Handlers"), lower(&mut Handler::ALL.iter().map(|handler| handler.name())));
}
