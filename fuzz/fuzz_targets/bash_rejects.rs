//! Text that `bash -n` rejects always has an `Opaque` node.
#![no_main]

use std::sync::{LazyLock, Mutex};

use libfuzzer_sys::{Corpus, fuzz_target};
use shvet::syntax::Parser;
use shvet_fuzz::bash::Bash;

const NO_SANDBOX: &str = "this target needs bubblewrap and bash";

static BASH: LazyLock<Mutex<Bash>> = LazyLock::new(|| Mutex::new(Bash::start().expect(NO_SANDBOX)));

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let text = shvet_fuzz::tokens::spell(bytes);
    // A fault lies next to text that the parser accepts, so only such text is kept for mutation.
    if Parser::new().parse(&text).opaque_count() > 0 {
        return Corpus::Reject;
    }
    let rejection = BASH.lock().expect("one thread").rejection(&text).expect(NO_SANDBOX);
    assert!(rejection.is_none(), "nothing is opaque in {text:?}, but bash says {rejection:?}");
    Corpus::Keep
});
