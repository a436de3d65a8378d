//! What a script would destroy.

use super::tokens::{Dialect, Kind, Token, Tokens};

/// What a statement destroys: "drop the table" and `users`.
pub(crate) type Loss<'a> = (&'static str, &'a str);

/// The first `DROP` or `TRUNCATE` of a script, or `DELETE` or `UPDATE` of every row.
pub(crate) fn loss(script: &str, dialect: Dialect) -> Option<Loss<'_>> {
    first_loss(Tokens::new(script, dialect), false)
}

fn first_loss(mut tokens: Tokens<'_>, in_block: bool) -> Option<Loss<'_>> {
    // A table that the script made for the session holds nothing of value.
    let mut temporary = None;
    while let Some(first) = tokens.peek() {
        let loss = if first.is("create") {
            temporary = skip_definition(&mut tokens).or(temporary);
            None
        } else if first.is("alter") {
            altered(&mut tokens)
        } else {
            statement_loss(&mut tokens, in_block)
        };
        let is_temporary = |name: &str| temporary == Some(name) && !tokens.peek().is_some_and(|next| next.is(","));
        if loss.is_some_and(|(_, name)| name.is_empty() || !is_temporary(name)) {
            return loss;
        }
    }
    None
}

fn statement_loss<'a>(tokens: &mut Tokens<'a>, in_block: bool) -> Option<Loss<'a>> {
    let first = tokens.peek()?;
    let (mut runs, mut may_start) = (!first.is("explain grant revoke deny merge show help prepare"), true);
    while let Some(token) = tokens.within() {
        runs |= first.is("explain") && token.is("analyze analyse");
        let loss = match token.kind {
            Kind::DollarQuoted if first.is("do") && !in_block => {
                first_loss(Tokens::new(token.text, tokens.dialect), true)
            }
            Kind::Word if runs && may_start => verb_loss(token, tokens),
            _ => None,
        };
        if loss.is_some() || tokens.at_start {
            return loss;
        }
        may_start = token.is("( ) begin then else loop analyze analyse verbose")
            || tokens.dialect == Dialect::Transact && !token.is("on for .");
    }
    None
}

fn verb_loss<'a>(verb: Token, tokens: &mut Tokens<'a>) -> Option<Loss<'a>> {
    // Otherwise it is a function, a column, or a file such as `update-users.sql`.
    let has_object = tokens.peek().is_some_and(|next| matches!(next.kind, Kind::Word | Kind::Quoted) || next.is("$"));
    let what = if !has_object {
        return None;
    } else if verb.is("drop") {
        match tokens.within().filter(|kind| kind.kind == Kind::Word && !kind.is("temporary prepare"))? {
            kind if kind.is("table") => "drop the table",
            kind if kind.is("database keyspace") => "drop the database",
            kind if kind.is("schema") => "drop the schema",
            _ => "drop",
        }
    } else if verb.is("truncate") {
        "empty the table"
    } else if verb.is("delete") {
        "delete every row of"
    } else if verb.is("update") && !tokens.peek()?.is("statistics") {
        "overwrite every row of"
    } else {
        return None;
    };
    while tokens.take_if("table from only if exists view by concurrently ignore low_priority quick or replace") {}
    let name = tokens.name();
    (verb.is("drop truncate") || !picks_rows(tokens)).then_some((what, name))
}

/// Reads up to a statement's own `WHERE`, and tells whether it has one that may leave a row out.
fn picks_rows(tokens: &mut Tokens) -> bool {
    let mut depth = 0_usize;
    while let Some(token) = tokens.within() {
        if token.is("(") {
            depth += 1;
        } else if depth > 0 {
            depth -= usize::from(token.is(")"));
        } else if token.is("where") {
            let mut condition = tokens.clone().take_while(|token| !token.ends_statement() && !token.is("returning"));
            return condition.any(|token| !token.is("1 = true"));
        } else if token.is(")") || tokens.dialect == Dialect::Transact && token.is("go") {
            break;
        }
    }
    false
}

/// What an `ALTER` drops that holds data.
fn altered<'a>(tokens: &mut Tokens<'a>) -> Option<Loss<'a>> {
    const HOLDS_NO_DATA: &str = "constraint default not index key primary foreign check identity expression";
    tokens.next();
    let is_table = tokens.take_if("table");
    while let Some(token) = tokens.within() {
        if token.is("drop truncate") && (is_table || tokens.peek()?.is("table database")) {
            if tokens.take_if("table database") {
                return Some(("drop", tokens.name()));
            } else if !tokens.take_if(HOLDS_NO_DATA) {
                let what = if tokens.take_if("partition") { "drop the partition" } else { "drop the column" };
                while tokens.take_if("column if exists") {}
                return Some((what, tokens.name()));
            }
        }
    }
    None
}

/// Skips a `CREATE`, with the body of a trigger or routine, which does not run now. Gives a temporary table's name.
fn skip_definition<'a>(tokens: &mut Tokens<'a>) -> Option<&'a str> {
    tokens.next();
    let temporary = (tokens.take_if("temp temporary") && tokens.take_if("table")).then(|| tokens.name());
    let (mut has_body, mut depth) = (false, 0_usize);
    while let Some(token) = tokens.next() {
        has_body |= token.is("trigger procedure function event");
        if has_body && token.is("begin case") {
            depth += 1;
        } else if token.is("end") && !tokens.take_if("if loop while repeat") {
            tokens.take_if("case");
            depth = depth.saturating_sub(1);
        } else if depth == 0 && (token.ends_statement() || tokens.dialect == Dialect::Transact && token.is("go")) {
            break;
        }
    }
    temporary
}

/// Whether a script for SQLite or DuckDB may turn to a database other than the one it starts with.
pub(crate) fn opens_another(script: &str) -> bool {
    let opens = |token: Token| token.is("attach") || token.kind == Kind::Command && token.text.starts_with(".op");
    Tokens::new(script, Dialect::Sqlite).any(opens)
}

/// The first call in a script for MongoDB's shell that drops something, or changes every document.
pub(crate) fn mongo_loss(script: &str) -> Option<Loss<'_>> {
    let (mut tokens, mut owner) = (Tokens::new(script, Dialect::Mongo), "");
    while let Some(token) = tokens.next() {
        if matches!(token.kind, Kind::Word | Kind::Quoted) {
            owner = token.text;
        }
        let Some(method) = tokens.peek().filter(|_| token.is(".")) else { continue };
        let mut call = tokens.clone();
        call.next();
        if !call.take_if("(") {
            continue;
        }
        let takes_all = call.take_if(")") || call.take_if("{") && call.take_if("}");
        match method.text {
            "dropDatabase" => return Some(("drop the database", "")),
            "drop" => return Some(("drop the collection", owner)),
            "deleteMany" | "remove" if takes_all => return Some(("delete every document of", owner)),
            "updateMany" if takes_all => return Some(("overwrite every document of", owner)),
            _ => {}
        }
    }
    None
}
