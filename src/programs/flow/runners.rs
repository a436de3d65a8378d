//! Programs that run code: interpreters, and the runners of a package's scripts.

use super::Given;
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
