//! What passes between programs: downloads, secrets and code. All but `git` serves the search for hazards, and
//! proves nothing.

mod filters;
mod git;
mod given;
mod listings;
mod network;
mod runners;
mod secrets;

pub(crate) use filters::Sieve;
pub(crate) use git::{takes_branch, tracked_listing};
pub(crate) use given::Given;
pub(crate) use listings::{Listed, reverts};
pub(crate) use network::{Client, Payload, Saved};
pub(crate) use runners::{Interpreter, Program, chosen_database, runs_input, script_file, task};
pub(crate) use secrets::{Vault, holds_secret, is_secret_name};

use super::{Words, bare_name};
use crate::text::contains_any_case;

/// The part that a program plays.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// It prints its arguments.
    Echo,
    /// It prints the environment, when it has nothing else to do.
    Environment,
    /// It prints its input or its files, or a part of them.
    Filter(Sieve),
    /// It talks to the network.
    Client(&'static Client),
    /// Some of its subcommands print a credential.
    Vault(&'static Vault),
    /// It has the parts of a `Vault` and a `Client`.
    Forge(&'static Vault, &'static Client),
    Interpreter(&'static Interpreter),
    /// It runs the scripts of a `package.json`.
    Tasks,
    Find,
    Xargs,
    Remove,
    /// It changes owners or modes.
    Modes,
    Test,
    Ps,
    Kill,
    Crontab,
    Other,
}

impl Part {
    pub fn of(program: &str) -> Self {
        use {network::*, runners::*, secrets::*};
        match bare_name(program) {
            "echo" | "printf" | "yes" => Self::Echo,
            "env" | "printenv" => Self::Environment,
            "cat" | "tee" | "sort" | "uniq" | "tail" | "tac" | "nl" | "tr" | "rev" | "fold" | "column" | "less"
            | "more" | "bat" | "base64" | "xxd" | "od" | "strings" | "paste" => Self::Filter(Sieve::Whole),
            "grep" | "egrep" | "fgrep" | "rg" | "ag" => Self::Filter(Sieve::Grep),
            "head" => Self::Filter(Sieve::Head),
            "cut" => Self::Filter(Sieve::Cut),
            "sed" => Self::Filter(Sieve::Sed),
            "awk" | "gawk" => Self::Filter(Sieve::Awk),
            "jq" | "yq" => Self::Filter(Sieve::Query),
            "curl" | "curlie" => Self::Client(&CURL),
            "wget" | "wget2" => Self::Client(&WGET),
            "http" | "https" | "xh" | "xhs" => Self::Client(&HTTPIE),
            "aria2c" | "axel" | "fetch" => Self::Client(&SAVER),
            "nc" | "ncat" | "netcat" | "socat" | "telnet" => Self::Client(&SOCKET),
            "mail" | "sendmail" | "pastebinit" | "wgetpaste" | "ssh" => Self::Client(&MAILER),
            "scp" | "rsync" => Self::Client(&COPIER),
            "gh" => Self::Forge(&GH, &GH_CLIENT),
            "gcloud" => Self::Vault(&GCLOUD),
            "aws" => Self::Forge(&AWS, &COPIER),
            "az" => Self::Vault(&AZ),
            "kubectl" | "oc" => Self::Vault(&KUBECTL),
            "vault" | "bao" => Self::Vault(&VAULT),
            "op" => Self::Vault(&ONE_PASSWORD),
            "bw" => Self::Vault(&BITWARDEN),
            "security" => Self::Vault(&KEYCHAIN),
            "secret-tool" => Self::Vault(&SECRET_TOOL),
            "heroku" => Self::Vault(&HEROKU),
            "fly" | "flyctl" | "glab" | "hf" => Self::Vault(&AUTH_TOKEN),
            "doppler" | "infisical" => Self::Vault(&SECRETS),
            "railway" => Self::Vault(&RAILWAY),
            "sops" => Self::Vault(&SOPS),
            "rails" => Self::Vault(&RAILS),
            "pulumi" => Self::Vault(&PULUMI),
            "ansible-vault" | "pass" | "gopass" => Self::Vault(&STORE),
            "gpg" | "gpg2" => Self::Vault(&GPG),
            "supabase" => Self::Vault(&SUPABASE),
            "git" => Self::Vault(&GIT),
            "node" | "nodejs" | "tsx" | "ts-node" => Self::Interpreter(&NODE),
            "deno" => Self::Interpreter(&DENO),
            "ruby" | "perl" | "lua" | "luajit" | "osascript" | "julia" | "Rscript" => Self::Interpreter(&PERL),
            "php" => Self::Interpreter(&PHP),
            "pwsh" | "powershell" => Self::Interpreter(&POWERSHELL),
            "npm" | "pnpm" | "yarn" | "bun" => Self::Tasks,
            "find" => Self::Find,
            "xargs" => Self::Xargs,
            "rm" | "unlink" | "shred" => Self::Remove,
            "chmod" | "chown" | "chgrp" => Self::Modes,
            "test" | "[" => Self::Test,
            "ps" => Self::Ps,
            "kill" => Self::Kill,
            "crontab" => Self::Crontab,
            name if is_python(name) => Self::Interpreter(&PYTHON),
            _ => Self::Other,
        }
    }
}

/// Where a command runs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Machine {
    #[default]
    This,
    /// Another host, or a container that is already running.
    Other,
    /// A new container with nothing mounted in it.
    Throwaway,
}

impl Machine {
    /// Where a program runs the command that starts at word `start`, if not where it runs itself.
    pub fn of(words: Words<'_>, start: usize) -> Option<Self> {
        let has = |wanted| (1..start).any(|word| words.text(word) == wanted);
        let may_mount = |word| {
            let text = words.text(word);
            !words.is_literal(word) || text.starts_with('-') && (text.contains('v') || text.starts_with("--mount"))
        };
        match bare_name(words.text(0)) {
            "ssh" => Some(Self::Other),
            "docker" | "podman" | "docker-compose" | "kubectl" | "oc" if has("exec") => Some(Self::Other),
            "docker" | "podman" if !has("compose") && !(1..start).any(may_mount) => Some(Self::Throwaway),
            _ => None,
        }
    }
}

/// The path of `HOST:PATH`.
pub(crate) fn remote_path(operand: &str) -> Option<&str> {
    operand.split_once(':').filter(|(host, _)| !host.contains('/')).map(|(_, path)| path)
}

/// `python`, `python3.13` and `pypy3`.
pub(super) fn is_python(name: &str) -> bool {
    let version = name.strip_prefix("python").or(name.strip_prefix("pypy"));
    version.is_some_and(|version| version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

/// Whether a list of words that are separated by blanks has `word`.
pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether `text` holds one of the words of a list, in either case.
fn mentions(text: &str, list: &str) -> bool {
    let holds = |word: &str| contains_any_case(text, word);
    list.split_ascii_whitespace().any(holds)
}

/// Whether a program's output is never empty, as good as always.
pub(crate) fn prints_a_name(program: &str) -> bool {
    lists("mktemp pwd dirname basename realpath cd date whoami id uname hostname uuidgen", program)
}

/// Whether a program is known to fail on an empty path, which some take for the working directory.
pub(crate) fn refuses_empty_path(program: &str) -> bool {
    lists("rm rmdir diff grep", program)
}

/// The word that names where an `rsync --delete` removes what its sources lack.
pub(crate) fn mirror_target(words: Words<'_>) -> Option<u32> {
    let mut arguments = (1..words.len()).map(|word| words.text(word));
    let is_dry_run =
        |word: &str| word == "--dry-run" || word.starts_with('-') && !word.starts_with("--") && word.contains('n');
    let mirrors = bare_name(words.text(0)) == "rsync" && arguments.clone().any(|word| word.starts_with("--del"));
    (mirrors && !arguments.any(is_dry_run)).then_some(words.len() as u32 - 1)
}

/// Whether a name is that of one of the system's own directories in `/`.
pub(crate) fn is_system_directory(name: &str) -> bool {
    let names = "boot etc home mnt opt root srv usr var Applications Library \
        System Users Volumes private";
    lists(names, name)
}
