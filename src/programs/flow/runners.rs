//! Programs that run code: interpreters, and the runners of a package's scripts.

use super::{Given, lists};
use crate::programs::{Language, Piece, Words, bare_name};

pub(crate) struct Interpreter {
    /// The spellings of the options whose value is code.
    code: &'static str,
    /// Those with which it has its code already, or runs none.
    otherwise: &'static str,
    /// The subcommands that come before the file.
    subcommand: &'static str,
    pub language: Option<Language>,
}

const PLAIN: Interpreter = Interpreter { code: "-e -E", otherwise: "-v -c", subcommand: "", language: None };

pub(super) const PERL: Interpreter = PLAIN;
pub(super) const PYTHON: Interpreter =
    Interpreter { code: "-c", otherwise: "-m -V", language: Some(Language::Python), ..PLAIN };
pub(super) const NODE: Interpreter = Interpreter {
    code: "-e --eval -p --print",
    otherwise: "-v -c --check --test",
    language: Some(Language::JavaScript),
    ..PLAIN
};
pub(super) const DENO: Interpreter = Interpreter { subcommand: "run", ..NODE };
pub(super) const PHP: Interpreter = Interpreter { code: "-r -R", otherwise: "-v -l -S", ..PLAIN };
pub(super) const POWERSHELL: Interpreter = Interpreter { code: "-c", otherwise: "-v", ..PLAIN };

/// Where an interpreter's code is.
#[derive(Clone, Copy)]
pub(crate) enum Program {
    Input,
    Inline(Piece),
    File(Piece),
}

impl Interpreter {
    /// What `bun` is, when it runs no script of a package.
    pub const BUN: &'static Self = &Self { otherwise: "-v", ..NODE };

    /// Whether it prints the value of its inline code.
    pub fn prints_value(&self, given: Given<'_>) -> bool {
        self.language == Some(Language::JavaScript) && given.has("-p --print")
    }

    pub fn program(&self, given: Given<'_>) -> Option<Program> {
        let is_input = |piece| matches!(given.words.piece(piece), "-" | "/dev/stdin" | "/dev/fd/0");
        // In `node -pe CODE` the `e` reads as the value of `-p`.
        let mut code = given.values(self.code).filter(|&code| given.words.piece(code) != "e");
        let operand = given.after(self.subcommand)?.next();
        match code.next().or(operand.filter(|_| given.has(self.code))) {
            Some(code) if is_input(code) => Some(Program::Input),
            Some(code) => Some(Program::Inline(code)),
            None if given.has(self.otherwise) || operand.is_none() && given.asks_for_help() => None,
            // In `php -- --install-dir=bin` the operands are the script's.
            None => Some(match operand.filter(|&file| !is_input(file) && !given.words.piece(file).starts_with('-')) {
                Some(file) => Program::File(file),
                None => Program::Input,
            }),
        }
    }
}

/// Whether a runner takes its script from standard input.
pub(crate) fn runs_input(words: Words<'_>) -> bool {
    words.len() > 2 && matches!((bare_name(words.text(0)), words.text(1), words.text(2)), ("uv" | "bun", "run", "-"))
}

/// The script that `uv run` is given.
pub(crate) fn script_file(words: Words<'_>) -> Option<Piece> {
    let is_runner = words.len() > 2 && words.text(1) == "run" && bare_name(words.text(0)) == "uv";
    let first = (2..words.len()).take_while(|_| is_runner).find(|&word| !words.text(word).starts_with('-'))?;
    words.text(first).ends_with(".py").then_some(Piece::whole(first))
}

/// The SQLite database that an assignment points a framework at: `:memory:`, or an absolute path.
pub(crate) fn chosen_database<'a>(program: &str, assignment: &'a str) -> Option<&'a str> {
    let database = match assignment.split_once('=')? {
        ("DB_DATABASE", path) if lists("php artisan", bare_name(program)) => path,
        ("DATABASE_URL", url) if lists("prisma rails rake diesel sqlx dbmate", bare_name(program)) => {
            url.split_once(':').filter(|(scheme, _)| lists("file sqlite sqlite3", scheme))?.1
        }
        _ => return None,
    };
    (database == ":memory:" || database.starts_with('/')).then_some(database)
}

/// The script of a `package.json` that a package manager is to run, and the directory that an option sends it to.
pub(crate) fn task(given: Given<'_>) -> Option<(Piece, Option<Piece>)> {
    let program = bare_name(given.words.text(0));
    let first = given.operands().next()?;
    let name = match (program, given.words.piece(first)) {
        (_, "run" | "run-script") => given.operands().nth(1)?,
        ("bun", "test" | "build") => return None,
        (_, "test" | "start" | "stop" | "restart") => first,
        ("npm", _) | (_, "install" | "add" | "remove" | "exec" | "dlx" | "x" | "update" | "publish" | "pack") => {
            return None;
        }
        _ => first,
    };
    let selects = if program == "npm" { "-w --workspace" } else { "-F --filter" };
    let package = given.values(selects).last();
    // A package that is chosen by its name may be anywhere.
    let is_path = |&package: &Piece| {
        let text = given.words.piece(package);
        text.starts_with("./") || program == "npm" && text.contains('/') && !text.starts_with('@')
    };
    let is_elsewhere =
        given.has("-r --recursive --workspaces --ws") || package.is_some() != package.filter(is_path).is_some();
    (!is_elsewhere && !given.asks_for_help()).then_some((name, package))
}
