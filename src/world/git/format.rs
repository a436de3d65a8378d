//! A repository's format, which git takes from its `config` alone, with nothing included.

use super::super::{Moment, Seen, Tree};
use super::repository::read_text;
use super::{Repository, config, discover};

#[derive(Clone, Copy)]
pub(super) struct Format {
    /// The length of an object's name, if that is certain.
    pub hash_bytes: Option<usize>,
    /// Whether every release of git would work in it.
    pub is_known: bool,
    /// Whether it was cloned without some objects, which git fetches when it needs them.
    is_partial: bool,
}

impl Format {
    pub fn of(now: Moment<'_, '_>, repository: &Repository<'_>) -> Seen<Self> {
        let mut memo = now.git.format.borrow_mut();
        if let Some((_, format)) = memo.as_ref().filter(|(directory, _)| **directory == *repository.common_dir) {
            return Ok(*format);
        }
        Ok(memo.insert((now.tree.text(&[&repository.common_dir]), Self::read(now.tree, repository)?)).1)
    }

    fn read(tree: &Tree<'_>, repository: &Repository<'_>) -> Seen<Self> {
        let (mut version, mut hash, mut has_unknown, mut is_partial) = (tree.text(&[]), tree.text(&[]), false, false);
        let text = read_text(tree, &repository.common_dir, "config")?;
        config::each_setting(&text, &mut tree.text(&[]), &mut |setting| {
            let is = |section, key| setting.is(section, key) && setting.subsection.is_empty();
            is_partial |= is("extensions", "partialclone")
                || setting.is("remote", "promisor")
                || setting.is("remote", "partialclonefilter");
            if is("core", "repositoryformatversion") {
                version.replace_range(.., if setting.value.is_empty() { "?" } else { setting.value });
            } else if is("extensions", "objectformat") {
                hash.replace_range(.., if setting.value.is_empty() { "?" } else { setting.value });
            } else if setting.is("extensions", "*") {
                has_unknown |=
                    !["worktreeconfig", "partialclone", "preciousobjects"].iter().any(|key| is("extensions", key));
            }
        });
        let hash_bytes = match (version.as_str(), hash.as_str()) {
            ("" | "0" | "1", "") | ("1", "sha1") => Some(20),
            ("1", "sha256") => Some(32),
            _ => None,
        };
        Ok(Self { hash_bytes, is_known: hash_bytes.is_some() && !has_unknown, is_partial })
    }
}

/// Whether git may fetch objects by itself in the repository around the real `directory`.
pub(crate) fn is_partial_clone(now: Moment<'_, '_>, directory: &str) -> bool {
    let repository = discover(now, directory).work_tree().and_then(|top| Repository::open(now.tree, &top).ok());
    repository.is_some_and(|repository| Format::of(now, &repository).is_ok_and(|format| format.is_partial))
}
