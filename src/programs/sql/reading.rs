//! Which scripts for SQLite only read.

use super::tokens::{Dialect, Kind, Token, Tokens, lists};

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
const OPERATORS: &str = "( ) , + - * / % = < > | & ~";
/// Tables that reach other files, or compile a string, which is enough for some pragmas to act. They need no
/// parenthesis, and a string can name them.
const FILE_TABLES: &str = "fsdir zipfile bytecode tables_used";
/// The names after `sqlite_` that only hold data. Of the others, `sqlite_dbdata` runs a string as SQL.
const OWN_TABLES: &str = "master schema temp_master temp_schema sequence stat1 stat2 stat3 stat4 version";

/// Whether a script for `sqlite3`, as an argument or as its input, is sure to read its database and nothing more.
pub(crate) fn only_reads(script: &str) -> bool {
    let script = script.trim_start_matches('\u{feff}');
    // On standard input such a line may end a statement, be skipped or run, whatever SQL would make of it.
    let is_for_client = |line: &str| {
        line.starts_with(['#', '/']) && !line.starts_with("/*") || line.starts_with('.') && !command_reads(line)
    };
    // Releases differ on which of these are blanks.
    let is_odd = |letter: char| letter.is_control() && !matches!(letter, '\t' | '\n' | '\r') || letter == '\u{feff}';
    if script.contains(is_odd) || script.lines().map(str::trim_ascii_start).any(is_for_client) {
        return false;
    }
    let mut tokens = Tokens::new(script, Dialect::Sqlite);
    while let Some(first) = tokens.next() {
        let reads = if first.kind == Kind::Command {
            command_reads(first.text)
        } else if first.is("pragma") {
            pragma_reads(&mut tokens)
        } else if first.is("explain") {
            while tokens.take_if("query plan") {}
            tokens.next().is_some_and(|first| query_reads(first, &mut tokens))
        } else {
            first.is(";") || query_reads(first, &mut tokens)
        };
        if !reads {
            return false;
        }
    }
    true
}

fn command_reads(line: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" \t\r_-.,%|".contains(&byte);
    line.bytes().all(is_plain) && line.split_ascii_whitespace().next().is_some_and(|name| lists(READING_COMMANDS, name))
}

fn pragma_reads(tokens: &mut Tokens) -> bool {
    let name = tokens.name();
    let looks = lists(LOOKING_PRAGMAS, name);
    let is_closed = !(looks && tokens.take_if("(")) || !tokens.name().is_empty() && tokens.take_if(")");
    (looks || lists(READING_PRAGMAS, name)) && is_closed && tokens.within().is_none()
}

fn query_reads<'a>(first: Token<'a>, tokens: &mut Tokens<'a>) -> bool {
    let (mut previous, mut has_tables, mut names_rank, mut may_call_table) = (first, false, false, false);
    let mut depth = 0_isize;
    while let Some(token) = tokens.within() {
        let is_next = |list| tokens.peek().is_some_and(|next| next.is(list));
        let is_call = !token.is(OPERATORS) && is_next("(");
        let is_harmless = match after("pragma_", token.text) {
            Some(name) => lists(LOOKING_PRAGMAS, name) || !is_call && lists(READING_PRAGMAS, name),
            None if is_call => token.is(PURE_CALLS),
            // A parameter such as `$a(')` can hold a quote, and `go` on a line of its own ends a statement.
            None => !token.is("insert update delete replace into go $ @ : #") && !may_reach_further(token.text),
        };
        if !is_harmless || token.kind == Kind::Word && !is_one_word(token.text) {
            return false;
        }
        // To sort by `rank`, a full-text table calls any function that a value given for that column spells. The value
        // comes from a comparison, under any alias or in a row such as `(rank, 1)`, or from the table's arguments.
        depth += isize::from(token.is("(")) - isize::from(token.is(")"));
        has_tables |= previous.is("with from");
        may_call_table |= is_call && has_tables && previous.is("from join , . (");
        if !is_call && lists("rank", token.text) {
            let is_only_printed = !has_tables && depth == 0 && is_next(", from");
            if !is_only_printed && !previous.is("by as") {
                return false;
            }
            names_rank = true;
        }
        previous = token;
    }
    first.is("select with values") && !(names_rank && may_call_table)
}

/// Whether SQLite is sure to see no keyword inside a word. It may end a number where the digits do: `?1from`, `0x1join`.
fn is_one_word(word: &str) -> bool {
    let is_number = word.starts_with(|letter: char| letter.is_ascii_digit());
    word.bytes()
        .all(|byte| if is_number { byte.is_ascii_hexdigit() || b"xX_".contains(&byte) } else { byte.is_ascii() })
}

/// Whether a word or a string may name a table that does more than read the database.
fn may_reach_further(text: &str) -> bool {
    // `'sqlite_%'` is a pattern, and `sqlite_autoindex_…` an index.
    let is_table = |name: &str| {
        !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && after("autoindex", name).is_none()
    };
    lists(FILE_TABLES, text) || after("sqlite_", text).is_some_and(|name| is_table(name) && !lists(OWN_TABLES, name))
}

fn after<'a>(start: &str, text: &'a str) -> Option<&'a str> {
    text.split_at_checked(start.len()).filter(|(head, _)| head.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}
