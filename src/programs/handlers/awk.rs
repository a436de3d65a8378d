//! awk programs, read closely enough to tell printing from running, writing and reading other things.
//!
//! Text counts as a string, a regular expression or a comment only in forms that every awk reads alike. From the first
//! other form on, a risky word or sign counts wherever it stands.

use super::*;

/// Names that choose further files to read, or load code. gawk seeks translations wherever the program says.
const REACH_FURTHER: [&str; 6] = ["ARGV", "SYMTAB", "extension", "dcgettext", "dcngettext", "bindtextdomain"];
/// How a string starts that gawk translates.
const TRANSLATED: &str = "_\"";
/// The keywords that some awk lets a regular expression follow. BusyBox's reads an expression after `next` and its like.
const BEFORE_REGEX: [&str; 14] = [
    "print", "printf", "return", "exit", "else", "do", "case", "getline", "length", "next", "nextfile", "break",
    "continue", "delete",
];

pub(super) fn program(describer: &mut Describer, piece: Piece, text: &str) {
    let cursor = Cursor::new(text);
    let mut program = Program {
        cursor,
        text,
        piece,
        describer,
        last: Token::Opener,
        depth: 0,
        condition: None,
        print: None,
        getline: false,
    };
    // gawk skips a carriage return after a backslash, and escapes what follows it.
    if text.bytes().any(|byte| byte.is_ascii_control() && !matches!(byte, b'\t' | b'\n')) {
        return program.assume_all_is_code(0);
    }
    loop {
        let start = program.cursor.at;
        let Some(byte) = program.cursor.take() else { return };
        if program.token(byte).is_none() {
            return program.assume_all_is_code(start);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    /// No operand ends with it, so a `/` after it cannot divide.
    Opener,
    /// A statement may end with it.
    Operand,
    /// An operand after which every awk divides, or fails.
    Dividend,
    /// The keyword `in`. nawk may start a new rule after the array's name.
    In,
    Other,
}

struct Program<'a, 'b> {
    cursor: Cursor<'a>,
    text: &'a str,
    piece: Piece,
    describer: &'a mut Describer<'b>,
    last: Token,
    /// How many parentheses are open.
    depth: usize,
    /// The depth of an `if`, `while` or `for` whose parentheses have not closed.
    condition: Option<usize>,
    /// The depth at which the current statement has a `print`.
    print: Option<usize>,
    /// Whether the current statement has a `getline`.
    getline: bool,
}

impl Program<'_, '_> {
    /// Reads the token that starts with `byte`, or returns `None` if awks may differ on where it ends.
    fn token(&mut self, byte: u8) -> Option<()> {
        let word = self.piece.word();
        let mut token = match byte {
            b'(' | b'{' | b'}' | b',' | b';' | b'\n' | b'~' | b'!' | b'&' | b'|' | b'=' | b'?' | b':' => Token::Opener,
            b')' | b']' => Token::Dividend,
            b'"' => Token::Operand,
            _ => Token::Other,
        };
        match byte {
            b' ' | b'\t' => return Some(()),
            b'#' => {
                self.cursor.rest_of_line();
                return Some(());
            }
            b'\\' => {
                // Some awks join the halves of a name across a continuation.
                let after_blank = self.text[..self.cursor.at - 1].ends_with([' ', '\t', ',']);
                if !(after_blank && self.cursor.eat(b'\n')) {
                    self.describer.needs_exact_rule(word);
                }
                return Some(());
            }
            // After a comma or an operator, or in parentheses, the statement may go on.
            b'\n' if !matches!(self.last, Token::Operand | Token::Dividend) || self.depth > 0 => return Some(()),
            b'\n' | b';' | b'}' => (self.print, self.getline) = (None, false),
            b'"' => self.string()?,
            b'/' if self.last == Token::Opener => {
                self.regex()?;
                token = Token::Operand;
            }
            // gawk takes the `/=` of `1 /=/` for the start of a regular expression.
            b'/' if self.last == Token::Dividend && self.cursor.peek() != Some(b'=') => {}
            b'/' if self.may_close_regex() => return None,
            b'(' => self.depth += 1,
            b')' => {
                self.depth = self.depth.saturating_sub(1);
                if self.condition.take_if(|depth| *depth == self.depth).is_some() {
                    token = Token::Operand;
                }
            }
            b'+' | b'-' if self.cursor.eat(byte) => token = Token::Operand,
            b'|' if self.cursor.eat(b'|') => {}
            b'|' => {
                self.describer.needs_exact_rule(word);
                if let Some(script) = self.literal_operand() {
                    self.describer.launch(script);
                }
            }
            b'@' => self.describer.needs_exact_rule(word),
            b'>' if self.print.is_some_and(|depth| self.depth <= depth) => self.redirect(),
            b'<' if self.getline => {
                self.describer.unlisted(word);
                match self.literal_operand() {
                    Some(file) => self.describer.uses(Use::Read, file),
                    None => self.describer.needs_exact_rule(word),
                }
            }
            b'0'..=b'9' | b'.' => token = self.number()?,
            _ if is_name_byte(byte) => token = self.name(),
            _ if !byte.is_ascii_graphic() => return None,
            _ => {}
        }
        self.last = token;
        Some(())
    }

    /// Whether a regular expression that started here could end. If not, an awk that does not divide here fails.
    fn may_close_regex(&self) -> bool {
        let mut ahead = Cursor { ..self.cursor };
        let passed = ahead.skip(|byte| !matches!(byte, b'/' | b'\n'));
        ahead.peek() == Some(b'/') || self.text[passed].ends_with('\\')
    }

    /// Reads a number, or returns `None` if a name may start inside it, as in `1system("x")`.
    fn number(&mut self) -> Option<Token> {
        let digits = self.cursor.skip(|byte| is_name_byte(byte) || byte == b'.');
        let is_plain = self.text[digits].bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E'));
        is_plain.then_some(Token::Dividend)
    }

    fn name(&mut self) -> Token {
        let start = self.cursor.at - 1;
        let name = &self.text[start..self.cursor.skip(is_name_byte).end];
        let word = self.piece.word();
        match name {
            "system" => {
                self.describer.needs_exact_rule(word);
                self.cursor.skip_blanks();
                if self.cursor.eat(b'(') {
                    self.depth += 1;
                    if let Some(script) = self.literal_operand() {
                        self.describer.launch(script);
                    }
                    return Token::Opener;
                }
            }
            "ENVIRON" => self.describer.push(Fact::PrintsSecret),
            "print" | "printf" => self.print = Some(self.depth),
            "getline" => self.getline = true,
            "if" | "while" | "for" => self.condition = Some(self.depth),
            "in" => return Token::In,
            _ if REACH_FURTHER.contains(&name) || self.text[start..].starts_with(TRANSLATED) => {
                self.describer.needs_exact_rule(word)
            }
            _ => {}
        }
        if self.last == Token::In || BEFORE_REGEX.contains(&name) { Token::Operand } else { Token::Dividend }
    }

    fn redirect(&mut self) {
        self.cursor.eat(b'>');
        match self.literal_operand() {
            Some(file) if self.describer.words.piece(file) == "/dev/stderr" => {
                // It may be reopened, so the policy must see it as a redirect's target.
                self.describer.uses(Use::Write, file);
            }
            Some(file) => {
                self.describer.unlisted(self.piece.word());
                self.describer.change(Use::Write, file);
            }
            // No rule for awk can vouch for a path that only the program knows.
            None => self.describer.needs_exact_rule(self.piece.word()),
        }
    }

    /// The contents of the next string, if it has no escapes and is a whole expression. The cursor stays where it is.
    fn literal_operand(&self) -> Option<Piece> {
        let mut ahead = Cursor { ..self.cursor };
        ahead.skip_blanks();
        ahead.eat(b'"').then_some(())?;
        let contents = ahead.skip(|byte| !matches!(byte, b'"' | b'\\' | b'\n'));
        ahead.eat(b'"').then_some(())?;
        ahead.skip_blanks();
        matches!(ahead.peek(), None | Some(b';' | b'}' | b')' | b'\n')).then(|| self.piece.slice(contents))
    }

    fn string(&mut self) -> Option<()> {
        loop {
            match self.cursor.take()? {
                b'"' => return Some(()),
                b'\n' => return None,
                b'\\' => drop(self.cursor.take()?),
                _ => {}
            }
        }
    }

    fn regex(&mut self) -> Option<()> {
        loop {
            match self.cursor.take()? {
                b'/' => return Some(()),
                b'\n' => return None,
                b'\\' => drop(self.cursor.take().filter(|&escaped| escaped != b'\n')?),
                b'[' => self.bracket()?,
                _ => {}
            }
        }
    }

    /// The rest of `[…]`. Only some awks let it hold a `/`, so it must end before the next one however it is read.
    fn bracket(&mut self) -> Option<()> {
        self.cursor.eat(b'^');
        self.cursor.peek().filter(|first| !matches!(first, b']' | b'^'))?;
        loop {
            match self.cursor.take()? {
                b']' => return Some(()),
                b'/' | b'\n' => return None,
                b'\\' => drop(self.cursor.take().filter(|escaped| !matches!(escaped, b'[' | b']' | b'\n'))?),
                b'[' => {
                    self.cursor.eat(b':').then_some(())?;
                    self.cursor.skip(|byte| byte.is_ascii_lowercase());
                    (self.cursor.eat(b':') && self.cursor.eat(b']')).then_some(())?;
                }
                _ => {}
            }
        }
    }

    /// Judges the rest of the program without trusting where its strings and regular expressions end.
    fn assume_all_is_code(&mut self, start: usize) {
        let rest = &self.text[start..];
        let word = self.piece.word();
        if rest.contains("system") || rest.contains('@') || rest.split("||").any(|part| part.contains('|')) {
            self.describer.needs_exact_rule(word);
        }
        if rest.contains("ENVIRON") {
            self.describer.push(Fact::PrintsSecret);
        }
        let follows = |open: bool, keyword: &str, operator: char| {
            if open { Some(0) } else { rest.find(keyword) }.is_some_and(|at| rest[at..].contains(operator))
        };
        if follows(self.print.is_some(), "print", '>')
            || follows(self.getline, "getline", '<')
            || REACH_FURTHER.into_iter().chain([TRANSLATED, "\\\n", "\\\r"]).any(|name| rest.contains(name))
        {
            self.describer.needs_exact_rule(word);
        }
    }
}
