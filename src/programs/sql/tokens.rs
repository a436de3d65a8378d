//! A script to its words, quoted texts and symbols.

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
    /// Not SQL but the JavaScript of MongoDB's shell: backslash escapes and `//` comments.
    Mongo,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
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
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: &'a str,
}

impl Token<'_> {
    /// Whether it is one of some keywords or symbols, which have blanks between them.
    pub fn is(self, list: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Symbol) && lists(list, self.text)
    }

    pub fn ends_statement(self) -> bool {
        self.kind == Kind::Command || self.is(";")
    }
}

pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// SQLite skips a byte order mark wherever a token could start.
fn is_blank(letter: char) -> bool {
    letter.is_ascii_whitespace() || matches!(letter, '\x0b' | '\u{feff}')
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !letter.is_ascii()
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
    pub dialect: Dialect,
    pub at_start: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(script: &'a str, dialect: Dialect) -> Self {
        Self { rest: script, dialect, at_start: true }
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
            self.rest = self.rest.trim_start_matches(is_blank);
            match self.rest.as_bytes() {
                [b'-', b'-', next, ..] if is_mysql && !next.is_ascii_whitespace() => return,
                [b'/', b'/', ..] if self.dialect == Dialect::Mongo => self.through("\n"),
                [b'-', b'-', ..] if self.dialect != Dialect::Mongo => self.through("\n"),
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

    pub fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    /// Takes the next token if it is in the list.
    pub fn take_if(&mut self, list: &str) -> bool {
        self.peek().is_some_and(|token| token.is(list)) && self.next().is_some()
    }

    /// The next token of this statement.
    pub fn within(&mut self) -> Option<Token<'a>> {
        self.next().filter(|token| !token.ends_statement())
    }

    /// The last part of the name that comes next, or nothing.
    pub fn name(&mut self) -> &'a str {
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
            (&[quote @ (b'\'' | b'"'), ..], dialect) => {
                (Kind::Quoted, self.quoted(quote, matches!(dialect, Dialect::Mysql | Dialect::Mongo)))
            }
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
