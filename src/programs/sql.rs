//! Enough of SQL to tell a script that destroys data from one that only reads.

/// The ways of quoting and commenting that a client understands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `[names]`, and commands that start with a dot.
    Sqlite,
    /// Dollar quotes, nested comments, `E'…'`, and commands that start with a backslash.
    Postgres,
    /// Backslash escapes, `#` comments, and code inside `/*! */`.
    Mysql,
    /// `[names]`, and statements with nothing between them.
    Transact,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A keyword, a name or a number.
    Word,
    /// A string or a quoted name.
    Quoted,
    DollarQuoted,
    /// A line for the client itself, such as `.tables` or `\c shop`.
    Command,
    Symbol,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: Kind,
    /// Without its quotes.
    text: &'a str,
}

impl Token<'_> {
    /// Whether it is one of some keywords or symbols, which have blanks between them.
    fn is(self, list: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && lists(list, self.text)
    }

    fn ends_statement(self) -> bool {
        self.kind == Kind::Command || self.is(";")
    }
}

fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii()
}

#[derive(Clone)]
struct Tokens<'a> {
    rest: &'a str,
    dialect: Dialect,
    at_start: bool,
}

impl<'a> Tokens<'a> {
    fn new(script: &'a str, dialect: Dialect) -> Self {
        Self { rest: script.trim_start_matches('\u{feff}'), dialect, at_start: true }
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        taken
    }

    fn until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    /// The text before `end`, which is skipped.
    fn through(&mut self, end: &str) -> &'a str {
        let (text, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        text
    }

    fn skip_blanks(&mut self) {
        let is_mysql = self.dialect == Dialect::Mysql;
        loop {
            self.rest = self.rest.trim_ascii_start();
            match self.rest.as_bytes() {
                [b'-', b'-', next, ..] if is_mysql && !next.is_ascii_whitespace() => return,
                [b'-', b'-', ..] => self.through("\n"),
                [b'#', ..] if is_mysql => self.through("\n"),
                [b'/', b'*', b'!', ..] if is_mysql => {
                    self.advance(3);
                    self.until(|letter| !letter.is_ascii_digit())
                }
                [b'*', b'/', ..] if is_mysql => self.advance(2),
                [b'/', b'*', ..] => self.advance(self.comment_length()),
                _ => return,
            };
        }
    }

    fn comment_length(&self) -> usize {
        let (bytes, nests) = (self.rest.as_bytes(), matches!(self.dialect, Dialect::Postgres | Dialect::Transact));
        let (mut at, mut depth) = (2, 1);
        while at < bytes.len() && depth > 0 {
            (at, depth) = match bytes[at..] {
                [b'*', b'/', ..] => (at + 2, depth - 1),
                [b'/', b'*', ..] if nests => (at + 2, depth + 1),
                _ => (at + 1, depth),
            };
        }
        at
    }

    /// Reads from an opening quote. A doubled quote stands for itself.
    fn quoted(&mut self, close: u8, has_escapes: bool) -> &'a str {
        let (bytes, mut at) = (self.rest.as_bytes(), 1);
        while at < bytes.len() {
            at += match bytes[at..] {
                [b'\\', ..] if has_escapes => 2,
                [first, second, ..] if first == close && second == close && close != b']' => 2,
                [first, ..] if first == close => return &self.advance(at + 1)[1..at],
                _ => 1,
            };
        }
        &self.advance(bytes.len())[1..]
    }

    /// The `$tag$` that comes next, if one does.
    fn dollar_quote(&self) -> Option<&'a str> {
        let after = self.rest.strip_prefix('$').filter(|_| self.dialect == Dialect::Postgres)?;
        let end = after.trim_start_matches(is_in_word).strip_prefix('$')?;
        Some(&self.rest[..self.rest.len() - end.len()])
    }

    fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// Takes the next token if it is in the list.
    fn take_if(&mut self, list: &str) -> bool {
        self.peek().is_some_and(|token| token.is(list)) && self.next().is_some()
    }

    /// The next token of this statement.
    fn within(&mut self) -> Option<Token<'a>> {
        self.next().filter(|token| !token.ends_statement())
    }

    /// The last part of the name that comes next, or nothing.
    fn name(&mut self) -> &'a str {
        let mut name = "";
        while let Some(part) = self.peek().filter(|part| matches!(part.kind, Kind::Word | Kind::Quoted)) {
            name = part.text;
            self.next();
            if !self.take_if(".") {
                break;
            }
        }
        name
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks();
        let (kind, text) = match (self.rest.as_bytes(), self.dialect) {
            ([], _) => return None,
            ([b'.', ..], Dialect::Sqlite) if self.at_start => (Kind::Command, self.through("\n")),
            ([b'\\', ..], Dialect::Postgres) => (Kind::Command, self.through("\n")),
            ([b'\\', b'g' | b'G', ..], Dialect::Mysql) => (Kind::Command, self.advance(2)),
            ([b'e' | b'E', b'\'', ..], Dialect::Postgres) => {
                self.advance(1);
                (Kind::Quoted, self.quoted(b'\'', true))
            }
            (&[quote @ (b'\'' | b'"'), ..], dialect) => (Kind::Quoted, self.quoted(quote, dialect == Dialect::Mysql)),
            ([b'`', ..], _) => (Kind::Quoted, self.quoted(b'`', false)),
            ([b'[', ..], Dialect::Sqlite | Dialect::Transact) => (Kind::Quoted, self.quoted(b']', false)),
            _ if self.rest.starts_with(is_in_word) => (Kind::Word, self.until(|it| !is_in_word(it) && it != '$')),
            _ => match self.dollar_quote() {
                Some(quote) => {
                    self.advance(quote.len());
                    (Kind::DollarQuoted, self.through(quote))
                }
                None => (Kind::Symbol, self.advance(1)),
            },
        };
        let token = Token { kind, text };
        self.at_start = token.ends_statement();
        Some(token)
    }
}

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
        if loss.is_some_and(|(_, name)| temporary != Some(name)) {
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
    let what = if verb.is("drop") {
        match tokens.within().filter(|kind| kind.kind == Kind::Word && !kind.is("temporary prepare"))? {
            kind if kind.is("table") => "drop the table",
            kind if kind.is("database keyspace") => "drop the database",
            kind if kind.is("schema") => "drop the schema",
            _ => "drop",
        }
    } else if verb.is("truncate") && !tokens.peek()?.is("( ) ,") {
        "empty the table"
    } else if verb.is("delete") && !tokens.peek()?.is("( ) ,") {
        "delete every row of"
    } else if verb.is("update") && !tokens.peek()?.is("( ) , statistics") {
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

const READING_COMMANDS: &str = ".tables .table .schema .fullschema .indexes .indices .databases .dbinfo .dump .show \
    .headers .header .mode .width .nullvalue .separator .timer .timeout .print .quit .exit";
/// Pragmas whose argument says what to look at.
const LOOKING_PRAGMAS: &str = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list \
    foreign_key_check integrity_check quick_check";
/// Pragmas that only read when they have no argument.
const READING_PRAGMAS: &str = "database_list compile_options collation_list function_list module_list pragma_list \
    user_version schema_version application_id data_version encoding page_count page_size freelist_count journal_mode \
    foreign_keys synchronous auto_vacuum cache_size busy_timeout";
/// What may stand before a parenthesis: keywords, types, and functions that only compute.
const PURE_CALLS: &str = "select from where and or not in exists as on using join over filter values by having when \
    then else case between like glob is distinct all union except intersect limit offset materialized cast varchar \
    decimal numeric count sum total avg min max group_concat string_agg abs round ceil ceiling floor sqrt pow power ln \
    log exp mod sign random coalesce ifnull nullif iif typeof length octet_length lower upper substr substring trim \
    ltrim rtrim replace instr printf format concat concat_ws hex unhex quote char unicode date time datetime julianday \
    strftime unixepoch timediff row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value \
    last_value nth_value json json_extract json_array json_object json_array_length json_type json_valid json_quote \
    json_each json_tree json_group_array json_group_object json_pretty sqlite_version";
/// Tables that reach other files. They need no parenthesis, and a string can name them.
const FILE_TABLES: &str = "fsdir zipfile";

/// Whether a script for `sqlite3`, as an argument or as its input, is sure to read its database and nothing more.
pub(crate) fn only_reads(script: &str) -> bool {
    // On standard input such a line ends a statement or is skipped, whatever SQL would make of it.
    let is_for_client = |line: &str| line.starts_with(['#', '/']) && !line.starts_with("/*");
    if script.contains('\0') || script.lines().map(str::trim_ascii_start).any(is_for_client) {
        return false;
    }
    let mut tokens = Tokens::new(script, Dialect::Sqlite);
    while let Some(first) = tokens.next() {
        let reads = if first.kind == Kind::Command {
            let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" \t\r_-.,%|".contains(&byte);
            first.text.bytes().all(is_plain)
                && first.text.split_ascii_whitespace().next().is_some_and(|name| lists(READING_COMMANDS, name))
        } else if first.is("pragma") {
            pragma_reads(&mut tokens)
        } else if first.is("explain") {
            while tokens.take_if("query plan") {}
            tokens.take_if("select with") && query_reads(&mut tokens)
        } else {
            first.is(";") || first.is("select with values") && query_reads(&mut tokens)
        };
        if !reads {
            return false;
        }
    }
    true
}

fn pragma_reads(tokens: &mut Tokens) -> bool {
    let name = tokens.name();
    let looks = lists(LOOKING_PRAGMAS, name);
    let is_closed = !(looks && tokens.take_if("(")) || !tokens.name().is_empty() && tokens.take_if(")");
    (looks || lists(READING_PRAGMAS, name)) && is_closed && tokens.within().is_none()
}

fn query_reads(tokens: &mut Tokens) -> bool {
    while let Some(token) = tokens.within() {
        let pragma = token.text.split_at_checked(7).filter(|(start, _)| start.eq_ignore_ascii_case("pragma_"));
        let is_call = token.kind != Kind::Symbol && tokens.peek().is_some_and(|next| next.is("("));
        let is_harmless = match pragma {
            Some((_, name)) => lists(LOOKING_PRAGMAS, name) || !is_call && lists(READING_PRAGMAS, name),
            None if is_call => token.is(PURE_CALLS),
            // A parameter such as `$a(')` can hold a quote, and `go` on a line of its own ends a statement.
            None => !token.is("insert update delete replace into go $ @ : #") && !lists(FILE_TABLES, token.text),
        };
        if !is_harmless {
            return false;
        }
    }
    true
}
