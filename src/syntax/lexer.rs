//! The tokens between words, and the classes of bytes inside them.

use logos::Logos;

/// What stands at a place where a command, word or operator may start.
///
/// Reserved words are always lexed as such; the parser takes them as words wherever the grammar has no use for them.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t]+|\\\n")]
#[logos(skip(br"#[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub(super) enum Token {
    /// A whole word that means itself: `ls`, `--color=auto`, `src/main.rs`.
    #[regex(br#"[^ \t\n|&;()<>'"\\$`*?\[{}~#=][^ \t\n|&;()<>'"\\$`*?\[{}~]*"#, priority = 1)]
    Plain,
    /// The start of any other word. The parser finds its end.
    #[regex(br#"['"\\$`*?\[~=]|[<>]\("#, priority = 1)]
    Word,

    #[token(b"if")] If,
    #[token(b"while")] While,
    #[token(b"until")] Until,
    #[token(b"for")] For,
    #[token(b"select")] Select,
    #[token(b"case")] Case,
    #[token(b"{")] OpenBrace,
    #[token(b"[[")] OpenTest,
    #[token(b"function")] Function,
    #[token(b"coproc")] Coproc,
    #[token(b"time")] Time,
    #[token(b"!")] Bang,
    #[token(b"then")] Then,
    #[token(b"elif")] Elif,
    #[token(b"else")] Else,
    #[token(b"fi")] Fi,
    #[token(b"do")] Do,
    #[token(b"done")] Done,
    #[token(b"in")] In,
    #[token(b"esac")] Esac,
    #[token(b"}")] CloseBrace,
    #[token(b"]]")] CloseTest,

    /// The `2` of `2>f` or the `{fd}` of `{fd}>f`.
    Descriptor,
    #[token(b"<")] Less,
    #[token(b">")] Great,
    #[token(b">|")] Clobber,
    #[token(b">>")] Append,
    #[token(b"<>")] ReadWrite,
    #[token(b"<&")] CopyInput,
    #[token(b">&")] CopyOutput,
    #[token(b"&>")] #[token(b"&>>")] WriteBoth,
    #[token(b"<<")] Heredoc,
    #[token(b"<<-")] IndentedHeredoc,
    #[token(b"<<<")] HereString,

    #[token(b"(")] OpenParen,
    #[token(b")")] CloseParen,
    #[token(b"|")] Pipe,
    #[token(b"|&")] PipeBoth,
    #[token(b"&&")] And,
    #[token(b"||")] Or,
    #[token(b"&")] Ampersand,
    #[token(b";")] Semicolon,
    #[token(b";;")] EndArm,
    #[token(b";&")] #[token(b";;&")] FallThrough,
    #[token(b"\n")] Newline,
    End,
}

impl Token {
    fn between(self, first: Self, last: Self) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }

    pub fn is_word(self) -> bool {
        self.between(Self::Plain, Self::CloseTest)
    }

    pub fn is_reserved(self) -> bool {
        self.between(Self::If, Self::CloseTest)
    }

    pub fn starts_redirect(self) -> bool {
        self.between(Self::Descriptor, Self::HereString)
    }

    pub fn starts_compound(self) -> bool {
        self.between(Self::If, Self::OpenTest) || self == Self::OpenParen
    }

    pub fn starts_command(self) -> bool {
        self.between(Self::Plain, Self::Bang) || self.between(Self::Descriptor, Self::OpenParen)
    }
}

/// A set of tokens.
#[derive(Clone, Copy, Default)]
pub(super) struct Tokens(u64);

impl Tokens {
    pub fn with(self, tokens: &[Token]) -> Self {
        Self(tokens.iter().fold(self.0, |set, &token| set | 1 << token as u8))
    }

    pub fn contains(self, token: Token) -> bool {
        self.0 & 1 << token as u8 != 0
    }
}

/// The first token at or after `from`, with its start and end.
#[inline(always)]
pub(super) fn lex(text: &[u8], from: usize) -> (Token, usize, usize) {
    // Most tokens follow one space, and stepping over it here saves the lexer a restart.
    let from = from + usize::from(text.get(from) == Some(&b' '));
    let mut lexer = Token::lexer(&text[from..]);
    let Some(token) = lexer.next() else { return (Token::End, text.len(), text.len()) };
    let (token, start, end) = (token.unwrap_or(Token::Word), from + lexer.span().start, from + lexer.span().end);
    match text.get(end) {
        Some(&next) if token.is_word() && !ENDS_WORD.contains(next) => {
            let (token, end) = joined_word(text, token, start, end);
            (token, start, end)
        }
        _ => (token, start, end),
    }
}

/// Settles what a word token is when no blank or separator follows it.
fn joined_word(text: &[u8], token: Token, start: usize, end: usize) -> (Token, usize) {
    let redirects_at = |at: usize| matches!(text[at..], [b'<' | b'>', ..]) && text.get(at + 1) != Some(&b'(');
    if redirects_at(end) {
        return (if is_descriptor(&text[start..end]) { Token::Descriptor } else { token }, end);
    }
    if token == Token::OpenBrace && NAME_START.contains(text[end]) {
        let close = NAME.skip(text, end);
        if text.get(close) == Some(&b'}') && redirects_at(close + 1) {
            return (Token::Descriptor, close + 1);
        }
    }
    (if token.is_reserved() && text[end] == b'(' { token } else { Token::Word }, end)
}

/// bash takes digits as a descriptor only if they fit an `int`.
fn is_descriptor(word: &[u8]) -> bool {
    word.iter().all(u8::is_ascii_digit) && str::from_utf8(word).is_ok_and(|digits| digits.parse::<i32>().is_ok())
}

/// A set of bytes.
pub(super) struct Class([bool; 256]);

impl Class {
    const fn of(members: &[u8]) -> Self {
        let (mut table, mut index) = ([false; 256], 0);
        while index < members.len() {
            table[members[index] as usize] = true;
            index += 1;
        }
        Self(table)
    }

    const fn except(others: &[u8]) -> Self {
        let (Self(mut table), mut byte) = (Self::of(others), 0);
        while byte < table.len() {
            table[byte] = !table[byte];
            byte += 1;
        }
        Self(table)
    }

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// The end of the run of members that starts at `from`.
    pub fn skip(&self, text: &[u8], from: usize) -> usize {
        text[from..].iter().position(|&byte| !self.contains(byte)).map_or(text.len(), |length| from + length)
    }
}

/// The bytes with which bash marks quoted text and empty strings. It does not always tell its own from the command's.
pub(super) const BASH_MARKS: [u8; 2] = [0x01, 0x7f];

/// Ends a word whatever follows. `(`, `<` and `>` may carry it on.
pub(super) static ENDS_WORD: Class = Class::of(b" \t\n|&;)");
/// Ends a word in dash.
pub(super) static METACHARACTER: Class = Class::of(b" \t\n|&;()<>");
/// Means itself anywhere in an unquoted word but at its start.
pub(super) static UNQUOTED: Class = Class::except(b" \t\n|&;()<>'\"\\$`*?[{}~");
/// Means itself in double quotes and heredocs.
pub(super) static QUOTED: Class = Class::except(b"\"\\$`");
/// Means itself between the brackets of an expansion.
pub(super) static ENCLOSED: Class = Class::except(b"'\"\\$`(){}[]<>");
pub(super) static BLANK: Class = Class::of(b" \t");
pub(super) static DIGIT: Class = Class::of(b"0123456789");
pub(super) static NAME_START: Class = Class::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_");
pub(super) static NAME: Class = Class::of(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789");
/// Names a parameter on its own.
pub(super) static SPECIAL_PARAMETER: Class = Class::of(b"@*#?-$!0123456789");
