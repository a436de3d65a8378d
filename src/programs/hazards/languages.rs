//! Harms that lie in the text that a program is given: a query, a script or a pattern of names.

use super::pattern::Call;
use crate::programs::WordKind;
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
        Language::ProcessNames => {
            let mut known = call.operands(0).filter(|(text, _)| call.words.may_be_as_written(text.word()));
            known.find_map(|(text, _)| killed(call.words.piece(text)))
        }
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
    let is_one = !matches!(call.words.kind(file.word()), WordKind::Glob | WordKind::Found);
    (!is_in_memory).then_some((loss, Some(path).filter(|_| is_sure && is_one)))
}

fn flushed(line: &str) -> Option<Loss<'_>> {
    let command = line.split_ascii_whitespace().next()?;
    ["flushall", "flushdb"].iter().any(|it| it.eq_ignore_ascii_case(command)).then_some(("delete every key", ""))
}

pub(crate) fn picks_many_programs(pattern: &str) -> bool {
    killed(pattern).is_some()
}

/// What a name or regular expression picks, if that is more than one program's processes.
fn killed(pattern: &str) -> Option<Loss<'_>> {
    let pattern = pattern.trim_matches(['^', '$']);
    let mut depth = 0;
    // The choices in `a\.(js|sh)` are only parts of a name.
    let ends_choice = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == '|' && depth <= 0
    };
    let whole_group = pattern.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    whole_group.unwrap_or(pattern).split(ends_choice).find_map(|choice| {
        let name = choice.trim_matches(['^', '$', '.', '*', '+', '(', ')', ' ', '\\']);
        let file = if name.starts_with('/') { name.rsplit('/').next()? } else { name };
        let stem = file.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        // `[n]ode` is the usual way to keep a search from finding itself.
        let letters = || stem.bytes().filter(|letter| !b"[]".contains(letter)).map(|it| it.to_ascii_lowercase());
        match SHARED_NAMES.split_ascii_whitespace().any(|shared| shared.bytes().eq(letters())) {
            true => Some(("kill every process named", file)),
            false => name.is_empty().then_some(("kill every process", "")),
        }
    })
}
