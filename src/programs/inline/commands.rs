//! The shell commands that inline code amounts to, where it removes a tree or starts a command with literal arguments.

use alloc::string::String;

use super::tokens::{Kind, Token, Tokens};
use crate::programs::Language;
use crate::programs::flow::holds_secret;

/// How many tokens of one call are searched for its options.
const MOST_OPTION_TOKENS: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Call {
    RemovesTree,
    /// It removes a tree if it has the option `recursive`.
    MayRemoveTree,
    /// It takes a script, or a list of words.
    Runs,
    /// It takes a program, and then a list of words.
    Spawns,
    Enters,
}

/// The module that the code must name, its functions, and what they do.
const CALLS: [(Language, &str, &str, Call); 10] = [
    (Language::Python, "shutil", "rmtree", Call::RemovesTree),
    (Language::Python, "os", "system popen", Call::Runs),
    (Language::Python, "subprocess", "run call check_call check_output Popen getoutput getstatusoutput", Call::Runs),
    (Language::Python, "os", "chdir", Call::Enters),
    (Language::JavaScript, "fs", "rm rmSync rmdir rmdirSync", Call::MayRemoveTree),
    (Language::JavaScript, "fs-extra", "remove removeSync emptyDir emptyDirSync", Call::RemovesTree),
    (Language::JavaScript, "rimraf", "rimraf rimrafSync sync", Call::RemovesTree),
    (Language::JavaScript, "child_process", "exec execSync", Call::Runs),
    (Language::JavaScript, "child_process", "spawn spawnSync execFile execFileSync", Call::Spawns),
    (Language::JavaScript, "process", "chdir", Call::Enters),
];

/// A path or a text that the code spells out.
#[derive(Clone, Copy, Default)]
struct Literal<'a> {
    text: &'a str,
    /// Whether it goes on from the home directory.
    from_home: bool,
}

struct Translator<'a, 'o> {
    out: &'o mut String,
    /// The latest variables that were given a literal.
    variables: [(&'a str, Option<Literal<'a>>); 16],
    /// How long `out` may get, since a variable can be used many times.
    limit: usize,
}

/// Appends the commands, one a line.
pub(crate) fn write_commands(language: Language, code: &str, out: &mut String) {
    let named = CALLS.map(|(of, module, names, _)| {
        of == language && code.contains(module) && names.split(' ').any(|name| code.contains(name))
    });
    let mut tokens = Tokens::new(code, language);
    let mut translator = Translator { limit: out.len() + 8 * code.len(), out, variables: Default::default() };
    while named.contains(&true) && tokens.take().kind != Kind::Edge && translator.out.len() < translator.limit {
        let (name, mut ahead) = (tokens.last, tokens.clone());
        if name.kind != Kind::Name {
            continue;
        }
        let next = ahead.take();
        if next.is("=") && !tokens.before.is_any("( .") {
            translator.assign(name.text, &mut ahead);
        } else if next.is("(")
            && let Some(((.., call), _)) =
                CALLS.iter().zip(named).find(|((_, _, names, _), named)| *named && name.is_any(names))
        {
            let start = translator.out.len();
            if translator.call(*call, &mut ahead).is_none() {
                translator.out.truncate(start);
            }
        }
    }
}

/// Whether the code runs text as code, and reads its standard input.
pub(crate) fn evaluates_input(language: Language, code: &str) -> bool {
    let mut tokens = Tokens::new(code, language);
    let reads = ["stdin", "Sync(0", "open(0"].iter().any(|input| code.contains(input));
    while reads && tokens.take().kind != Kind::Edge {
        if tokens.last.is_any("exec eval") && !tokens.before.is(".") {
            return true;
        }
    }
    false
}

/// What code prints of the environment.
#[derive(Clone, Copy)]
pub(crate) enum Shown {
    /// All of it as it is, or as a dictionary or JSON.
    Environment,
    Credential,
}

/// The first secret that the code prints. Under `prints_value` the interpreter prints what the code comes to.
pub(crate) fn shown_secret(language: Language, code: &str, prints_value: bool) -> Option<Shown> {
    super::require(code.contains("env"))?;
    let mut tokens = Tokens::new(code, language);
    let mut shown = if prints_value { secret_argument(tokens.clone()) } else { None };
    while shown.is_none() && tokens.take().kind != Kind::Edge {
        let mut ahead = tokens.clone();
        if tokens.last.is_any("print pprint log") && ahead.eat("(") {
            shown = secret_argument(ahead);
        }
    }
    shown
}

/// `os.environ`, `os.environ['NAME']`, `os.getenv('NAME')` or `process.env.NAME`, with nothing done to it.
fn secret_argument(mut tokens: Tokens<'_>) -> Option<Shown> {
    for _ in 0..8 {
        if tokens.peek().is_any("dict json JSON dumps stringify . (") {
            tokens.take();
        }
    }
    super::require(
        tokens.take().is_any("os process") && tokens.eat(".") && tokens.take().is_any("environ env getenv"),
    )?;
    let ends = |token: Token<'_>| token.is_any(") ,") || token.kind == Kind::Edge;
    let mut opener = tokens.take();
    if ends(opener) {
        return Some(Shown::Environment);
    }
    if opener.is(".") && tokens.eat("get") {
        opener = tokens.take();
    }
    let name = tokens.take().text;
    if opener.is_any("( [") {
        // A default may follow the name.
        if tokens.eat(",") {
            tokens.take();
        }
        tokens.take();
    }
    (opener.is_any(". ( [") && holds_secret(name) && ends(tokens.take())).then_some(Shown::Credential)
}

fn ends_argument(token: Token<'_>) -> bool {
    token.is_any(", ) ] } ;") || token.kind == Kind::Edge || token.starts_line && token.kind == Kind::Name
}

impl<'a> Translator<'a, '_> {
    fn assign(&mut self, name: &'a str, value: &mut Tokens<'a>) {
        let value = self.argument(value);
        if value.is_some() || self.variables.iter().any(|(known, _)| *known == name) {
            self.variables.rotate_right(1);
            self.variables[0] = (name, value);
        }
    }

    /// Takes an argument that is all literal.
    fn argument(&self, tokens: &mut Tokens<'a>) -> Option<Literal<'a>> {
        self.literal(tokens, 3).filter(|_| ends_argument(tokens.peek()))
    }

    /// `'a'`, `name`, `Path('a')`, `os.path.expanduser('~/a')`, `Path.home()` or `require('os').homedir()`.
    fn literal(&self, tokens: &mut Tokens<'a>, depth: u32) -> Option<Literal<'a>> {
        let mut token = tokens.take();
        if token.kind == Kind::String {
            return Some(Literal { text: token.text, from_home: false });
        }
        if token.is("require") {
            (0..3).for_each(|_| _ = tokens.take());
        }
        for _ in 0..2 {
            token = if tokens.eat(".") { tokens.take() } else { token };
        }
        if !tokens.eat("(") {
            let is_variable = token.kind == Kind::Name && !tokens.before.is(".");
            return self.variables.iter().find(|(name, _)| is_variable && *name == token.text)?.1;
        }
        let literal = match token.text {
            "home" | "homedir" => Literal { text: "", from_home: true },
            "getcwd" | "cwd" => Literal { text: ".", from_home: false },
            "Path" | "str" | "abspath" | "resolve" => self.literal(tokens, depth.checked_sub(1)?)?,
            "expanduser" => {
                let path = self.literal(tokens, depth.checked_sub(1)?)?;
                path.text.strip_prefix('~').map_or(path, |text| Literal { text, from_home: true })
            }
            _ => return None,
        };
        tokens.expect(")").map(|()| literal)
    }

    fn call(&mut self, call: Call, tokens: &mut Tokens<'a>) -> Option<()> {
        if call == Call::Enters {
            let directory = self.argument(tokens);
            self.out.push_str("cd");
            match directory {
                Some(directory) => self.word(directory),
                None => self.out.push_str(" -"),
            }
            self.out.push('\n');
            return Some(());
        }
        self.out.push('(');
        if let Some(mut value) = option(tokens.clone(), "cwd") {
            let directory = self.argument(&mut value)?;
            self.out.push_str("cd");
            self.word(directory);
            self.out.push_str(" || exit;");
        }
        match call {
            Call::Runs if tokens.eat("[") => self.words(tokens)?,
            Call::Runs => {
                let script =
                    self.literal(tokens, 0).filter(|_| ends_argument(tokens.peek()) || tokens.peek().is("."))?;
                self.out.push(' ');
                self.out.extend(unescaped(script.text));
            }
            Call::Spawns => {
                self.word(self.argument(tokens)?);
                if tokens.eat(",") && tokens.eat("[") {
                    self.words(tokens)?;
                }
            }
            _ => {
                let is_recursive =
                    || option(tokens.clone(), "recursive").is_some_and(|value| !value.peek().is("false"));
                super::require(call == Call::RemovesTree || is_recursive())?;
                self.out.push_str("rm -rf --");
                self.word(self.argument(tokens)?);
            }
        }
        self.out.push_str("\n)\n");
        Some(())
    }

    fn words(&mut self, tokens: &mut Tokens<'a>) -> Option<()> {
        while !tokens.eat("]") {
            super::require(self.out.len() < self.limit)?;
            self.word(self.argument(tokens)?);
            tokens.eat(",");
        }
        Some(())
    }

    fn word(&mut self, literal: Literal<'_>) {
        self.out.push_str(if literal.from_home { " \"$HOME\"'" } else { " '" });
        for character in unescaped(literal.text) {
            if character == '\'' { self.out.push_str("'\\''") } else { self.out.push(character) }
        }
        self.out.push('\'');
    }
}

/// The tokens from the value of a call's keyword argument or option on.
fn option<'a>(mut tokens: Tokens<'a>, name: &str) -> Option<Tokens<'a>> {
    let mut depth = 1;
    for _ in 0..MOST_OPTION_TOKENS {
        let token = tokens.take();
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        super::require(depth > 0)?;
        if token.text == name && tokens.take().is_any("= :") {
            return Some(tokens);
        }
    }
    None
}

fn unescaped(text: &str) -> impl Iterator<Item = char> {
    let mut characters = text.chars().peekable();
    core::iter::from_fn(move || match characters.next()? {
        '\\' => Some(match characters.next_if(|next| matches!(next, 'n' | '\\' | '\'' | '"')) {
            Some('n') => '\n',
            escaped => escaped.unwrap_or('\\'),
        }),
        other => Some(other),
    })
}
