//! `shvet install`, `uninstall` and `doctor`.

mod advice;
mod doctor;
mod json_hooks;
mod originals;
mod plugin;
mod program;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use similar::DiffTag;
use similar::algorithms::{Capture, Replace, myers};

use super::dirs::{self, Dirs};
use super::hook::Host;
use super::style::{self, ALLOW, CODE, DENY, DIM, STRONG};
use super::{config, files, status};
pub use doctor::{DoctorArgs, doctor};

#[derive(clap::Args)]
pub struct InstallArgs {
    /// The agent [default: all that are found]
    #[arg(ignore_case = true)]
    host: Option<Host>,
    /// Change this project's settings, not your own
    #[arg(long)]
    project: bool,
    /// Show the change without making it
    #[arg(long)]
    dry_run: bool,
}

/// One host's settings file, for the user or for a project.
struct Target {
    host: Host,
    path: PathBuf,
    /// `None` is the user's own file.
    project: Option<String>,
}

pub fn install(args: InstallArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let mut targets = args.targets(&dirs)?;
    targets.retain(|target| args.host.is_some() || target.is_host_present(&dirs));
    let names = Host::ALL.map(Host::name).join(", ");
    ensure!(!targets.is_empty(), "found no agent here; name one, as in `shvet install claude` (one of {names})");
    let program = program::to_install(args.project)?;

    let mut out = style::stdout();
    let status = for_each(&targets, &mut out, |target, out| {
        target.ensure_inside_project()?;
        let before = files::read_text(&target.path)?;
        let after = target.with_hook(before.as_deref(), &program)?;
        if before.as_ref() == Some(&after) {
            target.heading(out, "already installed in", &dirs)?;
        } else {
            if !args.dry_run {
                originals::keep(target, before.as_deref(), &after, &dirs)?;
                files::replace(&target.path, after.as_bytes())?;
            }
            target.heading(out, if args.dry_run { "would install in" } else { "installed in" }, &dirs)?;
            show_change(out, target, before.as_deref(), Some(&after))?;
        }
        advice::write(out, target, &after)
    })?;
    if args.dry_run {
        writeln!(out, "Nothing was changed.")?;
    } else if status == ExitCode::SUCCESS {
        writeln!(
            out,
            "Check it with {CODE}shvet doctor{CODE:#}, and see what it saves with {CODE}shvet replay{CODE:#}."
        )?;
    }
    out.flush()?;
    Ok(status)
}

pub fn uninstall(args: InstallArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let mut out = style::stdout();
    let mut found = 0;
    let status = for_each(&args.targets(&dirs)?, &mut out, |target, out| {
        let Some(before) = files::read_text(&target.path)? else { return Ok(()) };
        if !may_hold_hook(&before) || target.installed_programs(&before)?.is_empty() {
            return Ok(());
        }
        found += 1;
        target.ensure_inside_project()?;
        let after = originals::restored(target, &before, &dirs)?;
        if !args.dry_run {
            match &after {
                Some(text) => files::replace(&target.path, text.as_bytes())?,
                None if target.path.is_symlink() => files::replace(&target.path, target.blank().as_bytes())?,
                None => {
                    fs::remove_file(&target.path).with_context(|| format!("cannot remove {}", target.path.display()))?
                }
            }
            originals::forget(target, &dirs)?;
        }
        target.heading(out, if args.dry_run { "would remove from" } else { "removed from" }, &dirs)?;
        show_change(out, target, Some(&before), after.as_deref())
    })?;
    if found == 0 && status == ExitCode::SUCCESS {
        let scope =
            if args.project { "this project's settings" } else { "your own settings (for a project's, add --project)" };
        writeln!(out, "Nothing to remove: shvet is not in {scope}.")?;
    } else if args.dry_run {
        writeln!(out, "Nothing was changed.")?;
    }
    out.flush()?;
    Ok(status)
}

/// One host's broken file does not hold up the others, and nor does a reader who has gone away.
fn for_each(
    targets: &[Target],
    out: &mut impl Write,
    mut change: impl FnMut(&Target, &mut Vec<u8>) -> Result<()>,
) -> Result<ExitCode> {
    let (mut report, mut errors) = (Vec::new(), Vec::new());
    for target in targets {
        match change(target, &mut report) {
            Ok(()) if report.is_empty() || report.ends_with(b"\n\n") => {}
            Ok(()) => report.push(b'\n'),
            Err(error) => errors.push(format!("{}: {error:#}. The file was left as it is", target.host.title())),
        }
    }
    let written = out.write_all(&report).and_then(|()| out.flush());
    errors.iter().for_each(style::error);
    written?;
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { status::ERROR.into() })
}

impl InstallArgs {
    fn targets(&self, dirs: &Dirs) -> Result<Vec<Target>> {
        let hosts = Host::ALL.into_iter().filter(|host| self.host.is_none_or(|named| named == *host));
        if !self.project {
            return hosts.map(|host| Target::of_user(host, dirs)).collect();
        }
        let project = config::default_workspace(dirs, &dirs::current_dir()?)
            .context("home and `/` are not projects: run this inside one, or leave out --project")?;
        Ok(hosts.map(|host| Target::of_project(host, &project)).collect())
    }
}

impl Target {
    fn of_user(host: Host, dirs: &Dirs) -> Result<Self> {
        let dir = host.user_dir(dirs).context("cannot find your settings: set HOME to an absolute UTF-8 path")?;
        Ok(Self { host, path: dir.join(host.hook_file()), project: None })
    }

    fn of_project(host: Host, project: &str) -> Self {
        Self { host, path: host.project_dir(project).join(host.hook_file()), project: Some(project.into()) }
    }

    fn is_host_present(&self, dirs: &Dirs) -> bool {
        // Copilot's is `.github`, which says nothing.
        let project = self.project.as_deref().filter(|_| self.host != Host::Copilot);
        let has_own_dir = project.is_some_and(|project| self.host.project_dir(project).is_dir());
        has_own_dir
            || self.host.user_dir(dirs).is_some_and(|dir| dir.is_dir())
            || program::on_path(self.host.name()).is_some()
    }

    /// A repository can bring a symlink to any file of the user's.
    fn ensure_inside_project(&self) -> Result<()> {
        let Some(project) = &self.project else { return Ok(()) };
        let real = self.path.ancestors().find_map(|path| path.canonicalize().ok()).unwrap_or_default();
        ensure!(real.starts_with(fs::canonicalize(project)?), "{} leads outside the project", self.path.display());
        Ok(())
    }

    /// The file's text with one up-to-date hook in it.
    fn with_hook(&self, text: Option<&str>, program: &str) -> Result<String> {
        self.naming_file(match self.host {
            Host::Opencode => plugin::with_program(text, program),
            host => json_hooks::add(host, text.unwrap_or(""), program),
        })
    }

    /// The file's text without the hook. `None` means that nothing else is in it.
    fn without_hook(&self, text: &str) -> Result<Option<String>> {
        self.naming_file(match self.host {
            Host::Opencode => Ok(None),
            host => json_hooks::remove(host, text),
        })
    }

    /// The program of each of shvet's hooks in the file.
    fn installed_programs(&self, text: &str) -> Result<Vec<String>> {
        self.naming_file(match self.host {
            Host::Opencode => Ok(Vec::from_iter(plugin::program(text))),
            host => json_hooks::programs(host, text),
        })
    }

    fn blank(&self) -> &'static str {
        if self.host == Host::Opencode { "" } else { "{}\n" }
    }

    fn naming_file<T>(&self, result: Result<T>) -> Result<T> {
        result.with_context(|| format!("cannot use {}", self.path.display()))
    }

    fn heading(&self, out: &mut impl Write, action: &str, dirs: &Dirs) -> Result<()> {
        let path = style::escape(dirs.abbreviate(&self.path));
        Ok(writeln!(out, "{STRONG}{}{STRONG:#}: {action} {path}", self.host.title())?)
    }
}

fn show_change(out: &mut impl Write, target: &Target, before: Option<&str>, after: Option<&str>) -> Result<()> {
    if let (Host::Opencode, None, Some(text)) | (Host::Opencode, Some(text), None) = (target.host, before, after) {
        let (sign, colour) = if after.is_some() { ('+', ALLOW) } else { ('-', DENY) };
        let runs = style::escape(plugin::program(text).unwrap_or_default());
        let lines = style::count(text.lines().count(), "line");
        return Ok(writeln!(out, "  {colour}{sign} a plugin of {lines} that runs {runs}{colour:#}")?);
    }
    // Unchanged lines are left out, since settings files hold tokens.
    let [old, new] = [before, after].map(|text| text.unwrap_or("").lines().collect::<Vec<_>>());
    let mut diff = Replace::new(Capture::new());
    myers::diff(&mut diff, &old, 0..old.len(), &new, 0..new.len())?;
    let hunks = diff.into_inner().into_ops().into_iter().filter(|operation| operation.tag() != DiffTag::Equal);
    for (index, hunk) in hunks.enumerate() {
        if index > 0 {
            writeln!(out, "  {DIM}…{DIM:#}")?;
        }
        for (sign, colour, lines) in [('-', DENY, &old[hunk.old_range()]), ('+', ALLOW, &new[hunk.new_range()])] {
            let colour = colour.effects(anstyle::Effects::new());
            for line in lines {
                writeln!(out, "  {colour}{sign} {}{colour:#}", style::escape(line.replace('\t', "    ")))?;
            }
        }
    }
    Ok(())
}

/// A file that could not hold the hook is none of shvet's business, however broken.
fn may_hold_hook(text: &str) -> bool {
    text.contains("shvet") || text.contains(" hook ")
}
