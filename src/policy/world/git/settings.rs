//! The configuration that git would read, with all that it includes.

use super::super::{Moment, Obstacle, Paths, Seen};
use super::repository::read_text;
use super::{Found, Repository, config, discover};
use crate::analysis::path;

/// How deep `include` directives are followed.
const MAX_INCLUDES: u32 = 4;

/// Calls `visit` with the text of the configuration at the absolute path `file`, and of each that it includes.
fn each_included(now: Moment<'_, '_>, file: &str, depth_left: u32, visit: &mut dyn FnMut(&str, &str)) -> Seen<()> {
    let text = read_text(now.tree, "", file);
    visit(file, text.as_ref().map_or("", |text| text.as_str()));
    config::includes(text?.as_str()).try_for_each(|included| {
        let next = match (included.strip_prefix("~/"), now.zones.home) {
            (Some(rest), Some(home)) => now.tree.text(&[home, "/", rest]),
            _ if included.starts_with('/') => now.tree.text(&[included]),
            _ => now.tree.text(&[path::parent(file), "/", included]),
        };
        each_included(now, &next, depth_left.checked_sub(1).ok_or(Obstacle::Unseen)?, visit)
    })
}

/// The user's and the machine's configuration files.
fn shared_files<'a>(now: Moment<'_, 'a>) -> Paths<'a> {
    let mut files = now.tree.paths();
    for name in [".gitconfig", ".config/git/config"] {
        now.zones.home.inspect(|home| files.push(&now.tree.child(home, name)));
    }
    files.push("/etc/gitconfig");
    files
}

/// Whether the configuration at the absolute path `file`, or one that it includes, may hold a credential.
pub(crate) fn holds_credential(now: Moment<'_, '_>, file: &str) -> bool {
    let mut holds = false;
    each_included(now, file, MAX_INCLUDES, &mut |_, text| holds |= config::has_credential(text)).is_err() || holds
}

/// The configuration files that git would read in `directory` and that may hold a credential.
pub(crate) fn files_with_credentials<'a>(now: Moment<'_, 'a>, directory: &str) -> Seen<Paths<'a>> {
    let mut files = shared_files(now);
    match discover(now, directory) {
        Found::Nothing => {}
        Found::Doubtful(top) => files.push(&now.tree.child(&top, "config")),
        Found::WorkTree(top) => {
            for (directory, name) in Repository::open(now.tree, &top)?.config_files() {
                files.push(&now.tree.child(directory, name));
            }
        }
    }
    let mut holding = now.tree.paths();
    files.iter().filter(|file| holds_credential(now, file)).for_each(|file| holding.push(file));
    Ok(holding)
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::super::super::testing::{files, with_world};
    use super::*;
    use crate::analysis::Clock;

    #[test]
    fn a_credential_counts_for_the_file_that_includes_it() {
        let mut files = files(&["/app/.git/HEAD"]);
        files.add_file("/app/.git/config", "[remote \"o\"]\nurl = ssh://git@example.invalid/a\n");
        files
            .add_file("/home/.gitconfig", "[include]\npath = ~/more\n")
            .add_file("/home/more", "[github]\ntoken = 1\n");
        with_world(&files, "", |world| {
            let holding = files_with_credentials(world.at(Clock::START), "/app").unwrap();
            assert_eq!(Vec::from_iter(holding.iter()), ["/home/.gitconfig"]);
        });
    }
}
