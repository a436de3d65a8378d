//! awk programs, read closely enough to tell printing from running, writing and reading other things.

use super::*;

/// Names that choose further files to read, or load code. gawk seeks translations wherever the program says.
const REACH_FURTHER: [&str; 5] = ["ARGV", "SYMTAB", "extension", "dcgettext", "dcngettext"];
/// How a string starts that gawk translates.
const TRANSLATED: &str = "_\"";

pub(super) fn program(describer: &mut Describer, piece: Piece, text: &str) {
    let cursor = Cursor::new(text);
    let mut program = Program {
        cursor,
        text,
        piece,
        describer,
        slash: Slash::Regex,
        depth: 0,
        print: None,
        getline: false,
        last_name: "",
    };
    loop {
        let start = program.cursor.at;
        let Some(byte) = program.cursor.take() else { return };
        if program.token(byte).is_none() {
            return program.assume_all_is_code(start);
        }
    }
}

/// What a `/` would be here.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slash {
    Regex,
    Division,
    /// It depends on the grammar, or on which awk this is.
    Either,
}

struct Program<'a, 'b> {
    cursor: Cursor<'a>,
    text: &'a str,
    piece: Piece,
    describer: &'a mut Describer<'b>,
    slash: Slash,
    /// How many parentheses are open.
    depth: usize,
    /// The depth at which the current statement has a `print`.
    print: Option<usize>,
    /// Whether the current statement has a `getline`.
    getline: bool,
    last_name: &'a str,
}

impl Program<'_, '_> {
    /// Reads the token that starts with `byte`, or returns `None` if awks may differ on where it ends.
    fn token(&mut self, byte: u8) -> Option<()> {
        let word = self.piece.word();
        let mut slash = Slash::Regex;
        match byte {
            b' ' | b'\t' | b'\r' => return Some(()),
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
            // After a comma or an operator, the statement goes on.
            b'\n' if self.slash == Slash::Regex => {}
            b'\n' | b';' | b'}' => (self.print, self.getline) = (None, false),
            b'"' => {
                self.string()?;
                slash = Slash::Division;
            }
            b'/' if self.slash == Slash::Either => return None,
            b'/' if self.slash == Slash::Regex => {
                self.regex()?;
                slash = Slash::Either;
            }
            // Some awks start a regular expression at `/=`.
            b'/' if self.cursor.peek() == Some(b'=') => return None,
            b'(' => self.depth += 1,
            b')' => (self.depth, slash) = (self.depth.saturating_sub(1), Slash::Either),
            b']' => slash = Slash::Division,
            b'+' | b'-' if self.cursor.eat(byte) => slash = Slash::Either,
            b'$' => slash = Slash::Either,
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
            b'0'..=b'9' | b'.' => slash = self.number()?,
            _ if is_name_byte(byte) => slash = self.name(),
            _ if !byte.is_ascii_graphic() => return None,
            _ => {}
        }
        self.slash = slash;
        Some(())
    }

    /// Reads a number, or returns `None` if a name may start inside it, as in `1system("x")`.
    fn number(&mut self) -> Option<Slash> {
        let digits = self.cursor.skip(|byte| is_name_byte(byte) || byte == b'.');
        let is_plain = self.text[digits].bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E'));
        is_plain.then_some(Slash::Division)
    }

    fn name(&mut self) -> Slash {
        let start = self.cursor.at - 1;
        let name = &self.text[start..self.cursor.skip(is_name_byte).end];
        let (word, previous) = (self.piece.word(), core::mem::replace(&mut self.last_name, name));
        match name {
            "system" => {
                self.describer.needs_exact_rule(word);
                self.cursor.skip_blanks();
                if self.cursor.eat(b'(') {
                    self.depth += 1;
                    if let Some(script) = self.literal_operand() {
                        self.describer.launch(script);
                    }
                    return Slash::Regex;
                }
            }
            "ENVIRON" => self.describer.push(Fact::PrintsSecret),
            "print" | "printf" => self.print = Some(self.depth),
            "getline" => self.getline = true,
            _ if REACH_FURTHER.contains(&name) || self.text[start..].starts_with(TRANSLATED) => {
                self.describer.needs_exact_rule(word)
            }
            _ => {}
        }
        // Only the usual variables divide for sure. A keyword or a built-in function may be followed by either, and BSD's
        // awk takes the `print` of `$print` for a variable. It also starts a new rule at the `/` of `1 in a /x/`.
        let is_variable = name.len() == 1 || matches!(name, "NR" | "NF" | "FNR" | "sum" | "total" | "count");
        if is_variable && previous != "in" { Slash::Division } else { Slash::Either }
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
        // Only some awks let a bracket expression hold a `/`. Too high a count merely costs precision.
        let mut brackets = 0_usize;
        loop {
            match self.cursor.take()? {
                b'/' => return (brackets == 0).then_some(()),
                b'\n' => return None,
                // A continuation vanishes, and can leave a `]` first in its brackets.
                b'\\' if self.cursor.peek() == Some(b'\n') => return None,
                b'\\' => drop(self.cursor.take()?),
                b'[' => {
                    brackets += 1;
                    self.cursor.eat(b'^');
                    self.cursor.eat(b']');
                }
                b']' => brackets = brackets.saturating_sub(1),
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
            || REACH_FURTHER.into_iter().chain([TRANSLATED, "\\\n"]).any(|name| rest.contains(name))
        {
            self.describer.needs_exact_rule(word);
        }
    }
}
