//! The generators write valid bash, so a target that fails has found a fault in shvet.

use arbitrary::{Arbitrary, Unstructured};
use shvet_fuzz::bash::Bash;
use shvet_fuzz::disguise::Disguised;
use shvet_fuzz::grammar::Script;

#[test]
fn bash_accepts_what_the_generators_write() {
    let mut bash = Bash::start().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for length in (0..150).cycle().take(1500) {
        let bytes: Vec<u8> = std::iter::repeat_with(|| rng.u8(..)).take(length).collect();
        let Script(script) = Script::arbitrary(&mut Unstructured::new(&bytes)).unwrap();
        assert_eq!(bash.rejection(&script).unwrap(), None, "{script:?}");
        let Disguised(script) = Disguised::arbitrary(&mut Unstructured::new(&bytes)).unwrap();
        // One disguise is a syntax error on a later line.
        assert!(script.ends_with("fi )") || bash.rejection(&script).unwrap().is_none(), "{script:?}");
    }
}

#[test]
fn bash_rejects_errors_whatever_its_exit_status() {
    let mut bash = Bash::start().unwrap();
    assert!(bash.rejection("if true").unwrap().is_some());
    assert!(bash.rejection("[[ a b ]]").unwrap().is_some());
    assert!(bash.rejection("cat <<E").unwrap().is_none());
}
