//! Shells, and other programs that run what is typed to them. Hosts do not show a hook what is typed later.

use shvet::{Code, Segment};

/// The shells whose reading of a command the gate answers for.
pub const SHELLS: &[&str] = &["bash", "dash", "sh", "zsh"];

/// The shells to which Codex hands a script, as in `["bash", "-lc", SCRIPT]`.
pub const CODEX_SHELLS: &[&str] = &["bash", "sh", "zsh"];

/// These wait for code even when they have an operand, as `psql mydb` does.
pub const CONSOLES: &[&str] =
    &["duckdb", "ed", "gdb", "lldb", "mongosh", "mysql", "psql", "redis-cli", "sqlite", "ssh"];

/// The last part of a program's path.
pub fn program_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

/// Whether a program, less a version such as that of `python3.12`, is one of `names`.
pub fn is_among(program: &str, names: &[&str]) -> bool {
    names.contains(&program.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.'))
}

/// Whether it starts an interpreter that would read its program from the keyboard, as `node` and `python3 -i x.py` do.
pub fn waits_for_code(segment: Segment) -> bool {
    let program = program_name(segment.words().next().unwrap_or(""));
    let is_known_safe = segment.basis().is_some_and(|basis| basis.code() == Code::KnownSafe);
    if is_known_safe || !segment.is_interpreter() {
        return false;
    }
    let options = || segment.words().skip(1).take_while(|word| word.starts_with('-'));
    let has_work = segment.words().count() > 1 + options().count() || options().any(|word| word == "--version");
    // To Perl and Ruby, `-i` means in place.
    let has_i =
        |option: &str| !option.starts_with("--") && option.contains('i') && !is_among(program, &["perl", "ruby"]);
    !has_work || options().any(|option| matches!(option, "-" | "--interactive") || has_i(option))
}
