//! Harms that lie in the text that a program is given: a query, a script or a pattern of names.

use super::pattern::Call;
use crate::programs::catalog::Language;
use crate::programs::sql::{self, Dialect, Loss};

/// Names that many unrelated processes share, without their version numbers.
const SHARED_NAMES: &str = "sh bash dash zsh ksh fish csh tcsh pwsh node nodejs deno bun python pypy ruby perl \
    php java dotnet beam beam.smp erl lua";

/// What a use would destroy, and the file of its database if that is sure.
pub(super) fn loss<'a>(call: Call<'a, '_>, language: Language) -> Option<(Loss<'a>, Option<&'a str>)> {
    let scripts = || call.texts().chain(call.input);
    let in_sql = |dialect| scripts().find_map(|script| sql::loss(script, dialect));
    let loss = match language {
        Language::Postgres => in_sql(Dialect::Postgres),
        Language::Mysql => in_sql(Dialect::Mysql),
        Language::Transact => in_sql(Dialect::Transact),
        Language::Sqlite | Language::SqliteFile => in_sql(Dialect::Sqlite),
        Language::Mongo => scripts().find_map(sql::mongo_loss),
        Language::Redis => call.input?.lines().find_map(flushed),
        Language::ProcessNames => call.operands(0).find_map(|(text, _)| match call.words.piece(text) {
            pattern if call.words.may_be_as_written(text.word()) => killed(pattern),
            written => killed(looked_up(written)?),
        }),
    }?;
    if language != Language::SqliteFile || scripts().any(sql::opens_another) {
        return Some((loss, None));
    }
    // With no file, the database is in memory.
    let (file, maybe_value) = call.operands(0).next()?;
    let path = call.words.piece(file);
    let is_in_memory = matches!(path, "" | ":memory:")
        || path.starts_with("file::memory:")
        || path.starts_with("file:") && path.contains("mode=memory");
    let is_sure = !maybe_value && !path.contains(':');
    let is_known = call.words.is_literal(file.word()) || call.words.kind(file.word()).is_shaped();
    (!is_in_memory).then_some((loss, Some(path).filter(|_| is_sure && is_known)))
}

fn flushed(line: &str) -> Option<Loss<'_>> {
    let command = line.split_ascii_whitespace().next()?;
    ["flushall", "flushdb"].iter().any(|it| it.eq_ignore_ascii_case(command)).then_some(("delete every key", ""))
}

/// The `node` of `$(pgrep -f node)`.
fn looked_up(written: &str) -> Option<&str> {
    let inside = written.strip_prefix("$(").or(written.strip_prefix('`'))?.strip_suffix([')', '`'])?;
    let mut words = inside.split_ascii_whitespace().filter(|word| !matches!(*word, "-f" | "-x"));
    match (words.next()?, words.next()?, words.next()) {
        ("pgrep" | "pidof", name, None) => Some(name.trim_matches(['"', '\''])).filter(|name| !name.contains('$')),
        _ => None,
    }
}

/// What a name or regular expression picks, if that is more than one program's processes.
fn killed(pattern: &str) -> Option<Loss<'_>> {
    pattern.split('|').find_map(|choice| {
        let name = choice.trim_matches(['^', '$', '.', '*', '+', '(', ')', ' ', '\\']);
        let file = if name.starts_with('/') { name.rsplit('/').next()? } else { name };
        let stem = file.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        match SHARED_NAMES.split_ascii_whitespace().any(|shared| shared.eq_ignore_ascii_case(stem)) {
            true => Some(("kill every process named", file)),
            false => name.is_empty().then_some(("kill every process", "")),
        }
    })
}
