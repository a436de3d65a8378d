//! Runs the examples in `grammar-notes/`.

use shvet::syntax::{Divergence, Kind, OpaqueReason, Parser};

use crate::{codes, collect, simple_commands};

const GRAMMAR: &str = include_str!("../../grammar-notes/grammar.md");
const OPAQUE: &str = include_str!("../../grammar-notes/opaque.md");
const SHELLS: &str = include_str!("../../grammar-notes/shells.md");

/// The first two cells of each row of the table under `heading`.
fn rows(page: &str, heading: &str) -> Vec<[String; 2]> {
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).expect(heading);
    let cell = |text: &str| {
        text.trim_matches('`')
            .replace("\\|", "|")
            .replace('⏎', "\n")
            .replace('⇥', "\t")
            .replace('␀', "\0")
            .replace('␁', "\x01")
    };
    let rows: Vec<_> = section
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| {
            let mut cells = line[2..].split(" | ").map(cell);
            [cells.next().unwrap(), cells.next().unwrap()]
        })
        .collect();
    assert!(!rows.is_empty(), "no examples under {heading}");
    rows
}

#[test]
fn each_opaque_example_gives_its_reason() {
    for [code, example] in rows(OPAQUE, "Reasons") {
        assert_eq!(codes(&example), [code], "{example:?}");
        assert_eq!(Parser::new().parse(&example).opaque_count(), 1, "{example:?}");
    }
}

#[test]
fn each_divergent_example_gives_its_marker_and_no_opaque_node() {
    for [code, example] in rows(SHELLS, "Forms that get a marker") {
        assert!(codes(&example).contains(&code.as_str()), "{example:?} gives {:?}", codes(&example));
        assert_eq!(Parser::new().parse(&example).opaque_count(), 0, "{example:?}");
    }
}

#[test]
fn every_code_is_documented() {
    let tables = [rows(OPAQUE, "Reasons"), rows(OPAQUE, "Limits"), rows(SHELLS, "Forms that get a marker")].concat();
    let reasons = OpaqueReason::ALL.iter().map(|reason| reason.code());
    for code in reasons.chain(Divergence::ALL.iter().map(|divergence| divergence.code())) {
        assert!(tables.iter().any(|[documented, _]| documented == code), "{code}");
    }
}

#[test]
fn unmarked_examples_have_no_marker() {
    for [example, _] in [rows(SHELLS, "Forms that are left"), rows(SHELLS, "Look-alikes")].concat() {
        assert_eq!(codes(&example), [""; 0], "{example:?}");
    }
}

#[test]
fn an_error_hides_no_command() {
    for [example, _] in rows(OPAQUE, "Recovery") {
        assert!(Parser::new().parse(&example).opaque_count() > 0, "{example:?}");
        assert!(simple_commands(&example).iter().any(|words| words == "rm -rf build"), "{example:?}");
    }
}

#[test]
fn words_are_literal_as_documented() {
    for [word, node] in rows(GRAMMAR, "Words") {
        let kinds = collect(&format!("echo {word}"), |node| Some(node.kind()));
        assert_eq!(kinds[3], if node == "literal" { Kind::Literal } else { Kind::Word }, "{word}");
    }
}
