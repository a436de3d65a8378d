//! No text makes the parser or the gate panic or hang, or makes them contradict each other.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use shvet::syntax::{Node, Parser, Span};
use shvet::{Decision, Gate, MemoryFileSystem, Scratch};
use shvet_fuzz::gates::WORKSPACE;

static TREE: LazyLock<MemoryFileSystem> = LazyLock::new(shvet_fuzz::gates::tree);
static GATES: LazyLock<[Gate; 2]> =
    LazyLock::new(|| shvet_fuzz::gates::gates(&[(Decision::Deny, "bash(rm -rf:*)")], &TREE));

fn check_span(span: Span, text: &str) {
    assert!(text.get(span.start as usize..span.end as usize).is_some(), "{span:?} is no slice of {text:?}");
}

fn check_spans(node: Node, text: &str) {
    check_span(node.span(), text);
    node.children().for_each(|child| check_spans(child, text));
}

/// Renders all that a verdict offers, since messages are only built on demand.
fn decide(gate: &Gate, text: &str, scratch: &mut Scratch) -> Decision {
    let verdict = gate.check(text, WORKSPACE, &*TREE, scratch);
    for reason in verdict.reasons() {
        check_span(reason.span(), text);
        assert!(!reason.to_string().is_empty(), "a reason has no message for {text:?}");
    }
    for segment in verdict.segments() {
        check_span(segment.span(), text);
        std::hint::black_box(segment.text().to_string());
    }
    for offer in verdict.grants() {
        std::hint::black_box((offer.exact().to_string(), offer.prefix().map(|prefix| prefix.to_string())));
    }
    assert!(!verdict.is_opaque() || verdict.decision() != Decision::Allow, "opaque, yet allowed: {text:?}");
    verdict.decision()
}

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let mut parser = Parser::new();
    let ast = parser.parse(&text);
    check_spans(ast.root(), &text);
    std::hint::black_box(ast.to_string());

    let mut scratch = Scratch::new();
    let [conservative, deep] = GATES.each_ref().map(|gate| decide(gate, &text, &mut scratch));
    assert!(ast.opaque_count() == 0 || deep != Decision::Allow, "not understood, yet allowed: {text:?}");
    assert!(conservative == Decision::Ask || deep == conservative, "{conservative}, but {deep} when deep: {text:?}");
});
