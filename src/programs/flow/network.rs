//! Programs that fetch from the network, and send to it.

use super::{Given, remote_path};
use crate::programs::Piece;

/// Each text is a list of the spellings of options.
pub(crate) struct Client {
    /// The subcommands that fetch, or an empty one if every use does.
    fetches: &'static [&'static str],
    /// They name the file that gets the download.
    output: &'static str,
    /// They have it saved under the last name of its address.
    remote_name: &'static str,
    saves_by_default: bool,
    /// They name the directory that it saves in.
    directory: &'static str,
    /// Their value is data, in which `@FILE`, `NAME=@FILE` and `NAME=<FILE` stand for a file.
    data: &'static str,
    /// Their value is a file to send.
    uploads: &'static str,
    operands: Operands,
    sends_input: bool,
}

#[derive(Clone, Copy)]
enum Operands {
    Addresses,
    /// They are read like the value of a `data` option.
    Data,
    /// They are files, sent if the last is on another host.
    Copied,
    /// Those after one of these subcommands are files to send, and with none it sends its input.
    After(&'static [&'static str]),
}

const PLAIN: Client = Client {
    fetches: &[""],
    output: "",
    remote_name: "",
    saves_by_default: false,
    directory: "",
    data: "",
    uploads: "",
    operands: Operands::Addresses,
    sends_input: false,
};

pub(super) const CURL: Client = Client {
    output: "-o --output",
    directory: "--output-dir",
    remote_name: "-O --remote-name --remote-name-all",
    data: "-d --data --data-ascii --data-binary --data-raw --data-urlencode --json -F --form --form-string",
    uploads: "-T --upload-file",
    ..PLAIN
};
pub(super) const WGET: Client = Client {
    output: "-O --output-document",
    directory: "-P --directory-prefix",
    saves_by_default: true,
    data: "--post-data --body-data",
    uploads: "--post-file --body-file",
    ..PLAIN
};
pub(super) const HTTPIE: Client = Client {
    output: "-o --output",
    remote_name: "-d --download",
    operands: Operands::Data,
    sends_input: true,
    ..PLAIN
};
pub(super) const SAVER: Client = Client { output: "-o --out --output", saves_by_default: true, ..PLAIN };
pub(super) const SOCKET: Client = Client { sends_input: true, ..PLAIN };
pub(super) const MAILER: Client = Client { fetches: &[], sends_input: true, ..PLAIN };
pub(super) const COPIER: Client = Client { fetches: &[], operands: Operands::Copied, ..PLAIN };
pub(super) const GH_CLIENT: Client = Client {
    fetches: &["api", "gist view"],
    data: "--field",
    uploads: "--body-file --input --notes-file",
    operands: Operands::After(&["gist create|new", "release upload"]),
    ..PLAIN
};

/// Where a download goes.
#[derive(Clone, Copy)]
pub(crate) enum Saved {
    Output,
    File(Piece),
}

/// What a client sends.
#[derive(Clone, Copy)]
pub(crate) enum Payload {
    Input,
    File(Piece),
    /// The text of a word.
    Text(Piece),
}

impl Client {
    pub fn saves_elsewhere(&self, given: Given<'_>) -> bool {
        given.has(self.directory)
    }

    pub fn downloads(&self, given: Given<'_>, report: &mut dyn FnMut(Saved)) {
        if given.asks_for_help() || !self.fetches.iter().any(|path| given.after(path).is_some()) {
            return;
        }
        let mut is_named = false;
        for file in given.values(self.output) {
            is_named = true;
            report(if matches!(given.words.piece(file), "-" | "/dev/stdout") {
                Saved::Output
            } else {
                Saved::File(file)
            });
        }
        if given.has(self.remote_name) || self.saves_by_default && !is_named {
            for address in given.operands() {
                let path = given.words.piece(address).split(['?', '#']).next().unwrap_or_default();
                path.rfind('/').into_iter().for_each(|slash| report(Saved::File(address.slice(slash + 1..path.len()))));
            }
        } else if !is_named {
            report(Saved::Output);
        }
    }

    pub fn payloads(&self, given: Given<'_>, report: &mut dyn FnMut(Payload)) {
        if given.asks_for_help() {
            return;
        }
        let file = |piece| match given.words.piece(piece) {
            "-" | "/dev/stdin" => Payload::Input,
            _ => Payload::File(piece),
        };
        let data =
            |value: Piece| file_in(given.words.piece(value)).map_or(Payload::Text(value), |at| file(value.slice(at)));
        given.values(self.data).map(data).chain(given.values(self.uploads).map(file)).for_each(&mut *report);
        if self.sends_input {
            report(Payload::Input);
        }
        let is_remote = |text: &str| remote_path(text).is_some();
        match self.operands {
            Operands::Data => given.operands().map(data).for_each(report),
            Operands::Copied if given.texts().last().is_some_and(is_remote) => {
                let is_source = |&operand: &Piece| {
                    // `-i` names the key that it logs in with.
                    !is_remote(given.words.piece(operand))
                        && !matches!(given.words.text(operand.word().max(1) - 1), "-i" | "--exclude")
                };
                given.operands().filter(is_source).map(file).for_each(report)
            }
            Operands::After(paths) => {
                for files in paths.iter().filter_map(|path| given.after(path)) {
                    files.map(file).chain([Payload::Input]).for_each(&mut *report);
                }
            }
            Operands::Addresses | Operands::Copied => {}
        }
    }
}

/// Where the file's name is in `@FILE`, `NAME@FILE`, `NAME=@FILE;type=text/plain` or `NAME=<FILE`.
fn file_in(data: &str) -> Option<core::ops::Range<usize>> {
    let rest = data.trim_start_matches(|c: char| c.is_alphanumeric() || "_-[]".contains(c));
    let file = ["@", "=@", "=<"].into_iter().find_map(|mark| rest.strip_prefix(mark))?;
    let start = data.len() - file.len();
    Some(start..start + file.find(';').unwrap_or(file.len())).filter(|name| !name.is_empty())
}
