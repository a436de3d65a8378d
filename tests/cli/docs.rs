//! Runs the examples in the docs, page by page, in a fresh sandbox whose home is shown as /home/dev.
//!
//! A `toml` block that starts with `# ~/PATH` is saved there, and any other must be a valid policy whose tests pass.
//! In a `console` block each `$` line is run, and must print what follows it. `SHVET_BLESS=1` writes the real
//! output into the page.

use std::fs;

use crate::sandbox::Sandbox;

fn run_page(name: &str) {
    let path = format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"));
    let (page, sandbox) = (fs::read_to_string(&path).unwrap(), Sandbox::new());
    let blocks: Vec<_> = page.split("```").map(|block| run_block(&sandbox, block)).collect();
    let actual = blocks.join("```");
    assert!(page.contains("```console"), "{name} has no example");
    if std::env::var_os("SHVET_BLESS").is_some() {
        return fs::write(&path, actual).unwrap();
    }
    for (written, printed) in page.split("```").zip(&blocks) {
        assert!(undated(written) == undated(printed), "{name} has:\n{written}\nbut shvet prints:\n{printed}");
    }
}

fn run_block(sandbox: &Sandbox, block: &str) -> String {
    if let Some(policy) = block.strip_prefix("toml\n") {
        match policy.strip_prefix("# ~/") {
            Some(rest) => sandbox.write(rest.lines().next().unwrap(), policy),
            None => {
                let alone = Sandbox::new();
                alone.write("example.toml", policy);
                alone.shvet(&["policy", "test", "--policy", "../example.toml"]).exits(0);
            }
        }
    }
    let Some(session) = block.strip_prefix("console\n") else { return block.into() };
    let run = |line: &str| {
        let printed = sandbox.bash(&format!("exec 2>&1; {line}")).stdout;
        format!("$ {line}\n{}", printed.replace(sandbox.home.to_str().unwrap(), "/home/dev"))
    };
    "console\n".to_owned() + &session.lines().filter_map(|line| line.strip_prefix("$ ")).map(run).collect::<String>()
}

/// The text with every date and time of day blanked.
fn undated(text: &str) -> Vec<&str> {
    let shape = |word: &str| word.replace(|letter: char| letter.is_ascii_digit(), "0");
    let words = text.split([' ', '\n']);
    words.map(|word| if matches!(&*shape(word), "0000-00-00" | "00:00:00") { "" } else { word }).collect()
}

#[test]
fn cli() {
    run_page("cli.md");
}

#[test]
fn getting_started() {
    run_page("getting-started.md");
}

#[test]
fn recipes() {
    run_page("recipes.md");
}

#[test]
fn unattended() {
    run_page("unattended.md");
}

#[test]
fn rules() {
    run_page("rules.md");
}

#[test]
fn grants() {
    run_page("grants.md");
}

#[test]
fn threat_model() {
    run_page("threat-model.md");
}

#[test]
fn deep_analysis() {
    run_page("deep-analysis.md");
}

#[test]
fn readme() {
    run_page("../README.md");
}
