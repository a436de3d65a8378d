//! A workspace's own policy files, and how far the user trusts them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use shvet::Writes;

use super::dirs::Dirs;
use super::policy_file::{Difference, Document, PROJECT_FILE, Policy};
use super::store::trust::{self, Included, Record};
use super::worktrees;

pub struct Project<'a> {
    workspace: &'a str,
    /// What `.shvet.toml` includes, then that file itself.
    pub documents: Vec<Document>,
}

pub enum Standing {
    /// The files loosen nothing beyond what was trusted.
    Trusted,
    /// Nothing was ever trusted here.
    Unknown,
    Lapsed(Box<Difference>),
}

impl<'a> Project<'a> {
    /// `None` if the workspace has no policy file.
    pub fn read(workspace: &'a str, dirs: &Dirs) -> Option<Self> {
        let documents = Document::read_all(&Path::new(workspace).join(PROJECT_FILE), dirs);
        (!documents.is_empty()).then_some(Self { workspace, documents })
    }

    /// What to keep in order to trust the files as they were read.
    pub fn record(&self) -> Record<'_> {
        let (own, included) = self.documents.split_last().expect("a project has its own file");
        let included = included.iter().map(|document| Included {
            file: self.name_of(document).to_string_lossy().into(),
            content: document.text.clone(),
        });
        let directories = self.documents.iter().flat_map(|document| &document.policy.trusted);
        let links = directories.filter_map(|dir| self.link_to(dir)).collect();
        Record { workspace: self.workspace.into(), content: (&own.text).into(), included: included.collect(), links }
    }

    /// A directory's name from the workspace and where it leads, if a link in the workspace is on the way to it.
    fn link_to(&self, dir: &str) -> Option<(String, String)> {
        let (dir, text) = (Path::new(dir), |path: &Path| path.to_string_lossy().into_owned());
        let name = dir.strip_prefix(self.workspace).ok()?;
        let link = dir.ancestors().take_while(|above| *above != self.workspace).find(|above| above.is_symlink())?;
        Some((text(name), text(&dir.canonicalize().or_else(|_| link.read_link()).unwrap_or_default())))
    }

    /// Trust given in any work tree of the repository counts. `writes` is what is in force before the project's files.
    pub fn standing(&self, dirs: &Dirs, writes: Writes) -> Result<Standing> {
        trust::with_records(dirs, |records| {
            let siblings = std::iter::once_with(|| worktrees::siblings(self.workspace, dirs)).flatten();
            let workspaces = [self.workspace.to_owned()].into_iter().chain(siblings);
            let (now, mut standing) = (self.record(), Standing::Unknown);
            for then in workspaces.filter_map(|workspace| records.iter().find(|record| record.workspace == workspace)) {
                // The same text may name other directories from another work tree.
                if now == *then {
                    return Standing::Trusted;
                }
                match self.difference(Some(then), dirs, writes) {
                    difference if difference.is_empty() => return Standing::Trusted,
                    difference if matches!(standing, Standing::Unknown) => {
                        standing = Standing::Lapsed(difference.into())
                    }
                    _ => {}
                }
            }
            standing
        })
    }

    /// How the files are looser than those of `trusted`, or than none.
    pub fn difference(&self, trusted: Option<&Record>, dirs: &Dirs, writes: Writes) -> Difference {
        let (mut names, mut then) = (Vec::new(), Vec::new());
        if let Some(record) = trusted {
            let included = record.included.iter().map(|included| (&*included.file, &*included.content));
            for (name, text) in included.chain([(PROJECT_FILE, &*record.content)]) {
                let mut policy = Policy::parse_partly(text, &Path::new(&*record.workspace).join(name), dirs);
                policy.trusted.iter_mut().for_each(|dir| self.move_here(dir, &record.workspace));
                let was_so = |(name, target): (String, String)| record.links.get(&name) == Some(&target);
                policy.trusted.retain(|dir| self.link_to(dir).is_none_or(was_so));
                names.push(PathBuf::from(name));
                then.push(policy);
            }
        }
        let earlier = |document| names.iter().position(|name| name == self.name_of(document)).map(|index| &then[index]);
        let now: Vec<_> = self.documents.iter().map(|document| (&document.policy, earlier(document))).collect();
        Difference::between(&now, &then, writes)
    }

    /// Names a directory that was trusted from the work tree `from` as this one would name it, if that is the same place.
    fn move_here(&self, dir: &mut String, from: &str) {
        let Ok(rest) = Path::new(dir).strip_prefix(from) else { return };
        let here = Path::new(self.workspace).join(rest);
        if here.canonicalize().is_ok_and(|real| Path::new(dir).canonicalize().is_ok_and(|then| then == real)) {
            *dir = here.to_string_lossy().into();
        }
    }

    fn name_of<'d>(&self, document: &'d Document) -> &'d Path {
        document.path.strip_prefix(self.workspace).unwrap_or(&document.path)
    }
}
