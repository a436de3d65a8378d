//! Once the scratch is warm, parsing and checking allocate nothing. The counter is a global allocator, so these tests
//! have a binary to themselves.

mod common;

use std::hint::black_box;

use common::HOME;
use shvet::syntax::Parser;
use shvet::{Gate, Scratch};

fn allocations_when_warm(mut pass: impl FnMut()) -> u64 {
    assert!(allocation_counter::measure(&mut pass).count_total > 0, "a cold pass must be seen to allocate");
    allocation_counter::measure(pass).count_total
}

#[test]
fn parsing_the_corpus_allocates_nothing() {
    let (cases, mut parser) = (common::cases(), Parser::new());
    let pass = || cases.iter().for_each(|case| _ = black_box(parser.parse(case.command()).command_count()));
    assert_eq!(allocations_when_warm(pass), 0);
}

#[test]
fn checking_the_corpus_allocates_nothing_under_either_analysis() {
    for (world, cases) in common::cases_by_world() {
        let (files, mut scratch) = (common::memory_world(&world), Scratch::new());
        let runs = cases.iter().flat_map(|case| case.analyses().into_iter().map(move |analysis| (case, analysis)));
        let runs: Vec<_> = runs
            .map(|(case, analysis)| {
                (Gate::new(case.settings(HOME, analysis), &files).unwrap(), case.command(), case.cwd(HOME))
            })
            .collect();
        let pass = || {
            for (gate, command, cwd) in &runs {
                black_box(gate.check(command, cwd, &files, &mut scratch).decision());
            }
        };
        assert_eq!(allocations_when_warm(pass), 0, "in the world {world}");
    }
}
