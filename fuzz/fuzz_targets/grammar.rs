//! Whatever the grammar generator writes parses with no `Opaque` node.
#![no_main]

use libfuzzer_sys::fuzz_target;
use shvet::syntax::Parser;
use shvet_fuzz::grammar::Script;

fuzz_target!(|script: Script| {
    let mut parser = Parser::new();
    let ast = parser.parse(&script.0);
    assert!(ast.opaque_count() == 0, "valid, yet not understood: {script:?}\n{ast}");
});
