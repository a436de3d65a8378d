//! `shvet install`, `uninstall` and `doctor`.

mod advice;
mod change;
mod doctor;
mod entry;
mod json_hooks;
mod lasting;
mod originals;
mod plugin;
mod program;
mod switches;
mod target;
mod toml_hooks;
mod writing;

use std::fs;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::dirs::{self, Dirs};
use super::hook::Host;
use super::style::{self, CODE};
use super::{config, files, status};
pub use doctor::{DoctorArgs, doctor, run_doctor};
use target::{Target, may_hold_hook};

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

pub fn install(args: InstallArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let mut targets = args.targets(&dirs)?;
    targets.retain(|target| args.host.is_some() || target.is_host_present(&dirs));
    let names = Host::ALL.map(Host::name).join(", ");
    ensure!(!targets.is_empty(), "found no agent here; name one, as in `shvet install claude` (one of {names})");
    let program = program::to_install(args.project, args.dry_run, &dirs)?;

    let mut out = style::stdout();
    let status = for_each(&targets, &mut out, |target, out| install_in(target, &program, args.dry_run, out, &dirs))?;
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

/// The hosts that this user has: their settings directory exists, or their program is on `PATH`.
pub fn present_hosts(dirs: &Dirs) -> Vec<Host> {
    let is_present = |host: &Host| Target::of_user(*host, dirs).is_ok_and(|target| target.is_host_present(dirs));
    Host::ALL.into_iter().filter(is_present).collect()
}

/// Puts the hook in the user's settings for one host, and writes what changed and what is left to do.
pub fn install_for(host: Host, dry_run: bool, out: &mut impl Write, dirs: &Dirs) -> Result<()> {
    install_in(&Target::of_user(host, dirs)?, &program::to_install(false, dry_run, dirs)?, dry_run, out, dirs)
}

fn install_in(target: &Target, program: &str, dry_run: bool, out: &mut impl Write, dirs: &Dirs) -> Result<()> {
    target.ensure_inside_project()?;
    let before = files::read_text(&target.path)?;
    let after = target.with_hook(before.as_deref(), program)?;
    if before.as_ref() == Some(&after) {
        if !dry_run {
            writing::lock_and_sweep(&target.path);
        }
        target.heading(out, "already installed in", dirs)?;
    } else {
        if !dry_run {
            originals::keep(target, before.as_deref(), &after, dirs)?;
            writing::save(target, &after)?;
        }
        target.heading(out, if dry_run { "would install in" } else { "installed in" }, dirs)?;
        change::show(out, target, before.as_deref(), Some(&after))?;
    }
    advice::write(out, target, &after)
}

pub fn uninstall(args: InstallArgs) -> Result<ExitCode> {
    let dirs = Dirs::from_env();
    let mut out = style::stdout();
    let mut found = 0;
    let status = for_each(&args.targets(&dirs)?, &mut out, |target, out| {
        let Some(before) = files::read_text(&target.path)? else { return Ok(()) };
        if !may_hold_hook(&before) || target.installed(&before)?.is_empty() {
            return Ok(());
        }
        found += 1;
        target.ensure_inside_project()?;
        let after = originals::restored(target, &before, &dirs)?;
        if !args.dry_run {
            match &after {
                Some(text) => writing::save(target, text)?,
                None if target.path.is_symlink() => writing::save(target, target.blank())?,
                None => {
                    let _lock = writing::lock_and_sweep(&target.path);
                    fs::remove_file(&target.path).with_context(|| format!("cannot remove {}", target.path.display()))?
                }
            }
            originals::forget(target, &dirs)?;
        }
        target.heading(out, if args.dry_run { "would remove from" } else { "removed from" }, &dirs)?;
        change::show(out, target, Some(&before), after.as_deref())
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
    mut work: impl FnMut(&Target, &mut Vec<u8>) -> Result<()>,
) -> Result<ExitCode> {
    let (mut report, mut errors) = (Vec::new(), Vec::new());
    for target in targets {
        match work(target, &mut report) {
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
        let targets: Vec<_> = hosts.filter_map(|host| Target::of_project(host, &project)).collect();
        ensure!(!targets.is_empty(), "this agent reads no hooks from a project: leave out --project");
        Ok(targets)
    }
}
