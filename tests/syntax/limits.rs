//! Size, depth, stack and memory.

use shvet::limits::{MAX_COMMAND_BYTES, MAX_DEPTH};
use shvet::syntax::{Node, Parser};

use crate::{codes, simple_commands};

const NESTINGS: &[(&str, &str)] = &[
    ("( ", " )"),
    ("{ ", "; }"),
    ("a $(", ")"),
    ("a \"$(", ")\""),
    ("a=$(", ")"),
    ("a >$(", ")"),
    ("a <(", " )"),
    ("${a:-", "}"),
    ("$((", "))"),
    ("if ", "; then a; fi"),
    ("while a; do ! ", " | a; done"),
    ("case a in a) ", ";; esac"),
    ("f() { ", "; }"),
];

fn nest((open, close): (&str, &str), depth: u32) -> String {
    format!("{}a{}", open.repeat(depth as usize), close.repeat(depth as usize))
}

#[test]
fn nesting_is_read_up_to_the_limit_and_no_further() {
    for &nesting in NESTINGS {
        assert_eq!(codes(&nest(nesting, MAX_DEPTH)), [""; 0], "{nesting:?}");
        for depth in [MAX_DEPTH + 1, 10_000] {
            let command = nest(nesting, depth);
            assert_eq!(codes(&command), ["too-deep"], "{nesting:?}");
            assert!(Parser::new().parse(&command).exceeds_limit());
        }
    }
    // dash nests subshells here.
    assert_eq!(codes(&nest(("(", ")"), MAX_DEPTH)), [""; 0]);
    assert_eq!(codes(&nest(("(", ")"), MAX_DEPTH + 1)), ["too-deep"]);
}

/// WebAssembly has a stack of 1 MiB, and the later layers need their share.
#[test]
fn the_deepest_nesting_fits_a_third_of_a_small_stack_even_unoptimised() {
    let heredocs =
        (0..MAX_DEPTH).fold("a".to_owned(), |inner, level| format!("a <<E{level}E\n$({inner}\n)\nE{level}E"));
    let commands: Vec<_> = NESTINGS.iter().map(|&nesting| nest(nesting, MAX_DEPTH)).chain([heredocs]).collect();
    let parse_all = move || commands.iter().all(|command| Parser::new().parse(command).opaque_count() == 0);
    assert!(std::thread::Builder::new().stack_size((1 << 20) / 3).spawn(parse_all).unwrap().join().unwrap());
}

#[test]
fn length_is_read_up_to_the_limit_and_no_further() {
    assert_eq!(codes(&"a".repeat(MAX_COMMAND_BYTES)), [""; 0]);
    assert_eq!(codes(&"a".repeat(MAX_COMMAND_BYTES + 1)), ["too-long"]);
}

#[test]
fn rereading_parentheses_has_a_budget() {
    assert_eq!(simple_commands(&nest(("(", ") "), MAX_DEPTH)), ["a"]);
    assert_eq!(codes(&nest(("$((", ") )"), 30)), ["too-ambiguous"]);
}

/// Quadratic time would keep this test from ending, and recursion would overflow the stack.
#[test]
fn a_megabyte_of_any_shape_takes_bounded_memory() {
    #[rustfmt::skip]
    let shapes = [
        ("", "a;"), ("", "a&"), ("", "a|"), ("", "a&&"), ("", "! "), ("", "time "), ("a ", "*"), ("a ", "'b'c"), ("a ", "\\b"),
        ("a ", "$b"), ("", "\\\n"), ("", "a\\\n"), ("", ";\\\n"), ("", ")"), ("", "f() "), ("", "coproc "), ("", "((a) );"),
        ("", "`\\$`"), ("", "a[]"), ("", "{"), ("if a; then b; ", "elif a; then b; "), ("[[ ", "! a && "), ("a ", "<<E"),
        ("a <<E\n", "b\\\n"), ("a <<-E\n", "\t$b\n"), ("$(a <<E\n", "E b\n"), ("$(", "time a;"), ("a ", "<1-"), ("", "\0"),
    ];
    for (head, unit) in shapes {
        let command = format!("{head}{}", unit.repeat((MAX_COMMAND_BYTES - head.len()) / unit.len()));
        let memory =
            allocation_counter::measure(|| assert!(!Parser::new().parse(&command).exceeds_limit(), "{unit:?}"));
        // The counter sees a growing vector twice, and capacity that is never touched.
        assert!(memory.bytes_max < 128 << 20, "{unit:?} takes {} bytes", memory.bytes_max);
    }
}

#[test]
fn a_node_is_two_words() {
    assert_eq!(size_of::<Node<'_>>(), 2 * size_of::<usize>());
    assert_eq!(size_of::<Option<Node<'_>>>(), 2 * size_of::<usize>());
}
