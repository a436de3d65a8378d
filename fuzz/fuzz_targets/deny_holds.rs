//! Wrapping or requoting a denied command never escapes the deny, even when a rule allows everything.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use shvet::{Decision, Gate, MemoryFileSystem, Scratch};
use shvet_fuzz::disguise::{Disguised, RULES};

static TREE: LazyLock<MemoryFileSystem> = LazyLock::new(shvet_fuzz::gates::tree);
static GATES: LazyLock<[Gate; 2]> = LazyLock::new(|| {
    shvet_fuzz::gates::gates(
        &[(Decision::Deny, RULES[0]), (Decision::Deny, RULES[1]), (Decision::Allow, "bash(*)")],
        &TREE,
    )
});

fuzz_target!(|script: Disguised| {
    let mut scratch = Scratch::new();
    for gate in GATES.iter() {
        let decision = gate.check(&script.0, shvet_fuzz::gates::WORKSPACE, &*TREE, &mut scratch).decision();
        assert!(decision == Decision::Deny, "{decision}, not deny: {:?}", script.0);
    }
});
