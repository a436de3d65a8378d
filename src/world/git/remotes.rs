//! A repository's remotes, and where a push would go.

use super::super::{Moment, Note, Paths, Seen, Text};
use super::Refs;
use super::config::Setting;
use super::settings::each_setting_of;

pub(crate) struct Remotes<'m, 'a> {
    now: Moment<'m, 'a>,
    refs: Refs<'m, 'a>,
}

impl<'m, 'a> Remotes<'m, 'a> {
    pub fn open(now: Moment<'m, 'a>, top: &str) -> Seen<Self> {
        Ok(Self { now, refs: Refs::open(now.tree, top)? })
    }

    fn has_setting(&self, test: impl Fn(Setting<'_>) -> bool) -> Seen<bool> {
        let mut found = false;
        each_setting_of(self.now, &self.refs.repository, &mut |setting| found |= test(setting)).map(|()| found)
    }

    /// The value that counts, or nothing.
    fn setting(&self, section: &str, subsection: &str, key: &str) -> Seen<Text<'a>> {
        let mut value = self.now.tree.text(&[]);
        each_setting_of(self.now, &self.refs.repository, &mut |setting| {
            if setting.is(section, key) && setting.subsection == subsection {
                value.replace_range(.., setting.value);
            }
        })?;
        Ok(value)
    }

    pub fn has_remote(&self, name: &str) -> Seen<bool> {
        Ok(!self.setting("remote", name, "url")?.is_empty())
    }

    /// Whether some remote is the forge's repository `OWNER/NAME`.
    pub fn has_repository(&self, name: &str) -> Seen<bool> {
        self.has_setting(|setting| {
            let url = setting.value.trim_end_matches('/');
            let url = url.strip_suffix(".git").unwrap_or(url);
            let (start, end) = url.split_at_checked(url.len().saturating_sub(name.len())).unwrap_or_default();
            setting.is("remote", "url")
                && name.contains('/')
                && end.eq_ignore_ascii_case(name)
                && start.ends_with(['/', ':'])
        })
    }

    /// Whether `branch` is the remote's default one. With no record of that, it is `main` or `master`.
    fn is_default(&self, remote: &str, branch: &str) -> Seen<bool> {
        let remote = if remote.is_empty() { "origin" } else { remote };
        let record = self.refs.value(&["refs/remotes/", remote, "/HEAD"])?;
        let recorded =
            record.strip_prefix("ref: refs/remotes/").and_then(|rest| rest.strip_prefix(remote)?.strip_prefix('/'));
        Ok(matches!(branch, "" | "*") || recorded.map_or(matches!(branch, "main" | "master"), |name| name == branch))
    }

    /// The branches that a refspec updates if `heads` may be checked out. An empty one is not known.
    fn targets(&self, refspec: &str, heads: &Paths<'_>) -> Seen<Paths<'a>> {
        let (mut targets, mode) = (self.now.tree.paths(), self.setting("push", "", "default")?);
        let is_bare = refspec.is_empty();
        let mut add = |source: &str| -> Seen<()> {
            targets.push(branch_name(source));
            if is_bare && *mode != "current" || matches!(mode.as_str(), "upstream" | "tracking") {
                let upstream = self.setting("branch", branch_name(source), "merge")?;
                // A branch that the command itself makes may track any other.
                if !upstream.is_empty() || *mode != "simple" && !mode.is_empty() {
                    targets.push(branch_name(&upstream));
                }
            }
            Ok(())
        };
        match refspec.split_once(':') {
            Some((_, target)) => targets.push(branch_name(target)),
            None if is_bare && *mode == "matching" || self.has_setting(|setting| setting.is("remote", "push"))? => {
                targets.push("")
            }
            None if matches!(refspec, "" | "HEAD" | "@") => heads.iter().try_for_each(add)?,
            None => add(refspec)?,
        }
        Ok(targets)
    }

    /// The branch that is checked out now, and each that the command first goes to.
    fn heads(&self) -> Seen<Paths<'a>> {
        let mut heads = self.now.tree.paths();
        heads.push(self.refs.current_branch()?.as_ref().map_or("", |name| name));
        let mut previous = self.now.tree.text(&[]);
        for name in self.now.earlier.noted(Note::Head) {
            let current = self.now.tree.text(&[heads.last().unwrap_or("")]);
            heads.push(if name == "-" { &previous } else { name });
            previous = current;
        }
        Ok(heads)
    }

    /// Whether a refspec updates the default branch, if each switch of branch before it succeeds.
    pub fn updates_default(&self, remote: &str, refspec: &str) -> Seen<bool> {
        let (all, mut last) = (self.heads()?, self.now.tree.paths());
        all.last().inspect(|name| last.push(name));
        let targets = self.targets(refspec, &last)?;
        targets.iter().try_fold(false, |found, target| Ok(found || self.is_default(remote, target)?))
    }

    /// Whether a refspec is sure to update one branch of a remote, and not the default one.
    pub fn updates_own_branch(&self, remote: &str, refspec: &str) -> Seen<bool> {
        let (heads, source) = (self.heads()?, branch_name(refspec.split(':').next().unwrap_or("")));
        // git looks a name up under each of these before it takes it for a branch, or as well.
        let is_other_ref = |name: &str| {
            let is_new_tag = self.now.earlier.noted(Note::NewTag).any(|new| new.is_empty() || new == name);
            let is_under = |place| self.refs.value(&[place, name]).map_or(true, |hash| !hash.is_empty());
            is_new_tag
                || ["refs/", "tags/", "remotes/"].iter().any(|start| name.starts_with(start))
                || ["refs/", "refs/tags/", "refs/remotes/"].into_iter().any(is_under)
        };
        let is_branch = matches!(source, "" | "HEAD" | "@") || !is_other_ref(source);
        let pushes_more = self.has_setting(|setting| {
            let is_on = !matches!(setting.value, "false" | "no" | "off" | "0");
            setting.is("remote", "push")
                || is_on && (setting.is("remote", "mirror") || setting.is("push", "followtags"))
        })?;
        let mut is_own =
            is_branch && !pushes_more && (!remote.is_empty() || self.has_setting(|it| it.is("remote", "url"))?);
        for target in self.targets(refspec, &heads)?.iter() {
            is_own &= !(is_other_ref(target) || matches!(target, "main" | "master" | "HEAD"));
            // With no remote named, any may be the one.
            let is_default_of =
                |it: Setting<'_>| it.is("remote", "url") && self.is_default(it.subsection, target) != Ok(false);
            is_own &= !(self.is_default(remote, target)? || remote.is_empty() && self.has_setting(is_default_of)?);
        }
        Ok(is_own)
    }
}

fn branch_name(name: &str) -> &str {
    let name = name.trim_start_matches('+');
    name.strip_prefix("refs/heads/").or(name.strip_prefix("heads/")).unwrap_or(name)
}
