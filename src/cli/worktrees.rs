//! The linked worktrees of one repository, which share their trust.

use std::path::{Path, PathBuf};

use super::dirs::Dirs;
use super::files;

/// The other work trees of the repository whose work tree is `workspace`. A linked one counts only if its `.git` file and
/// the repository's record point at each other.
pub fn siblings(workspace: &str, dirs: &Dirs) -> Vec<String> {
    let own = Path::new(workspace);
    let common = common_dir_of_linked(own).unwrap_or_else(|| own.join(".git"));
    let records = common.join("worktrees").read_dir().into_iter().flatten().flatten();
    let linked = records.filter_map(|record| Some(follow(&record.path().join("gitdir"), "")?.parent()?.to_owned()));
    let linked = linked.filter(|tree| common_dir_of_linked(tree).as_ref() == Some(&common));
    let main = common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned);
    let home = Path::new(dirs.home.as_deref().unwrap_or("/"));
    let trees = main.into_iter().chain(linked).filter(|tree| tree != own && !home.starts_with(tree));
    trees.filter_map(|tree| tree.into_os_string().into_string().ok()).collect()
}

fn common_dir_of_linked(tree: &Path) -> Option<PathBuf> {
    let record = follow(&tree.join(".git"), "gitdir: ")?;
    let records = record.parent().filter(|records| records.ends_with("worktrees"))?;
    (follow(&record.join("gitdir"), "")? == tree.join(".git")).then(|| records.parent().map(Path::to_owned))?
}

/// The real name of the path that `file` holds after `prefix`.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = files::read_text(file).ok()??;
    file.parent()?.join(text.strip_prefix(prefix)?.trim_end_matches(['\n', '\r'])).canonicalize().ok()
}
