//! Where shvet keeps its files, and the directories that a person names.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};

/// The user's home and shvet's three XDG directories. None of them need exist.
#[derive(Clone)]
pub struct Dirs {
    pub home: Option<String>,
    config: Option<String>,
    data: Option<String>,
    state: Option<String>,
    /// A variable among these that is not UTF-8.
    garbled: Option<&'static str>,
}

impl Dirs {
    pub fn from_env() -> Self {
        let mut garbled = None;
        // The XDG specification says to ignore a relative value.
        let mut absolute = |name| {
            let path = env::var_os(name).map(OsString::into_string).transpose().inspect_err(|_| garbled = Some(name));
            path.map(|path| path.filter(|path| path.starts_with('/')))
        };
        let home = absolute("HOME").unwrap_or_default();
        let mut own = |name, default| match absolute(name).ok()? {
            Some(base) => Some([base.trim_end_matches('/'), "/shvet"].concat()),
            None => Some([home.as_ref()?.trim_end_matches('/'), default, "/shvet"].concat()),
        };
        let config = own("XDG_CONFIG_HOME", "/.config");
        let data = own("XDG_DATA_HOME", "/.local/share");
        let state = own("XDG_STATE_HOME", "/.local/state");
        Self { home, config, data, state, garbled }
    }

    pub fn policy_file(&self) -> Result<PathBuf> {
        self.file_in(self.config.as_deref(), "policy.toml")
    }

    pub fn grants_file(&self) -> Result<PathBuf> {
        self.file_in(self.data.as_deref(), "grants.json")
    }

    pub fn trust_file(&self) -> Result<PathBuf> {
        self.file_in(self.data.as_deref(), "trust.json")
    }

    pub fn program_file(&self) -> Result<PathBuf> {
        self.file_in(self.data.as_deref(), "bin/shvet")
    }

    pub fn log_file(&self) -> Result<PathBuf> {
        self.file_in(self.state.as_deref(), "log.jsonl")
    }

    /// Fails if the user's files cannot be found, since going on without them would drop their deny rules.
    fn file_in(&self, dir: Option<&str>, name: &str) -> Result<PathBuf> {
        let Some(dir) = dir else {
            self.ensure_utf8()?;
            bail!("cannot find your policy and grants: set HOME to an absolute path");
        };
        Ok([dir, "/", name].concat().into())
    }

    /// Fails if one of the directories has a name that the gate cannot be given, and so cannot guard.
    pub fn ensure_utf8(&self) -> Result<()> {
        match self.garbled {
            Some(variable) => bail!("cannot find your policy and grants: {variable} is not UTF-8"),
            None => Ok(()),
        }
    }

    /// The directories that hold nothing but shvet's files.
    pub fn own(&self) -> impl Iterator<Item = &String> {
        [&self.config, &self.data, &self.state].into_iter().flatten()
    }

    /// The path as people write it, with `~` for home. It is not escaped.
    pub fn abbreviate(&self, path: impl AsRef<Path>) -> String {
        let path = path.as_ref().to_string_lossy();
        let home = self.home.as_deref().map(|home| home.trim_end_matches('/')).filter(|home| !home.is_empty());
        match home.and_then(|home| path.strip_prefix(home)) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => ["~", rest].concat(),
            _ => path.into_owned(),
        }
    }
}

/// Reads a directory from the command line. The shell leaves a `~` in quotes, or after `--dir=`.
pub fn named_dir(text: &str) -> Result<PathBuf> {
    let Ok(rest) = Path::new(text).strip_prefix("~") else { return Ok(text.into()) };
    Ok(Path::new(&Dirs::from_env().home.context("set HOME to an absolute path")?).join(rest))
}

/// The real name of a directory that exists.
pub fn resolve_dir(path: &Path) -> Result<String> {
    // Looking up `.` inside it fails unless it is a directory that can be entered.
    let real = fs::canonicalize(path).and_then(|real| real.join(".").metadata().map(|_| real));
    into_text(real.with_context(|| format!("cannot use the directory `{}`", path.display()))?)
}

/// The real name that a directory has, or will have once it is made.
pub fn resolve_planned_dir(path: &Path) -> Result<String> {
    let is_missing = |path: &Path| path.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound);
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if is_missing(path) => {
            into_text(Path::new(&resolve_planned_dir(&Path::new(".").join(parent))?).join(name))
        }
        _ => resolve_dir(path),
    }
}

/// A directory as a shell that starts there has it in `$PWD`: by the name given if that is absolute and free of
/// `..`, and otherwise by its real name. The name matters: from `/app/link`, `cd ..` goes to `/app`
/// wherever the link leads.
pub fn working_dir(path: &Path) -> Result<String> {
    let real = resolve_dir(path)?;
    let is_plain = path.is_absolute() && path.components().all(|part| part != Component::ParentDir);
    if is_plain { into_text(path.components().collect()) } else { Ok(real) }
}

/// This process's own directory, as [`working_dir`] names it.
pub fn current_dir() -> Result<String> {
    let identity = |path: &Path| fs::metadata(path).ok().map(|found| (found.dev(), found.ino()));
    let here = Path::new(".");
    let inherited = env::var_os("PWD").map(PathBuf::from).filter(|pwd| identity(pwd) == identity(here));
    working_dir(inherited.as_deref().unwrap_or(here))
}

pub fn into_text(path: PathBuf) -> Result<String> {
    path.into_os_string().into_string().map_err(|path| anyhow!("the path `{}` is not UTF-8", path.display()))
}
