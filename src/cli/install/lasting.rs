//! A copy of the program that outlasts the package environment that it was started from.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::cli::files;

/// Whether `program` is named inside a Python environment or a `node_modules`. `uvx`, `pipx run` and `npx` delete theirs,
/// and a project's can be changed by the very commands that the hook judges.
pub fn is_in_package_environment(program: &Path) -> bool {
    program.ancestors().skip(1).any(|dir| dir.ends_with("node_modules"))
        || program.ancestors().nth(2).is_some_and(|dir| dir.join("pyvenv.cfg").is_file())
}

/// Puts this program at `copy`, all at once, since a host may start it at any moment.
pub fn copy_to(copy: &Path) -> Result<()> {
    let program = env::current_exe().and_then(fs::read).context("cannot read shvet's own program file")?;
    if fs::read(copy).is_ok_and(|kept| kept == program) { Ok(()) } else { files::replace_program(copy, &program) }
}
